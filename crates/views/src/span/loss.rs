//! A gold sentence as the network's right answers, and the loss against them.

use birole_learn::{Learner, Params, Segment, SegmentTarget, Tape, Var, end_to_end};
use birole_record::{Frame, Role, Side, TokenRange};

use super::{
    Hint, SpanLabeller,
    labeller::{relation, tag},
    network::Query,
};
use crate::{Predicates, Sentence, predicates};

// The weights of the other losses beside that of the roles.
const PREDICATE_WEIGHT: f32 = 1.0;
const SENSE_WEIGHT: f32 = 0.5;
const TAG_WEIGHT: f32 = 0.3;
const TREE_WEIGHT: f32 = 0.5;
const HINT_WEIGHT: f32 = 0.1;

/// A sentence to learn from.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    /// Its words, of which it has at least one.
    pub sentence: &'a Sentence,
    /// Its frames, and its tags and tree if it has them. A frame with candidates is a teacher's: their probabilities
    /// are learnt in place of its arguments.
    pub side: &'a Side,
    /// Which predicates its corpus marks, unless it has just some of them, and may then lack modifiers too.
    pub marked: Option<Predicates>,
    /// Predicates whose roles and rolesets are not to be learnt.
    pub ignored: &'a [TokenRange],
    /// What a teacher makes of it. If only some predicates are marked, that says which the others are.
    pub hint: Option<&'a Hint>,
}

pub struct Instance<'a> {
    sentence: &'a Sentence,
    hint: Option<&'a Hint>,
    is_partly_marked: bool,
    words: Vec<WordAnswer>,
    frames: Vec<FrameAnswer>,
}

struct WordAnswer {
    predicate: [bool; predicates::CLASSES],
    tag: Option<usize>,
    /// The head, which for a root is itself, and the relation.
    arc: Option<(usize, usize)>,
}

struct FrameAnswer {
    query: Query,
    segments: Vec<(Segment, f32)>,
    /// The roles that may have been left out.
    unmarked: Vec<usize>,
    sense: Option<usize>,
}

impl FrameAnswer {
    fn new(labeller: &SpanLabeller, sentence: &Sentence, frame: &Frame, partial: bool) -> Self {
        let query = labeller.query(sentence, frame.predicate.tokens);
        let gold = frame.arguments.iter().map(|it| (&it.role, it.span.tokens, 1.0));
        let mut spans = Vec::from_iter(frame.candidates.iter().map(|it| (&it.role, it.tokens, it.score)));
        spans.sort_by(|a, b| b.2.total_cmp(&a.2));
        spans.extend(gold.filter(|_| frame.candidates.is_empty()));

        // Each word's probability mass that no segment has yet taken. Where spans overlap, the earlier or likelier one
        // takes it first.
        let mut free = vec![1.0_f32; query.window.len()];
        free[query.positions(query.predicate)].fill(0.0);
        let segments = spans.into_iter().filter_map(|(role, tokens, score)| {
            let label = labeller.roles.binary_search(role).ok()?;
            let reached = query.window.contains(tokens.start) && query.window.contains(tokens.end - 1);
            let positions = reached.then(|| query.positions(tokens))?;
            let probability = free[positions.clone()].iter().copied().fold(score, f32::min);
            free[positions.clone()].iter_mut().for_each(|free| *free -= probability);
            (probability > 0.0).then_some((Segment { positions, label }, probability))
        });
        let segments: Vec<_> = segments.collect();

        // An example that marks one modifier is taken to mark them all.
        let is_modifier = |role: &Role| role.as_str().starts_with("ARGM");
        let lacks_modifiers = partial
            && frame.candidates.is_empty()
            && !segments.iter().any(|(it, _)| is_modifier(&labeller.roles[it.label]));
        let unmarked =
            (0..labeller.roles.len()).filter(|&label| lacks_modifiers && is_modifier(&labeller.roles[label]));
        let sense = query.senses.0.iter().position(|sense| Some(&sense.id) == frame.roleset.as_ref());
        Self { unmarked: unmarked.collect(), query, segments, sense }
    }
}

impl<'a> Instance<'a> {
    fn new(labeller: &SpanLabeller, Example { sentence, side, marked, ignored, hint }: Example<'a>) -> Self {
        let index = |names: &[String], name: Option<&str>| names.iter().position(|known| Some(known.as_str()) == name);
        let classes =
            marked.map_or_else(|| predicates::known_classes(side), |marked| predicates::right_classes(side, marked));
        let words = side.tokens.iter().zip(classes).enumerate().map(|(word, (token, predicate))| WordAnswer {
            predicate,
            tag: index(&labeller.tags, tag(token)),
            arc: index(&labeller.relations, relation(token)).map(|relation| (token.head.unwrap_or(word), relation)),
        });
        let frames = side.frames.iter().filter(|frame| !ignored.contains(&frame.predicate.tokens));
        let frames = frames.map(|frame| FrameAnswer::new(labeller, sentence, frame, marked.is_none()));
        Self { sentence, hint, is_partly_marked: marked.is_none(), words: words.collect(), frames: frames.collect() }
    }
}

