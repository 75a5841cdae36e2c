//! The one chain from corpora to a model. Each stage outdates all after it, so they are always fitted together.

use std::path::{Path, PathBuf};

use birole_align::WordAligner;
use birole_formats::InputFormat;
use birole_record::Side;
use birole_tokens::Tokenizer;

use super::{
    STARTS,
    cases::Trial,
    checkpoints::Checkpoints,
    corpora::{Corpora, Corpus},
    labellers::{Item, Syllabus},
    mixes,
    vectors::encode_corpus,
};
use crate::{
    Error,
    model::{Manifest, Model, open_encoder},
    pipeline::{encode::Encoded, language, trees::grammar},
};

/// The settings of a training run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The format of the corpora that are named as files, where their extension does not say.
    pub format: Option<InputFormat>,
    /// PropBank frame files, as a folder or a `.tar.gz`.
    pub frames: Option<PathBuf>,
    /// How many times the labeller goes over the monolingual corpora.
    pub epochs: usize,
    /// How many random starts tuning makes.
    pub starts: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self { encoder: None, format: None, frames: None, epochs: 10, starts: STARTS }
    }
}

impl Training {
    /// Trains a model and writes it to the folder `output`, with progress on standard error. Each of `corpora` is a
    /// labelled file or a folder of corpora. What they cannot teach is taken from the built-in model.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, corpora: &[PathBuf], output: &Path) -> Result<(), Error> {
        let Corpora { monolingual, parallel, lexicon } = Corpora::open(corpora, self.format, self.frames.as_deref())?;
        let checkpoints = Checkpoints::of(output)?;
        let encoder = open_encoder(self.encoder.as_deref(), None)?;
        let built_in = |part: &str, lacking: &str| {
            eprintln!("Keeping the built-in {part}, since the corpora have no {lacking}");
            Model::open(None)
        };
        let lexicon = lexicon
            .map_or_else(|| built_in("rolesets", "frame files").map(|it| it.labellers.span.lexicon().clone()), Ok)?;

        let (paired, single) =
            (Vec::from_iter(parallel.sides()), Vec::from_iter(monolingual.iter().flat_map(Corpus::sides)));
        let tokenizer =
            if ["zh", "en"].iter().all(|lang| paired.iter().any(|side| grammar(side) == *lang && is_natural(side))) {
                Tokenizer::train(
                    &paired,
                    &Vec::from_iter(single.iter().copied().filter(|side| is_natural(side) || grammar(side) == "en")),
                )
            } else {
                built_in("tokenizer", "pairs in natural Chinese and English text")?.tokenizer
            };

        let all = || monolingual.iter().chain([&parallel]);
        let vectors: Vec<_> =
            all().map(|corpus| encode_corpus(corpus, &encoder, &checkpoints)).collect::<Result<_, _>>()?;
        let items: Vec<Item<'_>> =
            all().zip(&vectors).flat_map(|(corpus, vectors)| Item::all(corpus, vectors)).collect();
        let has_trees = |lang| {
            single.iter().chain(&paired).zip(&items).any(|(side, item)| grammar(side) == lang && item.teaches_parser())
        };
        let mut parser = None;
        let linked =
            parallel.records.iter().flat_map(|record| record.pairs.iter().flatten()).any(|pair| !pair.links.is_empty());
        if !["zh", "en"].into_iter().all(has_trees) {
            parser = Some(built_in("parser", "trees in both languages")?.for_encoder(&encoder)?.labellers.parser);
        }
        let borrowed = (!linked)
            .then(|| built_in("link models and weights", "linked pairs")?.for_encoder(&encoder))
            .transpose()?;
        let (epochs, checkpoints) = (self.epochs, &checkpoints);
        let syllabus = Syllabus {
            items,
            monolingual: single.len(),
            lexicon: &lexicon,
            epochs,
            checkpoints,
            encoder: encoder.checksum(),
        };
        let labellers = syllabus.train(parser)?;

        if let Some(borrowed) = borrowed {
            return Model { tokenizer, labellers: labellers.whole, ..borrowed }.save(output);
        }
        let mut manifest = Manifest::new(&encoder, [language(paired[0]), language(paired[1])]);
        let trial = Trial::new(parallel.records.clone(), &manifest, &encoder, &labellers.without, mixes::TREES)?;
        let aligner = WordAligner::fit(trial.encoded.iter().flatten().map(Encoded::subwords));
        let links = mixes::fit(&trial, &mut manifest, &aligner, self.starts, checkpoints)?;
        Model { manifest, tokenizer, labellers: labellers.whole, aligner, links }.save(output)
    }
}

/// Whether the text is as people write it, and not its tokens with spaces between.
fn is_natural(side: &Side) -> bool {
    side.tokens.windows(2).any(|pair| pair[0].chars.end == pair[1].chars.start)
}
