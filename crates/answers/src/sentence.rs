//! A labelled side, with its words as the word lists here spell them.

use birole_record::{Frame, Language, Side, TokenRange};
pub(crate) use birole_tokens::is_among;
use birole_tokens::{guess_language, normalised_words};

pub(crate) struct Sentence<'a> {
    pub side: &'a Side,
    pub lang: Language,
    /// In lower case, simplified script and straight quotes.
    words: Vec<String>,
}

impl<'a> Sentence<'a> {
    pub fn new(side: &'a Side) -> Self {
        let lang = side.language().unwrap_or_else(|| guess_language(&side.text));
        let words =
            normalised_words(&side.tokens, lang).iter().map(|word| word.to_lowercase().replace('’', "'")).collect();
        Self { side, lang, words }
    }

    pub fn is_chinese(&self) -> bool {
        self.lang == Language::Chinese
    }

    /// A word, which is empty beyond either end of the sentence.
    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", String::as_str)
    }

    /// The word so many places before `at`.
    pub fn before(&self, at: usize, places: usize) -> &str {
        self.word(at.wrapping_sub(places))
    }

    /// Some words as one text.
    pub fn phrase(&self, tokens: TokenRange) -> String {
        self.words[tokens.indices()].join(if self.is_chinese() { "" } else { " " })
    }

    /// The frame whose predicate holds a token.
    pub fn frame_at(&self, token: usize) -> Option<&'a Frame> {
        self.side.frames.iter().find(|frame| frame.predicate.tokens.contains(token))
    }

    /// A predicate's dictionary form. In English it is that of the roleset, so `give_up` for `gave it up`.
    pub fn lemma(&self, frame: &Frame) -> String {
        let of_roleset = frame.roleset.as_deref().and_then(|id| Some(id.rsplit_once('.')?.0));
        let given = frame.lemma.as_deref().or(of_roleset).map(String::from);
        given.unwrap_or_else(|| crate::negation::affirmative(&self.phrase(frame.predicate.tokens)))
    }
}
