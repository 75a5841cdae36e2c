//! SubRip and WebVTT subtitles: a record for each cue, or for the cues of two files that are shown together.

mod cues;

use birole_record::Side;
use cues::{Cue, cues};

use super::{Entries, Entry, NewSide, Records, text::Lines, unwrap::append};
use crate::Error;

pub(super) fn entries(lines: Lines, side: NewSide) -> Result<Entries, Error> {
    Ok(Box::new(cues(lines)?.into_iter().map(move |cue| cue.map(|cue| entry(&[&cue], side(&cue.text), None)))))
}

/// The cues of two files, matched by time. A cue with no match has an empty side, and those that cannot be read come last.
pub(super) fn paired(files: [Lines; 2], side: NewSide) -> Result<Records, Error> {
    let (names, limits) = (files.each_ref().map(|lines| lines.place.file.clone()), files[0].limits);
    let (mut sound, mut faults) = ([Vec::new(), Vec::new()], Vec::new());
    for (lines, sound) in files.into_iter().zip(&mut sound) {
        cues(lines)?
            .into_iter()
            .for_each(|cue| cue.map_or_else(|fault| faults.push(Err(fault)), |cue| sound.push(cue)));
        sound.sort_by_key(|cue| cue.start);
    }
    let groups = groups([&sound[0], &sound[1]]);
    let joined = |cues: &[Cue]| {
        let mut text = String::new();
        cues.iter().for_each(|cue| append(&mut text, &cue.text));
        side(&text)
    };
    let entries = groups.iter().map(|&[sources, targets]| {
        let mut entry = entry(&Vec::from_iter(sources.iter().chain(targets)), joined(sources), Some(joined(targets)));
        if sources.is_empty() && !entry.record.id.is_empty() {
            entry.record.id.insert_str(0, "target/");
        }
        Ok(entry)
    });
    let entries = Vec::from_iter(entries.chain(faults));
    let total = entries.len() as u64;
    let mut records = Records::new(Box::new(entries.into_iter()), limits);
    (records.total, records.holds_pairs, records.may_be_labelled) = (Some(total), true, false);
    let lone = groups.iter().filter(|group| group.iter().any(|cues| cues.is_empty())).count();
    if 4 * lone > groups.len() {
        let [source, target] = names;
        records.notes.push(format!(
            "{lone} cues of {source} and {target} have none beside them; check that both are timed alike"
        ));
    }
    Ok(records)
}

/// Two cues belong together if they share more than half of the shorter one's time.
fn are_together(one: &Cue, other: &Cue) -> bool {
    let shared = one.end.min(other.end).saturating_sub(one.start.max(other.start));
    2 * shared > (one.end - one.start).min(other.end - other.start) || (one.start, one.end) == (other.start, other.end)
}

/// Runs of cues that belong together, in order of time.
fn groups(mut rest: [&[Cue]; 2]) -> Vec<[&[Cue]; 2]> {
    let mut groups = Vec::new();
    loop {
        let mut counts = match (rest[0].first(), rest[1].first()) {
            (None, None) => return groups,
            (Some(source), Some(target)) if are_together(source, target) => [1, 1],
            (Some(source), Some(target)) if target.end < source.end => [0, 1],
            (None, _) => [0, 1],
            (Some(_), _) => [1, 0],
        };
        // The next cue of a side joins the other's last, unless it has a match of its own just after that.
        let joins = |counts: [usize; 2], side: usize| {
            let (Some(next), others) = (rest[side].get(counts[side]), &rest[1 - side][counts[1 - side] - 1..]) else {
                return false;
            };
            let is_twin = |other: &Cue| {
                are_together(next, other)
                    && other.start.abs_diff(next.start) < others[0].start.abs_diff(next.start)
                    && other.start < others[0].end
            };
            are_together(next, &others[0]) && !others.get(1).is_some_and(is_twin)
        };
        while !counts.contains(&0)
            && let Some(side) = (0..2).find(|&side| joins(counts, side))
        {
            counts[side] += 1;
        }
        groups.push([0, 1].map(|side| &rest[side][..counts[side]]));
        rest = [0, 1].map(|side| &rest[side][counts[side]..]);
    }
}

/// The record of some cues, which has the first one's id.
fn entry(cues: &[&Cue], source: Side, target: Option<Side>) -> Entry {
    let mut entry = Entry::new(&cues[0].place, source, target);
    entry.record.id.clone_from(&cues[0].id);
    let times = [("start", cues.iter().map(|cue| cue.start).min()), ("end", cues.iter().map(|cue| cue.end).max())];
    for (name, time) in times {
        let (seconds, milliseconds) = (time.unwrap_or(0) / 1000, time.unwrap_or(0) % 1000);
        let time = format!("{:02}:{:02}:{:02}.{milliseconds:03}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        entry.record.extra.insert(name.into(), time.into());
    }
    entry
}
