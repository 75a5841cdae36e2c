//! All that the decoder is told about one predicate, whichever way its candidates were made.

use std::ops::RangeInclusive;

use birole_record::{Candidate, Frame, Lexicon, TokenRange};

use crate::CAP;

/// One predicate's candidates, from [`CandidateSet::single`] or [`merge`](crate::merge()).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CandidateSet {
    pub(crate) candidates: Vec<Candidate>,
    /// For each candidate, the probability that its span is no argument, as far as the objective counts it.
    pub(crate) nulls: Vec<f32>,
    /// The predicate's tokens, which are the frame's V.
    pub predicate: TokenRange,
    /// The lowest and highest role number in the predicate's frame file, if that is known.
    pub numbers: Option<RangeInclusive<u8>>,
}

impl CandidateSet {
    /// One system's candidates, unchanged. Each gains its own score.
    pub fn single(candidates: Vec<Candidate>, predicate: TokenRange) -> Self {
        Self { nulls: vec![0.0; candidates.len()], candidates, predicate, numbers: None }
    }

    /// Sets [`CandidateSet::numbers`] from all the senses of the frame's lemma, which its roleset names if it has one.
    pub fn with_frame_file(mut self, frame: &Frame, lexicon: &Lexicon) -> Self {
        let roleset = frame.roleset.as_deref();
        let lemma = roleset.and_then(|id| Some(id.rsplit_once('.')?.0)).or(frame.lemma.as_deref());
        let senses =
            lemma.and_then(|lemma| lemma.split('_').next()).into_iter().flat_map(|word| lexicon.evoked_by(word));
        let roles = senses.chain(roleset.and_then(|id| lexicon.get(id))).flat_map(|sense| &sense.roles);
        let numbers: Vec<u8> = roles.map(|role| role.number).collect();
        self.numbers = numbers.iter().min().zip(numbers.iter().max()).map(|(&lowest, &highest)| lowest..=highest);
        self
    }

    /// The same with a new score for each candidate.
    pub fn rescored(&self, scores: &[f32]) -> Self {
        let mut candidate_set = self.clone();
        candidate_set.candidates.iter_mut().zip(scores).for_each(|(candidate, &score)| candidate.score = score);
        candidate_set
    }

    /// Adds those of `more` that it lacks, as far as the [`CAP`] leaves room.
    pub fn extend(&mut self, more: impl IntoIterator<Item = Candidate>) {
        for new in more {
            let known = self.candidates.iter().any(|old| (&old.role, old.tokens) == (&new.role, new.tokens));
            if !known && self.candidates.len() < CAP {
                self.candidates.push(new);
                self.nulls.push(0.0);
            }
        }
    }

    /// The candidates, which a solution's indices point into. Merged ones have their averaged probabilities.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// What a candidate gains before the threshold. Koomen sums the probabilities of the chosen labels with NULL as a
    /// label, which is a constant plus p(role) - p(NULL) for each argument.
    pub fn margin(&self, index: usize) -> f64 {
        f64::from(self.candidates[index].score) - f64::from(self.nulls[index])
    }
}
