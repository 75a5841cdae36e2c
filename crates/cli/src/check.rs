//! `birole check`: does the translation say what its source does?

use std::{collections::BTreeMap, path::PathBuf};

use birole::{FindingKind, Job, OutputFormat, ReadLimits, Record, Severity};

use crate::{
    flags, output,
    run::{LongRun, Run},
    source::Texts,
    terminal::say,
};

const SEVERITIES: [(&str, Severity); 2] = [("serious", Severity::Serious), ("minor", Severity::Minor)];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  birole check news.zh news.en -o report.html
  birole check report.zh.docx report.en.docx --documents --findings-only
  birole check crawl.tsv --threshold 0.5 --format lines > kept.txt
  birole check app.tmx --glossary terms.csv --findings-only --fail-on serious
  echo '法院驳回了上诉。 ||| The court did not reject the appeal.' | birole check -")]
pub struct Args {
    #[command(flatten)]
    input: Texts,
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    #[command(flatten)]
    output: output::Args,
    /// Write only the pairs that score at least this
    #[arg(long, visible_alias = "min-score", value_name = "SCORE", value_parser = flags::probability)]
    threshold: Option<f32>,
    /// Write only the pairs with a finding, or with a serious one
    #[arg(long, value_name = "SEVERITY", num_args = 0..=1, require_equals = true, default_missing_value = "minor")]
    #[arg(value_parser = flags::choice(SEVERITIES))]
    findings_only: Option<Severity>,
    /// Exit with status 1 if any pair has a finding of this severity or worse
    #[arg(long, value_name = "SEVERITY", value_parser = flags::choice(SEVERITIES), conflicts_with = "resume")]
    fail_on: Option<Severity>,
    /// Terms and their agreed translations, as a CSV table or in TBX; may be repeated
    #[arg(long, value_name = "FILE")]
    glossary: Vec<PathBuf>,
    #[command(flatten)]
    basics: flags::Basics,
    #[command(flatten)]
    long_run: LongRun,
}

pub fn run(args: Args, limits: ReadLimits) -> anyhow::Result<()> {
    let reading = args.basics.reading.options(args.tokenized, limits)?;
    let mut options = args.basics.options(limits)?;
    for path in &args.glossary {
        options.glossary.extend(birole::read_glossary(path, &options.langs, &limits)?);
    }
    let run = Run {
        title: "Checking",
        source: args.input.open(&reading)?,
        options,
        settings: format!("{} {:?}", args.input.settings(&reading), (args.threshold, args.findings_only)),
        output: &args.output,
        format: args.output.format([OutputFormat::Jsonl, OutputFormat::Table])?,
        long_run: &args.long_run,
    };
    let mut counts = Counts::default();
    let outcome = run.run(Job::Check, |record| {
        let keeps = args.threshold.is_none_or(|least| record.check.as_ref().is_some_and(|it| it.score >= least))
            && args.findings_only.is_none_or(|least| has_finding(record, least) || record.error.is_some());
        counts.add(record, keeps, args.fail_on);
        keeps
    });
    if counts.pairs > 0 {
        say(counts.by_kind());
        if args.threshold.is_some() || args.findings_only.is_some() {
            say(format_args!("Kept {} of {} pairs", counts.kept, counts.pairs));
        }
    }
    outcome?;
    anyhow::ensure!(counts.failed == 0, "{} of {} pairs failed the check", counts.failed, counts.pairs);
    Ok(())
}

fn has_finding(record: &Record, least: Severity) -> bool {
    record.check.iter().flat_map(|check| &check.findings).any(|finding| finding.severity <= least)
}

#[derive(Default)]
struct Counts {
    pairs: u64,
    kept: u64,
    failed: u64,
    /// The serious findings of each kind, and the minor ones.
    findings: BTreeMap<FindingKind, [u64; 2]>,
}

impl Counts {
    fn add(&mut self, record: &Record, is_kept: bool, fail_on: Option<Severity>) {
        self.pairs += 1;
        self.kept += u64::from(is_kept);
        self.failed += u64::from(fail_on.is_some_and(|least| has_finding(record, least)));
        for finding in record.check.iter().flat_map(|check| &check.findings) {
            self.findings.entry(finding.kind).or_default()[usize::from(finding.severity != Severity::Serious)] += 1;
        }
    }

    fn by_kind(&self) -> String {
        if self.findings.is_empty() {
            return "No findings".into();
        }
        let rows = self.findings.iter().map(|(kind, [serious, minor])| format!("\n{kind:<20}{serious:>8}{minor:>8}"));
        format!("{:<20}{:>8}{:>8}{}", "Findings", "serious", "minor", String::from_iter(rows))
    }
}
