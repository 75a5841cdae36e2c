//! Tells a real difference between two outputs from the luck of the test set: the paired bootstrap (Koehn 2004).

use std::num::NonZeroUsize;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

/// How to resample. The same settings and records give the same result.
#[derive(Clone, Copy, Debug)]
pub struct Bootstrap {
    /// How many test sets to draw.
    pub samples: NonZeroUsize,
    /// The seed of the draws.
    pub seed: u64,
}

/// How far one output leads another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The lead on the real test set.
    pub observed: f64,
    /// The range that holds the middle 95% of the drawn sets' leads.
    pub interval: [f64; 2],
    /// Two-sided: twice the share of drawn sets whose lead is on the rarer side of 0, or on it.
    pub p: f64,
}

impl Bootstrap {
    /// Draws `records` with replacement. Each holds both outputs' counts, and `lead` gives the difference on a set.
    pub fn compare<T>(self, records: &[T], lead: impl Fn(&[&T]) -> f64) -> Difference {
        let mut rng = Pcg64::seed_from_u64(self.seed);
        let mut draw = || (0..records.len()).filter_map(|_| records.choose(&mut rng)).collect::<Vec<_>>();
        let mut leads: Vec<f64> = (0..self.samples.get()).map(|_| lead(&draw())).collect();
        leads.sort_unstable_by(f64::total_cmp);
        let tail = leads.len() / 40;
        let at_most_zero = leads.partition_point(|&lead| lead <= 0.0);
        let at_least_zero = leads.len() - leads.partition_point(|&lead| lead < 0.0);
        // Adding one keeps p above 0, which a finite number of draws could not show.
        let rarer = (at_most_zero.min(at_least_zero) + 1) as f64 / (leads.len() + 1) as f64;
        Difference {
            observed: lead(&records.iter().collect::<Vec<_>>()),
            interval: [leads[tail], leads[leads.len() - 1 - tail]],
            p: (2.0 * rarer).min(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(leads: &[f64], seed: u64) -> Difference {
        let bootstrap = Bootstrap { samples: NonZeroUsize::new(9_999).unwrap(), seed };
        bootstrap.compare(leads, |set| set.iter().copied().sum())
    }

    #[test]
    fn equal_outputs_do_not_differ() {
        assert_eq!(compare(&[0.0; 5], 1), Difference { observed: 0.0, interval: [0.0, 0.0], p: 1.0 });
    }

    #[test]
    fn a_lead_in_every_record_has_the_least_p() {
        // p = 2 * (0 + 1) / (9,999 + 1).
        assert_eq!(compare(&[-1.0; 5], 1), Difference { observed: -5.0, interval: [-5.0, -5.0], p: 0.0002 });
    }

    #[test]
    fn the_draws_follow_the_binomial() {
        // The lead is Binomial(4, 1/2). It is 0 in 1/16 of the draws and 4 in 1/16, both over 2.5%, and p = 2/16.
        let difference = compare(&[1.0, 1.0, 0.0, 0.0], 1);
        assert_eq!((difference.observed, difference.interval), (2.0, [0.0, 4.0]));
        assert!((difference.p - 0.125).abs() < 0.02, "{difference:?}");
        assert_eq!(difference, compare(&[1.0, 1.0, 0.0, 0.0], 1));
        assert_ne!(difference, compare(&[1.0, 1.0, 0.0, 0.0], 2));
    }
}
