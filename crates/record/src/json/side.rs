//! One side of a JSON record: what it leaves out is filled in, and what it gives is checked against its text.
//!
//! Each message starts with the path of the field at fault, and each caller puts its own part of the path in front.

use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, de};

use super::NewSide;
use crate::{
    Argument, Bounds, Candidate, CharRange, Cursor, Frame, Origin, Phrase, Role, Side, Span, Token, TokenRange, Tree,
    validate::{COUNTING, check_tokens, each, phrase_order},
};

#[derive(Deserialize)]
pub(super) struct GivenSide {
    lang: Option<String>,
    text: String,
    /// A field of this name and another shape is the user's own.
    origin: Option<serde_json::Value>,
    tokens: Option<Vec<OrText<GivenToken>>>,
    trees: Option<Vec<GivenTree>>,
    frames: Option<Vec<GivenFrame>>,
}

#[derive(Deserialize)]
struct GivenToken {
    text: String,
    chars: Option<CharRange>,
    lemma: Option<String>,
    upos: Option<String>,
    xpos: Option<String>,
    head: Option<usize>,
    deprel: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a frame, an object with a `predicate`")]
struct GivenFrame {
    predicate: GivenSpan,
    lemma: Option<String>,
    lemma_token: Option<usize>,
    roleset: Option<String>,
    meaning: Option<String>,
    arguments: Option<Vec<GivenArgument>>,
    #[serde(default)]
    candidates: Vec<Candidate>,
}

#[derive(Deserialize)]
#[serde(expecting = "an argument, an object with a `role`")]
struct GivenArgument {
    role: Role,
    #[serde(flatten)]
    span: GivenSpan,
    score: Option<f32>,
    meaning: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `tokens` or `chars`")]
struct GivenSpan {
    text: Option<String>,
    tokens: Option<TokenRange>,
    chars: Option<CharRange>,
}

impl GivenSide {
    /// Whether it is a text with none of the lists that this product always writes.
    pub fn is_bare_text(&self) -> bool {
        !self.text.is_empty() && self.tokens.is_none() && self.frames.is_none()
    }

