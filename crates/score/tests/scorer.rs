//! Whole records, scored each way.

use birole_record::{Argument, Frame, Link, Pair, Record, Role, Side, TokenRange};
use birole_score::{Accuracy, Counts, Pairing, Scorer, count_arguments};
use proptest::{prelude::*, test_runner::RngSeed};

/// A side whose frames are written `V:1-2 A0:0-1`, the predicate first.
fn side(text: &str, frames: &[&str]) -> Side {
    let mut side = Side::tokenized(text);
    for written in frames {
        let mut pieces = written.split(' ').map(|piece| {
            let (role, range) = piece.split_once(':').unwrap();
            let (start, end) = range.split_once('-').unwrap();
            let span = side.span(TokenRange::new(start.parse().unwrap(), end.parse().unwrap())).unwrap();
            Argument::new(role.parse().unwrap(), span)
        });
        let mut frame = Frame::new(pieces.next().unwrap().span);
        frame.arguments = pieces.collect();
        side.frames.push(frame);
    }
    side
}

fn single(text: &str, frames: &[&str]) -> Record {
    Record::new("1", side(text, frames), None)
}

fn pair(source: usize, target: usize, links: &[(usize, usize)]) -> Pair {
    Pair { source, target, links: links.iter().map(|&(source, target)| Link { source, target, score: None }).collect() }
}

fn counts(correct: usize, excess: usize, missed: usize) -> Counts {
    Counts { correct, excess, missed }
}

fn end_to_end() -> Scorer {
    Scorer { end_to_end: true, ..Scorer::default() }
}

#[test]
fn a_false_predicate_costs_only_end_to_end() {
    let gold = single("she left to get water", &["V:1-2 A0:0-1", "V:3-4 A0:0-1 A1:4-5"]);
    let system = single("she left to get water", &["V:1-2 A0:0-1", "V:4-5 A0:0-1"]);
    let [conll, _] = Scorer::default().score(&gold, &system).sides;
    assert_eq!((conll.arguments(), conll.verbs), (counts(1, 0, 2), counts(1, 0, 1)));
    assert_eq!(conll.perfect, Accuracy { correct: 1, total: 2 });
    let [whole, _] = end_to_end().score(&gold, &system).sides;
    assert_eq!((whole.arguments(), whole.predicates), (counts(1, 1, 2), counts(1, 1, 1)));
}

#[test]
fn lemmas_are_compared_when_both_have_one() {
    let with_lemma = |lemma: Option<&str>| {
        let mut record = single("she lay down", &["V:1-2 A1:0-1"]);
        record.source.frames[0].lemma = lemma.map(String::from);
        record
    };
    let score = |lemma| Scorer::default().score(&with_lemma(Some("lie")), &with_lemma(lemma)).sides[0].arguments();
    assert_eq!([Some("lie"), None, Some("lay")].map(score), [counts(1, 0, 0), counts(1, 0, 0), counts(0, 0, 1)]);
}

#[test]
fn a_lost_particle_costs_only_the_verb_row() {
    let gold = single("they called it off", &["V:1-2 A0:0-1 C-V:3-4"]);
    let [scores, _] = Scorer::default().score(&gold, &single("they called it off", &["V:1-2 A0:0-1"])).sides;
    assert_eq!((scores.arguments(), scores.verbs, scores.perfect.correct), (counts(1, 0, 0), counts(0, 1, 1), 1));
}

#[test]
fn end_to_end_compares_characters_whatever_the_tokens_and_spacing() {
    let gold = single("市长 辞职 了", &["V:1-2 A0:0-1"]);
    let [scores, _] = end_to_end().score(&gold, &single("市 长  辞 职 了", &["V:2-3 A0:0-2", "V:3-4 A0:0-2"])).sides;
    // Both halves of 辞职 overlap it, and only one may match. Of the tokens only 了 is right.
    assert_eq!((scores.arguments(), scores.predicates), (counts(1, 1, 0), counts(1, 1, 0)));
    assert_eq!(scores.tokens, counts(1, 4, 2));
}

#[test]
fn an_exact_predicate_is_matched_before_an_overlapping_one() {
    let gold = single("he gave up", &["V:1-3 A0:0-1", "V:2-3 A1:0-1"]);
    let scores = end_to_end().score(&gold, &single("he gave up", &["V:2-3 A1:0-1"]));
    assert_eq!(scores.sides[0].arguments(), counts(1, 0, 1));
}

#[test]
fn roles_are_chosen_before_modifiers_are_merged() {
    let gold = single("a b c d e", &["V:0-1 A0:1-2 AM-TMP:2-3 AM-ADV:3-4 AM-LOC:4-5"]);
    let system = single("a b c d e", &["V:0-1 A1:1-2 AM-LOC:2-3 AM-ADV:3-4 AM-MNR:4-5"]);
    let score = |roles: &[&str], merge_modifiers| {
        let roles = Some(roles.iter().map(|role| role.parse().unwrap()).collect());
        Scorer { roles, merge_modifiers, ..Scorer::default() }.score(&gold, &system).sides[0].arguments()
    };
    assert_eq!(score(&["AM-TMP", "AM-LOC"], false), counts(0, 1, 2));
    assert_eq!(score(&["AM-TMP", "AM-LOC"], true), counts(1, 0, 1));
    assert_eq!(score(&["ARGM"], false), counts(1, 2, 2));
    assert_eq!(score(&["ARGM", "A0"], true), counts(3, 0, 1));
}

