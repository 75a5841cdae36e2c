//! brat's stand-off files: a line of text for each record, and annotations that point into it. A frame is an event.

use std::{
    collections::HashMap,
    fmt::Write as _,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use birole_record::{Record, Side, Span};
use tempfile::NamedTempFile;

use super::props::cell;
use crate::{Destination, is_gzip};

/// What parts a source from its target.
pub(crate) const SEPARATOR: &str = " ||| ";
/// The type of an event and of its trigger.
pub(crate) const PREDICATE: &str = "Predicate";
/// The attribute that holds an event's roleset.
pub(crate) const ROLESET: &str = "Roleset";
/// The relation between two events, or two arguments, that translate each other.
pub(crate) const PARTNER: &str = "Translation";

/// The text file of these annotations.
pub fn text_path(annotations: &Path) -> PathBuf {
    if is_gzip(annotations) { annotations.with_extension("") } else { annotations.into() }.with_extension("txt")
}

/// How far the two files have got.
#[derive(Debug, Default)]
pub(super) struct Brat {
    /// The text of the last record.
    pub text: String,
    chars: usize,
    /// The last number of each kind of annotation.
    ids: HashMap<char, usize>,
}

impl Brat {
    /// The annotations of some sides of a record.
    pub fn render(&mut self, record: &Record, sides: &[&Side]) -> String {
        let (mut out, mut ids) = (String::new(), Vec::new());
        self.text.clear();
        for (nth, side) in sides.iter().enumerate() {
            // Each replacement is as long as what it replaces, so that the offsets hold.
            let text = side.text.replace(is_line_break, " ").replace("|||", "|¦|");
            ids.push(self.frames(side, &text, &mut out));
            let after = if nth + 1 < sides.len() { SEPARATOR } else { "\n" };
            self.chars += text.chars().count() + after.len();
            self.text.extend([&text, after]);
        }
        for pair in record.pairs.iter().flatten().filter(|_| sides.len() == 2) {
            let (source, target) = (&ids[0][pair.source], &ids[1][pair.target]);
            for (from, to) in
                [(0, 0)].into_iter().chain(pair.links.iter().map(|link| (link.source + 1, link.target + 1)))
            {
                writeln!(out, "{}\t{PARTNER} Arg1:{} Arg2:{}", self.id('R'), source[from], target[to]).ok();
            }
        }
        out
    }

    /// Writes a side's frames, and gives for each the id of its event and those of its arguments.
    fn frames(&mut self, side: &Side, text: &str, out: &mut String) -> Vec<Vec<String>> {
        let frames = side.frames.iter().map(|frame| {
            let mut event = format!("{PREDICATE}:{}", self.span(PREDICATE, &frame.predicate, text, out));
            let (mut ids, mut counts) = (vec![self.id('E')], HashMap::new());
            for argument in &frame.arguments {
                let (id, role) = (self.span("Argument", &argument.span, text, out), argument.role.as_str());
                let count = *counts.entry(role).and_modify(|count| *count += 1).or_insert(1);
                // brat numbers a repeated role, which would make another role of one that ends in a digit.
                let is_numbered = count > 1 && !role.ends_with(|c: char| c.is_ascii_digit());
                write!(event, " {role}{}:{id}", if is_numbered { count.to_string() } else { String::new() }).ok();
                ids.push(id);
            }
            writeln!(out, "{}\t{event}", ids[0]).ok();
            if let Some(roleset) = &frame.roleset {
                writeln!(out, "{}\t{ROLESET} {} {}", self.id('A'), ids[0], cell(roleset)).ok();
            }
            ids
        });
        frames.collect()
    }

    fn span(&mut self, kind: &str, span: &Span, text: &str, out: &mut String) -> String {
        let (id, chars) = (self.id('T'), span.chars.shifted(self.chars));
        writeln!(out, "{id}\t{kind} {} {}\t{}", chars.start, chars.end, span.chars.slice(text)).ok();
        id
    }

    fn id(&mut self, kind: char) -> String {
        format!("{kind}{}", self.ids.entry(kind).and_modify(|last| *last += 1).or_insert(1))
    }
}

/// What ends a line for Python, in which brat is written.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The text file beside annotations that are being written.
pub struct BratText {
    path: PathBuf,
    state: State,
}

enum State {
    /// It takes its name when it is whole.
    New(NamedTempFile),
    /// It is the user's own, so it must already be the same.
    Kept(BufReader<File>),
}

impl BratText {
    /// A text file that is there is replaced only along with its annotations, and not if it `is_input`.
    pub fn open(annotations: &Path, is_input: bool) -> io::Result<Self> {
        let path = text_path(annotations);
        if path.exists() && (is_input || !annotations.exists()) {
            return Ok(Self { state: State::Kept(BufReader::new(File::open(&path)?)), path });
        }
        let (Destination::File(path), true) = (Destination::of(&path)?, path != annotations) else {
            return Err(io::Error::other("brat's text needs a regular file beside its annotations; name those .ann"));
        };
        let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
        Ok(Self { state: State::New(file), path })
    }

    /// Adds a record's line.
    pub fn write(&mut self, line: &str) -> io::Result<()> {
        match &mut self.state {
            State::New(file) => file.write_all(line.as_bytes()),
            State::Kept(file) => {
                let mut old = Vec::new();
                file.read_until(b'\n', &mut old)?;
                if old.strip_suffix(b"\n").unwrap_or(&old) == line.trim_end_matches('\n').as_bytes() {
                    return Ok(());
                }
                let path = self.path.display();
                Err(io::Error::other(format!("its text would replace {path}, which differs; choose another name")))
            }
        }
    }

    /// Moves a new file into its place.
    pub fn finish(self) -> io::Result<()> {
        let State::New(file) = self.state else { return Ok(()) };
        file.persist(&self.path).map(drop).map_err(|error| error.error)
    }
}
