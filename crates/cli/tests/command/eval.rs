//! `birole eval`.

use std::process::Output;

use serde_json::{Value, json};

use crate::common::{Folder, failure};

/// Runs in a folder that holds `files`; one named `-` is standard input.
fn eval(files: &[(&str, &str)], args: &str) -> Output {
    let folder = Folder::with(files);
    let input = files.iter().find(|(name, _)| *name == "-").map_or("", |(_, content)| content);
    folder.command(&format!("eval {args}")).write_stdin(input).output().unwrap()
}

fn table(files: &[(&str, &str)], args: &str) -> String {
    let output = eval(files, args);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn scores(files: &[(&str, &str)], args: &str) -> Value {
    serde_json::from_str(&table(files, &format!("{args} --json"))).unwrap()
}

#[track_caller]
fn refused(files: &[(&str, &str)], args: &str, phrases: &[&str]) {
    assert_eq!(failure(eval(files, args), phrases), "");
}

fn counts(scores: &Value) -> [u64; 3] {
    ["correct", "excess", "missed"].map(|key| scores[key].as_u64().unwrap())
}

/// A side whose tokens are parted by spaces, and whose frames are written `V:1-2 A0:0-1`, the predicate first.
fn side(lang: &str, text: &str, frames: &[&str]) -> Value {
    let piece = |written: &str| {
        let (role, range) = written.split_once(':').unwrap();
        json!({"role": role, "tokens": range.split('-').map(|at| at.parse().unwrap()).collect::<Vec<usize>>()})
    };
    let frame = |written: &&str| {
        let pieces: Vec<_> = written.split(' ').map(piece).collect();
        json!({"predicate": {"tokens": pieces[0]["tokens"]}, "arguments": pieces[1..]})
    };
    let (tokens, frames): (Vec<_>, Vec<_>) = (text.split(' ').collect(), frames.iter().map(frame).collect());
    json!({"lang": lang, "text": if lang == "zh" { tokens.concat() } else { text.into() }, "tokens": tokens, "frames": frames})
}

fn single(side: Value) -> String {
    format!("{}\n", json!({"source": side}))
}

/// "She left to get water", then "Birds sing".
const GOLD_PROPS: &str = "- (A0*) (A0*)\nleave (V*) *\n- (AM-PRP* *\nget * (V*)\n- *) (A1*)\n\n- (A0*)\nsing (V*)\n";

#[test]
fn the_table_is_that_of_conll_2005() {
    let system = "- (A0*) (A0*)\nleave (V*) *\n- (A1* *\nget * (V*)\n- *) (A1*)\n\n\n\n- (A0*)\nsung (V*)\n";
    // "leave" has A1 for AM-PRP, "get" is perfect, and "sung" is another lemma, so "sing" misses its A0 and V.
    // P = 3/4, R = 3/5, F1 = 2 * 3 / (4 + 5).
    let expected = "\
Number of Sentences    :           2
Number of Propositions :           3
Percentage of perfect props :  33.33

              corr.  excess  missed    prec.    rec.      F1
------------------------------------------------------------
   Overall        3       1       2    75.00   60.00   66.67
----------
        A0        2       0       1   100.00   66.67   80.00
        A1        1       1       0    50.00  100.00   66.67
    AM-PRP        0       0       1     0.00    0.00    0.00
------------------------------------------------------------
         V        2       0       1   100.00   66.67   80.00
------------------------------------------------------------
";
    assert_eq!(table(&[("g.props", GOLD_PROPS), ("s.props", system)], "g.props s.props"), expected);
    assert_eq!(table(&[("g.txt", GOLD_PROPS), ("-", system)], "g.txt - --from props"), expected);
    refused(&[("g.txt", GOLD_PROPS), ("s.txt", system)], "g.txt s.txt", &["g.txt:1", "--from"]);
}

#[test]
fn props_without_words_score_records() {
    let system = single(side("en", "She left to get water", &["V:1-2 A0:0-1 AM-ADV:2-5", "V:4-5 A0:0-1"]))
        + &single(side("en", "Birds sing", &["V:1-2 A0:0-1"]));
    let files = [("g.props", GOLD_PROPS), ("-", &system)];
    // Right: the A0 of "left" and "sing". Excess: AM-ADV. Missed: AM-PRP and both of "get". "water" is false.
    assert_eq!(counts(&scores(&files, "g.props -")), [2, 1, 3]);
    assert_eq!(counts(&scores(&files, "g.props - --end-to-end")), [2, 2, 3]);
    assert_eq!(counts(&scores(&files, "g.props - --merge-modifiers")), [3, 0, 2]);
    assert_eq!(counts(&scores(&files, "g.props - --roles A0,ARG1")), [2, 0, 2]);
}

#[test]
fn other_tokens_need_end_to_end() {
    let gold = "f 0 0 市长 NN * - - (ARG0*)\nf 0 1 辞职 VV * 辞职 辞职.01 (V*)\nf 0 2 了 AS * - - *\n";
    let mut system = side("zh", "市 长 辞职了", &["V:2-3 A0:0-2"]);
    system["frames"][0]["roleset"] = "辞职.01".into();
    let files = [("g.gold_conll", gold), ("s.jsonl", &single(system))];
    refused(&files, "g.gold_conll s.jsonl", &["s.jsonl:1", "\"市\"", "g.gold_conll:1", "--end-to-end"]);
    let scores = scores(&files, "g.gold_conll s.jsonl --end-to-end");
    assert_eq!([&scores, &scores["source"]["predicates"]].map(counts), [[1, 0, 0]; 2]);
    assert_eq!(counts(&scores["source"]["tokens"]), [0, 3, 3]);
    assert_eq!(scores["source"]["rolesets"]["accuracy"], 100.0);
}

#[test]
fn files_that_do_not_line_up_are_refused() {
    let [birds, cats] = ["Birds sing", "Cats sing"].map(|text| single(side("en", text, &["V:1-2 A0:0-1"])));
    let files = [("g.jsonl", &*birds.repeat(2)), ("short.jsonl", &birds), ("other.jsonl", &(birds.clone() + &cats))];
    refused(&files, "g.jsonl short.jsonl", &["g.jsonl has 2", "short.jsonl has 1"]);
    refused(&files, "g.jsonl other.jsonl --end-to-end", &["other.jsonl:2", "Cats", "g.jsonl:2", "Birds"]);
    refused(&files, "g.jsonl absent.jsonl", &["absent.jsonl"]);
    refused(&files, "g.jsonl g.jsonl --paired", &["no predicate pairs"]);
    refused(&[("g.props", GOLD_PROPS), files[0]], "g.props g.jsonl", &["g.jsonl:1", "2 tokens", "g.props:1 has 5"]);
}

#[test]
fn a_failed_record_misses_everything_and_is_named() {
    let gold = single(side("en", "Birds sing", &["V:1-2 A0:0-1"]));
    let system = gold.clone() + r#"{"source": {"text": "Birds sing"}, "error": "too long"}"#;
    let files = [("g.jsonl", &*gold.repeat(2)), ("s.jsonl", &system)];
    assert_eq!(counts(&scores(&files, "g.jsonl s.jsonl")), [1, 0, 1]);
    assert!(String::from_utf8_lossy(&eval(&files, "g.jsonl s.jsonl").stderr).contains("s.jsonl:2"));
    refused(&files, "s.jsonl g.jsonl", &["s.jsonl:2", "gold file first"]);
}

/// The gold pairs both predicates. The system has every Chinese role, half the English ones and only the second pair.
fn bitext() -> [String; 2] {
    let source = side("zh", "他 来 买 书", &["V:1-2 A1:0-1", "V:2-3 A0:0-1 A1:3-4"]);
    let record = |frames: &[&str], pairs: Value| {
        let target = side("en", "he came and bought new books", frames);
        format!("{}\n", json!({"source": source, "target": target, "pairs": pairs}))
    };
    let [subject, object] = [(0, 0), (1, 2)].map(|(source, target)| json!({"source": source, "target": target}));
    let bought = json!({"source": 1, "target": 1, "links": [subject, object]});
    let came = json!({"source": 0, "target": 0, "links": [subject]});
    [
        record(&["V:1-2 A1:0-1", "V:3-4 A0:0-1 AM-MNR:2-3 A1:4-6"], json!([came, bought])),
        record(&["V:1-2 A1:0-1", "V:3-4 A0:0-1 AM-DIS:2-3 A1:5-6"], json!([bought])),
    ]
}

#[test]
fn two_sides_get_a_table_each_and_their_pairs_are_scored() {
    let [gold, system] = bitext();
    let files = [("g.jsonl", &*gold), ("s.jsonl", &system)];
    // Chinese 3 of 3 and English 2 of 4: 5 of 7 together, and a mean of (100 + 50) / 2.
    // The system has 1 of the 2 pairs, and of its 2 links 书-"books" lacks "new".
    let end = "\
   Overall        5       2       2    71.43   71.43   71.43
      Mean                             75.00   75.00   75.00
------------------------------------------------------------
     Pairs        1       0       1   100.00   50.00   66.67
Arg. links        1       1       2    50.00   33.33   40.00
------------------------------------------------------------
";
    let text = table(&files, "g.jsonl s.jsonl");
    assert!(
        text.starts_with("== zh (source) ==") && text.contains("== en (target) ==") && text.ends_with(end),
        "{text}"
    );
    let both = scores(&files, "g.jsonl s.jsonl");
    assert_eq!((counts(&both), &both["mean"]["f1"], counts(&both["links"])), ([5, 2, 2], &json!(75.0), [1, 1, 2]));
    assert_eq!(scores(&files, "g.jsonl s.jsonl --side target")["f1"], 50.0);
    // Without 来 and "came", which have one right argument each.
    assert_eq!(counts(&scores(&files, "--paired g.jsonl s.jsonl")), [3, 2, 2]);
    assert_eq!(counts(&scores(&files, "--paired=gold g.jsonl s.jsonl")), [5, 2, 2]);
}

#[test]
fn a_file_of_one_language_is_scored_against_the_side_named() {
    let english = single(side("en", "he came and bought new books", &["V:1-2 A1:0-1"]));
    let files = [("g.jsonl", &*bitext()[0]), ("en.jsonl", &english)];
    refused(&files, "g.jsonl en.jsonl", &["en.jsonl:1", "--side"]);
    assert_eq!(counts(&scores(&files, "g.jsonl en.jsonl --side target")), [1, 0, 3]);
    assert_eq!(counts(&scores(&files, "en.jsonl g.jsonl --side target")), [1, 0, 0]);
}

#[test]
fn the_bootstrap_compares_each_side_and_the_mean() {
    let [gold, system] = bitext().map(|record| record.repeat(3));
    let files = [("g.jsonl", &*gold), ("s.jsonl", &system)];
    // The records are alike, so every draw has the real lead: 0 in Chinese, 50 - 100 in English. p = 2 * 1 / (99 + 1).
    let lead = &scores(&files, "g.jsonl s.jsonl --against g.jsonl --samples 99")["bootstrap"];
    assert_eq!([&lead["source"]["difference"], &lead["source"]["p"]], [0.0, 1.0]);
    assert_eq!([&lead["target"]["difference"], &lead["target"]["p"]], [-50.0, 0.02]);
    assert_eq!((&lead["mean"]["interval"], &lead["difference"]), (&json!([-25.0, -25.0]), &json!(-25.0)));
    refused(&files, "g.jsonl s.jsonl --against g.jsonl --paired", &["s.jsonl:1", "--paired=gold"]);
}

#[test]
fn pharaoh_files_get_the_alignment_error_rate() {
    let files = [
        ("g.txt", "0-0 1-1 2p1\n\n0-0 1-1\n"),
        ("g1.txt", "1-1 2-2 3?2\n\n1-1 2-2\n"),
        ("s.txt", "0-0 2-1\n5-5\n0-0 1-2\n"),
    ];
    let figures = |args| {
        let scores = scores(&files, args);
        ["precision", "recall", "f1", "aer"].map(|key| scores[key].as_f64().unwrap())
    };
    // Line 2 has no gold. |A| = 4, |S| = 4, |A ∩ S| = 2, |A ∩ P| = 3; AER = 1 - (2 + 3) / (4 + 4).
    assert_eq!(figures("g.txt s.txt"), [75.0, 50.0, 60.0, 37.5]);
    assert_eq!(figures("g1.txt s.txt --one-based"), [75.0, 50.0, 60.0, 37.5]);
    // No gold link has the target token of 1-2, so |A| = 3.
    assert_eq!(figures("g.txt s.txt --partial-gold")[..2], [100.0, 50.0]);
    assert_eq!(scores(&files, "g.txt s.txt --against g.txt")["bootstrap"]["difference"], 60.0 - 100.0);
    assert!(String::from_utf8_lossy(&eval(&files, "g1.txt s.txt").stderr).contains("--one-based"));
    refused(&files, "g.txt s.txt --one-based", &["g.txt:1", "0-0"]);
    refused(&files, "g.txt s.txt --end-to-end", &["options given are for roles"]);
    assert_eq!(eval(&files, "g.txt s.txt --end-to-end --word-links").status.code(), Some(2));
}

#[test]
fn word_links_are_read_from_records_too() {
    let (source, target) = (side("zh", "鸟 叫", &["V:1-2 A0:0-1"]), side("en", "Birds sing", &[]));
    let record = |links: Value| json!({"source": source, "target": target, "word_links": links}).to_string();
    let files = [
        ("g.jsonl", &*record(json!([[0, 0], [1, 1]]))),
        ("s.jsonl", &record(json!([[0, 0]]))),
        ("unlinked.jsonl", &record(Value::Null)),
        ("g.txt", "0-0 1-1\n"),
        ("s.txt", "0-0\n"),
        ("g1.txt", "1-1 2-2\n"),
    ];
    for args in ["g.txt s.jsonl", "g.jsonl s.txt", "g.jsonl s.jsonl --word-links"] {
        assert_eq!(scores(&files, args)["recall"], 50.0, "{args}");
    }
    refused(&files, "g1.txt s.jsonl", &["g1.txt:1", "s.jsonl:1", "--one-based"]);
    refused(&files, "g.txt unlinked.jsonl", &["unlinked.jsonl:1", "no word_links"]);
}

#[test]
fn errors_are_counted_tabled_and_quoted() {
    let line = |role| {
        let arguments = serde_json::json!([{"role": "A0", "tokens": [0, 1]}, {"role": role, "tokens": [2, 3]}]);
        let frames = serde_json::json!([{"predicate": {"tokens": [1, 2]}, "arguments": arguments}]);
        serde_json::json!({"source": {"text": "Cats chase mice", "tokens": ["Cats", "chase", "mice"], "frames": frames}})
    };
    let folder = Folder::with(&[("gold.jsonl", &line("A1").to_string()), ("system.jsonl", &line("A2").to_string())]);
    let text = folder.run("eval gold.jsonl system.jsonl --errors");
    assert!(
        text.contains("1, chase: [ARG2 mice] for [ARG1 mice]") && text.contains("label with --candidates"),
        "{text}"
    );
    let json: serde_json::Value =
        serde_json::from_str(&folder.run("eval gold.jsonl system.jsonl --errors --json")).unwrap();
    let errors = &json["source"]["errors"];
    assert_eq!((&errors["kinds"]["roles"]["f1_lost"], &errors["confusion"]["ARG1"]["ARG2"]), (&50.0.into(), &1.into()));
}
