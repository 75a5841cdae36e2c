//! The constraints within one language. The search knows them only through this module.
//!
//! They take three forms: a candidate is illegal, two candidates conflict, or a candidate needs one of some others.

use birole_record::{Candidate, TokenRange};

use crate::{CandidateSet, Rules, node_set::Set};

/// Whether a candidate may be chosen at all.
pub(crate) fn is_legal(candidate: &Candidate, candidate_set: &CandidateSet, rules: Rules) -> bool {
    let second_verb = || candidate.role.as_str() == "V" || candidate.tokens.overlaps(candidate_set.predicate); // Koomen's 3.
    let outside_frame_file = || {
        let numbers = candidate_set.numbers.as_ref().zip(candidate.role.number());
        numbers.is_some_and(|(numbers, number)| number <= 5 && !numbers.contains(&number)) // Koomen's 7.
    };
    !(rules.one_verb && second_verb() || rules.frame_file && outside_frame_file())
}

/// For each candidate, the set of the others that cannot be chosen with it. They are numbered from `first`.
pub(crate) fn fill_conflicts<'a>(
    candidates: impl Iterator<Item = &'a Candidate>,
    rules: Rules,
    first: usize,
    conflicts: &mut [Set],
) {
    let mut seen = [Default::default(); crate::CAP];
    for (a, candidate) in candidates.enumerate() {
        let (span, core) = (candidate.tokens, candidate.role.core().filter(|_| rules.no_duplicates));
        for (b, &(other_span, other_core)) in seen[..a].iter().enumerate() {
            let same_span = span == other_span; // Equations 3 and 7.
            let same_core_role = core.is_some() && core == other_core; // Equations 4 and 8; Koomen's 2.
            let overlap = rules.no_overlap && span.overlaps(other_span); // Equations 5 and 9; Koomen's 1.
            if same_span || same_core_role || overlap {
                conflicts[first + a] |= 1 << (first + b);
                conflicts[first + b] |= 1 << (first + a);
            }
        }
        seen[a] = (span, core);
    }
}

/// The argument that a candidate cannot be chosen without: one in this role, within these tokens.
pub(crate) struct Need<'a> {
    role: &'a str,
    within: TokenRange,
}

impl<'a> Need<'a> {
    pub fn of(candidate: &'a Candidate, predicate: TokenRange, rules: Rules) -> Option<Self> {
        let start = candidate.tokens.start;
        let (role, from, to) = match candidate.role.as_str().split_at_checked(2)? {
            ("C-", "V") if rules.split_verbs => ("ARG1", predicate.end, start), // Koomen's 4.
            // The predicate is the V that these point to.
            (_, "V") => return None,
            ("R-", role) if rules.references => (role, 0, usize::MAX), // Koomen's 5.
            ("C-", role) if rules.continuations => (role, 0, start),   // Koomen's 6.
            _ => return None,
        };
        Some(Self { role, within: TokenRange::new(from, to) })
    }

    pub fn is_met_by(&self, other: &Candidate) -> bool {
        other.role.as_str() == self.role
            && self.within.start <= other.tokens.start
            && other.tokens.end <= self.within.end
    }
}

/// Whether any candidate can have a [`Need`].
pub(crate) fn has_needs(rules: Rules) -> bool {
    rules.split_verbs || rules.references || rules.continuations
}
