//! Turns the judge's suspect words into findings, which the clues and the frames name.

use birole_pipeline::stages::rounded;
use birole_record::{Finding, FindingKind::*, Severity, TokenRange};

use crate::{
    exact::{Exact, is_certain, is_exact},
    judge::{Thresholds, Verdict},
    pair::{Pair, severity, word},
};

/// A word is worth a minor finding from this probability.
const SUSPECT: f32 = 0.25;
/// A suspect word's finding takes in its neighbours from this probability.
const NEIGHBOUR: f32 = 0.15;

/// The exact findings and the clues, the serious first. One fault is often seen by several checks, or in several frames.
pub(crate) fn unjudged(exact: Exact, clues: Vec<Finding>) -> Vec<Finding> {
    let mut all = [exact.findings, clues].concat();
    all.sort_by_key(|finding| finding.severity);
    let mut findings: Vec<Finding> = Vec::new();
    for finding in all {
        let repeats = |other: &Finding| {
            let same = [(&other.source, &finding.source), (&other.target, &finding.target)]
                .map(|(a, b)| a.chars.overlaps(b.chars));
            match finding.kind {
                kind if is_certain(kind) => false,
                ArgumentDropped => same[0] && other.kind != RolesSwapped,
                ArgumentAdded => same[1] && other.kind != RolesSwapped,
                ArgumentChanged | NameChanged if other.kind == RolesSwapped => same.contains(&true),
                _ => same == [true; 2],
            }
        };
        if !findings.iter().any(repeats) {
            findings.push(finding);
        }
    }
    findings
}

