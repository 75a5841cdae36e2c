//! Rounds rows to 8 bits, after a Hadamard rotation.
//!
//! A few dimensions of a transformer's states are fifty times the rest, and would leave those only a step or two. The
//! rotation spreads them over their block. Inputs and weights are rotated alike, which keeps their dot products.

use multiversion::multiversion;

use crate::Matrix;

/// The stored value that stands for 0.
pub(super) const ZERO: u8 = 128;
const LANES: usize = 16;
/// Rows are rotated in blocks of this many values. What is left over stays as it is.
const BLOCK: usize = LANES * LANES;
/// Added to a small number, this leaves it rounded, plus [`ZERO`], in the lowest bits.
const ROUNDER: f32 = (3 << 22) as f32 + ZERO as f32;

type Lanes = [f32; LANES];

pub(super) struct Rounded {
    pub(super) values: Vec<u8>,
    /// For each row, what one step is worth.
    pub(super) scales: Vec<f32>,
}

impl Rounded {
    /// Each row's largest value becomes `limit` steps.
    pub(super) fn new(matrix: &Matrix, limit: f32) -> Self {
        let (mut values, mut rotated) = (vec![0; matrix.data().len()], vec![0.0; matrix.cols()]);
        let rows = values.chunks_exact_mut(matrix.cols()).enumerate();
        Self { scales: rows.map(|(row, out)| round(matrix.row(row), limit, &mut rotated, out)).collect(), values }
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn round(row: &[f32], limit: f32, rotated: &mut [f32], out: &mut [u8]) -> f32 {
    rotated.copy_from_slice(row);
    for block in rotated.as_chunks_mut::<BLOCK>().0 {
        rotate(block);
    }
    // The bits of sizes order as the sizes do, and the greatest of integers can be found in vector lanes.
    let mut largest = 0;
    for value in rotated.iter() {
        largest = largest.max(value.abs().to_bits());
    }
    let step = f32::from_bits(largest).max(1e-30) / limit;
    let factor = step.recip();
    for (out, value) in out.iter_mut().zip(rotated.iter()) {
        *out = (value * factor + ROUNDER).to_bits() as u8;
    }
    step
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
