//! A document cut into sentences.

use std::ops::Range;

use birole_formats::{Document, append};
use birole_pipeline::Pipeline;
use birole_record::Language;
use birole_tokens::{guess_language, looks_like};
use rayon::prelude::*;

use super::Documents;
use crate::{CharRange, Origin, Place, Side};

/// A paragraph is tokenised this many bytes at a time, since a whole book may be one.
const STRETCH: usize = 1 << 15;
/// How many sentences, from all over a document, show its language.
const SAMPLE: usize = 100;

/// A sentence's place in its paragraph.
struct Sentence {
    paragraph: usize,
    bytes: Range<usize>,
    chars: CharRange,
}

pub(super) struct Sentences {
    /// None if the file is missing from its folder.
    document: Option<Document>,
    all: Vec<Sentence>,
    /// The tag that the options give for this side, or else that of most of its text.
    pub lang: String,
    is_lang_given: bool,
    are_lines: bool,
    tokenized: bool,
}

impl Sentences {
    /// Cuts the source's document, which is `side` 0, or the target's.
    pub fn of(document: Option<Document>, pipeline: &Pipeline, side: usize, how: &Documents) -> Self {
        let given = pipeline.options.langs.get(side);
        let paragraphs = document.as_ref().map_or(&[][..], |document| &document.paragraphs);
        let cuts = paragraphs.par_iter().enumerate().flat_map_iter(|(paragraph, it)| {
            let whole = || vec![(0..it.text.len(), CharRange::new(0, it.text.chars().count()))];
            let cuts = if how.sentence_lines { whole() } else { cut(&it.text, given, pipeline) };
            cuts.into_iter().map(move |(bytes, chars)| Sentence { paragraph, bytes, chars })
        });
        let all: Vec<_> = cuts.collect();
        let sample = all.iter().step_by(all.len().div_ceil(SAMPLE).max(1));
        let sample = Vec::from_iter(sample.map(|it| &paragraphs[it.paragraph].text[it.bytes.clone()])).join(" ");
        let lang = given.cloned().unwrap_or_else(|| guess_language(&sample).code().into());
        Self {
            document,
            all,
            lang,
            is_lang_given: given.is_some(),
            are_lines: how.sentence_lines,
            tokenized: how.tokenized,
        }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The characters in these sentences.
    pub fn length(&self, range: Range<usize>) -> f32 {
        self.all[range].iter().map(|sentence| sentence.chars.len()).sum::<usize>() as f32
    }

    pub fn file(&self) -> &str {
        self.document.as_ref().map_or("", |document| &document.file)
    }

    /// Whether a sentence is the first of its paragraph, where the document has any.
    pub fn opens_paragraph(&self, nth: usize) -> bool {
        !self.are_lines && self.all[nth].bytes.start == 0
    }

    /// A sentence's characters in the file, and its first line.
    fn origin(&self, nth: usize) -> Option<(CharRange, u64)> {
        let sentence = self.all.get(nth)?;
        Some(self.document.as_ref()?.paragraphs[sentence.paragraph].origin(sentence.chars))
    }

    pub fn place(&self, nth: usize) -> Place {
        Place { file: self.file().into(), line: self.origin(nth).map_or(1, |(_, line)| line) }
    }

    /// The side that holds these sentences. With none, it stands where the last one before them ends.
    pub fn side(&self, range: Range<usize>) -> Side {
        let Some(document) = &self.document else { return Side::default() };
        let mut text = String::new();
        for run in self.all[range.clone()].chunk_by(|one, next| one.paragraph == next.paragraph) {
            let piece = &document.paragraphs[run[0].paragraph].text[run[0].bytes.start..run[run.len() - 1].bytes.end];
            append(&mut text, piece);
        }
        // A document may quote whole sentences of another language.
        let is_foreign = !self.is_lang_given && !looks_like(&text, Language::from_tag(&self.lang));
        let lang = if is_foreign { guess_language(&text).code().into() } else { self.lang.clone() };
        let end = range.end.checked_sub(1).and_then(|last| self.origin(last)).map_or(0, |(chars, _)| chars.end);
        let start = self.origin(range.start).filter(|_| !range.is_empty()).map_or(end, |(chars, _)| chars.start);
        let mut side = if self.tokenized { Side::tokenized(text) } else { Side::raw(text) };
        (side.lang, side.origin) = (Some(lang), Some(Origin::new(&document.file, CharRange::new(start, end))));
        side
    }
}

/// The bytes and the characters of each sentence of a paragraph.
fn cut(text: &str, lang: Option<&String>, pipeline: &Pipeline) -> Vec<(Range<usize>, CharRange)> {
    let (mut sentences, mut byte, mut chars) = (Vec::new(), 0, 0);
    while byte < text.len() {
        let mut side = Side::raw(&text[byte..text.floor_char_boundary(byte + STRETCH)]);
        side.lang = lang.cloned();
        // Only a side's frames can fail to fit its tokens.
        pipeline.tokenize(&mut side).ok();
        let bytes = Vec::from_iter(side.text.char_indices().map(|(at, _)| at).chain([side.text.len()]));
        let (mut found, mut end) = (birole_tokens::sentences(&side.tokens), bytes.len() - 1);
        // The last sentence of a stretch may go on in the next.
        if byte + side.text.len() < text.len() && found.len() > 1 {
            end = found.pop().map_or(end, |last| side.tokens[last.start].chars.start);
        }
        sentences.extend(found.into_iter().map(|tokens| {
            let range = CharRange::new(side.tokens[tokens.start].chars.start, side.tokens[tokens.end - 1].chars.end);
            (byte + bytes[range.start]..byte + bytes[range.end], range.shifted(chars))
        }));
        (byte, chars) = (byte + bytes[end], chars + end);
    }
    sentences
}
