//! Scores a whole record: chooses the predicates that count, and tallies their arguments by role.

use birole_record::{Pair, Record, Role, Side};

use crate::{
    Counts, Scores, SideScores,
    arguments::{VERB, arguments, found},
    matching::{Extent, Matching, Measured},
    pairs::count_pairs,
};

/// Whose predicate pairs choose the predicates to score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The system's, as Zhuang and Zong (2010) score.
    System,
    /// The gold's, which are the same for every system.
    Gold,
}

/// A way of scoring. The default is CoNLL-2005's.
#[derive(Clone, Debug, Default)]
pub struct Scorer {
    /// Compare characters instead of tokens, ignore lemmas, and count a false predicate's arguments as wrong.
    pub end_to_end: bool,
    /// Score only the predicates that are in a pair. A false predicate is in one if the system pairs it.
    pub paired: Option<Pairing>,
    /// Score only these roles; `ARGM` stands for every `ARGM-x`.
    pub roles: Option<Vec<Role>>,
    /// Count every `ARGM-x` as `ARGM`.
    pub merge_modifiers: bool,
}

impl Scorer {
    /// Scores `system` against `gold`.
    ///
    /// The two must have the same tokens or, end to end, the same text but for white space. A system record with an
    /// `error` misses everything.
    pub fn score(&self, gold: &Record, system: &Record) -> Scores {
        let blank = Side::default();
        let matchings = self.matchings(gold, system, &blank);
        let mut scores = Scores::default();
        for (side, matching) in matchings.iter().enumerate() {
            let false_frames = self.false_frames(system, side, matching);
            scores.sides[side] = self.score_side(matching, &self.chosen(gold, system, side, matching), false_frames);
        }
        if let (Some(pairs), [source, target]) = (&gold.pairs, matchings.as_slice()) {
            (scores.pairs, scores.links) = count_pairs(pairs, pairs_of(system), source, target);
        }
        scores
    }

    /// For each side, the indices of the gold frames that [`Scorer::score`] counts.
    pub fn scored_frames(&self, gold: &Record, system: &Record) -> Vec<Vec<usize>> {
        let blank = Side::default();
        let matchings = self.matchings(gold, system, &blank);
        matchings.iter().enumerate().map(|(side, matching)| self.chosen(gold, system, side, matching)).collect()
    }

    pub(crate) fn matchings<'a>(&self, gold: &'a Record, system: &'a Record, blank: &'a Side) -> Vec<Matching<'a>> {
        let answers = system.sides().filter(|_| system.error.is_none()).chain(std::iter::repeat(blank));
        gold.sides().zip(answers).map(|(gold, system)| Matching::new(gold, system, self.end_to_end)).collect()
    }

    /// The system's frames that answer no gold one, as far as they are scored.
    pub(crate) fn false_frames(
        &self,
        system: &Record,
        side: usize,
        matching: &Matching,
    ) -> impl Iterator<Item = usize> {
        let counts = move |frame| self.paired.is_none() || is_paired(system, side, frame);
        (0..matching.gold_of.len()).filter(move |&frame| matching.gold_of[frame].is_none() && counts(frame))
    }

    pub(crate) fn chosen(&self, gold: &Record, system: &Record, side: usize, matching: &Matching) -> Vec<usize> {
        let counts = |&frame: &usize| match self.paired {
            None => true,
            Some(Pairing::Gold) => is_paired(gold, side, frame),
            // A failed record has no pairs. Its gold predicates are still scored, so that failing cannot raise recall.
            Some(Pairing::System) => {
                system.error.is_some() || matching.system_of[frame].is_some_and(|own| is_paired(system, side, own))
            }
        };
        (0..matching.system_of.len()).filter(counts).collect()
    }

    fn score_side(
        &self,
        matching: &Matching,
        chosen: &[usize],
        false_frames: impl Iterator<Item = usize>,
    ) -> SideScores {
        let Matching { gold, system, .. } = matching;
        let tokens = Counts::of_items(gold.tokens(), system.tokens());
        let mut scores = SideScores { sentences: 1, tokens, ..SideScores::default() };
        for &frame in chosen {
            let answer = matching.system_of[frame];
            let answered = answer.map(|answer| pieces(system, answer)).unwrap_or_default();
            let perfect = self.tally(&pieces(gold, frame), &answered, &mut scores);
            scores.perfect.count(perfect);
            scores.predicates += Counts::from_totals(answer.is_some().into(), 1, answer.is_some().into());
            if let (Some(roleset), Some(answer)) = (&gold.side.frames[frame].roleset, answer) {
                scores.rolesets.count(system.side.frames[answer].roleset.as_ref() == Some(roleset));
            }
        }
        for frame in false_frames {
            scores.predicates.excess += 1;
            if self.end_to_end {
                self.tally(&[], &pieces(system, frame), &mut scores);
            }
        }
        scores
    }

    /// Adds one predicate's arguments to `scores`, and says whether all were right.
    fn tally(&self, gold: &[(Role, Extent)], system: &[(Role, Extent)], scores: &mut SideScores) -> bool {
        let name = |role| self.name(role);
        let (gold, system) = (arguments(gold, name), arguments(system, name));
        let given = found(system.clone(), gold.clone()).map(|(role, hit)| (role, hit.into(), (!hit).into(), 0));
        let missed = found(gold, system).filter(|(_, hit)| !hit).map(|(role, _)| (role, 0, 0, 1));
        let mut perfect = true;
        for (role, correct, excess, missed) in given.chain(missed) {
            let row = if role == VERB { &mut scores.verbs } else { scores.roles.entry(role.into()).or_default() };
            *row += Counts { correct, excess, missed };
            perfect &= role == VERB || correct == 1;
        }
        perfect
    }

    /// The role that `role` is scored under, if it is scored.
    pub(crate) fn name<'a>(&self, role: &'a str) -> Option<&'a str> {
        let merged = role.find("ARGM-").map_or(role, |at| &role[..at + "ARGM".len()]);
        let listed = |roles: &Vec<Role>| roles.iter().any(|listed| [role, merged].contains(&listed.as_str()));
        (role == VERB || self.roles.as_ref().is_none_or(listed)).then_some(if self.merge_modifiers {
            merged
        } else {
            role
        })
    }
}

/// A frame's predicate and arguments, in text order.
pub(crate) fn pieces(measured: &Measured, frame: usize) -> Vec<(Role, Extent)> {
    let frame = &measured.side.frames[frame];
    let mut pieces = vec![(VERB.parse().expect("V is a role"), measured.extent(&frame.predicate))];
    pieces.extend(frame.arguments.iter().map(|argument| (argument.role.clone(), measured.extent(&argument.span))));
    pieces.sort_by_key(|&(_, extent)| extent);
    pieces
}

fn pairs_of(record: &Record) -> &[Pair] {
    record.pairs.as_deref().filter(|_| record.error.is_none()).unwrap_or_default()
}

fn is_paired(record: &Record, side: usize, frame: usize) -> bool {
    pairs_of(record).iter().any(|pair| [pair.source, pair.target][side] == frame)
}
