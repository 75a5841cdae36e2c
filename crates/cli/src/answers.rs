//! `birole events` and `birole lexicon`: tables that are made from labels.

use anyhow::Result;
use birole::{EventTable, Labeller, OutputFormat, ReadLimits, Record, Valency};

use crate::{
    choices::Choices,
    flags::wrong_usage,
    output::{self, Output},
    run::{LongRun, Run},
    source::Texts,
    stream::Sink,
    terminal::say,
};

#[derive(clap::Args)]
#[command(mut_arg("side", |arg| arg.hide(true)))]
struct Common {
    #[command(flatten)]
    input: Texts,
    #[command(flatten)]
    output: output::Args,
    /// Stop at the first record that cannot be done
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    choices: Choices,
}

impl Common {
    fn format(&self) -> Result<OutputFormat> {
        self.output.format([OutputFormat::Jsonl, OutputFormat::Table])
    }

    /// Labels the input unless it is labelled, and hands each record to a sink.
    fn run<S: Sink>(self, limits: ReadLimits, sink: impl FnOnce(Labeller) -> S) -> Result<()> {
        let (options, reading) = self.choices.options(limits)?;
        options.validate().map_err(wrong_usage)?;
        let (source, long_run) = (self.input.open(&reading)?, &LongRun::whole(self.strict));
        let job = if options.keep_predicates { birole::Job::Label } else { source.labelling() };
        // Of all formats, this one adds nothing before or after the sink's text.
        let format = OutputFormat::Jsonl;
        Run { title: "Labelling", source, options, settings: String::new(), output: &self.output, format, long_run }
            .run_into(job, false, sink)
    }
}

#[derive(clap::Args)]
#[command(
    mut_arg("format", |arg| arg.help("csv, jsonl or table [default: by FILE's extension; else a table on a terminal and jsonl elsewhere]")),
    after_help = "Examples:
  birole events news.zh news.en -o events.csv
  birole events labelled.jsonl --count agent_head,lemma"
)]
pub struct EventsArgs {
    /// In place of the events, write how often each combination of these fields occurs, the commonest first
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    count: Vec<String>,
    #[command(flatten)]
    common: Common,
}

pub fn events(EventsArgs { count, common }: EventsArgs, limits: ReadLimits) -> Result<()> {
    let count = Vec::from_iter(count.iter().map(|name| name.trim().into()));
    let table = EventTable::new(common.format()?, &count, common.output.width()).map_err(wrong_usage)?;
    common.run(limits, |labeller| Events { labeller, table })
}

struct Events {
    labeller: Labeller,
    table: EventTable,
}

impl Sink for Events {
    fn take(&mut self, record: &Record, output: &mut Output) -> Result<()> {
        output.write_text(&self.table.add(&self.labeller.events(record)));
        output.count(record)
    }

    fn pause(&mut self, output: &mut Output) {
        output.write_text(&self.table.flush());
    }

    fn end(self, output: &mut Output) -> Result<()> {
        output.write_text(&self.table.end());
        Ok(())
    }
}

#[derive(clap::Args)]
#[command(
    mut_arg("format", |arg| arg.help("csv, jsonl, html or table [default: by FILE's extension; else a table on a terminal and jsonl elsewhere]")),
    after_help = "Examples:
  birole lexicon memory.tmx -o lexicon.html
  birole lexicon labelled.jsonl -o lexicon.csv"
)]
pub struct LexiconArgs {
    #[command(flatten)]
    common: Common,
}

pub fn lexicon(LexiconArgs { common }: LexiconArgs, limits: ReadLimits) -> Result<()> {
    let (format, width) = (common.format()?, common.output.width());
    Valency::check_format(format).map_err(wrong_usage)?;
    common.run(limits, |labeller| Lexicon { labeller, valency: Valency::default(), format, width })
}

struct Lexicon {
    labeller: Labeller,
    valency: Valency,
    format: OutputFormat,
    width: usize,
}

impl Sink for Lexicon {
    fn take(&mut self, record: &Record, output: &mut Output) -> Result<()> {
        self.labeller.add_to_lexicon(&mut self.valency, record);
        output.count(record)
    }

    fn end(self, output: &mut Output) -> Result<()> {
        if self.valency.is_empty() {
            say("Note: no Chinese predicate is paired with an English one; give sentences with their translations");
        }
        output.write_text(&self.valency.render(self.format, self.width).map_err(wrong_usage)?);
        Ok(())
    }
}
