//! Loads the encoder and runs batches of sentences through it.

use std::{
    cell::Cell,
    ops::Range,
    path::Path,
    sync::{Arc, OnceLock},
};

use birole_learn::{Compact, Matrix, Norm, Precision, Random, add_scaled, dot};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{
    Adapters, Bundle, Description, Error,
    config::Config,
    description::CONFIG,
    layer::{Layer, Scratch},
    pretrained::Pretrained,
    subwords::{Pieces, Vocabulary},
    windows::{Window, cover},
};

/// A batch holds about this many subwords: enough for fast matrix multiplication, few enough to stay in the CPU's cache.
const BATCH_ROWS: usize = 256;

/// Every so many embeddings are read to find their centre.
const CENTRE_STEP: usize = 250;

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

/// The vectors of one sentence.
#[derive(Clone, Debug, Default)]
pub struct Encoding {
    /// The word that each subword belongs to. Every word has at least one.
    pub word_of: Vec<usize>,
    /// A row for each subword, at each of the layers asked for.
    pub layers: Vec<Matrix>,
}

/// Where an encoder's weights come from, and its embeddings are read as they are needed.
pub(crate) enum Origin {
    Pretrained(Box<Pretrained>),
    Bundle(Arc<Bundle<'static>>),
}

/// The encoder, loaded.
pub struct Encoder {
    pub(crate) origin: Origin,
    description: Description,
    pub(crate) config: Config,
    pub(crate) vocabulary: Vocabulary,
    positions: Matrix,
    norm: Norm,
    pub(crate) layers: Vec<Layer>,
    pub(crate) precision: Precision,
    checksum: u32,
    /// The mean of a sample of the embeddings.
    centre: OnceLock<Vec<f32>>,
}

/// One window of one sentence.
pub(crate) struct Sequence<'a> {
    sentence: usize,
    subwords: &'a [u32],
    window: Window,
}

impl Sequence<'_> {
    /// The rows whose vectors are used, when its own start at `start`.
    pub(crate) fn kept(&self, start: usize) -> Range<usize> {
        let first = start + 1 + self.window.kept.start - self.window.seen.start;
        first..first + self.window.kept.len()
    }
}

impl Encoder {
    /// Loads the encoder from a folder laid out as on the model hub, with `adapters` merged into its weights.
    pub fn open(
        folder: &Path,
        description: &Description,
        adapters: &Adapters,
        precision: Precision,
    ) -> Result<Self, Error> {
        Self::load(folder, description, adapters, precision).map_err(|error| error.of(&description.repository))
    }

    fn load(
        folder: &Path,
        description: &Description,
        adapters: &Adapters,
        precision: Precision,
    ) -> Result<Self, Error> {
        let (pretrained, depth) = (Pretrained::open(folder, description)?, description.depth);
        if !adapters.fit(&pretrained.config) {
            let problem = "this is another encoder: its layers are not of the size that the model was trained on";
            return Err(Error::file(&folder.join(CONFIG), problem));
        }
        let load = |index| {
            let mut loader = pretrained.loader();
            let mut stored = loader.layer(index)?;
            for (projection, (weights, _)) in stored.projections.iter_mut().enumerate() {
                adapters.merge(index, depth, projection, weights);
            }
            Ok((Layer::new(stored, precision), loader.checksum))
        };
        let (vocabulary, layers) = rayon::join(
            || pretrained.subwords().map(Vocabulary::new),
            || (0..depth).into_par_iter().with_max_len(1).map(load).collect::<Result<(Vec<_>, Vec<_>), Error>>(),
        );
        let ((layers, checksums), mut loader) = (layers?, pretrained.loader());
        checksums.iter().for_each(|checksum| loader.checksum.combine(checksum));
        let (positions, norm) = loader.positions()?;
        Ok(Self {
            description: description.clone(),
            config: pretrained.config.clone(),
            vocabulary: vocabulary?,
            positions,
            norm,
            layers,
            precision,
            checksum: loader.checksum.finalize(),
            centre: OnceLock::new(),
            origin: Origin::Pretrained(pretrained.into()),
        })
    }

