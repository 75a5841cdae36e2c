//! A paragraph on one line, and the way back from its characters to its file's.

use std::{mem, ops::Range};

use birole_record::CharRange;

use crate::read::unwrap::joint;

/// A stretch of a paragraph that stands in the file in one piece.
#[derive(Debug)]
struct Run {
    /// Its characters in the paragraph.
    chars: CharRange,
    /// Its bytes in the file while that is read, and then its characters. An entity is longer there.
    source: Range<usize>,
    line: u64,
}

/// Unwrapped prose, with no white space at its ends.
#[derive(Debug, Default)]
pub struct Paragraph {
    /// Its text.
    pub text: String,
    runs: Vec<Run>,
}

impl Paragraph {
    /// Where these characters of its text stand in the file, and the line on which they start. Extracted text has a
    /// line for each paragraph.
    pub fn origin(&self, chars: CharRange) -> (CharRange, u64) {
        let run = |at: usize| &self.runs[self.runs.partition_point(|run| run.chars.start <= at).saturating_sub(1)];
        let place = |run: &Run, at: usize| match at.saturating_sub(run.chars.start) {
            offset if offset >= run.chars.len() => run.source.end,
            offset => run.source.end.min(run.source.start + offset),
        };
        let (first, last) = (run(chars.start), run(chars.end.saturating_sub(1)));
        (CharRange::new(place(first, chars.start), place(last, chars.end)), first.line)
    }
}

/// What stands between the last word and the next.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    Space,
    LineBreak,
}

/// Collects a document's paragraphs.
#[derive(Default)]
pub(super) struct Prose {
    pub keeps_lines: bool,
    paragraphs: Vec<Paragraph>,
    open: Paragraph,
    /// The characters in the open one.
    length: usize,
    /// Whether it has any text but code.
    has_prose: bool,
    gap: Gap,
    follows_break: bool,
}

impl Prose {
    pub fn new(keeps_lines: bool) -> Self {
        Self { keeps_lines, ..Self::default() }
    }

    /// Adds text that stands at the bytes `source`. Spaces within a line are kept.
    pub fn add(&mut self, text: &str, source: Range<usize>) {
        self.has_prose |= text.contains(|c: char| !is_blank(c));
        self.add_code(text, source);
    }

    /// Adds a name in code. It may be a sentence's subject, but makes no paragraph by itself.
    pub fn add_code(&mut self, text: &str, source: Range<usize>) {
        let mut start = source.start;
        for line in text.split_inclusive(['\n', '\r']) {
            let (words, indent) = (line.trim_matches(is_blank), line.len() - line.trim_start_matches(is_blank).len());
            self.widen(if indent > 0 { Gap::Space } else { Gap::None });
            if !words.is_empty() {
                let exact = start + indent..start + indent + words.len();
                self.add_words(words, if text.len() == source.len() { exact } else { source.clone() });
            }
            self.widen(match line.chars().next_back() {
                Some('\n' | '\r') => Gap::LineBreak,
                Some(last) if is_blank(last) => Gap::Space,
                _ => Gap::None,
            });
            start += line.len();
        }
    }

    fn widen(&mut self, gap: Gap) {
        self.gap = if gap > self.gap { gap } else { self.gap };
    }

    fn add_words(&mut self, words: &str, source: Range<usize>) {
        let gap = match mem::take(&mut self.gap) {
            Gap::Space if self.length > 0 => " ",
            Gap::LineBreak => joint(&self.open.text, words),
            _ => "",
        };
        self.follows_break = false;
        let start = self.length + gap.len();
        self.length = start + words.chars().count();
        self.open.text.extend([gap, words]);
        self.open.runs.push(Run { chars: CharRange::new(start, self.length), source, line: 0 });
    }

    /// A line break within a paragraph.
    pub fn break_line(&mut self) {
        if self.keeps_lines { self.end_paragraph() } else { self.widen(Gap::LineBreak) }
    }

    /// A break that the author made. Two in a row part paragraphs.
    pub fn break_line_or_paragraph(&mut self) {
        if mem::replace(&mut self.follows_break, true) { self.end_paragraph() } else { self.break_line() }
    }

    pub fn end_paragraph(&mut self) {
        let (paragraph, has_prose) = (mem::take(&mut self.open), mem::take(&mut self.has_prose));
        self.paragraphs.extend(Some(paragraph).filter(|it| has_prose && !it.text.is_empty()));
        (self.length, self.gap) = (0, Gap::None);
    }

    /// The paragraphs, placed in the `text` that they were read from.
    pub fn in_file(mut self, text: &str) -> Vec<Paragraph> {
        self.end_paragraph();
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        // Runs come in order, but for those that share their source, so the text is gone through about once.
        let (mut byte, mut chars, mut line) = (0, 0, 1);
        let mut seek = |to: usize| {
            let (to, is_ahead) = (text.floor_char_boundary(to), to >= byte);
            let passed = &text[to.min(byte)..to.max(byte)];
            let (count, lines) = (passed.chars().count(), passed.matches(line_end).count() as u64);
            (byte, chars, line) =
                if is_ahead { (to, chars + count, line + lines) } else { (to, chars - count, line - lines) };
            (chars, line)
        };
        let mut last = (0..0, 0..0, 1);
        for run in self.paragraphs.iter_mut().flat_map(|paragraph| &mut paragraph.runs) {
            if run.source != last.0 {
                let ((start, line), (end, _)) = (seek(run.source.start), seek(run.source.end));
                last = (run.source.clone(), start..end, line);
            }
            (run.source, run.line) = (last.1.clone(), last.2);
        }
        self.paragraphs
    }

    /// The paragraphs, placed in the text that has each on a line.
    pub fn into_extracted(mut self) -> Vec<Paragraph> {
        self.end_paragraph();
        let mut start = 0;
        for (paragraph, line) in self.paragraphs.iter_mut().zip(1..) {
            let length = paragraph.text.chars().count();
            paragraph.runs = vec![Run { chars: CharRange::new(0, length), source: start..start + length, line }];
            start += length + 1;
        }
        self.paragraphs
    }
}

/// White space, the mark that starts each of several joined files, and the one that ends a DOS file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}
