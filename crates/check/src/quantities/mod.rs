//! Reads the quantities of a Chinese or English text as values with units, and compares them.
//!
//! The crates for Chinese numerals read only well-formed whole numbers, and none has units in both languages.

mod atoms;
mod calendar;
mod fractions;
mod numerals;
#[cfg(test)]
mod tests;
mod units;

use birole_record::CharRange;

use self::{
    atoms::Atoms,
    calendar::{CLOCK, DAY, HALF_DAY, MONTH, TIME},
    numerals::{Numeral, place},
    units::{CELSIUS, FAHRENHEIT, Unit},
};

/// Words that can answer a number, each at its value, but that need no answer themselves.
const LOOSE: [&str; 4] = [
    "- a both triple - - - - - - decade",
    "- an couple tripled",
    "- once twice",
    "- single double - - - - - - - - - noon",
];
/// What joins the two ends of a range.
const RANGES: &str = "- 到 至 或 和 、 to or and";

/// One way to understand a quantity.
#[derive(Clone, Copy, Debug)]
struct Meaning {
    value: f64,
    /// What its last digit is worth.
    step: f64,
    unit: Option<Unit>,
}

/// A number in a text.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    /// With its unit, and without.
    pub(crate) chars: CharRange,
    pub(crate) number: CharRange,
    meanings: Vec<Meaning>,
    /// The numbers that it is spelt with, if it has several: a translation may give just those.
    parts: Vec<f64>,
    /// Whether the other side must have it too.
    pub(crate) binds: bool,
    pub(crate) in_digits: bool,
    /// The atom after it.
    end: usize,
}

/// How two quantities compare, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Agreement {
    Same,
    /// The same number, of something else.
    OtherUnit,
    Different,
}

fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs()
}

impl Meaning {
    fn exactly(value: f64, unit: Option<Unit>) -> Self {
        Self { value, step: 1.0, unit }
    }

    fn agreement(&self, other: &Self) -> Agreement {
        let (coarse, gap) = (if self.step > other.step { self } else { other }, (self.value - other.value).abs());
        // A large number may be rounded to three digits or more.
        let is_equal = are_equal(self.value, other.value)
            || coarse.step > 1.0 && coarse.value >= 100.0 * coarse.step && gap <= coarse.step / 2.0;
        let is_clock = |unit: Unit| unit.dimension == TIME.dimension;
        let is_same = match (self.unit, other.unit) {
            (Some(TIME), Some(TIME)) => is_equal,
            (Some(own), Some(theirs)) if is_clock(own) && is_clock(theirs) => gap % HALF_DAY == 0.0,
            (Some(unit), None) | (None, Some(unit)) if is_clock(unit) => {
                let (minutes, hours) =
                    if self.unit.is_some() { (self.value, other.value) } else { (other.value, self.value) };
                hours <= 24.0 && (minutes - 60.0 * hours) % HALF_DAY == 0.0
            }
            (Some(own), Some(theirs)) if own == theirs && is_equal => true,
            // A fraction such as a third has no last digit, so it is as near as the other's allows.
            (Some(own), Some(theirs)) if self.step * other.step == 0.0 && own.dimension == theirs.dimension => {
                let allowed = (self.step * own.size).max(other.step * theirs.size).min(0.01) * 0.7 + 1e-12;
                let (own, theirs) = (self.value * own.size, other.value * theirs.size);
                (own - theirs).abs() <= allowed.min(0.02 * own)
            }
            (Some(own), Some(theirs)) => {
                let is_unconverted = is_equal && own.size != theirs.size;
                !is_unconverted && own.converts((self.value, self.step), theirs, (other.value, other.step))
            }
            _ => is_equal,
        };
        let is_date = [self, other].iter().any(|it| matches!(it.unit, Some(MONTH | DAY | TIME | CLOCK)));
        match () {
            () if is_same => Agreement::Same,
            () if is_equal && !is_date => Agreement::OtherUnit,
            () => Agreement::Different,
        }
    }
}

impl Quantity {
    /// At the atoms `start..end`.
    fn new(atoms: &Atoms, start: usize, end: usize, meanings: Vec<Meaning>) -> Self {
        let (chars, in_digits) =
            (atoms.chars(start, end), (start..end).any(|at| numerals::digits(atoms.text(at)).is_some()));
        Self { chars, number: chars, meanings, parts: Vec::new(), binds: true, in_digits, end }
    }

    pub(crate) fn agreement(&self, other: &Self) -> Agreement {
        let all = self.meanings.iter().flat_map(|own| other.meanings.iter().map(|theirs| own.agreement(theirs)));
        all.min().unwrap_or(Agreement::Different)
    }

    /// Whether the two are of one dimension, such as length.
    pub(crate) fn measures_as(&self, other: &Self) -> bool {
        let dimensions = |it: &Self| Vec::from_iter(it.meanings.iter().filter_map(|it| Some(it.unit?.dimension)));
        dimensions(self).iter().any(|dimension| dimensions(other).contains(dimension))
    }

    /// Whether one of `others` says the same, or they have all its parts as plain numbers, or it is such a part.
    pub(crate) fn is_among(&self, others: &[Self]) -> bool {
        let is_plain =
            |it: &Self, part: f64| it.meanings.iter().any(|it| it.unit.is_none() && are_equal(it.value, part));
        let has_part = |&part: &f64| others.iter().any(|other| is_plain(other, part));
        others
            .iter()
            .any(|other| self.agreement(other) == Agreement::Same || other.parts.iter().any(|&it| is_plain(self, it)))
            || !self.parts.is_empty() && self.parts.iter().all(has_part)
    }
}

