//! A network's weights and their gradients, apart from the layers that name them.

use std::sync::OnceLock;

use half::{f16, slice::HalfFloatSliceExt, vec::HalfFloatVecExt};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{Compact, Dense, Matrix, Precision, Random, dot};

/// Names one matrix of a [`Params`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ParamId(usize);

impl ParamId {
    pub(crate) fn after(self, count: usize) -> Self {
        Self(self.0 + count)
    }
}

/// A narrower matrix stays at half precision even among compact ones.
const LEAST_COMPACT_COLUMNS: usize = 16;

/// All the weights of one network. They serialise at half precision, or in 8 bits once they are made compact.
pub struct Params {
    all: Vec<Param>,
    precision: Precision,
    is_compact: bool,
}

struct Param {
    value: Matrix,
    /// The matrix and its transpose, laid out for multiplying when first needed.
    packed: [OnceLock<Dense>; 2],
    /// Which of the two were needed before the matrix last changed.
    was_packed: [bool; 2],
}

impl From<Matrix> for Param {
    fn from(value: Matrix) -> Self {
        Self { value, packed: Default::default(), was_packed: [false; 2] }
    }
}

impl Params {
    /// Adds a matrix of values drawn evenly from `-bound..=bound`.
    pub(crate) fn add(&mut self, rows: usize, cols: usize, bound: f32, random: &mut Random) -> ParamId {
        let data = (0..rows * cols).map(|_| random.random_range(-bound..=bound)).collect();
        self.push(Matrix::from_vec(rows, cols, data))
    }

    pub(crate) fn push(&mut self, value: Matrix) -> ParamId {
        self.all.push(value.into());
        ParamId(self.all.len() - 1)
    }

    pub(crate) fn get(&self, id: ParamId) -> &Matrix {
        &self.all[id.0].value
    }

    pub(crate) fn set(&mut self, id: ParamId, value: Matrix) {
        self.all[id.0] = value.into();
    }

    pub(crate) fn shape(&self, id: ParamId) -> Option<(usize, usize)> {
        self.all.get(id.0).map(|param| (param.value.rows(), param.value.cols()))
    }

    /// The layer that multiplies by a matrix.
    pub(crate) fn packed(&self, id: ParamId) -> &Dense {
        self.all[id.0].packed[0].get_or_init(|| Dense::from_view(self.get(id).view(), self.precision))
    }

    pub(crate) fn packed_transposed(&self, id: ParamId) -> &Dense {
        self.all[id.0].packed[1].get_or_init(|| Dense::from_view(self.get(id).view().transposed(), self.precision))
    }

    /// Lays out again, on all threads, what was needed before the matrices changed. Otherwise the threads that share a
    /// batch would wait for each other at every layer.
    pub(crate) fn repack(&self) {
        self.all.par_iter().enumerate().with_max_len(1).for_each(|(index, Param { was_packed, .. })| {
            was_packed[0].then(|| self.packed(ParamId(index)));
            was_packed[1].then(|| self.packed_transposed(ParamId(index)));
        });
    }

    /// The numbers that its layers multiply in.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Changes those. They are not stored, and start as 32 bits.
    pub fn set_precision(&mut self, precision: Precision) {
        self.precision = precision;
        self.all.iter_mut().for_each(|param| param.packed = Default::default());
    }

    /// Has it serialise in 8 bits, until it learns again.
    pub fn make_compact(&mut self) {
        self.is_compact = true;
    }

    /// The matrices, in the order that they were added.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Matrix> + ExactSizeIterator {
        self.all.iter().map(|param| &param.value)
    }

    /// Replaces all the matrices.
    pub fn set_values(&mut self, values: Vec<Matrix>) {
        (self.all, self.is_compact) = (values.into_iter().map(Param::from).collect(), false);
    }

    /// The matrices, to change; their packed forms are dropped.
    pub(crate) fn values_mut(&mut self) -> Vec<&mut Matrix> {
        self.is_compact = false;
        let values = self.all.iter_mut().map(|param| {
            param.was_packed = param.packed.each_mut().map(|packed| packed.take().is_some());
            &mut param.value
        });
        values.collect()
    }

    pub(crate) fn zeros(&self) -> Vec<Matrix> {
        self.values().map(|value| Matrix::zeros(value.rows(), value.cols())).collect()
    }
}

