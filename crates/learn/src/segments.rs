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

/// What one sequence is taught.
pub struct SegmentTarget<'a> {
    /// The sequence's rows of the scores.
    pub rows: Range<usize>,
    /// The positions that no segment may hold.
    pub barred: Range<usize>,
    /// Its segments with their probabilities: 1 for gold, or a teacher's marginals. They add up to 1 at most at each
    /// position.
    pub segments: &'a [(Segment, f32)],
    /// The labels that the annotation may have left out. Outside the gold `segments`, the loss marginalises over them.
    pub unmarked: &'a [usize],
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
        let clamped = scores.row_block(rows.clone()).iter().map(|score| score.clamp(-MAX_SCORE, MAX_SCORE));
        let mut weights = Matrix::from_vec(rows.len(), scores.cols(), clamped.collect());
        Exp {}.map_mut(weights.data_mut());
        barred.for_each(|position| weights.row_mut(position).fill(0.0));
        Self::from_weights(weights)
    }

    /// Which of the `width(labels.len())` columns of a wider layer takes over which column of a layer for `known`
    /// labels. `labels` gives each label's earlier index, if it had one.
    pub fn columns(labels: &[Option<usize>], known: usize) -> Vec<Option<usize>> {
        let of_kind = |kind: usize| labels.iter().map(move |label| label.map(|label| kind * known + label));
        [START, INSIDE, END].into_iter().flat_map(of_kind).collect()
    }

    fn from_weights(weights: Matrix) -> Self {
        let (length, labels) = (weights.rows(), weights.cols() / 3);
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

    /// The log of the summed weight of all segmentations. `sign` times its gradient is added to `gradient`.
    fn log_partition(&self, sign: f32, gradient: &mut [f32]) -> f64 {
        let (length, labels) = (self.scales.len(), self.labels);
        for (position, label) in (0..length).flat_map(|position| (0..labels).map(move |label| (position, label))) {
            let (before, after) =
                (self.open_prefix[position * labels + label], self.open_suffix[position * labels + label]);
            let ending = self.weight(position, END, label) * self.suffix[position + 1];
            for (kind, expected) in
                [(START, self.started(position, label) * after), (INSIDE, before * after), (END, before * ending)]
            {
                // Subnormal gradients would slow every matrix multiplication that they enter.
                let expected = if expected < 1e-12 { 0.0 } else { expected as f32 };
                gradient[(position * 3 + kind) * labels + label] += sign * expected;
            }
        }
        self.scales.iter().map(|scale| scale.ln()).sum::<f64>() + self.prefix[length].ln()
    }

    /// The distribution over the segmentations that agree with the target: its own segments, and any with an unmarked
    /// label between them.
    fn left_open(&self, target: &SegmentTarget<'_>) -> Self {
        let mut weights = Matrix::zeros(self.weights.rows(), self.weights.cols());
        let is_free = |position: &usize| target.segments.iter().all(|(it, _)| !it.positions.contains(position));
        for position in (0..weights.rows()).filter(is_free) {
            for column in
                target.unmarked.iter().flat_map(|label| [START, INSIDE, END].map(|it| it * self.labels + label))
            {
                weights.row_mut(position)[column] = self.weights.row(position)[column];
            }
        }
        Self::from_weights(weights)
    }

    /// The cross-entropy against the target; its gradient is added to `gradient`.
    fn loss(&self, target: &SegmentTarget<'_>, gradient: &mut [f32]) -> f64 {
        let mut loss = self.log_partition(1.0, gradient);
        if !target.unmarked.is_empty() {
            loss -= self.left_open(target).log_partition(-1.0, gradient);
        }
        for (Segment { positions, label }, probability) in target.segments {
            let edges = [(positions.start, START), (positions.end - 1, END)];
            for (position, kind) in positions.clone().map(|position| (position, INSIDE)).chain(edges) {
                loss -= f64::from(*probability) * self.weight(position, kind, *label).ln();
                gradient[(position * 3 + kind) * self.labels + label] -= probability;
            }
        }
        loss
    }
}

impl Tape<'_> {
    /// Adds `weight` times the cross-entropy of each sequence's segmentation against its target to the loss.
    pub fn segment<'a>(&mut self, scores: Var, weight: f32, targets: impl IntoIterator<Item = SegmentTarget<'a>>) {
        let values = self.value(scores);
        let mut gradient = Matrix::zeros(values.rows(), values.cols());
        let mut loss = 0.0;
        for target in targets {
            let segmentation = Segmentation::new(values, target.rows.clone(), target.barred.clone());
            loss += segmentation.loss(&target, gradient.row_block_mut(target.rows.clone()));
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
    fn an_unmarked_label_is_no_mistake() {
        // Of the five even segmentations, one has [0] alone and one has [0][1].
        let segments = [(Segment { positions: 0..1, label: 0 }, 1.0)];
        let probability = |unmarked| {
            let target = SegmentTarget { rows: 0..2, barred: 0..0, segments: &segments, unmarked };
            (-Segmentation::new(&Matrix::zeros(2, 3), 0..2, 0..0).loss(&target, &mut [0.0; 6])).exp()
        };
        assert!((probability(&[]) - 0.2).abs() < 1e-6 && (probability(&[0]) - 0.4).abs() < 1e-6);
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
