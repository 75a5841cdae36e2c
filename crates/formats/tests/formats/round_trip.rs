//! Properties: what is written reads back, and no damage to a file makes a reader panic.

use birole_record::{Argument, Candidate, Frame, Link, Pair, TokenRange};
use proptest::{collection::vec, option, prelude::*, sample::Index, test_runner::RngSeed};
use unicode_width::UnicodeWidthStr;

use super::*;

const WORDS: &str = "([a-c猫追𠮷😀é\"\\\\*(\u{1b}\u{200c}-]{1,4}[ \t]{1,2}){1,12}";

/// Each token is at most one frame's predicate, and the other tokens fall into that frame's arguments.
fn side() -> impl Strategy<Value = Side> {
    let argument = option::of(("(C-|R-)?A(0|1|M-TMP)", 1..3usize, option::of(0f32..1.0)));
    let frame = option::weighted(0.3, (option::of("[a-z]{2,9}\\.01"), vec(argument, 12)));
    (WORDS, vec(frame, 12)).prop_map(|(text, frames)| {
        let mut side = Side::tokenized(text);
        for (at, frame) in frames.into_iter().enumerate().take(side.tokens.len()) {
            let Some((roleset, arguments)) = frame else { continue };
            let mut frame = Frame::new(side.span(TokenRange::new(at, at + 1)).unwrap());
            (frame.meaning, frame.roleset) = (roleset.clone(), roleset);
            let mut free = 0;
            for (start, (role, length, score)) in arguments.into_iter().enumerate().filter_map(|(i, a)| Some((i, a?))) {
                let tokens = TokenRange::new(start, start + length);
                let Some(span) = side.span(tokens).filter(|_| start >= free && !tokens.contains(at)) else { continue };
                let mut argument = Argument::new(role.parse().unwrap(), span);
                argument.score = score;
                frame.candidates.extend(score.map(|score| Candidate { role: argument.role.clone(), tokens, score }));
                frame.arguments.push(argument);
                free = tokens.end;
            }
            side.frames.push(frame);
        }
        side
    })
}

fn record() -> impl Strategy<Value = Record> {
    let picks = vec(any::<(Index, Index)>(), 0..3);
    (".{1,5}", side(), option::of(side()), picks, option::of(".{0,9}")).prop_map(|(id, source, target, picks, note)| {
        let pick = |n, m| picks.iter().filter(move |_| n * m > 0).map(move |(i, j)| (i.index(n), j.index(m)));
        let mut record = Record::new(id, source, target);
        if let (source, Some(target)) = (&record.source, &record.target) {
            let pairs = pick(source.frames.len(), target.frames.len()).map(|(i, j)| {
                let links = pick(source.frames[i].arguments.len(), target.frames[j].arguments.len());
                let links = links.map(|(source, target)| Link { source, target, score: Some(0.3) }).collect();
                Pair { source: i, target: j, links }
            });
            record.pairs = Some(pairs.collect());
            record.word_links = Some(pick(source.tokens.len(), target.tokens.len()).collect());
        }
        record.extra.extend(note.clone().map(|note| ("note".into(), note.into())));
        record.error = note;
        record
    })
}

fn ranges(side: &Side) -> Vec<(TokenRange, Vec<(&str, TokenRange)>)> {
    fn arguments(frame: &Frame) -> Vec<(&str, TokenRange)> {
        frame.arguments.iter().map(|argument| (argument.role.as_str(), argument.span.tokens)).collect()
    }
    side.frames.iter().map(|frame| (frame.predicate.tokens, arguments(frame))).collect()
}

const SOUND_FILES: [(&str, &str); 5] = [
    ("a.props", "-\t(A0*\n-\t*)\ngo\t(V*)\n\n-\n"),
    ("a.gold_conll", "f 0 0 We P * - - (ARG0*)\nf 0 1 go V * go go.01 (V*)\n"),
    (
        "a.conllu",
        "# text = 猫b\n1-2\t猫b\t_\t_\t_\t_\t_\t_\t_\t_\n1\t猫\t_\t_\t_\t_\t2\t_\t_\t_\n2\tb\t_\t_\t_\t_\t0\t_\t_\t_\n",
    ),
    ("a.tsv", "id\tzh\ten\n1\t猫\tcat\n"),
    (
        "a.jsonl",
        r#"{"source":{"text":"a b","tokens":["a",{"text":"b","chars":[2,3]}],"frames":[{"predicate":{"chars":[0,3]}}]}}"#,
    ),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn records_read_back_equal(given in vec(record(), 0..3)) {
        prop_assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &given)), given);
    }

    #[test]
    fn formats_of_single_sentences_keep_every_range_and_role(given in vec(record(), 0..3)) {
        use OutputFormat::*;
        for (name, format) in [("a.props", Props), ("a.gold_conll", GoldConll), ("a.conllup", Up), ("a.json", AllenNlp)] {
            let read = records(name, written(writer(format), &given));
            let [read, given] = [&read, &given].map(|all| Vec::from_iter(all.iter().flat_map(Record::sides)));
            prop_assert_eq!(read.len(), given.len());
            for (read, given) in read.into_iter().zip(given) {
                prop_assert_eq!(ranges(read), ranges(given), "{}", name);
                let words = |side: &Side| Vec::from_iter(side.tokens.iter().map(|it| it.text.clone()));
                let rolesets = |side: &Side| Vec::from_iter(side.frames.iter().map(|it| it.roleset.clone()));
                prop_assert!(format == Props || words(read) == words(given), "{}", name);
                prop_assert!(matches!(format, Props | AllenNlp) || rolesets(read) == rolesets(given), "{}", name);
            }
        }
    }

    #[test]
    fn csv_reads_back_as_the_same_rows(mut given in vec(record(), 0..3), start in "['=+@ \n,;\"-]{0,3}") {
        given.push(Record::new("last", Side::raw(start + "x"), None));
        for record in &mut given {
            record.id = record.id.replace('\u{feff}', "?");
            for pairs in record.pairs.iter_mut() {
                pairs.dedup_by_key(|pair| (pair.source, pair.target));
            }
        }
        let text = written(writer(OutputFormat::Csv), &given);
        prop_assert_eq!(written(writer(OutputFormat::Csv), &records("a.csv", &text)), text);
    }

    #[test]
    fn tables_fit_their_width_and_hold_no_control_character(given in record(), width in 100..140usize) {
        for line in written(writer(OutputFormat::Table).width(width), &[given]).split('\n') {
            prop_assert!(line.width() <= width && !line.contains(char::is_control), "{line:?}");
        }
    }

    #[test]
    fn a_damaged_file_gives_as_many_results_as_it_counts(edits in vec((any::<Index>(), "[0-3*()\t\n #_.-]?"), 1..4)) {
        for (name, sound) in SOUND_FILES {
            let mut bytes = sound.as_bytes().to_vec();
            for (at, new) in &edits {
                let at = at.index(bytes.len());
                bytes.splice(at..=at, new.bytes());
            }
            if let Ok(entries) = Folder::new().read(name, bytes) {
                prop_assert_eq!(entries.total(), Some(entries.count() as u64));
            }
        }
    }
}
