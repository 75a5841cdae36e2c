//! GELU as a polynomial, for a layer that multiplies in 8 bits. It takes a third of the instructions, and is within 0.0004
//! of the exact function, which is far less than one step of the rounding that follows.

use rten_simd::{
    Isa, SimdUnaryOp,
    ops::{BitOps, NumOps},
};

/// Beyond this the normal distribution's probability is taken for 0 or 1.
const EDGE: f32 = 3.75;
/// Within it that probability is a half plus `x` times this polynomial in `x²`, a least-squares fit.
const TERMS: [f32; 7] =
    [0.398_401_1, -6.536_402e-2, 9.167_075e-3, -9.032_273e-4, 5.803_265e-5, -2.153_461e-6, 3.464_075e-8];

pub(crate) struct QuickGelu;

impl SimdUnaryOp<f32> for QuickGelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let within = ops.min(ops.max(x, ops.splat(-EDGE)), ops.splat(EDGE));
        let (square, mut sum) = (ops.mul(within, within), ops.splat(TERMS[6]));
        for nth in (0..6).rev() {
            sum = ops.mul_add(sum, square, ops.splat(TERMS[nth]));
        }
        ops.mul(x, ops.mul_add(sum, within, ops.splat(0.5)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_near_the_exact_function_everywhere() {
        for x in (-5000..5000).map(|step| step as f32 / 100.0) {
            assert!((QuickGelu.scalar_eval(x) - rten_vecmath::Gelu {}.scalar_eval(x)).abs() < 4e-4, "{x}");
        }
    }
}
