//! Events and the lexicon, from labels that are given.

use birole_answers::{EventFields, Mapping, Valency, events};
use birole_record::{Alias, Argument, Frame, Lexicon, Link, NumberedRole, Pair, Record, Roleset, Side, TokenRange};

/// A side from its tokens, and its frames as `roleset V:1-2 A0:0-1`, with `-` for no roleset.
fn side(text: &str, frames: &[&str]) -> Side {
    let mut side = Side::tokenized(text);
    for frame in frames {
        let (roleset, pieces) = frame.split_once(' ').unwrap();
        let mut pieces = pieces.split(' ').map(|piece| {
            let (role, range) = piece.split_once(':').unwrap();
            let (start, end) = range.split_once('-').unwrap();
            Argument::new(
                role.parse().unwrap(),
                side.span(TokenRange::new(start.parse().unwrap(), end.parse().unwrap())).unwrap(),
            )
        });
        let mut frame = Frame::new(pieces.next().unwrap().span);
        (frame.roleset, frame.arguments) = ((roleset != "-").then(|| roleset.into()), pieces.collect());
        side.frames.push(frame);
    }
    side
}

fn lexicon() -> Lexicon {
    let roleset = |(id, functions): (&str, &str)| Roleset {
        id: id.into(),
        meaning: String::new(),
        aliases: Vec::from_iter((id == "decide.01").then(|| Alias { lemma: "make_decision".into(), pos: 'l' })),
        roles: Vec::from_iter(
            functions.split(' ').zip(0..).filter(|(it, _)| *it != "-").map(|(function, number)| NumberedRole {
                number,
                function: function.into(),
                meaning: String::new(),
            }),
        ),
    };
    let rolesets = [
        ("be.01", "- PPT PRD"),
        ("go.02", "PPT PPT - DIR GOL"),
        ("please.01", "PAG PPT"),
        ("decide.01", "PAG PPT"),
        ("load.01", "PAG GOL PPT"),
        ("face.01", "- PAG PPT"),
        ("open.01", "PAG PPT"),
    ];
    Vec::from(rolesets.map(roleset)).into()
}

fn all(text: &str, frames: &[&str]) -> Vec<EventFields> {
    events(&Record::new("1", side(text, frames), None), &lexicon()).into_iter().map(|row| row.event).collect()
}

fn who(event: &EventFields) -> [&str; 3] {
    [event.agent.as_deref().unwrap_or("-"), &event.lemma, event.patient.as_deref().unwrap_or("-")]
}

#[test]
fn agent_and_patient_follow_the_proto_roles_without_their_markers() {
    for (text, frame, expected) in [
        ("It was sold by Ann", "sell.01 V:2-3 A1:0-1 A0:3-5", ["Ann", "sell", "It"]),
        ("We loaded it with hay", "load.01 V:1-2 A0:0-1 A1:2-3 A2:3-5", ["We", "load", "hay"]),
        ("Rooms face south", "face.01 V:1-2 A1:0-1 A2:2-3", ["Rooms", "face", "south"]),
        ("It is old", "be.01 V:1-2 A1:0-1 A2:2-3", ["-", "be", "It"]),
        ("他 把 門 關 了", "- V:3-4 A0:0-1 A1:1-3", ["他", "关", "門"]),
    ] {
        assert_eq!(who(&all(text, &[frame])[0]), expected);
    }
}

#[test]
fn a_light_verb_and_its_noun_are_one_event() {
    let text = "She did not make a decision";
    for frames in [
        &["make.LV V:3-4 AM-NEG:2-3 AM-PRR:5-6", "decide.01 V:5-6 A0:0-1 AM-LVB:3-4"][..],
        &["make.01 V:3-4 A0:0-1 AM-NEG:2-3 A1:4-6"],
    ] {
        let [event] = &all(text, frames)[..] else { panic!("one event") };
        assert_eq!(
            (who(event), event.negated, event.light_verb.as_deref()),
            (["She", "decide", "-"], true, Some("make"))
        );
    }
    assert_eq!(who(&all("警方 对 此事 进行 了 调查", &["- V:3-4 A0:0-1 A2:1-3 A1:5-6"])[0]), ["警方", "调查", "此事"]);
}

