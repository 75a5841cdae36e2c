//! Chinese clauses with names in place of their pronouns. Foreign names are spelt with characters that are also verbs,
//! so a verb between two names is easily taken for a part of them.

use birole_learn::Random;
use birole_record::{Argument, Frame, Language, Record, Side, TokenRange};
use rand::{SeedableRng, seq::IndexedRandom};

use super::clauses::argument;
use crate::corpora::Corpus;
use birole_pipeline::stages::language;

const PRONOUNS: [&str; 7] = ["我", "你", "他", "她", "我们", "你们", "他们"];
/// How many clauses each frame gives.
const DRAWS: usize = 3;

/// For each frame of `corpora` such as 我帮助他, clauses such as 林肯帮助格兰特。 The names are agents of other frames.
pub(crate) fn named_clauses(corpora: &[&Corpus]) -> Vec<Record> {
    let sides = || corpora.iter().flat_map(|corpus| corpus.sides()).filter(|side| language(side) == Language::Chinese);
    let frames = || sides().flat_map(|side| side.frames.iter().map(move |frame| (side, frame)));
    let agents = frames().filter_map(|(side, frame)| Some(&side.tokens[one_word(frame, "ARG0")?]));
    let names = Vec::from_iter(agents.filter(|it| it.upos.as_deref() == Some("PROPN")).map(|it| it.text.as_str()));

    let verbs = frames().filter_map(|(side, frame)| {
        let (agent, verb, patient) = (one_word(frame, "ARG0")?, frame.predicate.tokens, one_word(frame, "ARG1")?);
        let is_plain = frame.arguments.iter().filter(|it| it.role.core().is_some()).count() == 2 && verb.len() == 1;
        let fits = agent < verb.start && patient == verb.end && PRONOUNS.contains(&side.tokens[patient].text.as_str());
        (is_plain && fits).then(|| side.tokens[verb.start].text.as_str())
    });
    let mut random = Random::seed_from_u64(0);
    let verbs = verbs.flat_map(|verb| [verb; DRAWS]);
    verbs.filter_map(|verb| clause(names.choose(&mut random)?, verb, names.choose(&mut random)?)).collect()
}

/// The token that fills `role`, if one does alone.
fn one_word(frame: &Frame, role: &str) -> Option<usize> {
    argument(frame, role).filter(|tokens| tokens.len() == 1).map(|tokens| tokens.start)
}

fn clause(agent: &str, verb: &str, patient: &str) -> Option<Record> {
    let mut side = Side::tokenized([agent, verb, patient, "。"].join(" "));
    side.lang = Some(Language::Chinese.code().into());
    let word = |at: usize| side.span(TokenRange::new(at, at + 1));
    let mut frame = Frame::new(word(1)?);
    for (role, at) in [("ARG0", 0), ("ARG1", 2)] {
        frame.arguments.push(Argument::new(role.parse().ok()?, word(at)?));
    }
    side.frames.push(frame);
    (side.tokens.len() == 4).then(|| Record::new("", side, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_verb_before_a_pronoun_is_set_between_names() {
        let mut records = [clause("林肯", "签署", "法案").unwrap(), clause("我", "帮助", "他").unwrap()];
        records[0].source.tokens[0].upos = Some("PROPN".into());
        let named = named_clauses(&[&Corpus { name: String::new(), records: records.into(), marked: None }]);
        assert_eq!(named, vec![clause("林肯", "帮助", "林肯").unwrap(); DRAWS]);
    }
}
