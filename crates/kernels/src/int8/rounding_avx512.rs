//! [Rounding](super::rounding) on AVX-512, with a whole block in registers. Its results are the same to the bit.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::blocks::{LANES, ROUNDER, SHORT, TALL, block_rows, rotation_scale, step};

/// Rounds `row` into `out` and gives its step, unless the CPU or the length does not suit.
pub(super) fn round(row: &[f32], limit: f32, rotated: &mut [f32], out: &mut [u8]) -> Option<f32> {
    let rows = block_rows(row.len()).filter(|_| is_x86_feature_detected!("avx512f"))?;
    let round_blocks = if rows == TALL { round_blocks::<TALL> } else { round_blocks::<SHORT> };
    // SAFETY: the instructions were just found.
    Some(unsafe { round_blocks(row, limit, rotated, out) })
}

#[target_feature(enable = "avx512f")]
fn round_blocks<const ROWS: usize>(row: &[f32], limit: f32, rotated: &mut [f32], out: &mut [u8]) -> f32 {
    let signs = |stride: usize| -> __m512 {
        must_cast(std::array::from_fn::<f32, LANES, _>(|lane| if lane & stride == 0 { 1.0 } else { -1.0 }))
    };
    let signs = [signs(1), signs(2), signs(4), signs(8)];
    let mut largest = _mm512_setzero_si512();
    for (block, rotated) in row.chunks_exact(ROWS * LANES).zip(rotated.chunks_exact_mut(ROWS * LANES)) {
        let mut rows = [_mm512_setzero_ps(); ROWS];
        for (row, values) in rows.iter_mut().zip(block.as_chunks::<LANES>().0) {
            let v: __m512 = must_cast(*values);
            let v = _mm512_fmadd_ps(v, signs[0], _mm512_permute_ps::<0b10_11_00_01>(v));
            let v = _mm512_fmadd_ps(v, signs[1], _mm512_permute_ps::<0b01_00_11_10>(v));
            let v = _mm512_fmadd_ps(v, signs[2], _mm512_shuffle_f32x4::<0b10_11_00_01>(v, v));
            let v = _mm512_fmadd_ps(v, signs[3], _mm512_shuffle_f32x4::<0b01_00_11_10>(v, v));
            *row = _mm512_mul_ps(v, _mm512_set1_ps(rotation_scale(ROWS)));
        }
        let rows = across::<8, ROWS>(across::<4, ROWS>(across::<2, ROWS>(across::<1, ROWS>(rows))));
        for (row, rotated) in rows.into_iter().zip(rotated.as_chunks_mut::<LANES>().0) {
            largest = _mm512_max_epu32(largest, _mm512_castps_si512(_mm512_abs_ps(row)));
            *rotated = must_cast(row);
        }
    }
    let step = step(_mm512_reduce_max_epu32(largest), limit);
    let (factor, rounder) = (_mm512_set1_ps(step.recip()), _mm512_set1_ps(ROUNDER));
    for (out, values) in out.as_chunks_mut::<LANES>().0.iter_mut().zip(rotated.as_chunks::<LANES>().0) {
        let rounded = _mm512_add_ps(_mm512_mul_ps(must_cast(*values), factor), rounder);
        *out = must_cast(_mm512_cvtepi32_epi8(_mm512_castps_si512(rounded)));
    }
    step
}

/// One step of the transform of the columns. A stride that the block is too short for changes nothing.
#[inline]
#[target_feature(enable = "avx512f")]
fn across<const STRIDE: usize, const ROWS: usize>(rows: [__m512; ROWS]) -> [__m512; ROWS] {
    let mut out = rows;
    for at in 0..if STRIDE < ROWS { ROWS } else { 0 } {
        let (own, other) = (rows[at], rows[at ^ STRIDE]);
        out[at] = if at & STRIDE == 0 { _mm512_add_ps(own, other) } else { _mm512_sub_ps(other, own) };
    }
    out
}
