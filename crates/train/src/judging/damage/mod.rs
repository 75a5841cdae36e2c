//! Damages one side of a sound, labelled pair, and says which words are then wrong.

mod kinds;
mod vocabulary;

use birole_learn::Random;
use birole_pipeline::stages::language;
use birole_record::{CharRange, Language, Record, Side, TokenRange};
use rand::{Rng, seq::IndexedRandom};

pub(super) use self::vocabulary::Vocabulary;

/// How many kinds of damage are tried on a pair until one suits it.
const TRIES: usize = 10;
/// A pair of up to so many words costs little to read, and gets a second copy.
const SHORT: usize = 24;

/// What is wrong with a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    Changed,
    /// The other side has nothing for it.
    Lacking,
}

/// A pair's text after a change.
pub(super) struct Copy {
    pub(super) record: Record,
    /// Each with its side and its characters. A change that keeps the meaning has none.
    pub(super) faults: Vec<(usize, CharRange, Fault)>,
}

/// Tokens of the damaged side, which may be none, and what takes their place.
struct Edit {
    tokens: TokenRange,
    text: String,
    fault: Option<Fault>,
}

/// A pair, seen from the side that is to be damaged.
struct Victim<'a> {
    record: &'a Record,
    nth: usize,
    side: &'a Side,
    other: &'a Side,
    vocabulary: &'a Vocabulary<'a>,
}

/// Changed copies of `record`: one or two of any kind, and one of each rare kind that suits it.
pub(super) fn copies(record: &Record, vocabulary: &Vocabulary<'_>, random: &mut Random) -> Vec<Copy> {
    let sides = Vec::from_iter(record.sides());
    let victim = |nth: usize| Victim { record, nth, side: sides[nth], other: sides[1 - nth], vocabulary };
    let count = if sides.iter().map(|side| side.tokens.len()).sum::<usize>() <= SHORT { 2 } else { 1 };
    let mut copies = Vec::new();
    for _ in 0..count {
        let victim = victim(random.random_range(0..2));
        let edits = (0..TRIES).find_map(|_| kinds::COMMON.choose(random)?(&victim, random));
        copies.extend(edits.map(|edits| victim.apply(edits)));
    }
    for (kind, share) in kinds::RARE {
        let victim = victim(random.random_range(0..2));
        let edits = (count > 1 && random.random_bool(share)).then(|| kind(&victim, random)).flatten();
        copies.extend(edits.map(|edits| victim.apply(edits)));
    }
    copies
}

impl Victim<'_> {
    fn is_english(&self) -> bool {
        language(self.side) == Language::English
    }

    /// The other side's words that are linked to `tokens`.
    fn partners(&self, tokens: TokenRange) -> Vec<usize> {
        let links = self
            .record
            .word_links
            .iter()
            .flatten()
            .map(|&(source, target)| if self.nth == 0 { (source, target) } else { (target, source) });
        links.filter(|&(own, _)| tokens.contains(own)).map(|(_, other)| other).collect()
    }

    fn text(&self, tokens: TokenRange) -> String {
        self.side.span(tokens).map(|span| span.text).unwrap_or_default()
    }

    /// The pair with `edits`, which do not overlap, spaced and capitalised as its language is.
    fn apply(&self, mut edits: Vec<Edit>) -> Copy {
        edits.sort_by_key(|edit| edit.tokens.start);
        let (tokens, old) = (&self.side.tokens, Vec::from_iter(self.side.text.chars()));
        let (mut text, mut faults, mut done) = (Vec::<char>::new(), Vec::new(), 0);
        let append = |text: &mut Vec<char>, part: &[char]| {
            let part = &part[part.iter().take_while(|c| c.is_whitespace()).count()..];
            let opens = part.first().is_some_and(|c| c.is_alphanumeric() || "(“$".contains(*c));
            while text.pop_if(|c| c.is_whitespace()).is_some() {}
            text.extend((self.is_english() && opens && !text.is_empty()).then_some(' '));
            text.extend(part);
            CharRange::new(text.len() - part.len(), text.len())
        };
        for Edit { tokens: range, text: new, fault } in edits {
            let start = tokens.get(range.start).map_or(old.len(), |token| token.chars.start);
            append(&mut text, &old[done..start.max(done)]);
            let chars = append(&mut text, &Vec::from_iter(new.chars()));
            done = if range.is_empty() { start } else { tokens[range.end - 1].chars.end };
            faults.extend(fault.filter(|_| !new.is_empty()).map(|fault| (self.nth, chars, fault)));
            let partners = self.partners(range).into_iter().map(|partner| self.other.tokens[partner].chars);
            faults.extend(partners.filter_map(|chars| Some((1 - self.nth, chars, fault?))));
        }
        append(&mut text, &old[done..]);
        if let Some(first) = text.first_mut().filter(|_| self.side.text.starts_with(char::is_uppercase)) {
            first.make_ascii_uppercase();
        }
        let mut sides = [Side::raw(String::from_iter(text)), Side::raw(&self.other.text)];
        sides.rotate_left(self.nth);
        let [source, target] = sides;
        Copy { record: Record::new("", source, Some(target)), faults }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn swapped_roles_are_marked_on_both_sides() {
        let record: Record = serde_json::from_str(
            r#"{"source": {"text": "我追狗", "tokens": ["我", "追", "狗"]}, "word_links": [[0, 0], [1, 1], [2, 3]],
                "target": {"text": "I chased the dog.", "tokens": ["I", "chased", "the", "dog", "."], "frames": [{
                    "predicate": {"tokens": [1, 2]},
                    "arguments": [{"role": "ARG0", "tokens": [0, 1]}, {"role": "ARG1", "tokens": [2, 4]}]}]}}"#,
        )
        .unwrap();
        let (vocabulary, side) = (&Vocabulary::new(&[]), record.target.as_ref().unwrap());
        let victim = Victim { record: &record, nth: 1, side, other: &record.source, vocabulary };
        let copy = victim.apply(kinds::swap_roles(&victim, &mut Random::seed_from_u64(0)).unwrap());
        let texts = Vec::from_iter(copy.record.sides().map(|side| side.text.as_str()));
        assert_eq!(texts, ["我追狗", "The dog chased me."]);
        let marked = Vec::from_iter(copy.faults.iter().map(|&(side, chars, _)| chars.slice(texts[side])));
        assert_eq!(marked, ["The dog", "我", "me", "狗"]);
    }
}
