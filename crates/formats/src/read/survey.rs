//! Signs in an input's first records that it is not what it was taken for.

use birole_record::{Language, Record};
use birole_tokens::guess_language;
use unicode_width::UnicodeWidthStr;

use super::unwrap::ends_sentence;

/// How many records are looked at.
const SAMPLE: usize = 100;
/// Text is seldom wrapped to fewer columns.
const NARROWEST: usize = 20;

/// Collects the sample, and then gives its notes once.
#[derive(Default)]
pub(super) struct Survey {
    /// For each side, its file, if that was taken for lines because nothing named another format.
    pub line_files: [Option<String>; 2],
    /// What the input is called, if nobody named its two languages.
    pub unnamed_pair: Option<String>,
    /// Each side's texts, with their languages where the file gave them.
    sides: [Vec<(String, Option<String>)>; 2],
}

impl Survey {
    /// Takes a record, and is true if the sample is full.
    pub fn add(&mut self, record: &Record) -> bool {
        for (sample, side) in self.sides.iter_mut().zip([Some(&record.source), record.target.as_ref()]) {
            sample
                .push(side.map(|side| (side.text.chars().take(1000).collect(), side.lang.clone())).unwrap_or_default());
        }
        self.sides[0].len() == SAMPLE
    }

    pub fn notes(self) -> Vec<String> {
        let of_lines = self.line_files.iter().zip(&self.sides).filter_map(|(file, sample)| {
            let lines = Vec::from_iter(sample.iter().map(|(text, _)| text.trim()));
            Some(format!("{} {}", file.as_ref()?, doubt(&lines)?))
        });
        let same = self.unnamed_pair.as_ref().zip(self.shared_language()).map(|(name, lang)| {
            format!(
                "both sides of {name} are taken for the language {lang}; name the two with `langs`, \
                 or if they are no translation of each other, give one at a time or use `documents` `unpaired`"
            )
        });
        of_lines.chain(same).collect()
    }

    /// The one language that nearly all pairs have on both sides.
    fn shared_language(&self) -> Option<String> {
        let language = |(text, lang): &(String, Option<String>)| {
            let code = || lang.as_deref().map_or_else(|| guess_language(text).code().into(), Language::bare_code);
            text.contains(char::is_alphabetic).then(code)
        };
        let pairs =
            self.sides[0].iter().zip(&self.sides[1]).filter_map(|(one, other)| language(one).zip(language(other)));
        let (same, different): (Vec<_>, Vec<_>) = pairs.partition(|(one, other)| one == other);
        same.get(same.len() / 2).filter(|_| same.len() > 4 * different.len()).map(|(lang, _)| lang.clone())
    }
}

/// What these lines look like, if not a sentence each.
fn doubt(lines: &[&str]) -> Option<&'static str> {
    let count = |test: fn(&str) -> bool| lines.iter().filter(|line| test(line)).count();
    let filled = count(|line| !line.is_empty());
    if 5 * count(|line| line.starts_with(|c: char| c.is_ascii_digit()) && line.contains(" --> ")) > filled {
        Some("looks like subtitles, and each line is taken for a text; say `format=srt`")
    } else if 5 * count(|line| line.starts_with("msgid \"")) > filled {
        Some("looks like a gettext catalogue, and each line is taken for a text; say `format=po`")
    } else if 2 * count(|line| line.contains('\t')) > filled {
        Some("looks tab-separated, and each whole line is taken for one text; say `format=tsv` if it has columns")
    } else {
        is_wrapped(lines)
            .then_some("looks hard-wrapped, and each line is taken for a sentence; say `documents` for running text")
    }
}

/// Whether many lines run to about the same width, and there break off in the middle of a sentence.
fn is_wrapped(lines: &[&str]) -> bool {
    let mut widths = Vec::from_iter(lines.iter().filter(|line| !line.is_empty()).map(|line| line.width()));
    widths.sort_unstable();
    let Some(&full) = widths.get(widths.len() * 9 / 10).filter(|&&full| full >= NARROWEST) else { return false };
    let breaks_off =
        |pair: &&[&str]| !ends_sentence(pair[0]) && !pair[1].is_empty() && 10 * pair[0].width() >= 7 * full;
    let broken = Vec::from_iter(lines.windows(2).filter(breaks_off));
    // Headlines break off too, but the next starts with a capital. Transcripts have no stops at all.
    let goes_on = broken.iter().filter(|pair| !pair[1].starts_with(char::is_uppercase)).count();
    4 * broken.len() >= widths.len() && 3 * goes_on >= broken.len() && lines.iter().any(|line| ends_sentence(line))
}
