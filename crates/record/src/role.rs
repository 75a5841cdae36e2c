//! Roles, in one spelling: `A0` and `AM-TMP` are read as `ARG0` and `ARGM-TMP`.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

/// A semantic role such as `ARG0`, `ARGM-TMP`, `C-ARG1`, `R-ARG0` or `C-V`. The set is open.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Role(Arc<str>);

/// Text that cannot name a role.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a role; roles look like ARG0, ARGM-TMP or C-ARG1")]
pub struct RoleError(String);

impl Role {
    /// The role in PropBank's spelling.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The role in CoNLL-2005's spelling: `A0`, `AM-TMP`, `R-A1`.
    pub fn short(&self) -> String {
        let (prefix, base) = split_prefix(&self.0);
        match base.strip_prefix("ARG").filter(|rest| names_argument(rest)) {
            Some(rest) => format!("{prefix}A{rest}"),
            None => self.0.to_string(),
        }
    }

    /// The `x` of `C-x`.
    pub fn continued(&self) -> Option<Role> {
        self.0.strip_prefix("C-").map(|rest| Role(rest.into()))
    }

    /// Whether it is `V` or `C-V`: a piece of the predicate, which scoring leaves out.
    pub fn is_predicate_piece(&self) -> bool {
        matches!(self.as_str(), "V" | "C-V")
    }

    /// Whether it is `ARGM-PRR`, by which a light verb points to the noun that has its roles.
    pub fn is_light_verbs_noun(&self) -> bool {
        self.as_str() == "ARGM-PRR"
    }

    /// The number of `ARG0` to `ARG5`, which a frame holds at most once each.
    pub fn core(&self) -> Option<u8> {
        self.number().filter(|&number| number <= 5 && self.0.len() == "ARG0".len())
    }

    /// The number of a numbered role, or of the one that it continues or refers to.
    pub fn number(&self) -> Option<u8> {
        let digit = *split_prefix(&self.0).1.strip_prefix("ARG")?.as_bytes().first()?;
        digit.is_ascii_digit().then(|| digit - b'0')
    }
}

/// Parts the leading `C-` and `R-` marks from the rest.
fn split_prefix(role: &str) -> (&str, &str) {
    let mut base = role;
    while let Some(rest) = base.strip_prefix("C-").or_else(|| base.strip_prefix("R-")) {
        base = rest;
    }
    role.split_at(role.len() - base.len())
}

/// Whether `rest` is what follows the `A` or `ARG` of a PropBank role.
fn names_argument(rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'0'..=b'9' | b'M' | b'A'] | [b'0'..=b'9' | b'M' | b'A', b'-', ..])
}

impl FromStr for Role {
    type Err = RoleError;

    fn from_str(text: &str) -> Result<Self, RoleError> {
        let (prefix, base) = split_prefix(text);
        if base.is_empty() || base.chars().any(|c| c.is_whitespace() || c.is_control() || "()*".contains(c)) {
            return Err(RoleError(text.into()));
        }
        Ok(match base.strip_prefix('A').filter(|rest| names_argument(rest)) {
            Some(rest) => Role(format!("{prefix}ARG{rest}").into()),
            None => Role(text.into()),
        })
    }
}

impl TryFrom<String> for Role {
    type Error = RoleError;

    fn try_from(text: String) -> Result<Self, RoleError> {
        text.parse()
    }
}

impl From<Role> for String {
    fn from(role: Role) -> Self {
        role.0.to_string()
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn role(text: &str) -> Role {
        text.parse().unwrap()
    }

    #[test]
    fn both_spellings_are_one_role() {
        for (short, long) in
            [("A0", "ARG0"), ("R-AM-TMP", "R-ARGM-TMP"), ("C-A1-DSP", "C-ARG1-DSP"), ("Agent", "Agent")]
        {
            assert_eq!(role(short).as_str(), long);
            assert_eq!(role(long).short(), short);
        }
    }

    #[test]
    fn only_plain_numbered_roles_are_core() {
        assert_eq!(["A2", "C-A2", "R-A2", "AM-TMP"].map(|r| role(r).core()), [Some(2), None, None, None]);
        assert_eq!(["A2", "C-A2", "R-A2", "AM-TMP"].map(|r| role(r).number()), [Some(2), Some(2), Some(2), None]);
    }

    #[test]
    fn text_that_would_break_a_column_is_refused() {
        for text in ["", "C-", "A 0", "A0*"] {
            assert!(text.parse::<Role>().is_err(), "{text:?}");
        }
    }
}
