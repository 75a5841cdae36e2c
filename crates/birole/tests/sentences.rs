//! Kinds of input that labellers are known to get wrong, through the built-in model.

use std::sync::LazyLock;

use birole::{Frame, Labeller, Options, Record, Side};

static LABELLER: LazyLock<Labeller> = LazyLock::new(|| Labeller::new(Options::default()).unwrap());

/// Labels, and checks that the text is untouched and that every range slices it to its own text.
fn label(source: &str, target: Option<&str>) -> Record {
    let record = LABELLER.label(source, target).unwrap();
    assert_eq!(record.error, None);
    for (side, text) in record.sides().zip([Some(source), target]) {
        assert_eq!(Some(side.text.as_str()), text);
        side.tokens.iter().for_each(|token| assert_eq!(token.chars.slice(&side.text), token.text));
        for frame in &side.frames {
            for span in frame.arguments.iter().map(|argument| &argument.span).chain([&frame.predicate]) {
                assert_eq!(side.span(span.tokens).as_ref(), Some(span));
            }
        }
    }
    record
}

fn describe(frame: &Frame) -> String {
    let arguments = frame.arguments.iter().map(|argument| format!(" [{} {}]", argument.role, argument.span.text));
    format!("{}:{}", frame.predicate.text, arguments.collect::<String>())
}

fn frames(text: &str) -> Vec<String> {
    label(text, None).source.frames.iter().map(describe).collect()
}

#[test]
fn the_copula_has_a_frame_with_its_roles_explained() {
    assert_eq!(frames("The bridge is old."), ["is: [ARG1 The bridge] [ARG2 old]"]);
    let frame = &label("The bridge is old.", None).source.frames[0];
    assert_eq!((frame.roleset.as_deref(), frame.arguments[0].meaning.as_deref()), (Some("be.01"), Some("topic")));
}

#[test]
fn an_understood_subject_is_labelled_where_it_stands() {
    let frames = frames("She left early to get a seat.");
    assert!(frames[0].starts_with("left: [ARG0 She]"), "{frames:?}");
    assert_eq!(frames[1..], ["get: [ARG0 She] [ARG1 a seat]"]);
}

#[test]
fn a_particle_belongs_to_its_verb() {
    for (text, lemma, expected) in [
        ("They called the meeting off.", "call_off.", "called: [ARG0 They] [ARG1 the meeting] [C-V off]"),
        ("He gave up his seat.", "give_up.", "gave up: [ARG0 He] [ARG1 his seat]"),
    ] {
        let frame = &label(text, None).source.frames[0];
        assert_eq!(describe(frame), expected);
        assert!(frame.roleset.as_ref().unwrap().starts_with(lemma), "{:?}", frame.roleset);
    }
}

#[test]
fn text_with_no_verb_has_no_frames_and_no_error() {
    for text in ["Quarterly results", "Quarterly results.", "The old bridge.", "。。。", "", "   "] {
        assert_eq!(frames(text), [""; 0], "{text:?}");
    }
}

#[test]
fn a_sentence_longer_than_the_encoders_window_is_labelled_to_its_end() {
    let frames = frames(&("methylenedioxyphenylpropanolamine, ".repeat(60) + "and the lab tested them."));
    assert_eq!(frames, ["tested: [ARG0 the lab] [ARG1 them]"]);
}

#[test]
fn two_sentences_on_a_line_are_paired_across_it() {
    let record = label("市长辞职了。没有人接替她。", Some("The mayor resigned. Nobody replaced her."));
    let name = |side: &Side, frame: usize| side.frames[frame].predicate.text.clone();
    let pairs = record.pairs.iter().flatten();
    let pairs =
        pairs.map(|pair| name(&record.source, pair.source) + &name(record.target.as_ref().unwrap(), pair.target));
    assert_eq!(pairs.collect::<Vec<_>>(), ["辞职resigned", "接替replaced"]);
}

#[test]
fn odd_spacing_and_astral_characters_shift_nothing() {
    assert_eq!(frames("  The   dog\tchased  a cat. "), ["chased: [ARG0 The   dog] [ARG1 a cat]"]);
    let frames = frames("😀 𠮷田 bought a café.");
    assert!(frames[0].ends_with("𠮷田] [ARG1 a café]"), "{frames:?}");
}

#[test]
fn a_repeated_verb_has_a_frame_at_each_place() {
    assert_eq!(frames("他来了，我也来了。"), ["来: [ARG0 他]", "来: [ARG0 我] [ARGM-ADV 也]"]);
}

