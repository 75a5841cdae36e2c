//! Carries a source's given frames over to its translation. The word links say roughly where each argument goes, and
//! the target's own phrases and candidates say where it starts and ends. The roles stay the given ones.

use birole_align::{Phrases, pair_predicates};
use birole_pipeline::{Analysis, PairAnalysis, stages::rounded};
use birole_record::{Argument, Candidate, Frame, Lexicon, Link, Pair, Record, Side, TokenRange};

/// A target span's score is this share of its fit to the word links, and the rest the labeller's probability that it is
/// an argument.
const FIT_WEIGHT: f32 = 0.5;
/// The discount on the labeller's probability where it would give the span another role.
const OTHER_ROLE: f32 = 0.6;
/// An argument whose best span scores less is not carried over.
const LEAST_SCORE: f32 = 0.4;
/// How strongly a predicate that is no verb must be linked to a word to be carried there.
const LEAST_STRENGTH: f32 = 0.4;

/// Gives the target of a pair its source's frames, by what labelling the two sides found.
pub(crate) fn project(record: &mut Record, Analysis { labelled, pair }: Analysis<'_>, lexicon: &Lexicon) {
    let (Record { source, target: Some(mut target), word_links, .. }, Some(analysis)) = (labelled, &pair) else {
        return;
    };
    let given = &record.source.frames;
    let phrases = Phrases::new(&analysis.encoded[1].words, &analysis.proposals[1].heads);
    let mut frames = Vec::new();
    for (from, predicate, found) in predicates(&source, &target, given, analysis) {
        let Some(mut frame) = target.span(predicate).map(Frame::new) else { continue };
        frame.roleset = found.and_then(|at| target.frames[at].roleset.clone());
        let candidates = found.map_or(&[][..], |at| analysis.proposals[1].candidate_sets[at].candidates());
        let spans = phrases.ranges().iter().copied().chain(candidates.iter().map(|it| it.tokens));
        let spans = Vec::from_iter(spans.filter(|span| !span.overlaps(predicate)));
        let mut links = Vec::new();
        for (score, at, tokens) in arguments(&given[from], &spans, candidates, analysis) {
            let Some(span) = target.span(tokens) else { continue };
            let (mut argument, score) =
                (Argument::new(given[from].arguments[at].role.clone(), span), Some(rounded(score)));
            argument.score = score;
            links.push(Link { source: at, target: frame.arguments.len(), score });
            frame.arguments.push(argument);
        }
        links.sort_by_key(|link| link.source);
        lexicon.explain(&mut frame);
        frames.push((frame, from, links));
    }
    frames.sort_by_key(|(frame, ..)| frame.predicate.tokens);
    let placed =
        frames.into_iter().enumerate().map(|(target, (frame, source, links))| (frame, Pair { source, target, links }));
    let mut paired: Vec<Pair>;
    (target.frames, paired) = placed.unzip();
    paired.sort_by_key(|pair| pair.source);
    (record.target, record.word_links, record.pairs) = (Some(target), word_links, Some(paired));
}

/// For each given frame that has a place in the target: its index, that place, and the target's own frame there.
fn predicates(
    source: &Side,
    target: &Side,
    given: &[Frame],
    analysis: &PairAnalysis<'_>,
) -> Vec<(usize, TokenRange, Option<usize>)> {
    let ranges = |frames: &[Frame]| Vec::from_iter(frames.iter().map(|frame| frame.predicate.tokens));
    let (own, verbs, found) = (ranges(given), ranges(&source.frames), ranges(&target.frames));
    let pairs = pair_predicates(&own, &found, &analysis.alignment);
    let mut placed = Vec::from_iter(pairs.iter().map(|&(from, to)| (from, found[to], Some(to))));
    // A verb that is translated by a noun has no frame there, but a given noun or adjective goes where its link does.
    for (from, tokens) in own.iter().enumerate().filter(|(_, tokens)| !verbs.iter().any(|it| it.overlaps(**tokens))) {
        let strength =
            |to: usize| tokens.indices().map(|from| analysis.alignment.strength(from, to)).fold(0.0, f32::max);
        let best = (0..target.tokens.len()).max_by(|&a, &b| strength(a).total_cmp(&strength(b)));
        let free = |&to: &usize| placed.iter().all(|(other, tokens, _)| *other != from && !tokens.contains(to));
        let best = best.filter(|&to| strength(to) > LEAST_STRENGTH).filter(free);
        placed.extend(best.map(|to| (from, TokenRange::new(to, to + 1), None)));
    }
    placed
}

/// The score, index and new span of each argument that is carried over, in text order. No two overlap.
fn arguments(
    frame: &Frame,
    spans: &[TokenRange],
    candidates: &[Candidate],
    analysis: &PairAnalysis<'_>,
) -> Vec<(f32, usize, TokenRange)> {
    let [sources, targets] = analysis.encoded.map(|side| side.words.len());
    // For each target token, the strength of the links from `tokens` into the tokens before it.
    let running = |tokens: TokenRange| {
        let strengths = (0..targets).map(|to| tokens.indices().map(|from| analysis.strength(0, from, to)).sum::<f32>());
        Vec::from_iter([0.0].into_iter().chain(strengths).scan(0.0, |sum, it| {
            *sum += it;
            Some(*sum)
        }))
    };
    let (all, mut scored) = (running(TokenRange::new(0, sources)), Vec::new());
    // C-V, R- and C- arguments come from one language's grammar, so they are not projected.
    let carried = |(_, it): &(usize, &Argument)| !["R-", "C-"].iter().any(|mark| it.role.as_str().starts_with(mark));
    for (at, argument) in frame.arguments.iter().enumerate().filter(carried) {
        let own = running(argument.span.tokens);
        for &span in spans {
            let (both, theirs) = (own[span.end] - own[span.start], all[span.end] - all[span.start]);
            let fit = 2.0 * both / (own[targets] + theirs).max(1e-3);
            let weighed = |it: &Candidate| it.score * if it.role == argument.role { 1.0 } else { OTHER_ROLE };
            let belief: f32 = candidates.iter().filter(|it| it.tokens == span).map(weighed).sum();
            // The labeller's probability can only raise a span that the word links already support.
            let score = FIT_WEIGHT * fit + (1.0 - FIT_WEIGHT) * belief.min(1.0) * (4.0 * fit).min(1.0);
            scored.extend((score >= LEAST_SCORE).then_some((score.min(1.0), at, span)));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.2.len().cmp(&a.2.len())));
    let mut chosen: Vec<(f32, usize, TokenRange)> = Vec::new();
    for next in scored {
        if chosen.iter().all(|(_, at, span)| *at != next.1 && !span.overlaps(next.2)) {
            chosen.push(next);
        }
    }
    chosen.sort_by_key(|(.., span)| *span);
    chosen
}
