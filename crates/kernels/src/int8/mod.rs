//! Matrix multiplication in 8-bit integers, for weights that do not change.
//!
//! Each row of the input, and each output's weights, has a scale of its own, so a row's result does not depend on the
//! rows beside it. The sums are exact. Without VNNI, x86 can keep them so only for coarser weights.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod blocks;
#[cfg(target_arch = "x86_64")]
mod rotation_avx2;
mod rounding;
#[cfg(target_arch = "x86_64")]
mod rounding_avx512;
#[cfg(target_arch = "x86_64")]
mod vnni;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use self::blocks::ZERO;
pub(crate) use self::rounding::Rounded;
use crate::Matrix;

thread_local!(static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new());

/// The steps in an input row's largest value.
pub(crate) const INPUT_LIMIT: f32 = 127.0;

/// What a matmul is added to.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    /// Whether the output's old values count.
    pub(crate) kept: bool,
    /// A value for each output, or none.
    pub(crate) bias: &'a [f32],
}

impl Start<'_> {
    /// Sets `out` to it.
    pub(crate) fn fill(self, out: &mut Matrix) {
        if !self.kept {
            out.data_mut().fill(0.0);
        }
        (0..out.rows()).for_each(|row| crate::add_scaled(out.row_mut(row), 1.0, self.bias));
    }
}

/// Rounded weights, laid out for this CPU.
pub(crate) struct Weights {
    kernel: Kernel,
    /// For each output, what one step of its weights is worth.
    scales: Vec<f32>,
    /// For each output, its sum over an input of zeros, which are stored as [`ZERO`].
    offsets: Vec<i32>,
}

enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Vnni(vnni::Panels),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Panels),
    Portable(PackedBMatrix<i8>),
}

impl Weights {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix) -> Self {
        let (rounded, kernel) = round(weights);
        Self::with_kernel(rounded, weights.cols(), kernel)
    }

    fn with_kernel(Rounded { values, scales }: Rounded, inputs: usize, kernel: Pack) -> Self {
        let signed: Vec<i8> = values.into_iter().map(|value| value.wrapping_sub(ZERO) as i8).collect();
        let sums = signed.chunks_exact(inputs).map(|row| row.iter().map(|&it| i32::from(it)).sum::<i32>());
        let offsets = sums.map(|sum| sum * i32::from(ZERO)).collect();
        Self { kernel: kernel(&signed, inputs), scales, offsets }
    }

    /// `out = start + input · weightsᵀ`.
    pub(crate) fn matmul(&self, input: Rounded, start: Start<'_>, out: &mut Matrix) {
        let rows = input.scales.len();
        assert_eq!((out.rows(), out.cols()), (rows, self.scales.len()), "the shapes of a product must agree");
        match &self.kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Vnni(panels) => panels.matmul(&input, &self.scales, &self.offsets, start, out.data_mut()),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(panels) => panels.matmul(&input, &self.scales, start, out.data_mut()),
            Kernel::Portable(packed) => {
                start.fill(out);
                let (mut sums, shape) = (vec![0; out.data().len()], [rows, input.values.len() / rows.max(1)]);
                let left = GemmInputA::Unpacked(NdTensorView::from_data(shape, &input.values[..]));
                GEMM.with(|gemm| gemm.gemm(&mut sums, left, GemmInputB::Packed(packed), GemmOptions::default()))
                    .expect("the shapes of a product must agree");
                for (row, (sums, step)) in sums.chunks_exact(self.scales.len()).zip(input.scales).enumerate() {
                    let terms = sums.iter().zip(&self.offsets).zip(&self.scales);
                    for (value, ((sum, offset), scale)) in out.row_mut(row).iter_mut().zip(terms) {
                        *value += (sum - offset) as f32 * scale * step;
                    }
                }
            }
        }
    }
}

/// Lays out signed weights that have this many inputs.
type Pack = fn(&[i8], usize) -> Kernel;

/// The weights as this CPU's kernel needs them rounded, and that kernel.
fn round(weights: &Matrix) -> (Rounded, Pack) {
    #[cfg(target_arch = "x86_64")]
    if vnni::suits(weights) {
        return (Rounded::new(weights, 127.0), |signed, inputs| Kernel::Vnni(vnni::Panels::new(signed, inputs)));
    } else if let Some(rounded) = avx2::round(weights) {
        return (rounded, |signed, inputs| Kernel::Avx2(avx2::Panels::new(signed, inputs)));
    }
    // A kernel that adds pairs of products in 16 bits cannot overflow with weights of 7 bits.
    (Rounded::new(weights, if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 }), portable)
}

fn portable(signed: &[i8], inputs: usize) -> Kernel {
    let by_output = NdTensorView::from_data([signed.len() / inputs, inputs], signed);
    Kernel::Portable(GEMM.with(|gemm| gemm.prepack_b(by_output.transposed())))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::dot;

    fn drawn(rows: usize, cols: usize) -> Matrix {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(rows as u64);
        Matrix::from_vec(rows, cols, (0..rows * cols).map(|_| random.random_range(-1.0..1.0)).collect())
    }

    fn matmul(weights: &Weights, x: &Matrix) -> Matrix {
        let (mut out, bias) = (drawn(x.rows(), weights.scales.len()), vec![0.0; weights.scales.len()]);
        weights.matmul(Rounded::new(x, INPUT_LIMIT), Start { kept: false, bias: &bias }, &mut out);
        out
    }

    #[test]
    fn one_huge_dimension_does_not_blur_the_others() {
        let (mut x, mut weights) = (drawn(13, 768), drawn(128, 768));
        (0..13).for_each(|row| x.row_mut(row)[300] = 50.0);
        (0..128).for_each(|row| weights.row_mut(row)[300] = 0.0);
        let (exact, mut error) = (x.times_transposed(&weights), matmul(&Weights::new(&weights), &x));
        crate::add_scaled(error.data_mut(), -1.0, exact.data());
        // Rounded as they stand, the inputs would have steps of 0.4 and the results an error of 20%.
        assert!(dot(error.data(), error.data()) < 0.05_f32.powi(2) * dot(exact.data(), exact.data()));
    }

    #[test]
    fn a_row_comes_out_the_same_in_any_batch_and_from_either_kernel() {
        for (outputs, inputs) in [(128, 512), (48, 256), (5, 7)] {
            let (x, weights) = (drawn(17, inputs), drawn(outputs, inputs));
            let whole = matmul(&Weights::with_kernel(round(&weights).0, inputs, portable), &x);
            for rows in 1..=17 {
                let part = matmul(&Weights::new(&weights), &x.gather(&Vec::from_iter(17 - rows..17)));
                assert_eq!(part.data(), whole.row_block(17 - rows..17));
            }
        }
    }

    #[test]
    fn the_largest_products_do_not_overflow() {
        // Rows this short are not rotated, so every input and weight is at its limit.
        for (outputs, weight, input) in [(64, 1.0, 1.0), (16, 1.0, 1.0), (16, -1.0, 1.0), (16, 1.0, -1.0)] {
            let [weights, x] =
                [(outputs, weight), (200, input)].map(|(rows, it)| Matrix::from_vec(rows, 128, vec![it; rows * 128]));
            let sums = matmul(&Weights::new(&weights), &x);
            assert!(sums.data().iter().all(|sum| (sum / (128.0 * weight * input) - 1.0).abs() < 0.01));
        }
    }
}
