//! Covers a sentence that is very long with overlapping windows, so that nothing is cut.

use std::ops::Range;

/// The subwords that the encoder sees at once, and those of them whose vectors are used.
#[derive(Debug, PartialEq)]
pub(crate) struct Window {
    pub(crate) seen: Range<usize>,
    pub(crate) kept: Range<usize>,
}

/// A sentence of up to this many subwords is seen whole.
pub(crate) const LONGEST_WHOLE: usize = 256;
/// The window for a longer sentence, which is mostly a list. In a wide window, attention to its many similar items
/// hides the few words that matter.
const NARROW: usize = 128;

/// Windows of at most `limit` whose kept parts tile `0..length`, each with a quarter of itself as context on both sides.
pub(crate) fn cover(length: usize, limit: usize) -> Vec<Window> {
    let size = limit.min(if length > LONGEST_WHOLE { NARROW } else { LONGEST_WHOLE });
    let margin = size / 4;
    let mut windows = Vec::new();
    let mut done = 0;
    while done < length {
        let end = (done.saturating_sub(margin) + size).min(length);
        let kept = done..if end == length { end } else { end - margin };
        done = kept.end;
        windows.push(Window { seen: end.saturating_sub(size)..end, kept });
    }
    windows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subword_is_kept_once_and_with_context() {
        for length in 0..100 {
            let windows = cover(length, 16);
            assert!(windows.iter().flat_map(|window| window.kept.clone()).eq(0..length));
            assert_eq!(windows.len() > 1, length > 16);
            for Window { seen, kept } in windows {
                assert!(seen.len() <= 16);
                assert!(seen.start <= kept.start.saturating_sub(2) && seen.end >= (kept.end + 2).min(length));
            }
        }
    }

    #[test]
    fn only_a_very_long_sentence_gets_narrow_windows() {
        assert_eq!(cover(256, 510), [Window { seen: 0..256, kept: 0..256 }]);
        assert!(cover(257, 510).iter().all(|window| window.seen.len() == 128));
    }
}
