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
fn a_short_sentence_has_its_frame_but_a_bare_phrase_has_none() {
    assert_eq!(frames("约翰爱玛丽。"), ["爱: [ARG0 约翰] [ARG1 玛丽]"]);
    assert_eq!(frames("Cats chase mice."), ["chase: [ARG0 Cats] [ARG1 mice]"]);
    assert_eq!(frames("Police arrest protesters."), ["arrest: [ARG0 Police] [ARG1 protesters]"]);
    assert_eq!(frames("Dogs bark."), ["bark: [ARG0 Dogs]"]);
    assert_eq!(frames("Stop!"), ["Stop:"]);
    assert_eq!(frames("狗叫。"), ["叫: [ARG0 狗]"]);
    assert!(frames("The red car.").is_empty());
}

#[test]
fn a_headline_may_leave_out_its_auxiliary() {
    assert_eq!(frames("Man bitten by dog"), ["bitten: [ARG1 Man] [ARG0 by dog]"]);
    assert_eq!(frames("Protester shot in Colorado"), ["shot: [ARG1 Protester] [ARGM-LOC in Colorado]"]);
    assert!(frames("苹果20亿美元收购初创公司")[0].starts_with("收购: [ARG0 苹果]"));
}

#[test]
fn a_light_verbs_noun_has_its_frame() {
    let frames = frames("She made a decision.");
    assert_eq!(frames, ["made: [ARGM-PRR decision]", "decision: [ARG0 She] [ARGM-LVB made]"]);
    let translated = label("她做了一个决定。", Some("She made a decision.")).target.unwrap();
    assert_eq!(Vec::from_iter(translated.frames.iter().map(describe)), frames);
}

#[test]
fn a_particle_or_a_complement_is_part_of_the_predicate() {
    assert!(frames("The guard nodded off.")[0].starts_with("nodded off: "));
    assert!(matches!(&frames("蜜蜂都飞走了。")[..], [frame] if frame.starts_with("飞走: ")));
}

#[test]
fn a_forgotten_space_does_not_join_two_sentences() {
    assert_eq!(frames("Hi folks.Our server crashed."), frames("Hi folks. Our server crashed."));
    assert!(!frames("Hi folks.Our server crashed.").concat().contains("folks"));
}

#[test]
fn a_negation_is_a_word_and_an_argument() {
    assert_eq!(frames("汤姆不吃猪肉。"), ["吃: [ARG0 汤姆] [ARGM-NEG 不] [ARG1 猪肉]"]);
    assert_eq!(frames("你别动那个开关。"), ["动: [ARG0 你] [ARGM-NEG 别] [ARG1 那个开关]"]);
}

#[test]
fn chinese_is_cut_as_in_the_penn_chinese_treebank() {
    for words in ["她|很|漂亮|。", "我们|一起|去|看|电影|吧", "我|干嘛|在乎|？", "马克·吐温|是|作家|。"]
    {
        let tokens = label(&words.replace('|', ""), None).source.tokens;
        assert_eq!(Vec::from_iter(tokens.into_iter().map(|token| token.text)).join("|"), words);
    }
}

#[test]
fn a_command_has_no_agent_and_an_apology_no_frame() {
    assert_eq!(frames("计算参数的小数部分。"), ["计算: [ARG1 参数的小数部分]"]);
    assert_eq!(frames("返回参数的绝对值。"), ["返回: [ARG1 参数的绝对值]"]);
    assert!(matches!(&frames("不好意思，我迷路了。")[..], [frame] if frame.starts_with("迷路:")));
}

#[test]
fn an_argument_stays_when_the_translation_leaves_it_out() {
    for (chinese, english, argument) in [
        ("我打开了瓶子。", "I opened the bottle with my teeth.", "with my teeth]"),
        ("这个函数很有用。", "This function is useful for debugging.", "for debugging]"),
        ("他昨天在厨房里摔倒了。", "He fell.", "在厨房里]"),
    ] {
        let record = label(chinese, Some(english));
        let frames: String = record.sides().flat_map(|side| &side.frames).map(describe).collect();
        assert!(frames.contains(argument), "{frames}");
    }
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
