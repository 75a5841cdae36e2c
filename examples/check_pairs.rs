//! Checks two translations, with options that come as JSON, as they would to a server.
//!
//! `cargo run --release --example check_pairs`

use birole::{Labeller, Options, Record};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let options: Options = serde_json::from_str(r#"{"langs": ["zh", "en"]}"#)?;
    let mut records: Vec<Record> = serde_json::from_str(
        r#"[{"source": "法院驳回了上诉。", "target": "The court rejected the appeal."},
            {"source": "法院驳回了上诉。", "target": "The court did not reject the appeal."}]"#,
    )?;
    Labeller::new(options)?.check_all(&mut records, |_| ())?;
    for check in records.iter().flat_map(|record| &record.check) {
        let findings = Vec::from_iter(check.findings.iter().map(|finding| (finding.kind, &finding.target.text)));
        println!("{:.2} {findings:?}", check.score);
    }
    Ok(())
}
