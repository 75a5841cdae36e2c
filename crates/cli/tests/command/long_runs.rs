//! Streams, shards, compressed files and runs that are cut short.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    process::{Command, Stdio},
    sync::LazyLock,
};

use flate2::{read::MultiGzDecoder, write::GzEncoder};

use crate::common::{Folder, failure, frames, records};

/// Seventy pairs of many lengths.
static PAIRS: LazyLock<String> = LazyLock::new(|| {
    let pair = |nth: usize| {
        let [zh, en] = ["，但没有说明原因", " and gave no reason"].map(|clause| clause.repeat(nth % 3));
        format!("法院驳回了{nth}起上诉{zh}。 ||| The court rejected {nth} appeals{en}.\n")
    };
    (2..72).map(pair).collect()
});
static WHOLE: LazyLock<String> = LazyLock::new(|| corpus().run("label a.txt --threads 3"));

fn corpus() -> Folder {
    Folder::with(&[("a.txt", &PAIRS)])
}

#[test]
fn a_record_depends_on_no_thread_count_batch_or_neighbour() {
    let folder = corpus();
    folder.write("reversed.txt", String::from_iter(PAIRS.split_inclusive('\n').rev()));
    folder.write("one.txt", PAIRS.lines().nth(40).unwrap());
    let without_ids = |jsonl: &str| Vec::from_iter(jsonl.lines().map(|it| it.split_once(',').unwrap().1.to_string()));
    let (whole, mut reversed) = (without_ids(&WHOLE), without_ids(&folder.run("label reversed.txt --threads 1")));
    reversed.reverse();
    assert_eq!((whole.len(), &reversed), (70, &whole));
    assert_eq!(without_ids(&folder.run("label one.txt")), whole[40..41]);
}

#[test]
fn compressed_shards_end_to_end_are_the_whole() {
    let (folder, mut packed) = (corpus(), GzEncoder::new(Vec::new(), Default::default()));
    packed.write_all(PAIRS.as_bytes()).unwrap();
    folder.write("a.txt.gz", packed.finish().unwrap());
    let parts = [1, 2].map(|nth| {
        folder.run(&format!("label a.txt.gz --shard {nth}/2 -o part.jsonl.gz"));
        fs::read(folder.path("part.jsonl.gz")).unwrap()
    });
    let mut joined = String::new();
    MultiGzDecoder::new(&parts.concat()[..]).read_to_string(&mut joined).unwrap();
    assert_eq!(joined, *WHOLE);
    folder.command("label a.txt --shard 3/2").assert().code(2);
}

#[test]
fn a_typed_line_is_answered_before_the_next() {
    for (format, rest) in [("lines", ""), ("tsv", "\t鸟吃东西。")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_birole"));
        command.args(["label", "-", "--from", format]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for food in ["seeds", "worms"] {
            writeln!(child.stdin.as_ref().unwrap(), "Birds eat {food}.{rest}").unwrap();
            let answer = &records(&answers.next().unwrap().unwrap())[0];
            assert_eq!(frames(&answer["source"]), [format!("eat: [ARG0 Birds] [ARG1 {food}]")]);
        }
        assert!(child.wait().unwrap().success());
    }
}

/// A limit on a file's size kills the process as it writes, or with the signal ignored fails the write as a full disk does.
#[cfg(unix)]
#[test]
fn a_run_that_was_killed_or_out_of_room_resumes_to_the_same_bytes() {
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let folder = corpus();
        folder.write("out.jsonl", "old");
        let script =
            format!("{trap} ulimit -c 0 -f {}; exec \"$0\" label a.txt -o out.jsonl", WHOLE.len() * 3 / 4 / 1024);
        let mut shell = Command::new("bash");
        let cut =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_birole")]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(cut.status.code(), status);
        assert_eq!(fs::read_to_string(folder.path("out.jsonl")).unwrap(), "old");
        if status.is_some() {
            failure(cut, &["--resume"]);
            folder.write("b.txt", PAIRS.replace("court", "judge"));
            folder.refused("label b.txt -o out.jsonl --resume", &["another input"]);
            folder.refused("label a.txt -o out.jsonl --resume --inference separate", &["other flags"]);
            folder.copy_model();
            folder.write("model/model.json", fs::read_to_string(folder.path("model/model.json")).unwrap() + " ");
            folder.refused("label a.txt -o out.jsonl --resume --model model", &["another model"]);
        }
        let resumed = folder.command("label a.txt -o out.jsonl --resume").assert().success();
        assert!(String::from_utf8_lossy(&resumed.get_output().stderr).contains("after record 32"));
        assert_eq!(fs::read_to_string(folder.path("out.jsonl")).unwrap(), *WHOLE);
        assert!(!folder.path("out.jsonl.resume").exists());
    }
}

#[test]
fn each_joint_program_can_be_written_out() {
    let folder = Folder::with(&[("a.txt", "法院驳回了上诉。 ||| The court rejected the appeal.")]);
    folder.run("label a.txt --dump-lp programs");
    let files = Vec::from_iter(fs::read_dir(folder.path("programs")).unwrap().flatten());
    let [file] = &files[..] else { panic!("{files:?}") };
    let program = fs::read_to_string(file.path()).unwrap();
    assert!(["objective: ", "max:", "bin "].iter().all(|part| program.contains(part)), "{program}");
}
