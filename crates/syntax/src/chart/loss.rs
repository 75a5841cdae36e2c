//! A conditional random field over trees: a tree's probability grows with the exponential of its score.

use birole_learn::Matrix;

use super::{Cell, Chart, Grammar, items, whole};

/// Smaller probabilities count as 0: subnormal gradients would slow every matmul that they enter.
const NEGLIGIBLE: f64 = 1e-10;

/// The negative log probability of the tree whose cells are `right`, and its gradient, by inside and outside sums.
pub(crate) fn tree_loss<G: Grammar>(scores: &Matrix, right: impl IntoIterator<Item = Cell>) -> (f32, Matrix) {
    let words = scores.rows();
    let (mut inside, mut terms) = (Chart::new::<G>(words), Vec::new());
    for item in items::<G>(words) {
        G::ways(item, |way| terms.push(inside.score(way, scores)));
        let most = terms.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        inside[item] = most + terms.drain(..).map(|term| (term - most).exp()).sum::<f64>().ln();
    }

    let (mut probabilities, mut gradient) = (Chart::<f64>::new::<G>(words), Matrix::zeros(words, words));
    probabilities[whole::<G>(words)] = 1.0;
    for item in items::<G>(words).rev() {
        let of_item = probabilities[item];
        if of_item < NEGLIGIBLE {
            continue;
        }
        G::ways(item, |way| {
            let of_way = of_item * (inside.score(way, scores) - inside[item]).exp();
            way.parts.into_iter().flatten().for_each(|part| probabilities[part] += of_way);
            if let Some([row, column]) = way.cell.filter(|_| of_way >= NEGLIGIBLE) {
                gradient.row_mut(row)[column] += of_way as f32;
            }
        });
    }

    let mut loss = inside[whole::<G>(words)];
    for [row, column] in right {
        loss -= f64::from(scores.row(row)[column]);
        gradient.row_mut(row)[column] -= 1.0;
    }
    (loss as f32, gradient)
}
