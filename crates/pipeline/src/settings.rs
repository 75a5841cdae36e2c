//! [`Options`] as a front end gets them: one flat object, whose keys are the names that users know.

use std::{fmt::Display, path::PathBuf, str::FromStr};

use birole_decode::{Constraints, Merge, Rule};
use birole_learn::Precision;
use birole_record::Term;
use birole_views::Predicates;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::{Aligner, InvalidOption, LinkModel, Options, View};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    model: Option<PathBuf>,
    encoder: Option<PathBuf>,
    precision: Option<String>,
    langs: Option<List>,
    dictionary: Vec<String>,
    glossary: Vec<[Term; 2]>,
    keep_predicates: bool,
    predicates: Option<String>,
    views: Option<List>,
    trees: Option<usize>,
    merge: Option<String>,
    aligner: Option<String>,
    link_model: Option<String>,
    symmetry: Option<String>,
    inference: Option<String>,
    no_c2: bool,
    no_c3: bool,
    with: Option<List>,
    without: Option<List>,
    min_score: Option<f32>,
    candidates: bool,
    keep_trees: bool,
    max_chars: Option<usize>,
}

/// Names or numbers in an array, or in one string with commas between.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct List(Vec<String>);

impl From<Value> for List {
    fn from(value: Value) -> Self {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        let texts = items.into_iter().map(|item| item.as_str().map_or_else(|| item.to_string(), String::from));
        Self(texts.flat_map(|text| Vec::from_iter(text.split(',').map(|name| name.trim().into()))).collect())
    }
}

/// Takes an object such as `{"views": ["span", "maxent"], "min_score": 0.7}`, and [validates](Options::validate) it.
/// Its keys are the flags of `birole label` that name no input or output, with `_` for `-`; `dictionary` lists words.
impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Settings::deserialize(deserializer)?.options().map_err(de::Error::custom)
    }
}

impl Settings {
    fn options(self) -> Result<Options, InvalidOption> {
        if self.keep_predicates && self.predicates.is_some() {
            return Err(InvalidOption::new("predicates", "it cannot be used with `keep_predicates`"));
        }
        let mut options = Options {
            model: self.model,
            encoder: self.encoder,
            langs: self.langs.map(|list| list.0).unwrap_or_default(),
            dictionary: self.dictionary,
            glossary: self.glossary,
            keep_predicates: self.keep_predicates,
            constraints: Constraints { link_limit: !self.no_c2, complete_links: !self.no_c3 },
            candidates: self.candidates,
            keep_trees: self.keep_trees,
            ..Options::default()
        };
        set(&mut options.precision, self.precision, |name| {
            InvalidOption::choose("precision", name, &Precision::NAMED)
        })?;
        let kinds = [("verbs", Predicates::Verbs), ("all", Predicates::All)];
        set(&mut options.predicates, self.predicates, |name| InvalidOption::choose("predicates", name, &kinds))?;
        set(&mut options.symmetry, self.symmetry, |name| parse("symmetry", name))?;
        set(&mut options.inference, self.inference, |name| parse("inference", name))?;
        options.min_score = self.min_score.unwrap_or(options.min_score);
        options.max_chars = self.max_chars.unwrap_or(options.max_chars);

        let ensemble = &mut options.mix;
        if let Some(List(names)) = self.views {
            ensemble.views = names
                .iter()
                .map(|name| InvalidOption::choose("views", name, &View::NAMED))
                .collect::<Result<_, _>>()?;
        }
        ensemble.trees = self.trees.unwrap_or(ensemble.trees);
        set(&mut ensemble.merge, self.merge, |name| parse::<Merge>("merge", name))?;
        set(&mut ensemble.aligner, self.aligner, |name| InvalidOption::choose("aligner", name, &Aligner::NAMED))?;
        ensemble.link_model = LinkModel::usual_for(ensemble.merge);
        set(&mut ensemble.link_model, self.link_model, |name| {
            InvalidOption::choose("link_model", name, &LinkModel::NAMED)
        })?;

        let rules = |option, list: Option<List>| -> Result<Vec<Rule>, _> {
            list.iter().flat_map(|list| &list.0).map(|name| parse(option, name)).collect()
        };
        let switched = ensemble.rules().with_switches(&rules("with", self.with)?, &rules("without", self.without)?);
        options.rules = Some(switched.map_err(InvalidOption::contradicted)?);
        options.validate().map(|()| options)
    }
}

fn set<T>(
    field: &mut T,
    given: Option<String>,
    read: impl Fn(&str) -> Result<T, InvalidOption>,
) -> Result<(), InvalidOption> {
    given.map_or(Ok(()), |name| read(&name).map(|value| *field = value))
}

fn parse<T: FromStr<Err: Display>>(option: &'static str, name: &str) -> Result<T, InvalidOption> {
    name.parse().map_err(|error: T::Err| InvalidOption::new(option, error.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn options_come_from_a_flat_object() {
        let given =
            json!({"views": "maxent,winnow", "merge": "zhuang", "with": [5], "langs": ["zh", "en"], "no_c2": true});
        let options = Options::deserialize(given).unwrap();
        assert_eq!(options.mix.views, [View::MaxEnt, View::Winnow].into());
        assert_eq!((options.mix.link_model, options.constraints.link_limit), (LinkModel::Paper, false));
        assert!(options.rules.is_some_and(|rules| rules.references && !rules.continuations));
    }

    #[test]
    fn a_wrong_option_is_named() {
        for (given, name) in [
            (json!({"inference": "both"}), "`inference`"),
            (json!({"views": ["projection"]}), "`views`"),
            (json!({"trees": 0}), "`trees`"),
            (json!({"min_score": 1.5}), "`min_score`"),
            (json!({"langs": "chinese"}), "`langs`"),
            (json!({"with": 3, "without": "one-verb"}), "`without`"),
            (json!({"minscore": 0.5}), "`minscore`"),
        ] {
            let message = Options::deserialize(given).unwrap_err().to_string();
            assert!(message.contains(name), "{message}");
        }
    }
}
