//! Floors for the built-in models on everyday pairs that they never trained on, from raw text.
//!
//! Each lies a point or so under what was measured, which allows for the differences between CPUs' kernels.

use std::path::Path;

use birole::{Labeller, Options, Precision, ReadOptions, Record, Side, read};
use birole_score::{Scorer, Scores};

fn gold() -> Vec<Record> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/everyday-dev.jsonl");
    read(&path, None, &ReadOptions::default()).unwrap().map(|entry| entry.unwrap().record).collect()
}

/// The floors of the figures below, in their order.
const BASE: [f64; 6] = [87.5, 89.0, 96.0, 99.0, 93.5, 86.0];
const SMALL: [f64; 6] = [87.0, 88.5, 96.0, 99.0, 92.5, 86.0];

fn assert_floors(model: &str, precision: Precision, floors: [f64; 6]) {
    let gold = gold();
    let raw = |side: &Side| Side::raw(&side.text);
    let mut records =
        Vec::from_iter(gold.iter().map(|it| Record::new(&it.id, raw(&it.source), it.target.as_ref().map(raw))));
    let mut options = Options::default();
    (options.model, options.precision) = (Some(model.into()), precision);
    Labeller::new(options).unwrap().label_all(&mut records, |_| ()).unwrap();

    let (scorer, mut scores) = (Scorer { end_to_end: true, ..Scorer::default() }, Scores::default());
    gold.iter().zip(&records).for_each(|(gold, system)| scores += &scorer.score(gold, system));
    let [chinese, english] = &scores.sides;
    let figures = [
        ("Chinese roles", chinese.arguments()),
        ("English roles", english.arguments()),
        ("Chinese words", chinese.tokens),
        ("English words", english.tokens),
        ("predicate pairs", scores.pairs),
        ("argument links", scores.links),
    ];
    let figures =
        Vec::from_iter(figures.into_iter().zip(floors).map(|((name, counts), floor)| (name, counts.f1(), floor)));
    println!("{figures:.1?}");
    assert!(figures.iter().all(|(_, f1, floor)| f1 >= floor), "{figures:.1?}");
}

#[test]
fn in_int8() {
    assert_floors("base", Precision::Int8, BASE);
    assert_floors("small", Precision::Int8, SMALL);
}

#[test]
fn in_f32() {
    assert_floors("base", Precision::F32, BASE);
    assert_floors("small", Precision::F32, SMALL);
}
