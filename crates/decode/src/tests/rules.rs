//! For each of Koomen's constraints, a small case whose answer changes when it alone is switched off.

use birole_record::{Alias, Frame, Lexicon, NumberedRole, Roleset};

use super::*;

/// The predicate is token 3, and its frame file has ARG0 to ARG2.
fn frame(candidates: &[(&str, Range<usize>, f32)]) -> CandidateSet {
    let candidates = candidates.iter().map(|(role, tokens, score)| candidate(role, tokens.clone(), *score)).collect();
    CandidateSet { numbers: Some(0..=2), ..CandidateSet::single(candidates, TokenRange::new(3, 4)) }
}

/// Checks the choice at a threshold of 0.5, alone and on each side of joint inference.
#[track_caller]
fn decides(rule: Rule, candidates: &[(&str, Range<usize>, f32)], with: &[usize], without: &[usize]) {
    let weights = Weights { source_threshold: 0.5, target_threshold: 0.5, unlinked_penalty: 0.0, ..PUBLISHED };
    for (rules, expected) in [(Rules::koomen(), with), (Rules::koomen().switched(rule, false), without)] {
        let link_scores = vec![0.0; candidates.len().pow(2)];
        let case = Case { source: frame(candidates), target: frame(candidates), rules, link_scores, weights };
        assert_eq!(decode_one(&case.source, rules, 0.5), expected);
        let Solution { source, target, .. } = case.decode(Inference::Joint, Constraints::default());
        assert_eq!([source, target], [expected; 2]);
    }
}

#[test]
fn arguments_do_not_embed_and_a_span_always_has_one_role() {
    decides(Rule::NoOverlap, &[("A0", 0..3, 0.9), ("A1", 1..2, 0.7), ("A2", 0..3, 0.8)], &[0], &[0, 1]);
}

#[test]
fn a_core_role_is_taken_once() {
    decides(Rule::NoDuplicates, &[("A0", 0..1, 0.7), ("A0", 1..2, 0.9)], &[1], &[0, 1]);
}

#[test]
fn the_predicate_is_the_only_verb() {
    decides(Rule::OneVerb, &[("V", 0..1, 0.9), ("A1", 2..6, 0.9), ("A1", 4..6, 0.7)], &[2], &[0, 1]);
}

#[test]
fn a_split_verb_holds_its_object() {
    // `called the meeting off` stands. `the meeting ... called ... off` and `called off the meeting` do not.
    decides(Rule::SplitVerbs, &[("A1", 4..6, 0.9), ("C-V", 6..7, 0.9)], &[0, 1], &[0, 1]);
    decides(Rule::SplitVerbs, &[("A1", 0..2, 0.9), ("C-V", 5..6, 0.9)], &[0], &[0, 1]);
    decides(Rule::SplitVerbs, &[("C-V", 4..5, 0.9), ("A1", 5..7, 0.9)], &[1], &[0, 1]);
}

#[test]
fn a_reference_brings_in_its_referent_or_goes() {
    decides(Rule::References, &[("A0", 0..2, 0.4), ("R-A0", 2..3, 0.9)], &[0, 1], &[1]); // 0.4 pays for 0.1.
    decides(Rule::References, &[("A0", 0..2, 0.2), ("R-A0", 2..3, 0.6)], &[], &[1]); // 0.1 does not pay for 0.3.
    decides(Rule::References, &[("R-A0", 2..3, 0.9), ("A0", 4..5, 0.9)], &[0, 1], &[0, 1]);
}

#[test]
fn a_continuation_follows_its_start() {
    decides(Rule::Continuations, &[("C-A1", 0..2, 0.9), ("A1", 4..6, 0.9)], &[1], &[0, 1]);
    decides(Rule::Continuations, &[("A1", 0..2, 0.4), ("C-A1", 4..6, 0.9)], &[0, 1], &[1]);
    decides(Rule::Continuations, &[("A0", 0..1, 0.4), ("R-A0", 1..2, 0.4), ("C-R-A0", 4..5, 0.9)], &[0, 1, 2], &[2]);
}

#[test]
fn numbered_roles_stay_within_the_frame_file() {
    let candidates = [("A3", 0..1, 0.9), ("R-A3", 1..2, 0.9), ("A2", 0..1, 0.6), ("AM-TMP", 4..5, 0.9)];
    decides(Rule::FrameFile, &candidates, &[2, 3], &[0, 1, 3]);
}

#[test]
fn the_frame_file_is_all_senses_of_the_lemma() {
    let sense = |id: &str, numbers: &[u8]| Roleset {
        id: id.into(),
        meaning: String::new(),
        aliases: vec![Alias { lemma: id.split('.').next().unwrap().into(), pos: 'v' }],
        roles: numbers.iter().map(|&number| NumberedRole { number, function: "".into(), meaning: "".into() }).collect(),
    };
    let lexicon = Lexicon::from(vec![sense("fall.01", &[1, 2]), sense("fall_back.02", &[4]), sense("see.01", &[0])]);
    let numbers = |roleset: Option<&str>, lemma: Option<&str>| {
        let mut frame = Frame::default();
        (frame.roleset, frame.lemma) = (roleset.map(Into::into), lemma.map(Into::into));
        CandidateSet::default().with_frame_file(&frame, &lexicon).numbers
    };
    assert_eq!([numbers(Some("fall.01"), None), numbers(None, Some("fall"))], [Some(1..=4), Some(1..=4)]);
    assert_eq!([numbers(Some("run.01"), None), numbers(None, None)], [None, None]);
}

#[test]
fn a_rule_goes_by_name_or_number() {
    for (number, rule) in (1..).zip(Rule::ALL) {
        assert_eq!([rule.to_string(), format!("{number}")].map(|text| text.parse::<Rule>().unwrap()), [rule; 2]);
    }
    assert!("8".parse::<Rule>().unwrap_err().to_string().contains("1 to 7, or one of no-overlap"));
}
