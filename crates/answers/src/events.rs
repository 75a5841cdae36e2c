//! A record's frames as rows that say who did what to whom.

use birole_record::{Argument, Frame, Language, Lexicon, Record, Span};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{
    heads::head,
    light_verbs::{Noun, noun_of},
    negation::is_negated,
    participants::{Participants, unmarked},
    sentence::Sentence,
};

/// One event of one side. It serialises as a flat object, in which the partner's fields start with `partner_`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EventRow {
    /// Its record's id.
    pub id: String,
    /// `source` or `target`.
    pub side: &'static str,
    /// The event.
    pub event: EventFields,
    /// The event of the other side that translates it.
    pub partner: Option<EventFields>,
}

/// What is known of an event. Offsets count the code points of `sentence`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EventFields {
    /// The code of its language.
    pub lang: String,
    /// The predicate's words; of a light verb and its noun, the noun.
    pub predicate: String,
    /// Its dictionary form, in simplified script.
    pub lemma: String,
    /// Its PropBank sense.
    pub roleset: Option<String>,
    /// Who does it, without a marker such as `by`.
    pub agent: Option<String>,
    /// Whom or what it is done to, without a marker such as 把.
    pub patient: Option<String>,
    /// Whether it is said not to happen.
    pub negated: bool,
    /// Its modals, such as `must` or 不能.
    pub modal: Option<String>,
    /// When it happens. Several phrases have `; ` between them.
    pub time: Option<String>,
    /// Where it happens, likewise.
    pub place: Option<String>,
    /// The agent's head word.
    pub agent_head: Option<String>,
    /// The patient's.
    pub patient_head: Option<String>,
    /// That of the first phrase of time.
    pub time_head: Option<String>,
    /// That of the first phrase of place.
    pub place_head: Option<String>,
    /// The light verb, if the predicate is its noun.
    pub light_verb: Option<String>,
    /// Where the predicate starts.
    pub predicate_start: usize,
    /// Where it ends.
    pub predicate_end: usize,
    /// Where the agent starts.
    pub agent_start: Option<usize>,
    /// Where it ends.
    pub agent_end: Option<usize>,
    /// Where the patient starts.
    pub patient_start: Option<usize>,
    /// Where it ends.
    pub patient_end: Option<usize>,
    /// The lowest of its arguments' scores.
    pub score: Option<f32>,
    /// The side's text.
    pub sentence: String,
    /// The document that the side was cut from.
    pub file: Option<String>,
    /// All its arguments, as they are labelled.
    pub arguments: Vec<ArgumentRow>,
}

/// An argument with its head word.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ArgumentRow {
    /// Its role.
    pub role: String,
    /// Its words.
    pub text: String,
    /// Its head word.
    pub head: String,
    /// Where it starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// Its probability.
    pub score: Option<f32>,
}

impl EventRow {
    /// Its fields by name, in the order of a table's columns. Every row has the same names.
    pub fn fields(&self) -> Map<String, Value> {
        // By way of text, so that a score keeps the digits of 32 bits.
        let of = |event: &EventFields| -> Map<String, Value> {
            serde_json::to_string(event).and_then(|json| serde_json::from_str(&json)).expect("an event is plain data")
        };
        let (own, mut partner) = (of(&self.event), self.partner.as_ref().map(of).unwrap_or_default());
        let partner = Vec::from_iter(
            own.keys().map(|name| (format!("partner_{name}"), partner.remove(name).unwrap_or_default())),
        );
        [("id".into(), self.id.as_str().into()), ("side".into(), self.side.into())]
            .into_iter()
            .chain(own)
            .chain(partner)
            .collect()
    }
}

impl Serialize for EventRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields().serialize(serializer)
    }
}

/// The events of a valid record whose labelled sides have tokens: the source's, and then the target's.
pub fn events(record: &Record, lexicon: &Lexicon) -> Vec<EventRow> {
    let sides = Vec::from_iter(record.sides().map(|side| of_side(&Sentence::new(side), lexicon)));
    let rows = sides.iter().zip(["source", "target"]).enumerate().flat_map(|(nth, (events, side))| {
        let others = sides.get(1 - nth).map_or(&[][..], Vec::as_slice);
        events.iter().map(move |(frames, event)| {
            let pairs = || record.pairs.iter().flatten().map(|pair| [pair.source, pair.target]);
            let paired = frames.iter().find_map(|frame| pairs().find(|ends| ends[nth] == *frame));
            let partner = paired.and_then(|ends| others.iter().find(|(frames, _)| frames.contains(&ends[1 - nth])));
            EventRow {
                id: record.id.clone(),
                side,
                event: event.clone(),
                partner: partner.map(|(_, event)| event.clone()),
            }
        })
    });
    rows.collect()
}

/// Each event, after the places of its frames. A light verb's noun comes first among those.
pub(crate) fn of_side(sentence: &Sentence<'_>, lexicon: &Lexicon) -> Vec<(Vec<usize>, EventFields)> {
    let frames = if sentence.side.tokens.is_empty() { &[] } else { &sentence.side.frames[..] };
    let nouns = Vec::from_iter(frames.iter().map(|frame| noun_of(sentence, frame, lexicon)));
    let is_noun = |nth: usize| nouns[nth].is_none() && nouns.iter().flatten().any(|noun| noun.frame == Some(nth));
    let events = frames.iter().zip(&nouns).enumerate().filter(|(nth, _)| !is_noun(*nth)).map(|(nth, (frame, noun))| {
        let places = noun.iter().filter_map(|noun| noun.frame).chain([nth]).collect();
        (places, event(sentence, frame, noun.as_ref(), lexicon))
    });
    events.collect()
}

