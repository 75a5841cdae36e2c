//! Matrix multiplication in 32 and 8 bits, on the vector instructions that the CPU has. All `unsafe` code is here.

mod dense;
mod int8;
mod matrix;
mod small;
mod transpose;

pub use dense::{Dense, Precision, add_outer_products};
pub use matrix::{Matrix, View, add_scaled, dot};
pub use small::SmallProduct;
