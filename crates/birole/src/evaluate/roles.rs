//! Lines a system's records up with the gold's, and scores their roles.

use std::borrow::Cow;

use birole_formats::{Entry, Which};
use birole_record::Record;
use birole_score::{Diagnosis, Pairing, Scorer, Scores};

use super::{
    Report, Result, SIDES, Scoring, against, bail,
    comparable::{Sides, is_wordless, mask_words},
    corpus::{Contents, Gold},
    ensure, error_report,
    role_report::{self, Shown},
};

pub fn evaluate(scoring: &Scoring<'_>, gold: &Gold<'_>) -> Result<Report> {
    let options = scoring.options;
    let scorer = Scorer {
        end_to_end: options.end_to_end,
        paired: options.paired,
        roles: options.roles.clone(),
        merge_modifiers: options.merge_modifiers,
    };
    let two_sided = gold.contents.has_target;
    let sides = options.side.map_or(if two_sided { vec![0, 1] } else { vec![0] }, |side| vec![side as usize]);
    check_gold(gold, scoring)?;

    let mut outputs = scoring.outputs().map(|input| scoring.records(input)).collect::<Result<Vec<_>>>()?;
    let (mut total, mut diagnoses, mut by_record) =
        (Scores::default(), <[Diagnosis; 2]>::default(), [Vec::new(), Vec::new()]);
    let scored = gold.beside(&mut outputs, |mut gold, mut entries| {
        // A file of one language stands for the side that was asked for.
        if options.side == Some(Which::Target) && (!two_sided || gold.record.target.is_some()) {
            for Entry { record, .. } in entries.iter_mut().chain([&mut gold]).filter(|it| it.record.target.is_none()) {
                record.target = Some(std::mem::take(&mut record.source));
            }
        }
        for (nth, entry) in entries.iter().enumerate() {
            let [gold, output] = comparable(&scorer, &sides, &gold, entry)?;
            let scores = scorer.score(&gold, &output);
            by_record[nth].extend((entries.len() > 1).then(|| scores.sides.each_ref().map(|side| side.arguments())));
            if nth == 0 {
                total += &scores;
            }
            if nth == 0 && options.errors {
                diagnoses.iter_mut().zip(scorer.diagnose(&gold, &output)).for_each(|(total, side)| *total += side);
            }
        }
        entries.get(1).map_or(Ok(()), |other| same_predicates(&scorer, &sides, &gold.record, [&entries[0], other]))
    });
    for output in outputs.iter().filter(|_| scored.is_ok()) {
        if options.paired == Some(Pairing::System) {
            require_pairs(
                &output.name,
                &output.contents,
                "drop `paired`, or take the gold's pairs with `paired=gold`",
            )?;
        }
        output.contents.warn_of_failures(scoring);
    }
    scored?;

    let system = &outputs[0].contents;
    let name = |&side: &usize| Shown { side, lang: gold.contents.language(side).or_else(|| system.language(side)) };
    let shown: Vec<Shown> = sides.iter().map(name).collect();
    let mut report =
        role_report::report(&total, &shown, options.end_to_end, sides.len() == 2 && gold.contents.has_pairs);
    for shown in shown.iter().filter(|_| options.errors) {
        error_report::add(&mut report, shown, &diagnoses[shown.side], system.has_candidates);
    }
    if let Some(other) = outputs.get(1) {
        against::roles(&mut report, &options.bootstrap(), &other.name, by_record, &shown);
    }
    Ok(report)
}

fn check_gold(Gold { name, contents, .. }: &Gold<'_>, scoring: &Scoring<'_>) -> Result<()> {
    let options = scoring.options;
    if let Some((place, _)) = &contents.failed {
        bail!("{place}: a gold record carries an error; give the gold file first, or take the record out of both");
    }
    if options.paired == Some(Pairing::Gold) {
        require_pairs(name, contents, "drop `paired=gold`, or take the system's pairs with `paired`")?;
    }
    if !options.end_to_end && !contents.has_frames {
        scoring.warn(format!("{name} has no predicates, so there is nothing to score"));
    }
    for role in options.roles.iter().flatten().filter(|role| role.as_str() != "ARGM" && !contents.roles.contains(role))
    {
        scoring.warn(format!("`roles` lists {role}, which {name} never has"));
    }
    Ok(())
}

fn require_pairs(name: &str, contents: &Contents, remedy: &str) -> Result<()> {
    ensure!(contents.has_pairs, "{name} has no predicate pairs; {remedy}");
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

/// Checks that two outputs are scored on the same predicates, without which a difference in F1 means nothing.
fn same_predicates(scorer: &Scorer, sides: &[usize], gold: &Record, [system, other]: [&Entry; 2]) -> Result<()> {
    let [ours, theirs] = [system, other].map(|entry| scorer.scored_frames(gold, &entry.record));
    if let Some(&side) = sides.iter().find(|&&side| ours.get(side) != theirs.get(side)) {
        bail!(
            "{} and {} pair different {} predicates; score the same ones in both with `paired=gold`",
            system.place,
            other.place,
            SIDES[side]
        );
    }
    Ok(())
}
