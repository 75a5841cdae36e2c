//! The one chain from corpora to a model. Each stage outdates all after it, so they are always fitted together.

use std::path::{Path, PathBuf};

use birole_align::WordAligner;
use birole_encoder::{Adapters, Encoder};
use birole_formats::InputFormat;
use birole_record::Side;
use birole_tokens::Tokenizer;
use birole_views::Sentence;

use super::{
    STARTS,
    bitext,
    cases::Trial,
    checkpoints::{Checkpoints, key},
    corpora::{Corpora, Corpus},
    labellers::{Item, Syllabus, teaches_parser},
    mixes,
    vectors::encode_corpus,
};
use crate::{
    Error, Precision,
    model::{Manifest, Model, file, open_encoder},
    pipeline::{encode::Encoded, language, trees::grammar},
};

/// The settings of a training run. Start from the default and set the fields that should differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in.
    pub precision: Precision,
    /// The format of the corpora that are named as files, where their extension does not say.
    pub format: Option<InputFormat>,
    /// PropBank frame files, as a folder or a `.tar.gz`.
    pub frames: Option<PathBuf>,
    /// Files of translations without labels, beside those among the corpora.
    pub bitext: Vec<PathBuf>,
    /// How many times the labeller goes over the monolingual corpora.
    pub epochs: usize,
    /// How many times it does so while the encoder is tuned with it, in place of the last two thirds of `epochs`.
    pub encoder_epochs: usize,
    /// How many random starts tuning makes.
    pub starts: usize,
}

impl Default for Training {
    fn default() -> Self {
        Self { encoder: None, precision: Precision::default(), format: None, frames: None, bitext: Vec::new(), epochs: 10, encoder_epochs: 8, starts: STARTS }
    }
}

impl Training {
    /// Trains a model and writes it to the folder `output`, with progress on standard error. Each of `corpora` is a
    /// labelled file or a folder of corpora. What they cannot teach is taken from the built-in model.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, corpora: &[PathBuf], output: &Path) -> Result<(), Error> {
        let Corpora { monolingual, parallel, lexicon, mut bitext } = Corpora::open(corpora, self.format, self.frames.as_deref())?;
        let checkpoints = &Checkpoints::of(output)?;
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

        bitext.extend(self.bitext.iter().map(|path| (path.clone(), None)));
        let bitext = bitext::read(&bitext, &tokenizer)?;

        let has_trees = |lang| single.iter().chain(&paired).any(|side| grammar(side) == lang && teaches_parser(side));
        let has_trees = ["zh", "en"].into_iter().all(has_trees);
        let linked =
            parallel.records.iter().flat_map(|record| record.pairs.iter().flatten()).any(|pair| !pair.links.is_empty());
        let parser = (!has_trees).then(|| built_in("parser and tuned encoder", "trees in both languages")).transpose()?;
        let borrowed = (!linked).then(|| built_in("link models, weights and tuned encoder", "linked pairs")).transpose()?;

        let all = Vec::from_iter(monolingual.iter().chain([&parallel]));
        let encode = |encoder: &Encoder, fingerprint| -> Result<Vec<Vec<Sentence>>, Error> {
            all.iter().map(|corpus| encode_corpus(corpus, encoder, fingerprint, checkpoints)).collect()
        };
        let (lexicon, monolingual) = (&lexicon, single.len());
        let open = |adapters: &Adapters| open_encoder(self.encoder.as_deref(), adapters, self.precision);
        // What is borrowed reads the built-in model's vectors.
        let (adapters, encoder, base) = if let Some(model) = parser.as_ref().or(borrowed.as_ref()) {
            (model.adapters.clone(), model.open_encoder(self.encoder.as_deref(), self.precision)?, None)
        } else if self.encoder_epochs == 0 || single.is_empty() {
            (Adapters::default(), open(&Adapters::default())?, None)
        } else {
            let published = open(&Adapters::default())?;
            let (encoder, epochs) = (published.checksum(), self.epochs.div_ceil(3));
            let vectors = encode(&published, encoder)?;
            let syllabus = Syllabus { items: items(&all, &vectors), monolingual, lexicon, epochs, checkpoints, encoder };
            let (adapters, base) = syllabus.adapt(&published, &bitext, self.encoder_epochs)?;
            // All that follows must see the adapters at the precision that they are stored in.
            let adapters = file::unwrap(&file::wrap(&adapters)).map_err(|problem| Error::model(output, problem))?;
            let encoder = open(&adapters)?;
            (adapters, encoder, Some(base))
        };
        let fingerprint = key(&(encoder.checksum(), file::wrap(&adapters)));
        let vectors = encode(&encoder, fingerprint)?;
        let (items, epochs) = (items(&all, &vectors), self.epochs);
        let syllabus = Syllabus { items, monolingual, lexicon, epochs, checkpoints, encoder: fingerprint };
        let span = syllabus.span(base.map_or_else(|| syllabus.base(), Ok)?)?;
        let labellers = syllabus.train(span, parser.map(|model| model.labellers.parser))?;

        if let Some(borrowed) = borrowed {
            return Model { tokenizer, labellers: labellers.whole, ..borrowed }.save(output);
        }
        let mut manifest = Manifest::new(&encoder, [language(paired[0]), language(paired[1])]);
        let trial = Trial::new(parallel.records.clone(), &manifest, &encoder, &labellers.without, mixes::TREES)?;
        let aligner = WordAligner::fit(trial.encoded.iter().flatten().map(Encoded::subwords));
        let links = mixes::fit(&trial, &mut manifest, &aligner, self.starts, checkpoints)?;
        Model { manifest, tokenizer, adapters, labellers: labellers.whole, aligner, links }.save(output)
    }
}

fn items<'a>(corpora: &[&'a Corpus], vectors: &'a [Vec<Sentence>]) -> Vec<Item<'a>> {
    corpora.iter().zip(vectors).flat_map(|(corpus, vectors)| Item::all(corpus, vectors)).collect()
}

/// Whether the text is as people write it, and not its tokens with spaces between.
fn is_natural(side: &Side) -> bool {
    side.tokens.windows(2).any(|pair| pair[0].chars.end == pair[1].chars.start)
}
