//! The frame lexicon: which rolesets a word can evoke, and what their numbered roles mean.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::Frame;

/// One sense of a predicate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Roleset {
    /// Its name, such as `give_up.07`.
    pub id: String,
    /// A short gloss.
    pub meaning: String,
    /// The lemmas that evoke it.
    pub aliases: Vec<Alias>,
    /// Its numbered roles.
    pub roles: Vec<NumberedRole>,
}

/// A lemma that evokes a roleset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alias {
    /// In lower case, with `_` between words: `give_up`.
    pub lemma: String,
    /// The frame file's part of speech: `v` verb, `n` noun, `j` adjective, `l` light verb construction.
    pub pos: char,
}

/// What `ARG0`, `ARG1` and so on stand for in one roleset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberedRole {
    /// The role's number.
    pub number: u8,
    /// Its function tag in upper case, such as `PAG` (agent) or `GOL`; may be empty.
    pub function: String,
    /// Its description, such as `giver`.
    pub meaning: String,
}

/// Rolesets, looked up by name or by the first word of an alias.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Roleset>", into = "Vec<Roleset>")]
pub struct Lexicon {
    rolesets: Vec<Roleset>,
    by_id: HashMap<String, usize>,
    by_first_word: HashMap<String, Vec<usize>>,
}

impl Lexicon {
    /// The roleset of this name.
    pub fn get(&self, id: &str) -> Option<&Roleset> {
        self.by_id.get(id).map(|&index| &self.rolesets[index])
    }

    /// Writes into a frame what its roleset and its numbered roles mean, where it does not yet say.
    pub fn explain(&self, frame: &mut Frame) {
        let Some(roleset) = frame.roleset.as_deref().and_then(|id| self.get(id)) else { return };
        let stated = |meaning: &String| (!meaning.is_empty()).then(|| meaning.clone());
        frame.meaning = frame.meaning.take().or_else(|| stated(&roleset.meaning));
        for argument in &mut frame.arguments {
            let role = roleset.roles.iter().find(|role| Some(role.number) == argument.role.number());
            argument.meaning = argument.meaning.take().or_else(|| stated(&role?.meaning));
        }
    }

    /// The rolesets with an alias that is `lemma`, or starts with it as `give_up` does with `give`.
    pub fn evoked_by(&self, lemma: &str) -> impl Iterator<Item = &Roleset> + use<'_> {
        self.by_first_word.get(lemma).into_iter().flatten().map(|&index| &self.rolesets[index])
    }
}

impl From<Vec<Roleset>> for Lexicon {
    fn from(rolesets: Vec<Roleset>) -> Self {
        let mut lexicon = Self::default();
        for (index, roleset) in rolesets.iter().enumerate() {
            lexicon.by_id.insert(roleset.id.clone(), index);
            for first_word in roleset.aliases.iter().filter_map(|alias| alias.lemma.split('_').next()) {
                let evoked = lexicon.by_first_word.entry(first_word.into()).or_default();
                if evoked.last() != Some(&index) {
                    evoked.push(index);
                }
            }
        }
        Self { rolesets, ..lexicon }
    }
}

impl From<Lexicon> for Vec<Roleset> {
    fn from(lexicon: Lexicon) -> Self {
        lexicon.rolesets
    }
}
