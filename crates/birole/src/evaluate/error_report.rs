//! Lays out where the F1 goes: the kinds of mistake, the roles that are confused, and examples.

use std::collections::BTreeMap;

use birole_record::Role;
use birole_score::{Diagnosis, Kind, Mistake, Quote};
use serde_json::{Map, Value, json};

use super::{Report, SIDES, role_report::Shown};

/// In the order of [`Kind::ALL`].
const KINDS: [&str; Kind::ALL.len()] =
    ["tokens", "missed predicates", "false predicates", "roles", "boundaries", "missed arguments", "false arguments"];
const EXAMPLES: usize = 3;
/// The table shows the commonest roles, and the rest as one.
const ROLES_SHOWN: usize = 10;
const NONE: &str = "none";
const OTHER: &str = "other";

/// For each gold role, how often each role stood on the very same span. Either may be [`NONE`].
type Confusion<'a> = BTreeMap<&'a str, BTreeMap<&'a str, usize>>;

/// Adds one side's part. The candidates' best F1 is given only if the output lists them.
pub fn add(report: &mut Report, side: &Shown, diagnosis: &Diagnosis, has_candidates: bool) {
    let mut text = format!("\n== errors, {} ==\n{:<20}{:>7}{:>9}\n", side.title(), "", "count", "F1 lost");
    let (mut kinds, mut examples) = (Map::new(), String::new());
    for ((kind, name), lost) in Kind::ALL.into_iter().zip(KINDS).zip(diagnosis.losses()) {
        let all = Vec::from_iter(diagnosis.mistakes.iter().filter(|mistake| mistake.kind == kind));
        let shown = Vec::from_iter(all.iter().step_by((all.len() / EXAMPLES).max(1)).take(EXAMPLES));
        text += &format!("{name:<20}{:>7}{lost:>9.2}\n", all.len());
        if !shown.is_empty() {
            examples += &format!("\nExamples of {name}\n");
            examples.extend(shown.iter().map(|mistake| example(mistake)));
        }
        let shown = Vec::from_iter(shown.iter().map(|mistake| example_json(mistake)));
        kinds.insert(name.replace(' ', "_"), json!({"count": all.len(), "f1_lost": lost, "examples": shown}));
    }
    let (oracle, calibration) = (has_candidates.then(|| diagnosis.oracle.f1()), diagnosis.calibration.error());
    let best = oracle.map_or("unknown; label with `candidates`".into(), |f1| format!("{f1:.2}"));
    text += &format!("\nBest F1 that the candidates allow: {best}\n");
    text.extend(calibration.map(|error| format!("Calibration error of the scores: {error:.3}\n")));
    let confusion = confusion(diagnosis);
    report.text.extend([text, table(&confusion), examples]);
    report.json[SIDES[side.side]]["errors"] =
        json!({"kinds": kinds, "confusion": confusion, "oracle_f1": oracle, "calibration_error": calibration});
}

fn confusion(diagnosis: &Diagnosis) -> Confusion<'_> {
    let mut confusion = Confusion::new();
    let mut add = |gold, system, count| *confusion.entry(gold).or_default().entry(system).or_default() += count;
    diagnosis.right.iter().for_each(|(role, &count)| add(role, role, count));
    for Mistake { kind, gold, system, .. } in &diagnosis.mistakes {
        match (gold, system) {
            (Some(gold), Some(system)) if *kind == Kind::Role => add(&gold.role, &system.role, 1),
            _ => {
                gold.iter().for_each(|gold| add(&gold.role, NONE, 1));
                system.iter().for_each(|system| add(NONE, &system.role, 1));
            }
        }
    }
    confusion
}

fn table(confusion: &Confusion<'_>) -> String {
    let mut roles = Vec::from_iter(confusion.keys().copied().filter(|&role| role != NONE));
    roles.sort_by_key(|role| std::cmp::Reverse(confusion[role].values().sum::<usize>()));
    roles.truncate(ROLES_SHOWN);
    roles.sort_unstable();
    roles.extend([OTHER, NONE]);
    let place = |role: &str| roles.iter().position(|&shown| shown == role).unwrap_or(roles.len() - 2);
    let mut cells = vec![vec![0; roles.len()]; roles.len()];
    for (gold, row) in confusion {
        row.iter().for_each(|(system, count)| cells[place(gold)][place(system)] += count);
    }
    let short = |role: &str| role.parse::<Role>().ok().filter(|_| ![OTHER, NONE].contains(&role)).map(|it| it.short());
    let names = Vec::from_iter(roles.iter().map(|&role| short(role).unwrap_or(role.into())));
    let line = |name: &str, cells: &[String]| {
        format!("{name:>9}{}\n", String::from_iter(cells.iter().map(|cell| format!(" {cell:>6}"))))
    };
    let rows = names.iter().zip(cells).map(|(name, row)| line(name, &Vec::from_iter(row.iter().map(usize::to_string))));
    format!("\nGold roles (rows) and the system's on the same span\n{}{}", line("", &names), String::from_iter(rows))
}

fn example(Mistake { record, predicate, gold, system, .. }: &Mistake) -> String {
    let quote = |it: &Option<Quote>| it.as_ref().map_or("nothing".into(), |it| format!("[{} {}]", it.role, it.text));
    let line = format!("  {record}, {predicate}: {} for {}", quote(system), quote(gold));
    line.replace(char::is_control, " ") + "\n"
}

fn example_json(Mistake { record, predicate, gold, system, .. }: &Mistake) -> Value {
    let quote = |it: &Option<Quote>| it.as_ref().map(|it| json!({"role": it.role, "text": it.text}));
    json!({"id": record, "predicate": predicate, "gold": quote(gold), "system": quote(system)})
}
