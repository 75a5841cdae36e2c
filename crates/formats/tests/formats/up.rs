//! Universal Propositions 2.0.

use birole_formats::read_joined;

use super::*;

const LABELS: &str = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n# sent_id = s1\n# text = Old dogs bark.\n\
    1\t_\t_\t_\n2\t_\t_\t_\n3\tbark.01\tA0:2\tA0:1-2\n4\t_\t_\t_\n\n";
const TREEBANK: &str = "# sent_id = s1\n# text = Old dogs bark.\n1\tOld\t_\t_\t_\t_\t2\tamod\t_\t_\n\
    2\tdogs\t_\t_\t_\t_\t3\tnsubj\t_\t_\n3\tbark\t_\t_\t_\t_\t0\troot\t_\t_\n4\t.\t_\t_\t_\t_\t3\tpunct\t_\t_\n";

#[test]
fn published_labels_join_their_treebank_and_are_written_back_the_same() {
    let folder = Folder::new();
    let (labels, treebank) = (folder.file("a.conllup", LABELS), folder.file("a.conllu", TREEBANK));
    let joined = all(read_joined(&[&labels], &[&treebank], &ReadLimits::default()).unwrap());
    assert_eq!(frames(&joined[0].source), ["bark ARG0=Old dogs"]);
    assert_eq!(written(writer(OutputFormat::Up), &joined).replace("# words = Old dogs bark .\n", ""), LABELS);
}

#[test]
fn alone_they_have_words_only_if_the_text_is_tokenised() {
    assert!(!Folder::new().read("a.conllup", LABELS).unwrap().next().unwrap().unwrap().record.has_words());
    assert_eq!(frames(&records("a.conllu", LABELS.replace("bark.\n", "bark .\n"))[0].source), ["bark ARG0=Old dogs"]);
    for span in ["0-2", "1-5", "2-1", "x"] {
        assert_refused("a.conllup", LABELS.replace("1-2", span), 6, "counted from 1");
    }
}
