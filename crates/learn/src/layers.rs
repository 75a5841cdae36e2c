//! The two layers that map rows one by one: from a vector, and from ids.

use birole_kernels::add_outer_products;
use serde::{Deserialize, Serialize};

use crate::{Matrix, Params, Random, Tape, Var, add_scaled, params::ParamId};

/// `x · weights + bias`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Linear {
    weights: ParamId,
    bias: ParamId,
}

impl Linear {
    /// Adds the layer's weights to `params`.
    pub fn new(params: &mut Params, inputs: usize, outputs: usize, random: &mut Random) -> Self {
        let weights = params.add(inputs, outputs, (inputs as f32).sqrt().recip(), random);
        Self { weights, bias: params.add(1, outputs, 0.0, random) }
    }

    /// Adds a trained layer to `params`. `weights` has a row for each output.
    pub fn from_weights(params: &mut Params, weights: &Matrix, bias: Vec<f32>) -> Self {
        Self { weights: params.push(weights.transposed()), bias: params.push(Matrix::from_vec(1, bias.len(), bias)) }
    }

    /// The inverse of [`Linear::from_weights`].
    pub fn to_weights(self, params: &Params) -> (Matrix, Vec<f32>) {
        (params.get(self.weights).transposed(), params.get(self.bias).data().to_vec())
    }

    /// Gives the layer one output for each of `sources`: a copy of that earlier output, or else one with no weights
    /// and a bias of `new_bias`.
    pub fn rearrange_outputs(self, params: &mut Params, sources: &[Option<usize>], new_bias: f32) {
        for (id, new) in [(self.weights, 0.0), (self.bias, new_bias)] {
            let old = params.get(id);
            let rows = (0..old.rows()).map(|row| old.row(row));
            let values = rows.flat_map(|row| sources.iter().map(move |source| source.map_or(new, |at| row[at])));
            params.set(id, Matrix::from_vec(old.rows(), sources.len(), values.collect()));
        }
    }

    /// Applies the layer to each row of `x`.
    pub fn apply(self, tape: &mut Tape<'_>, x: Var) -> Var {
        let (params, input_learns) = (tape.params, tape.learns(x));
        let value = params.packed(self.weights).apply_with_bias(tape.value(x), params.get(self.bias).data());
        tape.push(value, move |backward, gradient| {
            let input = backward.value(x).view();
            add_outer_products(backward.params.get_mut(self.weights), input, gradient.view(), params.precision());
            let bias = backward.params.get_mut(self.bias).data_mut();
            (0..gradient.rows()).for_each(|row| add_scaled(bias, 1.0, gradient.row(row)));
            if input_learns {
                params.packed_transposed(self.weights).add_to(backward.gradient(x).data_mut(), gradient.data());
            }
        })
    }
}

/// A learned vector for each id.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Embedding(ParamId);

impl Embedding {
    /// Adds vectors with values within `bound` of 0 to `params`.
    pub fn new(params: &mut Params, ids: usize, width: usize, bound: f32, random: &mut Random) -> Self {
        Self(params.add(ids, width, bound, random))
    }

    /// Adds vectors of zeros until it has `ids` of them.
    pub fn grow(self, params: &mut Params, ids: usize) {
        let (mut values, width) = (params.get(self.0).data().to_vec(), params.get(self.0).cols());
        values.resize(ids * width, 0.0);
        params.set(self.0, Matrix::from_vec(ids, width, values));
    }

    /// One row for each id.
    pub fn lookup(self, tape: &mut Tape<'_>, ids: impl IntoIterator<Item = usize>) -> Var {
        self.weighted_sums(tape, ids.into_iter().map(|id| [(id, 1.0)]).collect())
    }

    /// One row for each bag of ids and weights: the weighted sum of their vectors.
    pub fn weighted_sums<'p, B: AsRef<[(usize, f32)]> + 'p>(self, tape: &mut Tape<'p>, bags: Vec<B>) -> Var {
        let table = tape.params.get(self.0);
        let mut sums = Matrix::zeros(bags.len(), table.cols());
        for (row, bag) in bags.iter().enumerate() {
            bag.as_ref().iter().for_each(|&(id, weight)| add_scaled(sums.row_mut(row), weight, table.row(id)));
        }
        tape.push(sums, move |backward, gradient| {
            let table = backward.params.get_mut(self.0);
            for (row, bag) in bags.iter().enumerate() {
                bag.as_ref().iter().for_each(|&(id, weight)| add_scaled(table.row_mut(id), weight, gradient.row(row)));
            }
        })
    }
}
