//! The hyperbolic tangent and the sigmoid as one fraction of polynomials, within 0.0001 and with no exponential.

use rten_simd::{
    Isa, SimdUnaryOp,
    ops::{BitOps, FloatOps, NumOps},
};

/// Where the fraction reaches 1.
const EDGE: f32 = 4.97;

pub(crate) struct Tanh;
pub(crate) struct Sigmoid;

impl SimdUnaryOp<f32> for Tanh {
    /// Lambert's continued fraction, to its seventh term.
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let x = ops.min(ops.max(x, ops.splat(-EDGE)), ops.splat(EDGE));
        let (square, mut above, mut below) = (ops.mul(x, x), ops.one(), ops.splat(28.0));
        for (upper, lower) in [(378.0, 3150.0), (17_325.0, 62_370.0), (135_135.0, 135_135.0)] {
            (above, below) =
                (ops.mul_add(above, square, ops.splat(upper)), ops.mul_add(below, square, ops.splat(lower)));
        }
        ops.div(ops.mul(x, above), below)
    }
}

impl SimdUnaryOp<f32> for Sigmoid {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let (ops, half) = (isa.f32(), isa.f32().splat(0.5));
        ops.mul_add(Tanh.eval(isa, ops.mul(x, half)), half, half)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_near_the_exact_functions_everywhere() {
        for x in (-3000..3000).map(|step| step as f32 / 100.0) {
            assert!((Tanh.scalar_eval(x) - x.tanh()).abs() < 1e-4, "{x}");
            assert!((Sigmoid.scalar_eval(x) - (1.0 + (-x).exp()).recip()).abs() < 1e-4, "{x}");
        }
    }
}
