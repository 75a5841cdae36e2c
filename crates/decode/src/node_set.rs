//! Sets of a program's nodes, as bits.

use std::iter;

/// A set of nodes, one bit each.
pub(crate) type Set = u64;

/// The nodes of a set, lowest first.
pub(crate) fn members(mut set: Set) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let node = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(node)
    })
}
