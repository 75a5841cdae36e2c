//! Quantises rows to 8 bits, after a Hadamard rotation.
//!
//! A few outlier dimensions of a transformer's states are fifty times the rest, and would leave the rest only one or
//! two quantisation levels. The rotation spreads the outliers over their block. Inputs and weights are rotated alike,
//! which keeps their dot products.

use bytemuck::{cast_slice, cast_slice_mut};
use multiversion::multiversion;

use super::blocks::{LANES, ROUNDER, SHORT, TALL, block_rows, padded, rotation_scale, step};
use crate::{View, transpose::transpose};

type Lanes = [f32; LANES];

/// Rounds a padded row, with the help of a buffer of its length, into the last argument. Gives what a step is worth.
pub(super) type Rule = fn(&[f32], &mut [f32], &mut [u8]) -> f32;

/// Rows in 8 bits, each padded with zeros.
pub(super) struct Rounded {
    pub(super) values: Vec<u8>,
    /// For each row, what one step is worth.
    pub(super) scales: Vec<f32>,
    /// The length of a row, with its padding.
    pub(super) width: usize,
    buffers: [Vec<f32>; 2],
}

impl Rounded {
    fn with_room(rows: usize, length: usize) -> Self {
        let width = padded(length);
        let buffers = [vec![0.0; width], vec![0.0; width]];
        Self { values: vec![0; rows * width], scales: Vec::with_capacity(rows), width, buffers }
    }

    fn push<'a>(&'a mut self, mut row: &'a [f32], rule: Rule) {
        let [whole, rotated] = &mut self.buffers;
        if row.len() < self.width {
            whole[..row.len()].copy_from_slice(row);
            row = whole;
        }
        self.scales.push(rule(row, rotated, &mut self.values[self.scales.len() * self.width..][..self.width]));
    }

    pub(super) fn of_rows<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, length: usize, rule: Rule) -> Self {
        let mut rounded = Self::with_room(rows.len(), length);
        rows.for_each(|row| rounded.push(row, rule));
        rounded
    }

    pub(super) fn new(View { data, shape: [rows, length], strides }: View<'_>, rule: Rule) -> Self {
        /// The rows of a transposed view are gathered this many at a time, so that they stay in the cache.
        const STRIP: usize = 32;
        if strides[1] == 1 {
            return Self::of_rows((0..rows).map(|row| &data[row * strides[0]..][..length]), length, rule);
        }
        let mut rounded = Self::with_room(rows, length);
        // Rows a power of two apart would compete for the same few cache lines.
        let (width, stride) = (rounded.width, rounded.width + LANES);
        let mut strip = vec![0.0; STRIP * stride];
        for first in (0..rows).step_by(STRIP) {
            let count = STRIP.min(rows - first);
            transpose(cast_slice(&data[first..]), strides[1], [length, count], cast_slice_mut(&mut strip), stride);
            strip.chunks_exact(stride).take(count).for_each(|row| rounded.push(&row[..width], rule));
        }
        rounded
    }
}

/// The [`Rule`] by which a row's largest value becomes `LIMIT` steps.
pub(super) fn to_limit<const LIMIT: u8>(row: &[f32], rotated: &mut [f32], out: &mut [u8]) -> f32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(step) = super::rounding_avx512::round(row, LIMIT.into(), rotated, out) {
        return step;
    }
    round(row, LIMIT.into(), rotated, out)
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
    let factor = step.recip();
    for (out, value) in out.iter_mut().zip(rotated) {
        *out = (*value * factor + ROUNDER).to_bits() as u8;
    }
    step
}

#[inline(always)]
fn rotate_row(row: &[f32], rotated: &mut [f32]) {
    rotated.copy_from_slice(row);
    let rows = rotated.as_chunks_mut::<LANES>().0;
    match block_rows(row.len()) {
        Some(TALL) => rows.as_chunks_mut::<TALL>().0.iter_mut().for_each(rotate),
        Some(_) => rows.as_chunks_mut::<SHORT>().0.iter_mut().for_each(rotate),
        None => {}
    }
}

/// The Walsh-Hadamard transform of a block: of its rows, and of its columns.
#[inline(always)]
fn rotate<const ROWS: usize>(rows: &mut [Lanes; ROWS]) {
    let scale = rotation_scale(ROWS);
    for row in rows.iter_mut() {
        let turned = within::<8>(within::<4>(within::<2>(within::<1>(*row))));
        for lane in 0..LANES {
            row[lane] = turned[lane] * scale;
        }
    }
    for stride in (0..ROWS.ilog2()).map(|power| 1 << power) {
        for pair in 0..ROWS / 2 {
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
        for length in [512, 384, 64] {
            let row = Vec::from_iter((0..length).map(|at| (at as f32).powi(2).sin()));
            let (mut plain, mut rotated) = (vec![0; length], vec![0.0; length]);
            let step = round(&row, 127.0, &mut rotated, &mut plain);
            let Rounded { values, scales, .. } = Rounded::new(View::of_rows(&row, [1, length]), to_limit::<127>);
            assert_eq!((values, scales), (plain, vec![step]));

            #[cfg(target_arch = "x86_64")]
            if super::super::avx2::is_able() {
                let mut theirs = vec![0.0; length];
                super::super::rounding_avx2::inputs(&row, &mut theirs, &mut vec![0; length]);
                assert_eq!(theirs, rotated);
            }
        }
    }
}