    /// Loads an encoder that a model holds itself, and that [fits](Bundle::fits) the description.
    pub fn from_bundle(bundle: Arc<Bundle<'static>>, description: &Description, precision: Precision) -> Self {
        let layers =
            bundle.layers.par_iter().with_max_len(1).map(|it| Layer::new(it.map(Compact::to_matrix), precision));
        let (vocabulary, layers) = rayon::join(|| Vocabulary::new(bundle.subwords.clone()), || layers.collect());
        Self {
            description: description.clone(),
            config: bundle.config.clone(),
            vocabulary,
            positions: bundle.positions.to_matrix(),
            norm: bundle.norm.clone(),
            layers,
            precision,
            checksum: bundle.checksum,
            centre: OnceLock::new(),
            origin: Origin::Bundle(bundle),
        }
    }

    /// The folder that it was loaded from, if any.
    pub fn folder(&self) -> Option<&Path> {
        if let Origin::Pretrained(pretrained) = &self.origin { Some(&pretrained.folder) } else { None }
    }

    /// Which encoder it is, and which layers feed what.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Gives each layer that has none new adapters, which change nothing until they are trained.
    pub fn add_missing_adapters(&self, adapters: &mut Adapters, random: &mut Random) {
        adapters.cover_all_layers(&self.config, self.layers.len(), random);
    }

    /// The length of its vectors.
    pub fn width(&self) -> usize {
        self.positions.cols()
    }

    /// A checksum of the file's weights that are in use, but for the subwords' embeddings.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// Cuts a sentence into subwords.
    pub fn cut(&self, words: &[String]) -> Pieces {
        self.vocabulary.cut_all(words)
    }

    /// Encodes each sentence of words by itself, on all threads. `layers` count from 1 to its depth, ascending.
    pub fn encode(&self, sentences: &[&[String]], layers: &[usize]) -> Result<Vec<Encoding>, Error> {
        // Several translations of one source often follow each other.
        let (mut distinct, mut firsts) = (Vec::new(), FxHashMap::default());
        for (index, &words) in sentences.iter().enumerate() {
            distinct.extend((*firsts.entry(words).or_insert(index) == index).then_some(words));
        }
        let (mut new, mut all) = (self.encode_each(&distinct, layers)?.into_iter(), Vec::<Encoding>::new());
        for words in sentences {
            all.extend(all.get(firsts[words]).cloned().or_else(|| new.next()));
        }
        Ok(all)
    }

    fn encode_each(&self, sentences: &[&[String]], layers: &[usize]) -> Result<Vec<Encoding>, Error> {
        let pieces: Vec<Pieces> = sentences.par_iter().map(|words| self.cut(words)).collect();
        let sequences = self.sequences(pieces.iter());
        // Batches are made equal in size, since a small last one would read all the weights for a few rows.
        let rows = |sequence: &Sequence<'_>| sequence.subwords.len() + 2;
        let total: usize = sequences.iter().map(rows).sum();
        let (size, mut filled) = (total.div_ceil((total / BATCH_ROWS).max(1)), 0);
        let batches = sequences.split_inclusive(|sequence| {
            let before = filled;
            filled += rows(sequence);
            filled / size > before / size
        });
        let batches: Vec<_> = batches.collect();
        let outputs = batches.par_iter().map(|batch| {
            let (mut states, rows) = self.embed(batch, |id| self.embedding(id))?;
            let mut outputs = vec![Vec::new(); batch.len()];
            SCRATCH.with(|spare| {
                let mut scratch = spare.take().fitted(states.rows(), &self.config);
                for (layer, depth) in self.layers.iter().zip(1..) {
                    let heads = self.config.num_attention_heads.get();
                    states = layer.apply(std::mem::take(&mut states), &rows, heads, &mut scratch);
                    for ((sequence, rows), kept) in batch.iter().zip(&rows).zip(&mut outputs) {
                        kept.extend(
                            layers.contains(&depth).then(|| states.row_block(sequence.kept(rows.start)).to_vec()),
                        );
                    }
                }
                spare.set(scratch);
            });
            Ok(outputs)
        });
        let outputs: Vec<Vec<Vec<Vec<f32>>>> = outputs.collect::<Result<_, Error>>()?;

        let mut values = vec![vec![Vec::new(); layers.len()]; pieces.len()];
        for (sequence, window) in sequences.iter().zip(outputs.into_iter().flatten()) {
            for (all, kept) in values[sequence.sentence].iter_mut().zip(window) {
                if all.is_empty() { *all = kept } else { all.extend(kept) }
            }
        }
        let encodings = pieces.into_iter().zip(values).map(|(Pieces { word_of, .. }, layers)| {
            let layers =
                layers.into_iter().map(|values| Matrix::from_vec(word_of.len(), self.width(), values)).collect();
            Encoding { word_of, layers }
        });
        Ok(encodings.collect())
    }

