//! Matrix multiplication on AVX-512 VNNI, which does 64 multiplications in one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{cast_slice, must_cast};

use super::{Start, panels::panels, rounding::Rounded};

const LANES: usize = 16;
/// A tile of the output is this many vectors wide and rows high, which fills 24 of the 32 registers.
const VECTORS: usize = 4;
const ROWS: usize = 6;
pub(super) const WIDTH: usize = VECTORS * LANES;
/// How many inputs one instruction takes for each output.
const DEPTH: usize = 4;

/// Four inputs' weights for a panel's outputs.
type Slab = [__m512i; VECTORS];

/// Weights in panels of 64 outputs. There are none unless the CPU has the instructions.
pub(super) struct Panels {
    lines: Vec<__m512i>,
    inputs: usize,
}

pub(super) fn is_able() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
}

impl Panels {
    /// `weights` has a row for each output.
    pub(super) fn new(weights: &[i8], inputs: usize) -> Self {
        assert!(is_able());
        Self { lines: panels(weights, inputs, WIDTH), inputs }
    }

    pub(super) fn matmul(&self, input: &Rounded, scales: &[f32], offsets: &[i32], start: Start<'_>, out: &mut [f32]) {
        // SAFETY: `new` found the instructions.
        unsafe { self.multiply(input, scales, offsets, start, out) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply(&self, input: &Rounded, scales: &[f32], offsets: &[i32], start: Start<'_>, out: &mut [f32]) {
        let (depth, outputs) = (self.inputs / DEPTH, scales.len());
        let quads = input.values.as_chunks::<DEPTH>().0;
        assert_eq!(quads.len(), input.scales.len() * depth, "the shapes of a product must agree");
        for (index, panel) in cast_slice::<_, Slab>(&self.lines).chunks_exact(depth).enumerate() {
            let scales: [__m512; VECTORS] = must_cast(scales.as_chunks::<WIDTH>().0[index]);
            let offsets: Slab = must_cast(offsets.as_chunks::<WIDTH>().0[index]);
            let bias: [__m512; VECTORS] =
                must_cast(*start.bias.as_chunks::<WIDTH>().0.get(index).unwrap_or(&[0.0; WIDTH]));
            // The next panel of weights is in main memory, so each of the first four tiles prefetches a quarter of it.
            let next = panel.as_ptr_range().end.cast::<__m512i>();
            let tiles = quads.chunks(ROWS * depth).zip(input.scales.chunks(ROWS)).zip(out.chunks_mut(ROWS * outputs));
            for (tile, ((quads, steps), out)) in tiles.enumerate() {
                // Prefetch the tile's outputs while its sums are computed.
                for out in out.chunks_exact(outputs) {
                    for vector in 0..=VECTORS {
                        _mm_prefetch::<_MM_HINT_T0>(out.as_ptr().wrapping_add(index * WIDTH + vector * LANES).cast());
                    }
                }
                let sums = sum_tile(quads, panel, next.wrapping_add(tile % VECTORS * depth));
                for ((sums, &step), out) in sums.iter().zip(steps).zip(out.chunks_exact_mut(outputs)) {
                    let out = &mut out.as_chunks_mut::<WIDTH>().0[index];
                    let mut values: [__m512; VECTORS] = must_cast(if start.kept { *out } else { [0.0; WIDTH] });
                    for vector in 0..VECTORS {
                        let sum = _mm512_cvtepi32_ps(_mm512_sub_epi32(sums[vector], offsets[vector]));
                        let term = _mm512_mul_ps(_mm512_mul_ps(sum, scales[vector]), _mm512_set1_ps(step));
                        values[vector] = _mm512_add_ps(_mm512_add_ps(values[vector], bias[vector]), term);
                    }
                    *out = must_cast(values);
                }
            }
        }
    }
}

/// The sums of up to [`ROWS`] rows with one panel. The last row stands in for any that are lacking.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vnni")]
fn sum_tile(quads: &[[u8; DEPTH]], panel: &[Slab], upcoming: *const __m512i) -> [Slab; ROWS] {
    let depth = panel.len();
    let mut rows = [quads; ROWS];
    for (row, values) in rows.iter_mut().enumerate() {
        *values = &quads[(row * depth).min(quads.len() - depth)..][..depth];
    }
    let mut sums = [[_mm512_setzero_si512(); VECTORS]; ROWS];
    for (at, slab) in panel.iter().enumerate() {
        _mm_prefetch::<_MM_HINT_T1>(upcoming.wrapping_add(at).cast());
        for row in 0..ROWS {
            let quad = _mm512_set1_epi32(i32::from_le_bytes(rows[row][at]));
            for vector in 0..VECTORS {
                sums[row][vector] = _mm512_dpbusd_epi32(sums[row][vector], quad, slab[vector]);
            }
        }
    }
    sums
}
