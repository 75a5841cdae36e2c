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
