//! Says in a translator's words what a finding is, and which role of which predicate it lies in.

use birole_record::{Argument, Finding, FindingKind::*, Frame, Role};

use crate::{
    pair::Pair,
    words::{is_han, is_negation},
};

/// What a role is called, before `of` and its predicate.
fn title(role: &Role) -> &'static str {
    match role.as_str().trim_start_matches("C-").trim_start_matches("R-") {
        "ARG0" => "the agent",
        "ARG1" => "the patient",
        "ARGM-TMP" => "the time",
        "ARGM-LOC" => "the place",
        "ARGM-MNR" => "the manner",
        "ARGM-CAU" => "the cause",
        "ARGM-PRP" => "the purpose",
        "ARGM-DIR" => "the direction",
        "ARGM-EXT" => "the extent",
        "ARGM-NEG" => "the negation",
        _ if role.number().is_some() => "a participant",
        _ => "a modifier",
    }
}

/// The frame whose predicate the finding's words on `side` hold, or else the shortest argument that holds them.
fn home<'a>(pair: &Pair<'a>, side: usize, finding: &Finding) -> Option<(&'a Frame, Option<&'a Argument>)> {
    let (frames, tokens) = (&pair.sides[side].frames, pair.concerned(finding)[side]);
    let arguments = frames.iter().flat_map(|frame| frame.arguments.iter().map(move |argument| (frame, argument)));
    let holders = arguments.filter(|(_, it)| it.span.tokens.start <= tokens.start && tokens.end <= it.span.tokens.end);
    let holder = holders.min_by_key(|(_, it)| it.span.tokens.len()).map(|(frame, argument)| (frame, Some(argument)));
    let own = frames.iter().find(|frame| frame.predicate.tokens.overlaps(tokens)).map(|frame| (frame, None));
    let is_argument = matches!(finding.kind, ArgumentDropped | ArgumentAdded | ArgumentChanged | RolesSwapped);
    if is_argument { holder.or(own) } else { own.or(holder) }
}

/// Gives a finding its role and its predicate, and a message if it has none.
pub(crate) fn explain(pair: &Pair<'_>, finding: &mut Finding) {
    let side = usize::from(matches!(finding.kind, PredicateAdded | ArgumentAdded | NegationGained));
    let (frame, argument) = home(pair, side, finding).unzip();
    let (predicate, argument) = (frame.map(|it| it.predicate.text.clone()), argument.flatten());
    let (source, target) = (&finding.source.text, &finding.target.text);
    let own = [source, target][side];
    let subject = match argument.zip(predicate.as_ref()) {
        Some((argument, predicate)) if argument.span.text == *own => {
            format!("{} of {predicate}, {own},", title(&argument.role))
        }
        Some((argument, predicate)) => format!("{own}, in {} of {predicate},", title(&argument.role)),
        None => own.clone(),
    };
    let negated = predicate.as_ref().unwrap_or([target, source][side]);
    let message = match finding.kind {
        PredicateDropped | ArgumentDropped => format!("{subject} is missing in the translation"),
        PredicateAdded | ArgumentAdded => format!("{subject} is not in the source"),
        RolesSwapped => format!("{subject} has changed places with what is translated as {target}"),
        NegationLost | NegationGained if !is_negation(&own.to_lowercase()) && !own.contains(is_han) => {
            format!("{own} is negative, and {} is not", [target, source][side])
        }
        NegationLost => format!("{negated} is negated by {source}, and its translation is not"),
        NegationGained => format!("{negated} is negated by {target}, and the source is not"),
        Opposite => format!("{subject} is translated by its opposite, {target}"),
        _ => format!("{subject} may not mean {target}"),
    };
    finding.message.get_or_insert(message);
    (finding.role, finding.predicate) = (argument.map(|it| it.role.clone()), predicate);
}
