//! Units of measure and currencies.
//!
//! Each line of `units.txt` has a dimension, a unit's size in it, and the unit's names without their spaces. A currency's
//! size is a typical rate in dollars. The dimension `none` lists words that only start like a unit.

use std::{collections::HashMap, sync::LazyLock};

use super::atoms::Atoms;

/// The most atoms in a unit's name.
const LONGEST_NAME: usize = 6;
/// A converted value is rounded, and may be off by this share; or by half its last digit, up to the second share.
const ROUNDING: (f64, f64) = (0.03, 0.15);
/// The same for money, whose rates change.
const EXCHANGE: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Unit {
    pub(super) dimension: &'static str,
    pub(super) size: f64,
}

pub(super) const RATIO: Unit = Unit { dimension: "ratio", size: 1.0 };
pub(super) const CELSIUS: Unit = Unit { dimension: "temperature", size: 1.0 };
pub(super) const FAHRENHEIT: Unit = Unit { dimension: "temperature", size: 0.555_556 };

/// Some names have several meanings, as `pound` has.
static UNITS: LazyLock<HashMap<&str, Vec<Unit>>> = LazyLock::new(|| {
    let mut units = HashMap::<_, Vec<_>>::new();
    for line in include_str!("units.txt").lines() {
        let mut fields = line.split(' ');
        let (dimension, size) = (fields.next().unwrap_or_default(), fields.next().and_then(|it| it.parse().ok()));
        let unit = size.filter(|_| dimension != "none").map(|size| Unit { dimension, size });
        fields.for_each(|name| units.entry(name).or_default().extend(unit));
    }
    units
});

fn named(atoms: &Atoms, start: usize, end: usize) -> Option<&'static [Unit]> {
    let name = String::from_iter((start..end).map(|at| atoms.text(at)));
    UNITS.get(&*name).or_else(|| UNITS.get(name.strip_suffix('s').filter(|rest| rest.len() > 1)?)).map(Vec::as_slice)
}

/// The meanings of the longest name that starts at `at`, and the atom after it.
pub(super) fn after(atoms: &Atoms, at: usize) -> Option<(&'static [Unit], usize)> {
    let longest =
        (at + 1..=atoms.0.len().min(at + LONGEST_NAME)).rev().find_map(|end| Some((named(atoms, at, end)?, end)));
    longest.filter(|(units, _)| !units.is_empty())
}

/// The meanings of a currency's sign or name that ends at `end`, and its first atom.
pub(super) fn currency_before(atoms: &Atoms, end: usize) -> Option<(&'static [Unit], usize)> {
    let start = atoms.before(end, "us$ hk$ nt$ $ £ € ¥ usd hkd rmb cny eur gbp jpy 人民币 美金 港币 新台币 台币")?;
    Some((named(atoms, start, end)?, start))
}

impl Unit {
    /// A value in this unit, in the dimension's own.
    fn base(self, value: f64) -> f64 {
        (value - if self == FAHRENHEIT { 32.0 } else { 0.0 }) * self.size
    }

    /// Whether a value in this unit converts to one in the `other`. Each comes with what its last digit is worth.
    pub(super) fn converts(self, (value, step): (f64, f64), other: Self, (its_value, its_step): (f64, f64)) -> bool {
        let (own, theirs) = (self.base(value), other.base(its_value));
        let (largest, ratio) = (own.abs().max(theirs.abs()), self.size.max(other.size) / self.size.min(other.size));
        let allowed = match self.dimension {
            "data" => ROUNDING.0 * largest,
            _ if (ratio - ratio.round()).abs() < 1e-6
                && (self.dimension != "money" || ratio == 100.0 || ratio == 1.0) =>
            {
                1e-9 * largest
            }
            "money" => EXCHANGE * largest,
            "temperature" => 1.0,
            _ => {
                ((step * self.size).max(its_step * other.size) / 2.0).clamp(ROUNDING.0 * largest, ROUNDING.1 * largest)
            }
        };
        self.dimension == other.dimension && (own - theirs).abs() <= allowed
    }
}
