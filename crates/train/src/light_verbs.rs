//! Corpora disagree on light verbs. In `make a decision`, PropBank gives `make` the roleset `make.LV` and the roles to
//! `decision`, while a corpus that marks only verbs gives them to `make`. PropBank's convention is the one to learn.

use std::collections::BTreeSet;

use birole_record::{Frame, Side, TokenRange};

/// The verbs and nouns that some corpus marks as a light verb construction.
#[derive(Default)]
pub(crate) struct LightVerbs(BTreeSet<(String, String)>);

impl LightVerbs {
    pub(crate) fn among<'a>(sides: impl Iterator<Item = &'a Side>) -> Self {
        let light = sides.flat_map(|side| &side.frames).filter(|frame| frame.is_light_verb());
        let pairs = light.filter_map(|frame| {
            let noun = frame.arguments.iter().find(|argument| argument.role.is_light_verbs_noun())?;
            Some((lemma(frame)?.into(), noun.span.text.to_lowercase()))
        });
        Self(pairs.collect())
    }

    /// The predicates of `side` that are such a verb with its noun near the start of its object, but have an ordinary
    /// roleset.
    pub(crate) fn conflicts(&self, side: &Side) -> Vec<TokenRange> {
        /// As in `a very hard decision`.
        const REACH: usize = 4;
        let conflicts = side.frames.iter().filter(|frame| {
            let objects = frame.arguments.iter().filter(|argument| argument.role.as_str() == "ARG1");
            let mut words = objects.flat_map(|object| side.tokens[object.span.tokens.indices()].iter().take(REACH));
            let is_known = |verb: &str| words.any(|word| self.0.contains(&(verb.into(), word.text.to_lowercase())));
            !frame.is_light_verb() && lemma(frame).is_some_and(is_known)
        });
        conflicts.map(|frame| frame.predicate.tokens).collect()
    }
}

fn lemma(frame: &Frame) -> Option<&str> {
    Some(frame.roleset.as_deref()?.split_once('.')?.0)
}
