//! The constraints within one language. The search knows them only through this module.

use birole_record::Candidate;

use crate::program::Set;

/// For each candidate, the set of the others that cannot be chosen with it. They are numbered from `first`.
pub(crate) fn fill_conflicts<'a>(candidates: impl Iterator<Item = &'a Candidate>, first: usize, conflicts: &mut [Set]) {
    let mut seen = [Default::default(); crate::CAP];
    for (a, candidate) in candidates.enumerate() {
        let (span, core) = (candidate.tokens, candidate.role.core());
        for (b, &(other_span, other_core)) in seen[..a].iter().enumerate() {
            let same_span = span == other_span; // Equations 3 and 7.
            let same_core_role = core.is_some() && core == other_core; // Equations 4 and 8.
            let overlap = span.overlaps(other_span); // Equations 5 and 9.
            if same_span || same_core_role || overlap {
                conflicts[first + a] |= 1 << (first + b);
                conflicts[first + b] |= 1 << (first + a);
            }
        }
        seen[a] = (span, core);
    }
}
