//! Whether a translation keeps who did what to whom: findings from the two sides' own frames, and one score.

mod frames;
mod negation;
mod numbers;
mod opposites;
mod pair;

use birole_encoder::Encoder;
use birole_record::{Check, Excerpt, Finding, FindingKind::*, Record, Severity, Side, TokenRange};

use self::pair::Pair;
use birole_pipeline::{Error, PairAnalysis, stages::rounded};

/// What a word's link, and its likeness out of context, count for beside its cosine.
const STRENGTH_WEIGHT: f32 = 0.2;
const LIKENESS_WEIGHT: f32 = 0.5;
/// What a function word counts for beside a content word.
const FUNCTION_WEIGHT: f32 = 0.6;
/// The source's share of the score. It is the larger, since an omission leaves no trace on the target's side.
const SOURCE_SHARE: f32 = 0.65;
/// The mean that scores a half, and the spread of the logistic curve around it.
const MIDDLE: f32 = 0.45;
const SPREAD: f32 = 0.08;
/// What each finding multiplies the score by.
const SERIOUS: f32 = 0.5;
const MINOR: f32 = 0.99;

/// Checks a pair whose sides were labelled separately.
pub fn check(record: &Record, analysis: &PairAnalysis<'_>, encoder: &Encoder) -> Result<Check, Error> {
    let mut check = Check::default();
    let Some(sides) = record.target.as_ref().map(|target| [&record.source, target]) else { return Ok(check) };
    if let Some(empty) = sides.iter().position(|side| side.tokens.is_empty()) {
        let whole = |side: &Side| {
            side.span(TokenRange::new(0, side.tokens.len())).map(|it| Excerpt { text: it.text, chars: it.chars })
        };
        let excerpts = sides.map(whole);
        let lone = excerpts.iter().any(Option::is_some);
        let kind = [PredicateAdded, PredicateDropped][empty];
        check
            .findings
            .extend(lone.then(|| Finding::new(kind, Severity::Serious, excerpts.map(Option::unwrap_or_default))));
        return Ok(check);
    }
    let [source, target] = analysis.encoded.map(|side| encoder.directions(&side.words));
    let pair = Pair::new(record, sides, analysis, source?.times_transposed(&target?));
    let checks = [numbers::findings, negation::findings, opposites::findings, frames::findings, frames::names];
    let mut findings = Vec::from_iter(checks.iter().flat_map(|check| check(&pair)));
    findings.sort_by_key(|finding| finding.severity);
    // One fault is often seen by several checks, or in several frames.
    for finding in findings {
        let repeats = |other: &Finding| {
            let same = [(&other.source, &finding.source), (&other.target, &finding.target)]
                .map(|(a, b)| a.chars.overlaps(b.chars));
            match finding.kind {
                ArgumentDropped => same[0] && other.kind != RolesSwapped,
                ArgumentAdded => same[1] && other.kind != RolesSwapped,
                ArgumentChanged | NameChanged if other.kind == RolesSwapped => same.contains(&true),
                _ => same == [true; 2],
            }
        };
        if !check.findings.iter().any(repeats) {
            check.findings.push(finding);
        }
    }
    (check.score, check.similarity) = (score(&pair, &check.findings), rounded(pair.similarity));
    Ok(check)
}

/// How well each side accounts for the other's words, less for each finding.
fn score(pair: &Pair<'_>, findings: &[Finding]) -> f32 {
    let [source, target] = pair.words.each_ref().map(|words| {
        let words = words.iter().filter(|word| word.text.contains(char::is_alphanumeric));
        let (sum, weights) = words.fold((0.0, 1e-6), |(sum, weights), word| {
            let weight = if word.is_content { 1.0 } else { FUNCTION_WEIGHT };
            (
                sum + weight * (word.cosine + STRENGTH_WEIGHT * word.strength + LIKENESS_WEIGHT * word.likeness),
                weights + weight,
            )
        });
        sum / weights
    });
    let mean = SOURCE_SHARE * source + (1.0 - SOURCE_SHARE) * target;
    let factors = findings.iter().map(|finding| if finding.severity == Severity::Serious { SERIOUS } else { MINOR });
    rounded(factors.product::<f32>() / (1.0 + ((MIDDLE - mean) / SPREAD).exp()))
}
