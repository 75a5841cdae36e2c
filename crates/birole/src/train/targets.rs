//! A labelled side as the `span` view learns from it.

use birole_record::{Side, TokenRange};
use birole_views::{Example, Predicates, Sentence};

use super::light_verbs::LightVerbs;
use crate::pipeline::{language, spellings};

/// Owns what an [`Example`] borrows.
pub(super) struct Target<'a> {
    pub(super) side: &'a Side,
    pub(super) sentence: Sentence,
    pub(super) marked: Option<Predicates>,
    ignored: Vec<TokenRange>,
}

impl<'a> Target<'a> {
    pub(super) fn new(
        side: &'a Side,
        sentence: Sentence,
        marked: Option<Predicates>,
        light_verbs: &LightVerbs,
    ) -> Self {
        let ignored = if marked == Some(Predicates::Verbs) { light_verbs.conflicts(side) } else { Vec::new() };
        Self { side, sentence, marked, ignored }
    }

    /// For an encoder that makes the vectors as it learns.
    pub(super) fn without_vectors(side: &'a Side, marked: Option<Predicates>, light_verbs: &LightVerbs) -> Self {
        Self::new(side, Sentence::from_vectors(&language(side), spellings(side), Vec::new()), marked, light_verbs)
    }

    pub(super) fn example(&self) -> Example<'_> {
        Example { sentence: &self.sentence, side: self.side, marked: self.marked, ignored: &self.ignored }
    }
}
