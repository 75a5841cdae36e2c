//! Each limit refuses what is past it, names its flag, and can be raised.

use birole_formats::Which;

use super::*;

fn limited(name: &str, text: &str, set: fn(&mut ReadLimits)) -> Vec<String> {
    let mut options = ReadOptions::default();
    set(&mut options.limits);
    outcomes(name, text, &options)
}

#[test]
fn a_long_line_keeps_its_place() {
    let read = limited("a.txt", "12345\r\n123456\n12345678901234567890\nlast", |it| it.max_line_bytes = 5);
    let refusal = |line| format!(":{line}: this line is over the limit of 5 bytes (`max_line_bytes`)");
    assert_eq!(read, ["12345", &refusal(2), &refusal(3), "last"]);
    assert!(limited("a.props", &"-\n".repeat(9), |it| it.max_line_bytes = 5)[0].contains("sentence is over the limit"));
}

#[test]
fn a_deep_tree_is_refused_in_any_format() {
    let folder = Folder::new();
    let trees = folder.file("trees", "(S ".repeat(100_000) + "(N a)" + &")".repeat(100_000));
    let mut records = folder.read("a.txt", "a").unwrap().with_trees(Which::Source, &trees).unwrap();
    assert!(records.next().unwrap().unwrap_err().to_string().contains("`max_tree_depth`"));

    let chain = String::from_iter((1..=600).map(|at| format!("{at}\ta\t_\t_\t_\t_\t{}\tdep\t_\t_\n", at - 1)));
    let column = format!("f 0 0 a N {}*{} - -\n", "(S".repeat(599), ")".repeat(599));
    for (name, text) in [("a.conllu", chain), ("a.gold_conll", column)] {
        assert!(limited(name, &text, |it| it.max_tree_depth = 598)[0].contains("`max_tree_depth`"));
        assert!(limited(name, &text, |it| it.max_tree_depth = 599)[0].starts_with('a'));
    }
}

#[test]
fn xml_is_bounded_in_depth_entities_and_size() {
    let tmx = |segment: &str| {
        let laughs =
            String::from_iter((1..10).map(|n| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10))));
        let doctype = format!("<!DOCTYPE tmx [<!ENTITY e0 'ha&#33;'>{laughs}<!ENTITY file SYSTEM \"a.tmx\">]>");
        format!("{doctype}<tmx><body><tu><tuv xml:lang='en'><seg>{segment}</seg></tuv></tu></body></tmx>")
    };
    assert_eq!(limited("a.tmx", &tmx("&e1;"), |it| it.max_xml_entities = 11), ["ha!".repeat(10) + " | "]);
    let deep = "<hi>".repeat(100) + "x" + &"</hi>".repeat(100);
    assert_eq!(limited("a.tmx", &tmx(&deep), |it| it.max_xml_depth = 105), ["x | "]);
    for (segment, words) in [
        ("&e9;", "`max_xml_entities`"),
        ("&file;", "no entity"),
        (&deep, "`max_xml_depth`"),
        (&"a".repeat(20_000), "`max_line_bytes`"),
    ] {
        let read = limited("a.tmx", &tmx(segment), |it| it.max_line_bytes = 10_000);
        assert!(read[0].contains(words), "{read:?}");
    }
}

#[test]
fn a_record_cannot_stand_for_far_more_than_its_size() {
    let record = |text: &str, frames: usize, arguments: usize, pairs: usize| {
        let argument = serde_json::json!({"role": "A0", "tokens": [0, 1]});
        let frame = serde_json::json!({"predicate": {"tokens": [0, 1]}, "arguments": vec![argument; arguments]});
        let side = serde_json::json!({"text": text, "tokens": [text], "frames": vec![frame; frames]});
        serde_json::json!({"source": side, "target": side, "pairs": vec![serde_json::json!({"source": 0, "target": 0}); pairs]}).to_string()
    };
    let long = "a".repeat(1 << 20);
    for (text, words) in [
        (record("a", 5001, 0, 0), "`max_frames`"),
        (record("a", 1, 0, 5001), "`max_frames`"),
        (record("a", 1, 201, 0), "`max_arguments`"),
        (record("a", 1, 200, 5000), "`max_line_bytes`"),
        (record(&long, 100, 200, 0), "`max_line_bytes`"),
    ] {
        assert_refused("a.jsonl", text, 1, words);
    }
    assert_refused("a.jsonl", record("a", 11, 0, 0), 1, "11 frames share a predicate");
    assert_eq!(limited("a.jsonl", &record("a", 5001, 0, 0), |it| it.max_frames = usize::MAX), ["a | a"]);
    assert_refused(
        "a.conllup",
        format!("# text = {long}\n1\tgo.01\t_\t{}A0:1\n", "A0:1|".repeat(20_000)),
        2,
        "`max_arguments`",
    );
    assert_refused("a.csv", format!("zh,en{}\n猫,cat\n", ",x".repeat(30_000)), 1, "`max_columns`");
}

#[test]
fn a_file_cannot_unpack_or_expand_without_end() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packed, &vec![b'\n'; 20 << 20]).unwrap();
    assert!(outcomes("a.txt.gz", packed.finish().unwrap(), &ReadOptions::default())[0].contains("`max_compression`"));
    assert!(limited("a.srt", &seed("srt/cues"), |it| it.max_file_bytes = 10)[0].contains("`max_file_bytes`"));

    let doctype = format!("<!DOCTYPE tmx [<!ENTITY a 'x'><!ENTITY b '{}'>]>", "&a;".repeat(990));
    let units = "<tu><tuv lang='en'><seg>&b;</seg></tuv></tu>".repeat(1000);
    assert_refused("a.tmx", format!("{doctype}<tmx>{units}</tmx>"), 1, "`max_xml_entities`");
}

#[test]
fn an_array_is_read_an_item_at_a_time() {
    let items = vec![r#"{"source": "a \"]} b"}"#; 5000];
    for array in [format!("[{}]", items.join(", ")), format!("[\n{}\n]\n", items.join(",\n"))] {
        assert_eq!(limited("a.json", &array, |it| it.max_line_bytes = 100), ["a \"]} b"; 5000]);
        assert!(limited("a.json", &array[..array.len() - 2], |_| ())[0].contains("give JSON Lines"));
    }
    assert!(
        limited("a.json", &format!("[{}]", "\n".repeat(200_000)), |it| it.max_line_bytes = 100_000)[0]
            .contains("`max_line_bytes`")
    );
    assert_refused("a.json", format!("{}{}{}", "[".repeat(120), items[0], "]".repeat(120)), 1, "nested over 3 deep");
}
