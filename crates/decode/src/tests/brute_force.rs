//! The decoder against trying every choice of arguments and links.

use super::*;

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1u32 << items.len()).map(|bits| (0..items.len()).filter(|at| bits >> at & 1 == 1).map(|at| items[at]).collect())
}

fn structures(candidate_set: &CandidateSet, rules: Rules) -> Vec<Vec<usize>> {
    subsets(&Vec::from_iter(0..candidate_set.candidates.len()))
        .filter(|chosen| consistent(candidate_set, rules, chosen))
        .collect()
}

fn best_alone(candidate_set: &CandidateSet, rules: Rules, threshold: f64) -> f64 {
    structures(candidate_set, rules)
        .iter()
        .map(|chosen| side_value(candidate_set, chosen, threshold))
        .fold(0.0, f64::max)
}

fn best_linked(case: &Case, source: &[usize], target: &[usize], inference: Inference, constraints: Constraints) -> f64 {
    let pairs: Vec<_> = source.iter().flat_map(|&i| target.iter().map(move |&k| (i, k))).collect();
    subsets(&pairs)
        .filter_map(|links| case.value(source, target, &links, inference, constraints))
        .fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn one_side_is_as_good_as_any_subset() {
    for seed in 0..900 {
        let Case { source, rules, weights, .. } = Case::varied(seed, [11, 0]);
        let threshold = weights.source_threshold;
        let chosen = decode_one(&source, rules, threshold);
        assert!(consistent(&source, rules, &chosen));
        assert_close(side_value(&source, &chosen, threshold), best_alone(&source, rules, threshold), seed);
    }
}

#[test]
fn a_pair_is_as_good_as_any_arguments_and_links() {
    for seed in 0..480 {
        let case = Case::varied(seed, [[3, 3], [5, 2], [2, 5], [6, 1]][seed as usize / 2 % 4]);
        let (sources, targets) = (structures(&case.source, case.rules), structures(&case.target, case.rules));
        for (inference, constraints) in settings() {
            let solution = case.decode(inference, constraints);
            let best = if inference == Inference::Separate {
                assert_eq!(solution.source, decode_one(&case.source, case.rules, case.weights.source_threshold));
                assert_eq!(solution.target, decode_one(&case.target, case.rules, case.weights.target_threshold));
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
