//! Trains the judge of translations: on errors that people have marked, on sound pairs, and on damaged copies of those.

mod answers;
mod damage;
mod readings;
mod thresholds;

use std::path::PathBuf;

use birole_check::{Answer, Evidence, Judge, Marks, Reading, is_negation};
use birole_decode::Inference;
use birole_learn::{Learner, Precision, Random};
use birole_pipeline::{
    Error,
    model::{Model, file},
    stages::{language, normalised_words},
};
use birole_record::{Language, Record, Side};
use rand::{SeedableRng, seq::SliceRandom};
use rayon::prelude::*;

use self::{damage::Vocabulary, readings::Reader};
use crate::{
    Training,
    checkpoints::{Checkpoints, key},
    corpora::{self, Corpora},
    fit::Fit,
    teacher,
    unlabelled::Unlabelled,
};

const RATE: f32 = 3e-3;
/// The judge goes over its examples this many times for each of [`Training::epochs`].
const EPOCH_SHARE: f32 = 0.4;
/// Translations of one source share most of their errors, so only so many of them are read.
const MOST_PER_SOURCE: usize = 4;
/// About how many words of sound pairs are read, and how many more of pairs with a negation on one side only.
const SOUND_WORDS: usize = 130_000;
const ONE_SIDED_WORDS: usize = 25_000;
/// One in so many examples is held out for the thresholds.
const HELD_OUT: u32 = 8;

/// What a judge is trained from.
pub(crate) struct Material {
    /// The text of each corpus's pairs.
    pairs: Vec<Vec<Record>>,
    unlabelled: Unlabelled,
    errors: Vec<PathBuf>,
}

/// Where an example's answer comes from.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Sound,
    Damaged,
    /// Raters have marked its errors, and found a major one or none.
    Rated {
        has_major: bool,
    },
    /// People have said only whether it has a critical error.
    Screened,
}

struct Example {
    record: Record,
    reading: Reading,
    answer: Answer,
    kind: Kind,
    is_held_out: bool,
}

impl Material {
    pub(crate) fn of(corpora: &Corpora) -> Self {
        let pairs = corpora.labelled.iter().map(|corpus| corpus.records.iter().filter_map(as_text).collect()).collect();
        Self { pairs, unlabelled: corpora.unlabelled.clone(), errors: corpora.errors.clone() }
    }

    pub(crate) fn has_marked_errors(&self) -> bool {
        !self.errors.is_empty()
    }
}

/// A Chinese-English pair as a user would bring it, with only its text.
fn as_text(record: &Record) -> Option<Record> {
    let langs = Vec::from_iter(record.sides().map(language));
    let is_pair = langs.contains(&Language::Chinese) && langs.contains(&Language::English);
    is_pair
        .then(|| Record::new("", Side::raw(&record.source.text), record.target.as_ref().map(|it| Side::raw(&it.text))))
}

/// Whether the examples that are made from this text are held out. All of one document, or one source, go together.
fn is_held_out(record: &Record) -> bool {
    let group = record.extra.get("doc").and_then(|doc| doc.as_str()).unwrap_or(&record.source.text);
    crc32fast::hash(group.as_bytes()).is_multiple_of(HELD_OUT)
}

/// The file of a judge for `model`. It does not learn from the text of `unseen`.
pub(crate) fn train(
    training: &Training,
    model: &Model,
    material: Material,
    unseen: &[Record],
    checkpoints: &Checkpoints,
) -> Result<Vec<u8>, Error> {
    let pipeline = training.labeller(model.clone(), |options| options.inference = Inference::Separate)?;
    let reader = Reader::new(&pipeline, checkpoints);
    let mut examples = marked_examples(training, &material.errors, &reader)?;
    examples.extend(made_examples(sound_pairs(training, model, material, unseen)?, &reader)?);
    let (held_out, learnt): (Vec<&Example>, Vec<_>) = examples.iter().partition(|example| example.is_held_out);
    let Some(first) = learnt.first().filter(|_| learnt.iter().any(|it| it.kind == Kind::Sound)) else {
        return Err(Error::corpus("the corpora", "a judge learns from pairs in Chinese and English; add some"));
    };

    let evidence = Vec::from_par_iter(learnt.par_iter().map(|it| Evidence::new(&it.record, &it.reading)));
    let lessons = Vec::from_iter(evidence.iter().zip(learnt.iter().map(|it| &it.answer)));
    let answers = Vec::from_iter(
        learnt.iter().map(|it| (&it.record.source.text, &it.answer.words, it.answer.badness, it.answer.major)),
    );
    // A screened pair teaches one number, where any other teaches each of its words.
    let screened = (0..lessons.len()).filter(|&index| learnt[index].kind == Kind::Screened);
    let epochs = vec![
        Vec::from_iter((0..lessons.len()).chain(screened));
        (EPOCH_SHARE * training.epochs as f32).ceil() as usize
    ];
    let mut start = Judge::new(first.reading.width());
    start.params_mut().set_precision(training.precision);
    let inputs = key(&(reader.fingerprint, answers, crate::checkpoints::fingerprint(&start)));
    let mut judge = Fit { name: "judge", rate: RATE, inputs }.run(start, &lessons, epochs, checkpoints)?;
    judge.params_mut().make_compact();

    let mut judge: Judge = file::unwrap(&file::wrap(&judge)).expect("a judge reads back");
    judge.params_mut().set_precision(Precision::F32);
    judge.thresholds = thresholds::fit(&judge, &held_out, &training.monitor);
    Ok(file::wrap(&judge))
}