#[test]
fn negation_is_found_wherever_it_stands() {
    for (text, frame, is_negated) in [
        ("He never came", "come.01 V:2-3 A1:0-1 AM-TMP:1-2", true),
        ("Nobody came", "come.01 V:1-2 A1:0-1", true),
        ("He talked to no one", "talk.01 V:1-2 A0:0-1 A2:2-5", true),
        ("He not only came", "come.01 V:3-4 A1:0-1 AM-NEG:1-2 AM-ADV:2-3", false),
        ("It is impossible", "be.01 V:1-2 A1:0-1 A2:2-3", true),
        ("It is not unusual", "be.01 V:1-2 A1:0-1 AM-NEG:2-3 A2:3-4", false),
        ("It is important", "be.01 V:1-2 A1:0-1 A2:2-3", false),
        ("It does n't matter", "matter.01 V:3-4 A1:0-1 AM-NEG:2-3", true),
        ("It is too heavy to lift", "lift.01 V:5-6 A1:0-1", true),
        ("她 没 把 钥匙 给 我", "- V:4-5 A0:0-1 AM-NEG:1-2 A1:2-4", true),
        ("我 做不 了", "- V:1-2 A0:0-1", true),
        ("He said no", "say.01 V:1-2 A0:0-1 A1:2-3", false),
        ("别 走", "- V:1-2 AM-NEG:0-1", true),
        ("他 无法 来", "- V:2-3 A0:0-1 AM-MOD:1-2", true),
        ("他 不得不 走", "- V:2-3 A0:0-1 AM-MOD:1-2", false),
        ("他 不 得 不 走", "- V:4-5 A0:0-1 AM-NEG:1-2 AM-MOD:2-3 AM-NEG:3-4", false),
        ("他 会不会 来", "- V:2-3 A0:0-1 AM-MOD:1-2", false),
        ("他 会 不会 来", "- V:3-4 A0:0-1 AM-MOD:1-2 AM-MOD:2-3", false),
        ("他 会 不 会 来", "- V:4-5 A0:0-1 AM-MOD:1-2 AM-NEG:2-3 AM-MOD:3-4", false),
        ("我 听不懂", "- V:1-2 A0:0-1", true),
        ("我 没有 钱", "- V:1-2 A0:0-1 A1:2-3", true),
        ("天气 不错", "- V:1-2 A0:0-1", false),
        ("他 非常 高兴", "- V:2-3 A0:0-1 AM-ADV:1-2", false),
    ] {
        assert_eq!(all(text, &[frame])[0].negated, is_negated, "{text}");
    }
    let said = all("He said nobody came", &["say.01 V:1-2 A0:0-1 A1:2-4", "come.01 V:3-4 A1:2-3"]);
    assert_eq!([said[0].negated, said[1].negated], [false, true]);
}

#[test]
fn a_head_is_a_phrases_noun_or_a_clauses_predicate() {
    for (text, frames, expected) in [
        ("the old mayor of the town left", &["leave.01 V:6-7 A0:0-6"][..], "mayor"),
        ("the book I read sold", &["sell.01 V:4-5 A1:0-4", "read.01 V:3-4 A1:0-2 A0:2-3"], "book"),
        ("I hope she likes it", &["hope.01 V:1-2 A1:2-5", "like.01 V:3-4 A0:2-3 A1:4-5"], "likes"),
        ("我 买 的 书 丢 了", &["- V:4-5 A1:0-4", "- V:1-2 A0:0-1 A1:3-4"], "书"),
        ("在 学校 里 学习", &["- V:3-4 AM-LOC:0-3"], "学校"),
    ] {
        assert_eq!(all(text, frames)[0].arguments[0].head, expected);
    }
}

