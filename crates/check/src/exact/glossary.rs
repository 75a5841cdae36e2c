//! Terms that are not translated as a glossary says. Case, script and English endings do not count.

use std::collections::HashMap;

use birole_pipeline::stages::language_code;
use birole_record::{CharRange, Finding, FindingKind::TermChanged, Language, Term, Token};

use super::{Unit, extent, units};
use crate::pair::Pair;

/// A term as its language's code and its units' stems.
type Key = (String, Vec<String>);

/// Each term's agreed translations, in both directions, with their spelling.
pub(crate) struct Glossary {
    translations: HashMap<Key, Vec<(Key, String)>>,
    /// The most units in a term.
    longest: usize,
}

/// What a word has in common with its plural, its past and its `-ing` form.
fn stem(unit: &Unit) -> String {
    let word = unit.text.as_str();
    let bare =
        ["ing", "ed", "es", "s"].iter().filter_map(|ending| word.strip_suffix(ending)).find(|rest| rest.len() > 2);
    let mut stem = Vec::from_iter(bare.unwrap_or(word).chars().map(|c| if c == 'y' { 'i' } else { c }));
    if stem.len() > 3 {
        stem.pop_if(|last| *last == 'e');
        let doubled = stem[stem.len() - 2];
        stem.pop_if(|last| *last == doubled && last.is_ascii_alphabetic());
    }
    stem.into_iter().collect()
}

fn key(term: &Term) -> Key {
    let guess = || birole_tokens::guess_language(&term.text).code().into();
    let lang = term.lang.as_deref().map_or_else(guess, Language::bare_code);
    let whole = [Token::new(&term.text, CharRange::default())];
    let text = birole_tokens::normalised_words(&whole, Language::from_tag(&lang)).concat();
    (lang, units(&Vec::from_iter(text.chars())).iter().map(stem).collect())
}

impl Glossary {
    pub(crate) fn new(entries: &[[Term; 2]]) -> Self {
        let mut translations = HashMap::<_, Vec<_>>::new();
        for terms in entries {
            let mut keys = terms.each_ref().map(key);
            // A term that stays as it is, such as a brand, is in the other language without looking so.
            if keys[0].0 == keys[1].0 {
                keys.iter_mut().for_each(|key| key.0.clear());
            }
            for (own, other) in [(0, 1), (1, 0)].into_iter().filter(|_| keys.iter().all(|key| !key.1.is_empty())) {
                translations
                    .entry(keys[own].clone())
                    .or_default()
                    .push((keys[other].clone(), terms[other].text.clone()));
            }
        }
        Self { longest: translations.keys().map(|key| key.1.len()).fold(0, usize::max), translations }
    }

    /// A finding for each term of the source, the longest where they overlap, that has none of its translations.
    pub(crate) fn findings(&self, pair: &Pair<'_>) -> Vec<Finding> {
        if self.translations.is_empty() {
            return Vec::new();
        }
        let [source, target] = [0, 1].map(|side| units(&pair.normalised(side)));
        let [sources, targets] = [&source, &target].map(|units| Vec::from_iter(units.iter().map(stem)));
        let [from, to] = pair.sides.map(language_code);
        let agreed = |start: usize, end: usize| {
            let entries =
                [from.clone(), String::new()].map(|lang| self.translations.get(&(lang, sources[start..end].to_vec())));
            let all = entries.into_iter().flatten().flatten().filter(|((lang, _), _)| lang.is_empty() || *lang == to);
            Some((end, Vec::from_iter(all)))
                .filter(|(_, all)| !all.is_empty() && !straddles(pair, extent(&source[start..end])))
        };
        let (mut findings, mut start, mut seen) = (Vec::new(), 0, Vec::new());
        while start < source.len() {
            let Some((end, all)) =
                (start + 1..=source.len().min(start + self.longest)).rev().find_map(|end| agreed(start, end))
            else {
                start += 1;
                continue;
            };
            let is_used = all.iter().any(|((_, stems), _)| targets.windows(stems.len()).any(|run| run == stems));
            if !is_used && !seen.contains(&&sources[start..end]) {
                let mut wanted = Vec::from_iter(all.iter().map(|(_, text)| text.as_str()));
                wanted.dedup();
                let message =
                    |text: &str, _: &str| format!("the glossary translates {text} as {}", wanted.join(" or "));
                findings.push(pair.exact_finding((TermChanged, true), 0, (extent(&source[start..end]), None), message));
                seen.push(&sources[start..end]);
            }
            start = end;
        }
        findings
    }
}

/// Whether characters of the source make a word only by accident: they take part of one token and go on into another, as
/// 和服 does in 和服务, or are one character of a longer word.
fn straddles(pair: &Pair<'_>, chars: CharRange) -> bool {
    let tokens = pair.tokens(0, chars);
    pair.sides[0].span(tokens).is_some_and(|span| span.chars != chars && (tokens.len() > 1 || chars.len() == 1))
}
