//! The block sizes and the rounding constants that every CPU's quantisation shares.

/// The stored value that stands for 0.
pub(super) const ZERO: u8 = 128;
/// A block is rotated as rows of this many values.
pub(super) const LANES: usize = 16;
/// The rows of a block: the greater number where the length allows.
pub(super) const TALL: usize = 16;
pub(super) const SHORT: usize = 8;
/// Added to a small number, this leaves it rounded, plus [`ZERO`], in the lowest bits.
pub(super) const ROUNDER: f32 = (3 << 22) as f32 + ZERO as f32;
/// No quantisation step is finer, so that the squares of values that count are normal numbers.
pub(super) const LEAST_STEP: f32 = 1e-15;

/// What zeros pad a row to: whole short blocks, unless it fits in half of one, and is then not rotated.
pub(super) fn padded(length: usize) -> usize {
    let block = SHORT * LANES;
    if length <= block / 2 { block / 2 } else { length.next_multiple_of(block) }
}

/// The rows in each block of a padded row, if it is rotated.
pub(super) fn block_rows(length: usize) -> Option<usize> {
    [TALL, SHORT].into_iter().find(|rows| length.is_multiple_of(rows * LANES))
}

/// What keeps a rotated block's length.
pub(super) fn rotation_scale(rows: usize) -> f32 {
    ((rows * LANES) as f32).sqrt().recip()
}

/// The quantisation step for a row whose largest absolute value has these bits.
pub(super) fn step(largest: u32, limit: f32) -> f32 {
    (f32::from_bits(largest) / limit).max(LEAST_STEP)
}
