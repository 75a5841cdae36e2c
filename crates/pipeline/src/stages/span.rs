//! Runs the `span` view sentence by sentence, and puts its answers in terms of the whole side.

use birole_decode::FLOOR;
use birole_record::{Side, TokenRange};
use birole_views::{Analysis, Predicates, Request, SpanLabeller};

use super::encode::Encoded;

/// Finds predicates of the kind `wanted`, or with `None` takes those of each side's frames, which are in text order.
pub(super) fn analyse(
    labeller: &SpanLabeller,
    sides: &[(&Side, &Encoded)],
    wanted: Option<Predicates>,
) -> Vec<Analysis> {
    let mut sentences = Vec::new();
    for (index, (side, encoded)) in sides.iter().enumerate() {
        for (range, sentence) in &encoded.sentences {
            let given = side.frames.iter().map(|frame| frame.predicate.tokens).filter(|at| range.contains(at.start));
            let given: Vec<_> = given.map(|at| TokenRange::new(at.start - range.start, at.end - range.start)).collect();
            sentences.push((index, range.start, sentence, given));
        }
    }
    let requests = sentences
        .iter()
        .map(|(.., sentence, given)| Request { sentence, predicates: wanted.is_none().then_some(given) });
    let parts = labeller.analyse(&requests.collect::<Vec<_>>(), wanted.unwrap_or_default(), FLOOR);

    let mut analyses = vec![Analysis::default(); sides.len()];
    for ((index, start, ..), mut part) in sentences.into_iter().zip(parts) {
        for predicate in &mut part.predicates {
            let spans = predicate.candidates.iter_mut().map(|candidate| &mut candidate.tokens);
            spans.chain([&mut predicate.tokens]).for_each(|tokens| *tokens = tokens.shifted(start));
        }
        analyses[index].heads.extend(part.heads.iter().map(|head| head.map(|head| start + head)));
        analyses[index].predicates.extend(part.predicates);
    }
    analyses
}
