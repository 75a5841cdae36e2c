//! Errors that people have marked in a translation, as a record's own fields hold them.

use birole_pipeline::stages::language_code;
use birole_record::{CharRange, Record};
use serde::Deserialize;

/// What raters said of one translation.
#[derive(Clone, Debug, Deserialize)]
pub struct Marks {
    /// All raters' errors, in the terms of Multidimensional Quality Metrics.
    pub errors: Option<Vec<Mark>>,
    raters: Option<u32>,
    penalty: Option<f32>,
    /// Whether it has a critical error, where only that was asked.
    pub critical: Option<bool>,
}

/// One rater's mark of one error.
#[derive(Clone, Debug, Deserialize)]
pub struct Mark {
    /// Such as `Accuracy/Omission`.
    category: String,
    severity: String,
    /// `source`, `target`, or the language of one.
    side: Option<String>,
    chars: Option<CharRange>,
}

impl Marks {
    /// Those of `record`, if it has the field `errors` or `critical`.
    pub fn of(record: &Record) -> Option<Result<Self, String>> {
        let is_marked = ["errors", "critical"].iter().any(|field| record.extra.contains_key(*field));
        let read =
            || Self::deserialize(&record.extra).map_err(|error| format!("its marked errors cannot be read: {error}"));
        is_marked.then(read)
    }

    /// How many people rated it.
    pub fn raters(&self) -> u32 {
        self.raters.unwrap_or(1).max(1)
    }

    /// The mean over the raters of 5 for each major error and 1 for each minor one, unless the record gives its own.
    pub fn penalty(&self) -> Option<f32> {
        let sum = |errors: &Vec<Mark>| errors.iter().map(|it| if it.is_major() { 5.0 } else { 1.0 }).sum::<f32>();
        self.penalty.or(self.errors.as_ref().map(|errors| sum(errors) / self.raters() as f32))
    }

    /// How many marks of a major error of accuracy it has.
    pub fn major_accuracy_marks(&self) -> usize {
        self.errors.iter().flatten().filter(|it| it.is_major() && it.is_in("accuracy")).count()
    }
}

impl Mark {
    fn is_in(&self, category: &str) -> bool {
        self.category.to_lowercase().contains(category)
    }

    /// Whether it is major or worse.
    pub fn is_major(&self) -> bool {
        ["major", "critical"].contains(&&*self.severity.to_lowercase())
    }

    /// Whether it is about the meaning, and not about style or fluency.
    pub fn is_of_meaning(&self) -> bool {
        ["accuracy", "terminology", "translation"].iter().any(|category| self.is_in(category))
    }

    /// Whether something is left out.
    pub fn is_omission(&self) -> bool {
        self.is_in("omission")
    }

    /// Whether something is added.
    pub fn is_addition(&self) -> bool {
        self.is_in("addition")
    }

    /// Its side of `record`, with 0 for the source, and its characters there.
    pub fn place(&self, record: &Record) -> Option<(usize, CharRange)> {
        let name = self.side.as_deref().unwrap_or("target");
        let named = ["source", "target"].iter().position(|side| *side == name);
        named.or_else(|| record.sides().position(|side| language_code(side) == name)).zip(self.chars)
    }
}
