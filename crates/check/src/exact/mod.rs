//! The checks that need no model's opinion.

mod glossary;
mod language;
mod literals;
mod numbers;
mod repetition;

use birole_record::{CharRange, Finding, FindingKind};

pub(crate) use self::glossary::Glossary;
use crate::{pair::Pair, words::is_han};

/// What the exact checks make of a pair.
#[derive(Default)]
pub(crate) struct Exact {
    pub(crate) findings: Vec<Finding>,
    /// On each side, the placeholders, addresses and quantities that the other side has too.
    pub(crate) agreed: [Vec<CharRange>; 2],
}

/// Whether a finding of this kind is a fact. A number that differs may still have been misread, or be said otherwise.
pub(crate) fn is_certain(kind: FindingKind) -> bool {
    use FindingKind::*;
    matches!(kind, Untranslated | Repetition | PlaceholderChanged | MarkupChanged | AddressChanged | TermChanged)
}

/// Whether a finding of this kind comes from an exact check.
pub(crate) fn is_exact(kind: FindingKind) -> bool {
    is_certain(kind) || matches!(kind, FindingKind::NumberChanged | FindingKind::UnitChanged)
}

pub(crate) fn compare(pair: &Pair<'_>) -> Exact {
    let (mut exact, mut prose) = (Exact::default(), [0, 1].map(|side| pair.normalised(side)));
    literals::compare(pair, &mut prose, &mut exact);
    let units = prose.each_ref().map(|text| units(text));
    exact.findings.extend(language::finding(pair, &prose, &units));
    exact.findings.extend(repetition::finding(pair, &units));
    numbers::compare(pair, &prose, &mut exact);
    exact
}

/// A Chinese character, or a word of another script.
struct Unit {
    /// In lower case.
    text: String,
    chars: CharRange,
    is_han: bool,
    is_lower_case: bool,
}

/// The units of a text, without its punctuation. Unlike tokens, they are the same wherever the same text stands.
fn units(text: &[char]) -> Vec<Unit> {
    let (in_word, mut start) = (|c: char| c.is_alphanumeric() && !is_han(c), 0);
    let runs = text.chunk_by(|&a, &b| in_word(a) && in_word(b)).map(|run| {
        start += run.len();
        let (text, chars) = (String::from_iter(run).to_lowercase(), CharRange::new(start - run.len(), start));
        Unit { text, chars, is_han: is_han(run[0]), is_lower_case: run.iter().all(|c| c.is_lowercase()) }
    });
    runs.filter(|unit| unit.text.contains(char::is_alphanumeric)).collect()
}

/// From the first of some units to the last.
fn extent(units: &[Unit]) -> CharRange {
    units
        .first()
        .zip(units.last())
        .map(|(first, last)| CharRange::new(first.chars.start, last.chars.end))
        .unwrap_or_default()
}
