//! A network's weights and their gradients, apart from the layers that name them.

use std::sync::OnceLock;

use half::{f16, slice::HalfFloatSliceExt, vec::HalfFloatVecExt};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Matrix, Packed, Random, dot};

/// Names one matrix of a [`Params`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ParamId(usize);

impl ParamId {
    pub(crate) fn after(self, count: usize) -> Self {
        Self(self.0 + count)
    }
}

/// All the weights of one network. They serialise at half precision.
#[derive(Default)]
pub struct Params(Vec<Param>);

struct Param {
    value: Matrix,
    packed: OnceLock<Packed>,
    packed_transposed: OnceLock<Packed>,
}

impl From<Matrix> for Param {
    fn from(value: Matrix) -> Self {
        Self { value, packed: OnceLock::new(), packed_transposed: OnceLock::new() }
    }
}

impl Params {
    /// Adds a matrix of values drawn evenly from `-bound..=bound`.
    pub(crate) fn add(&mut self, rows: usize, cols: usize, bound: f32, random: &mut Random) -> ParamId {
        let data = (0..rows * cols).map(|_| random.random_range(-bound..=bound)).collect();
        self.0.push(Matrix::from_vec(rows, cols, data).into());
        ParamId(self.0.len() - 1)
    }

    pub(crate) fn get(&self, id: ParamId) -> &Matrix {
        &self.0[id.0].value
    }

    pub(crate) fn set(&mut self, id: ParamId, value: Matrix) {
        self.0[id.0] = value.into();
    }

    pub(crate) fn shape(&self, id: ParamId) -> Option<(usize, usize)> {
        self.0.get(id.0).map(|param| (param.value.rows(), param.value.cols()))
    }

    pub(crate) fn packed(&self, id: ParamId) -> &Packed {
        self.0[id.0].packed.get_or_init(|| self.get(id).view().pack())
    }

    pub(crate) fn packed_transposed(&self, id: ParamId) -> &Packed {
        self.0[id.0].packed_transposed.get_or_init(|| self.get(id).view().transposed().pack())
    }

    /// The matrices, in the order that they were added.
    pub fn values(&self) -> impl Iterator<Item = &Matrix> {
        self.0.iter().map(|param| &param.value)
    }

    /// The matrices, to change; their packed forms are dropped.
    pub(crate) fn values_mut(&mut self) -> Vec<&mut Matrix> {
        let values = self.0.iter_mut().map(|param| {
            param.packed.take();
            param.packed_transposed.take();
            &mut param.value
        });
        values.collect()
    }

    pub(crate) fn zeros(&self) -> Vec<Matrix> {
        self.values().map(|value| Matrix::zeros(value.rows(), value.cols())).collect()
    }
}

impl FromIterator<Matrix> for Params {
    fn from_iter<I: IntoIterator<Item = Matrix>>(values: I) -> Self {
        Self(values.into_iter().map(Param::from).collect())
    }
}

impl Clone for Params {
    fn clone(&self) -> Self {
        self.values().cloned().collect()
    }
}

/// Rows, columns and values.
type Stored = (usize, usize, Vec<HalfBytes>);
type HalfBytes = [u8; 2];

impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|Param { value, .. }| -> Stored {
            let halves = Vec::<f16>::from_f32_slice(value.data());
            (value.rows(), value.cols(), halves.into_iter().map(f16::to_le_bytes).collect())
        }))
    }
}

impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let matrices = Vec::<Stored>::deserialize(deserializer)?.into_iter().map(|(rows, cols, bytes)| {
            if rows.checked_mul(cols) != Some(bytes.len()) {
                return Err(D::Error::custom("a matrix's values do not fill it"));
            }
            let halves: Vec<f16> = bytes.into_iter().map(f16::from_le_bytes).collect();
            Ok(Matrix::from_vec(rows, cols, halves.to_f32_vec()))
        });
        matrices.collect()
    }
}

/// The gradient of a loss with respect to each matrix of a [`Params`].
#[derive(Clone)]
pub struct Gradients(pub(crate) Vec<Matrix>);

impl Gradients {
    /// Zeros, shaped like `params`.
    pub fn new(params: &Params) -> Self {
        Self(params.zeros())
    }

    pub(crate) fn get_mut(&mut self, id: ParamId) -> &mut Matrix {
        &mut self.0[id.0]
    }

    /// Moves each of `others` into `self`, leaving them at zero.
    pub fn absorb(&mut self, others: &mut [Self]) {
        let mut sources: Vec<Vec<&mut Matrix>> = self.0.iter().map(|_| Vec::new()).collect();
        for other in others {
            sources.iter_mut().zip(&mut other.0).for_each(|(sources, matrix)| sources.push(matrix));
        }
        self.0.par_iter_mut().zip(sources).for_each(|(sum, sources)| {
            for source in sources {
                sum.add(source);
                source.data_mut().fill(0.0);
            }
        });
    }

    pub(crate) fn norm(&self) -> f32 {
        self.0.iter().map(|matrix| dot(matrix.data(), matrix.data())).sum::<f32>().sqrt()
    }
}