fn marked_examples(training: &Training, files: &[PathBuf], reader: &Reader<'_>) -> Result<Vec<Example>, Error> {
    let (mut records, mut random) = (Vec::new(), Random::seed_from_u64(0));
    for file in files {
        for entry in corpora::read(file, None, None, training.intake)? {
            let marks =
                Marks::of(&entry.record).unwrap_or(Err("this has no `errors` and no `critical`; mark them".into()));
            records.push((marks.map_err(|problem| Error::corpus(&entry.place, problem))?, entry.record));
        }
    }
    records.shuffle(&mut random);
    records.sort_by(|a, b| a.1.source.text.cmp(&b.1.source.text));
    let by_source = records.chunk_by(|a, b| a.1.source.text == b.1.source.text);
    let (marks, records): (Vec<Marks>, Vec<Record>) =
        by_source.flat_map(|all| all.iter().take(MOST_PER_SOURCE)).cloned().unzip();
    let examples = reader.read("the marked translations", &records)?.into_iter().zip(marks).zip(&records);
    let examples = examples.filter_map(|((read, marks), given)| {
        let (record, reading) = read?;
        let has_major = marks.errors.as_ref().map(|errors| errors.iter().any(|mark| mark.is_major()));
        let kind = has_major.map_or(Kind::Screened, |has_major| Kind::Rated { has_major });
        Some(Example {
            answer: answers::of_marks(&record, &marks),
            record,
            reading,
            kind,
            is_held_out: is_held_out(given),
        })
    });
    Ok(examples.collect())
}

/// A sample of all the pairs. Those with a negation on one side only are sound translations that look wrong, so they
/// are drawn more often.
fn sound_pairs(
    training: &Training,
    model: &Model,
    material: Material,
    unseen: &[Record],
) -> Result<Vec<Record>, Error> {
    let (bitext, mut files) = material.unlabelled.read(unseen.iter(), training.intake, &model.tokenizer)?;
    files.push(bitext);
    files.extend(material.pairs);
    files.par_iter_mut().for_each(|records| {
        records.retain(|record| as_text(record).is_some());
        let untokenised = records.iter_mut().flat_map(Record::sides_mut).filter(|side| side.tokens.is_empty());
        untokenised.for_each(|side| side.tokens = model.tokenizer.tokenize(&side.text, language(side)));
    });
    let is_negated = |side: &Side| normalised_words(side).iter().any(|word| is_negation(&word.to_lowercase()));
    let is_one_sided = |record: &mut Record| {
        record.sides().filter(|side| is_negated(side)).count() == 1 && record.source.tokens.len() < 20
    };
    let one_sided =
        Vec::from_iter(files.iter_mut().map(|records| records.extract_if(.., is_one_sided).collect::<Vec<_>>()));
    // Each kind of text is drawn as often as the root of its size, so that the largest neither rules nor counts as little
    // as the smallest.
    let root = |records: &Vec<Record>| (records.len() as f64).sqrt();
    let mut drawn = Vec::new();
    for (files, words) in [(files, SOUND_WORDS), (one_sided, ONE_SIDED_WORDS)] {
        let total: f64 = files.iter().map(root).sum();
        for records in files {
            let share = (words as f64 * root(&records) / total.max(1.0)) as usize;
            drawn.extend(teacher::sample(vec![records], share));
        }
    }
    Ok(drawn.iter().filter_map(as_text).collect())
}

/// Each sound pair, and damaged copies of it that are made with its own frames and word links.
fn made_examples(pairs: Vec<Record>, reader: &Reader<'_>) -> Result<Vec<Example>, Error> {
    let sound = reader.read("the sound pairs", &pairs)?.into_iter().flatten().map(|(record, reading)| {
        let (answer, is_held_out) = (answers::of_sound(&record), is_held_out(&record));
        Example { record, reading, answer, kind: Kind::Sound, is_held_out }
    });
    let mut examples = Vec::from_iter(sound);
    let originals = Vec::from_iter(examples.iter().map(|example| &example.record));
    let (vocabulary, mut random) = (Vocabulary::new(&originals), Random::seed_from_u64(0));
    let copies = originals.iter().flat_map(|&record| {
        let is_held_out = is_held_out(record);
        damage::copies(record, &vocabulary, &mut random).into_iter().map(move |copy| (copy, is_held_out))
    });
    let copies = Vec::from_iter(copies);
    let read = reader.read("the damaged pairs", &Vec::from_iter(copies.iter().map(|(copy, _)| copy.record.clone())))?;
    examples.extend(read.into_iter().zip(copies).filter_map(|(read, (copy, is_held_out))| {
        let ((record, reading), kind) = (read?, if copy.faults.is_empty() { Kind::Sound } else { Kind::Damaged });
        Some(Example { answer: answers::of_damage(&record, &copy), record, reading, kind, is_held_out })
    }));
    Ok(examples)
}
