//! What a view makes of a sentence.

use birole_record::{Candidate, TokenRange};

/// What the labeller makes of a sentence.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The word that each word most likely depends on. These need not form a tree.
    pub heads: Vec<Option<usize>>,
    /// The predicates: the given ones in their order, or those found, in text order.
    pub predicates: Vec<Predicate>,
}

/// A predicate with all that might be its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicate {
    /// Its words.
    pub tokens: TokenRange,
    /// The probability that it is a predicate: 1 if it was given. Its candidates' scores take that for granted.
    pub score: f32,
    /// Its roleset, if it is English and the lexicon has its lemma.
    pub roleset: Option<String>,
    /// Every span and role that reaches the floor asked for.
    pub candidates: Vec<Candidate>,
}
