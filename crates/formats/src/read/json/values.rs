//! A JSON file as a stream of values: its lines, or else the items of its arrays and its objects of many lines.

use std::{
    io::{self, BufRead, Read},
    iter,
};

use serde::de::IgnoredAny;

use super::ltp;
use crate::{
    Error, Place, ReadLimits,
    read::{
        bytes::Counted,
        text::{Line, LineStream, Lines, as_text},
    },
};

/// How many bytes are looked at to tell the layout.
const HEAD: usize = 1 << 16;

/// The text of each value, with its first line. Blank lines are not values.
pub(super) fn values(mut lines: Lines) -> Result<LineStream, Error> {
    if !is_spread(&mut lines).map_err(|cause| Error::Io { file: lines.place.file.to_string(), cause })? {
        return Ok(Box::new(lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank))));
    }
    let mut values =
        Some(Spread { bytes: Counted::new(lines.bytes, lines.place), limits: lines.limits, in_array: false });
    Ok(Box::new(iter::from_fn(move || {
        let value = values.as_mut()?.next_value();
        values.take_if(|_| !matches!(value, Ok(Some(_))));
        value.transpose()
    })))
}

/// Whether the file is not one value a line, or starts with an array that is too long to take as a line.
fn is_spread(lines: &mut Lines) -> io::Result<bool> {
    let mut head = Vec::new();
    let is_spread = loop {
        let start = head.len();
        let has_ended = lines.bytes.by_ref().take((HEAD - start) as u64).read_until(b'\n', &mut head)? == 0;
        if !has_ended && head[start..].trim_ascii().is_empty() {
            continue;
        }
        let mut filled = head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
        match (filled.next(), filled.next()) {
            (Some(first), _) if !serde_json::from_slice::<IgnoredAny>(first).is_err_and(|it| it.is_eof()) => {
                break false;
            }
            // Two lines that each open an object are JSON Lines, of which the first is cut off.
            (Some(first), Some(second)) => break !(first.starts_with(b"{") && second.starts_with(b"{")),
            (first, None) if has_ended => break first.is_none_or(|first| first.trim_ascii().starts_with(b"[")),
            _ => {}
        }
    };
    lines.unread(head);
    Ok(is_spread)
}

/// Values that are known by their brackets. Nothing can be read past a fault in those, so it is one of the whole file.
struct Spread {
    bytes: Counted,
    limits: ReadLimits,
    in_array: bool,
}

impl Spread {
    fn next_value(&mut self) -> Result<Option<Line>, Error> {
        self.bytes.allowance = self.limits.max_line_bytes;
        loop {
            match self.pass_space()? {
                None if self.in_array => return Err(broken(&self.bytes.place, "the file ends before its array does")),
                None => return Ok(None),
                Some(b',') if self.in_array => self.bytes.consume(1),
                Some(b']') if self.in_array => {
                    self.bytes.consume(1);
                    self.in_array = false;
                }
                Some(b'[') if !self.in_array => return self.first_item().map(Some),
                Some(_) => return self.value(Vec::new(), 0, self.bytes.place.clone()).map(Some),
            }
        }
    }

    /// The first item of the array that opens here, or all of the array if it stands for one sentence.
    fn first_item(&mut self) -> Result<Line, Error> {
        let place = self.bytes.place.clone();
        self.bytes.consume(1);
        let mut start = b"[".to_vec();
        if matches!(self.pass_space()?, Some(b'[' | b'{')) {
            let item = self.value(Vec::new(), 0, self.bytes.place.clone())?;
            if !serde_json::from_str(&item.text).is_ok_and(|it| ltp::is_frame(&it) || super::lists_scalars(&it)) {
                self.in_array = true;
                return Ok(item);
            }
            start.extend(item.text.bytes());
        }
        self.value(start, 1, place)
    }

    /// The next byte that is not white space, which is left to be read.
    fn pass_space(&mut self) -> Result<Option<u8>, Error> {
        loop {
            let buffer = match self.bytes.fill_buf() {
                Ok(buffer) => buffer,
                Err(cause) => return Err(self.failed(cause)),
            };
            let (next, spaces) =
                (buffer.trim_ascii_start().first().copied(), buffer.len() - buffer.trim_ascii_start().len());
            self.bytes.consume(spaces);
            if next.is_some() || spaces == 0 {
                return Ok(next);
            }
        }
    }

    /// The value that starts with `text`, in which `depth` brackets are open.
    fn value(&mut self, mut text: Vec<u8>, mut depth: usize, place: Place) -> Result<Line, Error> {
        let (mut in_string, mut is_escaped) = (false, false);
        loop {
            let buffer = match self.bytes.fill_buf() {
                Ok(buffer) => buffer,
                Err(cause) => return Err(self.failed(cause)),
            };
            let end = buffer.iter().enumerate().find_map(|(at, &byte)| {
                match byte {
                    _ if is_escaped => is_escaped = false,
                    b'\\' if in_string => is_escaped = true,
                    b'"' => in_string = !in_string,
                    _ if in_string => {}
                    b'[' | b'{' => depth += 1,
                    b']' | b'}' if depth > 1 => depth -= 1,
                    b']' | b'}' if depth == 1 => return Some(at + 1),
                    b']' | b'}' | b',' | b'\n' if depth == 0 => return Some(at),
                    _ => {}
                }
                None
            });
            let count = end.unwrap_or(buffer.len());
            text.extend(&buffer[..count]);
            self.bytes.consume(count);
            if end.is_some() || count == 0 {
                break;
            }
        }
        let text = as_text(&text, self.limits.encoding, &place)?;
        match serde_json::from_str::<IgnoredAny>(text) {
            Ok(_) => Ok(Line { text: text.into(), place, ending: String::new() }),
            Err(error) => {
                let (line, cause) = (place.line + error.line().saturating_sub(1) as u64, error.to_string());
                Err(broken(&Place { line, ..place }, cause.split(" at line ").next().unwrap_or_default()))
            }
        }
    }

    fn failed(&self, cause: io::Error) -> Error {
        match self.bytes.allowance {
            0 => self.bytes.place.refusal(self.limits.too_long("value, with the space before it,")),
            _ => Error::Io { file: self.bytes.place.file.to_string(), cause },
        }
    }
}

fn broken(place: &Place, cause: &str) -> Error {
    place.refusal(format!("{cause}; give JSON Lines, a JSON array or one object"))
}
