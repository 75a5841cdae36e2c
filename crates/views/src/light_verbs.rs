//! In `She made a decision`, PropBank gives `made` the roleset `make.LV` and only one argument, which points to the noun.
//! Who decides is in the noun's frame, so that is wanted even where only verbs are.

use birole_record::{Candidate, TokenRange, is_light_roleset};

use crate::Predicate;

/// The noun of a light verb, if the verb's candidates make one likelier than not.
pub(crate) fn likeliest_noun(candidates: &[Candidate]) -> Option<&Candidate> {
    let nouns = candidates.iter().filter(|candidate| candidate.role.is_light_verbs_noun() && candidate.score > 0.5);
    nouns.max_by(|a, b| a.score.total_cmp(&b.score))
}

/// The nouns of the light verbs among one sentence's `predicates` that are not yet predicates themselves, each with
/// its probability.
pub fn light_verb_nouns(predicates: &[Predicate]) -> Vec<(TokenRange, f32)> {
    let mut nouns: Vec<(TokenRange, f32)> = Vec::new();
    for verb in predicates.iter().filter(|it| it.roleset.as_deref().is_some_and(is_light_roleset)) {
        let Some(noun) = likeliest_noun(&verb.candidates) else { continue };
        let mut taken = predicates.iter().map(|it| it.tokens).chain(nouns.iter().map(|it| it.0));
        if !taken.any(|tokens| tokens.overlaps(noun.tokens)) {
            nouns.push((noun.tokens, verb.score * noun.score));
        }
    }
    nouns
}
