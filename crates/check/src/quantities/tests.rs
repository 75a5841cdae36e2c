//! A value that is written in any style reads back, and translations agree just when they should.

use proptest::prelude::*;

use super::*;

fn read(text: &str) -> Vec<Quantity> {
    quantities(&Vec::from_iter(text.chars()))
}

/// Whether each quantity that binds, on either side, is on the other too. One at least must bind.
fn agree(source: &str, target: &str) -> bool {
    let (source, target) = (read(source), read(target));
    assert!(source.iter().chain(&target).any(|it| it.binds));
    [(&source, &target), (&target, &source)]
        .iter()
        .all(|(own, other)| own.iter().all(|it| !it.binds || it.is_among(other)))
}

fn chinese(value: u64, digits: &str, scales: [&str; 3]) -> String {
    let all = [(100_000_000, "亿"), (10_000, "万"), (1000, scales[2]), (100, scales[1]), (10, scales[0])];
    let Some((scale, name)) = all.into_iter().find(|(scale, _)| value >= *scale) else {
        return digits.chars().nth(value as usize).unwrap().into();
    };
    let (head, rest) = (chinese(value / scale, digits, scales), value % scale);
    match rest {
        0 => format!("{head}{name}"),
        _ => format!("{head}{name}{}{}", if rest * 10 < scale { "零" } else { "" }, chinese(rest, digits, scales)),
    }
}

fn everyday(value: u64) -> String {
    chinese(value, "零一二三四五六七八九", ["十", "百", "千"])
}

fn english(value: u64) -> String {
    let word = |list: &str, nth: u64| list.split(' ').nth(nth as usize).unwrap().to_string();
    let scales = [(1_000_000_000, "billion"), (1_000_000, "million"), (1000, "thousand"), (100, "hundred")];
    let (head, rest, joint) = match scales.into_iter().find(|(scale, _)| value >= *scale) {
        Some((scale, name)) => {
            (format!("{} {name}", english(value / scale)), value % scale, if scale == 100 { " and " } else { " " })
        }
        None if value >= 20 => {
            (word("- - twenty thirty forty fifty sixty seventy eighty ninety", value / 10), value % 10, "-")
        }
        None => {
            let small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
            return word(small, value);
        }
    };
    if rest == 0 { head } else { format!("{head}{joint}{}", english(rest)) }
}

fn with_commas(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{},{:03}", with_commas(value / 1000), value % 1000) }
}

/// Round values are as likely as any other, since they have the most styles.
fn values() -> impl Strategy<Value = u64> {
    (2_u64..100_000, 0_u32..5, 0_u32..7)
        .prop_map(|(digits, cut, zeros)| (digits / 10_u64.pow(cut)).max(2) * 10_u64.pow(zeros))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_whole_number_reads_back_from_each_style(value in values()) {
        let wide = String::from_iter(value.to_string().chars().filter_map(|c| char::from_u32(c as u32 + 0xfee0)));
        let styles = [
            value.to_string(),
            with_commas(value),
            wide,
            everyday(value),
            everyday(value).replace("二千", "两千").replace("零一十", "零十"),
            chinese(value, "零壹贰叁肆伍陆柒捌玖", ["拾", "佰", "仟"]),
            english(value),
            format!("{}万", value as f64 / 1e4),
            format!("{}多亿", value as f64 / 1e8),
            format!("{} million", value as f64 / 1e6),
        ];
        for text in styles {
            let found = read(&format!("共 {text} 名"));
            prop_assert!(found.len() == 1 && are_equal(found[0].meanings[0].value, value as f64), "{text}: {found:?}");
        }
    }

    #[test]
    fn a_percentage_agrees_with_itself_and_not_with_the_next(whole in 1_u64..200, tenths in 1_u64..9) {
        let source = format!("百分之{}点{}", everyday(whole), everyday(tenths));
        prop_assert!(agree(&source, &format!("{whole}.{tenths}%")), "{source}");
        prop_assert!(agree(&source, &format!("{} point {} per cent", english(whole), english(tenths))), "{source}");
        prop_assert!(!agree(&source, &format!("{whole}.{} percent", tenths + 1)), "{source}");
    }

    #[test]
    fn a_time_agrees_with_itself_and_not_with_the_next_minute(hour in 1_u64..12, minute in 1_u64..59) {
        let source = format!("下午{}点{}{}分", everyday(hour), if minute < 10 { "零" } else { "" }, everyday(minute));
        for (target, expected) in [
            (format!("{hour}:{minute:02} pm"), true),
            (format!("{}:{minute:02}", hour + 12), true),
            (format!("{hour}:{minute:02} a.m."), false),
            (format!("{hour}:{:02}", minute + 1), false),
        ] {
            prop_assert_eq!(agree(&source, &target), expected, "{} {}", source, target);
        }
    }
}

#[test]
fn a_right_translation_agrees_and_a_wrong_one_does_not() {
    for [source, right, wrong] in [
        ["150万人", "1.5m people", "15 million people"],
        ["三亿二千万", "three hundred twenty million", "32 million"],
        ["一九九七年", "in 1997", "in 1979"],
        ["两万五", "25,000", "20,005"],
        ["2万5", "25k", "2.5k"],
        ["三年半", "three and a half years", "3 years"],
        ["一个半小时", "90 minutes", "30 minutes"],
        ["两个半月", "2.5 months", "2.5 weeks"],
        ["1小时20分钟", "80 minutes", "120 minutes"],
        ["两点半", "half past two", "2:00"],
        ["七点三刻", "a quarter to eight", "7:15"],
        ["晚上8点", "20:00", "8 am"],
        ["五六十名", "fifty or sixty", "56"],
        ["3到5万", "30,000 to 50,000", "3,000 to 50,000"],
        ["万分之五", "0.05%", "0.5%"],
        ["三分之二", "two thirds", "three quarters"],
        ["三分之一", "33%", "30%"],
        ["七成", "70 percent", "7 percent"],
        ["打7折", "30% off", "70% off"],
        ["八五折", "a 15% discount", "a discount of 85%"],
        ["50亿美元", "$5B", "€5 billion"],
        ["40元", "RMB 40", "40 dollars"],
        ["700元", "about $100", "about $10"],
        ["5公里", "3.1 miles", "5 miles"],
        ["5千米", "5,000 metres", "5 metres"],
        ["10斤", "5 kg", "10 kg"],
        ["3英镑", "three pounds", "3 euros"],
        ["摄氏30度", "86°F", "30°F"],
        ["2020年5月3日", "May 3, 2020", "March 5, 2020"],
        ["2020年5月3日", "2020-05-03", "2020-05-04"],
        ["20世纪90年代", "the 1990s", "the 1980s"],
        ["21比15", "21:15", "21:16"],
    ] {
        assert!(agree(source, right), "{source} {right}: {:?} {:?}", read(source), read(right));
        assert!(!agree(source, wrong), "{source} {wrong}: {:?} {:?}", read(source), read(wrong));
    }
    assert_eq!(read("from 3-5, 2020").len(), 3);
}
