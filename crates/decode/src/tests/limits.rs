//! The work that a decoding takes, counted in steps, and input at and past the limits.

use super::*;
use crate::{
    CAP, STEP_BUDGET,
    decode::{Effort, decode_counting},
};

fn counted(case: &Case, inference: Inference, constraints: Constraints) -> (Solution, usize) {
    let mut effort = Effort::default();
    let solution = decode_counting(&case.instance(), inference, constraints, case.rules, &case.weights, &mut effort);
    case.check(&solution, inference, constraints);
    (solution, effort.steps)
}

/// What a labeller gives: one to six arguments a side, most of them likely, each with some runners-up that
/// differ in role or edges. Links are likely between the arguments of the same rank, and otherwise near 0.
fn lifelike(seed: u64, runners_up: usize) -> Case {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let [source, target] = [(); 2].map(|()| {
        let mut side: Vec<(usize, Candidate)> = Vec::new();
        for (rank, role) in
            ["A0", "A1", "AM-TMP", "A2", "AM-LOC", "AM-ADV"][..rng.random_range(1..=6)].iter().enumerate()
        {
            let (start, end) = (6 * rank + 1, 6 * rank + 6);
            let score = 1.0 - 0.7 * rng.random::<f32>().powi(3);
            side.push((rank, candidate(role, start..end, score)));
            for _ in 0..rng.random_range(0..=runners_up) {
                let (role, tokens) = match rng.random_range(0..3) {
                    0 => (ROLES.choose(rng).unwrap(), start..end),
                    1 => (role, start + rng.random_range(1..5)..end + rng.random_range(0..4)),
                    _ => (ROLES.choose(rng).unwrap(), start..end - rng.random_range(1..5)),
                };
                side.push((rank, candidate(role, tokens, 0.01 + (1.0 - score) * rng.random::<f32>() / 2.0)));
            }
        }
        side.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        side.truncate(CAP);
        side
    });
    let mut link_scores = Vec::new();
    for (a, s) in &source {
        for (b, t) in &target {
            let ceiling = if a == b { (s.score * t.score).powf(0.25) } else { 0.03 };
            link_scores.push(ceiling * rng.random::<f32>().sqrt());
        }
    }
    let [source, target] = [source, target].map(|side| side.into_iter().map(|(_, candidate)| candidate).collect());
    Case::new(source, target, link_scores, random_weights(rng))
}

/// Spans of `width` words that start a word apart, every score near its threshold, and every link possible.
fn hostile(seed: u64, counts: [usize; 2], width: usize) -> Case {
    let rng = &mut Pcg64::seed_from_u64(seed);
    let weights = PUBLISHED;
    let mut near = |threshold: f64| threshold as f32 + rng.random_range(-0.05..0.05);
    let [source, target] = [(counts[0], weights.source_threshold), (counts[1], weights.target_threshold)]
        .map(|(count, threshold)| (0..count).map(|at| candidate("AM-TMP", at..at + width, near(threshold))).collect());
    let link_scores = (0..counts[0] * counts[1]).map(|_| near(weights.link_threshold)).collect();
    Case::new(source, target, link_scores, weights)
}

#[test]
fn lifelike_input_stays_far_under_the_budget() {
    let rules = [Rules::zhuang(), Rules::koomen()];
    for (runners_up, usual, most) in [(3, 60, STEP_BUDGET / 50), (10, 150, STEP_BUDGET / 10)] {
        let cases: Vec<_> =
            (0..1000).map(|seed| Case { rules: rules[seed as usize % 2], ..lifelike(seed / 2, runners_up) }).collect();
        for (inference, constraints) in settings() {
            let steps: Vec<_> = cases.iter().map(|case| counted(case, inference, constraints).1).collect();
            let (mean, max) = (steps.iter().sum::<usize>() / steps.len(), steps.into_iter().max().unwrap());
            assert!(mean <= usual && max <= most, "{inference} {constraints:?}: mean {mean}, most {max}");
        }
    }
}

#[test]
fn a_full_side_against_a_short_one_is_solved_exactly() {
    for counts in [[CAP, 1], [2, CAP]] {
        let case = hostile(0, counts, 1);
        assert!(settings().all(|(inference, constraints)| case.decode(inference, constraints).exact));
    }
}

#[test]
fn the_worst_inputs_stop_at_the_budget_with_a_consistent_answer() {
    let mut stopped = 0;
    for (counts, width) in [([CAP, CAP], 1), ([CAP, CAP], 3), ([CAP, CAP], CAP), ([CAP, 3], 1)] {
        let case = hostile(0, counts, width);
        for inference in [Inference::Separate, Inference::JointHard, Inference::Joint] {
            let (solution, steps) = counted(&case, inference, Constraints::default());
            assert!(steps <= STEP_BUDGET + 6 * CAP * (CAP + 1), "{steps} steps");
            assert!(solution.exact || steps >= STEP_BUDGET);
            assert!(solution.objective > 0.0, "{counts:?} {width} {inference}");
            stopped += usize::from(!solution.exact);
        }
    }
    assert!(stopped > 0, "no input here reaches the budget");
}

#[test]
fn candidates_past_the_cap_are_the_least_likely() {
    let source: Vec<_> = (0..200).map(|at| candidate("AM-TMP", at..at + 1, 0.5 + at as f32 / 500.0)).collect();
    let likeliest = Vec::from_iter(200 - CAP..200);
    assert_eq!(decode_plainly(&source, 0.2), likeliest);
    let case = Case::new(source, vec![], vec![], PUBLISHED);
    for inference in [Inference::Separate, Inference::Joint] {
        let solution = case.decode(inference, Constraints::default());
        assert_eq!((&solution.source, solution.exact), (&likeliest, false));
    }
}

#[test]
fn scores_that_are_not_finite_are_never_chosen() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let side = vec![candidate("A0", 0..1, bad), candidate("A1", 1..2, 0.9), candidate("A2", 2..3, 0.9)];
        let link_scores = vec![0.9, 0.9, 0.9, 0.9, 0.9, bad, 0.9, bad, 0.9];
        let case = Case::new(side.clone(), side, link_scores, PUBLISHED);
        for (inference, constraints) in settings() {
            let solution = case.decode(inference, constraints);
            assert_eq!((solution.source, solution.links), (vec![1, 2], vec![(1, 1), (2, 2)]));
        }
    }
}

#[test]
fn extreme_weights_still_give_consistent_arguments() {
    let extremes = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e30, -1e30, -1.0, 0.0, 0.3, 1.0];
    for seed in 0..200 {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let mut extreme = || *extremes.choose(rng).unwrap();
        let weights = Weights {
            source_threshold: extreme(),
            target_threshold: extreme(),
            link_threshold: extreme(),
            target_weight: extreme(),
            link_weight: extreme(),
            unlinked_penalty: extreme(),
        };
        let case = Case::varied(seed, [6, 6]);
        for (inference, constraints) in settings() {
            let Solution { source, target, links, .. } =
                decode_pair(&case.instance(), inference, constraints, case.rules, &weights);
            assert!(consistent(&case.source, case.rules, &source) && consistent(&case.target, case.rules, &target));
            assert!(case.value(&source, &target, &links, inference, constraints).is_some());
        }
    }
}

#[test]
#[should_panic = "one link score for each pair"]
fn a_wrong_number_of_link_scores_is_not_misread() {
    let side = candidate_set(&[candidate("A0", 0..1, 0.9)]);
    let instance = Instance { source: &side, target: &side, link_scores: &[0.5, 0.5] };
    decode_pair(&instance, Inference::Joint, Constraints::default(), Rules::zhuang(), &PUBLISHED);
}
