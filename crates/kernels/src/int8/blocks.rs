//! The block size and the rounding constants that every CPU's quantisation shares.

/// The stored value that stands for 0.
pub(super) const ZERO: u8 = 128;
pub(super) const LANES: usize = 16;
/// Rows are rotated in blocks of this many values. What is left over stays as it is.
pub(super) const BLOCK: usize = LANES * LANES;
/// Added to a small number, this leaves it rounded, plus [`ZERO`], in the lowest bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32 + ZERO as f32;

/// The quantisation step for a row whose largest absolute value has these bits.
pub(super) fn step(largest: u32, limit: f32) -> f32 {
    f32::from_bits(largest).max(1e-30) / limit
}