    pub fn filled(self, new_side: NewSide, bounds: Bounds) -> Result<Side, String> {
        let arguments = self.frames.iter().flatten().map(|frame| frame.arguments.as_ref().map_or(0, Vec::len));
        bounds.check_frames(&self.text, arguments).map_err(|problem| format!("frames: {problem}"))?;
        let mut side = new_side(&self.text);
        (side.lang, side.origin) = (self.lang, self.origin.and_then(|given| Origin::deserialize(given).ok()));
        if let Some(given) = self.tokens.filter(|tokens| !tokens.is_empty()) {
            side.tokens = tokens(&self.text, given)?;
        }
        side.trees = each("trees", self.trees.unwrap_or_default(), GivenTree::of_its_kind)?;
        side.frames = each("frames", self.frames.unwrap_or_default(), |frame| frame.checked(&side))?;
        Ok(side)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a tree, an object with `tags` and either `phrases` or `heads` and `relations`")]
struct GivenTree {
    tags: Vec<String>,
    phrases: Option<Vec<Phrase>>,
    heads: Option<Vec<Option<usize>>>,
    relations: Option<Vec<String>>,
}

impl GivenTree {
    fn of_its_kind(self) -> Result<Tree, String> {
        match (self.phrases, self.heads, self.relations) {
            (Some(mut phrases), None, None) => {
                phrases.sort_by_key(phrase_order);
                Ok(Tree::Phrases { tags: self.tags, phrases })
            }
            (None, Some(heads), Some(relations)) => Ok(Tree::Dependencies { tags: self.tags, heads, relations }),
            _ => Err(" is of neither kind; give it `phrases`, or else `heads` and `relations`".into()),
        }
    }
}

fn tokens(text: &str, given: Vec<OrText<GivenToken>>) -> Result<Vec<Token>, String> {
    let ranges: Vec<Option<CharRange>> = given.iter().map(|token| token.0.chars).collect();
    let mut cursor = Cursor::new(text);
    each("tokens", given.into_iter().enumerate(), |(at, OrText(given))| {
        let word = &given.text;
        // Only the tokens of a props file without words are empty, and their text is too.
        if word.is_empty() && !text.is_empty() {
            return Err(" is empty; remove it".into());
        }
        let chars = match given.chars {
            None => cursor
                .find(word)
                .ok_or_else(|| format!(" is {word:?}, which is not next in the text; spell it as the text does"))?,
            // The words of a multi-word token such as `del` share its range, and need not spell it.
            Some(chars) if at > 0 && ranges[at - 1] == given.chars => chars,
            Some(chars) => match cursor.take(chars) {
                Some(found) if found == word || (!found.is_empty() && ranges.get(at + 1) == Some(&given.chars)) => {
                    chars
                }
                Some(found) => return Err(format!(" is {word:?} but its chars hold {found:?}; {COUNTING}")),
                None => return Err(format!(".chars run past the text or into an earlier token; {COUNTING}")),
            },
        };
        let mut token = Token::new(given.text, chars);
        (token.lemma, token.upos, token.xpos) = (given.lemma, given.upos, given.xpos);
        (token.head, token.deprel) = (given.head, given.deprel);
        Ok(token)
    })
}

impl GivenFrame {
    fn checked(self, side: &Side) -> Result<Frame, String> {
        let mut frame = Frame::new(self.predicate.checked(side).map_err(|problem| format!(".predicate{problem}"))?);
        (frame.lemma, frame.roleset, frame.meaning) = (self.lemma, self.roleset, self.meaning);
        frame.arguments = each(".arguments", self.arguments.unwrap_or_default(), |given| {
            let mut argument = Argument::new(given.role, given.span.checked(side)?);
            (argument.score, argument.meaning) = (given.score, given.meaning);
            Ok(argument)
        })?;
        (frame.lemma_token, frame.candidates) = (self.lemma_token, self.candidates);
        Ok(frame)
    }
}

impl GivenSpan {
    fn checked(self, side: &Side) -> Result<Span, String> {
        // A span of raw text is written with the token range [0, 0].
        let tokens = self.tokens.filter(|&tokens| !side.tokens.is_empty() || tokens != TokenRange::default());
        let span = match (tokens, self.chars) {
            (Some(tokens), _) => check_tokens(tokens, side).map(|()| side.span(tokens).unwrap_or_default())?,
            (None, Some(chars)) => char_span(side, chars)?,
            (None, None) => return Err(" has no range; give it `tokens` or `chars`".into()),
        };
        if self.chars.is_some_and(|chars| chars != span.chars) {
            let CharRange { start, end } = span.chars;
            return Err(format!(".chars are not those of its tokens, [{start}, {end}]; {COUNTING}"));
        }
        match self.text {
            Some(text) if text != span.text => {
                Err(format!(" is {text:?} but its range holds {:?}; {COUNTING}", span.text))
            }
            _ => Ok(span),
        }
    }
}

/// The span of `chars`, which must start and end where tokens do if the side has any.
pub fn char_span(side: &Side, chars: CharRange) -> Result<Span, String> {
    let fault = |problem| format!(".chars [{}, {}] {problem}; {COUNTING}", chars.start, chars.end);
    let text = Cursor::new(&side.text).take(chars).filter(|text| !text.is_empty());
    let text = text.ok_or_else(|| fault("is not a range of the text"))?.into();
    if side.tokens.is_empty() {
        return Ok(Span { text, tokens: TokenRange::default(), chars });
    }
    let first = side.tokens.iter().position(|token| token.chars.start == chars.start);
    let last = side.tokens.iter().rposition(|token| token.chars.end == chars.end);
    let (first, last) = first.zip(last).ok_or_else(|| fault("does not start and end where tokens do"))?;
    Ok(Span { text, tokens: TokenRange::new(first, last + 1), chars })
}

/// An object, or a bare string that stands for `{"text": ...}`. An untagged enum would hide what is wrong in the object.
pub(super) struct OrText<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OrText<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OrTextVisitor(PhantomData)).map(Self)
    }
}

struct OrTextVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> de::Visitor<'de> for OrTextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, or an object with `text`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::deserialize(de::value::MapDeserializer::new(std::iter::once(("text", text))))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}
