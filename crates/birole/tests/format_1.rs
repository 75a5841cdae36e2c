//! A model of format 1 must load, label and learn in every release.
//!
//! The fixture was written by the release that has format 1, with its networks' sizes cut down, from made-up sentences
//! of six nouns and three verbs. Never write it again with later code.

use std::path::{Path, PathBuf};

use birole::{Labeller, Options, Record, Tuning, View};

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1")
}

fn label(model: &Path, views: &[View]) -> Record {
    let mut options = Options::default();
    (options.model, options.mix.views) = (Some(model.into()), views.iter().copied().collect());
    Labeller::new(options).unwrap().label("医生帮助孩子。", Some("Doctors help children.")).unwrap()
}

#[test]
fn every_part_of_it_labels() {
    for views in [&[View::Span][..], &[View::MaxEnt, View::Winnow]] {
        let record = label(&fixture(), views);
        let arguments = record.sides().flat_map(|side| &side.frames).flat_map(|frame| &frame.arguments);
        let arguments = Vec::from_iter(arguments.map(|it| format!("{} {}", it.role, it.span.text)));
        assert_eq!(arguments, ["ARG0 医生", "ARG1 孩子", "ARG0 Doctors", "ARG1 children"]);
        assert_eq!(record.target.unwrap().frames[0].arguments[1].meaning.as_deref(), Some("other party"));
        assert_eq!(record.pairs.unwrap()[0].links.len(), 2);
    }
}

#[test]
fn it_is_written_in_the_current_format_without_loss() {
    let (folder, before) = (tempfile::tempdir().unwrap(), label(&fixture(), &[View::Span]));
    let gold = folder.path().join("gold.jsonl");
    std::fs::write(&gold, serde_json::to_string(&before).unwrap()).unwrap();
    let mut tuning = Tuning::default();
    (tuning.model, tuning.starts, tuning.mix.views) = (Some(fixture()), 1, [View::Winnow].into());
    tuning.run(&gold, None, folder.path()).unwrap();
    assert_eq!(label(folder.path(), &[View::Span]), before);
}
