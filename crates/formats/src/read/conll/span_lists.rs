//! Frames that stand on their predicates' rows as a sense and a list of spans such as `A0:1-2`.

use birole_record::{Bounds, Frame, Side, TokenRange};

use crate::{Error, Place, read::json::toolkit, write::gold_conll::NO_SENSE};

/// A predicate's row.
pub(super) struct Listed<'a> {
    pub row: usize,
    pub sense: &'a str,
    pub spans: Vec<&'a str>,
    pub place: &'a Place,
}

/// The frames of `side`, whose tokens are the rows.
pub(super) fn frames(side: &Side, listed: Vec<Listed<'_>>, bounds: Bounds) -> Result<Vec<Frame>, Error> {
    let within = bounds.check_frames(&side.text, listed.iter().map(|it| it.spans.len()));
    within.map_err(|problem| listed[0].place.malformed(problem))?;
    let frames = listed.iter().map(|it| frame(side, it).map_err(|problem| it.place.malformed(problem)));
    let mut frames = frames.collect::<Result<Vec<_>, _>>()?;
    frames.sort_by_key(|frame| frame.predicate.tokens.start);
    Ok(frames)
}

fn frame(side: &Side, &Listed { row, sense, ref spans, .. }: &Listed<'_>) -> Result<Frame, String> {
    let spans = spans.iter().map(|item| {
        let span = item.rsplit_once(':').and_then(|(role, range)| Some((role, side.span(tokens(range)?)?)));
        span.ok_or_else(|| format!("{item:?} is not a role and words of this sentence; write A0:1-2, counted from 1"))
    });
    let mut spans = spans.collect::<Result<Vec<_>, _>>()?;
    let verb = spans.iter().position(|(role, span)| *role == "V" && span.tokens.contains(row));
    let own = || side.span(TokenRange::new(row, row + 1)).unwrap_or_default();
    let mut frame = toolkit::frame(verb.map_or_else(own, |at| spans.remove(at).1), spans)?;
    frame.lemma = Some(sense.rsplit_once('.').map_or(sense, |(lemma, _)| lemma).into());
    frame.roleset = (sense.contains('.') && !sense.ends_with(NO_SENSE)).then(|| sense.into());
    Ok(frame)
}

/// `3-5` or `3`, counted from 1 with both ends included.
fn tokens(range: &str) -> Option<TokenRange> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some(TokenRange::new(first.parse::<usize>().ok()?.checked_sub(1)?, last.parse().ok()?))
}
