//! The flags that say how to label, whatever the files.

use birole::{Inference, Options, Predicates, ReadLimits, ReadOptions};

use crate::flags::{self, choice, probability};

#[derive(clap::Args)]
pub struct Choices {
    /// Spaces part the text's tokens
    #[arg(long)]
    tokenized: bool,
    /// Label exactly the predicates that the input gives
    #[arg(long, conflicts_with = "predicates")]
    keep_predicates: bool,
    /// Which predicates to find: `all` adds English nouns, adjectives and auxiliaries
    #[arg(long, default_value = "verbs", value_parser = choice([("verbs", Predicates::Verbs), ("all", Predicates::All)]))]
    predicates: Predicates,
    /// separate: each side alone; joint-hard: every argument needs a link; joint: one without a link pays a penalty
    #[arg(long, default_value_t)]
    inference: Inference,
    #[command(flatten)]
    switches: flags::Switches,
    #[command(flatten)]
    rules: flags::RuleSwitches,
    #[command(flatten)]
    views: flags::Views,
    /// Parse each side that has no tree, and write its best trees into the record
    #[arg(long)]
    keep_trees: bool,
    #[command(flatten)]
    word_links: flags::WordLinks,
    /// Leave out arguments that are less likely than this, which trades recall for precision
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = probability)]
    min_score: f32,
    /// Give each frame all the candidates that the decoder chose from
    #[arg(long)]
    candidates: bool,
    #[command(flatten)]
    basics: flags::Basics,
}

impl Choices {
    pub fn options(self, limits: ReadLimits) -> anyhow::Result<(Options, ReadOptions)> {
        let mut options = self.basics.options(limits)?;
        (options.keep_predicates, options.predicates) = (self.keep_predicates, self.predicates);
        (options.mix, options.symmetry) = (self.views.ensemble(self.word_links.aligner)?, self.word_links.symmetry);
        options.rules = Some(self.rules.apply(options.mix.rules())?);
        (options.inference, options.constraints) = (self.inference, self.switches.into());
        (options.candidates, options.keep_trees, options.min_score) =
            (self.candidates, self.keep_trees, self.min_score);
        Ok((options, self.basics.reading.options(self.tokenized, limits)?))
    }
}
