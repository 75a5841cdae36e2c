//! A word that is translated by its opposite. The encoder puts opposites close together, so a list must tell them apart.

use std::{collections::HashMap, sync::LazyLock};

use birole_record::{Finding, FindingKind};

use super::pair::{Pair, word};

/// For each word, its line of the list and its half of that line.
static POLES: LazyLock<HashMap<&str, (usize, usize)>> = LazyLock::new(|| {
    let lines = include_str!("opposites.txt").lines().enumerate();
    let halves =
        lines.flat_map(|(line, text)| text.split('|').enumerate().map(move |(half, words)| (words, (line, half))));
    halves.flat_map(|(words, pole)| words.split_whitespace().map(move |word| (word, pole))).collect()
});

fn pole(text: &str) -> Option<(usize, usize)> {
    let endings =
        [("", ""), ("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", ""), ("ing", "e"), ("ly", ""), ("了", "")];
    endings.iter().find_map(|(ending, back)| POLES.get(&*format!("{}{back}", text.strip_suffix(ending)?)).copied())
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let poles = pair.words.each_ref().map(|words| Vec::from_iter(words.iter().map(|word| pole(&word.text))));
    let findings = pair.words[0].iter().enumerate().filter_map(|(at, own)| {
        let ((line, half), (other_line, other_half)) = (poles[0][at]?, poles[1][own.partner]?);
        // Where a side has both poles, the link is as likely to be wrong as the translation.
        let alone = !poles[1].contains(&poles[0][at]) || !poles[0].contains(&poles[1][own.partner]);
        let opposed = line == other_line && half != other_half && alone;
        opposed.then(|| pair.finding(FindingKind::Opposite, true, 0, word(at), word(own.partner)))
    });
    findings.collect()
}
