//! The HMM of Vogel et al. (1996): a word's aligned position depends on that of the word before.
//!
//! An unaligned word keeps the previous position, as in Och and Ney (2003). Long jumps share one probability, so a step
//! takes time in proportion to the sentence's length and not to its square.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use birole_learn::Matrix;

use super::lexicon::Odds;

/// The longest jump, either way, that has a probability of its own.
const REACH: usize = 5;
const NEAR: usize = 2 * REACH + 1;
/// The first guess: how a jump's probability falls with each place that it lands from the next word.
const FIRST_DECAY: f32 = 0.5;
/// The first guess at the share of jumps that land anywhere.
const FIRST_FAR: f32 = 0.2;
/// The weight of the first guess, in jumps.
const PRIOR_JUMPS: f32 = 200.0;
/// Counts are fixed-point multiples of this, so that their sum does not depend on the order in which threads add them.
const GRAIN: f32 = 1.0 / 65536.0;

/// The probability of each jump from `-REACH` to `REACH`, and last that of a jump to anywhere.
#[derive(Clone, Copy)]
pub(super) struct Jumps([f32; NEAR + 1]);

/// The expected number of each of [`Jumps`].
#[derive(Default)]
pub(super) struct JumpCounts([AtomicU64; NEAR + 1]);

impl Default for Jumps {
    fn default() -> Self {
        let mut jumps = std::array::from_fn(|at| FIRST_DECAY.powi(at.abs_diff(REACH + 1) as i32));
        let near: f32 = jumps[..NEAR].iter().sum();
        jumps.iter_mut().for_each(|jump| *jump *= (1.0 - FIRST_FAR) / near);
        jumps[NEAR] = FIRST_FAR;
        Self(jumps)
    }
}

impl From<JumpCounts> for Jumps {
    fn from(JumpCounts(counts): JumpCounts) -> Self {
        let (counts, prior) = (counts.map(|count| count.into_inner() as f32 * GRAIN), Self::default().0);
        let total = counts.iter().sum::<f32>() + PRIOR_JUMPS;
        Self(std::array::from_fn(|at| (counts[at] + PRIOR_JUMPS * prior[at]) / total))
    }
}

impl Jumps {
    /// The posterior of each cell of `odds`, by the forward-backward algorithm. The expected jumps go to `counts`.
    pub fn posteriors(&self, Odds { words: odds, null }: &Odds, counts: &JumpCounts) -> Matrix {
        // The places are the start and then the columns. The end lies one further.
        let (rows, places) = (odds.rows(), odds.cols() + 1);
        let far = self.0[NEAR] / places as f32;
        let reversed: [f32; NEAR] = std::array::from_fn(|at| self.0[NEAR - 1 - at]);
        // Margins of zeros give every place a whole window of neighbours.
        let (inside, width) = (REACH..REACH + places, places + 1 + 2 * REACH);

        let (mut posteriors, mut forward) = (Matrix::zeros(rows, odds.cols()), Matrix::zeros(rows + 1, width));
        let (mut scales, mut arriving) = (Vec::with_capacity(rows), vec![0.0; places]);
        forward.row_mut(0)[REACH] = 1.0;
        for (row, null) in null.iter().enumerate() {
            let (before, after) = forward.row_block_mut(row..row + 2).split_at_mut(width);
            convolve(before, &reversed, far, &mut arriving);
            let linked = posteriors.row_mut(row);
            for ((linked, arriving), odds) in linked.iter_mut().zip(&arriving[1..]).zip(odds.row(row)) {
                *linked = arriving * odds;
            }
            let scale = 1.0 / (linked.iter().sum::<f32>() + null);
            after[REACH + 1..].iter_mut().zip(&*linked).for_each(|(after, linked)| *after = *linked);
            after.iter_mut().zip(&*before).for_each(|(after, before)| *after = (*after + before * null) * scale);
            scales.push(scale);
        }

        let (mut backward, mut landing, mut leaving) = (vec![0.0; places], vec![0.0; width], arriving);
        landing[inside.end] = 1.0;
        convolve(&landing, &self.0[..NEAR], far, &mut backward);
        let ending: f32 = backward.iter().zip(&forward.row(rows)[REACH..]).map(|(a, b)| a * b).sum();
        backward.iter_mut().for_each(|backward| *backward /= ending);
        landing[inside.end] = 0.0;
        let mut jumps = [0.0; NEAR + 1];
        for (row, scale) in scales.into_iter().enumerate().rev() {
            backward.iter_mut().for_each(|backward| *backward *= scale);
            posteriors.row_mut(row).iter_mut().zip(&backward[1..]).for_each(|(linked, backward)| *linked *= backward);
            for ((landing, backward), odds) in landing[REACH + 1..].iter_mut().zip(&backward[1..]).zip(odds.row(row)) {
                *landing = backward * odds;
            }
            let anywhere: f32 = landing.iter().sum();
            for (before, window) in forward.row(row)[inside.clone()].iter().zip(landing.windows(NEAR)) {
                (0..NEAR).for_each(|jump| jumps[jump] += before * window[jump]);
            }
            jumps[NEAR] += anywhere / places as f32;
            convolve(&landing, &self.0[..NEAR], far * anywhere, &mut leaving);
            backward
                .iter_mut()
                .zip(&leaving)
                .for_each(|(backward, leaving)| *backward = *backward * null[row] + leaving);
        }
        for ((count, jumps), probability) in counts.0.iter().zip(jumps).zip(self.0) {
            count.fetch_add((jumps * probability / GRAIN) as u64, Relaxed);
        }
        posteriors
    }
}

