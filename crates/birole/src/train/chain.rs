//! The one chain from corpora to a model. Each stage outdates all after it, so they are always fitted together.

use std::path::{Path, PathBuf};

use birole_align::WordAligner;
use birole_formats::{OutputFormat, Writer};
use birole_record::{Record, Side};
use birole_tokens::Tokenizer;
use birole_views::{Example, Sentence};
use rayon::prelude::*;

use super::{
    STARTS,
    cases::{Case, Proposed, fit_links},
    checkpoints::{Checkpoints, key},
    corpora::{Corpora, Corpus},
    encode_pairs, orient,
    span::Phases,
    vectors::encode_corpus,
    weights::Tuner,
};
use crate::{
    Constraints, Error, Inference,
    model::{Manifest, Model, file, open_encoder},
    pipeline::{encode::Encoded, language},
};

/// The pairs are cut into this many parts, each labelled and linked by models that did not train on it.
const FOLDS: usize = 4;
/// The file in a trained model's folder that holds those labellers' candidates, for `birole tune --candidates`.
const HELD_OUT: &str = "held-out.jsonl";

/// The settings of a training run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// How many times the labeller goes over the monolingual corpora.
    pub epochs: usize,
    /// How many random starts tuning makes.
    pub starts: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self { encoder: None, epochs: 14, starts: STARTS }
    }
}

impl Training {
    /// Trains a model on the folder `corpora` and writes it to the folder `output`, with progress on standard error.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, corpora: &Path, output: &Path) -> Result<(), Error> {
        let Corpora { monolingual, mut parallel, lexicon } = Corpora::open(corpora)?;
        let checkpoints = Checkpoints::of(output)?;
        let encoder = open_encoder(self.encoder.as_deref(), None)?;
        let langs: Vec<String> = parallel.records[0].sides().map(language).collect();
        let mut manifest = Manifest::new(&encoder, [langs[0].clone(), langs[1].clone()]);
        parallel.records.retain(|pair| pair.sides().all(|side| !side.tokens.is_empty()));
        orient(&mut parallel.records, &manifest);

        let others: Vec<&Side> = monolingual.iter().flat_map(Corpus::sides).collect();
        let tokenizer = Tokenizer::train(&parallel.sides().collect::<Vec<_>>(), &others);

        let vectors = monolingual.iter().map(|corpus| encode_corpus(corpus, &encoder, &checkpoints));
        let vectors: Vec<Vec<Sentence>> = vectors.collect::<Result<_, _>>()?;
        let paired_vectors = encode_corpus(&parallel, &encoder, &checkpoints)?;
        let single: Vec<_> =
            monolingual.iter().zip(&vectors).flat_map(|(corpus, vectors)| examples(corpus, vectors)).collect();
        let inputs = key(&(encoder.checksum(), self.epochs, &lexicon));
        let phases = Phases::new(&single, &examples(&parallel, &paired_vectors), &checkpoints, inputs);
        let base = phases.base(&lexicon, self.epochs)?;
        let span = phases.finish("with all pairs", &base, |_| true)?;

        let encoded = encode_pairs(&parallel.records, &encoder)?;
        let aligner = WordAligner::fit(encoded.iter().flatten().map(Encoded::subwords));
        let folds = (0..FOLDS).map(|fold| {
            let name = format!("without part {} of {FOLDS}", fold + 1);
            phases.finish(&name, &base, |side| side / 2 % FOLDS != fold)
        });
        let folds: Vec<_> = folds.collect::<Result<_, _>>()?;
        let pairs = parallel.records.par_iter().zip(&encoded).enumerate();
        let proposed: Vec<_> =
            pairs.map(|(index, (gold, encoded))| Proposed::new(gold, encoded, &folds[index % FOLDS])).collect();
        write_candidates(proposed.iter().map(|proposed| &proposed.record), &output.join(HELD_OUT))?;
        let pairs = proposed.par_iter().zip(&encoded).enumerate();
        let cases: Vec<Case> =
            pairs.flat_map(|(index, (proposed, encoded))| proposed.cases(index, encoded, &aligner)).collect();

        let link_folds =
            (0..FOLDS).into_par_iter().map(|fold| fit_links(cases.iter().filter(|case| case.record % FOLDS != fold)));
        let link_folds: Vec<_> = link_folds.collect();
        let link_scores = cases.iter().map(|case| case.link_scores(&link_folds[case.record % FOLDS])).collect();
        let tuner = Tuner { cases: &cases, link_scores, starts: self.starts, checkpoints: &checkpoints };
        for inference in [Inference::Separate, Inference::JointHard, Inference::Joint] {
            manifest.weights.set(inference, Constraints::default(), tuner.tune(inference, Constraints::default())?);
        }
        Model { manifest, tokenizer, span, aligner, links: fit_links(cases.iter()) }.save(output)
    }
}

fn examples<'a>(corpus: &'a Corpus, sentences: &'a [Sentence]) -> Vec<Example<'a>> {
    corpus.sides().zip(sentences).map(|(side, sentence)| Example { sentence, side, marked: corpus.marked }).collect()
}

fn write_candidates<'a>(mut records: impl Iterator<Item = &'a Record>, path: &Path) -> Result<(), Error> {
    let mut writer = Writer::new(Vec::new(), OutputFormat::Jsonl);
    records.try_for_each(|record| writer.write(record)).map_err(Error::io(path))?;
    file::replace(path, &writer.into_inner())
}
