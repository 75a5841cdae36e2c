//! Negation in English.

use birole_record::Argument;

use super::Clause;
use crate::{
    heads::clause_predicate,
    sentence::{Sentence, is_among},
};

const NEGATIONS: &str = "not n't nt never cannot neither nor no hardly scarcely barely";
/// What makes an argument negate its predicate, as its first word.
const NEGATIVE_PRONOUNS: &str = "no nobody no-one noone nothing none nowhere neither not";
/// These negate nothing.
const IDIOMS: [[&str; 2]; 8] = [
    ["not", "just"],
    ["not", "only"],
    ["not", "merely"],
    ["no", "matter"],
    ["no", "doubt"],
    ["no", "wonder"],
    ["nothing", "but"],
    ["none", "but"],
];
/// What `not` stands before in such an argument.
const QUANTIFIERS: &str = "a an one all every everyone everybody everything many much any";
/// Adjectives whose start is a negative prefix, which that of `important` or `uniform` is not.
const NEGATIVE_ADJECTIVES: &str = "impossible impolite impatient imperfect improper invalid incorrect incomplete inconvenient \
    insufficient inadequate inappropriate invisible incapable inaccurate ineffective inconsistent incompatible intolerant \
    illegal irrelevant irregular dishonest dissatisfied displeased unclear unclean unimportant uninteresting unfit";
const PREPOSITIONS: &str = "to at by for from in of on with under almost absolutely";
/// Before `to` and a verb, these say that it does not happen.
const FAILING: &str = "unable impossible unlikely unwilling yet fail fails failed failing failure neglected";
/// So do these before `from` and a verb.
const HINDERING: &str = "prevent stop keep prohibit refrain ban bar";
/// And these before its `-ing` form, much as `no longer` does.
const CEASING: &str = "stop stops stopped quit quits cease ceases ceased avoid avoids avoided";
/// What may stand between such a word and the verb.
const AUXILIARIES: &str = "be being have having been even ever";

/// A second negation mostly agrees with the first, as in `neither ... nor`, so any one counts.
pub(super) fn is_negated(sentence: &Sentence<'_>, clause: &Clause<'_>) -> bool {
    let start = clause.predicate.start;
    let is_forced = sentence.before(start, 1) == "but" && is_among(sentence.before(start, 2), "help cannot n't not");
    let is_within = clause.nearby.iter().any(|&at| is_negation(sentence, at))
        || clause.arguments.iter().any(|it| is_negative_phrase(sentence, it));
    ((is_within || is_ruled_out(sentence, start)) && !is_forced) != has_negative_adjective(sentence, clause)
}

/// Whether it is a copula whose adjective has a negative affix. `is unhappy` says `is not happy`, which is how Chinese
/// says it.
fn has_negative_adjective(sentence: &Sentence<'_>, clause: &Clause<'_>) -> bool {
    let is_copula =
        sentence.frame_at(clause.predicate.start).is_some_and(|frame| is_among(&sentence.lemma(frame), "be remain"));
    let complements =
        clause.arguments.iter().filter(|it| it.role.core().is_some() && it.span.tokens.start >= clause.predicate.end);
    let mut adjectives = complements.filter_map(|it| {
        it.span
            .tokens
            .indices()
            .map(|at| sentence.word(at))
            .find(|word| !is_among(word, "very quite so too rather really totally completely still"))
    });
    let has_affix = |word: &str| {
        let is_prefixed = word.starts_with("un")
            && !["under", "uni", "until", "unless", "uncle", "unanim"].iter().any(|it| word.starts_with(it));
        is_among(word, NEGATIVE_ADJECTIVES)
            || word.len() > 5
                && (is_prefixed
                    || word.ends_with("less") && !is_among(word, "unless regardless nevertheless priceless wireless"))
    };
    is_copula && adjectives.any(has_affix)
}

fn is_negation(sentence: &Sentence<'_>, at: usize) -> bool {
    let word = sentence.word(at);
    let is_idiom = IDIOMS.contains(&[word, sentence.word(at + 1)])
        || word == "not"
            && (is_among(sentence.before(at, 1), "or whether")
                || sentence.before(at, 2) == "or" && sentence.before(at, 1) == sentence.before(at, 3));
    (is_among(word, NEGATIONS) || word.ends_with("n't")) && !is_idiom
}

/// Whether the words that introduce the verb at `start` say that it does not happen: `without paying`, `rather than
/// wait`, `unable to come`, `too heavy to lift`, `kept him from leaving`.
fn is_ruled_out(sentence: &Sentence<'_>, start: usize) -> bool {
    let is_passed = |word: &str| is_among(word, AUXILIARIES) || word.ends_with("ly");
    let places = (1..4).find(|&places| !is_passed(sentence.before(start, places))).unwrap_or(1);
    let before = |further: usize| sentence.before(start, places + further);
    // The words of its own clause before those, the nearest first.
    let earlier =
        || (1..8).map(before).take_while(|word| word.contains(char::is_alphanumeric) && !is_among(word, "and but to"));
    let is_denied = |word: &str| is_among(word, "not n't never barely hardly");
    match before(0) {
        "without" => true,
        word if is_among(word, CEASING) => sentence.word(start).ends_with("ing") && !earlier().take(2).any(is_denied),
        "to" if is_among(before(1), "not never") => before(2) != "or",
        "of" => before(1) == "instead",
        "than" => before(1) == "rather",
        "from" => sentence.side.frames.iter().any(|frame| {
            is_among(&sentence.lemma(frame), HINDERING)
                && frame.arguments.iter().any(|it| it.span.tokens.start + places == start)
                && !earlier().any(is_denied)
        }),
        "to" if is_among(before(1), "able allowed supposed meant going possible necessary have") => {
            earlier().take(3).any(is_denied)
        }
        "to" => {
            let is_too = earlier().skip(1).any(|word| word == "too") && !earlier().any(|word| word == "only");
            (is_among(before(1), FAILING) || is_too) && !earlier().any(is_denied)
                || before(2) == "no" && is_among(before(1), "need way")
        }
        _ => false,
    }
}

/// Whether an argument is such as `nobody`, `no money` or `under no circumstances`.
fn is_negative_phrase(sentence: &Sentence<'_>, argument: &Argument) -> bool {
    let tokens = argument.span.tokens;
    let first = tokens.start + usize::from(tokens.len() > 1 && is_among(sentence.word(tokens.start), PREPOSITIONS));
    let (word, next) = (sentence.word(first), if first + 1 < tokens.end { sentence.word(first + 1) } else { "" });
    let is_participant =
        argument.role.number().is_some() || is_among(argument.role.as_str(), "ARGM-LOC ARGM-DIR ARGM-GOL ARGM-PRR");
    // In `he said nobody came`, and `he decided not to go`, it is the inner predicate that is negated.
    let is_inner = clause_predicate(sentence, tokens).is_some() || word == "not" && !is_among(next, QUANTIFIERS);
    let is_word_itself = word == "no" && !next.starts_with(char::is_alphabetic);
    let is_amount = is_among(next, "more less fewer") && sentence.word(first + 2) == "than";
    let is_idiom = IDIOMS.contains(&[word, next]) || is_amount;
    is_participant && is_among(word, NEGATIVE_PRONOUNS) && !(is_inner || is_word_itself || is_idiom)
}
