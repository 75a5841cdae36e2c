//! Whether a translation keeps who did what to whom.

use serde::{Deserialize, Serialize};

use crate::CharRange;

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
}

impl Finding {
    /// A finding at these places in the source and the target.
    pub fn new(kind: FindingKind, severity: Severity, [source, target]: [Excerpt; 2]) -> Self {
        Self { kind, severity, source, target }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names = serde_json::json!([self.kind, self.severity]);
        let name = |nth: usize| names[nth].as_str().unwrap_or_default().replace('_', " ");
        write!(f, "{} ({}): {} / {}", name(0), name(1), self.source.text, self.target.text)
    }
}
