//! Reads one number, in digits, in Chinese numerals or in English words.

use super::atoms::Atoms;

/// The everyday digits and those of cheques, each at its value.
const CHINESE_DIGITS: [&str; 10] = ["零〇", "一壹", "二两贰", "三叁仨", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖"];
const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen";
const ORDINALS: &str = "- first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "- - twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Clone, Debug, Default)]
pub(super) struct Numeral {
    pub(super) value: f64,
    /// The other end of a range that is spelt with two digits side by side, as 五六十 is.
    pub(super) up_to: Option<f64>,
    /// What else it may mean.
    pub(super) others: Vec<f64>,
    /// What its last digit is worth.
    pub(super) step: f64,
    /// The thousand or more that it ends in, or else 1.
    pub(super) scale: f64,
    /// The atom after it.
    pub(super) end: usize,
    pub(super) in_digits: bool,
    /// Whether it is seldom meant as a number, as `one`, 一 and 万 alone are.
    pub(super) is_loose: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Value(f64),
    Scale(f64),
}

pub(super) fn place(word: &str, list: &str) -> Option<f64> {
    list.split(' ').position(|other| other == word).map(|at| at as f64)
}

/// A run of digits as its value, and what its last digit is worth.
pub(super) fn digits(text: &str) -> Option<(f64, f64)> {
    let value = text.starts_with(|c: char| c.is_ascii_digit()).then(|| text.replace(',', "").parse().ok())??;
    Some((value, text.split_once('.').map_or(1.0, |(_, decimals)| 0.1_f64.powi(decimals.len() as i32))))
}

fn chinese_digit(text: &str) -> Option<f64> {
    CHINESE_DIGITS.iter().position(|forms| !text.is_empty() && forms.contains(text)).map(|at| at as f64)
}

fn chinese_scale(text: &str) -> Option<f64> {
    [("十拾", 1e1), ("百佰", 1e2), ("千仟", 1e3), ("万", 1e4), ("亿", 1e8)]
        .into_iter()
        .find_map(|(forms, scale)| (!text.is_empty() && forms.contains(text)).then_some(scale))
}

fn english_scale(text: &str) -> Option<f64> {
    [
        ("dozen", 12.0),
        ("hundred", 1e2),
        ("thousand", 1e3),
        ("million", 1e6),
        ("mln", 1e6),
        ("billion", 1e9),
        ("bn", 1e9),
        ("bln", 1e9),
        ("trillion", 1e12),
    ]
    .into_iter()
    .find_map(|(word, scale)| (word == text).then_some(scale))
}

/// A scale multiplies the value before it, and all the smaller terms before that. With neither it stands for itself.
fn value(parts: impl IntoIterator<Item = Part>) -> f64 {
    let (mut terms, mut pending) = (Vec::<f64>::new(), None);
    for part in parts {
        match part {
            Part::Value(value) => pending = Some(pending.unwrap_or(0.0) + value),
            Part::Scale(scale) => {
                let smaller: f64 = std::iter::from_fn(|| terms.pop_if(|term| *term < scale)).sum();
                let factor = smaller + pending.take().unwrap_or(0.0);
                terms.push(if factor == 0.0 { scale } else { factor * scale });
            }
        }
    }
    terms.iter().sum::<f64>() + pending.unwrap_or(0.0)
}

impl Numeral {
    fn new(parts: &[Part], step: f64, end: usize) -> Self {
        let scales =
            parts.iter().rev().map_while(|part| if let Part::Scale(scale) = part { Some(scale) } else { None });
        let scale: f64 = scales.clone().filter(|&&scale| scale >= 1e3).product();
        let value = value(parts.iter().copied());
        let is_loose =
            value <= 1.0 && step == 1.0 || parts.iter().all(|part| matches!(part, Part::Scale(scale) if *scale > 10.0));
        Self { value, step: step * scales.product::<f64>(), scale, end, is_loose, ..Self::default() }
    }

    /// The number that starts at `at`, if one does.
    pub(super) fn read(atoms: &Atoms, at: usize) -> Option<Self> {
        let Some(mut numeral) = chinese(atoms, at) else { return english(atoms, at) };
        if !numeral.in_digits || numeral.end != at + 1 {
            return Some(numeral);
        }
        while let Some(scale) = english_scale(atoms.text(atoms.past(numeral.end, "-"))) {
            (numeral.value, numeral.step, numeral.scale) =
                (numeral.value * scale, numeral.step * scale, numeral.scale * scale);
            numeral.end = atoms.past(numeral.end, "-") + 1;
        }
        // A letter may be a scale, or a unit or part of a name, so it stays to be read again.
        let letters = [("k", 1e3), ("m", 1e6), ("mn", 1e6), ("b", 1e9), ("t", 1e12), ("tn", 1e12), ("w", 1e4)];
        let scale = letters.into_iter().find(|(letter, _)| *letter == atoms.text(numeral.end));
        numeral.others.extend(scale.map(|(_, scale)| numeral.value * scale));
        Some(numeral)
    }
}

