//! Finds a word that is translated by its opposite, or a name by another of its kind. The encoder puts such words close
//! together, so lists must tell them apart. Each line of a list holds words that exclude each other, with `|` between
//! them.

use std::{collections::HashMap, sync::LazyLock};

use birole_record::{Finding, FindingKind};

use super::negation::negations;
use crate::pair::{Pair, word};

const LISTS: [(&str, FindingKind); 2] =
    [(include_str!("opposites.txt"), FindingKind::Opposite), (include_str!("names.txt"), FindingKind::NameChanged)];

/// A word's list, its line there, and its position among that line's alternatives.
type Pole = (usize, usize, usize);

static POLES: LazyLock<HashMap<&str, Pole>> = LazyLock::new(|| {
    let mut poles = HashMap::new();
    for (list, (lines, _)) in LISTS.iter().enumerate() {
        for (line, rivals) in lines.lines().enumerate() {
            for (rival, words) in rivals.split('|').enumerate() {
                poles.extend(words.split_whitespace().map(|word| (word, (list, line, rival))));
            }
        }
    }
    poles
});

fn pole(text: &str) -> Option<Pole> {
    let endings =
        [("", ""), ("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", ""), ("ing", "e"), ("ly", ""), ("了", "")];
    endings.iter().find_map(|(ending, back)| POLES.get(&*format!("{}{back}", text.strip_suffix(ending)?)).copied())
}

/// The words of either language that exclude `word`: its opposites, or the other names of its kind.
pub fn rivals(word: &str) -> Vec<&'static str> {
    let Some(&(list, line, own)) = POLES.get(word) else { return Vec::new() };
    let alternatives = LISTS[list].0.lines().nth(line).unwrap_or_default().split('|').enumerate();
    alternatives.filter(|&(nth, _)| nth != own).flat_map(|(_, words)| words.split_whitespace()).collect()
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let negations = [0, 1].map(|side| negations(pair, side));
    let is_negated =
        |side: usize, at: usize| negations[side].iter().any(|&negation| (negation + 1..=negation + 2).contains(&at));
    let poles = pair.words.each_ref().map(|words| Vec::from_iter(words.iter().map(|word| pole(&word.text))));
    let findings = pair.words[0].iter().enumerate().filter_map(|(at, source)| {
        let (own, other) = (poles[0][at]?, poles[1][source.partner]?);
        // If both opposites occur on both sides, the word link is likelier to be wrong than the translation.
        let alone = !poles[1].contains(&Some(own)) || !poles[0].contains(&Some(other));
        let rivals = (own.0, own.1) == (other.0, other.1) && own != other && alone && source.is_linked;
        // 不安全 is `dangerous`.
        (rivals && is_negated(0, at) == is_negated(1, source.partner))
            .then(|| pair.finding(LISTS[own.0].1, true, 0, word(at), word(source.partner)))
    });
    findings.collect()
}