/// The exact findings, the clues that the judge bears out, and what else it suspects. The serious come first.
pub(crate) fn judged(
    pair: &Pair<'_>,
    exact: Exact,
    clues: Vec<Finding>,
    verdict: &Verdict,
    thresholds: &Thresholds,
) -> Vec<Finding> {
    let mut suspicion =
        verdict.words.each_ref().map(|words| Vec::from_iter(words.iter().map(|[changed, lacking]| changed + lacking)));
    for (side, agreed) in exact.agreed.iter().enumerate() {
        agreed.iter().for_each(|&chars| suspicion[side][pair.tokens(side, chars).indices()].fill(0.0));
    }
    let likeliest = |finding: &Finding| {
        let words =
            pair.concerned(finding).into_iter().zip(&suspicion).flat_map(|(tokens, all)| &all[tokens.indices()]);
        words.copied().fold(0.0, f32::max)
    };
    // A pair that is likely to hold a major error gets a finding at its likeliest word, however unsure that is.
    let is_doubtful = verdict.major >= thresholds.major;
    let least =
        if is_doubtful { SUSPECT.min(suspicion.iter().flatten().copied().fold(1e-3, f32::max)) } else { SUSPECT };

    let mut findings = unjudged(exact, clues.into_iter().filter(|clue| likeliest(clue) >= least).collect());
    for (side, tokens) in runs(pair, &suspicion, least, is_doubtful) {
        let finding = name(pair, side, tokens, verdict);
        // Words that go with a fault are suspect too, as `did` is in `did not`.
        let touches = |other: &Finding| {
            let mut ranges = pair.concerned(other).into_iter().zip(pair.concerned(&finding));
            ranges.any(|(a, b)| !a.is_empty() && !b.is_empty() && a.start <= b.end && b.start <= a.end)
        };
        let is_swapped = |other: &Finding| {
            other.kind == RolesSwapped && in_one_frame(pair, side, tokens, pair.concerned(other)[side])
        };
        if !findings.iter().any(|other| touches(other) || is_swapped(other)) {
            findings.push(finding);
        }
    }

    for finding in &mut findings {
        let probability = match thresholds.calibrated(likeliest(finding)) {
            _ if is_certain(finding.kind) => 1.0,
            judged if is_exact(finding.kind) && finding.severity == Severity::Serious => {
                judged.max(thresholds.quantities)
            }
            judged => judged,
        };
        finding.probability = Some(rounded(probability));
        if !is_exact(finding.kind) {
            finding.severity = severity(probability >= thresholds.serious);
        }
    }
    let has_serious = findings.iter().any(|finding| finding.severity == Severity::Serious);
    let by_probability =
        |a: &&mut Finding, b: &&mut Finding| a.probability.unwrap_or(0.0).total_cmp(&b.probability.unwrap_or(0.0));
    if let Some(first) = findings.iter_mut().rev().max_by(by_probability).filter(|_| is_doubtful && !has_serious) {
        first.severity = Severity::Serious;
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}

/// Whether one frame has both stretches among its arguments.
fn in_one_frame(pair: &Pair<'_>, side: usize, one: TokenRange, other: TokenRange) -> bool {
    let has = |frame: &birole_record::Frame, tokens| frame.arguments.iter().any(|it| it.span.tokens.overlaps(tokens));
    pair.sides[side].frames.iter().any(|frame| has(frame, one) && has(frame, other))
}

/// The runs of suspect words, the likeliest first. A run has a word that reaches `least`; with no content word it tells
/// a translator too little, unless the pair `is_doubtful`.
fn runs(pair: &Pair<'_>, suspicion: &[Vec<f32>; 2], least: f32, is_doubtful: bool) -> Vec<(usize, TokenRange)> {
    let mut runs = Vec::new();
    for (side, (words, suspicion)) in pair.words.iter().zip(suspicion).enumerate() {
        let places = Vec::from_iter(0..words.len());
        let is_word = |at: &usize| words[*at].text.contains(char::is_alphanumeric);
        for run in places.split(|&at| suspicion[at] < NEIGHBOUR.min(least)) {
            let peak = run.iter().map(|&at| suspicion[at]).fold(0.0, f32::max);
            let is_telling = is_doubtful || run.iter().any(|&at| words[at].is_content) || peak > 0.5;
            let ends = run.iter().copied().find(is_word).zip(run.iter().copied().rfind(is_word));
            runs.extend(
                ends.filter(|_| peak >= least && is_telling)
                    .map(|(first, last)| (peak, side, TokenRange::new(first, last + 1))),
            );
        }
    }
    runs.sort_by(|a, b| b.0.total_cmp(&a.0));
    runs.into_iter().map(|(_, side, tokens)| (side, tokens)).collect()
}

/// A finding for suspect words that no clue is about, by what they are in their frames.
fn name(pair: &Pair<'_>, side: usize, tokens: TokenRange, verdict: &Verdict) -> Finding {
    let (frames, words) = (&pair.sides[side].frames, &pair.words[side]);
    let [changed, lacking] =
        [0, 1].map(|class| verdict.words[side][tokens.indices()].iter().map(|it| it[class]).sum::<f32>());
    let has_predicate = frames.iter().any(|frame| frame.predicate.tokens.overlaps(tokens));
    if lacking > changed {
        let kinds = if has_predicate { [PredicateDropped, PredicateAdded] } else { [ArgumentDropped, ArgumentAdded] };
        return pair.finding(kinds[side], false, side, tokens, pair.counterpart(side, tokens));
    }
    // The words that they were translated by, if those lie together.
    let partners = || tokens.indices().filter(|&at| words[at].is_content).map(|at| words[at].partner);
    let image = partners().min().zip(partners().max()).map(|(first, last)| TokenRange::new(first, last + 1));
    let other = image.filter(|image| image.len() <= 2 * tokens.len() + 2).unwrap_or(word(words[tokens.start].partner));
    let is_name = |side: usize, tokens: TokenRange| {
        tokens.start > 0
            && pair.sides[side].tokens[tokens.indices()].iter().all(|it| it.text.starts_with(char::is_uppercase))
    };
    let in_argument = frames.iter().flat_map(|frame| &frame.arguments).any(|it| it.span.tokens.overlaps(tokens));
    let kind = match () {
        () if is_name(side, tokens) || is_name(1 - side, other) => NameChanged,
        () if in_argument && !has_predicate => ArgumentChanged,
        () => Mistranslated,
    };
    pair.finding(kind, false, side, tokens, other)
}
