//! A predicate with its arguments, and the candidates that they were chosen from.

use serde::{Deserialize, Serialize};

use crate::{CharRange, Role, TokenRange};

/// A run of tokens, with its place in the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Span {
    /// The text that `chars` covers.
    pub text: String,
    /// Its tokens.
    pub tokens: TokenRange,
    /// Its characters.
    pub chars: CharRange,
}

/// One predicate and who did what in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Frame {
    /// The predicate's words.
    pub predicate: Span,
    /// The predicate's lemma, where the input gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma: Option<String>,
    /// The token on whose row a file of columns gave the lemma, if that is not the predicate's first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma_token: Option<usize>,
    /// The PropBank roleset, such as `reject.01`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roleset: Option<String>,
    /// What the roleset means, from its frame file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<String>,
    /// The arguments, in text order.
    pub arguments: Vec<Argument>,
    /// All that the decoder was offered, where that was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
}

impl Frame {
    /// A frame with no arguments yet.
    pub fn new(predicate: Span) -> Self {
        Self { predicate, ..Self::default() }
    }

    /// Whether its roleset is that of a light verb, such as `make.LV` in `make a decision`.
    pub fn is_light_verb(&self) -> bool {
        self.roleset.as_deref().is_some_and(is_light_roleset)
    }
}

/// Whether a roleset is that of a light verb.
pub fn is_light_roleset(roleset: &str) -> bool {
    roleset.ends_with(".LV")
}

/// A span in a role.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// The role.
    pub role: Role,
    /// The words that fill it.
    #[serde(flatten)]
    pub span: Span,
    /// The labeller's probability for this span in this role. Gold data has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
    /// What a numbered role means in the frame's roleset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meaning: Option<String>,
}

impl Argument {
    /// An argument with no score or meaning.
    pub fn new(role: Role, span: Span) -> Self {
        Self { role, span, score: None, meaning: None }
    }
}

/// A possible argument. What a span's candidates leave of 1 is its probability of being no argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The role.
    pub role: Role,
    /// The span.
    pub tokens: TokenRange,
    /// The probability that this span has this role.
    pub score: f32,
}
