//! Matrix multiplication in 8-bit integers, for weights that do not change.
//!
//! Each row of the input, and each output's weights, has a scale of its own, so a row's result does not depend on the
//! rows beside it. The sums are exact. Without VNNI, x86 can keep them so only for coarser values.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod blocks;
#[cfg(target_arch = "x86_64")]
mod panels;
mod rounding;
#[cfg(target_arch = "x86_64")]
mod rounding_avx2;
#[cfg(target_arch = "x86_64")]
mod rounding_avx512;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vnni;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use self::{
    blocks::ZERO,
    rounding::{Rounded, Rule, to_limit},
};
use crate::{View, add_scaled};

thread_local!(static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new());

/// What a matmul is added to.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    /// Whether the output's old values count.
    pub(crate) kept: bool,
    /// A value for each output, or none.
    pub(crate) bias: &'a [f32],
}

impl Start<'_> {
    /// Sets `out`, whose rows are `outputs` long, to it.
    pub(crate) fn fill(self, out: &mut [f32], outputs: usize) {
        if !self.kept {
            out.fill(0.0);
        }
        out.chunks_exact_mut(outputs).for_each(|row| add_scaled(row, 1.0, self.bias));
    }
}

/// One way to multiply.
#[derive(Clone, Copy)]
struct Kernel {
    round_weights: Rule,
    round_inputs: Rule,
    /// It works out a multiple of this many outputs.
    width: usize,
    /// Lays out signed weights that have this many inputs.
    lay_out: fn(&[i8], usize) -> Layout,
}

impl Kernel {
    /// Those that this CPU can run, fastest first.
    fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let own = [
            vnni::is_able().then_some(Self {
                round_weights: to_limit::<127>,
                round_inputs: to_limit::<127>,
                width: vnni::WIDTH,
                lay_out: |signed, inputs| Layout::Vnni(vnni::Panels::new(signed, inputs), offsets(signed, inputs)),
            }),
            avx2::is_able().then_some(Self {
                round_weights: rounding_avx2::weights,
                round_inputs: rounding_avx2::inputs,
                width: avx2::WIDTH,
                lay_out: |signed, inputs| Layout::Avx2(avx2::Panels::new(signed, inputs)),
            }),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let own: [Option<Self>; 0] = [];
        own.into_iter().flatten().chain(std::iter::once_with(Self::portable))
    }

    fn portable() -> Self {
        // A kernel that adds pairs of products in 16 bits cannot overflow with weights of 7 bits.
        let round_weights = if GEMM.with(GemmExecutor::may_saturate) { to_limit::<63> } else { to_limit::<127> };
        let lay_out = |signed: &[i8], inputs| {
            let by_output = NdTensorView::from_data([signed.len() / inputs, inputs], signed);
            Layout::Portable(GEMM.with(|gemm| gemm.prepack_b(by_output.transposed())), offsets(signed, inputs))
        };
        Self { round_weights, round_inputs: to_limit::<127>, width: 1, lay_out }
    }
}

/// For each output, its sum over an input of zeros, which are stored as [`ZERO`].
fn offsets(signed: &[i8], inputs: usize) -> Vec<i32> {
    let sum = |row: &[i8]| row.iter().map(|&weight| i32::from(weight)).sum::<i32>();
    signed.chunks_exact(inputs).map(|row| sum(row) * i32::from(ZERO)).collect()
}

/// Weights as a kernel reads them, with their [`offsets`] if it needs those.
enum Layout {
    #[cfg(target_arch = "x86_64")]
    Vnni(vnni::Panels, Vec<i32>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Panels),
    Portable(PackedBMatrix<i8>, Vec<i32>),
}

/// Rounded weights, laid out for this CPU.
pub(crate) struct Weights {
    layout: Layout,
    round_inputs: Rule,
    inputs: usize,
    outputs: usize,
    /// For each output, and for those that pad them to the kernel's width, what one step of its weights is worth.
    scales: Vec<f32>,
}

impl Weights {
    /// `weights` has a row for each output.
    pub(crate) fn new(weights: View<'_>) -> Self {
        Self::for_kernel(weights, Kernel::all().next().unwrap_or_else(Kernel::portable))
    }

    fn for_kernel(weights: View<'_>, Kernel { round_weights, round_inputs, width, lay_out }: Kernel) -> Self {
        let Rounded { mut values, mut scales, width: padded, .. } = Rounded::new(weights, round_weights);
        let [outputs, inputs] = weights.shape;
        values.iter_mut().for_each(|value| *value = value.wrapping_sub(ZERO));
        scales.resize(outputs.next_multiple_of(width), 0.0);
        values.resize(scales.len() * padded, 0);
        Self { layout: lay_out(bytemuck::cast_slice(&values), padded), round_inputs, inputs, outputs, scales }
    }

    /// `out = start + rows · weightsᵀ`.
    pub(crate) fn multiply_rows<'a>(
        &self,
        rows: impl ExactSizeIterator<Item = &'a [f32]>,
        start: Start<'_>,
        out: &mut [f32],
    ) {
        self.multiply(&Rounded::of_rows(rows, self.inputs, self.round_inputs), start, out);
    }

    /// `sum += x · weightsᵀ`.
    pub(crate) fn add_to(&self, sum: &mut [f32], x: View<'_>) {
        assert_eq!(x.shape[1], self.inputs, "the shapes of a product must agree");
        self.multiply(&Rounded::new(x, self.round_inputs), Start { kept: true, bias: &[] }, sum);
    }

    fn multiply(&self, input: &Rounded, start: Start<'_>, out: &mut [f32]) {
        let (rows, padded) = (input.scales.len(), self.scales.len());
        assert_eq!(out.len(), rows * self.outputs, "the shapes of a product must agree");
        if padded == self.outputs {
            return self.multiply_padded(input, start, out);
        }
        let mut wide = vec![0.0; rows * padded];
        self.multiply_padded(input, Start { kept: false, bias: &[] }, &mut wide);
        start.fill(out, self.outputs);
        out.chunks_exact_mut(self.outputs)
            .zip(wide.chunks_exact(padded))
            .for_each(|(out, it)| add_scaled(out, 1.0, it));
    }

    fn multiply_padded(&self, input: &Rounded, start: Start<'_>, out: &mut [f32]) {
        match &self.layout {
            #[cfg(target_arch = "x86_64")]
            Layout::Vnni(panels, offsets) => panels.matmul(input, &self.scales, offsets, start, out),
            #[cfg(target_arch = "x86_64")]
            Layout::Avx2(panels) => panels.matmul(input, &self.scales, start, out),
            Layout::Portable(packed, offsets) => {
                let (mut sums, outputs) = (vec![0; out.len()], self.scales.len());
                let left = NdTensorView::from_data([input.scales.len(), input.width], &input.values[..]);
                let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Packed(packed));
                GEMM.with(|gemm| gemm.gemm(&mut sums, left, right, GemmOptions::default()))
                    .expect("the shapes of a product must agree");
                start.fill(out, outputs);
                for ((out, sums), step) in out.chunks_mut(outputs).zip(sums.chunks(outputs)).zip(&input.scales) {
                    for (value, ((sum, offset), scale)) in
                        out.iter_mut().zip(sums.iter().zip(offsets).zip(&self.scales))
                    {
                        *value += (sum - offset) as f32 * scale * step;
                    }
                }
            }
        }
    }
}
