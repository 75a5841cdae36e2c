//! Steps without weights that pool, join and rescale rows.

use std::ops::Range;

use rten_simd::SimdUnaryOp;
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
        /// One over the root of 2π.
        const PEAK: f32 = 0.398_942_3;
        let mut value = self.value(x).clone();
        Gelu {}.map_mut(value.data_mut());
        let output = self.next();
        self.push(value, move |backward, mut gradient| {
            let (inputs, outputs) = (backward.value(x), backward.value(output));
            let mut bell = vec![0.0; inputs.cols()];
            for row in 0..inputs.rows() {
                // The floor keeps the exponential clear of subnormal numbers.
                bell.iter_mut().zip(inputs.row(row)).for_each(|(bell, x)| *bell = (-0.5 * x * x).max(-30.0));
                Exp {}.map_mut(&mut bell);
                let terms = inputs.row(row).iter().zip(outputs.row(row)).zip(&bell);
                for (gradient, ((x, y), bell)) in gradient.row_mut(row).iter_mut().zip(terms) {
                    *gradient *= (y + 0.5e-20) / (x + 1e-20) + x * PEAK * bell;
                }
            }
            backward.add(x, gradient);
        })
    }
}

fn centred(mut rows: Matrix) -> Matrix {
    let mut mean = vec![0.0; rows.cols()];
    (0..rows.rows()).for_each(|row| add_scaled(&mut mean, (rows.rows() as f32).recip(), rows.row(row)));
    (0..rows.rows()).for_each(|row| add_scaled(rows.row_mut(row), -1.0, &mean));
    rows
}
