//! Quantises rows to 8 bits, after a Hadamard rotation.
//!
//! A few outlier dimensions of a transformer's states are fifty times the rest, and would leave the rest only one or
//! two quantisation levels. The rotation spreads the outliers over their block. Inputs and weights are rotated alike,
//! which keeps their dot products.

use multiversion::multiversion;

use super::blocks::{BLOCK, LANES, ROUNDER, step};
use crate::Matrix;

type Lanes = [f32; LANES];

pub(crate) struct Rounded {
    pub(super) values: Vec<u8>,
    /// For each row, what one step is worth.
    pub(super) scales: Vec<f32>,
}

impl Rounded {
    /// Each row's largest value becomes `limit` steps.
    pub(crate) fn new(matrix: &Matrix, limit: f32) -> Self {
        Self::of_rows(matrix.data().chunks_exact(matrix.cols()), matrix.cols(), limit)
    }

    pub(crate) fn of_rows<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, width: usize, limit: f32) -> Self {
        let (mut values, mut rotated) = (vec![0; rows.len() * width], vec![0.0; width]);
        let scales = rows.zip(values.chunks_exact_mut(width)).map(|(row, out)| {
            #[cfg(target_arch = "x86_64")]
            if let Some(step) = super::rounding_avx512::round(row, limit, &mut rotated, out) {
                return step;
            }
            round(row, limit, &mut rotated, out)
        });
        Self { scales: scales.collect(), values }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn round(row: &[f32], limit: f32, rotated: &mut [f32], out: &mut [u8]) -> f32 {
    rotate_row(row, rotated);
    // Non-negative floats order as their bits do, and an integer maximum vectorises where a float maximum does not.
    let mut largest = 0;
    for value in rotated.iter() {
        largest = largest.max(value.abs().to_bits());
    }
    let step = step(largest, limit);
    round_row(rotated, step, out);
    step
}

#[inline(always)]
pub(super) fn rotate_row(row: &[f32], rotated: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if super::rotation_avx2::rotate(row, rotated) {
        return;
    }
    rotated.copy_from_slice(row);
    rotated.as_chunks_mut::<BLOCK>().0.iter_mut().for_each(rotate);
}

#[inline(always)]
pub(super) fn round_row(rotated: &[f32], step: f32, out: &mut [u8]) {
    let factor = step.recip();
    for (out, value) in out.iter_mut().zip(rotated) {
        *out = (value * factor + ROUNDER).to_bits() as u8;
    }
}

/// The Walsh-Hadamard transform of a square: of its columns, and of its rows.
#[inline(always)]
fn rotate(block: &mut [f32; BLOCK]) {
    let rows = block.as_chunks_mut::<LANES>().0;
    for row in rows.iter_mut() {
        let turned = within::<8>(within::<4>(within::<2>(within::<1>(*row))));
        for lane in 0..LANES {
            row[lane] = turned[lane] / LANES as f32;
        }
    }
    for stride in [1, 2, 4, 8] {
        for pair in 0..LANES / 2 {
            let first = pair / stride * 2 * stride + pair % stride;
            let (low, high) = (rows[first], rows[first + stride]);
            for lane in 0..LANES {
                rows[first][lane] = low[lane] + high[lane];
                rows[first + stride][lane] = low[lane] - high[lane];
            }
        }
    }
}

#[inline(always)]
fn within<const STRIDE: usize>(values: Lanes) -> Lanes {
    let mut out = [0.0; LANES];
    for lane in 0..LANES {
        out[lane] = values[lane ^ STRIDE] + values[lane] * if lane & STRIDE == 0 { 1.0 } else { -1.0 };
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_cpu_rounds_as_any_other() {
        let row = Matrix::from_vec(1, 2 * BLOCK, (0..2 * BLOCK).map(|at| (at as f32).powi(2).sin()).collect());
        let (mut plain, mut rotated) = (row.data().to_vec(), vec![0.0; row.cols()]);
        plain.as_chunks_mut::<BLOCK>().0.iter_mut().for_each(rotate);
        rotate_row(row.data(), &mut rotated);
        assert_eq!(rotated, plain);
        let mut plain = vec![0; row.cols()];
        let step = round(row.data(), 127.0, &mut vec![0.0; row.cols()], &mut plain);
        let Rounded { values, scales } = Rounded::new(&row, 127.0);
        assert_eq!((values, scales), (plain, vec![step]));
    }
}