/// Chinese numerals, with digits among them or alone.
fn chinese(atoms: &Atoms, at: usize) -> Option<Numeral> {
    let (mut parts, mut end, mut step, mut after_digits) = (Vec::new(), at, 1.0, false);
    loop {
        let (text, is_next) = (atoms.text(end), end == at || atoms.is_joined(end));
        let is_open = !matches!(parts.last(), Some(&Part::Value(value)) if value > 0.0 || after_digits);
        let decimals = Vec::from_iter((end + 1..).map_while(|at| chinese_digit(atoms.text(at))));
        if let Some((value, own_step)) = digits(text).filter(|_| is_next && is_open) {
            parts.push(Part::Value(value));
            step = own_step;
        } else if let Some(digit) = chinese_digit(text).filter(|_| is_next && !after_digits) {
            parts.push(Part::Value(digit));
        } else if let Some(scale) =
            chinese_scale(text).filter(|_| end == at || atoms.after(end, "百分 千分之 千米 千克 千瓦").is_none())
        {
            parts.push(Part::Scale(scale));
        } else if text == "廿" && end == at {
            parts.extend([Part::Value(2.0), Part::Scale(10.0)]);
        } else if text == "点"
            && end > at
            && !decimals.is_empty()
            && atoms.after(end + 1 + decimals.len(), "十 分 刻").is_none()
        {
            step = 0.1_f64.powi(decimals.len() as i32);
            let fraction = decimals.iter().rev().fold(0.0, |sum, digit| (sum + digit) / 10.0);
            (parts, end) = (vec![Part::Value(value(parts) + fraction)], end + decimals.len());
        } else if !(end > at && atoms.after(end, "多万 多亿 余万 余亿 来万").is_some()) {
            break;
        }
        (after_digits, end) = (digits(text).is_some() || text == "点", end + 1);
    }
    let in_digits = digits(atoms.text(at)).is_some();
    let numeral = (end > at).then(|| evaluate(parts, step, end))?;
    Some(Numeral { in_digits, is_loose: numeral.is_loose && (!in_digits || numeral.value == 0.0), ..numeral })
}

fn evaluate(mut parts: Vec<Part>, step: f64, end: usize) -> Numeral {
    // The last unit may be left out: 两万五 is 25,000.
    if let [.., Part::Scale(scale @ 100.0..), Part::Value(1.0..=9.0)] = parts[..] {
        parts.extend([Part::Scale(1.0)]);
        let last = parts.len() - 2;
        parts[last] = Part::Value(value([parts[last]]) * scale / 10.0);
    }
    let plain: Option<Vec<f64>> =
        parts.iter().map(|part| if let Part::Value(value) = part { Some(*value) } else { None }).collect();
    let spelt = plain.map(|digits| digits.iter().fold(0.0, |sum, digit| sum * 10.0 + digit));
    let neighbours = parts
        .windows(2)
        .position(|two| matches!(two, [Part::Value(low @ 1.0..), Part::Value(high)] if high - low == 1.0));
    match (neighbours, spelt) {
        (Some(at), spelt) if spelt.is_none() || parts.len() == 2 => {
            let without = |nth: usize| [&parts[..nth], &parts[nth + 1..]].concat();
            let (up_to, others) = (Some(value(without(at))), Vec::from_iter(spelt));
            Numeral { up_to, others, ..Numeral::new(&without(at + 1), step, end) }
        }
        (_, Some(spelt)) => Numeral::new(&[Part::Value(spelt)], step, end),
        _ => Numeral::new(&parts, step, end),
    }
}

fn english(atoms: &Atoms, at: usize) -> Option<Numeral> {
    let (mut parts, mut end, mut step) = (Vec::new(), at, 1.0);
    loop {
        let after_scale = matches!(parts.last(), Some(Part::Scale(_)));
        let next = if end == at { at } else { atoms.past(end, if after_scale { "and -" } else { "-" }) };
        let text = atoms.text(next);
        let room = match parts.last() {
            Some(Part::Value(tens @ 20.0..)) if tens % 10.0 == 0.0 => 10.0,
            Some(Part::Value(_)) => 0.0,
            _ => 100.0,
        };
        let cardinal = place(text, SMALL).or(place(text, TENS).filter(|&tens| tens > 1.0).map(|tens| tens * 10.0));
        let decimals =
            Vec::from_iter((next + 1..).map_while(|at| place(atoms.text(at), SMALL).filter(|&it| it < 10.0)));
        if let Some(value) = cardinal.filter(|&value| value < room) {
            parts.push(Part::Value(value));
        } else if let Some(scale) = english_scale(text).filter(|_| atoms.text(end) != "and") {
            parts.push(Part::Scale(scale));
        } else if let Some(value) = ordinal(text).filter(|&value| value < room && !after_scale) {
            let mut numeral = Numeral::new(&[parts, vec![Part::Value(value)]].concat(), 1.0, next + 1);
            numeral.is_loose = numeral.value <= 2.0;
            return Some(numeral);
        } else if text == "a" && end == at && english_scale(atoms.text(at + 1)).is_some() {
            parts.push(Part::Value(1.0));
        } else if text == "point" && end > at && !decimals.is_empty() {
            step = 0.1_f64.powi(decimals.len() as i32);
            let fraction = decimals.iter().rev().fold(0.0, |sum, digit| (sum + digit) / 10.0);
            (parts, end) = (vec![Part::Value(value(parts) + fraction)], next + 1 + decimals.len());
            continue;
        } else if let Some(after) = atoms.after(end, "andahalf -and-a-half").filter(|_| end > at && !after_scale) {
            (parts, end, step) = (vec![Part::Value(value(parts) + 0.5)], after, 0.1);
            continue;
        } else {
            return (end > at).then(|| Numeral::new(&parts, step, end));
        }
        end = next + 1;
    }
}

pub(super) fn ordinal(word: &str) -> Option<f64> {
    place(word, ORDINALS).filter(|&value| value > 0.0)
}
