//! The stages in their order, on batches of records.
//!
//! The stages never see the caller's record. They work on a draft, whose sides stand in the model's order of languages,
//! and the caller gets an [`Analysis`] back.

use std::{
    panic::resume_unwind,
    sync::{Mutex, OnceLock, PoisonError},
};

use birole_encoder::Encoder;
use birole_record::{Record, Side, Tree};
use birole_tokens::Dictionary;
use rayon::prelude::*;

use crate::{
    Aligner, Analysis, Error, InvalidOption, Options, PairAnalysis,
    model::Model,
    stages::{
        decode::Decoder,
        dump,
        encode::{Encoded, encode, sentences},
        link::{Linker, pair},
        prepare::{Keep, check_language, prepare, tokenize},
        propose::{Input, propose},
        trees,
    },
};

/// How many records go through the stages together, on one thread.
pub const BATCH: usize = 16;

/// What a job does with a record and its analysis.
type Finish<'a> = dyn Fn(&mut Record, Analysis<'_>) -> Result<(), Error> + Sync + 'a;

/// A loaded model with the options to run it under.
pub struct Pipeline {
    /// The model.
    pub model: Model,
    /// The options that it was opened with.
    pub options: Options,
    dictionary: Dictionary,
    /// Loaded when a record first needs it.
    encoder: OnceLock<Encoder>,
    loading: Mutex<()>,
    /// How many threads load it.
    threads: usize,
}

/// A record that is fit to label.
struct Ready<'a> {
    record: &'a mut Record,
    /// Its place among those that are fit.
    index: usize,
    /// Whether its languages stand the other way round from the model's.
    is_reversed: bool,
}

/// What a batch shares with the others of its call.
struct Shared<'a> {
    /// None if no record of the batch needs it.
    encoder: Option<&'a Encoder>,
    linker: &'a Linker<'a>,
}

impl Pipeline {
    /// The model must have been opened with any parser and tree views that it has if the options [need them](Options::needs_syntax).
    pub fn new(mut model: Model, options: Options) -> Result<Self, Error> {
        let needs_syntax =
            if options.mix.reads_trees() { Some("views") } else { options.keep_trees.then_some("keep_trees") };
        model.check_able(options.encoder.as_deref(), needs_syntax)?;
        for lang in &options.langs {
            check_language(&model, lang).map_err(|problem| InvalidOption::new("langs", problem))?;
        }
        model.set_precision(options.precision);
        options.dump_lp.as_deref().map(dump::prepare).transpose()?;
        let (dictionary, threads) = (options.dictionary.iter().collect(), rayon::current_num_threads());
        Ok(Self { model, options, dictionary, encoder: OnceLock::new(), loading: Mutex::new(()), threads })
    }

    /// Labels `records` in place under its own options, and tells `advance` of each batch that is done.
    pub fn label(&self, records: &mut [Record], advance: &(dyn Fn(usize) + Sync)) -> Result<(), Error> {
        let keep = self.keep();
        self.analyse(records, &self.options, keep, advance, &|record, mut analysis| {
            analysis.label(record);
            Ok(())
        })
    }

