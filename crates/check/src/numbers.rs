//! Numbers that differ, in digits or in words: 150万 is "1.5 million", and 七月 is "July".

use birole_record::{CharRange, Finding, FindingKind::NumberChanged, Side, TokenRange};

use super::pair::{Pair, is_among};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen";
const TENS: &str = "- - twenty thirty forty fifty sixty seventy eighty ninety";
/// Words that stand for their position in a list, from 1, as months do. They can match a number, but need no match
/// themselves.
const LOOSE: [&str; 5] = [
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sept oct nov dec",
    "a both triple quarter - - - - - decade - dozen",
    "once twice - - - - - - - decades",
];
const CHINESE_DIGITS: &str = "零一二三四五六七八九";

struct Number {
    chars: CharRange,
    /// Its value, and others that a sound translation may give for it.
    values: Vec<f64>,
    /// Whether the other side must have it too.
    binds: bool,
    in_digits: bool,
}

enum Part {
    Value(f64),
    Scale(f64),
}

fn place(word: &str, list: &str) -> Option<f64> {
    list.split(' ').position(|other| other == word).map(|at| at as f64)
}

fn part(text: &str) -> Option<Part> {
    let scale = match text {
        "十" => 1e1,
        "百" | "hundred" => 1e2,
        "千" | "thousand" | "k" => 1e3,
        "万" | "萬" => 1e4,
        "million" | "m" | "mn" => 1e6,
        "亿" | "億" => 1e8,
        "billion" | "bn" => 1e9,
        "trillion" => 1e12,
        "两" | "兩" => return Some(Part::Value(2.0)),
        "〇" => return Some(Part::Value(0.0)),
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => {
            return text.replace(',', "").parse().ok().map(Part::Value);
        }
        _ => {
            let chinese = CHINESE_DIGITS.chars().position(|digit| text.chars().eq([digit])).map(|at| at as f64);
            return chinese.or(place(text, SMALL)).or(place(text, TENS).map(|tens| tens * 10.0)).map(Part::Value);
        }
    };
    Some(Part::Scale(scale))
}

/// The text's runs of digits, runs of Latin letters, and other characters, without the spaces and hyphens between.
fn atoms(text: &str) -> Vec<(String, CharRange)> {
    let narrow =
        |c: char| if ('０'..='９').contains(&c) { (b'0' + (c as u32 - '０' as u32) as u8).into() } else { c };
    let chars = Vec::from_iter(text.chars().map(|c| narrow(c).to_ascii_lowercase()));
    let digits_at = |at: usize| chars.iter().skip(at).take_while(|c| c.is_ascii_digit()).count();
    let (mut atoms, mut start) = (Vec::new(), 0);
    while let Some(&first) = chars.get(start) {
        let continues = |at: usize| match chars[at] {
            '.' => first.is_ascii_digit() && digits_at(at + 1) > 0,
            ',' => first.is_ascii_digit() && digits_at(at + 1) == 3,
            c => first.is_ascii_digit() && c.is_ascii_digit() || first.is_ascii_alphabetic() && c.is_ascii_alphabetic(),
        };
        let end = (start + 1..chars.len()).find(|&at| !continues(at)).unwrap_or(chars.len());
        if !first.is_whitespace() && first != '-' {
            atoms.push((chars[start..end].iter().collect(), CharRange::new(start, end)));
        }
        start = end;
    }
    atoms
}

fn value(parts: &[Part]) -> f64 {
    let mut terms: Vec<f64> = Vec::new();
    for part in parts {
        match *part {
            Part::Value(value) => terms.push(value),
            // A scale multiplies all the smaller terms before it, or at least the last.
            Part::Scale(scale) => {
                let last = terms.pop().unwrap_or(1.0);
                let smaller: f64 = std::iter::from_fn(|| terms.pop_if(|term| *term < scale)).sum();
                terms.push((last + smaller) * scale);
            }
        }
    }
    terms.iter().sum()
}

