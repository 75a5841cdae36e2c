//! English in another case, or as a headline.

use birole_learn::Random;
use birole_record::{Frame, Side, Token};
use rand::Rng;

/// How often a variant of a short sentence is a headline.
const HEADLINE: f64 = 0.4;
const LONGEST_HEADLINE: usize = 25;
pub(super) const FORMS_OF_BE: [&str; 6] = ["is", "are", "was", "were", "been", "being"];

pub(super) fn vary(side: &Side, random: &mut Random) -> Vec<Token> {
    let is_headline = (3..=LONGEST_HEADLINE).contains(&side.tokens.len()) && random.random_bool(HEADLINE);
    let mut tokens = if is_headline { headline(side) } else { side.tokens.clone() };
    let (lower, title, upper) = if is_headline { (0.05, 0.3, 0.02) } else { (0.4, 0.1, 0.04) };
    let draw: f64 = random.random();
    for (at, Token { text, .. }) in tokens.iter_mut().enumerate() {
        if draw < lower {
            *text = text.to_lowercase();
        } else if draw < lower + upper {
            *text = text.to_uppercase();
        } else if (at == 0 || (draw < lower + upper + title && is_content_word(text)))
            && let Some(first) = text.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
    }
    tokens
}

/// Whether title case gives it a capital.
fn is_content_word(word: &str) -> bool {
    !["a", "an", "the", "and", "or", "as", "at", "by", "for", "in", "of", "on", "to", "n't"].contains(&word)
}

/// `The man was bitten by a dog` gives `man bitten by dog`, and `The police arrested them` gives `police arrest them`.
pub(super) fn headline(side: &Side) -> Vec<Token> {
    let words = Vec::from_iter(side.tokens.iter().map(|token| token.text.to_lowercase()));
    let frame_at = |at: usize| side.frames.iter().find(|frame| frame.predicate.tokens.start == at);
    let is_auxiliary = |at: usize| {
        let next = words.get(at + 1).map_or("", String::as_str);
        let precedes_verb = frame_at(at + 1).is_some() || ["been", "being"].contains(&next);
        let has_no_roles = frame_at(at).is_none_or(|frame| frame.arguments.is_empty());
        let word = words[at].as_str();
        has_no_roles && ((FORMS_OF_BE.contains(&word) && precedes_verb) || (word.starts_with("ha") && next == "been"))
    };
    let kept = (0..words.len()).filter(|&at| !["a", "an", "the"].contains(&words[at].as_str()) && !is_auxiliary(at));
    let tokens = kept.map(|at| {
        let mut token = side.tokens[at].clone();
        token.text = frame_at(at).and_then(|frame| present_tense(frame, &words)).unwrap_or(token.text);
        token
    });
    tokens.collect()
}

/// The present tense of a regular past form that comes right after its agent.
fn present_tense(frame: &Frame, words: &[String]) -> Option<String> {
    let (at, lemma) = (frame.predicate.tokens.start, frame.roleset.as_deref()?.split(['.', '_']).next()?);
    frame.arguments.iter().find(|it| it.role.as_str() == "ARG0" && it.span.tokens.end == at)?;
    let stem = words[at].strip_suffix("ed")?;
    let third_person = match lemma.strip_suffix('y') {
        Some(rest) if stem.strip_suffix('i') == Some(rest) => format!("{stem}es"),
        _ if !stem.starts_with(lemma.trim_end_matches('e')) || stem.len() > lemma.len() + 1 => return None,
        _ if ["s", "x", "z", "ch", "sh"].iter().any(|ending| lemma.ends_with(ending)) => format!("{lemma}es"),
        _ => format!("{lemma}s"),
    };
    let subject = words[at - 1].as_str();
    let plural = subject.ends_with('s') || ["i", "we", "you", "they", "people", "police"].contains(&subject);
    Some(if plural { lemma.into() } else { third_person })
}

#[cfg(test)]
mod tests {
    use birole_record::{Argument, TokenRange};

    use super::*;

    /// The headline of a sentence whose verb is at `verb`, and whose first two words have `role`.
    fn headline_of(text: &str, verb: usize, roleset: &str, role: &str) -> String {
        let mut side = Side::tokenized(text);
        let mut frame = Frame::new(side.span(TokenRange::new(verb, verb + 1)).unwrap());
        frame.roleset = Some(roleset.into());
        frame.arguments.push(Argument::new(role.parse().unwrap(), side.span(TokenRange::new(0, 2)).unwrap()));
        side.frames.push(frame);
        Vec::from_iter(headline(&side).into_iter().map(|token| token.text)).join(" ")
    }

    #[test]
    fn a_headline_has_no_articles_no_auxiliaries_and_the_present_tense() {
        assert_eq!(headline_of("The thief has been caught by a guard", 4, "catch.01", "ARG1"), "thief caught by guard");
        assert_eq!(headline_of("The voters rejected the plan", 2, "reject.01", "ARG0"), "voters reject plan");
        assert_eq!(headline_of("The mayor denied a report", 2, "deny.01", "ARG0"), "mayor denies report");
        assert_eq!(headline_of("The mayor is old", 2, "be.01", "ARG1"), "mayor is old");
        assert_eq!(headline_of("The man arrested there", 2, "arrest.01", "ARG1"), "man arrested there");
    }
}
