//! Scores the output of `check` against errors that people have marked, beside two baselines: its `similarity`, and the
//! number of characters in the pair.

use birole_check::Marks;
use birole_score::{area_under_curve, spearman};
use serde_json::{Map, json};

use super::{Report, Result, Scoring, bail, corpus::Gold, ensure};
use crate::{Record, Severity};

/// What is compared, each as a number that is higher for a worse translation.
const RANKERS: [&str; 3] = ["check", "similarity", "length"];

struct Item {
    marks: Marks,
    badness: [f64; 3],
    is_flagged: bool,
}

impl Item {
    fn has_major(&self) -> bool {
        self.marks.errors.iter().flatten().any(|mark| mark.is_major())
    }

    /// Whether it has two marks of a major error of accuracy from three raters or more.
    fn is_plainly_wrong(&self) -> bool {
        self.marks.raters() >= 3 && self.marks.major_accuracy_marks() >= 2
    }
}

/// Whether the gold holds marked errors, and no roles.
pub fn is_marked(gold: &Gold<'_>) -> bool {
    !gold.contents.has_frames
        && gold.first.as_ref().is_some_and(|it| it.word_links.is_none() && Marks::of(it).is_some())
}

fn items(scoring: &Scoring<'_>, gold: &Gold<'_>) -> Result<Vec<Item>> {
    let texts = |record: &Record| std::collections::BTreeSet::from_iter(record.sides().map(|side| side.text.clone()));
    let (mut system, mut items) = ([scoring.records(scoring.system)?], Vec::new());
    gold.beside(&mut system, |right, entries| {
        let entry = &entries[0];
        let marks = match Marks::of(&right.record) {
            Some(Ok(marks)) => marks,
            Some(Err(problem)) => bail!("{}: {problem}", right.place),
            None => bail!("{}: this has no `errors` and no `critical`, unlike the first record", right.place),
        };
        let record = &entry.record;
        ensure!(
            record.check.is_some() || record.error.is_some(),
            "{}: this has no check; score the output of `check`",
            entry.place
        );
        ensure!(
            record.error.is_some() || texts(record) == texts(&right.record),
            "{}: this is not the pair of {}",
            entry.place,
            right.place
        );
        let check = record.check.clone().unwrap_or_default();
        let length: usize = right.record.sides().map(|side| side.text.chars().count()).sum();
        let is_flagged = check.findings.iter().any(|finding| finding.severity == Severity::Serious);
        items.push(Item {
            marks,
            badness: [(-check.score).into(), (-check.similarity).into(), length as f64],
            is_flagged,
        });
        Ok(())
    })?;
    system[0].contents.warn_of_failures(scoring);
    Ok(items)
}

fn percent<'a>(items: impl Iterator<Item = &'a &'a Item> + Clone, counts: impl Fn(&Item) -> bool) -> Option<f64> {
    Some(100.0 * items.clone().filter(|item| counts(item)).count() as f64 / items.count() as f64)
        .filter(|it| it.is_finite())
}

pub fn evaluate(scoring: &Scoring<'_>, gold: &Gold<'_>) -> Result<Report> {
    let options = scoring.options;
    ensure!(
        !options.has_role_options() && options.against.is_none() && !options.word_links,
        "{} holds marked errors, and the options given are for roles or word links; drop them",
        gold.name
    );
    let items = items(scoring, gold)?;
    let rated = Vec::from_iter(items.iter().filter(|item| item.marks.errors.is_some()));
    let penalties = Vec::from_iter(rated.iter().filter_map(|item| item.marks.penalty()).map(f64::from));
    let (asked, critical): (Vec<&Item>, Vec<bool>) =
        items.iter().filter_map(|item| Some((item, item.marks.critical?))).unzip();
    let (wrong, sound) = (rated.iter().filter(|it| it.is_plainly_wrong()), rated.iter().filter(|it| !it.has_major()));

    let columns = [0, 1, 2].map(|nth| {
        let badness = |items: &[&Item]| Vec::from_iter(items.iter().map(|item| item.badness[nth]));
        // A baseline flags its worst pairs, up to as many sound ones as the check does.
        let mut passed = Vec::from_iter(sound.clone().map(|item| item.badness[nth]));
        passed.sort_by(|a, b| b.total_cmp(a));
        let bound = passed.get(sound.clone().filter(|item| item.is_flagged).count()).copied().unwrap_or(f64::MIN);
        let is_flagged = |item: &Item| if nth == 0 { item.is_flagged } else { item.badness[nth] > bound };
        [
            spearman(&badness(&rated), &penalties),
            percent(wrong.clone(), is_flagged),
            percent(sound.clone(), |item| !is_flagged(item)),
            area_under_curve(&badness(&asked), &critical),
        ]
    });
    let rows = [
        ("spearman", "Spearman with the penalty", rated.len(), 3),
        ("major_flagged", "Major errors flagged, %", wrong.count(), 1),
        ("sound_passed", "No major error, passed, %", sound.count(), 1),
        ("critical_auc", "Critical errors, area under ROC", asked.len(), 3),
    ];
    let mut text = format!("{:<32}{:>8}{:>12}{:>12}{:>12}\n", "", "pairs", RANKERS[0], RANKERS[1], RANKERS[2]);
    let mut figures = Map::new();
    for (row, (name, title, pairs, decimals)) in
        rows.into_iter().enumerate().filter(|(row, _)| columns[0][*row].is_some())
    {
        let cells =
            columns.iter().map(|column| column[row].map_or(format!("{:>12}", "-"), |it| format!("{it:>12.decimals$}")));
        text += &format!("{title:<32}{pairs:>8}{}\n", String::from_iter(cells));
        let values = RANKERS.iter().zip(&columns).map(|(ranker, column)| (ranker.to_string(), json!(column[row])));
        figures.insert(name.into(), values.chain([("pairs".into(), json!(pairs))]).collect());
    }
    Ok(Report { text, json: figures.into() })
}