/// The gold pairs both predicates. The system pairs only 买 with "bought", and gets one of its two links right.
fn bitext() -> (Record, Record) {
    let record = |source: &[&str], target: &[&str], pairs| {
        let mut record =
            Record::new("1", side("他 来 买 新 书", source), Some(side("he came and bought new books", target)));
        record.pairs = Some(pairs);
        record
    };
    let gold = record(
        &["V:1-2 A1:0-1", "V:2-3 A0:0-1 A1:3-5"],
        &["V:1-2 A1:0-1", "V:3-4 A0:0-1 A1:4-6"],
        vec![pair(0, 0, &[(0, 0)]), pair(1, 1, &[(0, 0), (1, 1)])],
    );
    let system =
        record(&["V:2-3 A2:0-1 A1:3-5"], &["V:1-2 A1:0-1", "V:3-4 A0:0-1 A1:5-6"], vec![pair(0, 1, &[(0, 0), (1, 1)])]);
    (gold, system)
}

#[test]
fn links_need_their_predicates_and_spans_but_not_their_roles() {
    let (gold, mut system) = bitext();
    let scores = Scorer::default().score(&gold, &system);
    assert_eq!((scores.pairs, scores.links), (counts(1, 0, 1), counts(1, 1, 2)));
    // 他 and "he" are linked in the gold, but not for 买 and "came".
    system.pairs = Some(vec![pair(0, 0, &[(0, 0)])]);
    let scores = Scorer::default().score(&gold, &system);
    assert_eq!((scores.pairs, scores.links), (counts(0, 1, 2), counts(0, 1, 3)));
}

#[test]
fn pairs_choose_the_predicates_to_score() {
    let (gold, system) = bitext();
    let scorer = |pairing| Scorer { paired: Some(pairing), ..Scorer::default() };
    let score = |pairing| scorer(pairing).score(&gold, &system).sides.map(|side| side.arguments());
    assert_eq!(score(Pairing::System), [counts(1, 1, 1), counts(1, 1, 1)]);
    assert_eq!(score(Pairing::Gold), [counts(1, 1, 2), counts(2, 1, 1)]);
    assert_eq!(scorer(Pairing::System).scored_frames(&gold, &system), [[1], [1]]);
}

#[test]
fn a_failed_record_misses_everything() {
    let (gold, _) = bitext();
    let mut failed = gold.clone();
    failed.error = Some("too long".into());
    for paired in [None, Some(Pairing::System), Some(Pairing::Gold)] {
        let scores = Scorer { paired, ..Scorer::default() }.score(&gold, &failed);
        assert_eq!((scores.pairs, scores.links), (counts(0, 0, 2), counts(0, 0, 3)));
        assert_eq!(scores.sides.map(|side| side.arguments()), [counts(0, 0, 3); 2]);
    }
}

fn one_token_pieces() -> impl Strategy<Value = Vec<(Role, TokenRange)>> {
    let role = prop::sample::select(&["A0", "A1", "C-A1", "R-A1", "C-R-A1", "C-V"][..]);
    prop::collection::vec(prop::option::of(role), 5).prop_map(|roles| {
        let piece = |(role, at): (Option<&str>, usize)| Some((role?.parse().unwrap(), TokenRange::new(at, at + 1)));
        roles.into_iter().zip(1..).filter_map(piece).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_frame_scores_the_same_alone_and_in_a_record(gold in one_token_pieces(), system in one_token_pieces()) {
        let record = |pieces: &[(Role, TokenRange)]| {
            let written: Vec<_> = pieces.iter().map(|(role, at)| format!("{role}:{}-{}", at.start, at.end)).collect();
            single("v a b c d e", &[format!("V:0-1 {}", written.join(" ")).trim_end()])
        };
        for scorer in [Scorer::default(), end_to_end()] {
            let scores = scorer.score(&record(&gold), &record(&system));
            prop_assert_eq!(scores.sides[0].arguments(), count_arguments(&gold, &system));
        }
    }
}

#[test]
fn each_mistake_has_one_kind_and_their_losses_make_up_the_rest_of_100() {
    use birole_score::Kind::{self, *};
    let gold = single("a b c d e f g h i j", &["V:0-1 A0:1-2 A1:2-4 A2:4-5 A3:5-6 A4:8-9", "V:7-8 A0:6-7"]);
    let mut system = single("a b c d e f g h ij", &["V:0-1 A0:1-2 A1:3-4 A5:4-5 AM-TMP:6-7 A4:8-9", "V:2-3 A0:1-2"]);
    let runner_up = birole_record::Candidate { role: "A1".parse().unwrap(), tokens: TokenRange::new(2, 4), score: 0.2 };
    system.source.frames[0].candidates.push(runner_up);
    system.source.frames[0].arguments[0].score = Some(0.75);

    let diagnosis = end_to_end().diagnose(&gold, &system).remove(0);
    let kinds = Vec::from_iter(diagnosis.mistakes.iter().map(|mistake| mistake.kind));
    assert_eq!(kinds, [Tokens, Kind::Role, Boundary, MissedArgument, FalseArgument, MissedPredicate, FalsePredicate]);
    let f1 = end_to_end().score(&gold, &system).sides[0].arguments().f1();
    assert!((diagnosis.losses().iter().sum::<f64>() + f1 - 100.0).abs() < 1e-9);
    assert!((diagnosis.losses()[0] - 100.0 / 6.0).abs() < 1e-9, "one more is right, of six given and six gold");
    assert_eq!((diagnosis.oracle, diagnosis.calibration.error()), (counts(2, 0, 4), Some(0.25)));
}
