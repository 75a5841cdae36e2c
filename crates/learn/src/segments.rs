//! A conditional random field over sets of labelled segments that do not overlap.
//!
//! Each position has three scores for each label: for starting a segment, for lying in one, and for ending one. A
//! segment scores the sum of its own, and a position outside all segments scores 0. That is a BIO chain whose only
//! transition rule is well-formedness, so the sums take time linear in positions and labels, and the probability of
//! any one segment is exact.

use std::ops::Range;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Exp;

use crate::{Matrix, Tape, Var};

/// Scores are clamped to this size, so that their exponentials stay normal numbers.
const MAX_SCORE: f32 = 40.0;
const START: usize = 0;
const INSIDE: usize = 1;
const END: usize = 2;

/// Adjacent positions under one label.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The positions, counted within their sequence.
    pub positions: Range<usize>,
    /// The label.
    pub label: usize,
}

/// The distribution over the ways to segment one sequence.
pub struct Segmentation {
    labels: usize,
    /// The exponentials of the scores.
    weights: Matrix,
    /// What the forward sums were divided by at each position, to keep them in range.
    scales: Vec<f64>,
    /// At each gap: the weight of all prefixes that have no segment open, and of all suffixes from there.
    prefix: Vec<f64>,
    suffix: Vec<f64>,
    /// At each position and label: the weight of all prefixes that are in such a segment, and of all ways to go on.
    open_prefix: Vec<f64>,
    open_suffix: Vec<f64>,
}

impl Segmentation {
    /// How many scores a position needs.
    pub fn width(labels: usize) -> usize {
        3 * labels
    }

    /// Sums over the sequence that is `rows` of `scores`. No segment may hold a position in `barred`.
    pub fn new(scores: &Matrix, rows: Range<usize>, barred: Range<usize>) -> Self {
        let (length, labels) = (rows.len(), scores.cols() / 3);
        let clamped = scores.row_block(rows).iter().map(|score| score.clamp(-MAX_SCORE, MAX_SCORE));
        let mut weights = Matrix::from_vec(length, scores.cols(), clamped.collect());
        Exp {}.map_mut(weights.data_mut());
        barred.for_each(|position| weights.row_mut(position).fill(0.0));
        let mut sums = Self {
            labels,
            weights,
            scales: vec![1.0; length],
            prefix: vec![1.0; length + 1],
            suffix: vec![1.0; length + 1],
            open_prefix: vec![0.0; length * labels],
            open_suffix: vec![0.0; length * labels],
        };
        sums.forward();
        sums.backward();
        sums
    }

    fn weight(&self, position: usize, kind: usize, label: usize) -> f64 {
        f64::from(self.weights.row(position)[kind * self.labels + label])
    }

    fn forward(&mut self) {
        let mut open = vec![0.0; self.labels];
        for position in 0..self.scales.len() {
            let before = self.prefix[position];
            let mut closed = before;
            for (label, open) in open.iter_mut().enumerate() {
                *open = (*open + before * self.weight(position, START, label)) * self.weight(position, INSIDE, label);
                closed += *open * self.weight(position, END, label);
            }
            let scale = closed + open.iter().sum::<f64>();
            open.iter_mut().for_each(|open| *open /= scale);
            (self.scales[position], self.prefix[position + 1]) = (scale, closed / scale);
            self.open_prefix[position * self.labels..][..self.labels].copy_from_slice(&open);
        }
    }

    /// Scaled so that a prefix times its suffix is a probability.
    fn backward(&mut self) {
        let length = self.scales.len();
        self.suffix[length] = self.prefix[length].recip();
        let mut going_on = vec![0.0; self.labels];
        for position in (0..length).rev() {
            let (after, scale) = (self.suffix[position + 1], self.scales[position]);
            let mut closed = after / scale;
            for (label, going_on) in going_on.iter_mut().enumerate() {
                let open = *going_on + after * self.weight(position, END, label);
                self.open_suffix[position * self.labels + label] = open;
                *going_on = open * self.weight(position, INSIDE, label) / scale;
                closed += *going_on * self.weight(position, START, label);
            }
            self.suffix[position] = closed;
        }
    }

    /// The weight of all prefixes that end by starting a segment at `position`.
    fn started(&self, position: usize, label: usize) -> f64 {
        self.prefix[position] * self.weight(position, START, label) * self.weight(position, INSIDE, label)
            / self.scales[position]
    }

