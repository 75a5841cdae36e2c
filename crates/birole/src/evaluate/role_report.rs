//! Lays out role scores. One side's table is that of CoNLL-2005's `srl-eval.pl` to the byte, for the tools that read it.

use birole_record::Role;
use birole_score::{Accuracy, Counts, Scores, SideScores};
use serde_json::{Map, Value, json};

use super::{Report, SIDES};

const HEADER: &str = "              corr.  excess  missed    prec.    rec.      F1\n";
const RULE: &str = "------------------------------------------------------------\n";

/// A side to report.
pub struct Shown {
    pub side: usize,
    pub lang: Option<String>,
}

impl Shown {
    pub fn title(&self) -> String {
        let side = SIDES[self.side];
        self.lang.as_ref().map_or(side.into(), |lang| format!("{lang} ({side})"))
    }
}

pub fn report(total: &Scores, shown: &[Shown], end_to_end: bool, with_pairs: bool) -> Report {
    let overall: Counts = shown.iter().map(|shown| total.sides[shown.side].arguments()).sum();
    let mut report = Report { text: String::new(), json: counts_json(overall) };
    for side in shown {
        let scores = &total.sides[side.side];
        let table = table(scores, end_to_end);
        report.text += &if shown.len() == 2 { format!("== {} ==\n{table}\n", side.title()) } else { table };
        report.json[SIDES[side.side]] = side_json(scores, side.lang.as_deref(), end_to_end);
    }
    if shown.len() == 2 {
        let mean = |score: fn(Counts) -> f64| total.sides.iter().map(|side| score(side.arguments())).sum::<f64>() / 2.0;
        let [precision, recall, f1] = [Counts::precision, Counts::recall, Counts::f1].map(mean);
        report.text += &format!("== both sides ==\n{HEADER}{RULE}{}", row("Overall", overall));
        report.text += &format!("{:>10}{precision:>34.2}{recall:>8.2}{f1:>8.2}\n{RULE}", "Mean");
        report.json["mean"] = json!({"precision": precision, "recall": recall, "f1": f1});
    }
    if with_pairs {
        report.text.extend([&row("Pairs", total.pairs), &row("Arg. links", total.links), RULE]);
        (report.json["pairs"], report.json["links"]) = (counts_json(total.pairs), counts_json(total.links));
    }
    report
}

fn table(scores: &SideScores, end_to_end: bool) -> String {
    let mut text = format!(
        "Number of Sentences    :      {:6}\n\
         Number of Propositions :      {:6}\n\
         Percentage of perfect props : {:6.2}\n\n{HEADER}{RULE}{}----------\n",
        scores.sentences,
        scores.perfect.total,
        scores.perfect.percent(),
        row("Overall", scores.arguments())
    );
    let short = |role: &String| role.parse::<Role>().map_or(role.clone(), |role| role.short());
    let mut roles: Vec<_> = scores.roles.iter().map(|(role, &counts)| (short(role), counts)).collect();
    roles.sort_by(|(a, _), (b, _)| a.cmp(b));
    text.extend(roles.iter().map(|(role, counts)| row(role, *counts)));
    text.extend([RULE, &row("V", scores.verbs), RULE]);
    if end_to_end {
        text.extend([&row("Predicates", scores.predicates), &row("Tokens", scores.tokens), RULE]);
        let Accuracy { correct, total } = scores.rolesets;
        if total > 0 {
            let percent = scores.rolesets.percent();
            text += &format!("Roleset accuracy : {percent:.2} ({correct} of {total} predicates found)\n");
        }
    }
    text
}

fn row(name: &str, counts: Counts) -> String {
    let Counts { correct, excess, missed } = counts;
    let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
    format!("{name:>10}  {correct:7} {excess:7} {missed:7}  {precision:7.2} {recall:7.2} {f1:7.2}\n")
}

fn side_json(scores: &SideScores, lang: Option<&str>, end_to_end: bool) -> Value {
    let mut json = counts_json(scores.arguments());
    json["lang"] = lang.into();
    json["sentences"] = scores.sentences.into();
    json["propositions"] = scores.perfect.total.into();
    json["perfect"] = scores.perfect.percent().into();
    let roles = scores.roles.iter().map(|(role, &counts)| (role.clone(), counts_json(counts)));
    json["roles"] = roles.collect::<Map<_, _>>().into();
    json["verbs"] = counts_json(scores.verbs);
    if end_to_end {
        (json["predicates"], json["tokens"]) = (counts_json(scores.predicates), counts_json(scores.tokens));
        let Accuracy { correct, total } = scores.rolesets;
        if total > 0 {
            json["rolesets"] = json!({"accuracy": scores.rolesets.percent(), "correct": correct, "total": total});
        }
    }
    json
}

fn counts_json(counts: Counts) -> Value {
    json!({
        "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1(),
        "correct": counts.correct, "excess": counts.excess, "missed": counts.missed,
    })
}
