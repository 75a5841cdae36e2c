//! Times of day, months, days of the month and decades.

use super::{
    Meaning, Quantity,
    atoms::Atoms,
    numerals::{Numeral, digits, place},
    units::Unit,
};

/// Minutes since midnight, where the half of the day is known; and else since noon or midnight.
pub(super) const TIME: Unit = Unit { dimension: "time of day", size: 1.0 };
pub(super) const CLOCK: Unit = Unit { dimension: "time of day", size: 0.5 };
pub(super) const MONTH: Unit = Unit { dimension: "month", size: 1.0 };
pub(super) const DAY: Unit = Unit { dimension: "day", size: 1.0 };
pub(super) const HALF_DAY: f64 = 720.0;

const MONTHS: [&str; 3] = [
    "- january february march april may june july august september october november december",
    "- jan feb mar apr may jun jul aug sep oct nov dec",
    "- - - - - - - - - sept",
];

fn month_named(atoms: &Atoms, at: usize) -> Option<f64> {
    atoms
        .0
        .get(at)
        .filter(|atom| atom.is_capitalised)
        .and_then(|atom| MONTHS.iter().find_map(|list| place(&atom.text, list)))
}

/// An English month. `May` and `March` are months only beside a number or after a preposition.
pub(super) fn month(atoms: &Atoms, at: usize) -> Option<Quantity> {
    let mut quantity = Quantity::new(atoms, at, at + 1, vec![Meaning::exactly(month_named(atoms, at)?, Some(MONTH))]);
    let is_dated = [at.wrapping_sub(1), at + 1].iter().any(|&near| digits(atoms.text(near)).is_some());
    quantity.binds = is_dated || atoms.before(at, "in of since until by from last next early late").is_some();
    Some(quantity)
}

/// A month, a day or a decade that starts with `numeral`, which is at `at`.
pub(super) fn date(atoms: &Atoms, at: usize, numeral: &Numeral) -> Option<Quantity> {
    let (value, end) = (numeral.value, numeral.end);
    let named = |unit, end| Some(Quantity::new(atoms, at, end, vec![Meaning::exactly(value, Some(unit))]));
    let after_suffix = atoms.past(end, "st nd rd th");
    let beside_month = month_named(atoms, atoms.past(after_suffix, "of")).is_some()
        || month_named(atoms, atoms.before(at, ". the").unwrap_or(at).wrapping_sub(1)).is_some();
    if value.fract() != 0.0 {
        None
    } else if value <= 12.0 && atoms.text(end) == "月" {
        named(MONTH, end + 1)
    } else if value <= 31.0 && atoms.before(at, "月").is_some() && atoms.after(end, "日 号").is_some() {
        named(DAY, end + 1)
    } else if (1.0..=31.0).contains(&value) && beside_month && super::units::after(atoms, end).is_none() {
        named(DAY, after_suffix)
    } else if (1000.0..2100.0).contains(&value) && atoms.is_joined(end) && atoms.after(end, "s 's").is_some() {
        // The 1990s are the 90s of the 20th century.
        let values = [value, value % 100.0, (value / 100.0).floor() + 1.0];
        Some(Quantity::new(atoms, at, end, values.map(|value| Meaning::exactly(value, None)).into()))
    } else {
        None
    }
}

/// `half past two` or `ten to six`.
pub(super) fn spoken_time(atoms: &Atoms, at: usize) -> Option<Quantity> {
    let (minutes, end) = match atoms.text(at) {
        "half" => (30.0, at + 1),
        "quarter" => (15.0, at + 1),
        "a" if atoms.text(at + 1) == "quarter" => (15.0, at + 2),
        _ => Numeral::read(atoms, at).map(|it| (it.value, atoms.past(it.end, "minutes"))).filter(|it| it.0 < 30.0)?,
    };
    // `five to ten` is a range, unless a preposition of time comes before it.
    let can_precede = atoms.text(end - 1) == "quarter"
        || atoms.before(at, "at it's is").is_some()
        || atoms.text(end - 1) == "minutes";
    let sign = atoms
        .after(end, "past after")
        .map(|_| 1.0)
        .or(atoms.after(end, "to before").filter(|_| can_precede).map(|_| -1.0))?;
    let hour = Numeral::read(atoms, end + 1).filter(|it| (1.0..=12.0).contains(&it.value))?;
    let mut time = clock(atoms, at, hour.end, hour.value * 60.0 + sign * minutes);
    time.parts = vec![minutes, hour.value];
    Some(time)
}

/// A time of day that starts with the `hour`, which is at `at`.
pub(super) fn time(atoms: &Atoms, at: usize, hour: &Numeral) -> Option<Quantity> {
    let has_half = |end: usize| atoms.after(end, "am pm a.m p.m o'clock o’clock").is_some();
    let after = hour.end + 1;
    let minutes = || Numeral::read(atoms, after).filter(|it| it.value < 60.0 && it.value.fract() == 0.0);
    let (minutes, end) = match atoms.text(hour.end) {
        _ if hour.value > 24.0 || hour.up_to.is_some() => return None,
        _ if has_half(hour.end) => ((hour.value.fract() * 100.0).round(), hour.end),
        ":" if atoms.text(after).len() == 2 => minutes().map(|it| (it.value, it.end))?,
        "点" | "时" if hour.value.fract() == 0.0 => match atoms.after(after, "半 一刻 三刻") {
            Some(end) => (15.0 + 15.0 * place(atoms.text(after), "一 半 三")?, end),
            None => minutes().map_or((0.0, atoms.past(after, "钟 整")), |it| (it.value, atoms.past(it.end, "分"))),
        },
        _ => return None,
    };
    let mut time = clock(atoms, at, end, hour.value.floor() * 60.0 + minutes);
    time.parts = [hour.value.floor()].into_iter().chain((minutes > 0.0).then_some(minutes)).collect();
    // 一点 is mostly `a little`.
    time.binds = !hour.is_loose || end > after;
    Some(time)
}

/// The time at the atoms `start..end`, in the half of the day that the words around it name.
fn clock(atoms: &Atoms, start: usize, end: usize, minutes: f64) -> Quantity {
    let names = |before, after| {
        atoms.before(start, before).is_some() || atoms.after(atoms.past(end, "o'clock"), after).is_some()
    };
    let is_late = names("下午 傍晚 晚上 今晚 昨晚 晚", "pm p.m intheafternoon intheevening");
    let is_early = names("上午 早上 早晨 清晨 凌晨 今早", "am a.m inthemorning");
    let (within, is_noon) = (minutes % HALF_DAY, (HALF_DAY..HALF_DAY + 60.0).contains(&minutes));
    let meaning = match () {
        () if minutes >= HALF_DAY + 60.0 => Meaning::exactly(minutes % (2.0 * HALF_DAY), Some(TIME)),
        () if is_noon || is_late == is_early => Meaning::exactly(within, Some(CLOCK)),
        () => Meaning::exactly(within + if is_late { HALF_DAY } else { 0.0 }, Some(TIME)),
    };
    Quantity::new(atoms, start, atoms.past(end, "am pm a.m p.m o'clock"), vec![meaning])
}
