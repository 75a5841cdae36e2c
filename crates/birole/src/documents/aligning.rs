//! Runs the sentence aligner on a document and its translation, and encodes their sentences as it wants them.

use std::{ops::Range, sync::Arc, vec};

use birole_align::{Embedded, Group, SentenceAligner};
use birole_pipeline::{
    BATCH, Pipeline,
    stages::encode::{encode, whole},
};
use birole_record::Language;
use rayon::prelude::*;

use super::sentences::Sentences;
use crate::{CharRange, Entry, Error, Record, Side};

/// A sentence is known by its first characters and words, up to so many.
const MOST_CHARS: usize = 2000;
const MOST_WORDS: usize = 200;
/// About how many letters and spaces say as much as a Chinese character.
const LETTERS_PER_HAN: f32 = 3.5;
/// Under this mean score, two texts are no translation of each other.
const LEAST_SCORE: f32 = 0.25;

/// The records of the two, in order.
pub(super) struct Aligning {
    sides: [Sentences; 2],
    pipeline: Arc<Pipeline>,
    aligner: SentenceAligner,
    ready: vec::IntoIter<Group>,
    /// For each side, the sum over its characters of their groups' scores.
    scores: [f32; 2],
}

impl Aligning {
    pub fn new(sides: [Sentences; 2], pipeline: Arc<Pipeline>) -> Self {
        let letters =
            |side: &Sentences| if Language::from_tag(&side.lang) == Language::Chinese { LETTERS_PER_HAN } else { 1.0 };
        let (counts, [source, target]) = (sides.each_ref().map(Sentences::count), &sides);
        if source.lang == target.lang && !counts.contains(&0) && pipeline.options.langs.len() < 2 {
            pipeline.options.monitor.note(format!(
                "Note: {} and {} are both taken for the language {}; name the two with `langs`, or say `unpaired`",
                source.file(),
                target.file(),
                source.lang
            ));
        }
        let aligner = SentenceAligner::new(counts, letters(source) / letters(target));
        Self { sides, pipeline, aligner, ready: Vec::new().into_iter(), scores: [0.0; 2] }
    }

    fn step(&mut self) -> Result<Vec<Group>, Error> {
        let [source, target] = self.aligner.wanted();
        let groups = self.aligner.step([self.embedded(0, source)?, self.embedded(1, target)?]);
        for (side, sum) in self.scores.iter_mut().enumerate() {
            *sum += groups
                .iter()
                .map(|group| group.score * self.sides[side].length(group.sentences[side].clone()))
                .sum::<f32>();
        }
        if self.aligner.is_done() {
            self.judge();
        }
        Ok(groups)
    }

    /// Warns if the scores are those of chance. One text may translate only a part of the other, so the better side counts.
    fn judge(&self) {
        let means = self.scores.iter().zip(&self.sides).map(|(sum, side)| sum / side.length(0..side.count()));
        let (mean, [source, target]) = (means.fold(0.0, f32::max), &self.sides);
        if mean < LEAST_SCORE && source.count() > 0 && target.count() > 0 {
            self.pipeline.options.monitor.note(format!(
                "warning: {} and {} seem to be no translation of each other (their sentences score {mean:.2} on average, \
                 and a translation's over {LEAST_SCORE}); check the files, or say `unpaired`",
                source.file(), target.file()
            ));
        }
    }

    fn embedded(&self, side: usize, range: Range<usize>) -> Result<Vec<Embedded>, Error> {
        let (sentences, pipeline) = (&self.sides[side], &*self.pipeline);
        let batch = |numbers: &[usize]| {
            let starts = Vec::from_iter(numbers.iter().map(|&nth| start_of(&sentences.side(nth..nth + 1), pipeline)));
            let encoded = encode(pipeline.encoder()?, &Vec::from_iter(&starts), whole)?;
            let embedded = encoded.iter().zip(numbers).map(|(encoded, &nth)| {
                let words = pipeline.model.aligner.word_vectors_with_topic(&encoded.subwords());
                Embedded::new(words, sentences.length(nth..nth + 1) as usize, sentences.opens_paragraph(nth))
            });
            Ok(Vec::from_iter(embedded))
        };
        let batches: Result<Vec<_>, Error> = Vec::from_iter(range).par_chunks(BATCH).map(batch).collect();
        Ok(batches?.into_iter().flatten().collect())
    }

    fn entry(&self, Group { sentences, score }: Group) -> Entry {
        let first = usize::from(sentences[0].is_empty());
        let [source, target] = [0, 1].map(|side| self.sides[side].side(sentences[side].clone()));
        let mut record = Record::new("", source, Some(target));
        record.extra.insert(Record::ALIGNMENT_SCORE.into(), ((f64::from(score) * 1000.0).round() / 1000.0).into());
        Entry { record, place: self.sides[first].place(sentences[first].start) }
    }
}

/// The first words of a sentence, as tokens.
fn start_of(side: &Side, pipeline: &Pipeline) -> Side {
    let mut start = Side::raw(CharRange::new(0, MOST_CHARS).slice(&side.text));
    start.lang.clone_from(&side.lang);
    pipeline.tokenize(&mut start).ok();
    start.tokens.truncate(MOST_WORDS);
    start
}

impl Iterator for Aligning {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 && !self.aligner.is_done() {
            match self.step() {
                Ok(groups) => self.ready = groups.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(|group| Ok(self.entry(group)))
    }
}
