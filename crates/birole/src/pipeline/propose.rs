//! Gives each side its frames, with candidates and as yet no arguments.

use birole_decode::{FLOOR, shortlist};
use birole_record::{Candidate, Frame, Side, TokenRange};
use birole_views::{Predicates, Request, SpanLabeller};

use super::{encode::Encoded, rounded};

/// For each token of a side, the token that it depends on.
pub(crate) type Heads = Vec<Option<usize>>;

/// Finds predicates of the kind `wanted`, or with `None` keeps those that the sides have. Returns each side's heads.
pub(crate) fn propose(
    labeller: &SpanLabeller,
    sides: &mut [(&mut Side, &Encoded)],
    wanted: Option<Predicates>,
) -> Vec<Heads> {
    let mut sentences = Vec::new();
    for (index, (side, encoded)) in sides.iter().enumerate() {
        for (range, sentence) in &encoded.sentences {
            let given = side.frames.iter().map(|frame| frame.predicate.tokens).enumerate();
            let inside = given.filter(|(_, tokens)| range.contains(tokens.start));
            let (frames, predicates): (Vec<usize>, Vec<_>) = inside
                .map(|(frame, at)| (frame, TokenRange::new(at.start - range.start, at.end - range.start)))
                .unzip();
            sentences.push((index, range.start, sentence, frames, predicates));
        }
    }
    let requests = sentences
        .iter()
        .map(|(_, _, sentence, _, given)| Request { sentence, predicates: wanted.is_none().then_some(given) });
    let analyses = labeller.analyse(&requests.collect::<Vec<_>>(), wanted.unwrap_or_default(), FLOOR);

    let mut heads = vec![Heads::new(); sides.len()];
    for ((index, start, _, given, _), analysis) in sentences.into_iter().zip(analyses) {
        let side = &mut *sides[index].0;
        heads[index].extend(analysis.heads.iter().map(|head| head.map(|head| start + head)));
        for (nth, predicate) in analysis.predicates.into_iter().enumerate() {
            if wanted.is_some() {
                side.frames.extend(side.span(predicate.tokens.shifted(start)).map(Frame::new));
            }
            let at = given.get(nth).copied().unwrap_or(side.frames.len() - 1);
            let placed = predicate.candidates.into_iter().map(|Candidate { role, tokens, score }| Candidate {
                role,
                tokens: tokens.shifted(start),
                score: rounded(score),
            });
            side.frames[at].candidates = shortlist(placed.collect());
            side.frames[at].roleset = predicate.roleset;
        }
    }
    for ((side, _), heads) in sides.iter().zip(&mut heads) {
        if side.tokens.iter().all(|token| token.deprel.is_some()) {
            *heads = side.tokens.iter().map(|token| token.head).collect();
        }
    }
    heads
}
