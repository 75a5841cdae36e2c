//! brat's two files.

use super::*;

const TEXT: &str = "猫追老鼠 ||| Cats chase mice\r\n\nWe called it off\n";

fn read_brat(text: &str, annotations: &str) -> Result<Vec<Record>, Error> {
    let folder = Folder::new();
    folder.file("a.txt", text);
    folder.read("a.ann", annotations)?.map(|entry| Ok(entry?.record)).collect()
}

#[test]
fn events_and_relations_are_frames_and_are_written_back() {
    let read = read_brat(TEXT, &seed("ann/frames")).unwrap();
    let sides = Vec::from_iter(read.iter().flat_map(Record::sides).flat_map(frames));
    assert_eq!(sides, ["追 ARG0=猫", "chase ARG0=Cats", "called ARG0=We C-V=off"]);
    assert_eq!(read[0].target.as_ref().unwrap().frames[0].roleset.as_deref(), Some("chase.01"));
    assert_eq!(read[0].pairs.as_ref().unwrap()[0].links.len(), 1);

    let (mut writer, mut text) = (writer(OutputFormat::Brat), String::new());
    for record in &read {
        writer.write(record).unwrap();
        text += writer.brat_text();
    }
    let annotations = String::from_utf8(writer.into_inner()).unwrap();
    assert_eq!(read_brat(&text, &annotations).unwrap(), read);
    assert_eq!(read_brat(&text.replace('\n', "\r\n"), &annotations).unwrap(), read);
}

#[test]
fn a_repeated_role_loses_its_number() {
    let annotations = "T1\tP 0 1\ta\nT2\tA 2 3\tb\nT3\tA 4 5\tc\nE1\tP:T1 ARGM-TMP:T2 ARGM-TMP2:T3\n";
    assert_eq!(frames(&read_brat("a b c", annotations).unwrap()[0].source), ["a ARGM-TMP=b ARGM-TMP=c"]);
}

#[test]
fn annotations_that_do_not_fit_their_text_are_refused() {
    for (annotations, words) in [
        ("T1\tP 0 2\t追老\n", "a.ann:1: the text file does not have"),
        ("T1\tP 1 2\t追\nE1\tP:T1 A0:T9\n", "a.ann:2: \"A0:T9\" names no annotation"),
        ("T1\tP 1 2\t追\nT2\tA 27 29\tWe\nE1\tP:T1 A0:T2\n", "a.txt:1: T2 does not lie"),
        ("He left.\n", "a.ann:1: this is no annotation"),
    ] {
        let message = read_brat(TEXT, annotations).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
