//! [The rotation](super::rounding) on AVX2. Its results are the same to the bit.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::blocks::{BLOCK, LANES};

/// Rotates `row` into `rotated`, or is false if the CPU or the length does not suit.
pub(super) fn rotate(row: &[f32], rotated: &mut [f32]) -> bool {
    let suits = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && row.len().is_multiple_of(BLOCK);
    // SAFETY: the instructions were just found.
    suits.then(|| unsafe { rotate_blocks(row, rotated) }).is_some()
}

#[target_feature(enable = "avx2,fma")]
fn rotate_blocks(row: &[f32], rotated: &mut [f32]) {
    let signs = |stride: usize| -> __m256 {
        must_cast(std::array::from_fn::<f32, 8, _>(|lane| if lane & stride == 0 { 1.0 } else { -1.0 }))
    };
    let signs = [signs(1), signs(2), signs(4)];
    let within = |v: __m256| {
        let v = _mm256_fmadd_ps(v, signs[0], _mm256_permute_ps::<0b10_11_00_01>(v));
        let v = _mm256_fmadd_ps(v, signs[1], _mm256_permute_ps::<0b01_00_11_10>(v));
        _mm256_fmadd_ps(v, signs[2], _mm256_permute2f128_ps::<1>(v, v))
    };
    let turn = |a, b| [_mm256_add_ps(a, b), _mm256_sub_ps(a, b)];
    // Two steps of the transform, on four rows' halves.
    let turn_four = |[a, b, c, d]: [__m256; 4]| {
        let ([a, b], [c, d]) = (turn(a, b), turn(c, d));
        let ([a, c], [b, d]) = (turn(a, c), turn(b, d));
        [a, b, c, d]
    };
    for (block, rotated) in row.as_chunks::<BLOCK>().0.iter().zip(rotated.as_chunks_mut::<BLOCK>().0) {
        let mut halves = [[[_mm256_setzero_ps(); 4]; 2]; 4];
        for (rows, halves) in block.as_chunks::<LANES>().0.chunks_exact(4).zip(&mut halves) {
            for (nth, row) in rows.iter().enumerate() {
                let [low, high]: [__m256; 2] = must_cast(*row);
                for (half, values) in turn(within(low), within(high)).into_iter().enumerate() {
                    halves[half][nth] = _mm256_mul_ps(values, _mm256_set1_ps(1.0 / LANES as f32));
                }
            }
            *halves = [turn_four(halves[0]), turn_four(halves[1])];
        }
        let out = rotated.as_chunks_mut::<8>().0;
        for nth in 0..4 {
            for half in 0..2 {
                let rows = [halves[0][half][nth], halves[1][half][nth], halves[2][half][nth], halves[3][half][nth]];
                for (group, values) in turn_four(rows).into_iter().enumerate() {
                    out[(group * 4 + nth) * 2 + half] = must_cast(values);
                }
            }
        }
    }
}
