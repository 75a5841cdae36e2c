//! Trees in corpora, in records and in parsers' files.

use birole_formats::{Parses, read_trees};
use birole_record::Tree;

use super::*;

/// The tags, and then each phrase with its range or each head with its relation.
fn shown(tree: &Tree) -> String {
    let (tags, nodes): (_, Vec<_>) = match tree {
        Tree::Phrases { tags, phrases } => {
            (tags, phrases.iter().map(|p| format!("{}{:?}", p.label, p.tokens.indices())).collect())
        }
        Tree::Dependencies { tags, heads, relations } => {
            (tags, heads.iter().zip(relations).map(|(head, relation)| format!("{relation}:{head:?}")).collect())
        }
    };
    format!("{} | {}", tags.join(" "), nodes.join(" "))
}

fn parses(file: &str) -> Vec<Result<Parses, Error>> {
    read_trees(&Folder::new().file("a.trees", file), &ReadLimits::default()).unwrap().collect()
}

/// Each sentence as `line:words:number of trees`, or as the line of its error.
fn outline(file: &str) -> String {
    let sentence = |parses| match parses {
        Ok(Parses { place, words, trees, .. }) => format!("{}:{}:{}", place.line, words.concat(), trees.len()),
        Err(Error::Malformed { place, .. }) => format!("{}:error", place.line),
        Err(other) => panic!("{other}"),
    };
    parses(file).into_iter().map(sentence).collect::<Vec<_>>().join(" ")
}

const WE_RAN: &str = "PRP VBD | S0..2 NP0..1 VP1..2";

#[test]
fn gold_conll_gives_its_tree_in_both_layouts() {
    let release = "f 0 0 We PRP (TOP(S(NP-SBJ*) - -\nf 0 1 ran VBD (VP*))) - -\n";
    let read = records("a.gold_conll", release);
    assert_eq!(shown(&read[0].source.trees[0]), WE_RAN);
    assert_eq!(records("a.gold_conll", release.replace("- -", "- - - A * -")), read);
    assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &read)), read);
    assert_refused("a.gold_conll", release.replace(")))", "))"), 1, "never closed");
    assert_refused("a.gold_conll", release.replace(")))", "))))"), 2, "closes nothing");
}

#[test]
fn the_full_task_file_is_read_in_its_usual_orders() {
    for (we, ran, roleset) in [
        ("PRP (NP*) (S* (S1(S(NP*) (PER*) -", "VBD (VP*) *) (VP*))) * 02", Some("run.02")),
        ("PRP (NP*) (S* (S1(S(NP*) (PER*)", "VBD (VP*) *) (VP*))) *", None),
        ("* PRP (NP*) (S* (S(NP*) -", "* VBD (VP*) *) (VP*)) XX", None),
        ("NN (NP*) (S* PRP (S1(S(NP*) *", "NN (VP*) *) VBD (VP*))) *", None),
        ("PRP (S1(S(NP*) -", "VBD (VP*))) 02", Some("run.02")),
    ] {
        let side = &records("a.props", format!("We {we} - (A0*)\nran {ran} run (V*)\n"))[0].source;
        assert_eq!(side.trees.iter().map(shown).collect::<Vec<_>>(), [WE_RAN], "{we}");
        assert_eq!((frames(side), side.frames[0].roleset.as_deref()), (vec!["ran ARG0=We".into()], roleset));
        assert_eq!(side.tokens[1].xpos.as_deref(), Some("VBD"));
    }
    let chunks_and_clauses = "We PRP (NP*) (S* -\nran VBD (VP*) *) -\n";
    assert_eq!(records("a.props", chunks_and_clauses)[0].source.trees, []);
}