    /// Every segment whose probability is at least `floor`, with that probability.
    pub fn likely(&self, floor: f32) -> Vec<(Segment, f32)> {
        let (length, floor) = (self.scales.len(), f64::from(floor));
        let mut found = Vec::new();
        for (start, label) in (0..length).flat_map(|start| (0..self.labels).map(move |label| (start, label))) {
            let mut open = self.started(start, label);
            for last in start..length {
                if last > start {
                    open *= self.weight(last, INSIDE, label) / self.scales[last];
                }
                // The probability of all the segments that start here and reach this far.
                if open * self.open_suffix[last * self.labels + label] < floor {
                    break;
                }
                let probability = open * self.weight(last, END, label) * self.suffix[last + 1];
                if probability >= floor {
                    found.push((Segment { positions: start..last + 1, label }, probability.min(1.0) as f32));
                }
            }
        }
        found
    }

    /// The negative log probability of exactly these segments; its gradient goes to `gradient`.
    fn loss(&self, segments: &[Segment], gradient: &mut [f32]) -> f64 {
        let (length, labels) = (self.scales.len(), self.labels);
        let at = |position: usize, kind: usize, label: usize| (position * 3 + kind) * labels + label;
        for (position, label) in (0..length).flat_map(|position| (0..labels).map(move |label| (position, label))) {
            let (before, after) =
                (self.open_prefix[position * labels + label], self.open_suffix[position * labels + label]);
            let ending = self.weight(position, END, label) * self.suffix[position + 1];
            for (kind, expected) in
                [(START, self.started(position, label) * after), (INSIDE, before * after), (END, before * ending)]
            {
                // Subnormal gradients would slow every product that they enter.
                gradient[at(position, kind, label)] = if expected < 1e-12 { 0.0 } else { expected as f32 };
            }
        }
        let mut loss = self.scales.iter().map(|scale| scale.ln()).sum::<f64>() + self.prefix[length].ln();
        for Segment { positions, label } in segments {
            let edges = [(positions.start, START), (positions.end - 1, END)];
            for (position, kind) in positions.clone().map(|position| (position, INSIDE)).chain(edges) {
                loss -= self.weight(position, kind, *label).ln();
                gradient[at(position, kind, *label)] -= 1.0;
            }
        }
        loss
    }
}

impl Tape<'_> {
    /// Adds `weight` times the negative log probability of each sequence's right segments to the loss.
    ///
    /// A sequence is its rows of `scores`, its barred positions and its right segments, which must avoid those.
    pub fn segment<'a>(
        &mut self,
        scores: Var,
        weight: f32,
        sequences: impl IntoIterator<Item = (Range<usize>, Range<usize>, &'a [Segment])>,
    ) {
        let values = self.value(scores);
        let mut gradient = Matrix::zeros(values.rows(), values.cols());
        let mut loss = 0.0;
        for (rows, barred, segments) in sequences {
            loss += Segmentation::new(values, rows.clone(), barred).loss(segments, gradient.row_block_mut(rows));
        }
        gradient.data_mut().iter_mut().for_each(|value| *value *= weight);
        self.add_loss(weight * loss as f32, scores, gradient);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_scores_give_each_segmentation_the_same_probability() {
        // Two positions and one label allow five: none, [0], [1], [0][1] and [0 1].
        let likely = Segmentation::new(&Matrix::zeros(2, 3), 0..2, 0..0).likely(0.01);
        let found: Vec<_> = likely.into_iter().map(|(segment, p)| (segment.positions, (p * 100.0).round())).collect();
        assert_eq!(found, [(0..1, 40.0), (0..2, 20.0), (1..2, 40.0)]);
    }

    #[test]
    fn no_segment_holds_a_barred_position() {
        let likely = Segmentation::new(&Matrix::zeros(3, 3), 0..3, 1..2).likely(0.01);
        assert_eq!(likely.iter().map(|(segment, _)| segment.positions.clone()).collect::<Vec<_>>(), [0..1, 2..3]);
    }

    #[test]
    fn a_long_sure_segment_does_not_overflow() {
        let mut scores = Matrix::from_vec(500, 3, [-30.0, 30.0, -30.0].repeat(500));
        (scores.row_mut(0)[START], scores.row_mut(499)[END]) = (0.0, 0.0);
        let likely = Segmentation::new(&scores, 0..500, 0..0).likely(0.5);
        assert_eq!(likely, [(Segment { positions: 0..500, label: 0 }, 1.0)]);
    }
}