impl Learner for SpanLabeller {
    type Example<'a> = Example<'a>;
    type Instance<'a> = Instance<'a>;

    fn params(&self) -> &Params {
        &self.params
    }

    fn params_mut(&mut self) -> &mut Params {
        &mut self.params
    }

    fn instance<'a>(&self, example: Self::Example<'a>) -> Self::Instance<'a> {
        Instance::new(self, example)
    }

    fn words(instance: &Instance<'_>) -> usize {
        instance.sentence.words().len()
    }

    fn add_losses(&self, tape: &mut Tape<'_>, instances: &[&Instance<'_>]) {
        let sentences = Vec::from_iter(instances.iter().map(|instance| instance.sentence));
        let vectors = tape.input(self.network.standardiser.rows(&sentences));
        self.add_standardised_losses(tape, vectors, instances);
    }
}

impl SpanLabeller {
    /// As [`Learner::add_losses`], on `vectors` that are being learnt: a row for each word of each instance.
    pub fn add_losses_from_vectors(&self, tape: &mut Tape<'_>, vectors: Var, instances: &[&Instance<'_>]) {
        let vectors = self.network.standardiser.apply(tape, vectors);
        self.add_standardised_losses(tape, vectors, instances);
    }

    fn add_standardised_losses(&self, tape: &mut Tape<'_>, vectors: Var, instances: &[&Instance<'_>]) {
        let (trunk, exact) = self.network.read(tape, vectors, &Vec::from_iter(instances.iter().map(|it| it.sentence)));
        let classes = self.network.predicates.apply(tape, trunk);
        let words = Vec::from_iter(instances.iter().flat_map(|&it| (0..it.words.len()).map(move |word| (it, word))));
        let finder = |row: usize| words[row].0.hint.filter(|_| words[row].0.is_partly_marked);
        let is_right = |row: usize, class: usize| words[row].0.words[words[row].1].predicate[class];
        tape.classify(classes, PREDICATE_WEIGHT, |row, class| finder(row).is_none() && is_right(row, class));
        if let Some(states) = exact {
            tape.imitate(classes, PREDICATE_WEIGHT, |row| Some(finder(row)?.classes(words[row].1)));
            tape.regress(states, HINT_WEIGHT, |row| Some(words[row].0.hint?.state(words[row].1)));
        }
        syntax_losses(self, tape, trunk, instances);
        frame_losses(self, tape, trunk, instances);
    }
}

fn syntax_losses(
    SpanLabeller { network, .. }: &SpanLabeller,
    tape: &mut Tape<'_>,
    trunk: Var,
    instances: &[&Instance<'_>],
) {
    let rows = end_to_end(instances.iter().map(|instance| instance.words.len()));
    let words: Vec<&WordAnswer> = instances.iter().flat_map(|instance| &instance.words).collect();
    let tags = network.tags.apply(tape, trunk);
    tape.classify(tags, TAG_WEIGHT, |row, tag| words[row].tag == Some(tag));

    let ends = network.ends(tape, trunk);
    let mut heads = Vec::new();
    for ((arcs, instance), rows) in network.arcs(tape, ends, &rows).into_iter().zip(instances).zip(&rows) {
        tape.classify(arcs, TREE_WEIGHT, |word, head| instance.words[word].arc.is_some_and(|arc| arc.0 == head));
        heads.extend(instance.words.iter().map(|word| rows.start + word.arc.map_or(0, |arc| arc.0)));
    }
    let relations = network.relations(tape, ends, heads);
    tape.classify(relations, TREE_WEIGHT, |row, relation| words[row].arc.is_some_and(|arc| arc.1 == relation));
}

fn frame_losses(
    SpanLabeller { network, .. }: &SpanLabeller,
    tape: &mut Tape<'_>,
    trunk: Var,
    instances: &[&Instance<'_>],
) {
    let (mut frames, mut queries) = (Vec::new(), Vec::new());
    for (instance, rows) in instances.iter().zip(end_to_end(instances.iter().map(|instance| instance.words.len()))) {
        frames.extend(&instance.frames);
        queries.extend(instance.frames.iter().map(|frame| (rows.start, &frame.query)));
    }
    if frames.is_empty() {
        return;
    }
    let answers = network.answer(tape, trunk, &queries);
    let rows = end_to_end(frames.iter().map(|frame| frame.query.window.len()));
    let targets = frames.iter().zip(rows).map(|(FrameAnswer { query, segments, unmarked, .. }, rows)| SegmentTarget {
        rows,
        barred: query.positions(query.predicate),
        segments,
        unmarked,
    });
    tape.segment(answers.roles, 1.0, targets);
    let columns = end_to_end(frames.iter().map(|frame| frame.query.senses.0.len()));
    let right = |frame: usize, column| frames[frame].sense.is_some_and(|sense| columns[frame].start + sense == column);
    tape.classify(answers.senses, SENSE_WEIGHT, right);
}
