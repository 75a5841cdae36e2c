//! Edits, and the file that keeps them.

use std::{fs, path::Path};

use birole_record::{Lexicon, Record};
use birole_review::{Error, Review, Shown};
use serde_json::{Value, json};

fn corpus() -> Vec<Record> {
    let side = |text: &str, score: f32| {
        let argument = |role, at: usize| json!({"role": role, "tokens": [at, at + 1], "score": score});
        let frame = json!({"predicate": {"tokens": [1, 2]}, "arguments": [argument("ARG0", 0), argument("ARG1", 3)]});
        json!({"text": text, "tokens": Vec::from_iter(text.split(' ')), "frames": [frame]})
    };
    let pairs = json!([{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}, {"source": 1, "target": 1}]}]);
    let record = |id, score| json!({"id": id, "source": side("猫 追 小 鼠", 1.0), "target": side("Cats chase small mice", score), "pairs": pairs, "review": "mine"});
    [record("sure", 0.9), record("unsure", 0.4), json!({"id": "failed", "source": "", "error": "bad"})]
        .map(|it| serde_json::from_value(it).unwrap())
        .into()
}

fn open(path: &Path) -> Result<Review, Error> {
    Review::open(corpus().into_iter().map(Ok), path)
}

fn edit(review: &mut Review, edit: Value) -> Result<Shown, Error> {
    review.edit(0, review.show(0)?.revision, serde_json::from_value(edit).unwrap(), &Lexicon::default())
}

/// The target's arguments, and the links.
fn outline(Shown { record, .. }: &Shown) -> String {
    let arguments = record.target.iter().flat_map(|side| &side.frames).flat_map(|frame| &frame.arguments);
    let links =
        record.pairs.iter().flatten().flat_map(|pair| &pair.links).map(|it| format!("{}-{}", it.source, it.target));
    Vec::from_iter(arguments.map(|it| format!("{}={}", it.role, it.span.text)).chain(links)).join(" ")
}

#[test]
fn links_follow_their_arguments_through_every_edit_and_its_undoing() {
    let folder = tempfile::tempdir().unwrap();
    let mut review = open(&folder.path().join("a.jsonl")).unwrap();
    let first = review.show(0).unwrap();
    assert_eq!((first.record.id.as_str(), first.total), ("unsure", 2));
    let steps = [
        (
            json!({"action": "add_argument", "side": 1, "frame": 0, "role": "AM-MNR", "tokens": [2, 3]}),
            "ARG0=Cats ARGM-MNR=small ARG1=mice 0-0 1-2",
        ),
        (json!({"action": "remove_argument", "side": 1, "frame": 0, "argument": 1}), "ARG0=Cats ARG1=mice 0-0 1-1"),
        (
            json!({"action": "set_span", "side": 1, "frame": 0, "argument": 1, "tokens": [2, 4]}),
            "ARG0=Cats ARG1=small mice 0-0 1-1",
        ),
        (
            json!({"action": "set_role", "side": 1, "frame": 0, "argument": 0, "role": "Hunter"}),
            "Hunter=Cats ARG1=small mice 0-0 1-1",
        ),
        (json!({"action": "add_predicate", "side": 1, "tokens": [0, 1]}), "Hunter=Cats ARG1=small mice 0-0 1-1"),
        (
            json!({"action": "set_link", "frames": [0, 1], "arguments": [0, 0], "linked": false}),
            "Hunter=Cats ARG1=small mice 1-1",
        ),
        (json!({"action": "remove_predicate", "side": 0, "frame": 0}), "Hunter=Cats ARG1=small mice"),
    ];
    for (change, expected) in &steps {
        assert_eq!(outline(&edit(&mut review, change.clone()).unwrap()), *expected);
    }
    let undone = steps.iter().map(|_| edit(&mut review, json!({"action": "undo"})).unwrap()).last().unwrap();
    assert_eq!(
        (&undone.record.target, &undone.record.pairs, undone.can_undo),
        (&first.record.target, &first.record.pairs, false)
    );
}

#[test]
fn an_edit_that_does_not_fit_or_is_stale_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, lexicon) = (folder.path().join("a.jsonl"), Lexicon::default());
    let mut review = open(&path).unwrap();
    for change in [
        json!({"action": "set_span", "side": 1, "frame": 0, "argument": 0, "tokens": [0, 2]}),
        json!({"action": "add_argument", "side": 2, "frame": 0, "role": "A2", "tokens": [2, 3]}),
        json!({"action": "add_predicate", "side": 0, "tokens": [3, 9]}),
        json!({"action": "set_link", "frames": [0, 0], "arguments": [0, 7], "linked": true}),
        json!({"action": "set_roleset", "side": 1, "frame": 0, "roleset": "chase"}),
        json!({"action": "undo"}),
    ] {
        assert!(matches!(edit(&mut review, change), Err(Error::Unfit(_))));
    }
    assert!(!path.exists());
    let mark = || serde_json::from_value(json!({"action": "review", "reviewed": true})).unwrap();
    review.edit(0, 0, mark(), &lexicon).unwrap();
    assert!(matches!(review.edit(0, 0, mark(), &lexicon), Err(Error::Conflict(_))));
    fs::write(&path, "changed by another program").unwrap();
    assert!(matches!(review.edit(1, 0, mark(), &lexicon), Err(Error::Conflict(_))));
    assert!(!review.show(1).unwrap().reviewed);
}

#[test]
fn the_work_goes_on_where_it_was_left_and_only_on_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.jsonl");
    let mut review = open(&path).unwrap();
    edit(&mut review, json!({"action": "remove_argument", "side": 1, "frame": 0, "argument": 0})).unwrap();
    edit(&mut review, json!({"action": "review", "reviewed": true})).unwrap();
    assert!(open(&path).is_err_and(|error| error.to_string().contains("another server")));
    drop(review);

    let review = open(&path).unwrap();
    let shown = review.show(0).unwrap();
    assert_eq!(
        (review.start(), outline(&shown).as_str(), &shown.record.extra["review_"]),
        (1, "ARG1=mice 1-0", &"mine".into())
    );
    drop(review);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Cats", "Dogs")).unwrap();
    assert!(open(&path).is_err_and(|error| error.to_string().contains("a.jsonl:1: this is no correction")));
}
