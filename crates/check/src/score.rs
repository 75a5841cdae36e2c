//! A pair's score, from the judge's verdict, how well the sides account for each other's words, and the findings.

use birole_record::{Finding, FindingKind, Severity};

use crate::pair::Pair;

// The terms of [`coverage`]: what a word's link, and its likeness out of context, count for beside its cosine;
// what a function word counts for beside a content word; and the source's share, which is the larger since an omission
// leaves no trace on the target's side.
const STRENGTH_WEIGHT: f32 = 0.2;
const LIKENESS_WEIGHT: f32 = 0.5;
const FUNCTION_WEIGHT: f32 = 0.6;
const SOURCE_SHARE: f32 = 0.65;
/// The mean that has even odds, and how much it grows for each unit of log-odds.
const MIDDLE: f32 = 0.45;
const SPREAD: f32 = 0.08;
/// The coverage that neither raises nor lowers the judge's odds.
const NEUTRAL_COVERAGE: f32 = 1.0;
/// Coverage is a mean over words, but raters' penalties add up. So past so many source words, the odds fall with this
/// power of the length.
const SHORT: f32 = 15.0;
const LENGTH_POWER: f32 = 1.5;
/// What each serious finding multiplies the score by.
const SERIOUS: f32 = 0.5;
/// The same for a target that is no translation at all.
const UNTRANSLATED: f32 = 0.02;

/// From 0 to 1, and to six places, which tell apart translations that are all very likely sound, or all not.
///
/// `soundness` is the judge's, if there is one. It ranks different sentences well, but hardly moves when one word of a long
/// one changes, which the coverage does.
pub(crate) fn score(pair: &Pair<'_>, soundness: Option<f32>, findings: &[Finding]) -> f32 {
    let judged = soundness.map_or(0.0, |soundness| {
        let (soundness, length) = (soundness.clamp(1e-6, 1.0 - 1e-6), pair.words[0].len() as f32);
        (soundness / (1.0 - soundness)).ln() - NEUTRAL_COVERAGE - LENGTH_POWER * (length / SHORT).max(1.0).ln()
    });
    let serious = findings.iter().filter(|finding| finding.severity == Severity::Serious);
    let factors = serious.map(|finding| if finding.kind == FindingKind::Untranslated { UNTRANSLATED } else { SERIOUS });
    let score = factors.product::<f32>() / (1.0 + (-judged - coverage(pair)).exp());
    (score * 1e6).round() / 1e6
}

/// How well each side accounts for the other's words, as log-odds.
fn coverage(pair: &Pair<'_>) -> f32 {
    let [source, target] = pair.words.each_ref().map(|words| {
        let words = words.iter().filter(|word| word.text.contains(char::is_alphanumeric));
        let (sum, weights) = words.fold((0.0, 1e-6), |(sum, weights), word| {
            let weight = if word.is_content { 1.0 } else { FUNCTION_WEIGHT };
            let own = word.cosine + STRENGTH_WEIGHT * word.strength + LIKENESS_WEIGHT * word.likeness;
            (sum + weight * own, weights + weight)
        });
        sum / weights
    });
    (SOURCE_SHARE * source + (1.0 - SOURCE_SHARE) * target - MIDDLE) / SPREAD
}