#[test]
fn a_short_sentence_that_ends_in_its_verb_has_a_frame() {
    for verb in ["ran", "barked", "sank"] {
        let frames = frames(&format!("The dog {verb}."));
        assert!(matches!(&frames[..], [frame] if frame.starts_with(verb)), "{frames:?}");
    }
}

#[test]
fn a_full_sentence_gets_a_doubtful_verb_but_a_bare_phrase_does_not() {
    assert_eq!(frames("约翰爱玛丽。"), ["爱: [ARG0 约翰] [ARG1 玛丽]"]);
    assert!(matches!(&frames("Cats chase mice.")[..], [it] if it.starts_with("chase:") && it.ends_with("[ARG1 mice]")));
    assert!(frames("The red car.").is_empty());
}

#[test]
fn a_pronoun_is_never_part_of_its_verb() {
    assert_eq!(frames("我爱你。"), ["爱: [ARG0 我] [ARG1 你]"]);
    assert!(label("这是一辆迷你汽车。", None).source.tokens.iter().any(|token| token.text.starts_with("迷你")));
}

#[test]
fn traditional_script_gets_the_ranges_and_roles_of_simplified() {
    let [traditional, simplified] = ["政府去年批准了這項計劃。", "政府去年批准了这项计划。"].map(|text| {
        let frames = label(text, None).source.frames.into_iter();
        frames.flat_map(|frame| frame.arguments).map(|it| (it.role, it.span.chars, it.score)).collect::<Vec<_>>()
    });
    assert_eq!(traditional, simplified);
    assert_eq!(frames("政府去年批准了這項計劃。"), ["批准: [ARG0 政府] [ARGM-TMP 去年] [ARG1 這項計劃]"]);
}

#[test]
fn the_order_of_the_languages_only_mirrors_the_result() {
    let (chinese, english) = ("政府去年批准了这项计划。", "The government approved the plan last year.");
    let (forth, back) = (label(chinese, Some(english)), label(english, Some(chinese)));
    assert_eq!((Some(&forth.source), Some(&back.source)), (back.target.as_ref(), forth.target.as_ref()));
    let links = |record: &Record| {
        Vec::from_iter(record.pairs.as_ref().unwrap()[0].links.iter().map(|it| (it.source, it.target)))
    };
    assert_eq!(links(&forth), [(0, 0), (1, 2), (2, 1)]);
    assert_eq!(links(&back), [(0, 0), (1, 2), (2, 1)]);
    assert!(forth.word_links.unwrap().iter().all(|&(i, j)| back.word_links.as_ref().unwrap().contains(&(j, i))));
}

#[test]
fn a_space_between_numbers_always_parts_them() {
    for (text, numbers) in [("他买了马自达3 1.5升的车。", ["3", "1.5"]), ("他在2019 300次航班上。", ["2019", "300"])]
    {
        let tokens = label(text, None).source.tokens;
        assert!(numbers.iter().all(|number| tokens.iter().any(|it| it.text.contains(number))), "{tokens:?}");
        assert!(tokens.iter().all(|token| !token.text.contains(' ')), "{tokens:?}");
    }
}

#[test]
fn full_width_spaces_only_move_the_offsets() {
    let (spaced, plain) = ("我们\u{3000}明天出发。\u{3000}", "我们明天出发。");
    assert_eq!(frames(spaced), frames(plain));
    assert_eq!(label(spaced, None).source.frames[0].predicate.chars, [5, 7].into());
}

#[test]
fn given_tokens_that_the_encoder_cannot_spell_come_back_and_shift_nothing() {
    let given = Side::tokenized("\u{200c} \u{e000} Yesterday the court rejected the appeal .");
    let mut records = [Record::new("1", given.clone(), None)];
    LABELLER.label_all(&mut records, |_| ()).unwrap();
    assert_eq!(records[0].source.tokens, given.tokens);
    assert!(describe(&records[0].source.frames[0]).ends_with("[ARG0 the court] [ARG1 the appeal]"));
}

#[test]
fn symbols_and_latin_letters_do_not_upset_chinese() {
    let frames = frames("我用iPhone 15拍了照片(^_^)→很好看!!");
    let frame = frames.iter().find(|frame| frame.starts_with("拍:")).unwrap();
    assert!(frame.contains("[ARG0 我]") && frame.contains("[ARG1 照片]"), "{frames:?}");
}
