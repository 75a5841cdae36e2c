//! For each constraint, a small case whose answer would differ without it.

use super::*;

const PLAIN: Weights = Weights {
    source_threshold: 0.2,
    target_threshold: 0.2,
    link_threshold: 0.5,
    target_weight: 1.0,
    link_weight: 1.0,
    unlinked_penalty: 0.15,
};
const BOTH: Constraints = Constraints { link_limit: true, complete_links: true };

/// Modifiers that never conflict.
fn case(source: &[f32], target: &[f32], link_scores: &[f32]) -> Case {
    let [source, target] = [source, target]
        .map(|scores| scores.iter().enumerate().map(|(at, &score)| candidate("AM-TMP", at..at + 1, score)).collect());
    Case::new(source, target, link_scores.into(), PLAIN)
}

#[test]
fn a_span_has_one_role() {
    // An empty span overlaps nothing, so there this constraint stands alone.
    for span in [0..2, 2..2] {
        assert_eq!(decode_plainly(&[candidate("A0", span.clone(), 0.4), candidate("A1", span, 0.5)], 0.2), [1]);
    }
}

#[test]
fn arguments_do_not_overlap() {
    let candidates = [candidate("A0", 0..4, 0.7), candidate("A1", 2..4, 0.5), candidate("A2", 0..2, 0.5)];
    assert_eq!(decode_plainly(&candidates, 0.2), [2, 1]); // 0.3 + 0.3 beats 0.5.
    assert_eq!(decode_plainly(&candidates, 0.4), [0]); // 0.3 beats 0.1 + 0.1.
}

#[test]
fn only_core_roles_cannot_repeat() {
    let twice = |role| decode_plainly(&[candidate(role, 0..1, 0.6), candidate(role, 2..3, 0.7)], 0.2);
    for role in ["A0", "A1", "A2", "A3", "A4", "A5"] {
        assert_eq!(twice(role), [1], "{role}");
    }
    for role in ["AM-TMP", "R-A0", "C-A1", "C-V"] {
        assert_eq!(twice(role), [0, 1], "{role}");
    }
}

#[test]
fn a_link_needs_both_of_its_ends() {
    // The link gains 0.1 and spares a penalty of 0.15, but its target end would lose 0.4.
    let mut case = case(&[0.9], &[0.1], &[0.6]);
    case.weights.target_threshold = 0.5;
    let solution = case.decode(Inference::Joint, BOTH);
    assert_eq!((solution.source, solution.target, solution.links), (vec![0], vec![], vec![]));
}

#[test]
fn an_argument_has_at_most_three_links() {
    let scores = [0.9, 0.6, 0.8, 0.7];
    let (one_to_many, many_to_one) = (case(&[0.9], &[0.9; 4], &scores), case(&[0.9; 4], &[0.9], &scores));
    for inference in [Inference::Separate, Inference::JointHard, Inference::Joint] {
        assert_eq!(one_to_many.decode(inference, BOTH).links, [(0, 0), (0, 2), (0, 3)]);
        assert_eq!(many_to_one.decode(inference, BOTH).links, [(0, 0), (2, 0), (3, 0)]);
        assert_eq!(one_to_many.decode(inference, Constraints { link_limit: false, ..BOTH }).links.len(), 4);
    }
}

#[test]
fn the_hard_model_links_an_argument_at_a_loss_or_drops_it() {
    // Both further links lose 0.4: the second argument gains 0.7 and the third 0.3.
    let case = case(&[0.9, 0.9, 0.5], &[0.9], &[0.9, 0.1, 0.1]);
    let solution = case.decode(Inference::JointHard, BOTH);
    assert_eq!((solution.source, solution.links), (vec![0, 1], vec![(0, 0), (1, 0)]));
    let solution = case.decode(Inference::JointHard, Constraints { complete_links: false, ..BOTH });
    assert_eq!((solution.source, solution.links), (vec![0, 1, 2], vec![(0, 0)]));
}

#[test]
fn the_soft_model_charges_an_argument_with_no_link() {
    // Against a penalty of 0.15, the second argument gains 0.7 and the third 0.1.
    let case = case(&[0.9, 0.9, 0.3], &[0.9], &[0.9, 0.1, 0.1]);
    let solution = case.decode(Inference::Joint, BOTH);
    assert_close(solution.objective, 3.0 * 0.7 + 0.4 - 0.15, &solution);
    assert_eq!((solution.source, solution.links), (vec![0, 1], vec![(0, 0)]));
    assert_eq!(case.decode(Inference::Joint, Constraints { complete_links: false, ..BOTH }).source, [0, 1, 2]);
}

#[test]
fn an_empty_side_empties_the_other_only_in_the_hard_model() {
    let case = case(&[0.9], &[], &[]);
    assert_eq!(case.decode(Inference::JointHard, BOTH), Solution { exact: true, ..Solution::default() });
    assert_eq!(case.decode(Inference::Joint, BOTH).source, [0]);
    assert_eq!(case.decode(Inference::Separate, BOTH).source, [0]);
}

#[test]
fn separate_inference_reads_only_the_thresholds() {
    let mut case = case(&[0.9, 0.19], &[0.9], &[0.6, 1.0]);
    case.weights = Weights { target_weight: 0.0, link_weight: 0.0, ..PLAIN };
    let solution = case.decode(Inference::Separate, BOTH);
    assert_eq!((solution.source, solution.target, solution.links), (vec![0], vec![0], vec![(0, 0)]));
}

#[test]
fn ties_do_not_depend_on_the_order_given() {
    let mut case = case(&[], &[0.9], &[0.8; 3]);
    case.source = candidate_set(&[candidate("A0", 0..2, 0.5), candidate("A1", 0..2, 0.5), candidate("A0", 1..3, 0.5)]);
    for _ in 0..3 {
        case.source.candidates.rotate_left(1);
        for (inference, constraints) in settings() {
            let chosen = case.decode(inference, constraints).source;
            assert_eq!(
                Vec::from_iter(chosen.iter().map(|&i| &case.source.candidates[i])),
                [&candidate("A0", 0..2, 0.5)]
            );
        }
    }
}
