//! Lines that were broken for a page or a screen, as running text again.

use birole_tokens::is_han;

/// Whether a character is written with no space round it: Chinese, kana, or their punctuation.
fn is_unspaced(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff01}'..='\u{ff60}')
}

/// What stands for a line break between two texts: a space, or nothing in Chinese and after a word's hyphen.
pub(crate) fn joint(before: &str, after: &str) -> &'static str {
    // Both languages use these marks, so the character beyond them decides.
    let is_shared = |c: char| "“”‘’…—·".contains(c);
    let (last, next) =
        (before.chars().rev().take(8).find(|&c| !is_shared(c)), after.chars().take(8).find(|&c| !is_shared(c)));
    let is_hyphenated = before.strip_suffix('-').is_some_and(|word| word.ends_with(char::is_alphanumeric));
    let is_spaced = before.ends_with(char::is_whitespace) || after.starts_with(char::is_whitespace);
    let is_chinese = last.into_iter().chain(next).any(is_unspaced);
    if before.is_empty() || after.is_empty() || is_spaced || is_hyphenated || is_chinese { "" } else { " " }
}

/// Adds `next` to `text`, across a line break.
pub fn append(text: &mut String, next: &str) {
    text.push_str(joint(text, next));
    text.push_str(next);
}

/// Whether a text ends as a sentence does, before any closing marks.
pub(crate) fn ends_sentence(text: &str) -> bool {
    text.trim_end()
        .trim_end_matches(['"', '\'', '”', '’', '」', '』', ')', '）', ']', '»'])
        .ends_with(['.', '!', '?', '。', '！', '？', '…'])
}

/// Whether a text could be the name of a newspaper, a corpus or a language, and is no sentence.
pub(crate) fn is_name(text: &str) -> bool {
    let is_short = unicode_width::UnicodeWidthStr::width(text) <= 40 && text.split_whitespace().count() <= 6;
    let is_address = text.contains("://") && !text.trim().contains(' ');
    is_address || is_short && !ends_sentence(text) && !text.contains('，')
}
