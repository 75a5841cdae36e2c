//! Binary logistic regression on sparse rows.

use serde::{Deserialize, Serialize};

const MAX_PASSES: usize = 60;
/// Fitting ends when no weight moves further than this in a pass.
const TOLERANCE: f64 = 1e-4;
/// How many Gauss-Seidel sweeps solve for a Newton step.
const SWEEPS: usize = 1000;

/// A weight for each feature.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Logistic(Vec<f32>);

impl Logistic {
    /// Minimises the rows' log loss plus `penalties[i] / 2 * weight[i]²`, by Newton steps: on the features that every
    /// row has together, since those may be much alike, and on each other one by itself.
    pub fn fit(rows: &[(Vec<(usize, f32)>, bool)], penalties: &[f32]) -> Self {
        let mut columns = vec![Vec::new(); penalties.len()];
        for (row, (features, _)) in rows.iter().enumerate() {
            features.iter().for_each(|&(feature, value)| columns[feature].push((row, f64::from(value))));
        }
        let (dense, sparse): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).partition(|&at| columns[at].len() == rows.len());
        let (mut weights, mut scores) = (vec![0.0; penalties.len()], vec![0.0; rows.len()]);
        for _ in 0..MAX_PASSES {
            let mut furthest = 0.0_f64;
            for block in (!dense.is_empty()).then_some(&dense[..]).into_iter().chain(sparse.chunks(1)) {
                let mut slopes = Vec::from_iter(block.iter().map(|&at| f64::from(penalties[at]) * weights[at]));
                let mut curvatures = vec![vec![0.0; block.len()]; block.len()];
                block.iter().enumerate().for_each(|(i, &at)| curvatures[i][i] = f64::from(penalties[at]) + 1e-9);
                let mut values = Vec::new();
                for (nth, &(row, _)) in columns[block[0]].iter().enumerate() {
                    let probability = sigmoid(scores[row]);
                    values.clear();
                    values.extend(block.iter().map(|&at| columns[at][nth].1));
                    for ((slope, curvatures), value) in slopes.iter_mut().zip(&mut curvatures).zip(&values) {
                        *slope += (probability - f64::from(rows[row].1)) * value;
                        let scale = probability * (1.0 - probability) * value;
                        curvatures.iter_mut().zip(&values).for_each(|(sum, other)| *sum += scale * other);
                    }
                }
                for (&at, step) in block.iter().zip(newton_step(&slopes, &curvatures)) {
                    weights[at] += step;
                    columns[at].iter().for_each(|&(row, value)| scores[row] += step * value);
                    furthest = furthest.max(step.abs());
                }
            }
            if furthest < TOLERANCE {
                break;
            }
        }
        Self(weights.into_iter().map(|weight| weight as f32).collect())
    }

    /// The probability that a row is positive.
    pub fn probability(&self, row: &[(usize, f32)]) -> f32 {
        sigmoid(row.iter().map(|&(feature, value)| f64::from(self.0[feature] * value)).sum()) as f32
    }
}

/// Shortened so that no weight moves further than 1: far from the optimum a full step overshoots.
fn newton_step(slopes: &[f64], curvatures: &[Vec<f64>]) -> Vec<f64> {
    let mut step = vec![0.0; slopes.len()];
    for _ in 0..if slopes.len() == 1 { 1 } else { SWEEPS } {
        for (at, (slope, row)) in slopes.iter().zip(curvatures).enumerate() {
            step[at] -= (slope + row.iter().zip(&step).map(|(a, b)| a * b).sum::<f64>()) / row[at];
        }
    }
    let longest = step.iter().fold(1.0, |longest: f64, it| longest.max(it.abs()));
    step.into_iter().map(|it| it / longest).collect()
}

fn sigmoid(score: f64) -> f64 {
    (1.0 + (-score).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_penalty_the_probabilities_are_the_frequencies() {
        let (plain, marked) = (vec![(0, 1.0)], vec![(0, 1.0), (1, 1.0)]);
        let plain_rows = [true, false, false, false].map(|label| (plain.clone(), label));
        let marked_rows = [true, true, true, true, false].map(|label| (marked.clone(), label));
        let model = Logistic::fit(&[&plain_rows[..], &marked_rows].concat(), &[0.0, 0.0]);
        assert!((model.probability(&plain) - 1.0 / 4.0).abs() < 1e-3);
        assert!((model.probability(&marked) - 4.0 / 5.0).abs() < 1e-3);
    }

    #[test]
    fn features_that_are_nearly_alike_are_told_apart() {
        let (low, high) = (vec![(0, 1.0), (1, 0.9)], vec![(0, 1.0), (1, 1.1)]);
        let rows = Vec::from_iter((0..10).flat_map(|nth| [(low.clone(), nth < 2), (high.clone(), nth < 7)]));
        let model = Logistic::fit(&rows, &[0.0, 0.0]);
        assert!((model.probability(&low) - 0.2).abs() < 1e-3 && (model.probability(&high) - 0.7).abs() < 1e-3);
    }
}
