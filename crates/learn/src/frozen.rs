//! Layers whose weights do not learn, and low-rank adapters (Hu et al. 2022) that learn beside them.

use std::sync::Arc;

use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};
use serde::{Deserialize, Serialize};

use crate::{Dense, Matrix, Params, Precision, Random, Tape, Var, dot, params::ParamId};

/// A [`Dense`] layer that gradients can pass through.
pub struct Reversible {
    forward: Dense,
    backward: Dense,
}

impl Reversible {
    /// `weights` has a row for each output.
    pub fn new(weights: &Matrix, bias: Vec<f32>, precision: Precision) -> Self {
        let backward = Dense::new(&weights.transposed(), Vec::new(), precision);
        Self { forward: Dense::new(weights, bias, precision), backward }
    }
}

/// A change to a layer's weights that is the product of two thin matrices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LowRank {
    /// A row for each input.
    down: ParamId,
    /// A column for each output.
    up: ParamId,
}

impl LowRank {
    /// Adds the two matrices to `params`. Their product starts as zero.
    pub fn new(params: &mut Params, inputs: usize, outputs: usize, rank: usize, random: &mut Random) -> Self {
        let down = params.add(inputs, rank, (inputs as f32).sqrt().recip(), random);
        Self { down, up: params.add(rank, outputs, 0.0, random) }
    }

    /// The same adapter, once its [`Params`] stand after `count` other matrices.
    pub fn after(self, count: usize) -> Self {
        Self { down: self.down.after(count), up: self.up.after(count) }
    }

    /// Whether it is a change to a layer of this many inputs and outputs.
    pub fn fits(self, params: &Params, (inputs, outputs): (usize, usize)) -> bool {
        let shapes = params.shape(self.down).zip(params.shape(self.up));
        shapes.is_some_and(|(down, up)| (down.0, down.1, up.1) == (inputs, up.0, outputs))
    }

    /// Adds the change to `weights`, which has a row for each output.
    pub fn merge(self, params: &Params, weights: &mut Matrix) {
        let [down, up] = [self.down, self.up].map(|id| params.get(id).view().transposed());
        up.add_times(down, weights.data_mut());
    }

    /// Applies `layer`, with the change, to each row of `x`.
    pub fn apply(self, tape: &mut Tape<'_>, layer: &Arc<Reversible>, x: Var) -> Var {
        let (params, input_learns, layer) = (tape.params, tape.learns(x), layer.clone());
        let thin = tape.value(x).view().times_packed(params.packed(self.down), None);
        let mut value = layer.forward.apply(tape.value(x));
        thin.view().add_times_packed(params.packed(self.up), value.data_mut());
        tape.push(value, move |backward, gradient| {
            let thin_gradient = gradient.view().times_packed(params.packed_transposed(self.up), None);
            thin.view().transposed().add_times(gradient.view(), backward.params.get_mut(self.up).data_mut());
            // Computed transposed, since packing a large transposed left operand is slow.
            let sideways = thin_gradient.view().transposed().times(backward.value(x).view());
            backward.params.get_mut(self.down).add(&sideways.transposed());
            if input_learns {
                let sum = backward.gradient(x);
                layer.backward.add_to(sum, &gradient);
                thin_gradient.view().add_times_packed(params.packed_transposed(self.down), sum.data_mut());
            }
        })
    }
}

/// Layer normalisation.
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
}

impl Tape<'_> {
    /// Applies `norm` to each row of `x`.
    pub fn normalise(&mut self, x: Var, norm: &Arc<Norm>) -> Var {
        let norm = norm.clone();
        self.push(norm.apply(self.value(x).clone()), move |backward, mut gradient| {
            let (input, width) = (backward.value(x), norm.scale.len() as f32);
            for row in 0..input.rows() {
                let (values, gradient) = (input.row(row), gradient.row_mut(row));
                let (mean, factor) = norm.moments(values);
                gradient.iter_mut().zip(&norm.scale).for_each(|(gradient, scale)| *gradient *= scale * factor);
                let shift = Sum::new(gradient).dispatch() / width;
                let slope = (dot(gradient, values) / width - shift * mean) * factor * factor;
                gradient.iter_mut().zip(values).for_each(|(it, value)| *it -= shift + slope * (value - mean));
            }
            backward.add(x, gradient);
        })
    }
}
