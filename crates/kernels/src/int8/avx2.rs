//! Matrix multiplication on AVX2, for CPUs without VNNI.
//!
//! AVX2 adds pairs of products in 16 bits, and widening them takes a second multiplication. Here eight such pairs are
//! added before they are widened. [Rounding](super::rounding_avx2) makes sure that those sums cannot overflow.
#![allow(unsafe_code)]

use std::arch::{asm, x86_64::*};

use bytemuck::{cast_slice, must_cast};

use super::{Start, blocks::ZERO, panels::panels, rounding::Rounded};

/// A tile of the output is this many rows of two vectors, which fills 12 of the 16 registers.
const ROWS: usize = 6;
pub(super) const WIDTH: usize = 16;
/// How many inputs go into one vector of 16-bit sums.
pub(super) const DEPTH: usize = 32;
/// All rows are multiplied with this many bytes of weights while those are in the second-level cache.
const CACHED: usize = 128 << 10;

type Pair = [__m256i; 2];
/// [`DEPTH`] inputs' weights for a panel's outputs.
type Slab = [Pair; DEPTH / 4];

/// Weights in panels of 16 outputs. There are none unless the CPU has the instructions.
pub(super) struct Panels {
    lines: Vec<__m512i>,
    /// Inputs are stored with an offset, so each slab's sums start from minus the offset's contribution. They may wrap
    /// on the way, but end as the sums for the signed inputs.
    starts: Vec<Pair>,
}

pub(super) fn is_able() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

impl Panels {
    /// `weights` has a row for each output, rounded for this kernel.
    pub(super) fn new(weights: &[i8], inputs: usize) -> Self {
        assert!(is_able());
        let lines = panels(weights, inputs, WIDTH);
        // SAFETY: the instructions were just found.
        Self { starts: cast_slice(&lines).iter().map(|slab| unsafe { start(slab) }).collect(), lines }
    }

    pub(super) fn matmul(&self, input: &Rounded, scales: &[f32], start: Start<'_>, out: &mut [f32]) {
        // SAFETY: `new` found the instructions.
        unsafe { self.multiply(input, scales, start, out) }
    }

