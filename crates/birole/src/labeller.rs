//! The pipeline, whole: raw text in, linked frames out.

use birole_encoder::Encoder;
use birole_record::{Record, Side};
use rayon::prelude::*;

use crate::{
    Error, Options,
    model::{Model, open_encoder},
    pipeline::{
        choose::choose,
        encode::{Encoded, encode, sentences},
        link::{align, pair, reverse},
        prepare::prepare,
        propose::propose,
    },
};

/// How many records go through the stages together, on one thread.
const GROUP: usize = 8;

/// A loaded model and encoder. It takes a second or two to make, so make one and share it.
pub struct Labeller {
    model: Model,
    encoder: Encoder,
    options: Options,
}

impl Labeller {
    /// Loads the model, and the encoder, which is downloaded on first use.
    pub fn new(options: Options) -> Result<Self, Error> {
        let model = Model::open(options.model.as_deref())?;
        Ok(Self { encoder: open_encoder(options.encoder.as_deref(), Some(&model.manifest))?, model, options })
    }

    /// Labels raw text, with its translation if it has one.
    pub fn label(&self, source: &str, target: Option<&str>) -> Result<Record, Error> {
        let mut record = Record::new("1", Side::raw(source), target.map(Side::raw));
        self.label_all(std::slice::from_mut(&mut record))?;
        Ok(record)
    }

    /// Labels records in place, on all threads. Given tokens, trees and word links are kept.
    ///
    /// A record that cannot be labelled gets an `error`, and does not fail the call.
    pub fn label_all(&self, records: &mut [Record]) -> Result<(), Error> {
        self.run(records, |records, encoded| {
            let mut sides: Vec<_> = records.iter_mut().flat_map(|record| record.sides_mut()).zip(encoded).collect();
            let wanted = (!self.options.keep_predicates).then_some(self.options.predicates);
            let heads = propose(&self.model.span, &mut sides, wanted);
            let mut evidence = encoded.iter().zip(&heads);
            for record in records {
                let own: Vec<_> = evidence.by_ref().take(record.sides().count()).collect();
                let pairings = match (&record.target, &own[..]) {
                    (Some(target), [ours, theirs]) => {
                        let alignment = align(record, [ours.0, theirs.0], &self.model.aligner);
                        record.word_links = Some(alignment.links().to_vec());
                        pair([&record.source, target], [ours.1, theirs.1], &alignment)
                    }
                    _ => Vec::new(),
                };
                choose(record, &pairings, &self.model, &self.options);
            }
        })
    }

    /// Gives each pair its tokens and word links, and no frames.
    pub fn align_all(&self, records: &mut [Record]) -> Result<(), Error> {
        for record in records.iter_mut() {
            record.word_links = None;
            if record.target.is_none() && record.source.text.trim().is_empty() {
                record.target = Some(Side::default());
            }
        }
        self.run(records, |records, mut encoded| {
            for record in records {
                match encoded.split_off(..record.sides().count()) {
                    Some([ours, theirs]) => {
                        record.word_links = Some(align(record, [ours, theirs], &self.model.aligner).links().to_vec());
                    }
                    _ => {
                        record.error = Some("nothing to align to; give two files, or `source ||| target` lines".into())
                    }
                }
            }
        })
    }

    /// Prepares and encodes groups of records, and hands `finish` the sound ones with the vectors of all their sides.
    /// While it runs, the sides of each pair stand in the model's order of languages.
    fn run(&self, records: &mut [Record], finish: impl Fn(&mut [&mut Record], &[Encoded]) + Sync) -> Result<(), Error> {
        records.par_chunks_mut(GROUP).with_max_len(1).try_for_each(|group| {
            group.iter_mut().for_each(|record| prepare(record, &self.model.tokenizer, &self.options));
            let mut sound: Vec<&mut Record> = group.iter_mut().filter(|record| record.error.is_none()).collect();
            let reversed: Vec<usize> =
                (0..sound.len()).filter(|&index| self.model.manifest.reverses(sound[index])).collect();
            reversed.iter().for_each(|&index| reverse(sound[index]));
            let sides: Vec<&Side> = sound.iter().flat_map(|record| record.sides()).collect();
            let outcome = encode(&self.encoder, &sides, sentences).map(|encoded| finish(&mut sound, &encoded));
            reversed.iter().for_each(|&index| reverse(sound[index]));
            outcome
        })
    }
}
