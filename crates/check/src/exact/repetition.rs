//! A translation that says the same thing again and again, as a machine's does when it is stuck.

use birole_record::{Finding, FindingKind::Repetition};

use super::{Unit, extent};
use crate::pair::Pair;

/// The longest stretch, in units, whose repeats are looked for.
const LONGEST: usize = 200;

/// Each stretch of `units` that is followed at once by itself: its length, and all its copies.
fn repeats(units: &[Unit]) -> impl Iterator<Item = (usize, &[Unit])> {
    (1..=LONGEST.min(units.len() / 2)).flat_map(move |period| {
        let echoes = Vec::from_iter((period..units.len()).map(|at| (at, units[at].text == units[at - period].text)));
        let runs = echoes.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() >= period);
        Vec::from_iter(runs.map(|run| (period, &units[run[0].0 - period..run[0].0 + run.len()])))
    })
}

pub(super) fn finding(pair: &Pair<'_>, [source, target]: &[Vec<Unit>; 2]) -> Option<Finding> {
    // Chinese doubles characters and words as part of its grammar, as in 谢谢 and 研究研究, and English says `very very`.
    let is_stuck = |&(period, run): &(usize, &[Unit])| {
        let (times, is_han) = (run.len() / period, run.iter().any(|unit| unit.is_han));
        let is_spaced = run[period - 1].chars.end < run[period].chars.start;
        let is_all = run.len() == target.len() && period > 1 && is_spaced;
        let is_long = if is_han { times > 2 && run.len() > 5 || period > 5 } else { times > 2 || period > 3 };
        (is_long || is_all) && run.iter().any(|unit| unit.text.contains(char::is_alphabetic))
    };
    let (period, run) = repeats(target).find(is_stuck)?;
    let times = run.len() / period;
    let is_echo =
        |(period, run): (usize, &[Unit])| run.len() / period >= times.min(3) && (run.len() > 2 || source.len() == 2);
    let copy = extent(&run[..period]).slice(&pair.sides[1].text);
    let message = |_: &str, _: &str| format!("the translation says {copy} {times} times over");
    (!repeats(source).any(is_echo)).then(|| pair.exact_finding((Repetition, true), 1, (extent(run), None), message))
}
