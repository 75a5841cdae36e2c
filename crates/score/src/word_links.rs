//! Word-link scores against sure and possible gold links, as Och and Ney (2003) define them.

use std::{collections::BTreeSet, iter::Sum};

use birole_record::WordLink;

use crate::counts::{harmonic_mean, percent};

/// The sizes of the sets in the definitions: the system's links A, the sure links S, and P, which holds S too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WordLinkCounts {
    /// |A|.
    pub system: usize,
    /// |S|.
    pub sure: usize,
    /// |A ∩ S|.
    pub sure_found: usize,
    /// |A ∩ P|.
    pub possible_found: usize,
}

impl WordLinkCounts {
    /// |A ∩ P| / |A|, in percent.
    pub fn precision(self) -> f64 {
        percent(self.possible_found, self.system)
    }

    /// |A ∩ S| / |S|, in percent.
    pub fn recall(self) -> f64 {
        percent(self.sure_found, self.sure)
    }

    /// The harmonic mean of precision and recall, in percent.
    pub fn f1(self) -> f64 {
        harmonic_mean(self.precision(), self.recall())
    }

    /// The alignment error rate, 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|), in percent.
    pub fn aer(self) -> f64 {
        100.0 - percent(self.sure_found + self.possible_found, self.system + self.sure)
    }
}

impl Sum for WordLinkCounts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            system: a.system + b.system,
            sure: a.sure + b.sure,
            sure_found: a.sure_found + b.sure_found,
            possible_found: a.possible_found + b.possible_found,
        })
    }
}

/// Scores one sentence pair's links, in any order; a repeated link counts once.
///
/// `partial_gold` is for gold that covers only some words: a system link then counts only if each of its tokens is in
/// some gold link.
pub fn count_word_links(
    sure: &[WordLink],
    possible: &[WordLink],
    system: &[WordLink],
    partial_gold: bool,
) -> WordLinkCounts {
    let sure: BTreeSet<_> = sure.iter().copied().collect();
    let possible: BTreeSet<_> = possible.iter().chain(&sure).copied().collect();
    let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = possible.iter().copied().unzip();
    let counts = |(source, target): &WordLink| !partial_gold || (sources.contains(source) && targets.contains(target));
    let system: BTreeSet<_> = system.iter().copied().filter(counts).collect();
    WordLinkCounts {
        system: system.len(),
        sure: sure.len(),
        sure_found: system.intersection(&sure).count(),
        possible_found: system.intersection(&possible).count(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_possible_link_helps_precision_and_not_recall() {
        let sure = [(0, 0), (1, 1), (2, 2), (3, 3)];
        let counts = count_word_links(&sure, &[(4, 3)], &[(4, 3), (0, 0), (1, 1), (2, 0), (0, 0)], false);
        // |A| = 4, |S| = 4, |A ∩ S| = 2, |A ∩ P| = 3; AER = 1 - (2 + 3) / (4 + 4).
        assert_eq!([counts.precision(), counts.recall(), counts.f1(), counts.aer()], [75.0, 50.0, 60.0, 37.5]);
    }

    #[test]
    fn partial_gold_judges_only_the_words_that_it_covers() {
        // 1-1 and 0-1 touch a token with no gold link; 2-0 joins two that have one, and is wrong.
        let counts = count_word_links(&[(0, 0), (2, 2)], &[], &[(0, 0), (1, 1), (0, 1), (2, 0)], true);
        assert_eq!(counts, WordLinkCounts { system: 2, sure: 2, sure_found: 1, possible_found: 1 });
    }
}