/// The quantities of a text in simplified script, in order.
pub(crate) fn quantities(text: &[char]) -> Vec<Quantity> {
    let (atoms, mut found, mut at) = (Atoms::new(text), Vec::<Quantity>::new(), 0);
    while at < atoms.0.len() {
        let next = read(&atoms, at);
        at = next.iter().map(|it| it.end).fold(at + 1, usize::max);
        found.extend(next);
    }
    add_up(&mut found);
    found
}

/// What starts at an atom: nothing, one quantity, or the two ends of a range.
fn read(atoms: &Atoms, at: usize) -> Vec<Quantity> {
    if let Some(quantity) = calendar::spoken_time(atoms, at).or_else(|| calendar::month(atoms, at)) {
        return vec![quantity];
    }
    let Some(numeral) = Numeral::read(atoms, at) else {
        let loose = LOOSE.iter().find_map(|list| place(atoms.text(at), list)).filter(|&value| value > 0.0);
        let numeral = loose.map(|value| Numeral {
            value,
            step: 1.0,
            scale: 1.0,
            end: at + 1,
            is_loose: true,
            ..Numeral::default()
        });
        let loose = || numeral.map(|numeral| Quantity { binds: false, end: at + 1, ..measure(atoms, at, &numeral) });
        return Vec::from_iter(fractions::word(atoms, at).or_else(loose));
    };
    // The days of the week are numbered, and a name may end in digits.
    let is_name = atoms.before(at, "周 星期 礼拜").is_some() && !numeral.in_digits;
    let special =
        [fractions::fraction, calendar::time, calendar::date].iter().find_map(|read| read(atoms, at, &numeral));
    let ends = || {
        [Some(numeral.value), numeral.up_to]
            .into_iter()
            .flatten()
            .map(|value| measure(atoms, at, &Numeral { value, ..numeral.clone() }))
    };
    let mut found = special.map_or_else(|| ends().collect(), |it| vec![it]);
    found.iter_mut().for_each(|it| it.binds &= !is_name);
    found
}

/// `numeral`, which is at `at`, with any unit that stands before it or after it.
fn measure(atoms: &Atoms, at: usize, numeral: &Numeral) -> Quantity {
    let (mut values, mut end) = ([vec![numeral.value], numeral.others.clone()].concat(), numeral.end);
    // In 3到5万 and `3 to 5 million`, the scale belongs to both ends.
    let upper = atoms.after(end, RANGES).and_then(|after| Numeral::read(atoms, after));
    values.extend(upper.filter(|it| it.scale > 1.0 && numeral.scale == 1.0).map(|it| numeral.value * it.scale));
    let mut half = atoms.after(end, "个半");
    end = half.unwrap_or(end);

    let is_year = numeral.value >= 1000.0 && atoms.text(end) == "年";
    let suffix =
        units::after(atoms, atoms.past(end, "多 余 来 -")).or_else(|| units::after(atoms, end)).filter(|_| !is_year);
    let suffix = suffix.or_else(|| Some((units::after(&Atoms::new(&['个', '月']), 0)?.0, atoms.after(half?, "月")?)));
    end = suffix.map_or(end, |(_, end)| end);
    half = half.or(atoms.after(end, if suffix.is_some() { "半 andahalf" } else { "岁半" }));
    let scale = [("摄氏", &[CELSIUS]), ("华氏", &[FAHRENHEIT])]
        .into_iter()
        .find_map(|(name, unit)| Some((&unit[..], atoms.before(at, name)?)));
    let prefix = units::currency_before(atoms, at).or(scale);

    let units = prefix.or(suffix).map_or(vec![None], |(units, _)| units.iter().copied().map(Some).collect());
    let step = if half.is_some() { 0.1 } else { numeral.step };
    let all = values.iter().flat_map(|value| units.iter().map(move |&unit| (value, unit)));
    let mut meanings =
        Vec::from_iter(all.map(|(value, unit)| Meaning { value: value + half.map_or(0.0, |_| 0.5), step, unit }));
    if prefix.is_none() && suffix.is_some() {
        // The `m` of `5m` may be a scale and no unit.
        meanings.extend(numeral.others.iter().map(|&value| Meaning::exactly(value, None)));
    }
    let (start, end) = (prefix.map_or(at, |(_, start)| start), half.map_or(end, |after| after.max(end)));
    fractions::with_discounts(atoms, start, end, &mut meanings);
    let is_measured = units.iter().flatten().any(|unit| !["time", "ratio"].contains(&unit.dimension));
    let binds = !numeral.is_loose || half.is_some() || is_measured && numeral.value == 1.0;
    Quantity { number: atoms.chars(at, numeral.end), binds, ..Quantity::new(atoms, start, end, meanings) }
}

/// Gives neighbours such as `1 hour 30 minutes` their sum as one more meaning.
fn add_up(quantities: &mut [Quantity]) {
    for at in 1..quantities.len() {
        let (earlier, later) = (&quantities[at - 1], &quantities[at]);
        let sum = earlier.meanings.first().zip(later.meanings.first()).and_then(|(large, small)| {
            let (above, below) = (large.unit?, small.unit?);
            let adds = above.dimension == below.dimension
                && above.size > below.size
                && later.chars.start <= earlier.chars.end + " and ".len();
            adds.then(|| Meaning { value: large.value * above.size / below.size + small.value, ..*small })
        });
        quantities[at - 1..=at].iter_mut().for_each(|quantity| quantity.meanings.extend(sum));
    }
}
