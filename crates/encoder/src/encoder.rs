//! Loads the encoder and runs batches of sentences through it.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use birole_learn::{Matrix, add_scaled};
use rayon::prelude::*;
use serde::Deserialize;

use crate::{
    DEPTH, Error, hub,
    layer::{Layer, Loader, Norm},
    subwords::Vocabulary,
    weights::Weights,
    windows::{Window, cover},
};

/// RoBERTa numbers its positions from after the padding id.
const FIRST_POSITION: usize = 2;
/// A batch holds about this many subwords: enough for fast products, few enough to stay in the CPU's cache.
const BATCH_ROWS: usize = 384;

#[derive(Deserialize)]
pub(crate) struct Config {
    pub(crate) hidden_size: usize,
    pub(crate) intermediate_size: usize,
    pub(crate) num_attention_heads: NonZeroUsize,
    pub(crate) layer_norm_eps: f32,
    max_position_embeddings: usize,
    vocab_size: usize,
}

impl Config {
    fn open(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        let json: serde_json::Value = serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if json["model_type"] != "xlm-roberta" {
            return Err(Error::file(
                path,
                format!("this is another encoder: its model_type is {}", json["model_type"]),
            ));
        }
        let config = Self::deserialize(json).map_err(|error| Error::file(path, error))?;
        if config.hidden_size < config.num_attention_heads.get() || config.max_position_embeddings < 16 {
            return Err(Error::file(path, "its sizes describe no usable encoder"));
        }
        Ok(config)
    }
}

/// The vectors of one sentence.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// The word that each subword belongs to. Every word has at least one.
    pub word_of: Vec<usize>,
    /// A row for each subword, at each of the layers asked for.
    pub layers: Vec<Matrix>,
}

/// The encoder, loaded.
pub struct Encoder {
    folder: PathBuf,
    vocabulary: Vocabulary,
    weights: Weights,
    /// Where the subwords' embeddings start in the weights file.
    embeddings: u64,
    /// With the one token type's embedding added.
    positions: Matrix,
    norm: Norm,
    layers: Vec<Layer>,
    checksum: u32,
}

/// One window of one sentence.
struct Sequence<'a> {
    sentence: usize,
    subwords: &'a [u32],
    window: Window,
}

impl Encoder {
    /// Loads the encoder from a folder laid out as on the model hub.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let config = Config::open(&folder.join(hub::CONFIG))?;
        let (weights, width) = (Weights::open(&folder.join(hub::WEIGHTS))?, config.hidden_size);
        let mut loader = Loader { weights: &weights, config: &config, checksum: crc32fast::Hasher::new() };
        let (vocabulary, layers) = rayon::join(
            || Vocabulary::open(&folder.join(hub::TOKENIZER), config.vocab_size),
            || (0..DEPTH).map(|index| loader.layer(index)).collect::<Result<_, _>>(),
        );
        let mut positions =
            loader.matrix("embeddings.position_embeddings.weight", config.max_position_embeddings, width)?;
        let token_type = loader.matrix("embeddings.token_type_embeddings.weight", 1, width)?;
        positions.data_mut().chunks_exact_mut(width).for_each(|row| add_scaled(row, 1.0, token_type.data()));
        Ok(Self {
            folder: folder.into(),
            vocabulary: vocabulary?,
            layers: layers?,
            embeddings: weights.locate("embeddings.word_embeddings.weight", &[config.vocab_size, width])?,
            positions,
            norm: loader.norm("embeddings.LayerNorm")?,
            checksum: loader.checksum.finalize(),
            weights,
        })
    }

    /// Where it was loaded from.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The length of its vectors.
    pub fn width(&self) -> usize {
        self.positions.cols()
    }

    /// A checksum of all weights in use but the subwords' embeddings.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Encodes each sentence of words by itself, on all threads. `layers` count from 1 to [`DEPTH`], ascending.
    pub fn encode(&self, sentences: &[&[String]], layers: &[usize]) -> Result<Vec<Encoding>, Error> {
        let (subwords, mut encodings): (Vec<Vec<u32>>, Vec<Encoding>) = sentences
            .par_iter()
            .map(|words| {
                let pieces = words.iter().map(|word| self.vocabulary.cut(word)).enumerate();
                let (ids, word_of): (Vec<_>, _) =
                    pieces.flat_map(|(word, ids)| ids.into_iter().map(move |id| (id, word))).unzip();
                let layers = vec![Matrix::zeros(ids.len(), self.width()); layers.len()];
                (ids, Encoding { word_of, layers })
            })
            .unzip();

        let batches = self.batches(&subwords);
        let outputs: Vec<_> = batches.par_iter().map(|batch| self.run(batch, layers)).collect::<Result<_, _>>()?;
        for (batch, outputs) in batches.iter().zip(outputs) {
            let mut start = 0;
            for Sequence { sentence, window: Window { seen, kept }, .. } in batch {
                let first = start + 1 + kept.start - seen.start;
                for (layer, output) in encodings[*sentence].layers.iter_mut().zip(&outputs) {
                    layer.row_block_mut(kept.clone()).copy_from_slice(output.row_block(first..first + kept.len()));
                }
                start += seen.len() + 2;
            }
        }
        Ok(encodings)
    }

    fn batches<'a>(&self, sentences: &'a [Vec<u32>]) -> Vec<Vec<Sequence<'a>>> {
        let (mut batches, mut rows) = (vec![Vec::new()], 0);
        for (sentence, subwords) in sentences.iter().enumerate() {
            for window in cover(subwords.len(), self.positions.rows() - FIRST_POSITION - 2) {
                if rows >= BATCH_ROWS {
                    batches.push(Vec::new());
                    rows = 0;
                }
                rows += window.seen.len() + 2;
                let sequence = Sequence { sentence, subwords: &subwords[window.seen.clone()], window };
                batches.last_mut().expect("there is always a batch").push(sequence);
            }
        }
        batches.retain(|batch| !batch.is_empty());
        batches
    }

    /// The chosen layers' outputs, with the sequences end to end and each between its opening and closing piece.
    fn run(&self, batch: &[Sequence<'_>], layers: &[usize]) -> Result<Vec<Matrix>, Error> {
        let width = self.width();
        let (mut embedded, mut sequences) = (Vec::new(), Vec::new());
        for Sequence { subwords, .. } in batch {
            let start = embedded.len() / width;
            let ids = [&[self.vocabulary.opening][..], subwords, &[self.vocabulary.closing]].concat();
            for (position, &id) in ids.iter().enumerate() {
                let mut row = self.weights.read(self.embeddings, id as usize * width, width)?;
                add_scaled(&mut row, 1.0, self.positions.row(FIRST_POSITION + position));
                embedded.extend(row);
            }
            sequences.push(start..start + ids.len());
        }
        let mut states = self.norm.apply(Matrix::from_vec(embedded.len() / width, width, embedded));
        let mut outputs = Vec::new();
        for (layer, depth) in self.layers.iter().zip(1..) {
            states = layer.apply(&states, &sequences);
            if layers.contains(&depth) {
                outputs.push(states.clone());
            }
        }
        Ok(outputs)
    }
}
