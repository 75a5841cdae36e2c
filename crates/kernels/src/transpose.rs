//! Transposes blocks of four-byte values: floats, or four 8-bit weights that one instruction takes together.
#![allow(unsafe_code)]

/// One value.
pub(crate) type Quad = [u8; 4];

/// The side of the squares that are transposed in registers.
const SIDE: usize = 8;

/// Sets `to[col * to_stride + row]` to `from[row * from_stride + col]`.
pub(crate) fn transpose(
    from: &[Quad],
    from_stride: usize,
    [rows, cols]: [usize; 2],
    to: &mut [Quad],
    to_stride: usize,
) {
    #[allow(unused_mut)]
    let mut done = [0, 0];
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx") {
        done = [rows, cols].map(|length| length - length % SIDE);
        // SAFETY: the instructions were just found.
        unsafe { squares(from, from_stride, done, to, to_stride) };
    }
    for row in 0..rows {
        for col in if row < done[0] { done[1] } else { 0 }..cols {
            to[col * to_stride + row] = from[row * from_stride + col];
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx")]
fn squares(from: &[Quad], from_stride: usize, [rows, cols]: [usize; 2], to: &mut [Quad], to_stride: usize) {
    use std::arch::x86_64::*;

    for row in (0..rows).step_by(SIDE) {
        for col in (0..cols).step_by(SIDE) {
            let square = &from[row * from_stride + col..][..(SIDE - 1) * from_stride + SIDE];
            let turned = &mut to[col * to_stride + row..][..(SIDE - 1) * to_stride + SIDE];
            // Rows lie pages apart, where the CPU does not see the pattern.
            for ahead in (2 * SIDE..3 * SIDE).filter(|_| col % (2 * SIDE) == 0) {
                _mm_prefetch::<_MM_HINT_T0>(square.as_ptr().wrapping_add(ahead * from_stride).cast());
            }
            for half in [0, 4] {
                // SAFETY: `square` holds eight rows of eight values, and `turned` has room for as many.
                unsafe {
                    let at = |nth: usize| square.as_ptr().add(nth * from_stride + half).cast();
                    let (a, b) = (_mm256_loadu2_m128(at(4), at(0)), _mm256_loadu2_m128(at(5), at(1)));
                    let (c, d) = (_mm256_loadu2_m128(at(6), at(2)), _mm256_loadu2_m128(at(7), at(3)));
                    let low = (_mm256_unpacklo_ps(a, b), _mm256_unpacklo_ps(c, d));
                    let high = (_mm256_unpackhi_ps(a, b), _mm256_unpackhi_ps(c, d));
                    for (nth, (first, second)) in [(half, low), (half + 2, high)] {
                        let out = turned.as_mut_ptr().add(nth * to_stride);
                        _mm256_storeu_ps(out.cast(), _mm256_shuffle_ps::<0b01_00_01_00>(first, second));
                        _mm256_storeu_ps(out.add(to_stride).cast(), _mm256_shuffle_ps::<0b11_10_11_10>(first, second));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Matrix;

    #[test]
    fn whole_squares_and_ragged_edges_are_transposed() {
        for (rows, cols) in [(8, 8), (19, 27), (3, 40), (0, 5)] {
            let matrix = Matrix::from_vec(rows, cols, (0..rows * cols).map(|at| at as f32).collect());
            let expected = (0..cols).flat_map(|col| (0..rows).map(move |row| (row * cols + col) as f32));
            assert_eq!(matrix.transposed(), Matrix::from_vec(cols, rows, expected.collect()));
        }
    }
}
