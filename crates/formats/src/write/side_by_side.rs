//! A record's frames and arguments, each beside the one that translates it.

use birole_record::{Argument, Frame, Link, Record};

/// An argument, its link and its partner.
pub(super) type Pieces<'a> = (Option<&'a Argument>, Option<&'a Link>, Option<&'a Argument>);

/// A frame and its partner, either of which may be lacking.
pub(super) struct FramePair<'a> {
    pub frames: [Option<&'a Frame>; 2],
    pub arguments: Vec<Pieces<'a>>,
}

pub(super) fn frames(record: &Record) -> impl Iterator<Item = FramePair<'_>> {
    let targets = record.target.as_ref().map_or(&[][..], |target| &target.frames);
    let pairs = record.pairs.as_deref().unwrap_or_default();
    let frames = side_by_side(&record.source.frames, targets, pairs, |pair| (pair.source, pair.target));
    frames.into_iter().map(|(source, pair, target)| {
        let [sources, targets] = [source, target].map(|frame| frame.map_or(&[][..], |frame| &frame.arguments));
        let links = pair.map_or(&[][..], |pair| &pair.links);
        FramePair {
            frames: [source, target],
            arguments: side_by_side(sources, targets, links, |link| (link.source, link.target)),
        }
    })
}

/// Each source in order, beside each target that it is joined to or else alone; then the targets that are left.
fn side_by_side<'a, T, J>(
    sources: &'a [T],
    targets: &'a [T],
    joins: &'a [J],
    ends: impl Fn(&J) -> (usize, usize),
) -> Vec<(Option<&'a T>, Option<&'a J>, Option<&'a T>)> {
    let mut rows = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        let before = rows.len();
        let own = joins.iter().filter(|join| ends(join).0 == at);
        rows.extend(own.map(|join| (Some(source), Some(join), targets.get(ends(join).1))));
        if rows.len() == before {
            rows.push((Some(source), None, None));
        }
    }
    let left = targets.iter().enumerate().filter(|(at, _)| joins.iter().all(|join| ends(join).1 != *at));
    rows.extend(left.map(|(_, target)| (None, None, Some(target))));
    rows
}
