//! The pipeline, whole: raw text in, linked frames out.

mod apart;

use std::{
    panic::resume_unwind,
    sync::{Mutex, OnceLock, PoisonError},
};

use birole_encoder::Encoder;
use birole_record::{Record, Side, Tree};
use birole_tokens::Dictionary;
use rayon::prelude::*;

use crate::{
    Aligner, Error, Options,
    model::Model,
    pipeline::{
        choose::Chooser,
        dump,
        encode::{Encoded, encode, sentences},
        evidence::Evidence,
        link::{Linker, pair, reverse},
        prepare::{prepare, tokenize},
        propose::{Input, propose},
        trees,
    },
};

/// How many records go through the stages together, on one thread.
pub(crate) const GROUP: usize = 16;
/// The statistical aligner learns from one batch at a time, so its batches are large.
const STATISTICAL_BATCH: usize = 50_000;

/// A loaded model and encoder. It takes a second or two to make, so make one and share it.
pub struct Labeller {
    model: Model,
    dictionary: Dictionary,
    /// Loaded when a record first needs it.
    encoder: OnceLock<Encoder>,
    loading: Mutex<()>,
    /// How many threads load it.
    threads: usize,
    options: Options,
}

/// A sound record on its way through the stages, with its sides in the model's order of languages.
struct Job<'a> {
    /// Its place among the sound records.
    index: usize,
    /// Its place among all.
    place: usize,
    record: &'a mut Record,
    reversed: bool,
}

impl Labeller {
    /// Loads the model. The encoder is loaded when text first needs it, and downloaded if it is not in the cache.
    pub fn new(options: Options) -> Result<Self, Error> {
        options.dump_lp.as_deref().map(dump::prepare).transpose()?;
        Ok(Self::with_model(Model::open(options.model.as_deref())?, options))
    }

    pub(crate) fn with_model(model: Model, options: Options) -> Self {
        Self {
            model,
            dictionary: options.dictionary.iter().collect(),
            encoder: OnceLock::new(),
            loading: Mutex::new(()),
            threads: rayon::current_num_threads(),
            options,
        }
    }

    /// How many records to give [`Labeller::label_all`] at a time, with several calls under way as on a
    /// [`Conveyor`](crate::Conveyor). Only the statistical aligner's results depend on it.
    pub fn batch_size(&self) -> usize {
        if self.options.mix.aligner == Aligner::Statistical { STATISTICAL_BATCH } else { GROUP }
    }

    /// A checksum of the model's files.
    pub fn model_checksum(&self) -> Result<u32, Error> {
        Model::checksum(self.options.model.as_deref())
    }

    /// Labels raw text, with its translation if it has one.
    pub fn label(&self, source: &str, target: Option<&str>) -> Result<Record, Error> {
        let mut record = Record::new("1", Side::raw(source), target.map(Side::raw));
        self.label_all(std::slice::from_mut(&mut record), |_| ())?;
        Ok(record)
    }

