//! Finds a negation that the other side lacks. A word such as "fail" or "unable" counts as one.

use birole_record::{Finding, FindingKind::*, TokenRange};

use crate::{
    pair::{Pair, Word, word},
    words::{is_among, is_negation, is_negative, positive_stem},
};

/// After one of these a negation negates nothing: "not only", 不仅.
const IDIOM_ENDS: &str = "only just merely matter doubt 仅 仅仅 但 只 只是 管 论 久 过 断 少 同 已 禁 错";
/// How far from a negation, in words, the counterpart of the other side's negative word may be.
const REACH: usize = 3;
/// Two Chinese negations within so many characters cancel each other: 不得不, 无处不在.
const LONGEST_IDIOM: usize = 5;

/// The places of a side's negations, less those of questions and idioms, and those that cancel each other.
pub(super) fn negations(pair: &Pair<'_>, side: usize) -> Vec<usize> {
    let (words, arguments) = (&pair.words[side], pair.sides[side].frames.iter().flat_map(|frame| &frame.arguments));
    let labelled = Vec::from_iter(arguments.filter(|it| it.role.as_str() == "ARGM-NEG").map(|it| it.span.tokens.start));
    let text = |at: usize| words.get(at).map_or("", |word| &word.text);
    let is_idiom = |at: usize| {
        let (before, own, next) = (text(at.wrapping_sub(1)), text(at), text(at + 1));
        let rest = own.strip_prefix(['不', '没']).unwrap_or_default();
        // As in 会不会 and 喜不喜欢, however they are cut.
        let repeated =
            [rest, next].concat().chars().next().is_some_and(|first| !first.is_ascii() && before.contains(first));
        let has_two = |text: &str| text.matches(['不', '无', '没', '非']).count() > 1;
        let doubled = [[text(at.wrapping_sub(2)), before, own], [own, next, text(at + 2)]];
        repeated
            || before == "or"
            || doubled.iter().any(|run| has_two(&run.concat()) && run.concat().chars().count() <= LONGEST_IDIOM)
            || is_among(next, IDIOM_ENDS)
            || is_among(rest, IDIOM_ENDS)
            || own == "ne"
            || own == "no" && next == "."
    };
    (0..words.len()).filter(|&at| (is_negation(text(at)) || labelled.contains(&at)) && !is_idiom(at)).collect()
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let mut open = [0, 1].map(|side| negations(pair, side));
    let apart = |source: usize, target: usize| pair.counterpart(0, word(source)).start.abs_diff(target);
    let mut matches = Vec::from_iter(open[0].iter().flat_map(|&i| open[1].iter().map(move |&j| [i, j])));
    matches.sort_by_cached_key(|&[source, target]| apart(source, target));
    let mut answered = [Vec::new(), Vec::new()];
    for ends in matches {
        if (0..2).all(|side| open[side].contains(&ends[side])) {
            for side in 0..2 {
                open[side].retain(|&at| at != ends[side]);
                answered[side].push(ends[side]);
            }
        }
    }
    let unanswered = (0..2).flat_map(|side| open[side].iter().map(move |&at| (side, at)));
    let findings = unanswered.filter_map(|(side, at)| {
        let others = pair.words[1 - side].iter().enumerate().filter(|(other, _)| !answered[1 - side].contains(other));
        // `too heavy to lift` has its negation far from the verb. Many English words only look negative, so those must be
        // linked to what is negated.
        let answers = |other: &Word| match other.text.as_str() {
            "too" => true,
            text if is_negative(text) => other.partner.abs_diff(at) <= REACH,
            text => positive_stem(text).is_some() && (at..at + REACH).contains(&other.partner),
        };
        if others.into_iter().any(|(_, other)| answers(other)) {
            return None;
        }
        let negated = TokenRange::new(at, (at + 2).min(pair.words[side].len()));
        let other = pair.counterpart(side, word(negated.end - 1));
        Some(pair.finding([NegationLost, NegationGained][side], true, side, word(at), other))
    });
    findings.collect()
}

/// Words such as `dishonest` that are translated as their stem is, with nothing negative nearby.
pub(super) fn prefixes(pair: &Pair<'_>) -> Vec<Finding> {
    /// By how much the stem must be more like a word of the other side. That of `discover` is not.
    const MARGIN: f32 = 0.05;
    let words = (0..2).flat_map(|side| (0..pair.words[side].len()).map(move |at| (side, at)));
    let findings = words.filter_map(|(side, at)| {
        let (own, [_, likeness]) = (&pair.words[side][at], pair.reading.words[side][at].stem_likeness?);
        let is_negated = |side: usize, at: usize| {
            pair.words[side].iter().take(at + 2).skip(at.saturating_sub(REACH)).any(|word| is_negative(&word.text))
        };
        let is_lost = likeness > own.likeness + MARGIN && !is_negated(1 - side, own.partner) && !is_negated(side, at);
        is_lost.then(|| pair.finding([NegationLost, NegationGained][side], true, side, word(at), word(own.partner)))
    });
    findings.collect()
}
