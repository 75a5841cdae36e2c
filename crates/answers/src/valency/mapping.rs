//! Whether two linked roles differ in earnest, or only in how the two PropBanks number them.
//!
//! The Chinese one numbers a predicate's roles from 0 without gaps. The English one keeps `ARG0` for agents, and has a
//! fixed number for each role of a sense. So 是 has `ARG0` and `ARG1` where `be.01` has `ARG1` and `ARG2`, and 去 has
//! `ARG1` where `go.02` has `ARG4`.

use birole_record::{Frame, Role, Roleset};
use serde::Serialize;

/// How a Chinese role and its English one compare, from the least difference to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mapping {
    /// They are the same.
    Same,
    /// Only their numbers differ: the subject is the subject, and the others keep their order.
    Convention,
    /// Two participants change places, a subject becomes an object, or a participant a modifier.
    Divergence,
}

/// The subject of an English verb that has no agent, as in `the bell rang` and `she was born`: its lowest role, if that
/// stands before it.
fn agentless_subject(frame: &Frame) -> Option<u8> {
    let (number, start) =
        frame.arguments.iter().filter_map(|it| Some((it.role.number()?, it.span.chars.start))).min()?;
    (start < frame.predicate.chars.start).then_some(number)
}

/// The kind of each link of a pair of frames, as the Chinese role and its role in the English `frame`.
pub(super) fn kinds(links: &[[&Role; 2]], frame: &Frame, roleset: Option<&Roleset>) -> Vec<Mapping> {
    let roles = roleset.map_or(&[][..], |roleset| &roleset.roles);
    let tagged = |function: &str| roles.iter().find(|role| role.function == function).map(|role| role.number);
    let lowest = roles.iter().map(|role| role.number).min();
    let numbers = Vec::from_iter(links.iter().map(|[chinese, english]| chinese.number().zip(english.number())));
    // Without its frame file, a frame's lowest role that is there stands for its subject.
    let subject = lowest.or_else(|| numbers.iter().flatten().map(|it| it.1).min().map(|number| number.min(1)));
    let kind = |numbered: &Option<(u8, u8)>| {
        let Some((chinese, english)) = *numbered else { return Mapping::Divergence };
        let crosses = numbers
            .iter()
            .flatten()
            .any(|&(one, other)| one != chinese && other != english && (one < chinese) != (other < english));
        let is_alike = match (chinese, english) {
            (0, _) => [subject, tagged("PAG"), agentless_subject(frame)].contains(&Some(english)),
            (_, 0) => tagged("PPT") == Some(0),
            _ => Some(english) != subject,
        };
        match chinese == english {
            true => Mapping::Same,
            false if is_alike && !crosses => Mapping::Convention,
            false => Mapping::Divergence,
        }
    };
    numbers.iter().map(kind).collect()
}
