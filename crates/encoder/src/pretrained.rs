//! A pretrained encoder's folder, laid out as on the model hub.

use std::path::{Path, PathBuf};

use birole_learn::{Matrix, Norm, add_scaled};

use crate::{
    Description, Error,
    config::Config,
    description::{CONFIG, TOKENIZER, WEIGHTS},
    layer::Stored,
    subwords::Table,
    weights::Weights,
};

/// Its open files.
pub(crate) struct Pretrained {
    pub(crate) folder: PathBuf,
    pub(crate) config: Config,
    is_roberta: bool,
    weights: Weights,
    /// Where the subwords' embeddings start in the weights file.
    embeddings: u64,
}

impl Pretrained {
    pub(crate) fn open(folder: &Path, description: &Description) -> Result<Self, Error> {
        let config = Config::open(&folder.join(CONFIG), &description.model_type)?;
        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let embeddings =
            weights.locate("embeddings.word_embeddings.weight", &[config.vocab_size, config.hidden_size])?;
        Ok(Self { folder: folder.into(), config, is_roberta: description.model_type != "bert", weights, embeddings })
    }

    pub(crate) fn subwords(&self) -> Result<Table, Error> {
        Table::open(&self.folder.join(TOKENIZER), self.config.vocab_size)
    }

    pub(crate) fn embedding(&self, id: u32) -> Result<Vec<f32>, Error> {
        self.weights.read(self.embeddings, id as usize * self.config.hidden_size, self.config.hidden_size)
    }

    pub(crate) fn loader(&self) -> Loader<'_> {
        let Self { weights, config, is_roberta, .. } = self;
        Loader { weights, config, is_roberta: *is_roberta, checksum: crc32fast::Hasher::new() }
    }
}

/// Reads weights and sums them up in a checksum, by which a model knows the encoder that it was trained on.
pub(crate) struct Loader<'a> {
    weights: &'a Weights,
    config: &'a Config,
    is_roberta: bool,
    pub(crate) checksum: crc32fast::Hasher,
}

impl Loader<'_> {
    fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let values = self.weights.read(self.weights.locate(name, shape)?, 0, shape.iter().product())?;
        self.checksum.update(bytemuck::cast_slice(&values));
        Ok(values)
    }

    /// The named layers as one, with their outputs side by side.
    fn projection(&mut self, names: &[String], (inputs, outputs): (usize, usize)) -> Result<(Matrix, Vec<f32>), Error> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(self.tensor(&format!("{name}.weight"), &[outputs / names.len(), inputs])?);
            bias.extend(self.tensor(&format!("{name}.bias"), &[outputs / names.len()])?);
        }
        Ok((Matrix::from_vec(outputs, inputs, weights), bias))
    }

    fn norm(&mut self, name: &str) -> Result<Norm, Error> {
        let (shape, epsilon) = ([self.config.hidden_size], self.config.layer_norm_eps);
        let scale = self.tensor(&format!("{name}.weight"), &shape)?;
        Ok(Norm { scale, bias: self.tensor(&format!("{name}.bias"), &shape)?, epsilon })
    }

    pub(crate) fn layer(&mut self, index: usize) -> Result<Stored, Error> {
        let (name, shapes) = (|part: &str| format!("encoder.layer.{index}.{part}"), self.config.shapes());
        let inputs = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        let inputs = self.projection(&inputs, shapes[0])?;
        let merge = self.projection(&[name("attention.output.dense")], shapes[1])?;
        let attention_norm = self.norm(&name("attention.output.LayerNorm"))?;
        let expand = self.projection(&[name("intermediate.dense")], shapes[2])?;
        let contract = self.projection(&[name("output.dense")], shapes[3])?;
        let norms = [attention_norm, self.norm(&name("output.LayerNorm"))?];
        Ok(Stored { projections: [inputs, merge, expand, contract], norms })
    }

    /// The embedding of each position from the first, with the first token type's added; and the norm after them.
    pub(crate) fn positions(&mut self) -> Result<(Matrix, Norm), Error> {
        let (count, width) = (self.config.max_position_embeddings, self.config.hidden_size);
        // RoBERTa has one token type, and numbers its positions from after the padding id.
        let (first, types) = if self.is_roberta { (2, 1) } else { (0, 2) };
        let mut positions = self.tensor("embeddings.position_embeddings.weight", &[count, width])?;
        let token_types = self.tensor("embeddings.token_type_embeddings.weight", &[types, width])?;
        positions.chunks_exact_mut(width).for_each(|row| add_scaled(row, 1.0, &token_types));
        let positions = Matrix::from_vec(count - first, width, positions.split_off(first * width));
        Ok((positions, self.norm("embeddings.LayerNorm")?))
    }
}
