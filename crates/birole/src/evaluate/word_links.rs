//! Scores word links, from Pharaoh files or records on either side.

use birole_formats::{Entry, Error, Place, WordLinkSet, read_link_file};
use birole_record::{Record, WordLink};
use birole_score::{WordLinkCounts, count_word_links};
use serde_json::json;

use super::{
    Report, Result, Scoring, against, bail,
    comparable::Sides,
    corpus::{Corpus, same_length},
    ensure,
};
use crate::Input;

/// One sentence pair's links.
struct Linked {
    links: WordLinkSet,
    place: Place,
    /// The record that they came in, whose tokens the other file's links can be checked against.
    record: Option<Record>,
}

impl Linked {
    fn all(&self) -> impl Iterator<Item = WordLink> {
        self.links.sure.iter().chain(&self.links.possible).copied()
    }
}

/// `gold` is the gold file if it holds records, and nothing if it is in Pharaoh form.
pub fn evaluate(scoring: &Scoring<'_>, gold: Option<Corpus>) -> Result<Report> {
    let (options, gold_name) = (scoring.options, scoring.gold.name());
    ensure!(!options.one_based || gold.is_none(), "{gold_name}: records count from 0; drop `one_based`");
    let mut gold = gold.map_or_else(|| from_pharaoh(scoring.gold, scoring), |corpus| Ok(from_records(corpus)))?;
    ensure!(gold.iter().any(|pair| pair.all().next().is_some()), "{gold_name} has no word links; give the gold first");
    if options.one_based {
        gold.iter_mut().try_for_each(count_from_zero)?;
    } else if gold.iter().all(|pair| pair.record.is_none() && pair.all().all(|(i, j)| i > 0 && j > 0)) {
        scoring.warn(format!("{gold_name} never links token 0; if it counts from 1, say `one_based`"));
    }

    let score = |input: &Input| -> Result<Vec<WordLinkCounts>> {
        let system = match scoring.format(input)? {
            Some(format) => {
                from_records(Corpus::read(input, format, scoring).inspect(|it| it.warn_of_failures(scoring))?)
            }
            None => from_pharaoh(input, scoring)?,
        };
        same_length((&gold_name, gold.len()), (&input.name(), system.len()))?;
        let judged = gold.iter().zip(&system).filter(|(gold, _)| gold.all().next().is_some());
        judged.map(|(gold, system)| score_pair(gold, system, options.partial_gold)).collect()
    };
    let scores = score(scoring.system)?;
    let mut report = report(&scores, gold.len() - scores.len());
    if let Some(other) = &options.against {
        against::word_links(&mut report, &options.bootstrap(), &other.name(), [scores, score(other)?]);
    }
    Ok(report)
}

fn from_pharaoh(input: &Input, scoring: &Scoring<'_>) -> Result<Vec<Linked>> {
    let Some(path) = input.path() else { bail!("{} is no file of word links", input.name()) };
    let pairs = read_link_file(path, &scoring.options.limits)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .map_err(|error| match error {
            Error::Malformed { .. } => crate::Error::Incomparable(format!(
                "{error}. If the file is not word links, name its format with `format`"
            )),
            other => other.into(),
        })?;
    Ok(pairs.into_iter().map(|pair| Linked { links: pair.links, place: pair.place, record: None }).collect())
}

fn from_records(corpus: Corpus) -> Vec<Linked> {
    let linked = |Entry { record, place }| {
        let sure = record.word_links.clone().filter(|_| record.error.is_none()).unwrap_or_default();
        Linked { links: WordLinkSet { sure, possible: Vec::new() }, place, record: Some(record) }
    };
    corpus.entries.into_iter().map(linked).collect()
}

fn count_from_zero(gold: &mut Linked) -> Result<()> {
    for (i, j) in gold.links.sure.iter_mut().chain(&mut gold.links.possible) {
        ensure!(*i > 0 && *j > 0, "{}: the link {i}-{j} counts from 0; drop `one_based`", gold.place);
        (*i, *j) = (*i - 1, *j - 1);
    }
    Ok(())
}

fn score_pair(gold: &Linked, system: &Linked, partial_gold: bool) -> Result<WordLinkCounts> {
    match (&gold.record, &system.record) {
        (_, Some(Record { error: Some(_), .. })) | (None, None) => {}
        (_, Some(Record { word_links: None, .. })) => {
            bail!("{}: the record has no word_links; make them with `birole align` or `birole label`", system.place)
        }
        (Some(expected), Some(found)) => {
            for (side, (expected, found)) in expected.sides().zip(found.sides()).enumerate() {
                let both = Sides { side, gold: (expected, &gold.place), system: (found, &system.place) };
                both.same_tokens("link the gold's own tokens")?;
            }
        }
        (Some(record), None) => links_fit(system, record, &gold.place)?,
        (None, Some(record)) => links_fit(gold, record, &system.place)?,
    }
    Ok(count_word_links(&gold.links.sure, &gold.links.possible, &system.all().collect::<Vec<_>>(), partial_gold))
}

fn links_fit(pharaoh: &Linked, record: &Record, place: &Place) -> Result<()> {
    let (sources, targets) = (record.source.tokens.len(), record.target.as_ref().map_or(0, |side| side.tokens.len()));
    ensure!(
        pharaoh.all().all(|(i, j)| i < sources && j < targets),
        "{}: a link lies outside the {sources} and {targets} tokens of {place}; \
         give both files the same tokens, source first, and say `one_based` if the gold counts from 1",
        pharaoh.place
    );
    Ok(())
}

fn report(scores: &[WordLinkCounts], skipped: usize) -> Report {
    let total: WordLinkCounts = scores.iter().copied().sum();
    let (precision, recall, f1, aer) = (total.precision(), total.recall(), total.f1(), total.aer());
    let WordLinkCounts { system, sure, sure_found, possible_found } = total;
    let sentences = scores.len();
    let text = format!(
        "Sentence pairs : {sentences} ({skipped} more without gold links)\n\
         Precision      : {precision:6.2} ({possible_found} of {system} links are sure or possible)\n\
         Recall         : {recall:6.2} ({sure_found} of {sure} sure links are found)\n\
         F1             : {f1:6.2}\n\
         AER            : {aer:6.2}\n"
    );
    let json = json!({
        "precision": precision, "recall": recall, "f1": f1, "aer": aer, "sentences": sentences, "skipped": skipped,
        "system": system, "sure": sure, "sure_found": sure_found, "possible_found": possible_found,
    });
    Report { text, json }
}
