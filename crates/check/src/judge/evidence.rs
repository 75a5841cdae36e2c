//! What the judge is told of each word, beside its vector.

use birole_learn::Matrix;
use birole_record::{Finding, FindingKind::*, Language, Record, Severity, TokenRange};

use crate::{
    Reading, clues,
    exact::{self, Exact},
    pair::Pair,
    words::{is_han, is_negation, is_negative},
};

/// How many numbers describe a word.
pub(super) const FEATURES: usize = 24 + ROLE_FEATURES + CLUES + PAIR_FEATURES;
const ROLE_FEATURES: usize = 18;
/// One for being agreed, and two for each kind of clue: minor and serious.
const CLUES: usize = 1 + 2 * 8;
const PAIR_FEATURES: usize = 11;
/// A negation counts as near a word within so many words.
const NEAR: usize = 3;

/// A pair as the judge takes it. Its words are the source's and then the target's.
pub struct Evidence<'a> {
    pub(super) reading: &'a Reading,
    /// A row for each word.
    pub(super) features: Matrix,
    /// For each word, the word of the other side that it corresponds to most.
    pub(super) partners: Vec<usize>,
}

impl<'a> Evidence<'a> {
    /// `reading` is that of `record`.
    pub fn new(record: &'a Record, reading: &'a Reading) -> Self {
        let pair = Pair::new(record, reading);
        Self::of(&pair, &exact::compare(&pair), &clues::all(&pair))
    }

    pub(crate) fn of(pair: &Pair<'a>, exact: &Exact, clues: &[Finding]) -> Self {
        let (mut values, mut partners) = (Vec::new(), Vec::new());
        for side in 0..2 {
            let (roles, whole) = (role_features(pair, side), pair_features(pair, side));
            let marks = clue_features(pair, side, exact, clues);
            for (at, word) in pair.words[side].iter().enumerate() {
                values.extend(word_features(pair, side, at).into_iter().chain(roles[at]).chain(marks[at]).chain(whole));
                partners.push(word.partner + if side == 0 { pair.words[0].len() } else { 0 });
            }
        }
        Self { reading: pair.reading, features: Matrix::from_vec(partners.len(), FEATURES, values), partners }
    }
}

/// A cosine, spread to about the range of the other features.
fn spread(cosine: f32) -> f32 {
    4.0 * (cosine - 0.4)
}

fn word_features(pair: &Pair<'_>, side: usize, at: usize) -> [f32; 24] {
    let (words, others) = (&pair.words[side], &pair.words[1 - side]);
    let (word, read) = (&words[at], &pair.reading.words[side][at]);
    let near = |side: usize, at: usize, is: fn(&str) -> bool| {
        pair.words[side].iter().skip(at.saturating_sub(NEAR)).take(NEAR.min(at) + 2).filter(|it| is(&it.text)).count()
            as f32
    };
    let jump = at.checked_sub(1).map_or(word.partner, |before| words[before].partner.abs_diff(word.partner));
    let [stem_is_own, stem_is_theirs] =
        read.stem_likeness.map_or([0.0; 2], |[own, theirs]| [2.0 * own, 4.0 * (theirs - word.likeness)]);
    [
        spread(word.cosine),
        spread(read.cosines.iter().copied().fold(1.0, f32::min)),
        spread(word.likeness),
        spread(pair.likeness(side, at, word.partner)),
        2.0 * word.strength - 1.0,
        (0..others.len()).map(|other| pair.strength(side, at, other)).sum::<f32>() - word.strength,
        word.is_linked.into(),
        (others[word.partner].partner == at).into(),
        word.is_content.into(),
        (!word.text.contains(char::is_alphanumeric)).into(),
        others.iter().any(|other| other.text == word.text).into(),
        word.text.contains(|c: char| c.is_ascii_digit()).into(),
        (at > 0 && read.form.starts_with(char::is_uppercase)).into(),
        word.text.contains(is_han).into(),
        (read.cosines.len() as f32).ln(),
        (read.form.chars().count() as f32).ln_1p() - 1.0,
        (jump as f32).ln_1p() - 1.0,
        is_negation(&word.text).into(),
        is_negative(&word.text).into(),
        near(side, at, is_negation),
        near(side, at, is_negative),
        near(1 - side, word.partner, is_negative),
        stem_is_own,
        stem_is_theirs,
    ]
}

