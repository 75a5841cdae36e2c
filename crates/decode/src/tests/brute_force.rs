//! The decoder against trying every choice of arguments and links.

use super::*;
use crate::decode_one;

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1u32 << items.len()).map(|bits| (0..items.len()).filter(|at| bits >> at & 1 == 1).map(|at| items[at]).collect())
}

fn structures(candidates: &[Candidate]) -> Vec<Vec<usize>> {
    subsets(&Vec::from_iter(0..candidates.len())).filter(|chosen| consistent(candidates, chosen)).collect()
}

fn best_alone(candidates: &[Candidate], threshold: f64) -> f64 {
    structures(candidates).iter().map(|chosen| side_value(candidates, chosen, threshold)).fold(0.0, f64::max)
}

fn best_linked(case: &Case, source: &[usize], target: &[usize], inference: Inference, constraints: Constraints) -> f64 {
    let pairs: Vec<_> = source.iter().flat_map(|&i| target.iter().map(move |&k| (i, k))).collect();
    subsets(&pairs)
        .filter_map(|links| case.value(source, target, &links, inference, constraints))
        .fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn one_side_is_as_good_as_any_subset() {
    for seed in 0..300 {
        let Case { source, weights, .. } = Case::random(seed, [11, 0]);
        let threshold = weights.source_threshold;
        let chosen = decode_one(&source, threshold);
        assert!(consistent(&source, &chosen));
        assert_close(side_value(&source, &chosen, threshold), best_alone(&source, threshold), seed);
    }
}

#[test]
fn a_pair_is_as_good_as_any_arguments_and_links() {
    for seed in 0..240 {
        let case = Case::random(seed, [[3, 3], [5, 2], [2, 5], [6, 1]][seed as usize % 4]);
        let (sources, targets) = (structures(&case.source), structures(&case.target));
        for (inference, constraints) in settings() {
            let solution = case.decode(inference, constraints);
            let best = if inference == Inference::Separate {
                assert_eq!(solution.source, decode_one(&case.source, case.weights.source_threshold));
                assert_eq!(solution.target, decode_one(&case.target, case.weights.target_threshold));
                best_linked(&case, &solution.source, &solution.target, inference, constraints)
            } else {
                let choices = sources.iter().flat_map(|source| targets.iter().map(move |target| (source, target)));
                choices.map(|(s, t)| best_linked(&case, s, t, inference, constraints)).fold(0.0, f64::max)
            };
            assert!(solution.exact);
            assert_close(solution.objective, best, (seed, inference, constraints));
        }
    }
}