fn pair(source: Side, target: Side, links: &[(usize, usize)]) -> Record {
    let mut record = Record::new("1", source, Some(target));
    let links = links.iter().map(|&(source, target)| Link { source, target, score: None }).collect();
    record.pairs = Some(vec![Pair { source: 0, target: 0, links }]);
    record
}

#[test]
fn a_numbering_convention_is_told_from_a_divergence_in_either_direction() {
    let pairs = [
        pair(
            side("他 是 医生", &["- V:1-2 A0:0-1 A1:2-3"]),
            side("He is a doctor", &["be.01 V:1-2 A1:0-1 A2:2-4"]),
            &[(0, 0), (1, 1)],
        ),
        pair(
            side("他 去 北京", &["- V:1-2 A0:0-1 A1:2-3"]),
            side("He goes to Beijing", &["go.02 V:1-2 A0:0-1 A4:2-4"]),
            &[(0, 0), (1, 1)],
        ),
        pair(
            side("我 喜欢 它", &["- V:1-2 A0:0-1 A1:2-3"]),
            side("It pleases me", &["please.01 V:1-2 A0:0-1 A1:2-3"]),
            &[(0, 1), (1, 0)],
        ),
        pair(side("我 决定 了", &["- V:1-2 A0:0-1"]), side("I decided", &["decide.01 V:1-2 A0:0-1"]), &[(0, 0)]),
    ];
    let mut valency = Valency::default();
    pairs
        .iter()
        .flat_map(|pair| [pair.clone(), pair.clone().reversed()])
        .for_each(|pair| valency.add(&pair, &lexicon()));
    let rows = valency.rows();
    let found =
        Vec::from_iter(rows.iter().map(|row| (&*row.predicate, &*row.mapping, row.kind, row.count, row.divergent)));
    assert_eq!(
        found,
        [
            ("决定", "ARG0→ARG0", Mapping::Same, 2, 0),
            ("去", "ARG0→ARG0 ARG1→ARG4", Mapping::Convention, 2, 0),
            ("喜欢", "ARG0→ARG1 ARG1→ARG0", Mapping::Divergence, 2, 2),
            ("是", "ARG0→ARG1 ARG1→ARG2", Mapping::Convention, 2, 0),
        ]
    );
    let partners =
        Vec::from_iter(events(&pairs[0], &lexicon()).iter().map(|row| row.fields()["partner_predicate"].clone()));
    assert_eq!(partners, ["is", "是"]);
}

#[test]
fn a_subject_that_stays_the_subject_is_no_divergence() {
    for (english, frame, expected) in [
        ("The door opened", "open.01 V:2-3 A1:0-2", Mapping::Convention),
        ("The door was opened", "open.01 V:3-4 A1:0-2", Mapping::Convention),
        ("Open the door", "open.01 V:0-1 A1:1-3", Mapping::Divergence),
        ("The door he opened", "open.01 V:3-4 A1:0-2 A0:2-3", Mapping::Divergence),
    ] {
        let mut valency = Valency::default();
        valency.add(&pair(side("门 开 了", &["- V:1-2 A0:0-1"]), side(english, &[frame]), &[(0, 0)]), &lexicon());
        assert_eq!(valency.rows()[0].kind, expected, "{english}");
    }
}

#[test]
fn a_modal_is_given_once_and_in_full() {
    for (text, frame, modal) in [
        ("你 会 不 会 游泳", "- V:4-5 A0:0-1 AM-MOD:1-2 AM-MOD:3-4", "会"),
        ("I wo n't swim", "- V:3-4 A0:0-1 AM-MOD:1-2 AM-NEG:2-3", "will"),
    ] {
        assert_eq!(all(text, &[frame])[0].modal.as_deref(), Some(modal));
    }
}
