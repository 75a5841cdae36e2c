//! Combines the outputs of any systems for the same sentences. It needs no encoder.

mod frames;
mod links;
mod spelling;
mod tokens;

use std::{
    iter,
    path::{Path, PathBuf},
};

use birole_decode::{Merge, RoleFrequencies, Rules};
use birole_formats::{Entry, Error, Place, Records};
use birole_pipeline::model::Model;
use birole_record::{Lexicon, Record, Side};

use self::{frames::Votes, tokens::Common};
use crate::{Input, InputFormat, ReadLimits};

/// Makes one record of several systems' records.
///
/// A frame gives its `candidates` if it has them, and else its arguments. A system that gives its final arguments is
/// sure that there are no others, and one without scores is sure of those too. A predicate is kept if at least half of
/// the systems have it, and they alone vote on its arguments. A record with an `error` has no vote.
#[non_exhaustive]
pub struct Combiner {
    /// The constraints within a frame.
    pub rules: Rules,
    /// What is taken from each argument's gain.
    pub threshold: f64,
    /// Whether the constraints also apply where all systems give the same final arguments, which otherwise stand.
    pub constrain_agreed: bool,
    merge: Merge,
    lexicon: Lexicon,
    frequencies: RoleFrequencies,
}

impl Combiner {
    /// A combiner with its paper's constraints, and the threshold at which a majority of votes wins.
    ///
    /// The frame files and role frequencies are those of the model in the folder `model`, or of the built-in one.
    pub fn new(merge: Merge, model: Option<&Path>) -> Result<Self, crate::Error> {
        let labellers = Model::open(model)?.labellers;
        let (lexicon, frequencies) = (labellers.span.lexicon().clone(), labellers.syntax().frequencies.clone());
        Ok(Self {
            rules: merge.rules(),
            threshold: merge.even_threshold(),
            constrain_agreed: false,
            merge,
            lexicon,
            frequencies,
        })
    }

    /// As [`Combiner::combine`], for inputs that are yet to be opened. Each comes with its format, if its extension is
    /// not to decide that; a file whose extension names none is taken for JSON.
    pub fn combine_inputs(
        self,
        inputs: &[(Input, Option<InputFormat>)],
        limits: ReadLimits,
    ) -> Result<impl Iterator<Item = Result<Entry, Error>> + use<>, Error> {
        let open = |(input, format): &(Input, Option<InputFormat>)| {
            match format.map_or_else(|| input.named_format(), |format| Ok(Some(format)))?.unwrap_or(InputFormat::Jsonl)
            {
                // Read as a system's output, such a file would vote against every predicate.
                format if !format.holds_roles() || format == InputFormat::Conllu => Err(Error::Unusable {
                    file: input.name(),
                    problem: "this format holds no roles; combine the outputs of labellers",
                }),
                format => Ok((input.name().into(), input.read(format, limits)?)),
            }
        };
        self.combine(inputs.iter().map(open).collect::<Result<_, _>>()?)
    }

    /// The combined records of files that hold the same sentences in the same order. Stop at the first error.
    /// A record that one of the files holds unreadably keeps its place, with an `error`.
    ///
    /// Regular files of unequal length are refused here, at the first record in which they part.
    pub fn combine(
        self,
        mut inputs: Vec<(PathBuf, Records)>,
    ) -> Result<impl Iterator<Item = Result<Entry, Error>> + use<>, Error> {
        let counts = inputs.iter().filter_map(|(path, records)| Some((path.display().to_string(), records.total()?)));
        let counts: Vec<_> = counts.collect();
        let mut records =
            iter::from_fn(move || next_entries(&mut inputs).transpose()).zip(1_u64..).map(move |(all, number)| {
                let (entries, unreadable) = all?;
                let Some(Error::Malformed { place, problem, id }) = unreadable else {
                    return Ok(Entry { place: entries[0].place.clone(), record: self.record(entries)? });
                };
                let bare = || Record::new(id.unwrap_or(number.to_string()), Side::default(), None);
                let mut record = entries.into_iter().next().map_or_else(bare, |entry| entry.record);
                record.sides_mut().for_each(|side| side.frames.clear());
                (record.error, record.pairs) = (Some(problem), record.pairs.map(|_| Vec::new()));
                Ok(Entry { record, place })
            });
        if counts.iter().any(|(_, count)| *count != counts[0].1)
            && let Some(mut error) = records.find_map(Result::err)
        {
            if let Error::Malformed { problem, .. } = &mut error {
                let counts: Vec<_> = counts.iter().map(|(file, count)| format!("{file} has {count}")).collect();
                *problem += &format!(" (records: {})", counts.join(", "));
            }
            return Err(error);
        }
        Ok(records)
    }

    fn record(&self, mut entries: Vec<Entry>) -> Result<Record, Error> {
        if entries.iter().all(|entry| entry.record.error.is_some()) {
            return Ok(entries.swap_remove(0).record);
        }
        entries.retain(|entry| entry.record.error.is_none());
        let first = &entries[0];
        if let Some(odd) = entries.iter().find(|entry| entry.record.target.is_some() != first.record.target.is_some()) {
            let problem =
                format!("of this record and {}, only one is a pair; give all or none both sides", first.place);
            return Err(refusal(&odd.place, problem));
        }
        let (mut sides, mut moves) = (Vec::new(), Vec::new());
        for nth in 0..first.record.sides().count() {
            let given = entries.iter().filter_map(|entry| Some((entry.record.sides().nth(nth)?, &entry.place)));
            let given: Vec<(&Side, &Place)> = given.collect();
            let common = Common::of(&given)?;
            let votes = entries.iter().enumerate().map(|(system, entry)| Votes::new(entry, nth, system, &common));
            let (frames, places) = self.frames(&votes.collect::<Result<Vec<_>, _>>()?, &common.side);
            moves.push(links::Moves::new(given[0].0, &common, &frames, &places));
            let mut side = common.side;
            (side.frames, side.lang) = (frames, given.iter().find_map(|(side, _)| side.lang.clone()));
            sides.push(side);
        }
        let mut record = entries.swap_remove(0).record;
        record.sides_mut().zip(sides).for_each(|(side, combined)| *side = combined);
        if let [source, target] = &moves[..] {
            links::carry_over(&mut record, source, target);
        }
        Ok(record)
    }
}

/// The inputs' entries for one record, and the first fault of those that cannot be read.
type Round = (Vec<Entry>, Option<Error>);

/// One entry from each input, or nothing if all have ended.
fn next_entries(inputs: &mut [(PathBuf, Records)]) -> Result<Option<Round>, Error> {
    let (mut entries, mut unreadable, mut ended) = (Vec::new(), None, None);
    for (path, records) in inputs {
        match records.next() {
            Some(Ok(entry)) => entries.push(entry),
            Some(Err(error)) if error.is_local() => unreadable = unreadable.or(Some(error)),
            Some(Err(error)) => return Err(error),
            None => ended = ended.or(Some(path.display())),
        }
    }
    match (ended, entries.first()) {
        (None, _) => Ok((!entries.is_empty() || unreadable.is_some()).then_some((entries, unreadable))),
        (Some(file), Some(entry)) => {
            Err(refusal(&entry.place, format!("{file} ends before this record; {SAME_SENTENCES}")))
        }
        (Some(_), None) => unreadable.map_or(Ok(None), Err),
    }
}

const SAME_SENTENCES: &str = "combine outputs for the same sentences, in the same order and with none left out";

fn refusal(place: &Place, problem: String) -> Error {
    place.malformed(problem)
}