    /// Runs all stages, and hands `finish` each record with its analysis. One that cannot be labelled gets an `error`
    /// instead. `options` may differ from its own in how to label, but not in the model or the encoder.
    pub fn analyse(
        &self,
        records: &mut [Record],
        options: &Options,
        keep: Keep,
        advance: &(dyn Fn(usize) + Sync),
        finish: &Finish<'_>,
    ) -> Result<(), Error> {
        let (model, decoder) = (&self.model, Decoder::new(&self.model, options));
        let wanted = (keep != Keep::Predicates).then_some(options.predicates);
        let needs_vectors = |it: &Ready<'_>| options.mix.has_span() || it.parsed_sides(options).contains(&true);
        self.in_batches(records, options, keep, needs_vectors, |batch, Shared { encoder, linker }| {
            let mut drafts = Vec::from_iter(batch.iter().map(|it| it.draft(keep)));
            let unparsed = Vec::from_iter(batch.iter().flat_map(|it| it.parsed_sides(options)));

            let encoded = encode_drafts(&drafts, encoder)?;
            let trees = trees::of_sides(model, options, sides_mut(&mut drafts), &encoded, &unparsed);
            let proposals = propose(&model.labellers, &options.mix, inputs(&mut drafts, &encoded, &trees), wanted);

            let per_record = by_record(&drafts, encoded).into_iter().zip(by_record(&drafts, proposals));
            for ((ready, mut draft), (encoded, mut proposals)) in batch.iter_mut().zip(drafts).zip(per_record) {
                let alignment = linker.align(ready.index, &draft, &encoded);
                let pairings = pair(&draft, &encoded, &mut proposals, alignment.as_ref(), &options.mix, &model.aligner);
                let programs = decoder.choose(&mut draft, &proposals, &pairings);
                options.dump_lp.iter().try_for_each(|folder| dump::write(folder, &draft.id, &programs))?;

                draft.word_links = alignment.as_ref().map(|it| it.links().to_vec()).or(draft.word_links);
                let pair = alignment.map(|alignment| {
                    let (encoded, proposals) = ([&encoded[0], &encoded[1]], [&proposals[0], &proposals[1]]);
                    PairAnalysis { encoded, proposals, alignment, aligner: &model.aligner }
                });
                let analysis = Analysis { labelled: draft, pair };
                finish(ready.record, if ready.is_reversed { analysis.reversed() } else { analysis })?;
            }
            advance(batch.len());
            Ok(())
        })
    }

    /// Gives each pair only its tokens and its word links, in place of any that it has.
    pub fn align(&self, records: &mut [Record], advance: &(dyn Fn(usize) + Sync)) -> Result<(), Error> {
        records.iter_mut().for_each(|record| record.word_links = None);
        let keep = self.keep();
        let needs_vectors = |_: &Ready<'_>| false;
        self.in_batches(records, &self.options, keep, needs_vectors, |batch, Shared { encoder, linker }| {
            let drafts = Vec::from_iter(batch.iter().map(|it| it.draft(keep)));
            let encoded = by_record(&drafts, encode_drafts(&drafts, encoder)?);
            for ((ready, draft), encoded) in batch.iter_mut().zip(drafts).zip(encoded) {
                let alignment = linker.align(ready.index, &draft, &encoded);
                let alignment = alignment.map(|it| if ready.is_reversed { it.reversed() } else { it });
                ready.record.word_links = alignment.map(|it| it.links().to_vec());
            }
            advance(batch.len());
            Ok(())
        })
    }

    /// Gives tokens to a side that has none, and moves its frames onto them. This needs no encoder.
    pub fn tokenize(&self, side: &mut Side) -> Result<(), String> {
        tokenize(side, &self.model, &self.dictionary)
    }

    /// The encoder, which the first call loads, and downloads if it is not in the cache.
    pub fn encoder(&self) -> Result<&Encoder, Error> {
        let _lock = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(encoder) = self.encoder.get() {
            return Ok(encoder);
        }
        // Loading has threads of its own, since those of the caller's pool may all be waiting for it.
        let Options { encoder: folder, precision, monitor, .. } = &self.options;
        let open = || self.model.open_encoder(folder.as_deref(), *precision, monitor);
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let load = || pool().map_err(|error| Error::Threads(error.to_string()))?.install(open);
        let encoder = std::thread::scope(|scope| scope.spawn(load).join()).unwrap_or_else(|it| resume_unwind(it))?;
        Ok(self.encoder.get_or_init(|| encoder))
    }

    /// What its own options keep of the input's frames.
    fn keep(&self) -> Keep {
        if self.options.keep_predicates { Keep::Predicates } else { Keep::Nothing }
    }

