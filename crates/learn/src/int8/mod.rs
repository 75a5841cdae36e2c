//! Products in 8-bit integers, for weights that do not change.
//!
//! Each row of the input, and each output's weights, has a scale of its own, so a row's result does not depend on the
//! rows beside it. The sums are exact, so it does not depend on the kernel either.

mod rounding;
#[cfg(target_arch = "x86_64")]
mod vnni;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use self::rounding::{Rounded, ZERO};
use crate::Matrix;

thread_local!(static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new());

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
    Portable(PackedBMatrix<i8>),
}

impl Weights {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: &Matrix) -> Self {
        // x86 without VNNI adds pairs of products in 16 bits, which only weights of 7 bits cannot overflow.
        let limit = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        Self::with_kernel(weights, limit, |signed, inputs| {
            #[cfg(target_arch = "x86_64")]
            if let Some(panels) = vnni::Panels::new(signed, inputs) {
                return Kernel::Vnni(panels);
            }
            portable(signed, inputs)
        })
    }

    fn with_kernel(weights: &Matrix, limit: f32, kernel: impl Fn(&[i8], usize) -> Kernel) -> Self {
        let Rounded { values, scales } = Rounded::new(weights, limit);
        let signed: Vec<i8> = values.into_iter().map(|value| value.wrapping_sub(ZERO) as i8).collect();
        let sums = signed.chunks_exact(weights.cols()).map(|row| row.iter().map(|&it| i32::from(it)).sum::<i32>());
        let offsets = sums.map(|sum| sum * i32::from(ZERO)).collect();
        Self { kernel: kernel(&signed, weights.cols()), scales, offsets }
    }

    /// `out += x · weightsᵀ`.
    pub(crate) fn add_product(&self, x: &Matrix, out: &mut Matrix) {
        assert_eq!((out.rows(), out.cols()), (x.rows(), self.scales.len()), "the shapes of a product must agree");
        let input = Rounded::new(x, 127.0);
        match &self.kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Vnni(panels) => panels.add_product(&input, &self.scales, &self.offsets, out.data_mut()),
            Kernel::Portable(packed) => {
                let mut sums = vec![0; out.data().len()];
                let left = GemmInputA::Unpacked(NdTensorView::from_data([x.rows(), x.cols()], &input.values[..]));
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

fn portable(signed: &[i8], inputs: usize) -> Kernel {
    let by_output = NdTensorView::from_data([signed.len() / inputs, inputs], signed);
    Kernel::Portable(GEMM.with(|gemm| gemm.prepack_b(by_output.transposed())))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::{Random, dot};

    fn drawn(rows: usize, cols: usize) -> Matrix {
        let mut random = Random::seed_from_u64(rows as u64);
        Matrix::from_vec(rows, cols, (0..rows * cols).map(|_| random.random_range(-1.0..1.0)).collect())
    }

    fn product(weights: &Weights, x: &Matrix) -> Matrix {
        let mut out = Matrix::zeros(x.rows(), weights.scales.len());
        weights.add_product(x, &mut out);
        out
    }

    #[test]
    fn one_huge_dimension_does_not_blur_the_others() {
        let (mut x, mut weights) = (drawn(13, 768), drawn(128, 768));
        (0..13).for_each(|row| x.row_mut(row)[300] = 50.0);
        (0..128).for_each(|row| weights.row_mut(row)[300] = 0.0);
        let (exact, mut error) = (x.times_transposed(&weights), product(&Weights::new(&weights), &x));
        crate::add_scaled(error.data_mut(), -1.0, exact.data());
        // Rounded as they stand, the inputs would have steps of 0.4 and the results an error of 20%.
        assert!(dot(error.data(), error.data()) < 0.05_f32.powi(2) * dot(exact.data(), exact.data()));
    }

    #[test]
    fn a_row_comes_out_the_same_in_any_batch_and_from_either_kernel() {
        let limit = if GEMM.with(GemmExecutor::may_saturate) { 63.0 } else { 127.0 };
        for (outputs, inputs) in [(128, 512), (5, 7)] {
            let (x, weights) = (drawn(17, inputs), drawn(outputs, inputs));
            let whole = product(&Weights::with_kernel(&weights, limit, portable), &x);
            for rows in 1..=17 {
                let part = product(&Weights::new(&weights), &x.gather(&Vec::from_iter(17 - rows..17)));
                assert_eq!(part.data(), whole.row_block(17 - rows..17));
            }
        }
    }

    #[test]
    fn the_largest_products_do_not_overflow() {
        let ones = Matrix::from_vec(64, 128, vec![1.0; 64 * 128]);
        assert!(product(&Weights::new(&ones), &ones).data().iter().all(|sum| (sum - 128.0).abs() < 1e-3));
    }
}
