//! The likeliest cut of a text into pieces (Kudo 2018). The `tokenizers` crate finds the same, but its trie of 250,000
//! pieces would about double the time to start.

use rustc_hash::FxHashMap;

/// An unknown character scores this much less than the rarest piece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(crate) struct Unigram {
    /// Each piece's id and log probability.
    pieces: FxHashMap<String, (u32, f64)>,
    unknown: (u32, f64),
    /// The most characters in a piece.
    longest: usize,
}

impl Unigram {
    pub(crate) fn new(pieces: FxHashMap<String, (u32, f64)>, unknown: u32) -> Self {
        let rarest = pieces.values().map(|&(_, score)| score).fold(0.0, f64::min);
        let longest = pieces.keys().map(|piece| piece.chars().count()).fold(1, usize::max);
        Self { pieces, unknown: (unknown, rarest - UNKNOWN_PENALTY), longest }
    }

    /// The pieces' ids. A run of unknown characters is one piece.
    pub(crate) fn cut(&self, text: &str) -> Vec<u32> {
        let bounds = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
        // For each bound, the best cut up to it: its score, and its last piece's start and id.
        let mut best = vec![(0.0, 0, 0)];
        for end in 1..bounds.len() {
            let cuts = (end.saturating_sub(self.longest)..end).filter_map(|start| {
                let piece = self.pieces.get(&text[bounds[start]..bounds[end]]);
                let &(id, score) = piece.or((start + 1 == end).then_some(&self.unknown))?;
                Some((best[start].0 + score, start, id))
            });
            let first_best = cuts.reduce(|best, next| if next.0 > best.0 { next } else { best });
            best.push(first_best.expect("one character is always a piece"));
        }
        let (mut ids, mut end) = (Vec::new(), best.len() - 1);
        while end > 0 {
            ids.push(best[end].2);
            end = best[end].1;
        }
        ids.reverse();
        ids.dedup_by(|a, b| a == b && *a == self.unknown.0);
        ids
    }
}
