//! XLIFF, gettext and subtitles, and the TMX and CoNLL-U that are written.

use super::*;

fn ids(records: &[Record]) -> Vec<&str> {
    records.iter().map(|record| record.id.as_str()).collect()
}

#[test]
fn xliff_gives_a_record_for_each_segment() {
    let one = records("a.sdlxliff", seed("xliff/one"));
    assert_eq!((ids(&one), texts(&one)), (vec!["u/1", "u/2"], vec![vec!["Go.", "走。"], vec!["Stop now.", "停。"]]));
    assert_eq!((one[0].source.lang.as_deref(), &one[0].extra["original"]), (Some("en"), &"a".into()));
    let two = records("a.xlf", seed("xliff/two"));
    assert_eq!((ids(&two), texts(&two)), (vec!["u"], vec![vec!["Go home!", "回家！"]]));
    let turned = ReadOptions { langs: vec!["zh".into(), "en".into()], ..ReadOptions::default() };
    assert_eq!(outcomes("a.xliff", seed("xliff/two"), &turned), ["回家！ | Go home!"]);
    assert_refused("a.xlf", seed("xliff/two").replace("</file></xliff>", ""), 2, "ends before");
}

#[test]
fn xliffs_suggestions_notes_and_codes_are_no_text() {
    let file = r#"<xliff xmlns:m="http://www.memsource.com/mxlf/2.0"><file source-language="en"><body><group>
        <trans-unit id="0" translate="no"><source><x id="1"/></source></trans-unit>
        <trans-unit id="1"><source>{b&gt;Save&lt;b} {name} <bpt id="1">&lt;i></bpt>now</source><note>Menu</note>
          <alt-trans><source>Save all</source><target>全部保存</target></alt-trans></trans-unit>
        <trans-unit id="2"><source>A. B.</source><seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>
          <target>甲和乙。</target></trans-unit></group></body></file></xliff>"#;
    assert_eq!(texts(&records("a.mxliff", file)), [["Save {name} now", ""], ["A. B.", "甲和乙。"]]);
}

#[test]
fn a_catalogue_gives_each_message_and_plural() {
    let expected = [["Open \"it\"", "打开"], ["%d cat", "%d 只猫"], ["%d cats", "%d 只猫"]];
    for text in
        [seed("po/plural"), seed("po/plural").replace("\n\n", "\n"), seed("po/plural").replace('\n', "\r\n\r\n")]
    {
        let read = records("a.po", text);
        assert_eq!(texts(&read), expected);
        assert_eq!((&read[0].extra["msgctxt"], &read[0].extra["flags"][0]), (&"menu".into(), &"fuzzy".into()));
        assert_eq!(read[0].target.as_ref().unwrap().lang.as_deref(), Some("zh"));
    }
    for (bad, line) in
        [("msgid \"a\nmsgstr \"b\"", 1), ("msgid \"a\"\nmsgstr[999999999999] \"b\"", 2), ("msgstr \"b\"", 1)]
    {
        let read = outcomes("a.po", format!("{bad}\n\nmsgid \"c\"\nmsgstr \"d\"\n"), &ReadOptions::default());
        assert!(read[0].starts_with(&format!(":{line}: ")) && read[1..] == ["c | d"], "{read:?}");
    }
}

#[test]
fn a_cue_has_its_lines_joined_and_its_tags_dropped() {
    for text in [seed("srt/cues"), seed("srt/cues").replace("\n\n", "\n"), seed("srt/cues").replace('\n', "\r\n\r\n")] {
        let read = records("a.srt", text);
        assert_eq!((ids(&read), texts(&read)), (vec!["1", "2"], vec![vec!["猫追老鼠。"], vec!["他走了。"]]));
        assert_eq!((&read[0].extra["start"], &read[0].extra["end"]), (&"00:00:01.000".into(), &"00:00:02.500".into()));
    }
    let read = records("a.vtt", seed("vtt/tags"));
    assert_eq!(
        (ids(&read), texts(&read)),
        (vec!["first", "2"], vec![vec!["Cats chase mice & rats."], vec!["He left."]])
    );
    assert_eq!(texts(&records("a.srt", "7\n00:00:01,000 --> 00:00:02,000\nI <3 R&D {x}\n")), [["I <3 R&D {x}"]]);
    assert_refused("a.srt", "1\n00:00:01,000 --> soon\nHi\n", 2, "not a cue's times");
    assert_refused("a.srt", "He left.\n", 1, "subtitles start with");
}

#[test]
fn two_files_of_subtitles_are_matched_by_time() {
    let srt = |cues: &[(u32, u32, &str)]| {
        let time = |tenths: u32| format!("00:00:{:02},{}00", tenths / 10, tenths % 10);
        String::from_iter(
            cues.iter()
                .zip(1..)
                .map(|((start, end, text), n)| format!("{n}\n{} --> {}\n{text}\n\n", time(*start), time(*end))),
        )
    };
    let folder = Folder::new();
    let source = folder
        .file("zh.srt", srt(&[(10, 20, "一"), (20, 40, "二三"), (50, 60, "四"), (90, 100, "六"), (100, 110, "七")]));
    let target = folder.file(
        "en.srt",
        srt(&[(12, 22, "one"), (22, 30, "two"), (30, 41, "three"), (70, 80, "five"), (91, 111, "six seven")]),
    );
    let read = all(read(&source, Some(&target), &ReadOptions::default()).unwrap());
    assert_eq!(texts(&read), [["一", "one"], ["二三", "two three"], ["四", ""], ["", "five"], ["六七", "six seven"]]);
    assert_eq!(ids(&read), ["1", "2", "3", "target/4", "4"]);
}

#[test]
fn a_written_memory_reads_back() {
    let jsonl = r#"{"id": "a\"1", "source": "甲 <b> & 乙\r\n", "target": "A & B", "alignment_score": 0.5}
        {"source": "", "target": "Added."}
        {"source": "Back.", "target": "反向。"}"#;
    let pairs = records("a.jsonl", jsonl);
    let tmx = written(writer(OutputFormat::Tmx), &pairs);
    assert!(roxmltree::Document::parse(&tmx).is_ok() && tmx.contains("adminlang=\"en\" srclang=\"zh\""), "{tmx}");
    let read = records("a.tmx", tmx);
    assert_eq!((ids(&read), texts(&read), &read[0].extra), (ids(&pairs), texts(&pairs), &pairs[0].extra));
    assert_eq!(records("a.tmx", written(writer(OutputFormat::Tmx), &[])), []);
}

#[test]
fn written_conllu_reads_back_with_its_frames() {
    let conllu = "# sent_id = s1\n# text = Vino del mar.\n\
        1\tVino\tvenir\tVERB\t_\t_\t0\troot\t_\tSrlArgs=A3:2-4|SrlPred=venir.01\n\
        2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n2\tde\tde\tADP\t_\t_\t4\tcase\t_\t_\n3\tel\tel\tDET\t_\t_\t4\tdet\t_\t_\n\
        4\tmar\tmar\tNOUN\t_\t_\t1\tobl\t_\tSpaceAfter=No\n5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n";
    let read = records("a.conllu", conllu);
    assert_eq!(frames(&read[0].source), ["Vino ARG3=del mar"]);
    assert_eq!(written(writer(OutputFormat::Conllu), &read), conllu);
}
