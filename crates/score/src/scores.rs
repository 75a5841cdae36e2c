//! All that is counted for a record. Scores add up, so the same types hold a corpus's.

use std::{collections::BTreeMap, ops::AddAssign};

use crate::{Accuracy, Counts};

/// The scores of one record, or the sum of many.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// The source's, then the target's, which stay empty where the gold has no target.
    pub sides: [SideScores; 2],
    /// Predicate pairs, in the records whose gold has them.
    pub pairs: Counts,
    /// Argument links, in the same records.
    pub links: Counts,
}

/// The scores of one language.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SideScores {
    /// How many records have this side.
    pub sentences: usize,
    /// The gold predicates scored, and how many have no argument missed or in excess.
    pub perfect: Accuracy,
    /// The arguments, by role in PropBank's spelling.
    pub roles: BTreeMap<String, Counts>,
    /// The predicates' own words, `V` with its `C-V`, which must be exact.
    pub verbs: Counts,
    /// The predicates, which need only overlap.
    pub predicates: Counts,
    /// The tokens.
    pub tokens: Counts,
    /// The rolesets, of the predicates that were found and have one in the gold.
    pub rolesets: Accuracy,
}

impl SideScores {
    /// The arguments of all roles.
    pub fn arguments(&self) -> Counts {
        self.roles.values().copied().sum()
    }
}

impl AddAssign<&Scores> for Scores {
    fn add_assign(&mut self, other: &Self) {
        for (side, other) in self.sides.iter_mut().zip(&other.sides) {
            *side += other;
        }
        self.pairs += other.pairs;
        self.links += other.links;
    }
}

impl AddAssign<&SideScores> for SideScores {
    fn add_assign(&mut self, other: &Self) {
        self.sentences += other.sentences;
        self.perfect += other.perfect;
        for (role, &counts) in &other.roles {
            *self.roles.entry(role.clone()).or_default() += counts;
        }
        self.verbs += other.verbs;
        self.predicates += other.predicates;
        self.tokens += other.tokens;
        self.rolesets += other.rolesets;
    }
}
