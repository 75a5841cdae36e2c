//! A whole encoder that is small enough to be one of a model's files: the first layers of a pretrained one in 8 bits,
//! and some of its subwords in 4.

use std::{collections::BTreeSet, path::Path};

use birole_learn::{Compact, Matrix, Norm, add_scaled};
use serde::{Deserialize, Serialize};

use crate::{
    Description, Error,
    config::Config,
    layer::Stored,
    pretrained::Pretrained,
    subwords::{Table, Vocabulary},
    windows::LONGEST_WHOLE,
};

/// How many subwords are kept, unless more are in use.
const SUBWORDS: usize = 44_000;

/// An encoder with all that it needs. Deserialised, it borrows its weights, so a built-in one is never copied.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bundle<'a> {
    pub(crate) config: Config,
    /// The checksum of the pretrained weights that it started from.
    pub(crate) checksum: u32,
    pub(crate) subwords: Table,
    /// Less their mean, which the positions hold in their place.
    #[serde(borrow)]
    pub(crate) embeddings: Compact<'a>,
    pub(crate) positions: Compact<'a>,
    pub(crate) norm: Norm,
    pub(crate) layers: Vec<Stored<Compact<'a>>>,
}

impl Bundle<'_> {
    /// Cuts down the pretrained encoder in `folder`. It keeps each single character, each subword of the `words`, and as
    /// room allows the commonest others that are `wanted`.
    pub fn from_pretrained<'a>(
        folder: &Path,
        description: &Description,
        words: impl IntoIterator<Item = &'a str>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let bundle = Pretrained::open(folder, description).and_then(|pretrained| {
            let table = pretrained.subwords()?;
            let ids = choose(&table, words, wanted);
            Self::with_subwords(&pretrained, description.depth, table.pruned(&ids), &ids)
        });
        bundle.map_err(|error| error.of(&description.repository))
    }

    fn with_subwords(pretrained: &Pretrained, depth: usize, subwords: Table, ids: &[u32]) -> Result<Self, Error> {
        let (mut loader, width) = (pretrained.loader(), pretrained.config.hidden_size);
        let layers = (0..depth).map(|index| Ok(loader.layer(index)?.map(Compact::in_8_bits)));
        let layers = layers.collect::<Result<_, Error>>()?;
        let (positions, norm) = loader.positions()?;
        let mut positions = positions.gather(&Vec::from_iter(0..positions.rows().min(LONGEST_WHOLE + 2)));

        let mut rows = ids.iter().map(|&id| pretrained.embedding(id)).collect::<Result<Vec<_>, _>>()?;
        let mut mean = vec![0.0; width];
        rows.iter().for_each(|row| add_scaled(&mut mean, (ids.len() as f32).recip(), row));
        rows.iter_mut().for_each(|row| add_scaled(row, -1.0, &mean));
        positions.data_mut().chunks_exact_mut(width).for_each(|row| add_scaled(row, 1.0, &mean));

        let mut config = pretrained.config.clone();
        (config.vocab_size, config.max_position_embeddings) = (ids.len(), positions.rows());
        let embeddings = Compact::in_4_bits(&Matrix::from_vec(ids.len(), width, rows.concat()));
        let (positions, checksum) = (Compact::in_8_bits(&positions), loader.checksum.finalize());
        Ok(Self { config, checksum, subwords, embeddings, positions, norm, layers })
    }

    /// The same, borrowing nothing.
    pub fn into_owned(self) -> Bundle<'static> {
        let Self { config, checksum, subwords, embeddings, positions, norm, layers } = self;
        let layers = layers.iter().map(|layer| layer.map(Compact::to_owned)).collect();
        Bundle {
            config,
            checksum,
            subwords,
            embeddings: embeddings.to_owned(),
            positions: positions.to_owned(),
            norm,
            layers,
        }
    }

    /// Whether its parts fit each other, and it is as deep as `description` says.
    pub fn fits(&self, description: &Description) -> bool {
        let Config { hidden_size: width, vocab_size, max_position_embeddings, .. } = self.config;
        let norm_fits = |norm: &Norm| norm.scale.len() == width && norm.bias.len() == width;
        let layer_fits = |Stored { projections, norms }: &Stored<Compact<'_>>| {
            let mut projections = projections.iter().zip(self.config.shapes());
            norms.iter().all(norm_fits)
                && projections
                    .all(|((it, bias), (inputs, outputs))| it.has_shape(outputs, inputs) && bias.len() == outputs)
        };
        self.config.is_usable()
            && (self.subwords.pieces.len(), self.layers.len()) == (vocab_size, description.depth)
            && self.subwords.lacks().is_none()
            && self.embeddings.has_shape(vocab_size, width)
            && self.positions.has_shape(max_position_embeddings, width)
            && norm_fits(&self.norm)
            && self.layers.iter().all(layer_fits)
    }
}

/// The ids of the subwords to keep, ascending. Since all those of the `words` are among them, the words are cut as before.
fn choose<'a>(table: &Table, words: impl IntoIterator<Item = &'a str>, wanted: impl Fn(&str) -> bool) -> Vec<u32> {
    let (vocabulary, pieces) = (Vocabulary::new(table.clone()), || table.pieces.iter().zip(0..));
    let mut kept = BTreeSet::from_iter(words.into_iter().flat_map(|word| vocabulary.cut(word)));
    kept.extend(pieces().filter(|((piece, _), _)| Table::is_essential(piece)).map(|(_, id)| id));
    let others = pieces().filter(|((piece, _), id)| !kept.contains(id) && wanted(piece.trim_start_matches('▁')));
    let mut others = Vec::from_iter(others);
    others.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
    kept.extend(others.into_iter().take(SUBWORDS.saturating_sub(kept.len())).map(|(_, id)| id));
    kept.into_iter().collect()
}
