//! Matrix multiplication in 32 and 8 bits, on the vector instructions that the CPU has. All `unsafe` code is here.

mod dense;
mod int8;
mod matrix;

pub use dense::{Dense, Precision};
pub use matrix::{Matrix, Packed, View, add_scaled, dot};
