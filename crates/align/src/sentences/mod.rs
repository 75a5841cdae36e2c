//! Which sentences of two documents translate which, a window at a time, so that time is linear and memory flat.
//!
//! In each window, whole sentences' vectors give a chain of *anchors*. Dynamic programming in a band round that chain
//! then groups the sentences by their words and their lengths. The window moves on to the last anchor that enough later
//! ones bear out, and grows while there is none.

mod anchors;
mod band;
mod embedded;
mod evidence;
mod search;
#[cfg(test)]
mod tests;

use std::ops::Range;

use anchors::{Anchor, chain};
use band::Band;
pub use embedded::Embedded;
use evidence::Evidence;

/// The sentences of each side that a window starts with.
const WINDOW: usize = 128;
/// The most that it grows to. A longer passage that one side lacks is found only if that side is the longer.
const WIDEST: usize = 1024;
/// An anchor is sure when those after it gain this much, which takes about ten sound pairs.
const MARGIN: f32 = 20.0;
/// The groups this near to a window's last sure anchor are left to the next window, since one may run across it.
const OVERLAP: usize = 6;
/// The length of source text that the expected ratio of lengths counts for, against what the anchors show.
const PRIOR_LENGTH: f32 = 100.0;

/// Sentences that translate each other. One side has none if the other's one was left out or added.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The source's sentences and the target's, by their places in their documents.
    pub sentences: [Range<usize>; 2],
    /// From 0, for chance or an empty side, to 1: how far each word has a partner on the other side, on average.
    pub score: f32,
}

/// Aligns two documents. Give it the sentences that it has [`wanted`](Self::wanted), and take a [`step`](Self::step),
/// until it [`is_done`](Self::is_done).
pub struct SentenceAligner {
    counts: [usize; 2],
    /// How many sentences of each side are in groups.
    done: [usize; 2],
    window: [Vec<Embedded>; 2],
    size: usize,
    /// The lengths of source and target text that are known to correspond.
    lengths: [f32; 2],
}

impl SentenceAligner {
    /// For documents of so many sentences, where a translation is about `ratio` times as long as its source.
    pub fn new(counts: [usize; 2], ratio: f32) -> Self {
        let lengths = [PRIOR_LENGTH, PRIOR_LENGTH * ratio];
        Self { counts, done: [0; 2], window: Default::default(), size: WINDOW, lengths }
    }

    /// Whether every sentence is in a group.
    pub fn is_done(&self) -> bool {
        self.done == self.counts
    }

    /// The sentences of each side that the next step needs.
    pub fn wanted(&self) -> [Range<usize>; 2] {
        let size = if self.left().contains(&0) { 0 } else { self.size };
        [0, 1].map(|side| {
            let start = self.done[side] + self.window[side].len();
            start..(self.done[side] + size).clamp(start, self.counts[side])
        })
    }

    /// Takes the wanted sentences, and gives the next groups in order. There are none if it wants to see more first.
    pub fn step(&mut self, sentences: [Vec<Embedded>; 2]) -> Vec<Group> {
        self.window.iter_mut().zip(sentences).for_each(|(window, new)| window.extend(new));
        let (left, seen) = (self.left(), self.window.each_ref().map(Vec::len));
        if let Some(ended) = left.iter().position(|&count| count == 0) {
            return self.skip(1 - ended, left[1 - ended].min(WIDEST));
        }
        let anchors = chain(&self.window[0], &self.window[1]);
        if seen == left {
            return self.settle(&anchors, seen, seen);
        }
        let total = anchors.last().map_or(0.0, |last| last.gain);
        let sure = anchors.iter().rposition(|it| total - it.gain >= MARGIN && it.at.iter().all(|&at| at > 3 * OVERLAP));
        if let Some(sure) = sure {
            self.size = WINDOW;
            let end = anchors[sure].at;
            return self.settle(&anchors[..sure], end, end.map(|at| at - OVERLAP));
        }
        if self.size < WIDEST {
            self.size *= 2;
            return Vec::new();
        }
        // The texts stop corresponding here. What did correspond is settled, and then the window looks further on.
        match anchors.split_last().filter(|_| total >= MARGIN / 2.0) {
            Some((last, before)) => self.settle(before, last.at.map(|at| at + 1), seen),
            None if left[0].abs_diff(left[1]) > WIDEST / 2 => self.skip(usize::from(left[1] > left[0]), WIDEST / 2),
            None => self.settle(&[], seen.map(|count| count / 2 + 1), seen),
        }
    }

    fn left(&self) -> [usize; 2] {
        [0, 1].map(|side| self.counts[side] - self.done[side])
    }

    /// Leaves the next `count` sentences of a side without partners.
    fn skip(&mut self, side: usize, count: usize) -> Vec<Group> {
        let lone = |at: usize| {
            let mut sentences = [0..0, 0..0];
            sentences[side] = at..at + 1;
            Group { sentences, score: 0.0 }
        };
        self.move_past((0..count).map(lone).collect())
    }

    /// Aligns the window as far as `end`, and moves past the groups that end by `kept`.
    fn settle(&mut self, anchors: &[Anchor], end: [usize; 2], kept: [usize; 2]) -> Vec<Group> {
        let sides = [0, 1].map(|side| &self.window[side][..end[side]]);
        for pair in anchors.windows(2).filter(|it| (0..2).all(|side| it[1].at[side] - it[0].at[side] <= 3)) {
            for (side, length) in self.lengths.iter_mut().enumerate() {
                *length += embedded::length(&sides[side][pair[0].at[side]..pair[1].at[side]]);
            }
        }
        let band = Band::around(anchors.iter().map(|anchor| anchor.at), end);
        let mut groups = search::best(sides, &band, &Evidence::new(sides, &band), self.lengths[1] / self.lengths[0]);
        let whole =
            groups.iter().take_while(|group| (0..2).all(|side| group.sentences[side].end <= kept[side])).count();
        groups.truncate(whole.max(1));
        self.move_past(groups)
    }

    /// Drops the window's first `groups`, and gives them with their places in the documents.
    fn move_past(&mut self, mut groups: Vec<Group>) -> Vec<Group> {
        for (side, (window, done)) in self.window.iter_mut().zip(&mut self.done).enumerate() {
            let count = groups.last().map_or(0, |last| last.sentences[side].end);
            window.drain(..count.min(window.len()));
            for range in groups.iter_mut().map(|group| &mut group.sentences[side]) {
                *range = *done + range.start..*done + range.end;
            }
            *done += count;
        }
        groups
    }
}
