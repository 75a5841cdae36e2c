//! Sizes a labeller's outputs to the roles, tags and rolesets of its training data.

use std::collections::{BTreeMap, BTreeSet};

use birole_learn::{Params, Random};
use birole_record::{Lexicon, Role, Token, TokenRange};
use birole_syntax::Standardiser;
use rand::SeedableRng;

use super::{
    Example, SpanLabeller,
    labeller::{has_rolesets, relation, tag},
    network::{Network, Sizes, TRUNK_LAYERS},
};
use crate::{Sentence, rolesets::Rolesets};

/// A role is learnt only if it is this common, or makes up a thousandth of a small corpus. Each costs time at each word.
const MIN_ROLE_COUNT: usize = 5;

impl SpanLabeller {
    /// An untrained labeller for the roles, tags and rolesets of `examples`, which must have their vectors.
    pub fn new(examples: &[Example<'_>], lexicon: Lexicon) -> Self {
        let inventory = |field: fn(&Token) -> Option<&str>| {
            let names = examples.iter().flat_map(|example| &example.side.tokens).filter_map(field);
            Vec::from_iter(names.collect::<BTreeSet<_>>().into_iter().map(String::from))
        };
        let (roles, tags, relations) = (Vec::from_iter(common_roles(examples)), inventory(tag), inventory(relation));
        let mut rolesets = Rolesets::default();
        rolesets.lexicon = lexicon;
        rolesets.note_all(senses(examples));
        let sentences = Vec::from_iter(examples.iter().map(|example| example.sentence));
        Self::untrained(&sentences, TRUNK_LAYERS, [tags, relations], roles, rolesets)
    }

    /// With random weights, for vectors that are spread like those of `sentences`.
    pub(super) fn untrained(
        sentences: &[&Sentence],
        trunk_layers: usize,
        [tags, relations]: [Vec<String>; 2],
        roles: Vec<Role>,
        rolesets: Rolesets,
    ) -> Self {
        let sizes = Sizes {
            trunk_layers,
            roles: roles.len(),
            tags: tags.len(),
            relations: relations.len(),
            sense_features: rolesets.feature_count(),
        };
        let mut params = Params::default();
        let network = Network::new(&mut params, Standardiser::fit(sentences), &sizes, &mut Random::seed_from_u64(0));
        Self { network, params, roles, tags, relations, rolesets }
    }

    /// Adds untrained outputs for the roles and rolesets of `examples` that it lacks, and takes `lexicon` if given.
    pub fn extend(&mut self, examples: &[Example<'_>], lexicon: Option<Lexicon>) {
        if let Some(lexicon) = lexicon {
            self.rolesets.lexicon = lexicon;
        }
        self.rolesets.note_all(senses(examples));
        let mut roles = common_roles(examples);
        roles.extend(self.roles.iter().cloned());
        let earlier = Vec::from_iter(roles.iter().map(|role| self.roles.binary_search(role).ok()));
        self.network.grow(&mut self.params, &earlier, self.roles.len(), self.rolesets.feature_count());
        self.roles = roles.into_iter().collect();
    }

    /// How many values it takes for each word.
    pub fn input_width(&self) -> usize {
        self.network.standardiser.width()
    }
}

/// Partly marked examples add no role, since the frame files' examples still have some that PropBank has retired.
fn common_roles(examples: &[Example<'_>]) -> BTreeSet<Role> {
    let any_whole = examples.iter().any(|example| example.marked.is_some());
    let counted = examples.iter().filter(|example| example.marked.is_some() || !any_whole);
    let mut counts = BTreeMap::<&Role, usize>::new();
    for argument in counted.flat_map(|example| &example.side.frames).flat_map(|frame| &frame.arguments) {
        *counts.entry(&argument.role).or_default() += 1;
    }
    let least = MIN_ROLE_COUNT.min(counts.values().sum::<usize>() / 1000);
    counts.into_iter().filter(|&(_, count)| count >= least).map(|(role, _)| role.clone()).collect()
}

/// Each English frame's sentence, predicate and roleset.
fn senses<'a>(examples: &'a [Example<'_>]) -> impl Iterator<Item = (&'a [String], TokenRange, &'a str)> {
    examples.iter().filter(|example| has_rolesets(example.sentence)).flat_map(|example| {
        let frames = example.side.frames.iter();
        frames.filter_map(|frame| Some((example.sentence.words(), frame.predicate.tokens, frame.roleset.as_deref()?)))
    })
}
