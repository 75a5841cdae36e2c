//! The CoNLL-2005 rules for one frame: an argument is right when its role and all its pieces are.
//!
//! `C-x` joins the latest earlier `x`, and with none counts as `x`; `R-x` is a role of its own. Tuning comes here
//! millions of times with a handful of pieces, so arguments are views into the caller's slice and nothing is allocated.

use birole_record::{Role, TokenRange};

use crate::Counts;

/// The role of the predicate's own words, which no total includes.
pub(crate) const VERB: &str = "V";

/// Scores one predicate's arguments. Both lists are in text order; `V` and `C-V` are left out.
pub fn count_arguments(gold: &[(Role, TokenRange)], system: &[(Role, TokenRange)]) -> Counts {
    let scored = |role| (role != VERB).then_some(role);
    let (gold, system) = (arguments(gold, scored), arguments(system, scored));
    let correct = found(system.clone(), gold.clone()).filter(|&(_, found)| found).count();
    Counts::from_totals(correct, gold.count(), system.count())
}

/// An argument with all its pieces.
pub(crate) struct Whole<'a, R> {
    /// The role that it is scored under.
    pub name: &'a str,
    /// Its frame's pieces, from its own first one on.
    tail: &'a [(Role, R)],
}

impl<R> Whole<'_, R> {
    pub fn pieces(&self) -> impl Iterator<Item = &R> {
        let (role, first) = &self.tail[0];
        let same_role = self.tail[1..].iter().filter(|(later, _)| base(later) == base(role));
        std::iter::once(first).chain(same_role.take_while(|(later, _)| continues(later)).map(|(_, range)| range))
    }
}

impl<R: PartialEq> PartialEq for Whole<'_, R> {
    fn eq(&self, other: &Self) -> bool {
        self.pieces().eq(other.pieces()) && self.name == other.name
    }
}

fn base(role: &Role) -> &str {
    role.as_str().strip_prefix("C-").unwrap_or(role.as_str())
}

fn continues(role: &Role) -> bool {
    role.as_str().starts_with("C-")
}

/// Joins pieces into arguments. `name` then gives the role to score each under, or nothing to leave it out.
pub(crate) fn arguments<'a, R>(
    pieces: &'a [(Role, R)],
    name: impl Fn(&'a str) -> Option<&'a str> + Clone,
) -> impl Iterator<Item = Whole<'a, R>> + Clone {
    pieces.iter().enumerate().filter_map(move |(at, (role, _))| {
        if continues(role) && pieces[..at].iter().any(|(earlier, _)| base(earlier) == base(role)) {
            return None;
        }
        Some(Whole { name: name(base(role))?, tail: &pieces[at..] })
    })
}

/// The role of each of `these`, and whether one of `those` that no earlier argument has taken equals it.
pub(crate) fn found<'a, R: PartialEq + 'a>(
    these: impl Iterator<Item = Whole<'a, R>> + Clone,
    those: impl Iterator<Item = Whole<'a, R>> + Clone,
) -> impl Iterator<Item = (&'a str, bool)> {
    these.clone().enumerate().map(move |(at, argument)| {
        let taken = these.clone().take(at).filter(|earlier| *earlier == argument).count();
        (argument.name, those.clone().filter(|other| *other == argument).nth(taken).is_some())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Correct, excess and missed, for lists of one-token pieces written `role@token`.
    fn count(gold: &str, system: &str) -> [usize; 3] {
        let pieces = |list: &str| -> Vec<(Role, TokenRange)> {
            let piece = |(role, at): (&str, &str)| {
                let at: usize = at.parse().unwrap();
                (role.parse().unwrap(), TokenRange::new(at, at + 1))
            };
            list.split_whitespace().map(|text| piece(text.split_once('@').unwrap())).collect()
        };
        let counts = count_arguments(&pieces(gold), &pieces(system));
        [counts.correct, counts.excess, counts.missed]
    }

    #[test]
    fn role_and_span_must_both_be_right() {
        assert_eq!(count("A0@0 A1@2 A2@4", "A0@0 A2@2 A2@5"), [1, 2, 2]);
    }

    #[test]
    fn the_predicate_is_left_out() {
        assert_eq!(count("A0@0 V@1 C-V@3", "A0@0 C-V@4"), [1, 0, 0]);
    }

    #[test]
    fn a_split_argument_is_one_and_needs_every_piece() {
        assert_eq!(count("A1@0 A0@1 C-A1@3", "A1@0 A0@1 C-A1@3"), [2, 0, 0]);
        assert_eq!(count("A1@0 C-A1@3", "A1@0"), [0, 1, 1]);
        assert_eq!(count("A1@0 C-A1@3", "A1@0 A1@3"), [0, 2, 1]);
    }

    #[test]
    fn a_continuation_joins_the_latest_of_its_role() {
        // The gold holds {0} and {2, 4}; the system {0} and {2}.
        assert_eq!(count("AM-TMP@0 AM-TMP@2 C-AM-TMP@4", "AM-TMP@0 AM-TMP@2"), [1, 1, 1]);
    }

    #[test]
    fn a_continuation_of_nothing_starts_the_argument() {
        assert_eq!(count("A1@0 C-A1@2", "C-A1@0 C-A1@2"), [1, 0, 0]);
        assert_eq!(count("A1@0 A1@2", "C-A1@0 A1@2"), [2, 0, 0]);
    }

    #[test]
    fn a_reference_is_a_role_of_its_own() {
        assert_eq!(count("A0@0 R-A0@1", "A0@0 A0@1"), [1, 1, 1]);
    }

    #[test]
    fn a_repeated_argument_is_right_once() {
        assert_eq!(count("A0@0", "A0@0 A0@0"), [1, 1, 0]);
    }
}
