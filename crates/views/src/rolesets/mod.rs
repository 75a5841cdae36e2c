//! The rolesets that an English predicate might have, and what the frame files say of each.
//!
//! Most rolesets never occur in training, so each is also described by features that carry over from those that do.

mod lemmas;

pub use lemmas::lemmas;

use std::collections::BTreeMap;

use birole_record::{Lexicon, Roleset, TokenRange, is_light_roleset};
use serde::{Deserialize, Serialize};

/// How many words after its verb a particle may stand.
const PARTICLE_REACH: usize = 8;
/// The frame files' common function tags; all others count as one more.
const FUNCTIONS: [&str; 12] = ["PAG", "PPT", "GOL", "PRD", "DIR", "LOC", "MNR", "EXT", "COM", "CAU", "PRP", "VSP"];
const ROLE_NUMBERS: usize = 6;
const ALIAS_KINDS: [char; 3] = ['v', 'n', 'j'];
const RANKS: usize = 4;

/// The number of ids that [`Senses::role_features`] uses.
pub(crate) const ROLE_FEATURES: usize = ROLE_NUMBERS * (FUNCTIONS.len() + 1);
const KIND_FEATURES: usize = ROLE_FEATURES;
const FIT_FEATURES: usize = KIND_FEATURES + ALIAS_KINDS.len();
const RANK_FEATURES: usize = FIT_FEATURES + Fit::Absent as usize + 1;
const NAME_FEATURES: usize = RANK_FEATURES + RANKS;

/// Feature ids with their values.
pub(crate) type Features = Vec<(usize, f32)>;

/// How an alias such as `give_up` fits the sentence, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Its further words are the rest of the predicate.
    Whole,
    /// It is one word, and so is the predicate.
    Single,
    /// Its further words come next.
    Adjacent,
    /// Its further words come soon.
    Apart,
    /// It is one word, and the predicate is longer.
    Part,
    /// Its further words are not there.
    Absent,
}

/// One roleset that a predicate might have.
#[derive(Clone, Debug)]
pub(crate) struct Sense {
    pub(crate) id: String,
    pub(crate) features: Features,
    /// Where the further words of its alias stand, if it has any.
    pub(crate) particle: Option<TokenRange>,
    fit: Fit,
}

impl Sense {
    /// Whether a feature is one that carries over to other rolesets.
    pub(crate) fn is_general(feature: usize) -> bool {
        feature < NAME_FEATURES
    }
}

/// All that one predicate might have.
#[derive(Clone, Debug, Default)]
pub(crate) struct Senses(pub(crate) Vec<Sense>);

impl Senses {
    /// Those whose alias fits the sentence best.
    pub(crate) fn best_fitting(&self) -> impl DoubleEndedIterator<Item = &Sense> {
        let best = self.0.iter().map(|sense| sense.fit).min();
        self.0.iter().filter(move |sense| Some(sense.fit) == best)
    }

    /// Which numbered roles with which functions the predicate can take, averaged over its best-fitting senses.
    pub(crate) fn role_features(&self) -> Features {
        let senses: Vec<&Sense> = self.best_fitting().collect();
        let roles = senses.iter().flat_map(|sense| &sense.features).filter(|(id, _)| *id < ROLE_FEATURES);
        roles.map(|&(id, _)| (id, (senses.len() as f32).recip())).collect()
    }

    /// The best-scoring sense of those that agree with the arguments: it is a light verb's only if the predicate
    /// `has_noun`, and if a sense names just the predicate's `particle`, as `give_up` does, it is one of those.
    pub(crate) fn choose(&self, scores: &[f32], particle: Option<TokenRange>, has_noun: bool) -> Option<&Sense> {
        let agreement =
            |sense: &Sense| (is_light_roleset(&sense.id) == has_noun, particle.is_some() && sense.particle == particle);
        let best = self
            .0
            .iter()
            .zip(scores)
            .max_by(|(a, a_score), (b, b_score)| agreement(a).cmp(&agreement(b)).then(a_score.total_cmp(b_score)));
        best.map(|(sense, _)| sense)
    }
}

/// The frame lexicon, with what training data adds to it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rolesets {
    pub(crate) lexicon: Lexicon,
    /// The rolesets seen in training, each with the index of a feature of its own.
    known: BTreeMap<String, usize>,
    /// The rolesets seen with a word that the lexicon does not lead to, such as `make.LV`.
    unlisted: BTreeMap<String, Vec<String>>,
}

