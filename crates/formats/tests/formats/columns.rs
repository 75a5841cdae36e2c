//! CoNLL-U, props and `.gold_conll`.

use super::*;

/// CoNLL-U from rows of `id form head misc`, with `+` for a space in a form.
fn conllu(rows: &str) -> String {
    let row = |row: &str| match row.split(' ').collect::<Vec<_>>()[..] {
        [id, form, head, misc] if id != "#" => {
            format!("{id}\t{}\tlemma\tX\t_\t_\t{head}\tdep\t_\t{misc}\n", form.replace('+', " "))
        }
        _ => format!("{row}\n"),
    };
    rows.lines().map(row).collect()
}

fn slices(side: &Side) -> Vec<&str> {
    side.tokens.iter().map(|token| token.chars.slice(&side.text)).collect()
}

#[test]
fn conllu_tokens_point_into_the_given_text() {
    let rows =
        "# newdoc\n\n# sent_id = s1\n# text = 𠮷田  don't\n1 𠮷田 2 _\n2-3 don't _ _\n2 do 0 _\n2.1 go _ _\n3 n't 2 _";
    let [record] = &records("a.conllu", conllu(rows))[..] else { panic!("one sentence") };
    assert_eq!((record.id.as_str(), slices(&record.source)), ("s1", vec!["𠮷田", "do", "n't"]));
    let tokens = &record.source.tokens;
    assert_eq!(tokens.iter().map(|token| token.head).collect::<Vec<_>>(), [Some(1), None, Some(1)]);
    assert_eq!((tokens[0].upos.as_deref(), tokens[0].xpos.as_deref()), (Some("X"), None));
}

#[test]
fn conllu_text_is_rebuilt_and_fused_words_share_their_range() {
    let read = records("a.conllu", conllu("1-2 del _ _\n1 de 3 _\n2 el 3 _\n3 10+000 0 SpaceAfter=No\n4 . 3 _"));
    assert_eq!(read[0].source.text, "del 10 000.");
    assert_eq!(slices(&read[0].source), ["del", "del", "10 000", "."]);
    assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &read)), read);
}

#[test]
fn faulty_conllu_names_its_line() {
    for (rows, line, words) in [
        ("1 a 0 _\n2 b", 2, "10 columns"),
        ("1 a 0 _\n1 b 0 _", 2, "expected word 2"),
        ("1 a 0 _\n2 b 3 _", 2, "head"),
        ("1 a 1 _", 1, "head"),
        ("1-3 ab _ _\n1 a 0 _", 1, "runs past"),
        ("# text = a b\n1 b 0 _", 2, "not the next word"),
        ("# text = a b\n1 a 0 _", 2, "cut short"),
    ] {
        assert_refused("a.conllu", conllu(rows), line, words);
    }
}

#[test]
fn props_without_words_are_marked_and_written_back_unchanged() {
    let props = "-\t(A0*\n-\t*)\ncall_off\t(V*)\n-\t(R-AM-TMP*)\n-\t(C-V*)\n\n-\n\n";
    let entries: Vec<_> = Folder::new().read("a.props", props.replace("\n\n", "\n\n\n")).unwrap().flatten().collect();
    assert_eq!(entries.iter().map(|e| (e.has_words(), e.place.line)).collect::<Vec<_>>(), [(false, 1), (false, 8)]);
    let read: Vec<_> = entries.into_iter().map(|entry| entry.record).collect();
    assert_eq!(written(writer(OutputFormat::Props), &read), props);
    assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &read)), read);
}

#[test]
fn props_may_start_with_words_and_other_columns() {
    let short = "Big - (A0*\nmen - *A0)\ngave give (V*)\nit - (A1*)\nup - (V*)\n";
    let full = "Big JJ (NP* - (A0*\nmen NNS *) - *)\ngave VBD (VP* give (V*)\nit PRP * - (A1*)\nup RP *) - (C-V*)\n";
    for props in [short, full] {
        let entry = Folder::new().read("a.props", props).unwrap().next().unwrap().unwrap();
        assert!(entry.record.has_words());
        assert_eq!(frames(&entry.record.source), ["gave ARG0=Big men ARG1=it C-V=up"]);
        assert_eq!(entry.record.source.frames[0].lemma.as_deref(), Some("give"));
    }
}

#[test]
fn faulty_brackets_name_their_line() {
    for (props, line, words) in [
        ("go (V*)\n- (A1*\n- *", 2, "never closed"),
        ("go (V*)\n- *)", 2, "closes nothing"),
        ("go (V*)\n- (A1*\n- *A0)", 3, "another role"),
        ("go (V*)\n- A1", 2, "not a bracket cell"),
        ("go (V*)\n- * *", 2, "this one has 3"),
        ("-\n\ngo (V*)\nbe *", 3, "predicates (2) and bracket columns (1)"),
    ] {
        assert_refused("a.props", props, line, words);
    }
}

#[test]
fn gold_conll_is_read_in_both_layouts() {
    let release = "f 0 0 -LRB- -LRB- * - - *\nf 0 1 We PRP * - - (ARG0*)\n\
                   f 0 2 gave VBD * give give_up.07 (V*\nf 0 3 up RP * - - *)\n";
    let conll_2012 = "#begin document (f); part 000\nf 0 0 -LRB- -LRB- * - - - A * * -\n\
                      f 0 1 We PRP * we - 1 A * (ARG0*) (3)\nf 0 2 gave VBD * give_up 07 - A * (V* -\n\
                      f 0 3 up RP * - - - A * *) -\n\n#end document\n";
    let read = records("a.gold_conll", release);
    let side = &read[0].source;
    assert_eq!((side.text.as_str(), side.tokens[2].xpos.as_deref()), ("( We gave up", Some("VBD")));
    assert_eq!(frames(side), ["gave up ARG0=We"]);
    assert_eq!(side.frames[0].roleset.as_deref(), Some("give_up.07"));
    assert_eq!(side.frames[0].lemma.as_deref(), Some("give_up"));
    assert_eq!(records("a.gold_conll", conll_2012), read);
}

#[test]
fn faulty_gold_conll_names_its_cause() {
    assert_refused("a.gold_conll", "f 0 0 [WORD] UH * - -", 1, ".gold_skel");
    assert_refused("a.gold_conll", "go (V*)", 1, "8 columns");
    assert_refused("a.gold_conll", "f 0 0 Hi UH * - -\nf 1 0 Hi UH * - -", 2, "expected token 1");
}
