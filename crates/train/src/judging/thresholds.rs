//! Calibrates a judge's findings, and decides which are serious, on examples that it did not learn from.

use birole_check::{Checker, Judge, Thresholds};
use birole_learn::Logistic;
use birole_pipeline::Monitor;
use birole_record::{Excerpt, Finding, FindingKind, Severity};
use birole_score::spearman;
use rayon::prelude::*;

use super::{Example, Kind};

/// The shares of sound pairs, and of rated ones with no major error, that may get a serious finding from the judge: for
/// one finding's probability, and with the pair's. Exact checks add theirs. Pairs from the wild are not all sound, so some
/// of those alarms are true.
const FALSE_ALARMS: [(Kind, [f32; 2]); 2] =
    [(Kind::Sound, [0.029, 0.045]), (Kind::Rated { has_major: false }, [0.025, 0.11])];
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

/// An example with what the judge made of it under the default thresholds, where only exact findings are serious.
struct Judged<'a> {
    example: &'a Example,
    score: f32,
    major: f32,
    exact: Vec<Finding>,
    others: Vec<Finding>,
}

impl Judged<'_> {
    /// The probability of its likeliest finding.
    fn likeliest(&self, thresholds: &Thresholds) -> f32 {
        self.others.iter().filter_map(|it| it.probability).map(|it| thresholds.calibrated(it)).fold(0.0, f32::max)
    }

    fn is_flagged(&self, thresholds: &Thresholds) -> bool {
        !self.exact.is_empty() || self.major >= thresholds.major || self.likeliest(thresholds) >= thresholds.serious
    }
}

pub(super) fn fit(judge: &Judge, examples: &[&Example], monitor: &Monitor) -> Thresholds {
    let checker = Checker::new(Some(judge.clone()), &[]);
    let all = Vec::from_par_iter(examples.par_iter().map(|&example| {
        let (check, major) = checker.check_reading(&example.record, &example.reading);
        let (exact, others) = check.findings.into_iter().partition(|finding| finding.severity == Severity::Serious);
        Judged { example, score: check.score, major: major.unwrap_or(0.0), exact, others }
    }));
    let placed = || all.iter().filter(|it| it.example.kind != Kind::Screened);
    let findings = placed().flat_map(|it| it.others.iter().map(move |finding| (finding, it.example)));
    let rows =
        findings.filter_map(|(it, example)| Some((Thresholds::features(it.probability?), is_right(it, example))));
    let rows = Vec::from_iter(rows);
    let calibration = (rows.len() >= LEAST_FINDINGS).then(|| Logistic::fit(&rows, &[0.01; 2]));
    let exact = placed().flat_map(|it| it.exact.iter().map(move |finding| (finding, it.example)));
    let quantities = exact.filter(|(it, _)| matches!(it.kind, FindingKind::NumberChanged | FindingKind::UnitChanged));
    let right = Vec::from_iter(quantities.map(|(it, example)| is_right(it, example)));
    let quantities = (right.iter().filter(|&&is| is).count() + 1) as f32 / (right.len() + 2) as f32;
    let mut thresholds = Thresholds { calibration, quantities, serious: LEAST, major: LEAST };

    let of_kind = |kind: Kind| all.iter().filter(move |it| it.example.kind == kind);
    let allowed = |kind: Kind, share: f32| (share * of_kind(kind).count() as f32) as usize;
    for (kind, [share, _]) in FALSE_ALARMS {
        let values = of_kind(kind).map(|it| it.likeliest(&thresholds)).collect();
        thresholds.serious = thresholds.serious.max(bound(values, allowed(kind, share)));
    }
    for (kind, [_, share]) in FALSE_ALARMS {
        let passed = of_kind(kind).filter(|it| it.likeliest(&thresholds) < thresholds.serious);
        let values = Vec::from_iter(passed.map(|it| it.major));
        let flagged = of_kind(kind).count() - values.len();
        thresholds.major = thresholds.major.max(bound(values, allowed(kind, share).saturating_sub(flagged)));
    }
    monitor.note(summary(&all, &thresholds));
    thresholds
}

fn summary(all: &[Judged<'_>], thresholds: &Thresholds) -> String {
    let kinds = [
        ("sound", Kind::Sound),
        ("damaged", Kind::Damaged),
        ("rated with no major error", Kind::Rated { has_major: false }),
        ("rated with one", Kind::Rated { has_major: true }),
    ];
    let shares = kinds.into_iter().filter_map(|(name, kind)| {
        let flags = Vec::from_iter(all.iter().filter(|it| it.example.kind == kind).map(|it| it.is_flagged(thresholds)));
        let percent = 100.0 * flags.iter().filter(|&&is| is).count() as f32 / flags.len() as f32;
        (!flags.is_empty()).then(|| format!("{name} {percent:.1}%"))
    });
    let rankings =
        [("raters' penalties", false), ("critical errors", true)].into_iter().filter_map(|(name, screened)| {
            let chosen = all.iter().filter(|it| match it.example.kind {
                Kind::Rated { .. } => !screened,
                kind => screened && kind == Kind::Screened,
            });
            let (own, theirs): (Vec<f64>, Vec<f64>) =
                chosen.map(|it| (f64::from(-it.score), f64::from(it.example.answer.badness))).unzip();
            Some(format!("; Spearman with {name} {:.3}", spearman(&own, &theirs)?))
        });
    let (Thresholds { serious, major, .. }, shares) = (thresholds, Vec::from_iter(shares).join(", "));
    format!(
        "A finding is serious from a probability of {serious:.2}, or in a pair from {major:.2}\n\
         Held-out pairs with a serious finding: {shares}{}",
        String::from_iter(rankings)
    )
}
