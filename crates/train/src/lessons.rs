//! What a teacher makes of each record, for a student on another encoder: hints, frames and word links, all from one
//! pass through its own encoder.

use std::collections::HashMap;

use birole_decode::FLOOR;
use birole_pipeline::{
    BATCH, Error, Task,
    model::Model,
    stages::{
        encode::{Encoded, encode, whole},
        normalised_words,
    },
};
use birole_record::{Record, WordLink};
use birole_views::{Hint, Predicates, Request};
use rayon::prelude::*;

use crate::{
    checkpoints::{Checkpoints, fingerprint, key},
    teacher::{Labels, frames_from},
    vectors::CachedEncoder,
};

/// How many records one checkpoint holds.
const CHUNK: usize = 1000;

/// The teacher's hint for each sentence, by its normalised words.
pub(crate) type Hints = HashMap<Vec<String>, Hint>;

/// Each side's hint and labels, and a pair's sure word links.
type Lesson = (Vec<(Hint, Labels)>, Option<Vec<WordLink>>);

pub(crate) struct Teacher<'a> {
    model: &'a Model,
    encoder: &'a CachedEncoder<'a>,
    checkpoints: &'a Checkpoints,
    /// A checksum of its weights.
    pub(crate) fingerprint: u32,
    pub(crate) hints: Hints,
}

impl<'a> Teacher<'a> {
    pub(crate) fn new(model: &'a Model, encoder: &'a CachedEncoder<'a>, checkpoints: &'a Checkpoints) -> Self {
        let fingerprint = key(&(encoder.fingerprint, fingerprint(&(&model.labellers.span, &model.aligner))));
        Self { model, encoder, checkpoints, fingerprint, hints: Hints::new() }
    }

    /// Notes the hints for `records`, and links the words of the pairs that have no links. With `adds_frames`, each
    /// predicate that has no frame gets one, with the teacher's candidates in place of arguments.
    pub(crate) fn teach(&mut self, name: &str, records: &mut [Record], adds_frames: bool) -> Result<(), Error> {
        let progress = Task::start(&self.checkpoints.monitor, format!("Labelling {name}"), 0, records.len());
        for chunk in records.chunks_mut(CHUNK) {
            let words = Vec::from_iter(chunk.iter().flat_map(Record::sides).map(normalised_words));
            let inputs = key(&(self.fingerprint, &words, adds_frames));
            let lessons: Vec<Vec<Lesson>> = self.checkpoints.get(&format!("lessons-{inputs:08x}"), inputs, || {
                chunk.par_chunks(BATCH).with_max_len(1).map(|batch| self.lessons(batch, adds_frames)).collect()
            })?;
            let mut words = words.into_iter();
            for (record, (sides, links)) in chunk.iter_mut().zip(lessons.into_iter().flatten()) {
                record.word_links = record.word_links.take().or(links);
                for (side, (hint, mut labels)) in record.sides_mut().zip(sides) {
                    self.hints.extend(words.next().map(|words| (words, hint)));
                    labels.retain(|(found, ..)| side.frames.iter().all(|it| !it.predicate.tokens.overlaps(*found)));
                    side.frames.extend(frames_from(side, labels));
                }
            }
            progress.advance(chunk.len());
        }
        Ok(())
    }

    fn lessons(&self, records: &[Record], with_frames: bool) -> Result<Vec<Lesson>, Error> {
        let encoded = encode(&self.encoder.encoder, &Vec::from_iter(records.iter().flat_map(Record::sides)), whole)?;
        let predicates = (!with_frames).then_some(&[][..]);
        let requests =
            encoded.iter().flat_map(|side| &side.sentences).map(|(_, sentence)| Request { sentence, predicates });
        let taught = self.model.labellers.span.teach(&Vec::from_iter(requests), Predicates::All, FLOOR);
        let mut sides = taught.into_iter().zip(&encoded).map(|((analysis, hint), encoded)| {
            let labels = analysis.predicates.into_iter().map(|it| (it.tokens, it.roleset, it.candidates));
            ((hint, labels.collect()), encoded)
        });
        let lessons = records.iter().map(|record| {
            let (sides, encoded): (Vec<_>, Vec<&Encoded>) = sides.by_ref().take(record.sides().count()).unzip();
            let align = |target: &&Encoded| self.model.aligner.align(&encoded[0].subwords(), &target.subwords());
            (sides, encoded.get(1).map(align).map(|alignment| alignment.sure_links()))
        });
        Ok(lessons.collect())
    }
}
