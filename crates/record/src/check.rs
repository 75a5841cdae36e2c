//! Whether a translation keeps who did what to whom.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{CharRange, Role};

/// The verdict on a pair.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// From 0 to 1; higher is sounder.
    pub score: f32,
    /// Each subword's best cosine on the other side, averaged both ways. It takes no account of roles.
    pub similarity: f32,
    /// What differs, the serious first.
    pub findings: Vec<Finding>,
}

/// One difference between a sentence and its translation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// What differs.
    pub kind: FindingKind,
    /// How likely it is to be an error.
    pub severity: Severity,
    /// Where it is in the source. For something added, this is what it was added to.
    pub source: Excerpt,
    /// Where it is in the target. For something dropped, this is what lacks it.
    pub target: Excerpt,
    /// The probability that it is an error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probability: Option<f32>,
    /// The role that it lies in, if it lies in an argument.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// The words of the predicate that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicate: Option<String>,
    /// What is wrong, in a sentence for a translator.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Finding {
    /// A finding at these places in the source and the target.
    pub fn new(kind: FindingKind, severity: Severity, [source, target]: [Excerpt; 2]) -> Self {
        Self { kind, severity, source, target, probability: None, role: None, predicate: None, message: None }
    }
}

/// A stretch of one side's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The text that `chars` covers.
    pub text: String,
    /// Its characters.
    pub chars: CharRange,
}

/// How likely a finding is to be an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// Sound translations seldom do this.
    Serious,
    /// Sound translations often do this.
    Minor,
}

/// What a finding is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// A predicate of the source is not in the target.
    PredicateDropped,
    /// A predicate of the target is not in the source.
    PredicateAdded,
    /// An argument of the source is not in the target.
    ArgumentDropped,
    /// An argument of the target is not in the source.
    ArgumentAdded,
    /// The agent and another participant have changed places.
    RolesSwapped,
    /// Only the source is negated.
    NegationLost,
    /// Only the target is negated.
    NegationGained,
    /// A number differs, or is on one side only.
    NumberChanged,
    /// A name differs.
    NameChanged,
    /// A word is translated by its opposite.
    Opposite,
    /// Two linked arguments say different things in some other way.
    ArgumentChanged,
    /// A predicate, or words outside all frames, say something else.
    Mistranslated,
    /// The target is a copy of the source, or is not in its own language.
    Untranslated,
    /// The target repeats itself, and the source does not.
    Repetition,
    /// A placeholder such as `%s` or `{name}` is lost, added or changed.
    PlaceholderChanged,
    /// A tag such as `</b>` is lost, added or changed.
    MarkupChanged,
    /// A URL or a mail address is lost, added or changed.
    AddressChanged,
    /// A number has another unit or currency.
    UnitChanged,
    /// A term is not translated as the glossary says.
    TermChanged,
}

impl fmt::Display for FindingKind {
    /// Its name in a record, with spaces between the words.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&serde_json::json!(self).as_str().unwrap_or_default().replace('_', " "))
    }
}

/// One side of a glossary's entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Term {
    /// A word or a phrase.
    pub text: String,
    /// Its language's tag. Without one, its script decides.
    #[serde(default)]
    pub lang: Option<String>,
}

impl Term {
    /// A term in the language of this tag.
    pub fn new(text: impl Into<String>, lang: Option<String>) -> Self {
        Self { text: text.into(), lang }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Serious { "serious" } else { "minor" };
        write!(f, "{} ({severity}): ", self.kind)?;
        match &self.message {
            Some(message) => f.write_str(message),
            None => write!(f, "{} / {}", self.source.text, self.target.text),
        }
    }
}
