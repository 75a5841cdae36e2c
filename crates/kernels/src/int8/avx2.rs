//! Matrix multiplication on AVX2, for CPUs without VNNI.
//!
//! AVX2 adds pairs of products in 16 bits, and widening them takes a second multiplication. Here four such pairs are
//! added before they are widened. The weights are rounded so that no input can overflow those sums.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{
    Rounded, Start,
    blocks::ZERO,
    rounding::{rotate_row, round_row},
};
use crate::Matrix;

const LANES: usize = 8;
const VECTORS: usize = 2;
const WIDTH: usize = VECTORS * LANES;
/// How many inputs one instruction takes for each output, and how many instructions share a 16-bit sum.
const QUAD: usize = 4;
const DEPTH: usize = QUAD * QUAD;
/// How many input rows are multiplied with each slab of weights while it is in registers.
const ROWS: usize = 96;
/// What the sizes of two neighbouring weights may add up to, before rounding: 255 · 128 is below 2¹⁵.
const PAIR_LIMIT: f32 = 126.9;
/// The same for the eight weights of one 16-bit sum, which is of signed inputs: 127 · 258 is below 2¹⁵.
const SUM_LIMIT: f32 = 253.9;

/// Sixteen inputs' weights for a panel's outputs.
type Slab = [[__m256i; QUAD]; VECTORS];
type Quads = [[u8; QUAD]; QUAD];

/// Weights in panels of 16 outputs. There are none unless the CPU has the instructions.
pub(super) struct Panels {
    slabs: Vec<Slab>,
    inputs: usize,
}

/// Rounds weights, with a row for each output, as finely as the sums allow. Gives nothing if the CPU or the shape does
/// not suit.
pub(super) fn round(weights: &Matrix) -> Option<Rounded> {
    let suits = weights.cols().is_multiple_of(DEPTH) && weights.rows().is_multiple_of(WIDTH);
    // SAFETY: the instructions were just found.
    (suits && is_x86_feature_detected!("avx2")).then(|| unsafe { round_rows(weights) })
}

#[target_feature(enable = "avx2")]
fn round_rows(weights: &Matrix) -> Rounded {
    let (mut values, mut rotated) = (vec![0; weights.data().len()], vec![0.0; weights.cols()]);
    let mut scales = Vec::new();
    for (row, out) in values.chunks_exact_mut(weights.cols()).enumerate() {
        rotate_row(weights.row(row), &mut rotated);
        let (mut pairs, mut sums) = (_mm256_setzero_ps(), _mm256_setzero_ps());
        for values in rotated.as_chunks::<DEPTH>().0 {
            let [low, high] = must_cast::<_, [__m256; 2]>(*values).map(|values| {
                let sizes = _mm256_andnot_ps(_mm256_set1_ps(-0.0), values);
                _mm256_add_ps(sizes, _mm256_permute_ps::<0b10_11_00_01>(sizes))
            });
            let both = _mm256_add_ps(low, high);
            pairs = _mm256_max_ps(pairs, _mm256_max_ps(low, high));
            sums = _mm256_max_ps(sums, _mm256_add_ps(both, _mm256_permute2f128_ps::<1>(both, both)));
        }
        let largest = |lanes: __m256| must_cast::<_, [f32; LANES]>(lanes).into_iter().fold(1e-30, f32::max);
        scales.push((largest(pairs) / PAIR_LIMIT).max(largest(sums) / SUM_LIMIT));
        round_row(&rotated, scales[row], out);
    }
    Rounded { values, scales }
}

impl Panels {
    /// `weights` has a row for each output, as [`round`] gave it.
    pub(super) fn new(weights: &[i8], inputs: usize) -> Self {
        assert!(is_x86_feature_detected!("avx2"));
        let depth = inputs / QUAD;
        let slabs = weights.as_chunks::<QUAD>().0.chunks_exact(depth * WIDTH).flat_map(|panel| {
            (0..depth).step_by(QUAD).map(move |at| {
                let vector =
                    |first, at| must_cast::<[_; LANES], _>(std::array::from_fn(|n| panel[(first + n) * depth + at]));
                std::array::from_fn(|nth| std::array::from_fn(|quad| vector(nth * LANES, at + quad)))
            })
        });
        Self { slabs: slabs.collect(), inputs }
    }

