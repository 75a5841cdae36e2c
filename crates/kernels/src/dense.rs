//! A linear layer whose weights do not change, in 8 or 32 bits.

use crate::{
    Matrix, View,
    int8::{self, Start},
    matrix::Packed,
};

/// The numbers that the encoder multiplies in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// Integers of 8 bits, which are about three times as fast.
    #[default]
    Int8,
    /// Floating point numbers of 32 bits.
    F32,
}

impl Precision {
    /// Each with the name that users know it by.
    pub const NAMED: [(&str, Self); 2] = [("int8", Self::Int8), ("f32", Self::F32)];
}

/// `x · weightsᵀ + bias`.
pub struct Dense {
    weights: Weights,
    inputs: usize,
    outputs: usize,
    bias: Vec<f32>,
}

enum Weights {
    Int8(int8::Weights),
    F32(Packed),
}

impl Dense {
    /// `weights` has a row for each output. The bias may be empty.
    pub fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        Self { bias, ..Self::from_view(weights.view().transposed(), precision) }
    }

    /// `x · weights`, with no bias.
    pub fn from_view(weights: View<'_>, precision: Precision) -> Self {
        let [inputs, outputs] = weights.shape;
        let weights = match precision {
            Precision::Int8 => Weights::Int8(int8::Weights::new(weights.transposed())),
            Precision::F32 => Weights::F32(weights.pack()),
        };
        Self { weights, inputs, outputs, bias: Vec::new() }
    }

    /// Applies the layer to each row of `x`.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        self.apply_with_bias(x, &self.bias)
    }

    /// The same with another bias.
    pub fn apply_with_bias(&self, x: &Matrix, bias: &[f32]) -> Matrix {
        let mut out = Matrix::zeros(x.rows(), self.outputs);
        self.multiply(x.data(), Start { kept: false, bias }, out.data_mut());
        out
    }

    /// [`Dense::apply`], into a matrix of the right shape.
    pub fn apply_into(&self, x: &Matrix, out: &mut Matrix) {
        self.multiply(x.data(), Start { kept: false, bias: &self.bias }, out.data_mut());
    }

    /// Adds the layer's output for the rows of `x` to those of `sum`.
    pub fn add_to(&self, sum: &mut [f32], x: &[f32]) {
        self.multiply(x, Start { kept: true, bias: &self.bias }, sum);
    }

    /// The same, after `activate` has changed each row of `x`, which is then rounded while it is in the cache.
    pub fn add_activated_to(&self, sum: &mut Matrix, x: &mut Matrix, activate: impl Fn(&mut [f32])) {
        let rows = x.data_mut().chunks_exact_mut(self.inputs).map(|row| {
            activate(row);
            &*row
        });
        if let Weights::Int8(weights) = &self.weights {
            return weights.multiply_rows(rows, Start { kept: true, bias: &self.bias }, sum.data_mut());
        }
        rows.for_each(drop);
        self.add_to(sum.data_mut(), x.data());
    }

    fn multiply(&self, x: &[f32], start: Start<'_>, out: &mut [f32]) {
        match &self.weights {
            Weights::Int8(weights) => weights.multiply_rows(x.chunks_exact(self.inputs), start, out),
            Weights::F32(weights) => {
                start.fill(out, self.outputs);
                View::of_rows(x, [x.len() / self.inputs, self.inputs]).add_times_packed(weights, out);
            }
        }
    }
}

/// `sum += leftᵀ · right`, which is a linear layer's gradient for its inputs and the gradients of its outputs.
pub fn add_outer_products(sum: &mut Matrix, left: View<'_>, right: View<'_>, precision: Precision) {
    /// Fewer rows would be mostly padding in 8 bits.
    const LEAST_ROWS: usize = 64;
    if precision == Precision::F32 || left.shape[0] < LEAST_ROWS {
        left.transposed().add_times(right, sum.data_mut());
    } else {
        int8::Weights::new(right.transposed()).add_to(sum.data_mut(), left.transposed());
    }
}
