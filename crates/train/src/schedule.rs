//! Which records each epoch of encoder tuning sees, and in which variant.

use std::borrow::Cow;

use birole_learn::Random;
use birole_record::Record;
use birole_tokens::Tokenizer;
use birole_views::Predicates;
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rayon::prelude::*;

use crate::{augment::vary, corpora::Corpus};

/// How often a record is drawn as a variant.
const VARIED: f64 = 0.35;
/// A corpus that is n times smaller than the mean is drawn n to this power times in an epoch, so that the few headlines
/// count beside the web text.
const UPSAMPLING: f64 = 0.3;
/// The share of a partly marked corpus in one epoch: a whole sentence is encoded for the sake of one frame.
const PARTLY_MARKED: f64 = 0.25;

/// What a record teaches, besides any word links that it has.
#[derive(Clone, Copy)]
pub(crate) enum Teaches {
    /// Its frames, which are those of this kind, or just some.
    Frames(Option<Predicates>),
    OnlyLinks,
}

/// How much of a large corpus an epoch sees.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Coverage {
    Whole,
    /// No more words than the mean corpus has, so that a short run is not spent on one kind of text.
    Balanced,
}

pub(crate) struct Schedule<'a> {
    pub(crate) records: Vec<(Cow<'a, Record>, Teaches)>,
    /// For each epoch, indices into `records`.
    pub(crate) epochs: Vec<Vec<usize>>,
    tokenizer: &'a Tokenizer,
    random: Random,
}

impl<'a> Schedule<'a> {
    /// Epochs over the labelled `corpora`.
    pub(crate) fn new(corpora: &'a [Corpus], epochs: usize, coverage: Coverage, tokenizer: &'a Tokenizer) -> Self {
        let random = Random::seed_from_u64(coverage as u64);
        let mut schedule = Self { records: Vec::new(), epochs: vec![Vec::new(); epochs], tokenizer, random };
        let mean = corpora.iter().map(Corpus::words).sum::<usize>() as f64 / corpora.len() as f64;
        for corpus in corpora {
            let smallness = mean / corpus.words().max(1) as f64;
            let passes = if corpus.marked.is_some() { smallness.powf(UPSAMPLING).max(1.0) } else { PARTLY_MARKED };
            let passes = if coverage == Coverage::Balanced { passes.min(smallness) } else { passes };
            let draws = (passes * corpus.records.len() as f64).ceil() as usize;
            schedule.add(&corpus.records, Teaches::Frames(corpus.marked), draws);
        }
        schedule
    }

    /// Adds `draws` of `records` to each epoch. None is drawn again until all have been.
    pub(crate) fn add(&mut self, records: &'a [Record], teaches: Teaches, draws: usize) {
        self.add_varied(records, teaches, draws, VARIED);
    }

    /// The same, with this share of them drawn as variants.
    pub(crate) fn add_varied(&mut self, records: &'a [Record], teaches: Teaches, draws: usize, varied: f64) {
        let first = self.records.len();
        self.records.extend(records.iter().map(|record| (Cow::Borrowed(record), teaches)));
        let mut order = Vec::from_iter(0..records.len());
        order.shuffle(&mut self.random);
        let (mut order, mut variants) = (order.into_iter().cycle(), Vec::new());
        for epoch in &mut self.epochs {
            for index in order.by_ref().take(draws) {
                if self.random.random_bool(varied) {
                    epoch.push(self.records.len() + variants.len());
                    variants.push((index, self.random.random()));
                } else {
                    epoch.push(first + index);
                }
            }
        }
        let variant = |(index, seed)| vary(&records[index], self.tokenizer, &mut Random::seed_from_u64(seed));
        let variants: Vec<Record> = variants.into_par_iter().map(variant).collect();
        self.records.extend(variants.into_iter().map(|variant| (Cow::Owned(variant), teaches)));
    }
}
