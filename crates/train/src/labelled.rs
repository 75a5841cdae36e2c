//! A labelled side as the `span` view learns from it.

use birole_record::{Side, TokenRange};
use birole_views::{Example, Predicates, Sentence};

use crate::light_verbs::LightVerbs;
use birole_pipeline::stages::{language, normalised_words};

/// Owns what an [`Example`] borrows.
pub(crate) struct LabelledSentence<'a> {
    pub(crate) side: &'a Side,
    pub(crate) sentence: Sentence,
    pub(crate) marked: Option<Predicates>,
    ignored: Vec<TokenRange>,
}

impl<'a> LabelledSentence<'a> {
    pub(crate) fn new(
        side: &'a Side,
        sentence: Sentence,
        marked: Option<Predicates>,
        light_verbs: &LightVerbs,
    ) -> Self {
        let ignored = if marked == Some(Predicates::Verbs) { light_verbs.conflicts(side) } else { Vec::new() };
        Self { side, sentence, marked, ignored }
    }

    /// For an encoder that makes the vectors as it learns.
    pub(crate) fn without_vectors(side: &'a Side, marked: Option<Predicates>, light_verbs: &LightVerbs) -> Self {
        Self::new(side, Sentence::from_vectors(language(side), normalised_words(side), Vec::new()), marked, light_verbs)
    }

    pub(crate) fn example(&self) -> Example<'_> {
        Example { sentence: &self.sentence, side: self.side, marked: self.marked, ignored: &self.ignored, hint: None }
    }
}