/// Sets each sum to `base` plus the window of `values` that starts at its index, times `weights`.
fn convolve(values: &[f32], weights: &[f32], base: f32, sums: &mut [f32]) {
    sums.fill(base);
    for (shift, weight) in weights.iter().enumerate() {
        sums.iter_mut().zip(&values[shift..]).for_each(|(sum, value)| *sum += weight * value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posteriors_and_jumps_are_those_of_all_alignments_listed() {
        let (rows, cols, jumps) = (3, REACH + 2, Jumps::default());
        let words = Matrix::from_vec(rows, cols, (0..rows * cols).map(|at| (at * 7 % 11) as f32 + 0.5).collect());
        let odds = Odds { words, null: vec![0.3, 2.0, 0.1] };
        let near = |from: usize, to: usize| (to + REACH).checked_sub(from).filter(|&jump| jump < NEAR);
        let far = jumps.0[NEAR] / (cols + 1) as f32;
        let step = |from, to| near(from, to).map_or(0.0, |jump| jumps.0[jump]) + far;

        let (mut cells, mut far_jumps, mut total) = (Matrix::zeros(rows, cols), 0.0, 0.0);
        for code in 0..(cols + 1).pow(rows as u32) {
            // Place 0 stands for no partner.
            let path = (0..rows).map(|row| (row, code / (cols + 1).pow(row as u32) % (cols + 1)));
            let (mut weight, mut at, mut far_share) = (1.0, 0, 0.0);
            for (row, to) in path.clone() {
                if to == 0 {
                    weight *= odds.null[row];
                } else {
                    weight *= step(at, to) * odds.words.row(row)[to - 1];
                    (far_share, at) = (far_share + far / step(at, to), to);
                }
            }
            weight *= step(at, cols + 1);
            path.filter(|&(_, to)| to > 0).for_each(|(row, to)| cells.row_mut(row)[to - 1] += weight);
            (total, far_jumps) = (total + weight, far_jumps + weight * far_share);
        }

        let counts = JumpCounts::default();
        let posteriors = jumps.posteriors(&odds, &counts);
        assert!(posteriors.data().iter().zip(cells.data()).all(|(fast, listed)| (fast - listed / total).abs() < 1e-4));
        assert!((counts.0[NEAR].load(Relaxed) as f32 * GRAIN - far_jumps / total).abs() < 1e-3);
    }
}
