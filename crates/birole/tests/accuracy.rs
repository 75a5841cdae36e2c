//! Floors for the built-in model on everyday pairs that it never trained on, from raw text.
//!
//! Each lies a point or so under what was measured, which allows for the differences between CPUs' kernels.

use std::path::Path;

use birole::{Labeller, Options, Precision, ReadOptions, Record, Side, read};
use birole_score::{Scorer, Scores};

fn gold() -> Vec<Record> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/everyday-dev.jsonl");
    read(&path, None, &ReadOptions::default()).unwrap().map(|entry| entry.unwrap().record).collect()
}

fn assert_floors(precision: Precision) {
    let gold = gold();
    let raw = |side: &Side| Side::raw(&side.text);
    let mut records =
        Vec::from_iter(gold.iter().map(|it| Record::new(&it.id, raw(&it.source), it.target.as_ref().map(raw))));
    let mut options = Options::default();
    options.precision = precision;
    Labeller::new(options).unwrap().label_all(&mut records, |_| ()).unwrap();

    let (scorer, mut scores) = (Scorer { end_to_end: true, ..Scorer::default() }, Scores::default());
    gold.iter().zip(&records).for_each(|(gold, system)| scores += &scorer.score(gold, system));
    let [chinese, english] = &scores.sides;
    let figures = [
        ("Chinese roles", chinese.arguments(), 87.5),
        ("English roles", english.arguments(), 89.0),
        ("Chinese words", chinese.tokens, 96.0),
        ("English words", english.tokens, 99.0),
        ("predicate pairs", scores.pairs, 93.5),
        ("argument links", scores.links, 86.0),
    ];
    let report = figures.map(|(name, counts, floor)| format!("{name}: {:.1}, floor {floor}", counts.f1())).join("\n");
    println!("{report}");
    assert!(figures.iter().all(|(_, counts, floor)| counts.f1() >= *floor), "{report}");
}

#[test]
fn in_int8() {
    assert_floors(Precision::Int8);
}

#[test]
fn in_f32() {
    assert_floors(Precision::F32);
}
