//! One transformer layer, over sequences that lie end to end in one matrix.

use std::ops::Range;

use birole_learn::{Dense, Matrix, Norm, Precision, attend};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;
use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, PROJECTIONS},
    gelu::QuickGelu,
};

/// A layer as a file has it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stored<W = Matrix> {
    /// The weights, with a row for each output, and the bias.
    pub(crate) projections: [(W, Vec<f32>); PROJECTIONS],
    pub(crate) norms: [Norm; 2],
}

impl<W> Stored<W> {
    /// The same with its weights in another form.
    pub(crate) fn map<V>(&self, convert: impl Fn(&W) -> V) -> Stored<V> {
        let projections = self.projections.each_ref().map(|(weights, bias)| (convert(weights), bias.clone()));
        Stored { projections, norms: self.norms.clone() }
    }
}

pub(crate) struct Layer {
    projections: [Dense; PROJECTIONS],
    activate: fn(&mut [f32]),
    norms: [Norm; 2],
}

impl Layer {
    pub(crate) fn new(Stored { projections, norms }: Stored, precision: Precision) -> Self {
        let activate: fn(&mut [f32]) = match precision {
            Precision::Int8 => |row| QuickGelu.map_mut(row),
            _ => |row| Gelu {}.map_mut(row),
        };
        Self { projections: projections.map(|(weights, bias)| Dense::new(&weights, bias, precision)), activate, norms }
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
        merge.add_to(x.data_mut(), attend(&scratch.inputs, sequences, heads).data());
        let mut x = self.norms[0].apply(x);
        expand.apply_into(&x, &mut scratch.inner);
        contract.add_activated_to(&mut x, &mut scratch.inner, self.activate);
        self.norms[1].apply(x)
    }
}

/// Scratch buffers for a batch's two widest matrices, which all layers and later batches reuse.
#[derive(Default)]
pub(crate) struct Scratch {
    inputs: Matrix,
    inner: Matrix,
}

impl Scratch {
    pub(crate) fn fitted(self, rows: usize, config: &Config) -> Self {
        let [(_, inputs), _, (_, inner), _] = config.shapes();
        Self { inputs: self.inputs.reshaped(rows, inputs), inner: self.inner.reshaped(rows, inner) }
    }
}
