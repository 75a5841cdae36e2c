//! One transformer layer, over sequences that lie end to end in one matrix.

use std::ops::Range;

use birole_learn::{Matrix, Packed, softmax};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use crate::{Error, encoder::Config, weights::Weights};

/// Reads weights and sums them up in a checksum, by which a model knows the encoder that it was trained on.
pub(crate) struct Loader<'a> {
    pub(crate) weights: &'a Weights,
    pub(crate) config: &'a Config,
    pub(crate) checksum: crc32fast::Hasher,
}

impl Loader<'_> {
    fn note(&mut self, values: &[f32]) {
        self.checksum.update(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>());
    }

    pub(crate) fn matrix(&mut self, name: &str, rows: usize, cols: usize) -> Result<Matrix, Error> {
        self.weights.matrix(name, rows, cols).inspect(|matrix| self.note(matrix.data()))
    }

    fn vector(&mut self, name: &str, length: usize) -> Result<Vec<f32>, Error> {
        self.weights.vector(name, length).inspect(|vector| self.note(vector))
    }

    fn dense(&mut self, name: &str, inputs: usize, outputs: usize) -> Result<Dense, Error> {
        let weights = self.matrix(&format!("{name}.weight"), outputs, inputs)?.view().transposed().pack();
        Ok(Dense { weights, bias: self.vector(&format!("{name}.bias"), outputs)? })
    }

    pub(crate) fn norm(&mut self, name: &str) -> Result<Norm, Error> {
        let width = self.config.hidden_size;
        let (scale, bias) =
            (self.vector(&format!("{name}.weight"), width)?, self.vector(&format!("{name}.bias"), width)?);
        Ok(Norm { scale, bias, epsilon: self.config.layer_norm_eps })
    }

    pub(crate) fn layer(&mut self, index: usize) -> Result<Layer, Error> {
        let (width, inner) = (self.config.hidden_size, self.config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{index}.{part}");
        Ok(Layer {
            heads: self.config.num_attention_heads.get(),
            query: self.dense(&name("attention.self.query"), width, width)?,
            key: self.dense(&name("attention.self.key"), width, width)?,
            value: self.dense(&name("attention.self.value"), width, width)?,
            merge: self.dense(&name("attention.output.dense"), width, width)?,
            attention_norm: self.norm(&name("attention.output.LayerNorm"))?,
            expand: self.dense(&name("intermediate.dense"), width, inner)?,
            contract: self.dense(&name("output.dense"), inner, width)?,
            output_norm: self.norm(&name("output.LayerNorm"))?,
        })
    }
}

struct Dense {
    weights: Packed,
    bias: Vec<f32>,
}

impl Dense {
    fn apply(&self, x: &Matrix) -> Matrix {
        x.view().times_packed(&self.weights, Some(&self.bias))
    }
}

pub(crate) struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(crate) fn apply(&self, mut x: Matrix) -> Matrix {
        let width = x.cols();
        for row in x.data_mut().chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        x
    }
}

pub(crate) struct Layer {
    heads: usize,
    query: Dense,
    key: Dense,
    value: Dense,
    merge: Dense,
    attention_norm: Norm,
    expand: Dense,
    contract: Dense,
    output_norm: Norm,
}

impl Layer {
    pub(crate) fn apply(&self, x: &Matrix, sequences: &[Range<usize>]) -> Matrix {
        let mut attended = self.merge.apply(&self.attend(x, sequences));
        attended.add(x);
        let attended = self.attention_norm.apply(attended);
        let mut inner = self.expand.apply(&attended);
        Gelu {}.map_mut(inner.data_mut());
        let mut output = self.contract.apply(&inner);
        output.add(&attended);
        self.output_norm.apply(output)
    }

    fn attend(&self, x: &Matrix, sequences: &[Range<usize>]) -> Matrix {
        let width = x.cols() / self.heads;
        let [mut queries, keys, values] = [&self.query, &self.key, &self.value].map(|dense| dense.apply(x));
        let scale = (width as f32).sqrt().recip();
        queries.data_mut().iter_mut().for_each(|query| *query *= scale);
        let mut output = Matrix::zeros(x.rows(), x.cols());
        for (rows, head) in sequences.iter().flat_map(|rows| (0..self.heads).map(move |head| (rows, head))) {
            let cols = head * width..(head + 1) * width;
            let [queries, keys, values] = [&queries, &keys, &values].map(|all| all.block(rows.clone(), cols.clone()));
            let mut attention = queries.times(keys.transposed());
            attention.data_mut().chunks_exact_mut(rows.len()).for_each(softmax);
            let mixed = attention.view().times(values);
            rows.clone()
                .enumerate()
                .for_each(|(from, to)| output.row_mut(to)[cols.clone()].copy_from_slice(mixed.row(from)));
        }
        output
    }
}
