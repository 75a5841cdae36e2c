//! A linear layer whose weights do not change, in 8 or 32 bits.

use crate::{
    Matrix, Packed,
    int8::{self, INPUT_LIMIT, Rounded, Start},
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
    bias: Vec<f32>,
}

enum Weights {
    Int8(int8::Weights),
    F32(Packed),
}

impl Dense {
    /// `weights` has a row for each output.
    pub fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        let weights = match precision {
            Precision::Int8 => Weights::Int8(int8::Weights::new(weights)),
            Precision::F32 => Weights::F32(weights.view().transposed().pack()),
        };
        Self { weights, bias }
    }

    /// Applies the layer to each row of `x`.
    pub fn apply(&self, x: &Matrix) -> Matrix {
        let mut out = Matrix::zeros(x.rows(), self.bias.len());
        self.apply_into(x, &mut out);
        out
    }

    /// The same, into a matrix of the right shape.
    pub fn apply_into(&self, x: &Matrix, out: &mut Matrix) {
        self.matmul(x, false, out);
    }

    /// Adds the layer's output for `x` to `sum`.
    pub fn add_to(&self, sum: &mut Matrix, x: &Matrix) {
        self.matmul(x, true, sum);
    }

    /// The same, after `activate` has changed each row of `x`, which is then rounded while it is in the cache.
    pub fn add_activated_to(&self, sum: &mut Matrix, x: &mut Matrix, activate: impl Fn(&mut [f32])) {
        let width = x.cols();
        let rows = x.data_mut().chunks_exact_mut(width).map(|row| {
            activate(row);
            &*row
        });
        if let Weights::Int8(weights) = &self.weights {
            let input = Rounded::of_rows(rows, width, INPUT_LIMIT);
            return weights.matmul(input, Start { kept: true, bias: &self.bias }, sum);
        }
        rows.for_each(drop);
        self.add_to(sum, x);
    }

    fn matmul(&self, x: &Matrix, kept: bool, out: &mut Matrix) {
        let start = Start { kept, bias: &self.bias };
        match &self.weights {
            Weights::Int8(weights) => weights.matmul(Rounded::new(x, INPUT_LIMIT), start, out),
            Weights::F32(weights) => {
                start.fill(out);
                x.view().add_times_packed(weights, out.data_mut());
            }
        }
    }
}
