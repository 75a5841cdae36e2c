//! Labels the bitext jointly, and keeps the frames that both sides agree on, for the labeller to learn from.

use birole_record::{Argument, Frame, Pair, Record};
use rand::SeedableRng;

use crate::{Error, Labeller, Progress};

/// More pairs would cost more time than they teach.
const MOST_PAIRS: usize = 2000;
/// An argument with a link must be this likely.
const LINKED_SCORE: f32 = 0.6;
/// One without a link must be this likely: languages differ in what they say, so some have no counterpart.
const UNLINKED_SCORE: f32 = 0.85;

/// Some of `bitext`, each side with only its agreed frames.
pub(super) fn agreed(teacher: &Labeller, bitext: &[Record]) -> Result<Vec<Record>, Error> {
    let mut random = birole_learn::Random::seed_from_u64(0);
    let chosen = rand::seq::index::sample(&mut random, bitext.len(), bitext.len().min(MOST_PAIRS));
    let mut records = Vec::from_iter(chosen.iter().map(|index| bitext[index].clone()));
    let progress = Progress::new("Labelling the bitext", 0, Some(records.len()));
    teacher.label_all(&mut records, |done| progress.advance(done))?;
    Ok(records.into_iter().filter_map(keep_agreed).collect())
}

fn keep_agreed(mut record: Record) -> Option<Record> {
    let (mut pairs, target) = (record.pairs.take()?, record.target.as_mut()?);
    pairs.retain(|Pair { source: ours, target: theirs, links }| {
        let sure = |frame: &Frame, linked: &dyn Fn(usize) -> bool| {
            let least = |index| if linked(index) { LINKED_SCORE } else { UNLINKED_SCORE };
            let is_sure = |(index, argument): (usize, &Argument)| argument.score >= Some(least(index));
            frame.arguments.iter().enumerate().all(is_sure)
        };
        !links.is_empty()
            && sure(&record.source.frames[*ours], &|index| links.iter().any(|link| link.source == index))
            && sure(&target.frames[*theirs], &|index| links.iter().any(|link| link.target == index))
    });
    record.source.frames = pairs.iter().map(|pair| record.source.frames[pair.source].clone()).collect();
    target.frames = pairs.iter().map(|pair| target.frames[pair.target].clone()).collect();
    (!pairs.is_empty()).then_some(record)
}

#[cfg(test)]
mod tests {
    use birole_record::{Link, Side, Span};

    use super::*;

    #[test]
    fn a_doubtful_argument_passes_only_with_a_link() {
        let kept = |scores: [f32; 2]| {
            let mut side = Side::default();
            side.frames = vec![Frame::default(); 2];
            side.frames[1].arguments.extend(scores.map(|score| {
                let mut argument = Argument::new("A0".parse().unwrap(), Span::default());
                argument.score = Some(score);
                argument
            }));
            let mut record = Record::new("1", side.clone(), Some(side));
            record.pairs =
                Some(vec![Pair { source: 1, target: 1, links: vec![Link { source: 0, target: 0, score: None }] }]);
            keep_agreed(record).map(|record| Vec::from_iter(record.sides().map(|side| side.frames.len())))
        };
        assert_eq!([[0.7, 0.9], [0.9, 0.7], [0.5, 0.9]].map(kept), [Some(vec![1, 1]), None, None]);
    }
}
