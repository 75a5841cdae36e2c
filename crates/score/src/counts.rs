//! The tallies behind every score. They add up, so a corpus is micro-averaged by summing its records.

use std::{iter::Sum, ops::AddAssign};

/// How a system's items compare with the gold's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// In both.
    pub correct: usize,
    /// In the system's output alone.
    pub excess: usize,
    /// In the gold alone.
    pub missed: usize,
}

impl Counts {
    /// The share of the system's items that are right, in percent; 0 if it has none.
    pub fn precision(self) -> f64 {
        percent(self.correct, self.correct + self.excess)
    }

    /// The share of the gold's items that were found, in percent; 0 if it has none.
    pub fn recall(self) -> f64 {
        percent(self.correct, self.correct + self.missed)
    }

    /// The harmonic mean of precision and recall, in percent.
    pub fn f1(self) -> f64 {
        harmonic_mean(self.precision(), self.recall())
    }

    /// The counts when `correct` of the `system` answers are among the `gold` ones.
    pub fn from_totals(correct: usize, gold: usize, system: usize) -> Self {
        Self { correct, excess: system - correct, missed: gold - correct }
    }

    /// Matches equal items one to one, so that repeating a right item earns nothing.
    pub(crate) fn of_items<T: Ord>(mut gold: Vec<T>, mut system: Vec<T>) -> Self {
        gold.sort_unstable();
        system.sort_unstable();
        let mut unmatched = gold.iter().peekable();
        let mut correct = 0;
        for item in &system {
            while unmatched.next_if(|&gold| gold < item).is_some() {}
            correct += usize::from(unmatched.next_if_eq(&item).is_some());
        }
        Self::from_totals(correct, gold.len(), system.len())
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.excess += other.excess;
        self.missed += other.missed;
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|counts| total += counts);
        total
    }
}

/// How many of some decisions were right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Accuracy {
    /// The right ones.
    pub correct: usize,
    /// All of them.
    pub total: usize,
}

impl Accuracy {
    /// The share that is right, in percent; 0 if there are none.
    pub fn percent(self) -> f64 {
        percent(self.correct, self.total)
    }

    pub(crate) fn count(&mut self, right: bool) {
        *self += Self { correct: right.into(), total: 1 };
    }
}

impl AddAssign for Accuracy {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.total += other.total;
    }
}

pub(crate) fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

pub(crate) fn harmonic_mean(a: f64, b: f64) -> f64 {
    if a + b == 0.0 { 0.0 } else { 2.0 * a * b / (a + b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_percentages() {
        // P = 3/4, R = 3/12, F1 = 2 * 3 / (4 + 12).
        let counts = Counts { correct: 3, excess: 1, missed: 9 };
        assert_eq!([counts.precision(), counts.recall(), counts.f1()], [75.0, 25.0, 37.5]);
    }

    #[test]
    fn nothing_to_count_scores_zero() {
        let counts = Counts::default();
        assert_eq!([counts.precision(), counts.recall(), counts.f1()], [0.0; 3]);
    }

    #[test]
    fn a_repeated_item_is_right_once() {
        let counts = Counts::of_items(vec![5, 1, 3], vec![3, 3, 4, 5]);
        assert_eq!(counts, Counts { correct: 2, excess: 2, missed: 1 });
    }
}
