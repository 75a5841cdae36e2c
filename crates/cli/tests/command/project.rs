//! `project`, and the completions that name it.

use crate::common::{Folder, frames, records};

#[test]
fn given_roles_land_on_whole_phrases_in_either_direction() {
    let labelled = |text: &str, spans: [[usize; 2]; 3]| {
        let arguments = [("Agent", spans[0]), ("ARG1", spans[2])]
            .map(|(role, chars)| serde_json::json!({"role": role, "chars": chars}));
        serde_json::json!({"source": {"text": text, "frames": [{"predicate": {"chars": spans[1]}, "arguments": arguments}]}})
    };
    let (chinese, english) = ("法院驳回了他的上诉。", "The court rejected his appeal.");
    let given = format!(
        "{}\n{}\n",
        labelled(chinese, [[0, 2], [2, 4], [5, 9]]),
        labelled(english, [[0, 9], [10, 18], [19, 29]])
    );
    let folder = Folder::with(&[("a.jsonl", &given), ("a.txt", &format!("{english}\n{chinese}\n"))]);
    let projected = records(&folder.run("project a.jsonl a.txt"));
    let expected = ["驳回: [Agent 法院] [ARG1 他的上诉]", "rejected: [Agent The court] [ARG1 his appeal]"];
    for (nth, record) in projected.iter().enumerate() {
        assert_eq!([frames(&record["source"]), frames(&record["target"])], [[expected[nth]], [expected[1 - nth]]]);
        assert_eq!(record["pairs"][0]["links"].as_array().unwrap().len(), 2);
        assert!(record["target"]["frames"][0]["arguments"][0]["score"].as_f64() > Some(0.5));
    }
    folder.refused("project a.jsonl", &["a.jsonl:1", "translation"]);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::with(&[]).run(&format!("completions {shell}"));
        assert!(script.contains("project") && script.contains("keep-predicates"), "{shell}");
    }
}
