//! The ways to merge, against hand arithmetic.

use super::*;
use crate::{Merge, Output, OutputKind, RoleFrequencies, merge};

const VERB: TokenRange = TokenRange::new(9, 10);

/// ARG0 has a quarter, and ARG1 the rest.
fn frequencies() -> RoleFrequencies {
    ["A0", "A1", "A1", "A1"].into_iter().map(|role| role.parse().unwrap()).collect()
}

fn output(kind: OutputKind, candidates: &[Candidate]) -> Output<'_> {
    Output { kind, candidates, weight: 1.0 }
}

fn merged(how: Merge) -> CandidateSet {
    weighted(how, [1.0, 1.0])
}

fn weighted(how: Merge, weights: [f64; 2]) -> CandidateSet {
    let systems = [
        vec![candidate("A0", 0..1, 0.7), candidate("A1", 0..1, 0.2), candidate("A1", 2..4, 0.4)],
        vec![candidate("A0", 0..1, 0.5), candidate("A1", 0..1, 0.3), candidate("A1", 2..3, 0.9)],
    ];
    let outputs = [0, 1].map(|at| Output { weight: weights[at], ..output(OutputKind::Distributions, &systems[at]) });
    merge(&outputs, how, &frequencies(), VERB)
}

/// Takes each candidate's role, the end of its span, its score and its margin.
#[track_caller]
fn assert_offers(candidate_set: &CandidateSet, expected: &[(&str, usize, f64, f64)]) {
    assert_eq!(candidate_set.candidates.len(), expected.len(), "{candidate_set:?}");
    for (at, (found, &(role, end, score, margin))) in candidate_set.candidates.iter().zip(expected).enumerate() {
        assert_eq!((found.role.short().as_str(), found.tokens.end), (role, end));
        assert_close(found.score.into(), score, candidate_set);
        assert_close(candidate_set.margin(at), margin, candidate_set);
    }
}

#[test]
fn koomen_averages_distributions_with_phantoms() {
    // A phantom gives ARG1 0.4 * 0.75 = 0.3. NULL is (0.1 + 0.2) / 2, (0.1 + 0.6) / 2 and (0.6 + 0.6) / 2.
    let candidate_set = merged(Merge::Koomen);
    assert_offers(
        &candidate_set,
        &[("A0", 1, 0.6, 0.45), ("A1", 3, 0.6, 0.25), ("A1", 4, 0.35, -0.25), ("A1", 1, 0.25, 0.1)],
    );
    assert_eq!(decode_one(&candidate_set, Rules::koomen(), 0.0), [0, 1]);
}

#[test]
fn zhuang_averages_each_systems_best_role_if_it_beats_null() {
    assert_offers(&merged(Merge::Zhuang), &[("A0", 1, 0.6, 0.6), ("A1", 3, 0.45, 0.45)]);
    assert_offers(&merged(Merge::ZhuangSparse), &[("A1", 3, 0.9, 0.9), ("A0", 1, 0.6, 0.6)]);
}

#[test]
fn the_mean_weighs_whole_distributions_and_has_no_phantoms() {
    // (3 * 0.7 + 0.5) / 4, (3 * 0.4 + 0) / 4, (3 * 0.2 + 0.3) / 4 and (0 + 0.9) / 4.
    let expected = [("A0", 1, 0.65, 0.65), ("A1", 4, 0.3, 0.3), ("A1", 1, 0.225, 0.225), ("A1", 3, 0.225, 0.225)];
    assert_offers(&weighted(Merge::Mean, [3.0, 1.0]), &expected);
}

#[test]
fn two_votes_beat_one_for_a_role_and_for_silence() {
    let first = [candidate("A0", 0..1, 1.0), candidate("A1", 4..5, 1.0)];
    let others = [candidate("A2", 0..1, 1.0), candidate("AM-TMP", 2..3, 1.0)];
    let systems = [&first[..], &others, &others].map(|votes| output(OutputKind::Votes, votes));
    for (how, threshold) in [(Merge::Koomen, 0.0), (Merge::Zhuang, 0.5), (Merge::ZhuangSparse, 0.5)] {
        let candidate_set = merge(&systems, how, &frequencies(), VERB);
        let chosen = decode_one(&candidate_set, how.rules(), threshold);
        assert_eq!(
            Vec::from_iter(chosen.iter().map(|&at| candidate_set.candidates[at].role.short())),
            ["A2", "AM-TMP"]
        );
    }
}

#[test]
fn a_final_argument_does_not_count_its_doubt_as_null() {
    let doubtful = [candidate("A0", 0..1, 0.3)];
    let candidate_set = merge(&[output(OutputKind::Scores, &doubtful); 2], Merge::Koomen, &frequencies(), VERB);
    assert_offers(&candidate_set, &[("A0", 1, 0.3, 0.3)]);
}

#[test]
fn a_merge_has_one_spelling_in_flags_and_files() {
    for name in ["koomen", "zhuang", "zhuang-sparse", "mean"] {
        let how: Merge = name.parse().unwrap();
        assert_eq!((how.to_string(), serde_json::to_value(how).unwrap()), (name.into(), name.into()));
    }
    assert!("vote".parse::<Merge>().is_err());
}
