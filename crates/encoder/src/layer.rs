//! One transformer layer, over sequences that lie end to end in one matrix.

use std::ops::Range;

use birole_learn::{Dense, Matrix, Norm, Precision, attend};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use crate::{
    Error,
    config::{Config, PROJECTIONS},
    weights::Weights,
};

/// Reads weights and sums them up in a checksum, by which a model knows the encoder that it was trained on.
pub(crate) struct Loader<'a> {
    weights: &'a Weights,
    config: &'a Config,
    pub(crate) checksum: crc32fast::Hasher,
}

/// A layer as the file has it.
pub(crate) struct Stored {
    /// The weights, with a row for each output, and the bias.
    pub(crate) projections: [(Matrix, Vec<f32>); PROJECTIONS],
    pub(crate) norms: [Norm; 2],
}

impl<'a> Loader<'a> {
    pub(crate) fn new(weights: &'a Weights, config: &'a Config) -> Self {
        Self { weights, config, checksum: crc32fast::Hasher::new() }
    }

    pub(crate) fn tensor(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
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

    pub(crate) fn norm(&mut self, name: &str) -> Result<Norm, Error> {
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
}

pub(crate) struct Layer {
    projections: [Dense; PROJECTIONS],
    norms: [Norm; 2],
}

impl Layer {
    pub(crate) fn new(Stored { projections, norms }: Stored, precision: Precision) -> Self {
        Self { projections: projections.map(|(weights, bias)| Dense::new(&weights, bias, precision)), norms }
    }

    pub(crate) fn apply(
        &self,
        mut x: Matrix,
        sequences: &[Range<usize>],
        heads: usize,
        scratch: &mut Scratch,
    ) -> Matrix {
        let [inputs, merge, expand, contract] = &self.projections;
        inputs.apply_into(&x, &mut scratch.inputs);
        merge.add_to(&mut x, &attend(&scratch.inputs, sequences, heads));
        let mut x = self.norms[0].apply(x);
        expand.apply_into(&x, &mut scratch.inner);
        contract.add_activated_to(&mut x, &mut scratch.inner, |row| Gelu {}.map_mut(row));
        self.norms[1].apply(x)
    }
}

/// Scratch buffers for a batch's two widest matrices, which all layers reuse.
pub(crate) struct Scratch {
    inputs: Matrix,
    inner: Matrix,
}

impl Scratch {
    pub(crate) fn new(rows: usize, config: &Config) -> Self {
        let [(_, inputs), _, (_, inner), _] = config.shapes();
        Self { inputs: Matrix::zeros(rows, inputs), inner: Matrix::zeros(rows, inner) }
    }
}