impl Default for Params {
    fn default() -> Self {
        Self { all: Vec::new(), precision: Precision::F32, is_compact: false }
    }
}

impl FromIterator<Matrix> for Params {
    fn from_iter<I: IntoIterator<Item = Matrix>>(values: I) -> Self {
        Self { all: values.into_iter().map(Param::from).collect(), ..Self::default() }
    }
}

impl Clone for Params {
    fn clone(&self) -> Self {
        Self { precision: self.precision, is_compact: self.is_compact, ..self.values().cloned().collect() }
    }
}

/// Rows, columns and pairs of bytes. Those are a half-precision number for each value, or if they are fewer, each row's
/// scale in 32 bits and then a byte for each value.
type Stored = (usize, usize, Vec<[u8; 2]>);

fn store(value: &Matrix, is_compact: bool) -> Stored {
    let (rows, cols) = (value.rows(), value.cols());
    if is_compact && rows > 1 && cols >= LEAST_COMPACT_COLUMNS {
        let Compact { scales, bytes, .. } = Compact::in_8_bits(value);
        let padded = Vec::from_iter(scales.into_iter().flat_map(f32::to_le_bytes).chain(bytes.into_owned()).chain([0]));
        return (rows, cols, padded.as_chunks().0.to_vec());
    }
    (rows, cols, Vec::<f16>::from_f32_slice(value.data()).into_iter().map(f16::to_le_bytes).collect())
}

/// The matrix and whether it was compact, if the bytes fill it.
fn restore((rows, cols, pairs): Stored) -> Option<(Matrix, bool)> {
    let count = rows.checked_mul(cols)?;
    if pairs.len() == count {
        let halves: Vec<f16> = pairs.into_iter().map(f16::from_le_bytes).collect();
        return Some((Matrix::from_vec(rows, cols, halves.to_f32_vec()), false));
    }
    let (scales, bytes) = pairs.as_flattened().split_at_checked(rows.checked_mul(size_of::<f32>())?)?;
    let scales = scales.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let compact = Compact { cols, is_halved: false, scales, bytes: bytes.get(..count)?.into() };
    (bytes.len() <= count + 1).then(|| (compact.to_matrix(), true))
}

impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.values().map(|value| store(value, self.is_compact)))
    }
}

impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restored: Option<(Vec<Matrix>, Vec<bool>)> =
            Vec::<Stored>::deserialize(deserializer)?.into_iter().map(restore).collect();
        let (values, compact) = restored.ok_or_else(|| D::Error::custom("a matrix's values do not fill it"))?;
        Ok(Self { is_compact: compact.contains(&true), ..values.into_iter().collect() })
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
        self.0.par_iter_mut().zip(sources).with_max_len(1).for_each(|(sum, sources)| {
            for source in sources {
                sum.add(source);
                source.data_mut().fill(0.0);
            }
        });
    }

    pub(crate) fn norm(&self) -> f32 {
        let squares: Vec<f32> = self.0.par_iter().map(|matrix| dot(matrix.data(), matrix.data())).collect();
        squares.into_iter().sum::<f32>().sqrt()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn compact_weights_take_half_the_room_and_come_back_nearly_the_same() {
        let (mut params, mut random) = (Params::default(), Random::seed_from_u64(0));
        for (rows, cols) in [(33, 101), (1, 101), (5, 4)] {
            params.add(rows, cols, 1.0, &mut random);
        }
        let halves = postcard::to_stdvec(&params).unwrap();
        params.make_compact();
        let bytes = postcard::to_stdvec(&params).unwrap();
        assert!(bytes.len() * 100 < halves.len() * 55);
        let restored: Params = postcard::from_bytes(&bytes).unwrap();
        let values = |params: &Params| Vec::from_iter(params.values().flat_map(Matrix::data).copied());
        assert!(values(&restored).iter().zip(values(&params)).all(|(a, b)| (a - b).abs() <= 0.5 / 127.0));
        assert_eq!(postcard::to_stdvec(&restored).unwrap().len(), bytes.len());
    }
}
