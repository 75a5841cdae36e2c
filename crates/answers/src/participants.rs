//! Which of a frame's arguments are its agent, its patient, its time and its place.

use birole_record::{Argument, Roleset, Span, TokenRange};

use crate::sentence::{Sentence, is_among};

/// The words that only mark a participant's role.
const ENGLISH_MARKERS: &str = "by at to for of on with about from into upon in";
const CHINESE_MARKERS: &str = "把 将 被 由 让 叫 给 对 对于 向 跟 与 和 同 为 于 遭 受";

/// A frame's arguments, with the roleset that numbers them if the frame files have it.
pub(crate) struct Participants<'a> {
    pub arguments: Vec<&'a Argument>,
    pub roleset: Option<&'a Roleset>,
}

impl<'a> Participants<'a> {
    /// The numbers of the roles with this function tag.
    fn tagged(&self, function: &str) -> Vec<u8> {
        let roles = self.roleset.into_iter().flat_map(|roleset| &roleset.roles);
        roles.filter(|role| role.function == function).map(|role| role.number).collect()
    }

    fn first_of(&self, numbers: impl IntoIterator<Item = u8>) -> Option<&'a Argument> {
        numbers.into_iter().find_map(|number| self.arguments.iter().find(|it| it.role.core() == Some(number)).copied())
    }

    /// The proto-agent's roles. Without one it is `ARG0`, unless that is the only proto-patient.
    fn agent_roles(&self) -> Vec<u8> {
        match self.tagged("PAG") {
            none if none.is_empty() && self.tagged("PPT") != [0] => vec![0],
            tagged => tagged,
        }
    }

    pub fn agent(&self) -> Option<&'a Argument> {
        self.first_of(self.agent_roles())
    }

    /// The proto-patient, or where the frame file has none, `ARG1`.
    pub fn patient(&self) -> Option<&'a Argument> {
        let (tagged, agents) = (self.tagged("PPT"), self.agent_roles());
        self.first_of(if tagged.is_empty() { vec![1] } else { tagged }.into_iter().filter(|it| !agents.contains(it)))
    }

    /// The modifiers with this function, such as `TMP`, or else a numbered role with it.
    pub fn circumstances(&self, function: &str) -> Vec<&'a Argument> {
        let mut found = Vec::from_iter(
            self.arguments.iter().copied().filter(|it| it.role.as_str().strip_prefix("ARGM-") == Some(function)),
        );
        let numbered = self
            .first_of(self.tagged(function))
            .filter(|it| found.is_empty() && ![self.agent(), self.patient()].contains(&Some(it)));
        found.extend(numbered);
        found
    }
}

/// A participant without the word that marks it: `the court` for `by the court`, and 上诉 for 把上诉.
pub(crate) fn unmarked(sentence: &Sentence<'_>, argument: &Argument) -> Span {
    let TokenRange { start, end } = argument.span.tokens;
    let is_marker =
        is_among(sentence.word(start), if sentence.is_chinese() { CHINESE_MARKERS } else { ENGLISH_MARKERS });
    let is_verb =
        sentence.frame_at(start).is_some() || sentence.word(start) == "to" && sentence.frame_at(start + 1).is_some();
    let is_amount = sentence.word(start) == "about"
        && sentence.word(start + 1).starts_with(|c: char| c.is_ascii_digit())
        || is_among(sentence.word(start + 1), "least most");
    let rest = sentence.side.span(TokenRange::new(start + 1, end)).filter(|_| is_marker && !is_verb && !is_amount);
    rest.unwrap_or_else(|| argument.span.clone())
}