impl Rolesets {
    /// Notes each example: a sentence's words, a predicate in it, and its roleset.
    pub(crate) fn note_all<'a>(&mut self, examples: impl Iterator<Item = (&'a [String], TokenRange, &'a str)>) {
        let lexicon = std::mem::take(&mut self.lexicon);
        examples.for_each(|(words, predicate, id)| self.note(&lexicon, words, predicate, id));
        self.lexicon = lexicon;
    }

    /// Notes one example, against a lexicon that is kept elsewhere.
    pub(crate) fn note(&mut self, lexicon: &Lexicon, words: &[String], predicate: TokenRange, id: &str) {
        let next = self.known.len();
        self.known.entry(id.into()).or_insert(next);
        if self.senses_in(lexicon, words, predicate).0.iter().all(|sense| sense.id != id) {
            self.unlisted.entry(words[predicate.start].to_lowercase()).or_default().push(id.into());
        }
    }

    /// The number of ids that a [`Sense`]'s features use.
    pub(crate) fn feature_count(&self) -> usize {
        NAME_FEATURES + self.known.len()
    }

    pub(crate) fn senses(&self, words: &[String], predicate: TokenRange) -> Senses {
        self.senses_in(&self.lexicon, words, predicate)
    }

    /// The senses by a lexicon that is kept elsewhere.
    pub(crate) fn senses_in(&self, lexicon: &Lexicon, words: &[String], predicate: TokenRange) -> Senses {
        let reach = (predicate.end + PARTICLE_REACH).min(words.len());
        let lower: Vec<String> = words[predicate.start..reach].iter().map(|word| word.to_lowercase()).collect();
        let mut senses: Vec<Sense> = Vec::new();
        for lemma in lemmas(&lower[0]) {
            let evoked = lexicon.evoked_by(&lemma).map(|roleset| describe(roleset, &lemma, &lower, predicate));
            for (rank, mut sense) in evoked.filter(|sense| sense.fit != Fit::Absent).enumerate() {
                if senses.iter().all(|earlier| earlier.id != sense.id) {
                    sense.features.push((RANK_FEATURES + rank.min(RANKS - 1), 1.0));
                    senses.push(sense);
                }
            }
        }
        for id in self.unlisted.get(&lower[0]).into_iter().flatten() {
            if senses.iter().all(|listed| listed.id != *id) {
                senses.push(Sense { id: id.clone(), features: Vec::new(), particle: None, fit: Fit::Absent });
            }
        }
        for sense in &mut senses {
            sense.features.push((FIT_FEATURES + sense.fit as usize, 1.0));
            sense.features.extend(self.known.get(&sense.id).map(|index| (NAME_FEATURES + index, 1.0)));
        }
        Senses(senses)
    }
}

/// `roleset` as a sense of `lemma`. `words` start at the predicate.
fn describe(roleset: &Roleset, lemma: &str, words: &[String], predicate: TokenRange) -> Sense {
    let mut sense = Sense { id: roleset.id.clone(), features: Vec::new(), particle: None, fit: Fit::Absent };
    for alias in &roleset.aliases {
        let parts: Vec<&str> = alias.lemma.split('_').collect();
        let Some((_, further)) = parts.split_first().filter(|(first, _)| **first == lemma) else { continue };
        let found = (1..words.len()).find(|&at| words.get(at..at + further.len()).is_some_and(|run| run == further));
        let (fit, at) = match found {
            _ if further.is_empty() => (if predicate.len() == 1 { Fit::Single } else { Fit::Part }, None),
            Some(1) if predicate.len() == parts.len() => (Fit::Whole, found),
            Some(1) => (Fit::Adjacent, found),
            Some(_) => (Fit::Apart, found),
            None => continue,
        };
        if fit < sense.fit {
            (sense.fit, sense.particle) =
                (fit, at.map(|at| TokenRange::new(at, at + further.len()).shifted(predicate.start)));
        }
        let kind = ALIAS_KINDS.iter().position(|&kind| kind == alias.pos).map(|kind| (KIND_FEATURES + kind, 1.0));
        sense.features.extend(kind.filter(|kind| !sense.features.contains(kind)));
    }
    for role in roleset.roles.iter().filter(|role| usize::from(role.number) < ROLE_NUMBERS) {
        let function = FUNCTIONS.iter().position(|&function| function == role.function).unwrap_or(FUNCTIONS.len());
        sense.features.push((usize::from(role.number) * (FUNCTIONS.len() + 1) + function, 1.0));
    }
    sense
}

#[cfg(test)]
mod tests {
    use birole_record::Alias;

    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split(' ').map(String::from).collect()
    }

    fn rolesets() -> Rolesets {
        let roleset = |lemma: &str| Roleset {
            id: format!("{lemma}.01"),
            meaning: String::new(),
            aliases: vec![Alias { lemma: lemma.into(), pos: 'v' }],
            roles: Vec::new(),
        };
        let light = words("Gave a talk");
        let lexicon = Lexicon::from(["give", "give_up", "give_in"].map(roleset).to_vec());
        let mut rolesets = Rolesets { lexicon, ..Rolesets::default() };
        rolesets.note_all([(&light[..], TokenRange::new(0, 1), "give.LV")].into_iter());
        rolesets
    }

    #[test]
    fn a_phrasal_sense_is_offered_only_with_its_particle() {
        let senses = rolesets().senses(&words("She gave it up"), TokenRange::new(1, 2));
        let offered: Vec<_> = senses.0.iter().map(|sense| (sense.id.as_str(), sense.particle)).collect();
        assert_eq!(offered, [("give.01", None), ("give_up.01", Some(TokenRange::new(3, 4))), ("give.LV", None)]);
    }

    #[test]
    fn the_chosen_particle_overrules_the_scores() {
        let senses = rolesets().senses(&words("She gave it up"), TokenRange::new(1, 2));
        let chosen = |particle| senses.choose(&[2.0, 1.0, 0.0], particle, false).unwrap().id.as_str();
        assert_eq!([None, Some(TokenRange::new(3, 4))].map(chosen), ["give.01", "give_up.01"]);
    }

    #[test]
    fn a_verb_is_light_exactly_when_it_points_to_a_noun() {
        let senses = rolesets().senses(&words("She gave a talk"), TokenRange::new(1, 2));
        let chosen = |scores: [f32; 2], has_noun| senses.choose(&scores, None, has_noun).unwrap().id.as_str();
        assert_eq!([chosen([1.0, 0.0], true), chosen([0.0, 1.0], false)], ["give.LV", "give.01"]);
    }
}
