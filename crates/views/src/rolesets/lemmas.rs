//! The lemmas that an English word might be a form of. The frame lexicon then says which of them exist.

use std::{collections::HashMap, sync::LazyLock};

/// The lemmas of each irregular form. Each line of the file is a lemma and its forms.
static IRREGULAR: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lemmas = HashMap::<_, Vec<_>>::new();
    for (lemma, forms) in include_str!("irregular.txt").lines().filter_map(|line| line.split_once(' ')) {
        forms.split(' ').for_each(|form| lemmas.entry(form).or_default().push(lemma));
    }
    lemmas
});

/// An ending, and what replaces it in the lemma.
const ENDINGS: [(&str, &str); 17] = [
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("cked", "c"),
    ("ing", ""),
    ("ing", "e"),
    ("ying", "ie"),
    ("cking", "c"),
    ("er", ""),
    ("er", "e"),
    ("ier", "y"),
    ("est", ""),
    ("est", "e"),
    ("iest", "y"),
];

/// Prefixes that keep a verb's irregular forms: `overthrew`, `rebuilt`.
const PREFIXES: [&str; 12] = ["", "be", "for", "fore", "mis", "out", "over", "re", "un", "under", "up", "with"];

/// British spellings, and the American ones that the frame files mostly use.
const BRITISH: [(&str, &str); 4] = [("ise", "ize"), ("yse", "yze"), ("our", "or"), ("tre", "ter")];

/// The lemmas that a word in lower case could be an inflected form of.
fn inflected(word: &str) -> Vec<String> {
    let mut lemmas = Vec::new();
    for (prefix, rest) in PREFIXES.iter().filter_map(|prefix| Some((prefix, word.strip_prefix(prefix)?))) {
        lemmas.extend(IRREGULAR.get(rest).into_iter().flatten().map(|lemma| format!("{prefix}{lemma}")));
    }
    for (ending, replacement) in ENDINGS {
        let Some(stem) = word.strip_suffix(ending) else { continue };
        // `bed` is no form of `be`, nor `is` of `i`.
        if stem.len() + replacement.len() < 3 && !matches!(stem, "go" | "do") {
            continue;
        }
        lemmas.push(format!("{stem}{replacement}"));
        if let [.., before, last] = stem.as_bytes()
            && before == last
            && last.is_ascii()
            && replacement.is_empty()
        {
            lemmas.push(stem[..stem.len() - 1].into());
        }
    }
    lemmas
}

/// The possible lemmas of a word in lower case, the word itself first.
pub fn lemmas(word: &str) -> Vec<String> {
    let mut lemmas = [vec![word.to_string()], inflected(word)].concat();
    let american = |lemma: &String| {
        let normalised = |(british, american)| Some(format!("{}{american}", lemma.strip_suffix(british)?));
        BRITISH.into_iter().find_map(normalised).filter(|lemma| lemma.len() > 4)
    };
    lemmas.extend(lemmas.iter().filter_map(american).collect::<Vec<_>>());
    lemmas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regular_irregular_and_british_forms_reach_their_lemma() {
        let forms = "goes go, tried try, stopped stop, used use, dying die, making make, panicked panic, gave give, \
                     overthrew overthrow, is be, being be, criticised criticize, happier happy";
        for (form, lemma) in forms.split(", ").filter_map(|pair| pair.split_once(' ')) {
            assert!(lemmas(form).contains(&lemma.into()), "{form}");
        }
    }

    #[test]
    fn short_and_foreign_words_are_left_alone() {
        assert_eq!(lemmas("bed"), ["bed"]);
        assert_eq!(lemmas("偁ed"), ["偁ed", "偁", "偁e"]);
    }
}