fn event(sentence: &Sentence<'_>, verb: &Frame, noun: Option<&Noun<'_>>, lexicon: &Lexicon) -> EventFields {
    let side = sentence.side;
    let own = noun.and_then(|noun| noun.frame).map(|nth| &side.frames[nth]);
    let (main, frames) = (own.unwrap_or(verb), Vec::from_iter(own.into_iter().chain([verb])));
    // The two frames of a light verb and its noun point to each other, and may share modifiers.
    let is_pointer = |it: &Argument| {
        noun.is_some_and(|noun| std::ptr::eq(it, noun.holder) || it.span.tokens.overlaps(verb.predicate.tokens))
    };
    let mut arguments = Vec::from_iter(frames.iter().flat_map(|frame| &frame.arguments).filter(|it| !is_pointer(it)));
    arguments.sort_by_key(|argument| argument.span.tokens);
    arguments.dedup_by_key(|argument| argument.span.tokens);
    let listed = noun.and_then(|noun| noun.roleset);
    let roleset = listed.or_else(|| lexicon.get(main.roleset.as_deref()?));
    let participants = Participants { arguments, roleset };

    // In 对此事进行调查, the light verb's third argument is the noun's patient.
    let of_verb = || {
        participants
            .arguments
            .iter()
            .copied()
            .find(|it| noun.is_some() && sentence.is_chinese() && it.role.core() == Some(2))
    };
    let [agent, patient] =
        [participants.agent(), participants.patient().or_else(of_verb)].map(|it| it.map(|it| unmarked(sentence, it)));
    let [time, place, modals] = ["TMP", "LOC", "MOD"].map(|function| participants.circumstances(function));
    let mut modals = Vec::from_iter(modals.iter().map(|it| in_full(&it.span.text)));
    // A question such as 会不会 says its modal twice.
    modals.dedup();
    let head_of = |span: &Span| side.tokens[head(sentence, span.tokens)].text.clone();
    let joined = |texts: Vec<&str>, between| (!texts.is_empty()).then(|| texts.join(between));
    let predicate = noun.and_then(|noun| side.span(noun.tokens)).unwrap_or_else(|| verb.predicate.clone());
    let lemma = match (noun, own) {
        (Some(noun), None) => listed
            .and_then(|it| it.id.rsplit_once('.'))
            .map_or_else(|| sentence.phrase(noun.tokens), |(lemma, _)| lemma.into()),
        _ => sentence.lemma(main),
    };
    EventFields {
        lang: side.lang.as_deref().map_or_else(|| sentence.lang.code().into(), Language::bare_code),
        lemma,
        roleset: listed.map(|it| it.id.clone()).or_else(|| main.roleset.clone()),
        negated: is_negated(sentence, &frames)
            || noun.is_some_and(|noun| !sentence.is_chinese() && has_no(sentence, noun, verb)),
        modal: joined(modals, " "),
        time_head: time.first().map(|it| head_of(&it.span)),
        place_head: place.first().map(|it| head_of(&it.span)),
        time: joined(time.iter().map(|it| it.span.text.as_str()).collect(), "; "),
        place: joined(place.iter().map(|it| it.span.text.as_str()).collect(), "; "),
        agent_head: agent.as_ref().map(head_of),
        patient_head: patient.as_ref().map(head_of),
        light_verb: noun.map(|_| verb.predicate.text.clone()),
        predicate_start: predicate.chars.start,
        predicate_end: predicate.chars.end,
        agent_start: agent.as_ref().map(|span| span.chars.start),
        agent_end: agent.as_ref().map(|span| span.chars.end),
        patient_start: patient.as_ref().map(|span| span.chars.start),
        patient_end: patient.as_ref().map(|span| span.chars.end),
        predicate: predicate.text,
        agent: agent.map(|span| span.text),
        patient: patient.map(|span| span.text),
        score: frames.iter().flat_map(|frame| &frame.arguments).filter_map(|it| it.score).min_by(f32::total_cmp),
        sentence: side.text.clone(),
        file: side.origin.as_ref().map(|origin| origin.file.clone()),
        arguments: Vec::from_iter(participants.arguments.iter().map(|Argument { role, span, score, .. }| {
            ArgumentRow {
                role: role.to_string(),
                text: span.text.clone(),
                head: head_of(span),
                start: span.chars.start,
                end: span.chars.end,
                score: *score,
            }
        })),
    }
}

/// Whether a light verb's noun has `no` before it, as in `made no attempt`.
fn has_no(sentence: &Sentence<'_>, noun: &Noun<'_>, verb: &Frame) -> bool {
    (verb.predicate.tokens.end..noun.tokens.start).any(|at| sentence.word(at) == "no")
}

/// A modal that a contraction has cut short.
fn in_full(modal: &str) -> &str {
    match modal.to_lowercase().as_str() {
        "ca" | "cannot" => "can",
        "wo" | "'ll" | "’ll" => "will",
        "sha" => "shall",
        _ => modal,
    }
}
