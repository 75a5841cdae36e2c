//! Every kernel that this CPU can run, against floats and against plain integer arithmetic.

use rand::{Rng, SeedableRng};

use super::*;
use crate::{Matrix, Precision, add_outer_products, dot};

fn drawn(rows: usize, cols: usize) -> Matrix {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(rows as u64);
    Matrix::from_vec(rows, cols, (0..rows * cols).map(|_| random.random_range(-1.0..1.0)).collect())
}

fn matmul(kernel: Kernel, weights: &Matrix, x: &Matrix) -> Matrix {
    let (mut out, bias) = (drawn(x.rows(), weights.rows()), vec![0.0; weights.rows()]);
    let (rows, start) = (x.data().chunks(x.cols()), Start { kept: false, bias: &bias });
    Weights::for_kernel(weights.view(), kernel).multiply_rows(rows, start, out.data_mut());
    out
}

/// The product of the values as the kernel rounds them, summed in 32 bits.
fn by_hand(kernel: Kernel, weights: &Matrix, x: &Matrix) -> Matrix {
    let (left, right) =
        (Rounded::new(x.view(), kernel.round_inputs), Rounded::new(weights.view(), kernel.round_weights));
    let signed = |value: &u8| i32::from(*value) - i32::from(ZERO);
    let products = left.values.chunks(left.width).zip(&left.scales).flat_map(|(inputs, step)| {
        right.values.chunks(right.width).zip(&right.scales).map(move |(weights, scale)| {
            inputs.iter().zip(weights).map(|(a, b)| signed(a) * signed(b)).sum::<i32>() as f32 * scale * step
        })
    });
    Matrix::from_vec(x.rows(), weights.rows(), products.collect())
}

fn relative_error(mut found: Matrix, exact: &Matrix) -> f32 {
    add_scaled(found.data_mut(), -1.0, exact.data());
    (dot(found.data(), found.data()) / dot(exact.data(), exact.data())).sqrt()
}

#[test]
fn one_huge_dimension_does_not_blur_the_others() {
    for (width, huge) in [(768, 50.0), (384, 25.0)] {
        let (mut x, mut weights) = (drawn(13, width), drawn(128, width));
        (0..13).for_each(|row| x.row_mut(row)[300] = huge);
        (0..128).for_each(|row| weights.row_mut(row)[300] = 0.0);
        // Rounded as they stand, the inputs would give results with an error of 20% and of 10%.
        let error = relative_error(matmul(Kernel::all().next().unwrap(), &weights, &x), &x.times_transposed(&weights));
        assert!(error < 0.05, "{error}");
    }
}

#[test]
fn a_row_comes_out_the_same_in_any_batch_and_its_sums_are_exact() {
    for kernel in Kernel::all() {
        for (outputs, inputs) in [(128, 512), (48, 256), (400, 384), (70, 150), (5, 7)] {
            let (x, weights) = (drawn(17, inputs), drawn(outputs, inputs));
            let whole = by_hand(kernel, &weights, &x);
            for rows in 1..=17 {
                let part = matmul(kernel, &weights, &x.gather(&Vec::from_iter(17 - rows..17)));
                assert_eq!(part.data(), whole.row_block(17 - rows..17));
            }
        }
    }
}

#[test]
fn the_largest_products_do_not_overflow() {
    // Rows this short are not rotated, so the first `count` inputs and weights are all at their limit.
    for (kernel, count) in Kernel::all().flat_map(|kernel| (1..=64).map(move |count| (kernel, count))) {
        for (outputs, weight, input) in [(64, 1.0, 1.0), (16, 1.0, 1.0), (16, -1.0, 1.0), (16, 1.0, -1.0)] {
            let [weights, x] = [(outputs, weight), (7, input)].map(|(rows, value)| {
                Matrix::from_vec(rows, 64, (0..rows * 64).map(|at| if at % 64 < count { value } else { 0.0 }).collect())
            });
            assert_eq!(matmul(kernel, &weights, &x), by_hand(kernel, &weights, &x));
        }
    }
}

#[test]
fn outer_products_in_8_bits_are_near_those_in_32() {
    let (left, right) = (drawn(300, 45), drawn(301, 70));
    let [coarse, exact] = [Precision::Int8, Precision::F32].map(|precision| {
        let mut sum = drawn(45, 70);
        add_outer_products(&mut sum, left.view(), right.block(1..301, 0..70), precision);
        sum
    });
    assert!((1e-4..0.03).contains(&relative_error(coarse, &exact)));
}