#[test]
fn what_is_no_tree_is_refused() {
    let side = |fields: &str| format!(r#"{{"source": {{"text": "a b c", {fields}}}}}"#);
    let phrases = |a, b| format!(r#""phrases": [{{"label": "X", "tokens": {a}}}, {{"label": "X", "tokens": {b}}}]"#);
    let heads = |heads| format!(r#""heads": {heads}, "relations": ["x", "x", "x"]"#);
    for (nodes, words) in [
        (phrases("[1, 3]", "[0, 2]"), "trees[0].phrases [0, 2] and [1, 3] cross"),
        (phrases("[0, 1]", "[1, 4]"), "phrases[1].tokens [1, 4] is not a range"),
        (heads("[null, 0]"), "heads has 2 items and the side 3 tokens"),
        (heads("[null, 0, 3]"), "heads[2] is not one of the 3"),
        (heads("[null, 2, 1]"), "heads[1] is part of a cycle"),
        (r#""heads": []"#.into(), "neither kind"),
    ] {
        let fields = format!(r#""tokens": ["a", "b", "c"], "trees": [{{"tags": ["X", "X", "X"], {nodes}}}]"#);
        assert_refused("a.jsonl", side(&fields), 1, words);
    }
    let tokens = r#""tokens": ["a", {"text": "b", "head": 2}, {"text": "c", "head": 1}]"#;
    assert_refused("a.jsonl", side(tokens), 1, "source.tokens[1].head is part of a cycle");
    assert_refused("a.conllu", "1\ta\t_\t_\t_\t_\t2\tx\t_\t_\n2\tb\t_\t_\t_\t_\t1\tx\t_\t_\n", 1, "cycle");
}

#[test]
fn treebank_trees_lose_their_root_traces_and_function_tags() {
    for root in ["", "TOP", "ROOT", "S1"] {
        let tree = format!("({root} (S\n  (NP-SBJ=2 (PRP We))\n  (VP (VBD ran)\n    (NP (NP (-NONE- *T*-1))))))\n");
        let [Ok(parses)] = &parses(&tree)[..] else { panic!("one sentence") };
        assert_eq!((parses.words.join(" "), shown(&parses.trees[0])), ("We ran".into(), WE_RAN.into()));
    }
}

#[test]
fn the_layout_is_told_by_content() {
    for (file, expected) in [
        ("(X a)\n(X a)\n(())\n(X -LRB-)\n", "1:a:1 2:a:1 3::0 4:(:1"),
        ("(X a)\n(X a)\n", "1:a:1 2:a:1"),
        ("(X a)\n(X b)\n\n(X c)\n(X c)\n\n", "1:a:1 2:b:1 4:c:1 5:c:1"),
        ("(S\n(X a)\n(X b))\n(S (X c)) (S (X d))", "1:ab:1 4:cd:1"),
        ("-1.5\t(X a)\n-2\t(Y a)\n-Infinity\t(())\n\n(())\n\n(X a)\n(Y a)", "1:a:2 5::0 7:a:2"),
        ("2\ts1\n-1.5\n(S1 (X a))\n-2\n(S1 (Y a))\n\n0\ts2\n\n1\ts3\n-3\n(S1 (X b))\n", "1:a:2 7::0 9:b:1"),
        ("1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n\n1\tb\t_\t_\t_\t_\t_\t_\t_\t_\n", "1:a:1 3:b:0"),
        ("", ""),
    ] {
        assert_eq!(outline(file), expected, "{file}");
    }
}

#[test]
fn a_faulty_tree_costs_its_own_sentence() {
    for (file, expected) in [
        (
            "(S (X a)\n(X b)\n(X c))\nd\n(NP e f)\n(S (X g) h)\n(X i)",
            "1:error 2:b:1 3:error 4:error 5:error 6:error 7:i:1",
        ),
        ("(X a)\n(X a))\n(Y a)\n\n(X b)\n\n", "2:error 5:b:1"),
        ("2\t1\n-1\n(X a)\n\n2\t2\n-1\n(X a)\n-2\n(X b)\n\n1\t3\n-1\n(X c)\n", "1:error 9:error 11:c:1"),
    ] {
        assert_eq!(outline(file), expected, "{file}");
    }
}

#[test]
fn no_depth_overflows_the_stack() {
    let (folder, mut limits) = (Folder::new(), ReadLimits::default());
    limits.max_tree_depth = usize::MAX;
    let file = folder.file("a.trees", format!("{}a{}", "(X ".repeat(200_000), ")".repeat(200_000)));
    assert_eq!(read_trees(&file, &limits).unwrap().next().unwrap().unwrap().words, ["a"]);
}
