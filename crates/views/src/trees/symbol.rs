//! Features are hashes, so that none is ever spelt out. Stored weights depend on these functions.

/// The hash of a word, a label, or a sequence of symbols.
pub(super) type Symbol = u64;

/// Stands for what is not there, and starts every sequence.
pub(super) const NONE: Symbol = 0;

/// FNV-1a.
pub(super) const fn symbol(text: &str) -> Symbol {
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325_u64, 0);
    while at < text.len() {
        hash = (hash ^ text.as_bytes()[at] as u64).wrapping_mul(0x0100_0000_01b3);
        at += 1;
    }
    hash
}

/// `sequence` with `next` after it.
pub(super) fn then(sequence: Symbol, next: Symbol) -> Symbol {
    (sequence.rotate_left(29) ^ next).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(super) fn sequence(symbols: impl IntoIterator<Item = Symbol>) -> Symbol {
    symbols.into_iter().fold(NONE, then)
}

/// A count, exact while it is small and coarser as it grows.
pub(super) fn bucket(count: usize) -> Symbol {
    if count < 5 { count as Symbol } else { 3 + Symbol::from(count.ilog2()) }
}

/// Adds to a row one feature for each `"name": symbol, symbol;`.
macro_rules! features {
    ($row:expr; $($name:literal: $($part:expr),*;)*) => {
        $($row.push((crate::trees::symbol::sequence(
            [const { crate::trees::symbol::symbol($name) }, $(u64::from($part),)* 0],
        ) >> 32) as u32);)*
    };
}
pub(super) use features;
