//! Fractions, percentages in words, and discounts.

use super::{
    Meaning, Quantity,
    atoms::Atoms,
    numerals::{Numeral, digits, ordinal},
    units::{RATIO, Unit},
};

/// The share of a price that is taken off.
pub(super) const DISCOUNT: Unit = Unit { dimension: "discount", size: 1.0 };

/// A share, which a translation may give as a percentage that is rounded.
fn share(atoms: &Atoms, start: usize, end: usize, above: f64, below: f64) -> Option<Quantity> {
    let meanings = [RATIO, DISCOUNT].map(|unit| Meaning { value: above / below, step: 0.0, unit: Some(unit) });
    (below > 0.0).then(|| Quantity { parts: vec![above, below], ..Quantity::new(atoms, start, end, meanings.into()) })
}

/// `half`, `a third` and the like, which are often not meant as numbers.
pub(super) fn word(atoms: &Atoms, at: usize) -> Option<Quantity> {
    let (end, below) = match atoms.text(at) {
        "half" | "半" => (at + 1, 2.0),
        "a" => (at + 2, denominator(atoms.text(at + 1))?),
        _ => return None,
    };
    let mut quantity = share(atoms, at, end, 1.0, below)?;
    if let Some((units, _)) = super::units::after(atoms, atoms.past(end, "ofan ofa an a -")) {
        quantity.meanings.extend(units.iter().map(|&unit| Meaning::exactly(1.0 / below, Some(unit))));
    }
    if let Some(scale) = Numeral::read(atoms, end).filter(|it| it.scale > 1.0) {
        quantity.meanings.push(Meaning::exactly(scale.value / below, None));
        quantity.end = scale.end;
    }
    Some(Quantity { binds: false, ..quantity })
}

fn denominator(word: &str) -> Option<f64> {
    let word = word.strip_suffix('s').unwrap_or(word);
    if word == "quarter" { Some(4.0) } else { ordinal(word).filter(|&below| below > 2.0) }
}

/// A fraction or a discount that starts with `numeral`, which is at `at`.
pub(super) fn fraction(atoms: &Atoms, at: usize, numeral: &Numeral) -> Option<Quantity> {
    let (value, end) = (numeral.value, numeral.end);
    if let Some(above) = atoms.after(end, "分之").and_then(|after| Numeral::read(atoms, after)) {
        let mut quantity = share(atoms, at, above.end, above.value, value)?;
        if numeral.is_loose {
            // 百分之五 has no 100 in its translation, and may be a bare 5 in a range.
            quantity.parts.pop();
        }
        quantity.meanings.extend(above.up_to.map(|high| Meaning::exactly(high / value, Some(RATIO))));
        Some(quantity)
    } else if atoms.text(end) == "/" && atoms.text(end + 2) != "/" && atoms.before(at, "/").is_none() {
        share(atoms, at, end + 2, value, digits(atoms.text(end + 1))?.0)
    } else if atoms.text(end) == "折" && atoms.after(end, "折叠 折扣").is_none() {
        // 7折 is 70% of the price, and 85折 is 85%.
        let figure = numeral.others.first().copied().unwrap_or(value);
        let paid = figure / if figure < 10.0 { 10.0 } else { 100.0 };
        let meanings = [(1.0 - paid, DISCOUNT), (paid, RATIO)].map(|(value, unit)| Meaning::exactly(value, Some(unit)));
        Some(Quantity::new(atoms, at, end + 1, meanings.into()))
    } else {
        let last = atoms.past(end, "-");
        let below = denominator(atoms.text(last)).or((atoms.text(last) == "half").then_some(2.0))?;
        let mut quantity = share(atoms, at, last + 1, value, below).filter(|_| !numeral.in_digits && value < below)?;
        // `three quarters` may be those of a year.
        quantity.meanings.push(Meaning::exactly(value, None));
        Some(quantity)
    }
}

/// A plain percentage may be a share or a discount. The one at the atoms `start..end` is only a discount if English says so.
pub(super) fn with_discounts(atoms: &Atoms, start: usize, end: usize, meanings: &mut Vec<Meaning>) {
    let is_share = |meaning: &Meaning| meaning.unit.is_some_and(|unit| unit.dimension == RATIO.dimension);
    let shares = meanings.iter().filter(|it| is_share(it));
    let discounts = Vec::from_iter(
        shares.map(|it| Meaning { unit: it.unit.map(|unit| Unit { size: unit.size, ..DISCOUNT }), ..*it }),
    );
    if atoms.after(end, "off discount").or(atoms.before(start, "discountof discountedby")).is_some() {
        meanings.retain(|it| !is_share(it));
    }
    meanings.extend(discounts);
}
