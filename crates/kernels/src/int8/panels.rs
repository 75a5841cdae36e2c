//! The order in which the x86 kernels read weights: a panel of outputs at a time, and in it four inputs at a time.

use std::arch::x86_64::__m512i;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use crate::transpose::{Quad, transpose};

/// Lays out `weights`, with a row of `inputs` for each output, in panels of `width` outputs. There must be whole
/// panels. The items are cache lines.
pub(super) fn panels(weights: &[i8], inputs: usize, width: usize) -> Vec<__m512i> {
    let (quads, depth): (&[Quad], _) = (cast_slice(weights), inputs / size_of::<Quad>());
    let mut lines = vec![__m512i::zeroed(); weights.len() / size_of::<__m512i>()];
    for (rows, panel) in quads.chunks(width * depth).zip(cast_slice_mut(&mut lines).chunks_mut(width * depth)) {
        transpose(rows, depth, [width, depth], panel, width);
    }
    lines
}