/// For each word, what it is in the frames: a predicate or not, and its role in the shortest argument that holds it.
fn role_features(pair: &Pair<'_>, side: usize) -> Vec<[f32; ROLE_FEATURES]> {
    let mut features = vec![[0.0; ROLE_FEATURES]; pair.words[side].len()];
    let mut arguments = Vec::new();
    for (nth, frame) in pair.sides[side].frames.iter().enumerate() {
        let paired = pair.frames.iter().find(|it| [it.source, it.target][side] == nth);
        let partner = paired.map(|it| &pair.sides[1 - side].frames[[it.target, it.source][side]]);
        let is_negated = |frame: &birole_record::Frame| frame.arguments.iter().any(|it| it.role.as_str() == "ARGM-NEG");
        let differs = partner.is_some_and(|partner| is_negated(partner) != is_negated(frame));
        // Roles change places rightly under a converse verb, which is no close translation.
        let closeness = [Pair::strength, Pair::likeness].map(|tie| {
            partner.map_or(0.0, |it| 2.0 * tie(pair, side, frame.predicate.tokens.start, it.predicate.tokens.start))
        });
        for word in &mut features[frame.predicate.tokens.indices()] {
            word[..3].copy_from_slice(&[1.0, paired.is_some().into(), differs.into()]);
        }
        let partner = partner.filter(|_| paired.is_some_and(|it| pair.compares_roles(it)));
        for (place, argument) in frame.arguments.iter().enumerate() {
            let link = paired.and_then(|it| it.links.iter().find(|link| [link.source, link.target][side] == place));
            let linked = link.zip(partner).map(|(link, partner)| &partner.arguments[[link.target, link.source][side]]);
            // The role of the partner's argument that this one's words correspond to most, in context and out of it.
            let tied = [Pair::strength, Pair::likeness].map(|tie| {
                let weight = |theirs: TokenRange| {
                    let best = |own| theirs.indices().map(|other| tie(pair, side, own, other)).fold(0.0, f32::max);
                    argument.span.tokens.indices().map(best).sum::<f32>()
                };
                let rivals = partner
                    .iter()
                    .flat_map(|it| &it.arguments)
                    .map(|it| (it.role == argument.role, weight(it.span.tokens)));
                let [same, other] =
                    [true, false].map(|is| rivals.clone().filter(|it| it.0 == is).map(|it| it.1).fold(0.0, f32::max));
                2.0 * (other - same) / argument.span.tokens.len() as f32
            });
            let core = argument.role.core();
            let values = [
                1.0,
                (core == Some(0)).into(),
                (core == Some(1)).into(),
                (core > Some(1)).into(),
                (argument.role.as_str() == "ARGM-NEG").into(),
                argument.score.unwrap_or(1.0),
                paired.is_some().into(),
                link.and_then(|link| link.score).unwrap_or(0.0),
                linked.is_some_and(|it| it.role != argument.role).into(),
                linked
                    .is_some_and(|it| {
                        core.is_some() && it.role.core().is_some() && (it.role.core() == Some(0)) != (core == Some(0))
                    })
                    .into(),
                closeness[0],
                closeness[1],
                tied[0],
                tied[1],
                (argument.span.tokens.len() as f32).ln(),
            ];
            arguments.push((argument.span.tokens, values));
        }
    }
    arguments.sort_by_key(|(tokens, _)| std::cmp::Reverse(tokens.len()));
    for (tokens, values) in arguments {
        features[tokens.indices()].iter_mut().for_each(|word| word[3..].copy_from_slice(&values));
    }
    features
}

/// For each word, the clues and exact findings about it, and whether an exact check has found it on the other side.
fn clue_features(pair: &Pair<'_>, side: usize, exact: &Exact, clues: &[Finding]) -> Vec<[f32; CLUES]> {
    let mut features = vec![[0.0_f32; CLUES]; pair.words[side].len()];
    let mut mark =
        |tokens: TokenRange, nth: usize| features[tokens.indices()].iter_mut().for_each(|word| word[nth] = 2.0);
    exact.agreed[side].iter().for_each(|&chars| mark(pair.tokens(side, chars), 0));
    for finding in exact.findings.iter().chain(clues) {
        let is_serious = finding.severity == Severity::Serious;
        let nth = match finding.kind {
            NumberChanged | UnitChanged => 0,
            NegationLost | NegationGained => 1,
            // The serious ones of both come from the lists.
            Opposite | NameChanged => 2,
            RolesSwapped => 3,
            PredicateDropped | PredicateAdded => 4,
            ArgumentDropped | ArgumentAdded => 5,
            ArgumentChanged => 6,
            _ => 7,
        };
        mark(pair.concerned(finding)[side], 1 + 2 * nth + usize::from(is_serious));
    }
    features
}

fn pair_features(pair: &Pair<'_>, side: usize) -> [f32; PAIR_FEATURES] {
    let [own, other] = [side, 1 - side].map(|side| &pair.words[side]);
    let mean = |words: &[crate::pair::Word], of: fn(&crate::pair::Word) -> f32| {
        words.iter().map(of).sum::<f32>() / words.len() as f32
    };
    let unlinked = [own, other].map(|words| mean(words, |it| (it.is_content && !it.is_linked).into()));
    let negations = [own, other].map(|words| words.iter().filter(|it| is_negation(&it.text)).count() as f32);
    [
        (pair.sides[side].language() == Some(Language::Chinese)).into(),
        spread(mean(own, |it| it.cosine)),
        spread(mean(other, |it| it.cosine)),
        spread(mean(own, |it| it.likeness)),
        spread(mean(other, |it| it.likeness)),
        4.0 * unlinked[0],
        4.0 * unlinked[1],
        (own.len() as f32 / 16.0).ln(),
        2.0 * (own.len() as f32 / other.len() as f32).ln(),
        (negations[0] - negations[1]).clamp(-1.0, 1.0),
        (negations[0] != negations[1]).into(),
    ]
}