fn numbers(text: &str) -> Vec<Number> {
    let atoms = atoms(text);
    let is_digits = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let joined = |(a, _): &(String, _), (b, _): &(String, _)| match (part(a), part(b)) {
        (Some(Part::Value(tens)), Some(Part::Value(ones))) => {
            !is_digits(a) && !is_digits(b) && (!a.is_ascii() || tens >= 20.0 && ones < 10.0)
        }
        (Some(Part::Scale(_)), Some(Part::Value(_))) => !(a.is_ascii() && is_digits(b)),
        (a, b) => a.is_some() && b.is_some(),
    };
    let numbers = atoms.chunk_by(joined).filter_map(|run| {
        let (first, chars) = (run[0].0.as_str(), CharRange::new(run[0].1.start, run[run.len() - 1].1.end));
        let Some(parts) = run.iter().map(|(text, _)| part(text)).collect::<Option<Vec<_>>>() else {
            let values = Vec::from_iter(LOOSE.iter().filter_map(|list| Some(place(first, list)? + 1.0)));
            return (!values.is_empty()).then_some(Number { chars, values, binds: false, in_digits: false });
        };
        let plain = || parts.iter().filter_map(|part| if let Part::Value(value) = part { Some(*value) } else { None });
        let (whole, in_digits) = (value(&parts), is_digits(first));
        let mut values = vec![whole];
        if plain().count() == parts.len() {
            // A year that is spelt digit by digit, two numbers side by side, and the hours of the two clocks.
            values.extend(plain().chain([plain().fold(0.0, |sum, digit| sum * 10.0 + digit)]));
            values.extend((13.0..=24.0).contains(&whole).then_some(whole - 12.0).filter(|_| is_time(text, chars)));
        }
        if (1000.0..2100.0).contains(&whole) && text.chars().nth(chars.end) == Some('s') {
            // The 1990s are the 90s of the 20th century.
            values.extend([whole % 100.0, (whole / 100.0).floor() + 1.0]);
        }
        let binds = in_digits || whole > 1.0 && plain().count() > 0 && !is_among(first, "m k");
        Some(Number { chars, values, binds: binds && whole > 0.0, in_digits })
    });
    numbers.collect()
}

fn is_time(text: &str, chars: CharRange) -> bool {
    text.chars().skip(chars.end).find(|c| *c != ' ').is_some_and(|next| ":：时時点點".contains(next))
}

fn tokens(side: &Side, chars: CharRange) -> TokenRange {
    let start = side.tokens.partition_point(|token| token.chars.end <= chars.start);
    TokenRange::new(start, side.tokens.partition_point(|token| token.chars.start < chars.end))
}

pub(super) fn findings(pair: &Pair<'_>) -> Vec<Finding> {
    let all = pair.sides.map(|side| numbers(&side.text));
    let agree =
        |a: &Number, b: &Number| a.values.iter().any(|a| b.values.iter().any(|b| (a - b).abs() <= 1e-9 * a.abs()));
    let [sources, mut targets] = [0, 1].map(|side| {
        let lone = all[side].iter().filter(|own| own.binds && !all[1 - side].iter().any(|other| agree(own, other)));
        Vec::from_iter(lone.map(|number| (tokens(pair.sides[side], number.chars), number.in_digits)))
    });
    let (mut findings, mut left) = (Vec::new(), Vec::new());
    for (own, in_digits) in sources {
        let place = pair.counterpart(0, own).start;
        let rivals = targets
            .iter()
            .enumerate()
            .filter(|(_, (other, digits))| in_digits && *digits || other.start.abs_diff(place) <= 1);
        match rivals.min_by_key(|(_, (other, _))| other.start.abs_diff(place)).map(|(at, _)| at) {
            Some(at) => findings.push(pair.finding(NumberChanged, true, 0, own, targets.remove(at).0)),
            None => left.push((own, in_digits)),
        }
    }
    for (side, lone) in [left, targets].into_iter().enumerate() {
        let lone = lone.into_iter().filter(|(_, in_digits)| *in_digits);
        findings
            .extend(lone.map(|(own, _)| pair.finding(NumberChanged, false, side, own, pair.counterpart(side, own))));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_one_value_however_it_is_written() {
        for (texts, expected) in [
            (&["150万人", "1.5 million", "$1,500,000.", "一百五十万", "1.5m"][..], 1_500_000.0),
            (&["twenty-three", "二十三", "２３"], 23.0),
            (&["三亿二千万", "320 million", "3.2亿", "three hundred twenty million"], 320_000_000.0),
        ] {
            for text in texts {
                assert_eq!(Vec::from_iter(numbers(text).iter().map(|it| it.values[0].round())), [expected], "{text}");
            }
        }
        assert!(numbers("一九九七年")[0].values.contains(&1997.0));
        assert_eq!(numbers("from 3-5, 2020").len(), 3);
    }
}
