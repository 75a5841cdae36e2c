//! The switches for the seven constraints within one frame (Koomen et al. 2005, section 1.4).

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Which constraints hold within a frame. Whatever they are, a span takes one role at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rules {
    /// 1: arguments do not overlap or embed.
    pub no_overlap: bool,
    /// 2: each of ARG0 to ARG5 is taken once at most.
    pub no_duplicates: bool,
    /// 3: the predicate is the only V, and no argument overlaps it.
    pub one_verb: bool,
    /// 4: a C-V needs an ARG1 between the predicate and itself, as in `called the meeting off`.
    pub split_verbs: bool,
    /// 5: R-x needs x.
    pub references: bool,
    /// 6: C-x needs an x that ends before it. C-V is left to constraint 4.
    pub continuations: bool,
    /// 7: ARG0 to ARG5, with their C- and R- forms, stay within the [frame file's numbers](crate::CandidateSet::numbers).
    pub frame_file: bool,
}

impl Rules {
    /// All seven.
    pub const fn koomen() -> Self {
        Self::with_last_five(true)
    }

    /// The first two, which are all that Zhuang and Zong keep.
    pub const fn zhuang() -> Self {
        Self::with_last_five(false)
    }

    const fn with_last_five(on: bool) -> Self {
        Self {
            no_overlap: true,
            no_duplicates: true,
            one_verb: on,
            split_verbs: on,
            references: on,
            continuations: on,
            frame_file: on,
        }
    }

    /// The same rules with some added and some dropped. The error is a rule that is among both.
    pub fn with_switches(self, added: &[Rule], dropped: &[Rule]) -> Result<Self, Rule> {
        let switches = added.iter().map(|&rule| (rule, true)).chain(dropped.iter().map(|&rule| (rule, false)));
        let contradicted = added.iter().copied().find(|rule| dropped.contains(rule));
        contradicted.map_or_else(|| Ok(switches.fold(self, |rules, (rule, on)| rules.switched(rule, on))), Err)
    }

    /// The same rules with one switched on or off.
    pub fn switched(mut self, rule: Rule, on: bool) -> Self {
        *match rule {
            Rule::NoOverlap => &mut self.no_overlap,
            Rule::NoDuplicates => &mut self.no_duplicates,
            Rule::OneVerb => &mut self.one_verb,
            Rule::SplitVerbs => &mut self.split_verbs,
            Rule::References => &mut self.references,
            Rule::Continuations => &mut self.continuations,
            Rule::FrameFile => &mut self.frame_file,
        } = on;
        self
    }
}

/// One of the [`Rules`]. It parses from its name or its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// [`Rules::no_overlap`].
    NoOverlap,
    /// [`Rules::no_duplicates`].
    NoDuplicates,
    /// [`Rules::one_verb`].
    OneVerb,
    /// [`Rules::split_verbs`].
    SplitVerbs,
    /// [`Rules::references`].
    References,
    /// [`Rules::continuations`].
    Continuations,
    /// [`Rules::frame_file`].
    FrameFile,
}

const NAMES: [&str; 7] =
    ["no-overlap", "no-duplicates", "one-verb", "split-verbs", "references", "continuations", "frame-file"];

impl Rule {
    /// All seven, in the paper's order.
    pub const ALL: [Self; 7] = [
        Self::NoOverlap,
        Self::NoDuplicates,
        Self::OneVerb,
        Self::SplitVerbs,
        Self::References,
        Self::Continuations,
        Self::FrameFile,
    ];
}

/// Text that names no constraint.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a constraint; use a number from 1 to 7, or one of {names}", names = NAMES.join(", "))]
pub struct RuleError(String);

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let named = |&rule: &Self| NAMES[rule as usize] == text || text.parse() == Ok(rule as usize + 1);
        Self::ALL.into_iter().find(named).ok_or_else(|| RuleError(text.into()))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize])
    }
}
