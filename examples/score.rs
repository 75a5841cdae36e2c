//! Labels the sentences of a gold file afresh, and scores the result.
//!
//! `cargo run --release --example score corpus/everyday-questions/dev.jsonl`

use std::path::PathBuf;

use birole::{Evaluation, Input, Labeller, Options, ReadOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gold = PathBuf::from(std::env::args_os().nth(1).ok_or("name a labelled file")?);
    let entries = birole::read(&gold, None, &ReadOptions::default())?;
    let mut records = entries.map(|entry| entry.map(|it| it.record)).collect::<Result<Vec<_>, _>>()?;

    let mut options = Options::default();
    options.keep_predicates = true;
    Labeller::new(options)?.label_all(&mut records, |_| ())?;

    let report = Evaluation::default().run(&Input::File(gold), &Input::Records("ours".into(), records))?;
    println!("F1 {:.1}", report.json["f1"].as_f64().unwrap_or_default());
    Ok(())
}
