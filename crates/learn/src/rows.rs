//! Steps without weights that pool, join and rescale rows.

use std::ops::Range;

use rten_simd::{
    Isa, SimdUnaryOp,
    ops::{BitOps, FloatOps, NumOps},
};
use rten_vecmath::{Exp, Gelu};

use crate::{Matrix, Tape, Var, add_scaled, dot};

impl Tape<'_> {
    /// For each group of rows, their means in each of `layers`, side by side.
    pub fn pool(&mut self, layers: Vec<Var>, groups: Vec<Range<usize>>) -> Var {
        let width = self.value(layers[0]).cols();
        let mut means = Matrix::zeros(groups.len(), layers.len() * width);
        for (group, rows) in groups.iter().enumerate() {
            for (mean, &layer) in means.row_mut(group).chunks_exact_mut(width).zip(&layers) {
                rows.clone().for_each(|row| add_scaled(mean, (rows.len() as f32).recip(), self.value(layer).row(row)));
            }
        }
        self.push(means, move |backward, gradient| {
            for (group, rows) in groups.iter().enumerate() {
                for (mean, &layer) in gradient.row(group).chunks_exact(width).zip(&layers) {
                    let sum = backward.gradient(layer);
                    rows.clone().for_each(|row| add_scaled(sum.row_mut(row), (rows.len() as f32).recip(), mean));
                }
            }
        })
    }

    /// Subtracts `centre` from each row, and multiplies it by `scales`.
    pub fn standardise(&mut self, x: Var, centre: &[f32], scales: &[f32]) -> Var {
        let mut value = self.value(x).clone();
        for row in value.data_mut().chunks_exact_mut(scales.len()) {
            row.iter_mut().zip(centre).zip(scales).for_each(|((it, centre), scale)| *it = (*it - centre) * scale);
        }
        let scales = scales.to_vec();
        self.push(value, move |backward, mut gradient| {
            for row in gradient.data_mut().chunks_exact_mut(scales.len()) {
                row.iter_mut().zip(&scales).for_each(|(value, scale)| *value *= scale);
            }
            backward.add(x, gradient);
        })
    }

    /// Each row less the mean of all rows, scaled to this length.
    pub fn directions(&mut self, x: Var, length: f32) -> Var {
        let mut units = centred(self.value(x).clone());
        let width = units.cols();
        let factors = units.data_mut().chunks_exact_mut(width).map(|row| {
            let factor = length / (dot(row, row) + 1e-8).sqrt();
            row.iter_mut().for_each(|value| *value *= factor);
            factor
        });
        let factors: Vec<f32> = factors.collect();
        self.push(units.clone(), move |backward, mut gradient| {
            for (row, factor) in factors.into_iter().enumerate() {
                let (gradient, unit) = (gradient.row_mut(row), units.row(row));
                add_scaled(gradient, -dot(gradient, unit) / (length * length), unit);
                gradient.iter_mut().for_each(|value| *value *= factor);
            }
            backward.add(x, centred(gradient));
        })
    }

    /// `x` times the normal distribution's probability below `x`.
    pub fn gelu(&mut self, x: Var) -> Var {
        let mut value = self.value(x).clone();
        Gelu {}.map_mut(value.data_mut());
        self.push(value, move |backward, mut gradient| {
            let (inputs, mut slopes) = (backward.value(x), vec![0.0; gradient.cols()]);
            for row in 0..inputs.rows() {
                slopes.copy_from_slice(inputs.row(row));
                GeluSlope.map_mut(&mut slopes);
                gradient.row_mut(row).iter_mut().zip(&slopes).for_each(|(gradient, slope)| *gradient *= slope);
            }
            backward.add(x, gradient);
        })
    }
}

/// The derivative of GELU: the normal distribution's probability below `x`, plus `x` times its density there.
struct GeluSlope;

impl SimdUnaryOp<f32> for GeluSlope {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        /// One over the root of 2π.
        const PEAK: f32 = 0.398_942_3;
        /// The upper tail is the density times a polynomial (Abramowitz and Stegun 1964, formula 26.2.16).
        const STRETCH: f32 = 0.332_67;
        const TERMS: [f32; 3] = [0.436_183_6, -0.120_167_6, 0.937_298];
        let ops = isa.f32();
        // The floor keeps the exponential clear of subnormal numbers.
        let exponent = ops.max(ops.mul(ops.mul(x, x), ops.splat(-0.5)), ops.splat(-30.0));
        let density = ops.mul(Exp::apply(isa, exponent), ops.splat(PEAK));
        let t = ops.reciprocal(ops.mul_add(ops.abs(x), ops.splat(STRETCH), ops.one()));
        let tail = ops.mul(density, ops.poly_eval(t, &[ops.splat(TERMS[0]), ops.splat(TERMS[1]), ops.splat(TERMS[2])]));
        ops.mul_add(x, density, ops.select(tail, ops.sub(ops.one(), tail), ops.lt(x, ops.zero())))
    }
}

fn centred(mut rows: Matrix) -> Matrix {
    let mut mean = vec![0.0; rows.cols()];
    (0..rows.rows()).for_each(|row| add_scaled(&mut mean, (rows.rows() as f32).recip(), rows.row(row)));
    (0..rows.rows()).for_each(|row| add_scaled(rows.row_mut(row), -1.0, &mean));
    rows
}
