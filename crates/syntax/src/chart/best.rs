//! The k best trees, by Lawler's (1972) partition.
//!
//! A derivation is a list of choices from the top down. Once the chart has each item's best score, the best derivation
//! that begins with some choices makes the best choice at each later step. So the next best tree always follows one
//! already found up to some step, forks there, and goes on as well as it can.

use birole_learn::Matrix;

use super::{Cell, Chart, Grammar, Item, Way, items, whole};

/// A derivation that is not yet written out.
struct Fork<G> {
    /// How far it scores below the best tree.
    regret: f64,
    /// The found derivation that it follows, and for how many steps.
    from: usize,
    steps: usize,
    way: Way<G>,
}

/// The cells of up to `k` trees over at least one word, best first.
pub(crate) fn best_trees<G: Grammar>(scores: &Matrix, k: usize) -> Vec<Vec<Cell>> {
    let words = scores.rows();
    let mut best = Chart::new::<G>(words);
    for item in items::<G>(words) {
        let mut most = f64::NEG_INFINITY;
        G::ways(item, |way| most = most.max(best.score(way, scores)));
        best[item] = most;
    }

    let (mut found, mut forks): (Vec<Vec<Way<G>>>, Vec<Fork<G>>) = (Vec::new(), Vec::new());
    let (mut derivation, mut regret) = (Vec::<Way<G>>::new(), 0.0);
    while found.len() < k {
        let (mut open, mut steps): (Vec<Item<G>>, _) = (vec![whole(words)], 0);
        while let Some(item) = open.pop() {
            if steps == derivation.len() {
                let mut ways = Vec::new();
                G::ways(item, |way| ways.push((best[item] - best.score(way, scores), way)));
                let chosen = (0..ways.len()).min_by(|&a, &b| ways[a].0.total_cmp(&ways[b].0));
                derivation.push(ways.swap_remove(chosen.expect("each part of a tree can be built")).1);
                let from = found.len();
                forks.extend(ways.into_iter().map(|(more, way)| Fork { regret: regret + more, from, steps, way }));
            }
            open.extend(derivation[steps].parts.into_iter().flatten());
            steps += 1;
        }
        found.push(derivation);
        let by_regret = |a: &Fork<G>, b: &Fork<G>| a.regret.total_cmp(&b.regret);
        if forks.len() > k {
            forks.select_nth_unstable_by(k, by_regret);
            forks.truncate(k);
        }
        let Some(next) = (0..forks.len()).min_by(|&a, &b| by_regret(&forks[a], &forks[b])) else { break };
        let fork = forks.swap_remove(next);
        (derivation, regret) = ([&found[fork.from][..fork.steps], &[fork.way]].concat(), fork.regret);
    }
    found.into_iter().map(|ways| ways.into_iter().filter_map(|way| way.cell).collect()).collect()
}
