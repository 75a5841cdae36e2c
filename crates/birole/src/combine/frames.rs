//! Finds the frames that are about the same predicate, and has the decoder choose their arguments.

use std::{cmp::Reverse, collections::BTreeSet};

use birole_decode::{Output, OutputKind, Rule, decode_one, merge};
use birole_formats::{Entry, Error};
use birole_pipeline::stages::rounded;
use birole_record::{Argument, Candidate, Frame, Side, TokenRange};

use super::{Combiner, refusal, tokens::Common};

/// One system's frames for one side, on the common tokens.
pub(super) struct Votes<'a>(Vec<Vote<'a>>);

struct Vote<'a> {
    system: usize,
    /// The frame's index in the system's side.
    index: usize,
    frame: &'a Frame,
    predicate: TokenRange,
    kind: OutputKind,
    candidates: Vec<Candidate>,
}

impl<'a> Votes<'a> {
    /// Takes the entry's `nth` side.
    pub fn new(entry: &'a Entry, nth: usize, system: usize, common: &Common) -> Result<Self, Error> {
        // A frame with nothing in it is of the same kind as the record's others.
        let all = || entry.record.sides().flat_map(|side| &side.frames);
        let gives_candidates = all().any(|frame| !frame.candidates.is_empty());
        let gives_scores = all().flat_map(|frame| &frame.arguments).any(|argument| argument.score.is_some());
        let mut votes = Vec::new();
        for (index, frame) in entry.record.sides().nth(nth).into_iter().flat_map(|side| &side.frames).enumerate() {
            let (kind, candidates): (_, Vec<_>) =
                if !frame.candidates.is_empty() || gives_candidates && frame.arguments.is_empty() {
                    let placed = frame.candidates.iter().filter_map(|candidate| {
                        Some(Candidate { tokens: common.tokens(system, candidate.tokens)?, ..candidate.clone() })
                    });
                    (OutputKind::Distributions, placed.collect())
                } else {
                    let placed = frame.arguments.iter().filter_map(|Argument { role, span, score, .. }| {
                        Some(Candidate {
                            role: role.clone(),
                            tokens: common.span(system, span)?,
                            score: score.unwrap_or(1.0),
                        })
                    });
                    (if gives_scores { OutputKind::Scores } else { OutputKind::Votes }, placed.collect())
                };
            if let Some(Candidate { role, score, .. }) = candidates.iter().find(|c| !(0.0..=1.0).contains(&c.score)) {
                let problem = format!("{role} has the score {score}; give probabilities from 0 to 1, or no scores");
                return Err(refusal(&entry.place, problem));
            }
            let predicate = common.span(system, &frame.predicate);
            votes.extend(predicate.map(|predicate| Vote { system, index, frame, predicate, kind, candidates }));
        }
        Ok(Self(votes))
    }
}

impl Combiner {
    /// The combined frames in text order, and for each the index of the first system's frame in it.
    pub(super) fn frames(&self, systems: &[Votes], side: &Side) -> (Vec<Frame>, Vec<Option<usize>>) {
        let kept = groups(systems).into_iter().filter(|group| 2 * group.len() >= systems.len());
        let frames = kept
            .filter_map(|group| Some((self.frame(&group, side)?, (group[0].system == 0).then_some(group[0].index))));
        let mut frames: Vec<_> = frames.collect();
        frames.sort_by_key(|(frame, _)| frame.predicate.tokens.start);
        frames.into_iter().unzip()
    }

    fn frame(&self, group: &[&Vote], side: &Side) -> Option<Frame> {
        let mut frame = Frame::new(side.span(commonest(group.iter().map(|vote| vote.predicate))?)?);
        frame.lemma = commonest(group.iter().filter_map(|vote| vote.frame.lemma.as_ref())).cloned();
        frame.roleset = commonest(group.iter().filter_map(|vote| vote.frame.roleset.as_ref())).cloned();
        let same_sense: Vec<_> =
            group.iter().map(|vote| vote.frame).filter(|given| given.roleset == frame.roleset).collect();
        frame.meaning = same_sense.iter().find_map(|given| given.meaning.clone());

        let systems: Vec<_> =
            group.iter().map(|vote| Output { kind: vote.kind, candidates: &vote.candidates, weight: 1.0 }).collect();
        let candidate_set = merge(&systems, self.merge, &self.frequencies, frame.predicate.tokens);
        let candidate_set = candidate_set.with_frame_file(&frame, &self.lexicon);
        let mut rules = self.rules;
        if !self.constrain_agreed && is_unanimous(group) {
            rules = Rule::ALL.into_iter().fold(rules, |rules, rule| rules.switched(rule, false));
        }
        for index in decode_one(&candidate_set, rules, self.threshold) {
            let Candidate { role, tokens, score } = &candidate_set.candidates()[index];
            let mut argument = Argument::new(role.clone(), side.span(*tokens)?);
            let given = same_sense.iter().flat_map(|given| &given.arguments).filter(|given| given.role == *role);
            argument.meaning = given.into_iter().find_map(|given| given.meaning.clone());
            argument.score = Some(rounded(*score));
            frame.arguments.push(argument);
        }
        self.lexicon.explain(&mut frame);
        Some(frame)
    }
}

/// The frames of each predicate, one from a system at most and in the systems' order. A frame joins those with its very
/// predicate if it can, and else those whose predicate overlaps it, as `gave` does `gave up`.
fn groups<'v, 'a>(systems: &'v [Votes<'a>]) -> Vec<Vec<&'v Vote<'a>>> {
    let mut groups: Vec<Vec<&Vote>> = Vec::new();
    for Votes(votes) in systems {
        let mut left: Vec<&Vote> = votes.iter().collect();
        for matches in [|a, b| a == b, TokenRange::overlaps] {
            left.retain(|&vote| {
                let fits = |group: &&mut Vec<&Vote>| {
                    group.iter().all(|other| other.system != vote.system)
                        && group.iter().any(|other| matches(other.predicate, vote.predicate))
                };
                groups.iter_mut().find(fits).map(|group| group.push(vote)).is_none()
            });
        }
        groups.extend(left.into_iter().map(|vote| vec![vote]));
    }
    groups
}

/// Whether several systems give the same predicate and the same final arguments.
fn is_unanimous(group: &[&Vote]) -> bool {
    let verdicts = group.iter().map(|vote| {
        (
            vote.predicate,
            BTreeSet::from_iter(vote.candidates.iter().map(|candidate| (candidate.tokens, &candidate.role))),
        )
    });
    group.len() > 1
        && group.iter().all(|vote| vote.kind != OutputKind::Distributions)
        && BTreeSet::from_iter(verdicts).len() == 1
}

/// Of equally common values, the first.
fn commonest<T: PartialEq>(values: impl Iterator<Item = T> + Clone) -> Option<T> {
    values.clone().min_by_key(|value| Reverse(values.clone().filter(|other| other == value).count()))
}
