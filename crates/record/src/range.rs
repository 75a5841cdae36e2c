//! Token and character ranges are different types, so that one is never used to slice the other.

use serde::{Deserialize, Serialize};

macro_rules! range {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(from = "[usize; 2]", into = "[usize; 2]")]
        pub struct $name {
            /// The first position, counted from 0.
            pub start: usize,
            /// The position after the last.
            pub end: usize,
        }

        impl $name {
            /// The half-open range `start..end`.
            pub const fn new(start: usize, end: usize) -> Self {
                Self { start, end }
            }

            /// How many positions it holds.
            #[inline]
            pub fn len(self) -> usize {
                self.end.saturating_sub(self.start)
            }

            /// Whether it holds no position.
            pub fn is_empty(self) -> bool {
                self.end <= self.start
            }

            /// Whether it holds `position`.
            #[inline]
            pub fn contains(self, position: usize) -> bool {
                self.indices().contains(&position)
            }

            /// Whether the two share a position.
            #[inline]
            pub fn overlaps(self, other: Self) -> bool {
                self.start.max(other.start) < self.end.min(other.end)
            }

            /// The same range, `by` positions later.
            pub fn shifted(self, by: usize) -> Self {
                Self::new(self.start + by, self.end + by)
            }

            /// Its positions, for slicing or iterating.
            #[inline]
            pub fn indices(self) -> std::ops::Range<usize> {
                self.start..self.end
            }
        }

        impl From<[usize; 2]> for $name {
            fn from([start, end]: [usize; 2]) -> Self {
                Self { start, end }
            }
        }

        impl From<$name> for [usize; 2] {
            fn from(range: $name) -> Self {
                [range.start, range.end]
            }
        }
    };
}

range! {
    /// A half-open range of a side's tokens.
    TokenRange
}

range! {
    /// A half-open range of Unicode code points in a side's untouched text.
    CharRange
}

impl CharRange {
    /// The part of `text` that the range covers; positions past its end cover nothing.
    pub fn slice(self, text: &str) -> &str {
        let byte = |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
        let rest = &text[byte(text, self.start)..];
        &rest[..byte(rest, self.len())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_are_code_points() {
        assert_eq!(CharRange::new(2, 4).slice("😀 𠮷田 bought"), "𠮷田");
        assert_eq!(CharRange::new(1, 9).slice("猫追"), "追");
    }

    #[test]
    fn neighbours_and_empty_ranges_do_not_overlap() {
        assert!(TokenRange::new(0, 3).overlaps(TokenRange::new(2, 4)));
        assert!(!TokenRange::new(0, 2).overlaps(TokenRange::new(2, 4)));
        assert!(!TokenRange::new(0, 4).overlaps(TokenRange::new(2, 2)));
    }
}
