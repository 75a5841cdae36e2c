//! Distils a model into a small one, which holds its own encoder (Hinton et al. 2015).
//!
//! The student learns the corpora's labels and the teacher's on raw text, and at every word the teacher's hint. It keeps
//! the teacher's tokenizer, and has no parser.

use std::{collections::BTreeSet, sync::Arc};

use birole_align::WordAligner;
use birole_encoder::{Adapters, Bundle, Description, Encoder};
use birole_learn::Learner;
use birole_pipeline::{
    Error, InvalidOption,
    model::{Labellers, Model, encoder_folder},
    stages::{
        encode::{Encoded, encode, whole},
        normalised_words,
    },
};
use birole_record::{Language, Record, Side};

use crate::{
    Training,
    adapting::{Adapting, Networks},
    augment,
    checkpoints::{Checkpoints, fingerprint, key},
    corpora::{Corpora, Corpus},
    ensembles,
    fit::Fit,
    labelled::LabelledSentence,
    lessons::{Hints, Teacher},
    light_verbs::LightVerbs,
    schedule::{Coverage, Schedule, Teaches},
    split, teacher,
    vectors::CachedEncoder,
    word_links,
};

/// The peak learning rate of the `span` view.
const RATE: f32 = 1.6e-3;
/// The teacher labels this many raw words for each word of the wholly marked corpora.
const TAUGHT_PER_WORD: usize = 2;
/// The share of those, and of the partly marked corpora that the teacher completes, in each epoch.
const TAUGHT_SHARE: f64 = 0.4;

/// Trains a small model. Nothing learns from the text of `held_out`.
pub(crate) fn train(
    training: &Training,
    mut teacher: Model,
    Corpora { labelled: mut corpora, lexicon, unlabelled, .. }: Corpora,
    held_out: &[Record],
    checkpoints: &Checkpoints,
) -> Result<Model, Error> {
    let calibration = split::calibration(&mut corpora);
    let pairs = Vec::from_iter(calibration.iter().flat_map(|corpus| &corpus.records));
    if pairs.is_empty() {
        return Err(Error::corpus(
            "the corpora",
            "a small model's link model needs pairs with linked arguments; add some",
        ));
    } else if training.encoder_epochs == 0 {
        return Err(
            InvalidOption::new("encoder_epochs", "a small model is trained with its encoder; give 1 or more").into()
        );
    }
    let earlier = training.warm_start.as_deref().map(|folder| Model::open(Some(folder))).transpose()?;
    if earlier.as_ref().is_some_and(|model| model.bundle.is_none()) {
        return Err(InvalidOption::new("warm_start", "with `distil`, name a small model").into());
    }
    let unseen = held_out.iter().chain(pairs.iter().copied());
    let (mut bitext, mut raw) = unlabelled.read(unseen, training.intake, &teacher.tokenizer)?;
    word_links::share(&mut bitext, &mut corpora);
    raw.push(bitext);

    let sides = corpora.iter().flat_map(Corpus::sides).chain(raw.iter().flatten().flat_map(Record::sides));
    let mut student = earlier.map_or_else(|| untrained(training, &teacher, sides, &pairs), Ok)?;
    student.set_precision(training.precision);
    let light_verbs = LightVerbs::among(corpora.iter().flat_map(Corpus::sides));
    let labelled = corpora.iter().flat_map(|corpus| corpus.sides().map(|side| (side, corpus.marked)));
    let labelled =
        Vec::from_iter(labelled.map(|(side, marked)| LabelledSentence::without_vectors(side, marked, &light_verbs)));
    student.labellers.span.extend(&Vec::from_iter(labelled.iter().map(LabelledSentence::example)), lexicon);

    let words: usize = corpora.iter().filter(|corpus| corpus.marked.is_some()).map(Corpus::words).sum();
    let mut taught = teacher::sample(raw, TAUGHT_PER_WORD * words);
    let rare = augment::rare_constructions(&corpora);
    teacher.labellers.span.params_mut().set_precision(training.precision);
    let (hints, inputs) = teach(training, &teacher, &mut corpora, &mut taught, checkpoints)?;

    let start = Networks { adapters: Adapters::default(), bundle: None, span: student.labellers.span.clone() };
    let epochs = training.encoder_epochs;
    let inputs = key(&(inputs, fingerprint(&(&start, student.bundle.as_deref())), epochs));
    let tuned = checkpoints.get("student-tuned", inputs, || {
        let mut schedule = Schedule::new(&corpora, epochs, Coverage::Whole, &teacher.tokenizer);
        rare.iter().for_each(|it| schedule.add(&it.records, Teaches::Frames(it.marked), it.records.len()));
        // A variant would have no hint.
        schedule.add_varied(&taught, Teaches::Frames(None), (TAUGHT_SHARE * taught.len() as f64).ceil() as usize, 0.0);
        let encoder = &student.open_encoder(None, training.precision, &training.monitor)?;
        let adapting =
            Adapting { encoder, aligner: &student.aligner, light_verbs: &light_verbs, hints: &hints, checkpoints };
        let mut tuned = adapting.train(Fit { name: "student", rate: RATE, inputs }, start, &schedule)?;
        tuned.span.params_mut().make_compact();
        Ok(tuned)
    })?;
    (student.bundle, student.labellers.span, student.judge) = (tuned.bundle.map(Arc::new), tuned.span, None);
    student.set_precision(training.precision);

    let encoder = student.open_encoder(None, training.precision, &training.monitor)?;
    let plans = ensembles::all().into_iter().filter(|(ensemble, _)| !ensemble.reads_trees()).collect();
    ensembles::fit(&mut student, plans, &calibration, &encoder, training.starts, checkpoints)?;
    Ok(student)
}

