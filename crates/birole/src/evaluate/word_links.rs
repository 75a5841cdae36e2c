//! Scores word links, from Pharaoh files or records on either side.

use birole_formats::{Entry, Error, LinkFile, Place, WordLinkSet, read_link_file};
use birole_record::{Record, WordLink};
use birole_score::{WordLinkCounts, count_word_links};
use serde_json::json;

use super::{
    Report, Result, Scoring, against, bail,
    comparable::Sides,
    corpus::{Corpus, Gold, side_by_side},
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

/// An input's links, pair by pair.
enum Links<'a> {
    Records(Box<Corpus<'a>>),
    Pharaoh(LinkFile),
}

impl Links<'_> {
    fn of_pharaoh(input: &Input, scoring: &Scoring<'_>) -> Result<Self> {
        let Some(path) = input.path() else { bail!("{} is no file of word links", input.name()) };
        Ok(Self::Pharaoh(read_link_file(path, &scoring.options.limits).map_err(with_remedy)?))
    }
}

fn with_remedy(error: Error) -> crate::Error {
    match error {
        Error::Malformed { .. } => {
            crate::Error::Incomparable(format!("{error}. If the file is not word links, name its format with `format`"))
        }
        other => other.into(),
    }
}

impl Iterator for Links<'_> {
    type Item = Result<Linked>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self {
            Self::Records(corpus) => corpus.next()?.map(|Entry { record, place }| {
                let sure = record.word_links.clone().filter(|_| record.error.is_none()).unwrap_or_default();
                Linked { links: WordLinkSet { sure, possible: Vec::new() }, place, record: Some(record) }
            }),
            Self::Pharaoh(file) => {
                file.next()?.map(|it| Linked { links: it.links, place: it.place, record: None }).map_err(with_remedy)
            }
        })
    }
}

/// `gold` is the gold file if it holds records, and nothing if it is in Pharaoh form.
pub fn evaluate(scoring: &Scoring<'_>, gold: Option<&Gold<'_>>) -> Result<Report> {
    let (options, gold_name) = (scoring.options, scoring.gold.name());
    ensure!(!options.one_based || gold.is_none(), "{gold_name}: records count from 0; drop `one_based`");
    let mut links = match gold {
        Some(gold) => Links::Records(Box::new(gold.entries()?)),
        None => Links::of_pharaoh(scoring.gold, scoring)?,
    };
    let open = |input| match scoring.format(input)? {
        Some(_) => Ok(Links::Records(Box::new(scoring.records(input)?))),
        None => Links::of_pharaoh(input, scoring),
    };
    let mut outputs = scoring.outputs().map(open).collect::<Result<Vec<_>>>()?;
    let (mut total, mut by_record) = (WordLinkCounts::default(), [Vec::new(), Vec::new()]);
    let (mut judged, mut skipped, mut links_first_token) = (0, 0, gold.is_some() || options.one_based);
    let named = scoring.outputs().map(Input::name).zip(&mut outputs);
    side_by_side((&gold_name, &mut links), named, |mut gold, outputs| {
        if gold.all().next().is_none() {
            skipped += 1;
            return Ok(());
        } else if options.one_based {
            count_from_zero(&mut gold)?;
        }
        links_first_token |= gold.all().any(|(i, j)| i == 0 || j == 0);
        let scores =
            outputs.iter().map(|it| score_pair(&gold, it, options.partial_gold)).collect::<Result<Vec<_>>>()?;
        (total, judged) = ([total, scores[0]].into_iter().sum(), judged + 1);
        by_record.iter_mut().zip(&scores).filter(|_| scores.len() > 1).for_each(|(all, score)| all.push(*score));
        Ok(())
    })?;
    ensure!(judged > 0, "{gold_name} has no word links; give the gold first");
    if !links_first_token {
        scoring.warn(format!("{gold_name} never links token 0; if it counts from 1, say `one_based`"));
    }
    for output in &outputs {
        if let Links::Records(corpus) = output {
            corpus.contents.warn_of_failures(scoring);
        }
    }
    let mut report = report(total, judged, skipped);
    if let Some(other) = &options.against {
        against::word_links(&mut report, &options.bootstrap(), &other.name(), by_record);
    }
    Ok(report)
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

fn report(total: WordLinkCounts, sentences: usize, skipped: usize) -> Report {
    let (precision, recall, f1, aer) = (total.precision(), total.recall(), total.f1(), total.aer());
    let WordLinkCounts { system, sure, sure_found, possible_found } = total;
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
