//! Clauses cut out of labelled sentences, in two forms that running text seldom has: headlines and commands.

use birole_record::{Frame, Language, Record, Side, Token, TokenRange};

use super::{
    english::{FORMS_OF_BE, headline},
    tokens::{toggle_final_punctuation, with_tokens},
};
use crate::corpora::Corpus;
use birole_pipeline::stages::language;

const MOST_TOKENS: usize = 10;

/// A record for each frame of `corpus` that makes a short passive headline in English, or a short command in Chinese.
pub(crate) fn clauses(corpus: &Corpus) -> Corpus {
    let frames = corpus.sides().flat_map(|side| side.frames.iter().map(move |frame| (side, frame)));
    let records = frames.filter_map(|(side, frame)| {
        let tokens = match language(side) {
            Language::English => passive_headline(side, frame)?,
            Language::Chinese => command(side, frame)?,
            _ => return None,
        };
        (tokens.len() <= MOST_TOKENS).then(|| Record::new("", with_tokens(side, tokens), None))
    });
    corpus.with_records(records.collect())
}

/// The tokens that fill `role`.
pub(super) fn argument(frame: &Frame, role: &str) -> Option<TokenRange> {
    frame.arguments.iter().find(|it| it.role.as_str() == role).map(|it| it.span.tokens)
}

/// `We heard that the thief was caught by a guard today` gives `Thief caught by guard`.
fn passive_headline(side: &Side, frame: &Frame) -> Option<Vec<Token>> {
    let (patient, verb, agent) = (argument(frame, "ARG1")?, frame.predicate.tokens, argument(frame, "ARG0")?);
    let follows_be = patient.end < verb.start && FORMS_OF_BE.contains(&side.tokens[verb.start - 1].text.as_str());
    (follows_be && agent.start >= verb.end && side.tokens[agent.start].text == "by").then_some(())?;
    let parts = [side.span(patient)?.chars, side.span(verb)?.chars, side.span(agent)?.chars];
    let mut tokens = headline(side);
    tokens.retain(|token| parts.iter().any(|part| part.contains(token.chars.start)));
    tokens.first_mut()?.text.get_mut(..1)?.make_ascii_uppercase();
    Some(tokens)
}

/// 他打开了房间的门 gives 打开房间的门。 Only objects with 的 are taken: inside a sentence, a verb, a noun and 的 are
/// nearly always a relative clause.
fn command(side: &Side, frame: &Frame) -> Option<Vec<Token>> {
    let (agent, verb, object) = (argument(frame, "ARG0")?, frame.predicate.tokens, argument(frame, "ARG1")?);
    let is_in_order = agent.end <= verb.start && (verb.end..=verb.end + 1).contains(&object.start);
    let is_plain = side.frames.iter().all(|other| !other.predicate.tokens.overlaps(object));
    let has_modifier = side.tokens[object.indices()].iter().any(|token| token.text == "的");
    (is_in_order && is_plain && has_modifier).then(|| {
        let mut tokens = [&side.tokens[verb.indices()], &side.tokens[object.indices()]].concat();
        toggle_final_punctuation(&mut tokens, "。");
        tokens
    })
}

#[cfg(test)]
mod tests {
    use birole_record::Argument;

    use super::*;

    /// Each clause of a sentence with one frame, as its words and then its arguments' roles and tokens.
    fn clauses_of(text: &str, verb: usize, arguments: [(&str, [usize; 2]); 2]) -> Vec<String> {
        let mut side = Side::tokenized(text);
        let mut frame = Frame::new(side.span(TokenRange::new(verb, verb + 1)).unwrap());
        for (role, tokens) in arguments {
            frame.arguments.push(Argument::new(role.parse().unwrap(), side.span(tokens.into()).unwrap()));
        }
        side.frames.push(frame);
        let cut = clauses(&Corpus { name: String::new(), records: vec![Record::new("", side, None)], marked: None });
        let describe = |side: &Side| {
            let arguments = side.frames[0].arguments.iter();
            let arguments = arguments.map(|it| format!("{}:{:?}", it.role, it.span.tokens.indices()));
            Vec::from_iter(side.tokens.iter().map(|it| it.text.clone()).chain(arguments)).join(" ")
        };
        cut.sides().map(describe).collect()
    }

    #[test]
    fn a_clause_keeps_its_roles() {
        let passive = "We heard that the thief was caught by a guard today";
        let expected = ["Thief caught by guard ARG1:0..1 ARG0:2..4"];
        assert_eq!(clauses_of(passive, 6, [("ARG1", [3, 5]), ("ARG0", [7, 10])]), expected);
        assert_eq!(clauses_of("A guard caught the thief", 2, [("ARG0", [0, 2]), ("ARG1", [3, 5])]), [""; 0]);
        let expected = ["打开 房间 的 门 。 ARG1:1..4"];
        assert_eq!(clauses_of("他 打开 了 房间 的 门", 1, [("ARG0", [0, 1]), ("ARG1", [3, 6])]), expected);
    }
}
