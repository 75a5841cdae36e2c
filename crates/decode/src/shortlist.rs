//! The search is exact over what it is given, so what it is given must be short.

use std::cmp::Ordering;

use birole_record::Candidate;

/// The lowest probability that [`shortlist`] keeps.
pub const FLOOR: f32 = 0.01;

/// The most candidates of one predicate that [`shortlist`] keeps and the decoder weighs.
pub const CAP: usize = 24;

/// The [`CAP`] likeliest candidates whose score is finite and at least [`FLOOR`], likeliest first.
///
/// Equal scores go by span and then role, so the result does not depend on the order given.
pub fn shortlist(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    candidates.retain(|candidate| candidate.score.is_finite() && candidate.score >= FLOOR);
    candidates.sort_unstable_by(likeliest_first);
    candidates.truncate(CAP);
    candidates
}

pub(crate) fn likeliest_first(a: &Candidate, b: &Candidate) -> Ordering {
    b.score.total_cmp(&a.score).then_with(|| (a.tokens, &a.role).cmp(&(b.tokens, &b.role)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::candidate;

    #[test]
    fn scores_under_the_floor_or_not_finite_are_dropped() {
        let given = [FLOOR, FLOOR / 2.0, f32::NAN, f32::INFINITY, 0.7].map(|score| candidate("A0", 0..1, score));
        assert_eq!(shortlist(given.to_vec()), [given[4].clone(), given[0].clone()]);
    }

    #[test]
    fn the_cap_keeps_the_same_candidates_in_any_order() {
        let mut given: Vec<_> =
            (0..CAP).flat_map(|at| ["A0", "A1"].map(|role| candidate(role, at..at + 1, 0.3))).collect();
        given.insert(0, candidate("A2", 90..91, 0.4));
        assert_eq!(shortlist(given.iter().rev().cloned().collect()), given[..CAP]);
    }
}
