//! Adds to a report how far the system leads another output, and whether chance could explain it.

use birole_score::{Bootstrap, Counts, Difference, WordLinkCounts};
use serde_json::{Value, json};

use super::{Report, SIDES, role_report::Shown};

/// One record's counts in the system's output and in the other.
type Both<T> = [T; 2];

/// A row for each side, and for the mean of two. The top level of the JSON holds the last of these.
pub fn roles(
    report: &mut Report,
    bootstrap: &Bootstrap,
    other: &str,
    by_record: Both<Vec<[Counts; 2]>>,
    shown: &[Shown],
) {
    let records = begin(report, bootstrap, other, by_record);
    let mut add = |title: &str, key: &str, sides: &[Shown]| {
        let mean_f1 = |set: &[&Both<[Counts; 2]>], output: usize| {
            let f1 = |shown: &Shown| set.iter().map(|record| record[output][shown.side]).sum::<Counts>().f1();
            sides.iter().map(f1).sum::<f64>() / sides.len() as f64
        };
        report.json["bootstrap"][key] = compare(report, bootstrap, title, &records, mean_f1);
    };
    for side in shown {
        add(&side.title(), SIDES[side.side], std::slice::from_ref(side));
    }
    if shown.len() == 2 {
        add("Mean", "mean", shown);
    }
}

pub fn word_links(report: &mut Report, bootstrap: &Bootstrap, other: &str, by_record: Both<Vec<WordLinkCounts>>) {
    let records = begin(report, bootstrap, other, by_record);
    let f1 = |set: &[&Both<WordLinkCounts>], output: usize| {
        set.iter().map(|record| record[output]).sum::<WordLinkCounts>().f1()
    };
    compare(report, bootstrap, "Word links", &records, f1);
}

/// Writes the heading, and puts each record's two counts side by side.
fn begin<T>(report: &mut Report, bootstrap: &Bootstrap, other: &str, [ours, theirs]: Both<Vec<T>>) -> Vec<Both<T>> {
    let (records, samples, seed) = (ours.len(), bootstrap.samples, bootstrap.seed);
    report.text += &format!(
        "\n== against {other} ==\nPaired bootstrap: {records} records, {samples} samples, seed {seed}\n\n\
         {:19}F1   other   diff.       95% interval       p\n",
        ""
    );
    report.json["bootstrap"] = json!({"against": other, "records": records, "samples": samples, "seed": seed});
    ours.into_iter().zip(theirs).map(Both::from).collect()
}

/// Writes one row, and returns its JSON. `f1` scores a set of records in output 0, the system, or 1.
fn compare<T>(
    report: &mut Report,
    bootstrap: &Bootstrap,
    title: &str,
    records: &[Both<T>],
    f1: impl Fn(&[&Both<T>], usize) -> f64,
) -> Value {
    let Difference { observed, interval: [low, high], p } = bootstrap.compare(records, |set| f1(set, 0) - f1(set, 1));
    let [ours, theirs] = [0, 1].map(|output| f1(&records.iter().collect::<Vec<_>>(), output));
    let interval = format!("{low:+.2} to {high:+.2}");
    report.text += &format!("{title:>13}{ours:8.2}{theirs:8.2}{observed:+8.2} {interval:>18}{p:8.4}\n");
    let figures = [
        ("f1", ours.into()),
        ("other_f1", theirs.into()),
        ("difference", observed.into()),
        ("interval", json!([low, high])),
        ("p", p.into()),
    ];
    for (key, figure) in &figures {
        report.json["bootstrap"][key] = figure.clone();
    }
    figures.into_iter().collect()
}
