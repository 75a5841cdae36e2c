//! The cues of a file. The two formats differ so little, and are so often mixed up, that one reader takes both.

use html5gum::{Token, Tokenizer};

use crate::{
    Error, Place,
    read::{
        text::{Lines, split_lines},
        unwrap::append,
    },
};

pub(super) struct Cue {
    pub id: String,
    /// In milliseconds. The end is not before the start.
    pub start: u64,
    pub end: u64,
    pub text: String,
    pub place: Place,
}

/// A cue starts at each line of times, whether or not a blank line comes before it or stands within it.
pub(super) fn cues(lines: Lines) -> Result<Vec<Result<Cue, Error>>, Error> {
    let (file, text) = (lines.place.file.clone(), lines.whole()?);
    let mut lines = split_lines(&text).map(|line| line.trim_start_matches('\u{feff}').trim()).zip(1..);
    let (mut cues, mut id, mut is_vtt) = (Vec::<Result<Cue, Error>>::new(), "", false);
    let (mut follows_blank, mut in_remark) = (true, false);
    while let Some((line, number)) = lines.next() {
        let place = || Place { file: file.clone(), line: number };
        let opens = |word: &str| follows_blank && line.split_whitespace().next() == Some(word);
        let may_be_id = line.parse::<u64>().is_ok() || follows_blank && is_vtt;
        // Some editors double every line end.
        let may_follow_id = |(next, _): &(&str, u64)| !next.is_empty() || is_vtt || !follows_blank;
        if line.is_empty() {
            in_remark = false;
        } else if is_timing(line) {
            let (id, place) = (std::mem::take(&mut id), place());
            let fault =
                place.malformed("these are not a cue's times; write 00:00:01,000 --> 00:00:02,500").of_record(id);
            cues.push(
                times(line)
                    .map(|(start, end)| Cue { id: id.into(), start, end, text: String::new(), place })
                    .ok_or(fault),
            );
            in_remark = false;
        } else if opens("WEBVTT") || is_vtt && ["NOTE", "STYLE", "REGION"].into_iter().any(opens) {
            (is_vtt, in_remark) = (true, true);
        } else if may_be_id && lines.clone().find(may_follow_id).is_some_and(|(next, _)| is_timing(next)) {
            id = line;
        } else if !in_remark {
            match cues.last_mut() {
                None => {
                    return Err(place().refusal(
                        "subtitles start with a cue's number and times; name this file's format with `format`",
                    ));
                }
                Some(Ok(_)) if follows_blank && line.parse::<u64>().is_ok() => {
                    cues.push(Err(place()
                        .malformed("this cue has no times; give them in the next line")
                        .of_record(line)));
                }
                Some(Ok(cue)) => append(&mut cue.text, plain(line).trim()),
                Some(Err(_)) => {}
            }
        }
        follows_blank = line.is_empty();
    }
    Ok(cues)
}

/// Whether a line is meant to give times, rightly or not.
fn is_timing(line: &str) -> bool {
    line.split_once("->").is_some_and(|(start, _)| {
        start.starts_with(|c: char| c.is_ascii_digit())
            && start.contains(':')
            && !start.trim_end_matches([' ', '-']).contains(' ')
    })
}

fn times(line: &str) -> Option<(u64, u64)> {
    let (start, rest) = line.split_once("-->")?;
    let (start, end) = (milliseconds(start.trim())?, milliseconds(rest.split_whitespace().next()?)?);
    Some((start, end.max(start)))
}

/// From `01:02:03,450` or `02:03.450`.
fn milliseconds(time: &str) -> Option<u64> {
    let (clock, fraction) = time.split_once([',', '.']).unwrap_or((time, "0"));
    let parts = clock.split(':').map(|part| part.parse::<u16>().ok().map(u64::from)).collect::<Option<Vec<_>>>()?;
    let seconds = (2..=3).contains(&parts.len()).then(|| parts.iter().fold(0, |sum, part| 60 * sum + part))?;
    Some(1000 * seconds + format!("{fraction:0<3}").get(..3)?.parse::<u64>().ok()?)
}

/// A line without tags such as `<i>`, `<00:01.000>` and `{\an8}` or ruby text, and with its entities spelt out.
fn plain(line: &str) -> String {
    let mut markup = String::new();
    for (nth, piece) in line.split('{').enumerate() {
        let after_override = piece.strip_prefix('\\').and_then(|it| it.split_once('}')).filter(|_| nth > 0);
        markup.extend(after_override.map_or([if nth > 0 { "{" } else { "" }, piece], |(_, text)| ["", text]));
    }
    let (mut text, mut in_ruby) = (String::new(), false);
    for (nth, piece) in markup.split('<').enumerate() {
        let is_tag = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') || milliseconds(name).is_some()
        };
        let (tag, rest) = match piece.split_once('>').filter(|(name, _)| nth > 0 && is_tag(name)) {
            Some((tag, rest)) => (tag.to_ascii_lowercase(), rest.to_string()),
            None => (String::new(), format!("{}{piece}", if nth > 0 { "&lt;" } else { "" })),
        };
        in_ruby = tag == "rt" || in_ruby && !["/rt", "/ruby"].contains(&&*tag);
        for token in Tokenizer::new(&rest).flatten().filter(|_| !in_ruby) {
            match token {
                Token::String(part) if tag.starts_with("br") => append(&mut text, &String::from_utf8_lossy(&part)),
                Token::String(part) => text += &String::from_utf8_lossy(&part),
                _ => {}
            }
        }
    }
    text
}