    /// Prepares the records, and runs `work` on batches of those that are fit, on all threads.
    fn in_batches(
        &self,
        records: &mut [Record],
        options: &Options,
        keep: Keep,
        needs_vectors: impl Fn(&Ready<'_>) -> bool + Sync,
        work: impl Fn(&mut [Ready<'_>], Shared<'_>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let model = &self.model;
        records.par_iter_mut().for_each(|record| prepare(record, model, &self.dictionary, options, keep));
        let fit = records.iter_mut().filter(|record| record.error.is_none()).enumerate();
        let mut ready = Vec::from_iter(fit.map(|(index, record)| Ready {
            index,
            is_reversed: model.manifest.reverses(record),
            record,
        }));

        let needs_encoder = |batch: &[Ready<'_>]| batch.iter().any(|it| needs_vectors(it) || it.needs_links(options));
        let encoder = needs_encoder(&ready).then(|| self.encoder()).transpose()?;
        let linker = match options.mix.aligner {
            Aligner::Statistical => Linker::statistical(ready.par_iter().map(Ready::pair), options.symmetry),
            Aligner::Encoder => Linker::Encoder(&model.aligner),
        };
        ready.par_chunks_mut(BATCH).with_max_len(1).try_for_each(|batch| {
            let encoder = encoder.filter(|_| needs_encoder(batch));
            work(batch, Shared { encoder, linker: &linker })
        })
    }
}

impl Ready<'_> {
    /// A copy for the stages to fill in, in the model's order of languages, with no frames but predicates to keep.
    fn draft(&self, keep: Keep) -> Record {
        let Record { id, source, target, word_links, .. } = &*self.record;
        let mut draft = Record::new(id, source.clone(), target.clone());
        draft.word_links.clone_from(word_links);
        draft.sides_mut().filter(|_| keep != Keep::Predicates).for_each(|side| side.frames.clear());
        if self.is_reversed { draft.reversed() } else { draft }
    }

    /// Its two sides in the model's order, if it has two.
    fn pair(&self) -> Option<[&Side; 2]> {
        let (source, target) = (&self.record.source, self.record.target.as_ref()?);
        Some(if self.is_reversed { [target, source] } else { [source, target] })
    }

    /// Whether the encoder must link its words.
    fn needs_links(&self, options: &Options) -> bool {
        options.mix.aligner == Aligner::Encoder && self.record.target.is_some() && self.record.word_links.is_none()
    }

    /// For each side in the model's order, whether the parser must give it trees.
    fn parsed_sides(&self, options: &Options) -> Vec<bool> {
        let lacks_trees = |side: &Side| !side.tokens.is_empty() && trees::given(side).is_empty();
        let sides = self.record.sides().zip(options.parse);
        let mut parsed =
            Vec::from_iter(sides.map(|(side, allowed)| options.needs_syntax() && allowed && lacks_trees(side)));
        parsed.rotate_left(usize::from(self.is_reversed));
        parsed
    }
}

fn sides_mut(drafts: &mut [Record]) -> impl Iterator<Item = &mut Side> {
    drafts.iter_mut().flat_map(Record::sides_mut)
}

fn inputs<'a>(drafts: &'a mut [Record], encoded: &'a [Encoded], trees: &'a [Vec<Tree>]) -> Vec<Input<'a>> {
    let each = sides_mut(drafts).zip(encoded).zip(trees);
    each.map(|((side, encoded), trees)| Input { side, encoded, trees }).collect()
}

/// Groups `items`, one for each side of each draft, by their draft.
fn by_record<T>(drafts: &[Record], items: Vec<T>) -> Vec<Vec<T>> {
    let mut items = items.into_iter();
    drafts.iter().map(|draft| items.by_ref().take(draft.sides().count()).collect()).collect()
}

/// Each side of each draft, with vectors if there is an encoder to run.
fn encode_drafts(drafts: &[Record], encoder: Option<&Encoder>) -> Result<Vec<Encoded>, Error> {
    let sides = Vec::from_iter(drafts.iter().flat_map(Record::sides));
    match encoder {
        Some(encoder) => encode(encoder, &sides, sentences),
        None => Ok(sides.into_iter().map(Encoded::without_vectors).collect()),
    }
}
