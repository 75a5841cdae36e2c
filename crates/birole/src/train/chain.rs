//! The one chain from corpora to a model. Each stage outdates all after it, so they are always fitted together.

use std::path::{Path, PathBuf};

use birole_encoder::{Adapters, Encoder};
use birole_formats::{InputFormat, Intake};
use birole_record::Side;
use birole_tokens::Tokenizer;
use birole_views::Sentence;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    STARTS,
    assembly::Assembly,
    bitext,
    checkpoints::{Checkpoints, key},
    corpora::{Corpora, Corpus},
    labellers::{Item, Syllabus, teaches_parser},
    vectors::encode_corpus,
};
use crate::{
    Error, Precision,
    model::{Labellers, Model, file, open_encoder},
    pipeline::trees::grammar,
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
    /// The corpora's encoding and limits.
    pub intake: Intake,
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
        Self {
            encoder: None,
            precision: Precision::default(),
            format: None,
            intake: Intake::default(),
            frames: None,
            bitext: Vec::new(),
            epochs: 10,
            encoder_epochs: 8,
            starts: STARTS,
        }
    }
}

impl Training {
    /// Trains a model and writes it to the folder `output`, with progress on standard error. Each of `corpora` is a
    /// labelled file or a folder of corpora. What they cannot teach is taken from the built-in model.
    ///
    /// Checkpoints go to `output/checkpoints`, and the same call goes on from them.
    pub fn run(&self, corpora: &[PathBuf], output: &Path) -> Result<(), Error> {
        let Corpora { monolingual, parallel, lexicon, mut bitext } =
            Corpora::open(corpora, self.format, self.intake, self.frames.as_deref())?;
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
        let bitext = bitext::read(&bitext, self.intake, &tokenizer)?;

        let has_trees = |lang| single.iter().chain(&paired).any(|side| grammar(side) == lang && teaches_parser(side));
        let has_trees = ["zh", "en"].into_iter().all(has_trees);
        let linked =
            parallel.records.iter().flat_map(|record| record.pairs.iter().flatten()).any(|pair| !pair.links.is_empty());
        let parser =
            (!has_trees).then(|| built_in("parser and tuned encoder", "trees in both languages")).transpose()?;
        let borrowed =
            (!linked).then(|| built_in("link models, weights and tuned encoder", "linked pairs")).transpose()?;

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
            let syllabus =
                Syllabus { items: items(&all, &vectors), monolingual, lexicon, epochs, checkpoints, encoder };
            let (adapters, base) = syllabus.adapt(&published, &bitext, self.encoder_epochs)?;
            let adapters = as_stored(&adapters, output)?;
            let encoder = open(&adapters)?;
            (adapters, encoder, Some(base))
        };
        let fingerprint = key(&(encoder.checksum(), file::wrap(&adapters)));
        let vectors = encode(&encoder, fingerprint)?;
        let (items, epochs) = (items(&all, &vectors), self.epochs);
        let syllabus = Syllabus { items, monolingual, lexicon, epochs, checkpoints, encoder: fingerprint };
        let base = base.map_or_else(|| syllabus.base(), Ok)?;
        let labellers = syllabus.train(&base, parser.map(|model| model.labellers.parser))?;
        if let Some(borrowed) = borrowed {
            let span = if paired.is_empty() { base } else { syllabus.span_phases_from(&base).whole(&base)? };
            return Model { tokenizer, labellers: Labellers { span, ..labellers.whole }, ..borrowed }.save(output);
        }

        let (syllabus, pairs, encoder) = (&syllabus, &parallel.records[..], &encoder);
        let assembly = Assembly { training: self, syllabus, pairs, tokenizer, adapters, encoder, labellers };
        let self_trains = !bitext.is_empty() && !single.is_empty();
        let base = if self_trains { as_stored(&assembly.self_train(&bitext)?, output)? } else { base };
        assembly.finish(base)?.save(output)
    }
}

/// The value at the precision that it is stored in, which is what a later run or a user gets.
fn as_stored<T: Serialize + DeserializeOwned>(value: &T, output: &Path) -> Result<T, Error> {
    file::unwrap(&file::wrap(value)).map_err(|problem| Error::model(output, problem))
}

fn items<'a>(corpora: &[&'a Corpus], vectors: &'a [Vec<Sentence>]) -> Vec<Item<'a>> {
    corpora.iter().zip(vectors).flat_map(|(corpus, vectors)| Item::all(corpus, vectors)).collect()
}

/// Whether the text is as people write it, and not its tokens with spaces between.
fn is_natural(side: &Side) -> bool {
    side.tokens.windows(2).any(|pair| pair[0].chars.end == pair[1].chars.start)
}
