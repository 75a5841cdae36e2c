//! Quantities that differ, or are on one side only.

use birole_record::FindingKind::{NumberChanged, UnitChanged};

use super::Exact;
use crate::{
    pair::Pair,
    quantities::{Agreement, Quantity, quantities},
};

/// A number in words stands for another only if it lies within so many words of where that one's translation would.
const NEAR: usize = 1;

pub(super) fn compare(pair: &Pair<'_>, prose: &[Vec<char>; 2], exact: &mut Exact) {
    let all = prose.each_ref().map(|text| quantities(text));
    let [sources, mut targets] = [0, 1].map(|side| {
        let (matched, lone): (Vec<&Quantity>, Vec<_>) = all[side].iter().partition(|own| own.is_among(&all[1 - side]));
        exact.agreed[side].extend(matched.iter().filter(|it| it.binds).map(|it| it.chars));
        Vec::from_iter(lone.into_iter().filter(|it| it.binds))
    });
    let mut left = Vec::new();
    for own in sources {
        let place = pair.counterpart(0, pair.tokens(0, own.chars)).start;
        let distance = |other: &Quantity| {
            let tokens = pair.tokens(1, other.chars);
            tokens.start.saturating_sub(place).max((place + 1).saturating_sub(tokens.end))
        };
        let is_recast = |other: &Quantity| own.agreement(other) == Agreement::OtherUnit;
        let rivals = targets.iter().enumerate().filter(|(_, other)| {
            own.in_digits && other.in_digits || own.measures_as(other) || is_recast(other) || distance(other) <= NEAR
        });
        let Some((at, _)) =
            rivals.min_by_key(|(_, other)| (!is_recast(other), !own.measures_as(other), distance(other)))
        else {
            left.push(own);
            continue;
        };
        let other = targets.remove(at);
        // A unit that is right would only be in the way of the numbers.
        let (kind, chars) = match is_recast(other) {
            true => (UnitChanged, (own.chars, Some(other.chars))),
            false if own.measures_as(other) => (NumberChanged, (own.chars, Some(other.chars))),
            false => (NumberChanged, (own.number, Some(other.number))),
        };
        exact
            .findings
            .push(pair.exact_finding((kind, true), 0, chars, |own, other| format!("{own} is translated as {other}")));
    }
    for (side, lone) in [left, targets].into_iter().enumerate() {
        let message =
            |text: &str, _: &str| format!("{text} is {}", ["missing in the translation", "not in the source"][side]);
        let lone = lone.into_iter().filter(|it| it.in_digits);
        exact
            .findings
            .extend(lone.map(|it| pair.exact_finding((NumberChanged, false), side, (it.chars, None), message)));
    }
}