    /// Labels records in place, on all threads, and tells `advance` of each few that are done.
    ///
    /// Given tokens, trees and word links are kept. A record that cannot be labelled gets an `error`, and does not
    /// fail the call.
    pub fn label_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        self.label_and(records, &self.options, advance, |_, _, _| Ok(()))
    }

    /// Labels exactly the predicates that `records` have, whatever the options say.
    pub(crate) fn label_given_predicates(&self, records: &mut [Record]) -> Result<(), Error> {
        self.label_and(records, &Options { keep_predicates: true, ..self.options.clone() }, |_| (), |_, _, _| Ok(()))
    }

    /// Labels, and hands `then` each labelled pair with its place among `records`.
    fn label_and(
        &self,
        records: &mut [Record],
        options: &Options,
        advance: impl Fn(usize) + Sync,
        then: impl Fn(usize, &mut Record, &Evidence<'_>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let model = &self.model;
        let chooser = Chooser::new(model, options);
        let needs_vectors = |job: &Job<'_>| options.mix.has_span() || self.parses(job).any(|parse| parse);
        self.run(records, options, needs_vectors, |jobs, encoded, linker| {
            let trees = self.trees(jobs, encoded);
            let sides = jobs.iter_mut().flat_map(|job| job.record.sides_mut()).zip(encoded).zip(&trees);
            let inputs = sides.map(|((side, encoded), trees)| Input { side, encoded, trees }).collect();
            let wanted = (!options.keep_predicates).then_some(options.predicates);
            let mut proposals = propose(&model.labellers, &options.mix, inputs, wanted);
            let mut first = 0;
            for Job { index, place, record, reversed } in jobs.iter_mut() {
                let (mut pairings, mut aligned) = (Vec::new(), None);
                if let Some(target) = &record.target {
                    let (sides, encoded) = ([&record.source, target], [&encoded[first], &encoded[first + 1]]);
                    let alignment = linker.align(*index, record, encoded);
                    pairings = pair(sides, encoded, &mut proposals[first..], &alignment, &options.mix, &model.aligner);
                    record.word_links = Some(aligned.insert(alignment).links().to_vec());
                }
                let programs = chooser.choose(record, &proposals[first..], &pairings);
                options.dump_lp.iter().try_for_each(|folder| dump::write(folder, &record.id, &programs))?;
                if let Some(alignment) = &aligned {
                    let evidence =
                        Evidence::new(&encoded[first..], &proposals[first..], alignment, &model.aligner, *reversed);
                    if std::mem::take(reversed) {
                        reverse(record);
                    }
                    then(*place, record, &evidence)?;
                }
                first += record.sides().count();
            }
            advance(jobs.len());
            Ok(())
        })
    }

    /// As [`Labeller::label_all`], but gives each pair only its tokens and word links.
    pub fn align_all(&self, records: &mut [Record], advance: impl Fn(usize) + Sync) -> Result<(), Error> {
        for record in records.iter_mut() {
            record.word_links = None;
            if record.target.is_none() && record.source.text.trim().is_empty() {
                record.target = Some(Side::default());
            }
        }
        self.run(
            records,
            &self.options,
            |_| false,
            |jobs, mut encoded, linker| {
                for Job { index, record, .. } in jobs.iter_mut() {
                    match encoded.split_off(..record.sides().count()) {
                        Some([ours, theirs]) => {
                            record.word_links = Some(linker.align(*index, record, [ours, theirs]).links().to_vec())
                        }
                        _ => {
                            record.error =
                                Some("nothing to align to; give two files, or `source ||| target` lines".into())
                        }
                    }
                }
                advance(jobs.len());
                Ok(())
            },
        )
    }

    /// Gives tokens to each side that has none, and keeps its frames. This needs no encoder.
    pub fn tokenize(&self, record: &mut Record) {
        let fault = record.sides_mut().filter_map(|side| tokenize(side, &self.model, &self.dictionary).err()).last();
        if fault.is_some() {
            (record.error, record.pairs) = (fault, record.pairs.as_ref().map(|_| Vec::new()));
        }
    }

    /// Prepares the records, and hands `finish` each group of sound ones with all their sides encoded.
    fn run(
        &self,
        records: &mut [Record],
        options: &Options,
        needs_vectors: impl Fn(&Job<'_>) -> bool + Sync,
        finish: impl Fn(&mut [Job<'_>], &[Encoded], &Linker<'_>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let model = &self.model;
        records.par_iter_mut().for_each(|record| prepare(record, model, &self.dictionary, options));
        let sound = records.iter_mut().enumerate().filter(|(_, record)| record.error.is_none()).enumerate();
        let mut jobs: Vec<Job<'_>> = sound
            .map(|(index, (place, record))| Job { index, place, reversed: model.manifest.reverses(record), record })
            .collect();
        let unlinked = |job: &Job<'_>| job.record.target.is_some() && job.record.word_links.is_none();
        let needs_vectors =
            |job: &Job<'_>| needs_vectors(job) || (options.mix.aligner == Aligner::Encoder && unlinked(job));

        let turn =
            |jobs: &mut [Job<'_>]| jobs.iter_mut().filter(|job| job.reversed).for_each(|job| reverse(job.record));
        turn(&mut jobs);
        let outcome = jobs.iter().any(needs_vectors).then(|| self.encoder()).transpose().and_then(|encoder| {
            let linker = match options.mix.aligner {
                Aligner::Statistical => Linker::statistical(jobs.par_iter().map(|job| &*job.record), options.symmetry),
                Aligner::Encoder => Linker::Encoder(&model.aligner),
            };
            jobs.par_chunks_mut(GROUP).with_max_len(1).try_for_each(|jobs| {
                let sides: Vec<&Side> = jobs.iter().flat_map(|job| job.record.sides()).collect();
                let encoded = match encoder.filter(|_| jobs.iter().any(needs_vectors)) {
                    Some(encoder) => encode(encoder, &sides, sentences)?,
                    None => sides.into_iter().map(Encoded::without_vectors).collect(),
                };
                finish(jobs, &encoded, &linker)
            })
        });
        turn(&mut jobs);
        outcome
    }

    fn encoder(&self) -> Result<&Encoder, Error> {
        let _turn = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder);
        }
        // Loading has threads of its own, since those of the caller's pool may all be waiting for it.
        let open = || self.model.open_encoder(self.options.encoder.as_deref(), self.options.precision);
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let load = || pool().map_err(|error| Error::Threads(error.to_string()))?.install(open);
        let encoder = std::thread::scope(|scope| scope.spawn(load).join()).unwrap_or_else(|it| resume_unwind(it))?;
        Ok(self.encoder.get_or_init(|| encoder))
    }

    /// For each of the job's sides, whether the parser must give it trees.
    fn parses<'a>(&'a self, job: &'a Job<'_>) -> impl Iterator<Item = bool> {
        let wanted = self.options.mix.reads_trees() || self.options.keep_trees;
        job.record.sides().enumerate().map(move |(nth, side)| {
            let allowed = self.options.parse[nth ^ usize::from(job.reversed)];
            wanted && allowed && !side.tokens.is_empty() && trees::given(side).is_empty()
        })
    }

    /// The trees of each side of each job.
    fn trees(&self, jobs: &mut [Job<'_>], encoded: &[Encoded]) -> Vec<Vec<Tree>> {
        let parse: Vec<bool> = jobs.iter().flat_map(|job| self.parses(job)).collect();
        let unparsed: Vec<&Encoded> =
            encoded.iter().zip(&parse).filter(|&(_, &parse)| parse).map(|(side, _)| side).collect();
        let mut parsed = trees::parse(&self.model.labellers.parser, &unparsed, self.options.mix.trees).into_iter();
        let sides = jobs.iter_mut().flat_map(|job| job.record.sides_mut()).zip(parse).map(|(side, parse)| {
            let Some(trees) = parse.then(|| parsed.next()).flatten() else { return trees::given(side) };
            if self.options.keep_trees {
                side.trees.clone_from(&trees);
            }
            trees
        });
        sides.collect()
    }
}