    pub(super) fn matmul(&self, input: &Rounded, scales: &[f32], start: Start<'_>, out: &mut [f32]) {
        // SAFETY: `new` found the instructions.
        unsafe { self.multiply(input, scales, start, out) }
    }

    #[target_feature(enable = "avx2")]
    fn multiply(&self, input: &Rounded, scales: &[f32], start: Start<'_>, out: &mut [f32]) {
        let (depth, outputs, rows) = (self.inputs / DEPTH, scales.len(), input.scales.len());
        let quads: &[Quads] = bytemuck::cast_slice(&input.values);
        assert_eq!(quads.len(), rows * depth, "the shapes of a product must agree");
        let height = rows.div_ceil(rows.div_ceil(ROWS).max(1)).max(1);
        let blocks =
            quads.chunks(height * depth).zip(input.scales.chunks(height)).zip(out.chunks_mut(height * outputs));
        for ((quads, steps), out) in blocks {
            let by_slab: Vec<Quads> = (0..depth).flat_map(|at| quads[at..].iter().step_by(depth).copied()).collect();
            for (index, panel) in self.slabs.chunks_exact(depth).enumerate() {
                let mut sums = [[_mm256_setzero_si256(); VECTORS]; ROWS];
                for (slab, quads) in panel.iter().zip(by_slab.chunks_exact(steps.len())) {
                    add_slab(slab, quads, &mut sums);
                }
                let scales: [__m256; VECTORS] = must_cast(scales.as_chunks::<WIDTH>().0[index]);
                let bias: [__m256; VECTORS] =
                    must_cast(*start.bias.as_chunks::<WIDTH>().0.get(index).unwrap_or(&[0.0; WIDTH]));
                for ((sums, &step), out) in sums.iter().zip(steps).zip(out.chunks_exact_mut(outputs)) {
                    _mm_prefetch::<_MM_HINT_T1>(out.as_ptr().wrapping_add((index + 2) * WIDTH).cast());
                    let out = &mut out.as_chunks_mut::<WIDTH>().0[index];
                    let mut values: [__m256; VECTORS] = must_cast(if start.kept { *out } else { [0.0; WIDTH] });
                    for vector in 0..VECTORS {
                        let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(sums[vector]), scales[vector]);
                        let term = _mm256_mul_ps(scaled, _mm256_set1_ps(step));
                        values[vector] = _mm256_add_ps(_mm256_add_ps(values[vector], bias[vector]), term);
                    }
                    *out = must_cast(values);
                }
            }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_slab(slab: &Slab, rows: &[Quads], sums: &mut [[__m256i; VECTORS]]) {
    _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(slab).wrapping_add(2).cast());
    // Inputs are stored with an offset, so each sum starts from minus the offset's contribution. It may wrap on the
    // way, but ends as the sum for the signed inputs.
    let (slab, mut starts) = (*slab, [_mm256_setzero_si256(); VECTORS]);
    for (start, weights) in starts.iter_mut().zip(slab) {
        for weights in weights {
            *start = _mm256_sub_epi16(*start, _mm256_maddubs_epi16(_mm256_set1_epi8(ZERO as i8), weights));
        }
    }
    for (quads, sums) in rows.iter().zip(sums) {
        let mut narrow = starts;
        for quad in 0..QUAD {
            let inputs = _mm256_set1_epi32(i32::from_le_bytes(quads[quad]));
            for vector in 0..VECTORS {
                narrow[vector] = _mm256_add_epi16(narrow[vector], _mm256_maddubs_epi16(inputs, slab[vector][quad]));
            }
        }
        for vector in 0..VECTORS {
            sums[vector] = _mm256_add_epi32(sums[vector], _mm256_madd_epi16(narrow[vector], _mm256_set1_epi16(1)));
        }
    }
}
