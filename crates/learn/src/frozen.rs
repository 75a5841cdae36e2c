//! Layers whose weights do not learn, and low-rank adapters (Hu et al. 2022) that learn beside them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Dense, Matrix, Params, Precision, Random, Tape, Var, params::ParamId};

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
        let thin = params.packed(self.down).apply(tape.value(x));
        let mut value = layer.forward.apply(tape.value(x));
        params.packed(self.up).add_to(value.data_mut(), thin.data());
        tape.push(value, move |backward, gradient| {
            let thin_gradient = params.packed_transposed(self.up).apply(&gradient);
            thin.view().transposed().add_times(gradient.view(), backward.params.get_mut(self.up).data_mut());
            // Computed transposed, since packing a large transposed left operand is slow.
            let sideways = thin_gradient.view().transposed().times(backward.value(x).view());
            backward.params.get_mut(self.down).add(&sideways.transposed());
            if input_learns {
                let sum = backward.gradient(x);
                layer.backward.add_to(sum.data_mut(), gradient.data());
                params.packed_transposed(self.down).add_to(sum.data_mut(), thin_gradient.data());
            }
        })
    }
}
