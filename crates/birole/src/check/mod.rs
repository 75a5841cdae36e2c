//! Whether a translation keeps who did what to whom: findings from the two sides' own frames, and one score.

mod frames;
mod negation;
mod numbers;
mod opposites;
mod pair;

use birole_record::{Check, Excerpt, Finding, FindingKind::*, Record, Severity, Side, TokenRange};

use self::pair::Pair;
use crate::pipeline::{evidence::Evidence, rounded};

/// Checks a pair whose sides were labelled apart.
pub(crate) fn check(record: &Record, evidence: &Evidence<'_>) -> Check {
    let mut check = Check::default();
    let Some(sides) = record.target.as_ref().map(|target| [&record.source, target]) else { return check };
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
        return check;
    }
    let pair = Pair::new(record, sides, evidence);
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
                _ => same == [true; 2],
            }
        };
        if !check.findings.iter().any(repeats) {
            check.findings.push(finding);
        }
    }
    (check.score, check.similarity) = (score(&pair, &check.findings), rounded(pair.similarity));
    check
}

fn score(pair: &Pair<'_>, findings: &[Finding]) -> f32 {
    if std::env::var_os("DUMP").is_some() {
        let words = pair.words.each_ref().map(|words| {
            Vec::from_iter(
                words
                    .iter()
                    .map(|w| serde_json::json!([w.text, w.is_content, w.cosine, w.partner, w.strength, w.is_linked])),
            )
        });
        eprintln!("{}", serde_json::json!({"t": pair.sides.map(|it| &it.text), "w": words}));
    }
    pair.similarity / (1 + findings.len()) as f32
}
