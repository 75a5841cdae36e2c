//! Layer normalisation, with weights that are frozen or that learn.

use std::sync::Arc;

use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};
use serde::{Deserialize, Serialize};

use crate::{Matrix, Params, Tape, Var, add_scaled, dot, params::ParamId};

/// Layer normalisation.
#[derive(Clone, Serialize, Deserialize)]
pub struct Norm {
    /// What each dimension is multiplied by, once the row has mean 0 and variance 1.
    pub scale: Vec<f32>,
    /// What is then added to it.
    pub bias: Vec<f32>,
    /// What is added to the variance.
    pub epsilon: f32,
}

impl Norm {
    /// Applies the layer to each row of `x`.
    pub fn apply(&self, mut x: Matrix) -> Matrix {
        for row in x.data_mut().chunks_exact_mut(self.scale.len()) {
            let (pre_scale_bias, scale) = self.moments(row);
            let (element_scale, element_bias) = (Some(&self.scale[..]), Some(&self.bias[..]));
            let options = NormalizeOptions { pre_scale_bias, scale, element_scale, bias: 0.0, element_bias };
            Normalize::new_mut(row, options).dispatch();
        }
        x
    }

    /// The mean, and one over the standard deviation.
    fn moments(&self, row: &[f32]) -> (f32, f32) {
        let mean = Sum::new(row).dispatch() / row.len() as f32;
        let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
        (mean, (variance + self.epsilon).sqrt().recip())
    }

    /// Turns the gradient of the output into that of `input`, and adds that of the scale to `scale_gradient`, which may
    /// be empty.
    fn backward(&self, input: &Matrix, gradient: &mut Matrix, scale_gradient: &mut [f32]) {
        let width = self.scale.len() as f32;
        for row in 0..input.rows() {
            let (values, gradient) = (input.row(row), gradient.row_mut(row));
            let (mean, factor) = self.moments(values);
            for ((sum, gradient), value) in scale_gradient.iter_mut().zip(&*gradient).zip(values) {
                *sum += gradient * (value - mean) * factor;
            }
            gradient.iter_mut().zip(&self.scale).for_each(|(gradient, scale)| *gradient *= scale * factor);
            let shift = Sum::new(gradient).dispatch() / width;
            let slope = (dot(gradient, values) / width - shift * mean) * factor * factor;
            gradient.iter_mut().zip(values).for_each(|(it, value)| *it -= shift + slope * (value - mean));
        }
    }
}

impl Tape<'_> {
    /// Applies `norm` to each row of `x`.
    pub fn normalise(&mut self, x: Var, norm: &Arc<Norm>) -> Var {
        let norm = norm.clone();
        self.push(norm.apply(self.value(x).clone()), move |backward, mut gradient| {
            norm.backward(backward.value(x), &mut gradient, &mut []);
            backward.add(x, gradient);
        })
    }
}

/// A [`Norm`] whose scale and bias learn.
#[derive(Clone, Copy)]
pub struct LearntNorm {
    scale: ParamId,
    bias: ParamId,
    epsilon: f32,
}

impl LearntNorm {
    /// Adds the weights of `start` to `params`.
    pub fn new(params: &mut Params, start: Norm) -> Self {
        let [scale, bias] = [start.scale, start.bias].map(|row| params.push(Matrix::from_vec(1, row.len(), row)));
        Self { scale, bias, epsilon: start.epsilon }
    }

    /// What it has learnt so far.
    pub fn to_norm(self, params: &Params) -> Norm {
        let [scale, bias] = [self.scale, self.bias].map(|id| params.get(id).data().to_vec());
        Norm { scale, bias, epsilon: self.epsilon }
    }

    /// Applies the layer to each row of `x`.
    pub fn apply(self, tape: &mut Tape<'_>, x: Var) -> Var {
        let norm = self.to_norm(tape.params);
        tape.push(norm.apply(tape.value(x).clone()), move |backward, mut gradient| {
            let bias = backward.params.get_mut(self.bias).data_mut();
            (0..gradient.rows()).for_each(|row| add_scaled(bias, 1.0, gradient.row(row)));
            norm.backward(backward.value(x), &mut gradient, backward.params.get_mut(self.scale).data_mut());
            backward.add(x, gradient);
        })
    }
}
