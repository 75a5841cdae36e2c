//! Whether probabilities mean what they say.

use std::ops::AddAssign;

const BINS: usize = 10;

/// Scores in ten bins of equal width, collected from each score and whether its answer was right.
///
/// ```
/// let halves: birole_score::Calibration = [(0.75, true), (0.75, false)].into_iter().collect();
/// assert_eq!(halves.error(), Some(0.25));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Calibration {
    count: usize,
    /// For each bin, the sum of its scores less the number that were right.
    excess: [f64; BINS],
}

impl Calibration {
    /// The expected calibration error: the gap between a bin's mean score and its share of right answers, averaged
    /// over the answers. Without any there is none.
    pub fn error(&self) -> Option<f64> {
        (self.count > 0).then(|| self.excess.iter().map(|excess| excess.abs()).sum::<f64>() / self.count as f64)
    }
}

impl FromIterator<(f32, bool)> for Calibration {
    fn from_iter<I: IntoIterator<Item = (f32, bool)>>(answers: I) -> Self {
        let mut calibration = Self::default();
        for (score, right) in answers {
            calibration.excess[((score * BINS as f32) as usize).min(BINS - 1)] += f64::from(score) - f64::from(right);
            calibration.count += 1;
        }
        calibration
    }
}

impl AddAssign for Calibration {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.excess.iter_mut().zip(other.excess).for_each(|(ours, theirs)| *ours += theirs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_bold_and_too_timid_scores_do_not_cancel() {
        let calibration: Calibration = [(1.0, false), (0.0, true), (0.5, true), (0.5, false)].into_iter().collect();
        assert_eq!((calibration.error(), Calibration::default().error()), (Some(0.5), None));
    }
}