/// The teacher with the small encoder, cut down to the subwords of `sides`, and a `span` view that has yet to learn to
/// read it. The vectors' spread is measured on `pairs`.
fn untrained<'a>(
    training: &Training,
    teacher: &Model,
    sides: impl Iterator<Item = &'a Side>,
    pairs: &[&Record],
) -> Result<Model, Error> {
    let description: Description =
        serde_json::from_str(include_str!("student-encoder.json")).expect("the file is a description");
    let folder = encoder_folder(training.student_encoder.as_deref(), &description, &training.monitor)?;
    let words = BTreeSet::from_iter(sides.flat_map(normalised_words));
    let bundle = Bundle::from_pretrained(&folder, &description, words.iter().map(String::as_str), could_be_needed)?;
    let bundle = Arc::new(bundle);

    let encoder = Encoder::from_bundle(bundle.clone(), &description, training.precision);
    let encoded = encode(&encoder, &Vec::from_iter(pairs.iter().flat_map(|record| record.sides())), whole)?;
    let sentences = Vec::from_iter(encoded.iter().flat_map(|side| &side.sentences).map(|(_, sentence)| sentence));
    Ok(Model {
        manifest: birole_pipeline::model::Manifest::new(&encoder, teacher.manifest.langs.clone()),
        adapters: Adapters::default(),
        bundle: Some(bundle),
        labellers: Labellers { span: teacher.labellers.span.student(&sentences), syntax: None },
        aligner: WordAligner::fit(encoded.iter().map(Encoded::subwords)),
        ..teacher.clone()
    })
}

/// Whether a subword is spelt as English is, or as Chinese is once it is normalised.
fn could_be_needed(subword: &str) -> bool {
    let is_han = subword.chars().all(|c| ('\u{4e00}'..='\u{9fff}').contains(&c));
    let simplified = || birole_tokens::normalised_words(&Side::tokenized(subword).tokens, Language::Chinese).concat();
    subword.is_ascii() || (is_han && simplified() == subword)
}

/// Has the teacher go over the corpora and label the `raw` records. A partly marked corpus gets the frames that it
/// lacks, and joins those. Gives the hints, and a checksum of all this.
fn teach(
    training: &Training,
    model: &Model,
    corpora: &mut Vec<Corpus>,
    raw: &mut Vec<Record>,
    checkpoints: &Checkpoints,
) -> Result<(Hints, u32), Error> {
    let encoder = CachedEncoder::open(training, model, checkpoints)?;
    model.manifest.check(&encoder.encoder)?;
    let mut teacher = Teacher::new(model, &encoder, checkpoints);
    let inputs = key(&(teacher.fingerprint, Vec::from_iter(corpora.iter().map(|corpus| &corpus.records)), &raw));
    teacher.teach("the raw text", raw, true)?;
    for Corpus { name, records, marked } in corpora.iter_mut() {
        teacher.teach(name, records, marked.is_none())?;
    }
    raw.extend(corpora.extract_if(.., |corpus| corpus.marked.is_none()).flat_map(|corpus| corpus.records));
    Ok((teacher.hints, inputs))
}