    #[target_feature(enable = "avx2")]
    fn multiply(&self, input: &Rounded, scales: &[f32], start: Start<'_>, out: &mut [f32]) {
        let (slabs, runs): (&[Slab], _) = (cast_slice(&self.lines), input.values.as_chunks::<DEPTH>().0);
        let (depth, outputs) = (input.width / DEPTH, scales.len());
        let (panels, cached) = (outputs / WIDTH, CACHED.div_ceil(WIDTH * input.width));
        assert_eq!(slabs.len(), panels * depth, "the shapes of a product must agree");
        for first in (0..panels).step_by(cached) {
            let tiles = runs.chunks(ROWS * depth).zip(input.scales.chunks(ROWS)).zip(out.chunks_mut(ROWS * outputs));
            for ((runs, steps), out) in tiles {
                // The last row stands in for any that are lacking.
                let mut rows = [runs; ROWS];
                for (nth, row) in rows.iter_mut().enumerate() {
                    *row = &runs[nth.min(steps.len() - 1) * depth..][..depth];
                }
                for index in first..panels.min(first + cached) {
                    for row in 0..steps.len() {
                        _mm_prefetch::<_MM_HINT_T0>(out.as_ptr().wrapping_add(row * outputs + index * WIDTH).cast());
                    }
                    let (panel, starts) = (&slabs[index * depth..][..depth], &self.starts[index * depth..][..depth]);
                    let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
                    // SAFETY: all were just cut to `depth`, and a padded row is never empty.
                    unsafe { add_tile(&rows, panel, starts, &mut sums) };
                    let scales: [__m256; 2] = must_cast(scales.as_chunks::<WIDTH>().0[index]);
                    let bias: [__m256; 2] =
                        must_cast(*start.bias.as_chunks::<WIDTH>().0.get(index).unwrap_or(&[0.0; WIDTH]));
                    for (row, (sums, &step)) in sums.iter().zip(steps).enumerate() {
                        let out = &mut out[row * outputs..].as_chunks_mut::<WIDTH>().0[index];
                        let mut values: [__m256; 2] = must_cast(if start.kept { *out } else { [0.0; WIDTH] });
                        for vector in 0..2 {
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
}

#[target_feature(enable = "avx2")]
fn start(slab: &Slab) -> Pair {
    let mut start = [_mm256_setzero_si256(); 2];
    for pair in slab {
        for (start, &weights) in start.iter_mut().zip(pair) {
            *start = _mm256_sub_epi16(*start, _mm256_maddubs_epi16(_mm256_set1_epi8(ZERO as i8), weights));
        }
    }
    start
}

/// Adds the products of [`ROWS`] rows with one panel to `sums`.
///
/// This needs every register, and a compiler spills some. `vbroadcastss` is only a load, where `vpbroadcastd` takes an
/// arithmetic port too on some CPUs.
///
/// # Safety
/// The rows, the panel and its starts must be of one length, which is not 0.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn add_tile(rows: &[&[[u8; DEPTH]]; ROWS], panel: &[Slab], starts: &[Pair], sums: &mut [Pair; ROWS]) {
    // Each row has a pointer, and two registers for its 16-bit sums.
    macro_rules! add_slabs {
        ($($row:literal $inputs:ident $low:literal $high:literal),*) => {
            asm!(
                "2:",
                ".irp quad,0,1,2,3,4,5,6,7",
                r"vmovdqa ymm12, [{slab} + 64*\quad]",
                r"vmovdqa ymm13, [{slab} + 64*\quad + 32]",
                $(
                    concat!("vbroadcastss ymm14, dword ptr [{", stringify!($inputs), r"} + {at} + 4*\quad]"),
                    "vpmaddubsw ymm15, ymm14, ymm12",
                    "vpmaddubsw ymm14, ymm14, ymm13",
                    r".if \quad",
                    concat!("vpaddw ymm", $low, ", ymm15, ymm", $low),
                    concat!("vpaddw ymm", $high, ", ymm14, ymm", $high),
                    ".else",
                    concat!("vpaddw ymm", $low, ", ymm15, [{starts} + 2*{at}]"),
                    concat!("vpaddw ymm", $high, ", ymm14, [{starts} + 2*{at} + 32]"),
                    ".endif",
                )*
                ".endr",
                "vmovdqa ymm12, [{ones}]",
                ".irp nth,0,1,2,3,4,5,6,7,8,9,10,11",
                r"vpmaddwd ymm\nth, ymm\nth, ymm12",
                r"vpaddd ymm\nth, ymm\nth, [{sums} + 32*\nth]",
                r"vmovdqa [{sums} + 32*\nth], ymm\nth",
                ".endr",
                "add {slab}, 512",
                "add {at}, 32",
                "cmp {at}, {end}",
                "jb 2b",
                $($inputs = in(reg) rows[$row].as_ptr(),)*
                slab = inout(reg) panel.as_ptr() => _,
                at = inout(reg) 0_usize => _,
                end = in(reg) panel.len() * DEPTH,
                starts = in(reg) starts.as_ptr(),
                sums = in(reg) sums.as_mut_ptr(),
                ones = in(reg) &ONES,
                out("ymm0") _, out("ymm1") _, out("ymm2") _, out("ymm3") _, out("ymm4") _, out("ymm5") _,
                out("ymm6") _, out("ymm7") _, out("ymm8") _, out("ymm9") _, out("ymm10") _, out("ymm11") _,
                out("ymm12") _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
                options(nostack),
            )
        };
    }
    static ONES: __m256i = must_cast([1_i16; 16]);
    // SAFETY: it reads the rows, the panel and its starts to their common length, and writes only `sums`.
    unsafe { add_slabs!(0 a 0 1, 1 b 2 3, 2 c 4 5, 3 d 6 7, 4 e 8 9, 5 f 10 11) };
}
