//! [Rounding](super::rounding) for [the AVX2 kernel](super::avx2): as fine as its 16-bit sums allow.
//!
//! Such a sum is a dot product of 16 inputs with 16 weights, so it is at most the product of their lengths, which
//! is kept under 2¹⁵.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{
    avx2::{DEPTH, is_able},
    blocks::{LANES, LEAST_STEP, SHORT, TALL, ZERO, block_rows, rotation_scale},
};

/// The lengths of one sum's inputs and of its weights, in steps. Rounding adds up to 2, and 222 · 147 is below 2¹⁵.
const INPUT_LENGTH: f32 = 220.0;
const WEIGHT_LENGTH: f32 = 145.0;
/// The steps in the largest input. It is also what the sizes of two neighbouring weights may add up to, so that rounded
/// they come to 128 at most: one instruction adds their products with unsigned inputs, and 255 · 128 is below 2¹⁵.
const PEAK_LIMIT: f32 = 126.9;

/// The [`Rule`](super::rounding::Rule) for inputs.
pub(super) fn inputs(row: &[f32], rotated: &mut [f32], out: &mut [u8]) -> f32 {
    assert!(is_able());
    // SAFETY: the instructions were just found.
    unsafe { round::<false>(row, rotated, out) }
}

/// The [`Rule`](super::rounding::Rule) for weights.
pub(super) fn weights(row: &[f32], rotated: &mut [f32], out: &mut [u8]) -> f32 {
    assert!(is_able());
    // SAFETY: the instructions were just found.
    unsafe { round::<true>(row, rotated, out) }
}

#[target_feature(enable = "avx2,fma")]
fn round<const ARE_WEIGHTS: bool>(row: &[f32], rotated: &mut [f32], out: &mut [u8]) -> f32 {
    match block_rows(row.len()) {
        Some(TALL) => rotate::<{ TALL / 4 }>(row, rotated),
        Some(_) => rotate::<{ SHORT / 4 }>(row, rotated),
        None => rotated.copy_from_slice(row),
    }
    let with_neighbours = |values| _mm256_add_ps(values, _mm256_permute_ps::<0b10_11_00_01>(values));
    let (mut peaks, mut lengths) = (_mm256_setzero_ps(), _mm256_setzero_ps());
    for run in rotated.as_chunks::<DEPTH>().0 {
        let (mut peak, mut squares) = (_mm256_setzero_ps(), _mm256_setzero_ps());
        for values in must_cast::<_, [__m256; DEPTH / 8]>(*run) {
            let sizes = _mm256_andnot_ps(_mm256_set1_ps(-0.0), values);
            peak = _mm256_max_ps(peak, if ARE_WEIGHTS { with_neighbours(sizes) } else { sizes });
            squares = _mm256_fmadd_ps(values, values, squares);
        }
        // One sum takes the first two of every four values, and another the other two.
        let squares = with_neighbours(squares);
        lengths = _mm256_max_ps(lengths, _mm256_add_ps(squares, _mm256_permute2f128_ps::<1>(squares, squares)));
        peaks = _mm256_max_ps(peaks, peak);
    }
    let steps = _mm256_max_ps(
        _mm256_div_ps(peaks, _mm256_set1_ps(PEAK_LIMIT)),
        _mm256_div_ps(_mm256_sqrt_ps(lengths), _mm256_set1_ps(if ARE_WEIGHTS { WEIGHT_LENGTH } else { INPUT_LENGTH })),
    );
    let step =
        must_cast::<_, [f32; 8]>(steps).into_iter().fold(LEAST_STEP, |most, it| if it > most { it } else { most });

    let factor = _mm256_set1_ps(step.recip());
    for (values, out) in rotated.as_chunks::<32>().0.iter().zip(out.as_chunks_mut::<32>().0) {
        let values: [__m256; 4] = must_cast(*values);
        let steps = |nth: usize| _mm256_cvtps_epi32(_mm256_mul_ps(values[nth], factor));
        let bytes = _mm256_packs_epi16(_mm256_packs_epi32(steps(0), steps(1)), _mm256_packs_epi32(steps(2), steps(3)));
        let in_order = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        *out = must_cast(_mm256_xor_si256(in_order, _mm256_set1_epi8(ZERO as i8)));
    }
    step
}

/// Rotates blocks of `GROUPS` times four rows. The results are those of any other CPU, to the bit.
#[target_feature(enable = "avx2,fma")]
fn rotate<const GROUPS: usize>(row: &[f32], rotated: &mut [f32]) {
    let signs = |stride: usize| -> __m256 {
        must_cast(std::array::from_fn::<f32, 8, _>(|lane| if lane & stride == 0 { 1.0 } else { -1.0 }))
    };
    let (signs, scale) = ([signs(1), signs(2), signs(4)], _mm256_set1_ps(rotation_scale(4 * GROUPS)));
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
    let length = GROUPS * 4 * LANES;
    for (block, rotated) in row.chunks_exact(length).zip(rotated.chunks_exact_mut(length)) {
        let mut halves = [[[_mm256_setzero_ps(); 4]; 2]; 4];
        for (rows, halves) in block.as_chunks::<LANES>().0.chunks_exact(4).zip(&mut halves[..GROUPS]) {
            for (nth, row) in rows.iter().enumerate() {
                let [low, high]: [__m256; 2] = must_cast(*row);
                for (half, values) in turn(within(low), within(high)).into_iter().enumerate() {
                    halves[half][nth] = _mm256_mul_ps(values, scale);
                }
            }
            *halves = [turn_four(halves[0]), turn_four(halves[1])];
        }
        let out = rotated.as_chunks_mut::<8>().0;
        for nth in 0..4 {
            for half in 0..2 {
                let [a, b, c, d] =
                    [halves[0][half][nth], halves[1][half][nth], halves[2][half][nth], halves[3][half][nth]];
                let turned: &[__m256] = if GROUPS == 4 { &turn_four([a, b, c, d]) } else { &turn(a, b) };
                for (group, &values) in turned.iter().enumerate() {
                    out[(group * 4 + nth) * 2 + half] = must_cast(values);
                }
            }
        }
    }
}
