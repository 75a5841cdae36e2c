//! What a Rust program can rely on, beyond labels.

use std::{fs, path::Path};

use birole::{
    Combiner, Evaluation, Frame, Input, Job, Labeller, Merge, Options, OutputFormat, ReadLimits, ReadOptions, Record,
    Side, Span, TokenRange, Writer,
};

fn hand_built(spoil: impl Fn(&mut Record)) -> Record {
    let mut record = Record::new("1", Side::tokenized("They left ."), Some(Side::tokenized("他们 走 了")));
    record.source.frames.push(Frame::new(Span { tokens: TokenRange::new(1, 2), ..Span::default() }));
    spoil(&mut record);
    record
}

#[test]
fn an_invalid_record_is_refused_at_every_door() {
    let mut options = Options::default();
    options.keep_predicates = true;
    let labeller = Labeller::new(options).unwrap();
    let faults = [
        (hand_built(|it| it.source.frames[0].predicate.tokens = TokenRange::new(7, 8)), "source.frames[0].predicate"),
        (hand_built(|it| it.source.tokens[0].head = Some(9)), "source.tokens[0].head"),
        (hand_built(|it| it.word_links = Some(vec![(0, 3)])), "word_links[0]"),
    ];
    for (record, field) in faults {
        let input = Input::Records("mine".into(), vec![record.clone()]);
        let combiner = Combiner::new(Merge::Mean, None).unwrap();
        let combined = combiner.combine_inputs(&[(input.clone(), None)], ReadLimits::default()).unwrap().next();
        let done = |job| labeller.pipe(job, [record.clone()]).next().unwrap().unwrap().error.unwrap();
        let messages = [
            done(Job::Label),
            done(Job::Project),
            combined.unwrap().unwrap().record.error.unwrap(),
            Evaluation::default().run(&input, &input).unwrap_err().to_string(),
            Writer::new(Vec::new(), OutputFormat::Props).write(&record).unwrap_err().to_string(),
            serde_json::from_str::<Record>(&serde_json::to_string(&record).unwrap()).unwrap_err().to_string(),
        ];
        // Deserialising also holds a span's text and characters against its tokens, so it may find another fault first.
        assert!(messages[..5].iter().all(|message| message.contains(field)), "{messages:?}");
    }
    let sloppy = labeller.pipe(Job::Label, [hand_built(|_| ())]).next().unwrap().unwrap();
    assert_eq!((sloppy.error, sloppy.source.frames[0].arguments[0].span.text.as_str()), (None, "They"));
}

#[test]
fn a_record_survives_serde_and_a_file() {
    let record = Labeller::new(Options::default()).unwrap().label("他走了。", Some("He left.")).unwrap();
    assert_eq!(serde_json::from_value::<Record>(serde_json::to_value(&record).unwrap()).unwrap(), record);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jsonl.gz");
    birole::write(&path, None, None, [Ok(&record)]).unwrap();
    let read = || birole::read(&path, None, &ReadOptions::default()).unwrap().next().unwrap().unwrap().record;
    assert_eq!(read(), record);
    assert!(birole::write(&path, None, None, [Ok(hand_built(|it| it.word_links = Some(vec![(9, 9)])))]).is_err());
    assert_eq!((read(), fs::read_dir(folder.path()).unwrap().count()), (record, 1), "the old file is left");
}

#[test]
fn a_model_loads_from_bytes_and_only_the_parts_that_it_needs() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    let files = fs::read_dir(folder).unwrap().flatten().map(|it| (it.file_name(), fs::read(it.path()).unwrap()));
    let files = Vec::from_iter(files);
    let damaged = |name, bytes| if name == "trees.bin" { (name, &b"birole\n"[..]) } else { (name, bytes) };
    let files = Vec::from_iter(files.iter().map(|(name, bytes)| damaged(name.to_str().unwrap(), bytes)));
    let record = Labeller::from_bytes(&files, Options::default()).unwrap().label("Doctors help children.", None);
    assert_eq!(record.unwrap().source.frames[0].arguments.len(), 2);

    let with_trees = serde_json::from_str(r#"{"views": "maxent"}"#).unwrap();
    assert!(Labeller::from_bytes(&files, with_trees).err().unwrap().to_string().starts_with("trees.bin"));
}

#[test]
#[allow(deprecated)]
fn the_released_names_still_work() {
    let mut tuning = birole::Tuning::default();
    (tuning.mix, tuning.intake) = (birole::Mix::default(), birole::Intake::default());
    let mut conveyor = birole::Conveyor::new(None);
    conveyor.push(move || tuning.mix.trees);
    assert_eq!(conveyor.pop(), Some(Options::default().mix.trees));
}
