//! How many labels a record may hold. Each span copies its text and each row of a table repeats its sentence, so a short
//! line could otherwise stand for gigabytes.

use crate::{Frame, Record, Side};

/// What a span or a row takes besides its text, in bytes.
const OVERHEAD: usize = 1024;
/// One in so many of the most frames may have a word of their predicates in common. Scoring compares each two of those.
const SHARING: usize = 500;

/// The limits on one record's labels.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The most frames in a side, and pairs in a record.
    pub frames: usize,
    /// The most arguments in a frame.
    pub arguments: usize,
    /// The most that the number of spans, times the bytes of their text, may come to.
    pub bytes: usize,
}

impl Bounds {
    /// No limits.
    pub const NONE: Self = Self { frames: usize::MAX, arguments: usize::MAX, bytes: usize::MAX };

    /// Checks a side before its spans are made, from its text and each frame's number of arguments.
    pub fn check_frames(self, text: &str, arguments: impl IntoIterator<Item = usize>) -> Result<(), String> {
        let (mut frames, mut spans) = (0, 0_usize);
        for count in arguments {
            if count > self.arguments {
                return Err(format!(
                    "a frame has {count} arguments, and the limit is {} (`max_arguments`)",
                    self.arguments
                ));
            }
            (frames, spans) = (frames + 1, spans + 1 + count);
        }
        self.check_count(frames, "frames in one side")?;
        self.check_size(spans, text.len())
    }

    /// Checks a whole record, which is valid.
    pub fn check(self, record: &Record) -> Result<(), String> {
        let arguments = |frame: &Frame| frame.arguments.len();
        record.sides().try_for_each(|side| self.check_frames(&side.text, side.frames.iter().map(arguments)))?;
        record.sides().try_for_each(|side| self.check_sharing(side))?;
        let pairs = record.pairs.as_deref().unwrap_or_default();
        self.check_count(pairs.len(), "pairs of frames")?;
        let paired = pairs.iter().map(|pair| {
            let frames = record.sides().zip([pair.source, pair.target]).filter_map(|(side, at)| side.frames.get(at));
            pair.links.len() + frames.map(arguments).sum::<usize>()
        });
        let frames = record.sides().flat_map(|side| &side.frames);
        let rows = paired.sum::<usize>().max(frames.map(|frame| arguments(frame).max(1)).sum());
        let findings = record.check.iter().flat_map(|check| &check.findings).map(|it| it.to_string().len());
        let repeated = record.sides().map(|side| side.text.len()).chain(findings).sum::<usize>() + record.id.len();
        self.check_size(rows, repeated + record.error.as_deref().map_or(0, str::len))
    }

    fn check_sharing(self, side: &Side) -> Result<(), String> {
        let range = |frame: &Frame| -> [usize; 2] {
            if side.tokens.is_empty() { frame.predicate.chars.into() } else { frame.predicate.tokens.into() }
        };
        let mut edges = Vec::from_iter(side.frames.iter().map(range).flat_map(|[start, end]| [(start, 1), (end, -1)]));
        edges.sort_unstable();
        let (mut open, limit) = (0_isize, self.frames.div_ceil(SHARING).max(2));
        let most = edges
            .iter()
            .map(|(_, change)| {
                open += change;
                open.unsigned_abs()
            })
            .max()
            .unwrap_or(0);
        if most > limit {
            return Err(format!(
                "{most} frames share a predicate, and the limit is {limit}, which grows with `max_frames`"
            ));
        }
        Ok(())
    }

    fn check_count(self, count: usize, things: &str) -> Result<(), String> {
        match self.frames {
            limit if count > limit => Err(format!("{count} {things}, and the limit is {limit} (`max_frames`)")),
            _ => Ok(()),
        }
    }

    fn check_size(self, spans: usize, bytes: usize) -> Result<(), String> {
        if spans.saturating_mul(bytes + OVERHEAD) <= self.bytes {
            return Ok(());
        }
        Err(format!(
            "{spans} spans on {bytes} bytes of text would take over the limit of {} bytes, which grows with `max_line_bytes`",
            self.bytes
        ))
    }
}
