//! A sentence, or a sentence and its translation, with all that links the two.

use serde::{Deserialize, Serialize};

use crate::{Check, Side};

/// A source token's index and a target token's.
pub type WordLink = (usize, usize);

/// One unit of input and output.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The input's own id, or else the record's place in it, from 1.
    pub id: String,
    /// The first side.
    pub source: Side,
    /// Its translation, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Side>,
    /// The word links, once they are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word_links: Option<Vec<WordLink>>,
    /// The frames that translate each other, once they are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<Pair>>,
    /// The verdict on the translation, if it was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// Why the record could not be labelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The user's own fields, which pass through untouched.
    #[serde(flatten)]
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Record {
    /// The field of [`Record::extra`] that says how well the two sides match, where they were aligned from documents.
    pub const ALIGNMENT_SCORE: &str = "alignment_score";

    /// The field of [`Record::extra`] that says where a corrected record stands in its corpus.
    pub const REVIEW: &str = "review";
    /// The field beside it that says whether a person has marked the record as right.
    pub const REVIEWED: &str = "reviewed";

    /// Whether it is being corrected, and is not yet marked as right.
    #[doc(hidden)]
    pub fn is_under_review(&self) -> bool {
        self.extra.contains_key(Self::REVIEW) && self.extra.get(Self::REVIEWED) == Some(&false.into())
    }

    /// A record that holds only its sides.
    pub fn new(id: impl Into<String>, source: Side, target: Option<Side>) -> Self {
        Self { id: id.into(), source, target, ..Self::default() }
    }

    /// A record that keeps the place of a sentence, or a pair, that could not be read.
    pub fn failed(id: impl Into<String>, is_pair: bool, error: impl Into<String>) -> Self {
        let (word_links, pairs) = is_pair.then(Default::default).unzip();
        Self {
            word_links,
            pairs,
            error: Some(error.into()),
            ..Self::new(id, Side::default(), is_pair.then(Side::default))
        }
    }

    /// The source, then the target if there is one.
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        std::iter::once(&self.source).chain(&self.target)
    }

    /// False when it has tokens without their words, as from a plain props file. It can then be scored but not labelled.
    pub fn has_words(&self) -> bool {
        self.sides().all(|side| side.tokens.iter().all(|token| !token.text.is_empty()))
    }

    /// The same pair with source and target swapped, and with them its word links and pairs. A `check` is dropped.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        let Some(target) = &mut self.target else { return self };
        std::mem::swap(&mut self.source, target);
        if let Some(links) = &mut self.word_links {
            links.iter_mut().for_each(|link| *link = (link.1, link.0));
            links.sort_unstable();
        }
        for pair in self.pairs.iter_mut().flatten() {
            (pair.source, pair.target) = (pair.target, pair.source);
            pair.links.iter_mut().for_each(|link| (link.source, link.target) = (link.target, link.source));
            pair.links.sort_by_key(|link| (link.source, link.target));
        }
        self.pairs.iter_mut().for_each(|pairs| pairs.sort_by_key(|pair| pair.source));
        Self { check: None, ..self }
    }

    /// [`Record::sides`], to change.
    pub fn sides_mut(&mut self) -> impl Iterator<Item = &mut Side> {
        std::iter::once(&mut self.source).chain(&mut self.target)
    }
}

/// Two frames that translate each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pair {
    /// An index into the source's frames.
    pub source: usize,
    /// An index into the target's frames.
    pub target: usize,
    /// The links between the two frames' arguments.
    #[serde(default)]
    pub links: Vec<Link>,
}

/// Two arguments that say the same thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// An index into the source frame's arguments.
    pub source: usize,
    /// An index into the target frame's arguments.
    pub target: usize,
    /// The link model's probability. Gold data has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}
