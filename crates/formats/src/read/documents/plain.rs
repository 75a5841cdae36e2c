//! Plain text, where only the look of the lines tells a paragraph's end from a wrapped line's.
//!
//! A false end costs a sentence its agent, while a missed one is mostly found again as a sentence's end. So lines are
//! joined unless there is a sign against it.

use unicode_width::UnicodeWidthStr;

use super::paragraph::Prose;
use crate::read::{text::split_lines, unwrap::ends_sentence};

/// In columns. Text is not wrapped wider, so a file with longer lines has a paragraph on each.
const WIDEST: usize = 160;
/// Among narrower lines, a short one may be as much chance as a heading.
const NARROWEST: usize = 40;

pub(super) fn read(text: &str, prose: &mut Prose) {
    let mut widths = Vec::from_iter(split_lines(text).map(|line| line.trim().width()).filter(|&width| width > 0));
    widths.sort_unstable();
    let full = widths.get(widths.len() * 4 / 5).copied().unwrap_or(0);
    let (mut start, mut last, mut opens) = (0, "", true);
    for line in split_lines(text) {
        let (words, marker) = (line.trim(), list_marker(line, last, opens));
        let follows_end = prose.keeps_lines || last.is_empty() || marker > 0 || is_break(last, line, opens, full);
        let is_rule = !prose.keeps_lines && words.len() > 2 && words.chars().all(|c| "-=*_~#─—＊ ".contains(c));
        if follows_end || is_rule {
            prose.end_paragraph();
        }
        if !is_rule {
            let kept = if prose.keeps_lines { 0 } else { marker };
            prose.add(&line[kept..], start + kept..start + line.len());
        }
        (start, last, opens) = (start + line.len(), if is_rule { "" } else { words }, follows_end);
    }
}

/// Whether a paragraph ends between two lines of text, in a file whose full lines are this wide. The first of them
/// `opens` one, or does not.
fn is_break(last: &str, line: &str, opens: bool, full: usize) -> bool {
    let goes_on = line.trim_start().starts_with(char::is_lowercase) || last.ends_with([',', '，', '、', '-']);
    let is_short = |share: usize| 10 * last.width() < share * full;
    let is_indented = line.starts_with('\u{3000}') || line.starts_with(['\t', ' ']) && ends_sentence(last) && !opens;
    let is_heading = opens && full >= NARROWEST && is_short(5) && !ends_sentence(last);
    let is_last_line = ends_sentence(last) && full >= NARROWEST && is_short(7);
    !goes_on && (is_indented || is_heading || is_last_line || full > WIDEST)
}

/// The bytes that a list item's bullet or number takes, or 0. A wrapped line may start with a number too, but then
/// the `last` line broke off, in the middle of a paragraph that it does not just `open`.
fn list_marker(line: &str, last: &str, opens: bool) -> usize {
    let words = line.trim_start();
    let digits = words.len() - words.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let numbered = Some(&words[digits..])
        .filter(|_| (1..=2).contains(&digits))
        .and_then(|rest| [". ", ") ", "、", "）"].iter().find_map(|mark| rest.strip_prefix(mark)));
    let is_plausible = last.is_empty()
        || ends_sentence(last)
        || last.ends_with([':', '：', ';', '；'])
        || opens && numbered.is_none_or(|_| last.starts_with(|c: char| c.is_ascii_digit()));
    let bulleted = ["- ", "* ", "•", "●", "▪"].iter().find_map(|mark| words.strip_prefix(mark));
    let rest = bulleted.filter(|_| is_plausible || !words.starts_with('-')).or(numbered.filter(|_| is_plausible));
    rest.map_or(0, |rest| line.len() - rest.len())
}