    /// Each word's static embedding, centred and of length 1. Unlike the layers' vectors, it does not depend on the
    /// word's role in a sentence.
    pub fn directions(&self, words: &[String]) -> Result<Matrix, Error> {
        let mean = |ids: &[u32]| {
            let mut mean = vec![0.0; self.width()];
            ids.iter().try_for_each(|&id| {
                self.embedding(id).map(|row| add_scaled(&mut mean, 1.0 / ids.len() as f32, &row))
            })?;
            Ok::<_, Error>(mean)
        };
        let centre = match self.centre.get() {
            Some(centre) => centre,
            None => {
                let centre = mean(&Vec::from_iter((0..self.config.vocab_size as u32).step_by(CENTRE_STEP)))?;
                self.centre.get_or_init(|| centre)
            }
        };
        let mut directions = Matrix::zeros(words.len(), self.width());
        for at in 0..words.len() {
            let mut vector = mean(&self.cut(&words[at..=at]).ids)?;
            add_scaled(&mut vector, -1.0, centre);
            add_scaled(directions.row_mut(at), dot(&vector, &vector).sqrt().max(1e-6).recip(), &vector);
        }
        Ok(directions)
    }

    pub(crate) fn sequences<'a>(&self, sentences: impl Iterator<Item = &'a Pieces>) -> Vec<Sequence<'a>> {
        let sequences = sentences.enumerate().flat_map(|(sentence, Pieces { ids, .. })| {
            let windows = cover(ids.len(), self.positions.rows() - 2).into_iter();
            windows.map(move |window| Sequence { sentence, subwords: &ids[window.seen.clone()], window })
        });
        sequences.collect()
    }

    pub(crate) fn embedding(&self, id: u32) -> Result<Vec<f32>, Error> {
        match &self.origin {
            Origin::Pretrained(pretrained) => pretrained.embedding(id),
            Origin::Bundle(bundle) => {
                let mut row = Vec::with_capacity(self.width());
                bundle.embeddings.append_row(id as usize, &mut row);
                Ok(row)
            }
        }
    }

    /// The first layer's input, with the sequences end to end and each between its opening and closing piece, and
    /// the rows of each.
    pub(crate) fn embed<E>(
        &self,
        batch: &[Sequence<'_>],
        embedding: impl Fn(u32) -> Result<Vec<f32>, E>,
    ) -> Result<(Matrix, Vec<Range<usize>>), E> {
        let width = self.width();
        let (mut embedded, mut rows) = (Vec::new(), Vec::new());
        for Sequence { subwords, .. } in batch {
            let start = embedded.len() / width;
            let ids = [&[self.vocabulary.opening][..], subwords, &[self.vocabulary.closing]].concat();
            for (position, &id) in ids.iter().enumerate() {
                let mut row = embedding(id)?;
                add_scaled(&mut row, 1.0, self.positions.row(position));
                embedded.extend(row);
            }
            rows.push(start..start + ids.len());
        }
        Ok((self.norm.apply(Matrix::from_vec(embedded.len() / width, width, embedded)), rows))
    }
}
