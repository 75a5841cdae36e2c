//! One language's half of a record.

use serde::{Deserialize, Serialize};

use crate::{CharRange, Frame, Language, Span, TokenRange, Tree};

/// A word or punctuation mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Token {
    /// Its text.
    pub text: String,
    /// Its place in the side's text.
    pub chars: CharRange,
    /// Its lemma, where the input gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma: Option<String>,
    /// Its Universal Dependencies part of speech, where the input gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upos: Option<String>,
    /// Its treebank's own part of speech, where the input gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xpos: Option<String>,
    /// The index of its head token, from 0. A root has a `deprel` and no head.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<usize>,
    /// Its dependency relation to the head, where the input gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprel: Option<String>,
}

impl Token {
    /// A token with no tags.
    pub fn new(text: impl Into<String>, chars: CharRange) -> Self {
        Self { text: text.into(), chars, ..Self::default() }
    }
}

/// Where in a document a side was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// The document's path, as it was given.
    pub file: String,
    /// Code points of the file; for HTML and `.docx`, of its extracted text. An empty side's range is empty.
    pub chars: CharRange,
}

impl Origin {
    /// These characters of this file.
    pub fn new(file: impl Into<String>, chars: CharRange) -> Self {
        Self { file: file.into(), chars }
    }
}

/// A text with its tokens and frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Side {
    /// The language's code, such as `zh` or `en`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
    /// The text, untouched.
    pub text: String,
    /// Its place in a document, if it was cut from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The tokens in order; none while the text is raw.
    pub tokens: Vec<Token>,
    /// Trees that the input gave, best first, other than the one that the tokens' own heads make.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trees: Vec<Tree>,
    /// The frames, in text order.
    pub frames: Vec<Frame>,
}

impl Side {
    /// Raw text.
    pub fn raw(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Text whose tokens are parted by spaces or tabs.
    pub fn tokenized(text: impl Into<String>) -> Self {
        let mut side = Self::raw(text);
        let mut start = 0;
        for word in side.text.split([' ', '\t']) {
            let end = start + word.chars().count();
            if end > start {
                side.tokens.push(Token::new(word, CharRange::new(start, end)));
            }
            start = end + 1;
        }
        side
    }

    /// The language that it names, if it names one.
    #[doc(hidden)]
    pub fn language(&self) -> Option<Language> {
        self.lang.as_deref().map(Language::from_tag)
    }

    /// The tree that the tokens' own tags, heads and relations make, if each has a relation.
    pub fn dependencies(&self) -> Option<Tree> {
        let relations = self.tokens.iter().map(|token| token.deprel.clone()).collect::<Option<Vec<_>>>()?;
        let tags = self.tokens.iter().map(|token| token.upos.clone().unwrap_or_default()).collect();
        let heads = self.tokens.iter().map(|token| token.head).collect();
        (!relations.is_empty()).then_some(Tree::Dependencies { tags, heads, relations })
    }

    /// This side's labels and treebank tags on the text, tokens and dependencies of `other`, which has as many tokens.
    pub fn with_words_of(mut self, mut other: Self) -> Self {
        other.tokens.iter_mut().zip(&mut self.tokens).for_each(|(token, own)| token.xpos = own.xpos.take());
        let moved = |span: &mut Span| *span = other.span(span.tokens).unwrap_or_default();
        for frame in &mut self.frames {
            moved(&mut frame.predicate);
            frame.arguments.iter_mut().for_each(|argument| moved(&mut argument.span));
        }
        Self { text: other.text, tokens: other.tokens, ..self }
    }

    /// The span of `tokens`, or nothing if the range is empty or runs past the last token.
    pub fn span(&self, tokens: TokenRange) -> Option<Span> {
        let covered = self.tokens.get(tokens.indices())?;
        let chars = CharRange::new(covered.first()?.chars.start, covered.last()?.chars.end);
        Some(Span { text: chars.slice(&self.text).into(), tokens, chars })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_keeps_the_spacing_of_the_text() {
        let side = Side::tokenized("  𠮷田   ran\thome ");
        let span = side.span(TokenRange::new(0, 2)).unwrap();
        assert_eq!((span.text.as_str(), span.chars), ("𠮷田   ran", CharRange::new(2, 10)));
        assert_eq!(side.span(TokenRange::new(2, 4)), None);
        assert_eq!(side.span(TokenRange::new(1, 1)), None);
    }
}
