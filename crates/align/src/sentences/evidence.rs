//! What the words say of a group. As in IBM model 1, each word comes from any word of the other side, here with a
//! likelihood that grows with their cosine, and that is set against the likelihood that chance gives.

use std::ops::Range;

use birole_learn::add_scaled;
use rayon::prelude::*;

use super::{
    band::Band,
    embedded::{Embedded, words},
};

/// A cosine higher by this much makes a word e times as likely.
const TEMPERATURE: f32 = 0.1;
/// The sentences of each side whose words show what chance gives.
const SAMPLE: usize = 24;
/// A word's median counts in full over so many sentences, and for less over the few of a short text.
const ENOUGH: usize = 4;
/// What is added to the logarithm of chance, since high cosines are commoner than a normal distribution has them.
const HEAVY_TAIL: f32 = 0.5;
/// How far [`Evidence::level`] follows the best partners' ratios, as an exponent.
const ADAPTING: f32 = 0.2;

/// For each word of a source sentence and of a target sentence, its likelihood summed over the other's words, in units
/// of chance.
type Likelihoods = [Vec<f32>; 2];

pub(super) struct Evidence<'a> {
    sides: [&'a [Embedded]; 2],
    band: &'a Band,
    /// For each pair in the band.
    pairs: Vec<Vec<Likelihoods>>,
    /// See [`Evidence::level`].
    pub level: f32,
}

impl<'a> Evidence<'a> {
    pub fn new(sides: [&'a [Embedded]; 2], band: &'a Band) -> Self {
        let chance = log_chance(sides);
        let row = |(source, range): (&Embedded, &Range<usize>)| {
            let targets = &sides[1][range.clone()];
            let (cosines, mut start) = (words([source]).times_transposed(&words(targets)), 0);
            let pair = |target: &Embedded| {
                let [mut ours, mut theirs] = [source, target].map(|it| vec![0.0; it.word_count()]);
                for (word, sum) in ours.iter_mut().enumerate() {
                    for (cosine, their_sum) in cosines.row(word)[start..].iter().zip(&mut theirs) {
                        let likelihood = (cosine / TEMPERATURE - chance).exp();
                        *sum += likelihood;
                        *their_sum += likelihood;
                    }
                }
                start += theirs.len();
                [ours, theirs]
            };
            targets.iter().map(pair).collect()
        };
        let mut this = Self { sides, band, pairs: sides[0].par_iter().zip(&band.0).map(row).collect(), level: 1.0 };
        this.discount_common_words();
        this.level = this.level();
        this
    }

    /// A stop or a pronoun has a likely partner in any sentence, so each word's chance is its median
    /// likelihood in the band, where most sentences are not its own.
    fn discount_common_words(&mut self) {
        let band = &self.band.0;
        for side in 0..2 {
            for (own, sentence) in self.sides[side].iter().enumerate() {
                let others = match side {
                    0 => band[own].clone(),
                    _ => band.partition_point(|it| it.end <= own)..band.partition_point(|it| it.start <= own),
                };
                let cells = Vec::from_iter(others.map(|other| {
                    let (i, j) = if side == 0 { (own, other) } else { (other, own) };
                    (i, j - band[i].start, self.sides[1 - side][other].word_count().max(1) as f32)
                }));
                let weight = (cells.len().min(ENOUGH) - 1) as f32 / (ENOUGH - 1) as f32;
                for word in 0..sentence.word_count() {
                    let mut means =
                        Vec::from_iter(cells.iter().map(|&(i, j, words)| self.pairs[i][j][side][word] / words));
                    let median = means.select_nth_unstable_by(cells.len() / 2, f32::total_cmp).1.max(1e-3).powf(weight);
                    cells.iter().for_each(|&(i, j, _)| self.pairs[i][j][side][word] /= median);
                }
            }
        }
    }

    /// The ratio at which a word is as likely translated as not. It rises with the ratios of each sentence's best
    /// partner, so that a close translation is expected to match more of its words than a free one.
    fn level(&self) -> f32 {
        let mean = |i: usize, j: usize| {
            let (mut sum, mut words) = (0.0, 0.0_f32);
            self.for_each_ratio(&[i..i + 1, j..j + 1], |ratio| {
                (sum, words) = (sum + ratio.max(1e-3).ln(), words + 1.0)
            });
            sum / words.max(1.0)
        };
        let best =
            self.band.0.iter().enumerate().map(|(i, range)| range.clone().map(|j| mean(i, j)).fold(0.0, f32::max));
        (ADAPTING * best.sum::<f32>() / self.band.0.len() as f32).exp()
    }

    /// Hands `visit` each word of a group in the band: how much likelier than by chance the other side makes it.
    pub fn for_each_ratio(&self, group: &[Range<usize>; 2], mut visit: impl FnMut(f32)) {
        let mut sums = Vec::new();
        for side in 0..2 {
            let others = group[1 - side].clone();
            let other_words: usize = self.sides[1 - side][others.clone()].iter().map(Embedded::word_count).sum();
            for own in group[side].clone() {
                sums.clear();
                sums.resize(self.sides[side][own].word_count(), 0.0);
                for other in others.clone() {
                    let (i, j) = if side == 0 { (own, other) } else { (other, own) };
                    add_scaled(&mut sums, 1.0, &self.pairs[i][j - self.band.0[i].start][side]);
                }
                sums.iter().for_each(|sum| visit(sum / other_words.max(1) as f32));
            }
        }
    }
}

/// The logarithm of the mean likelihood between unrelated words. Their cosines are taken to be normal, and measured by
/// quantiles, which the few related words among them hardly move.
fn log_chance(sides: [&[Embedded]; 2]) -> f32 {
    let [source, target] = sides.map(|side| words(side.iter().step_by(side.len().div_ceil(SAMPLE))));
    let mut cosines = source.times_transposed(&target);
    let cosines = cosines.data_mut();
    if cosines.is_empty() {
        return 0.0;
    }
    let mut quantile =
        |share: f32| *cosines.select_nth_unstable_by((share * cosines.len() as f32) as usize, f32::total_cmp).1;
    let (median, deviation) = (quantile(0.5), quantile(0.5) - quantile(0.16));
    median / TEMPERATURE + (deviation / TEMPERATURE).powi(2) / 2.0 + HEAVY_TAIL
}
