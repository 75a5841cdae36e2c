//! Token ends in German, Spanish and French, by rule, since no gold tokens of theirs were learnt from.

use birole_record::Language;

use crate::atoms::{Atom, Kind};

/// The languages that the rules are for.
pub const LANGUAGES: [Language; 3] = [Language::German, Language::Spanish, Language::French];

/// French words that lose their vowel before another word.
const ELIDED: [&str; 13] = ["c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"];
/// French pronouns that are hyphenated to the verb before them, and the `t` that may come between.
const INVERTED: [&str; 13] = ["t", "je", "tu", "il", "elle", "on", "nous", "vous", "ils", "elles", "ce", "moi", "y"];
const ABBREVIATIONS: [&str; 16] =
    ["bzw", "ca", "dr", "dra", "etc", "mio", "mme", "mr", "mrd", "mrs", "nr", "prof", "sr", "sra", "st", "usw"];
const GERMAN_ARTICLES: &str = "am im vom zum zur der die das den dem des";
const GERMAN_MONTHS: &str = "januar februar märz april mai juni juli august september oktober november dezember";

/// Whether a token starts at the atom `at`, which follows another with no space between.
pub fn starts_token(atoms: &[Atom], at: usize, lang: Language) -> bool {
    let near = |offset: isize| at.checked_add_signed(offset).and_then(|index| atoms.get(index));
    // The atom at an offset of -2 to 1 from this gap, unless there is a space in between.
    let joined =
        |offset: isize| near(offset).filter(|_| !near(offset.max(-1)).is_some_and(|it| offset != -1 && it.spaced));
    let form = |atom: Option<&Atom>| atom.map(|atom| atom.form.to_lowercase()).unwrap_or_default();
    let is = |offset, kind| joined(offset).is_some_and(|atom| atom.kind == kind);
    let is_word = |offset| is(offset, Kind::Letters) || is(offset, Kind::Number);
    let among = |offset, words: &[&str]| words.contains(&form(joined(offset)).as_str());
    let joins = match (form(near(-1)).as_str(), form(near(0)).as_str()) {
        (_, "-") => {
            is_word(-1) && is_word(1) && !(lang == Language::French && among(1, &INVERTED) && !among(-1, &["t"]))
        }
        ("-", _) => is_word(-2) && is_word(0),
        (_, "'") => is(-1, Kind::Letters) && is(1, Kind::Letters),
        ("'", _) => is(-2, Kind::Letters) && is(0, Kind::Letters) && !(lang == Language::French && among(-2, &ELIDED)),
        (_, ",") => is(-1, Kind::Number) && is(1, Kind::Number),
        (",", _) => is(-2, Kind::Number) && is(0, Kind::Number),
        (".", ".") => true,
        (before, ".") if is(-1, Kind::Letters) => {
            // Spanish doubles the initials of a plural: `EE. UU.`
            let doubled = lang == Language::Spanish && matches!(before.as_bytes(), [first, second] if first == second);
            near(1).is_some() && (before.chars().count() == 1 || doubled || ABBREVIATIONS.contains(&before))
        }
        // A German ordinal: `der 3. Mann`, `bis 3. Mai`.
        (before, ".") if lang == Language::German && is(-1, Kind::Number) && before.len() < 3 && near(1).is_some() => {
            let listed = |list: &str, atom| list.split(' ').any(|word| word == form(atom));
            listed(GERMAN_ARTICLES, near(-2)) || listed(GERMAN_MONTHS, near(1))
        }
        _ => is_word(-1) && is_word(0),
    };
    !joins
}

#[cfg(test)]
mod tests {
    use birole_record::Language;

    use crate::Tokenizer;

    #[test]
    fn each_language_has_its_own_clitics_compounds_and_numbers() {
        let untrained = Tokenizer::train(&[], &[]);
        for (lang, text, expected) in [
            (
                Language::French,
                "L’homme dont j'ai parlé, a-t-il dit, part aujourd'hui.",
                "L’ homme dont j' ai parlé , a -t-il dit , part aujourd'hui .",
            ),
            (Language::French, "M. Roux vit à Saint-Denis - enfin...", "M. Roux vit à Saint-Denis - enfin ..."),
            (
                Language::German,
                "Der US-Präsident zahlte am 3. Mai 1,5 Mio. Euro, nicht 2.",
                "Der US-Präsident zahlte am 3. Mai 1,5 Mio. Euro , nicht 2 .",
            ),
            (
                Language::Spanish,
                "¿Quién vio al Sr. Díaz? «Nadie», dijo.",
                "¿ Quién vio al Sr. Díaz ? « Nadie » , dijo .",
            ),
            (Language::Spanish, "Los EE. UU. siguen.", "Los EE. UU. siguen ."),
        ] {
            let tokens = Vec::from_iter(untrained.tokenize(text, lang).into_iter().map(|token| token.text));
            assert_eq!(tokens.join(" "), expected);
        }
    }
}
