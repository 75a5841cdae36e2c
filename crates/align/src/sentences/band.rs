//! The pairs of sentences that the search may put in one group: those near the line through the anchors.

use std::ops::Range;

/// How far the band reaches from the line, along each side.
const REACH: usize = 4;

/// For each source sentence, the target sentences that it may pair with. Both ends of the ranges only grow, and each
/// range overlaps the next, so there is always a way from the first pair to the last.
pub(super) struct Band(pub Vec<Range<usize>>);

impl Band {
    /// For sides of these lengths, neither of them 0.
    pub fn around(anchors: impl Iterator<Item = [usize; 2]>, [sources, targets]: [usize; 2]) -> Self {
        // Where the line is at the start of each source sentence, and at the end of the last.
        let (mut line, mut from) = (vec![0], [0, 0]);
        for to in anchors.chain([[sources, targets]]) {
            let (run, rise) = (to[0] - from[0], to[1] - from[1]);
            line.extend((1..=run).map(|step| from[1] + rise * step / run));
            from = to;
        }
        let range = |i: usize| {
            line[i.saturating_sub(REACH)].saturating_sub(REACH)..targets.min(line[sources.min(i + 1 + REACH)] + REACH)
        };
        Self((0..sources).map(range).collect())
    }

    /// The places between target sentences at which a group may end, once so many source sentences are `passed`.
    pub fn ends(&self, passed: usize) -> Range<usize> {
        self.0[passed.saturating_sub(1)].start..self.0[passed.min(self.0.len() - 1)].end + 1
    }

    /// Whether it holds every pair of these sentences, of which each side has some.
    pub fn holds(&self, [source, target]: &[Range<usize>; 2]) -> bool {
        self.0[source.end - 1].start <= target.start && target.end <= self.0[source.start].end
    }
}
