//! Covers a sentence that is too long for the encoder with overlapping windows, so that nothing is cut.

use std::ops::Range;

/// The subwords that the encoder sees at once, and those of them whose vectors are used.
#[derive(Debug, PartialEq)]
pub(crate) struct Window {
    pub(crate) seen: Range<usize>,
    pub(crate) kept: Range<usize>,
}

/// Windows of at most `size` whose kept parts tile `0..length`, each with an eighth of `size` as context on both sides.
pub(crate) fn cover(length: usize, size: usize) -> Vec<Window> {
    let margin = size / 8;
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
}
