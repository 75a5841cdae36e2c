//! Calibrates a judge's findings, and decides which are serious, on examples that it did not learn from.

use birole_check::{Checker, Judge, Thresholds};
use birole_learn::Logistic;
use birole_pipeline::Monitor;
use birole_record::{Excerpt, Finding, Severity};
use rayon::prelude::*;

use super::{Example, Kind};

/// The shares of sound pairs, and of rated ones with no major error, that may get a serious finding from the judge: for
/// one finding's probability, and with the pair's. Exact checks add theirs.
const FALSE_ALARMS: [(Kind, [f32; 2]); 2] =
    [(Kind::Sound, [0.015, 0.018]), (Kind::Rated { has_major: false }, [0.02, 0.07])];
/// Nothing that is less likely than not is serious.
const LEAST: f32 = 0.5;
/// With fewer findings than this, the judge's own probabilities stay.
const LEAST_FINDINGS: usize = 200;

/// Whether any rater marked a word of the finding, or it was damaged.
fn is_right(finding: &Finding, example: &Example) -> bool {
    let sides = example.record.sides().zip(&example.answer.words).zip([&finding.source, &finding.target]);
    sides.into_iter().any(|((side, words), Excerpt { chars, .. })| {
        side.tokens
            .iter()
            .zip(words)
            .any(|(token, word)| token.chars.overlaps(*chars) && word.is_some_and(|it| it != [0.0; 2]))
    })
}

/// The least threshold that no more than `allowed` of the `values` reach.
fn bound(mut values: Vec<f32>, allowed: usize) -> f32 {
    values.sort_by(|a, b| b.total_cmp(a));
    values.get(allowed).map_or(0.0, |value| value.next_up())
}

pub(super) fn fit(judge: &Judge, examples: &[&Example], monitor: &Monitor) -> Thresholds {
    let checker = Checker::new(Some(judge.clone()), &[]);
    let examples = examples.par_iter().filter(|example| example.kind != Kind::Screened).map(|&example| {
        let (mut check, major) = checker.check_reading(&example.record, &example.reading);
        // Under the default thresholds only the exact checks' findings are serious.
        check.findings.retain(|finding| finding.severity != Severity::Serious);
        (example, check.findings, major.unwrap_or(0.0))
    });
    let examples = Vec::from_par_iter(examples);

    let findings = examples.iter().flat_map(|(example, findings, _)| findings.iter().map(move |it| (it, *example)));
    let rows = Vec::from_iter(
        findings.filter_map(|(it, example)| Some((Thresholds::features(it.probability?), is_right(it, example)))),
    );
    let calibration = (rows.len() >= LEAST_FINDINGS).then(|| Logistic::fit(&rows, &[0.01; 2]));
    let mut thresholds = Thresholds { calibration, serious: LEAST, major: LEAST };

    let likeliest = |findings: &[Finding], thresholds: &Thresholds| {
        findings.iter().filter_map(|it| it.probability).map(|it| thresholds.calibrated(it)).fold(0.0, f32::max)
    };
    let of_kind = |kind: Kind| examples.iter().filter(move |(example, ..)| example.kind == kind);
    let allowed = |kind: Kind, share: f32| (share * of_kind(kind).count() as f32) as usize;
    for (kind, [share, _]) in FALSE_ALARMS {
        let values = of_kind(kind).map(|(_, findings, _)| likeliest(findings, &thresholds)).collect();
        thresholds.serious = thresholds.serious.max(bound(values, allowed(kind, share)));
    }
    for (kind, [_, share]) in FALSE_ALARMS {
        let passed = of_kind(kind).filter(|(_, findings, _)| likeliest(findings, &thresholds) < thresholds.serious);
        let values = Vec::from_iter(passed.map(|(.., major)| *major));
        let flagged = of_kind(kind).count() - values.len();
        thresholds.major = thresholds.major.max(bound(values, allowed(kind, share).saturating_sub(flagged)));
    }

    let flagged = [Kind::Damaged, Kind::Rated { has_major: true }].map(|kind| {
        let is_flagged = |(_, findings, major): &&(_, Vec<Finding>, f32)| {
            *major >= thresholds.major || likeliest(findings, &thresholds) >= thresholds.serious
        };
        100 * of_kind(kind).filter(is_flagged).count() / of_kind(kind).count().max(1)
    });
    monitor.note(format!(
        "A finding is serious from a probability of {:.2}, and a pair from {:.2}. That flags {}% of the held-out damage, and {}% \
         of the held-out translations with a major error",
        thresholds.serious, thresholds.major, flagged[0], flagged[1]
    ));
    thresholds
}
