//! Has a model label raw text, so that the `span` view can learn its probabilities (Hinton et al. 2015).

use birole_learn::Random;
use birole_record::{Candidate, Frame, Record, Side, TokenRange};
use rand::{SeedableRng, seq::SliceRandom};

use crate::checkpoints::Checkpoints;
use birole_pipeline::{Error, Pipeline, Task};

/// How many records one checkpoint holds.
const CHUNK: usize = 2000;

/// What a teacher makes of one side: each predicate, with its roleset and its candidates.
pub(crate) type Labels = Vec<(TokenRange, Option<String>, Vec<Candidate>)>;

/// About `words` words of the files' records, drawn from each file alike for as long as it lasts.
pub(crate) fn sample(mut files: Vec<Vec<Record>>, mut words: usize) -> Vec<Record> {
    let length = |record: &Record| record.sides().map(|side| side.tokens.len()).sum::<usize>();
    files.sort_by_cached_key(|records| records.iter().map(length).sum::<usize>());
    let (mut random, mut sample) = (Random::seed_from_u64(0), Vec::new());
    for (files_left, mut records) in (1..=files.len()).rev().zip(files) {
        records.shuffle(&mut random);
        let enough = words - words / files_left;
        while words > enough
            && let Some(record) = records.pop()
        {
            words = words.saturating_sub(length(&record));
            sample.push(record);
        }
    }
    sample
}

/// Gives tokenised `records` the frames that a teacher finds, with its candidates in place of arguments. Those that it
/// cannot label are dropped. `inputs` is a checksum of the records and the teacher, which is made only if there is work left.
pub(crate) fn label(
    name: &str,
    records: Vec<Record>,
    inputs: u32,
    checkpoints: &Checkpoints,
    teacher: impl Fn() -> Result<Pipeline, Error>,
) -> Result<Vec<Record>, Error> {
    let (mut labeller, mut labels) = (None, Vec::new());
    let progress = Task::start(&checkpoints.monitor, format!("Labelling the {name} text"), 0, records.len());
    for (nth, chunk) in records.chunks(CHUNK).enumerate() {
        labels.extend(checkpoints.get(&format!("{name}-{inputs:08x}-{nth}"), inputs, || {
            let loaded = labeller.take().map_or_else(&teacher, Ok)?;
            // The teacher was calibrated on its own word links.
            let unlinked = chunk.iter().map(|it| Record::new("", it.source.clone(), it.target.clone()));
            let mut chunk = Vec::from_iter(unlinked);
            labeller.insert(loaded).label(&mut chunk, &|_| ())?;
            Ok(Vec::from_iter(
                chunk.iter().map(|it| it.error.is_none().then(|| Vec::from_iter(it.sides().map(labels_of)))),
            ))
        })?);
        progress.advance(chunk.len());
    }
    let labelled = records.into_iter().zip(labels).filter_map(|(mut record, labels)| {
        record.sides_mut().zip(labels?).for_each(|(side, labels)| side.frames = frames_from(side, labels));
        Some(record)
    });
    Ok(labelled.collect())
}

fn labels_of(side: &Side) -> Labels {
    side.frames.iter().map(|it| (it.predicate.tokens, it.roleset.clone(), it.candidates.clone())).collect()
}

pub(crate) fn frames_from(side: &Side, labels: Labels) -> Vec<Frame> {
    let frames = labels.into_iter().filter_map(|(predicate, roleset, candidates)| {
        let mut frame = Frame::new(side.span(predicate)?);
        (frame.roleset, frame.candidates) = (roleset, candidates);
        Some(frame)
    });
    frames.collect()
}
