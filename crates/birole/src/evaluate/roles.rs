//! Lines a system's records up with the gold's, and scores their roles.

use std::borrow::Cow;

use birole_formats::{Entry, Which};
use birole_record::Record;
use birole_score::{Counts, Diagnosis, Pairing, Scorer, Scores};

use super::{
    Report, Result, SIDES, Scoring, against, bail,
    comparable::{Sides, is_wordless, mask_words},
    corpus::{Corpus, same_length},
    ensure, error_report,
    role_report::{self, Shown},
};
use crate::Input;

/// One output, scored record by record.
struct Scored {
    corpus: Corpus,
    scores: Vec<Scores>,
}

pub fn evaluate(scoring: &Scoring<'_>, mut gold: Corpus) -> Result<Report> {
    let options = scoring.options;
    let scorer = Scorer {
        end_to_end: options.end_to_end,
        paired: options.paired,
        roles: options.roles.clone(),
        merge_modifiers: options.merge_modifiers,
    };
    let has_target = |corpus: &Corpus| corpus.records().any(|record| record.target.is_some());
    let two_sided = has_target(&gold);
    let sides = options.side.map_or(if two_sided { vec![0, 1] } else { vec![0] }, |side| vec![side as usize]);
    check_gold(&gold, scoring)?;

    // A file of one language stands for the side that was asked for.
    let choose_side = |corpus: &mut Corpus| {
        if options.side == Some(Which::Target) && !has_target(corpus) {
            for Entry { record, .. } in &mut corpus.entries {
                record.target = Some(std::mem::take(&mut record.source));
            }
        }
    };
    choose_side(&mut gold);
    let score = |input: &Input| -> Result<Scored> {
        let mut corpus = scoring.records(input)?;
        same_length((&gold.name, gold.entries.len()), (&corpus.name, corpus.entries.len()))?;
        if options.paired == Some(Pairing::System) {
            require_pairs(&corpus, "drop `paired`, or take the gold's pairs with `paired=gold`")?;
        }
        choose_side(&mut corpus);
        corpus.warn_of_failures(scoring);
        let beside = gold.entries.iter().zip(&corpus.entries);
        let score = |(gold, system)| comparable(&scorer, &sides, gold, system).map(|[a, b]| scorer.score(&a, &b));
        Ok(Scored { scores: beside.map(score).collect::<Result<_>>()?, corpus })
    };

    let system = score(scoring.system)?;
    let mut total = Scores::default();
    system.scores.iter().for_each(|scores| total += scores);
    let name = |&side: &usize| Shown { side, lang: language(&gold, side).or_else(|| language(&system.corpus, side)) };
    let shown: Vec<Shown> = sides.iter().map(name).collect();
    let with_pairs = sides.len() == 2 && gold.records().any(|record| record.pairs.is_some());
    let mut report = role_report::report(&total, &shown, options.end_to_end, with_pairs);

    if options.errors {
        let mut totals: [Diagnosis; 2] = Default::default();
        for (gold, system) in gold.entries.iter().zip(&system.corpus.entries) {
            let [gold, system] = comparable(&scorer, &sides, gold, system)?;
            totals.iter_mut().zip(scorer.diagnose(&gold, &system)).for_each(|(total, side)| *total += side);
        }
        let mut frames = system.corpus.records().flat_map(Record::sides).flat_map(|side| &side.frames);
        let has_candidates = frames.any(|frame| !frame.candidates.is_empty());
        shown.iter().for_each(|shown| error_report::add(&mut report, shown, &totals[shown.side], has_candidates));
    }
    if let Some(other) = &options.against {
        let other = score(other)?;
        same_predicates(&scorer, &sides, &gold, &system.corpus, &other.corpus)?;
        let by_record = |scored: &Scored| -> Vec<[Counts; 2]> {
            scored.scores.iter().map(|scores| scores.sides.each_ref().map(|side| side.arguments())).collect()
        };
        against::roles(&mut report, &options.bootstrap(), &other.corpus.name, [&system, &other].map(by_record), &shown);
    }
    Ok(report)
}

fn check_gold(gold: &Corpus, scoring: &Scoring<'_>) -> Result<()> {
    let options = scoring.options;
    if let Some(Entry { place, .. }) = gold.entries.iter().find(|entry| entry.record.error.is_some()) {
        bail!("{place}: a gold record carries an error; give the gold file first, or take the record out of both");
    }
    if options.paired == Some(Pairing::Gold) {
        require_pairs(gold, "drop `paired=gold`, or take the system's pairs with `paired`")?;
    }
    if !options.end_to_end && !gold.has_frames() {
        scoring.warn(format!("{} has no predicates, so there is nothing to score", gold.name));
    }
    for role in options.roles.iter().flatten().filter(|role| role.as_str() != "ARGM") {
        let frames = gold.records().flat_map(Record::sides).flat_map(|side| &side.frames);
        if !frames.flat_map(|frame| &frame.arguments).any(|argument| argument.role == *role) {
            scoring.warn(format!("`roles` lists {role}, which {} never has", gold.name));
        }
    }
    Ok(())
}

fn require_pairs(corpus: &Corpus, remedy: &str) -> Result<()> {
    ensure!(corpus.records().any(|record| record.pairs.is_some()), "{} has no predicate pairs; {remedy}", corpus.name);
    Ok(())
}

/// The two records as they can be scored, if the `sides` that will be shown are the same sentences.
fn comparable<'a>(
    scorer: &Scorer,
    sides: &[usize],
    gold: &'a Entry,
    system: &'a Entry,
) -> Result<[Cow<'a, Record>; 2]> {
    for &side in sides.iter().filter(|_| system.record.error.is_none()) {
        let Some(expected) = gold.record.sides().nth(side) else { continue };
        let Some(found) = system.record.sides().nth(side) else {
            bail!("{}: no target, where {} has one; say which side it holds with `side`", system.place, gold.place);
        };
        let both = Sides { side, gold: (expected, &gold.place), system: (found, &system.place) };
        both.same_text()?;
        if !scorer.end_to_end {
            both.same_tokens("score it by characters with `end_to_end`")?;
        }
    }
    let wordless = |record: &Record| sides.iter().filter_map(|&side| record.sides().nth(side)).any(is_wordless);
    let mut records = [&gold.record, &system.record].map(Cow::Borrowed);
    if scorer.end_to_end && records.iter().any(|record| wordless(record)) {
        records.iter_mut().flat_map(|record| record.to_mut().sides_mut()).for_each(mask_words);
    }
    Ok(records)
}

/// A side's language, if every record that names one agrees.
fn language(corpus: &Corpus, side: usize) -> Option<String> {
    let mut named = corpus.records().filter_map(|record| record.sides().nth(side)).flat_map(|side| &side.lang);
    let first = named.next()?;
    named.all(|lang| lang == first).then(|| first.clone())
}

/// Checks that two outputs are scored on the same predicates, without which a difference in F1 means nothing.
fn same_predicates(scorer: &Scorer, sides: &[usize], gold: &Corpus, system: &Corpus, other: &Corpus) -> Result<()> {
    for ((gold, system), other) in gold.records().zip(&system.entries).zip(&other.entries) {
        let [ours, theirs] = [system, other].map(|entry| scorer.scored_frames(gold, &entry.record));
        if let Some(&side) = sides.iter().find(|&&side| ours.get(side) != theirs.get(side)) {
            bail!(
                "{} and {} pair different {} predicates; score the same ones in both with `paired=gold`",
                system.place,
                other.place,
                SIDES[side]
            );
        }
    }
    Ok(())
}
