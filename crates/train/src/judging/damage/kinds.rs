//! Each kind of damage, as edits to one side. A kind that does not suit a sentence gives none.

use birole_check::{NEGATIVE_PREFIXES, is_negation, rivals};
use birole_learn::Random;
use birole_record::{Argument, TokenRange};
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{
    Edit,
    Fault::{self, Changed, Lacking},
    Victim,
    vocabulary::is_plain_word,
};

type Edits = Option<Vec<Edit>>;
type Kind = fn(&Victim<'_>, &mut Random) -> Edits;

/// A kind that stands here several times is drawn more often.
pub(super) const COMMON: [Kind; 18] = [
    swap_roles,
    swap_roles,
    drop_argument,
    drop_argument,
    drop_word,
    drop_word,
    drop_clause,
    add_argument,
    add_word,
    add_sentence,
    negate,
    negate,
    replace_word,
    replace_word,
    replace_word,
    replace_by_rival,
    change_number,
    replace_all,
];
/// The kinds that few sentences suit, each with the share of those that get it.
pub(super) const RARE: [(Kind, f64); 5] =
    [(remove_negation, 0.6), (flip_prefix, 1.0), (fold_negation, 1.0), (replace_by_rival, 0.3), (swap_roles, 0.3)];

const PRONOUNS: [[&str; 2]; 5] = [["I", "me"], ["he", "him"], ["she", "her"], ["we", "us"], ["they", "them"]];
const AUXILIARIES: &str = "is are was were am will would can could should must may might do does did 'm 're 'll";
const CLAUSE_ENDS: &str = ",;.!?，；。！？";

fn word(at: usize) -> TokenRange {
    TokenRange::new(at, at + 1)
}

fn edit(tokens: TokenRange, text: impl Into<String>, fault: Fault) -> Edit {
    Edit { tokens, text: text.into(), fault: Some(fault) }
}

fn insertion(at: usize, text: impl Into<String>, fault: Fault) -> Edit {
    edit(TokenRange::new(at, at), text, fault)
}

impl Victim<'_> {
    fn lower(&self, at: usize) -> String {
        self.side.tokens.get(at).map_or(String::new(), |token| token.text.to_lowercase().replace('’', "'"))
    }

    /// Whether the other side has a content word for `tokens`, so that it would be missed.
    fn is_translated(&self, tokens: TokenRange) -> bool {
        self.partners(tokens).iter().any(|&partner| is_plain_word(&self.other.tokens[partner].text))
    }

    fn any_place(&self, random: &mut Random, suits: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.side.tokens.len()).filter(|&at| suits(at)).choose(random)
    }

    fn any_content_word(&self, random: &mut Random) -> Option<usize> {
        self.any_place(random, |at| is_plain_word(&self.side.tokens[at].text) && self.is_translated(word(at)))
    }

    /// A phrase as it is written within a sentence.
    fn inner(&self, tokens: TokenRange) -> String {
        let text = self.text(tokens);
        let is_name = text == "I" || is_plain_word(&self.lower(tokens.start));
        if tokens.start == 0 && !is_name && text.is_ascii() { text[..1].to_lowercase() + &text[1..] } else { text }
    }
}

pub(super) fn swap_roles(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let frame = victim.side.frames.choose(random)?;
    let is_phrase = |it: &&Argument| {
        it.span.tokens.len() <= 8
            && !victim.side.frames.iter().any(|other| it.span.tokens.overlaps(other.predicate.tokens))
    };
    let numbered = || frame.arguments.iter().filter(is_phrase).filter(|it| !victim.partners(it.span.tokens).is_empty());
    let (agent, other) = (
        numbered().find(|it| it.role.core() == Some(0))?,
        numbered().filter(|it| it.role.core() > Some(0)).choose(random)?,
    );
    // A preposition belongs to the role, and stays.
    let [first, second] = [agent, other].map(|it| {
        let is_marked = it.span.tokens.len() > 1
            && "by to with for at on of 把 被 给 对 向 跟 和"
                .split(' ')
                .any(|it_is| it_is == victim.lower(it.span.tokens.start));
        TokenRange::new(it.span.tokens.start + usize::from(is_marked), it.span.tokens.end)
    });
    let moved = |from: TokenRange, to: TokenRange| {
        let (text, is_object) = (victim.inner(from), to.start > frame.predicate.tokens.start);
        let pronoun = PRONOUNS.iter().find(|forms| forms.iter().any(|form| form.eq_ignore_ascii_case(&text)));
        edit(to, pronoun.map_or(text, |forms| forms[usize::from(is_object)].into()), Changed)
    };
    (victim.inner(first) != victim.inner(second)).then(|| vec![moved(first, second), moved(second, first)])
}

fn drop_argument(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let tokens = victim.side.frames.choose(random)?.arguments.choose(random)?.span.tokens;
    victim.is_translated(tokens).then(|| vec![edit(tokens, "", Lacking)])
}

fn drop_word(victim: &Victim<'_>, random: &mut Random) -> Edits {
    Some(vec![edit(word(victim.any_content_word(random).filter(|_| victim.side.tokens.len() > 3)?), "", Lacking)])
}

/// Drops what follows a comma or a conjunction, up to the next stop.
fn drop_clause(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let ends_clause = |at: usize| CLAUSE_ENDS.contains(&victim.lower(at));
    let start = victim.any_place(random, |at| {
        at > 1 && (ends_clause(at) || ["and", "but", "because"].contains(&&*victim.lower(at)))
    })?;
    let tokens = TokenRange::new(start, (start + 1..).find(|&at| ends_clause(at))?);
    victim.is_translated(tokens).then(|| vec![edit(tokens, "", Lacking)])
}

/// Puts another sentence's modifier where this language has its modifiers.
fn add_argument(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let (frame, other) = (victim.side.frames.choose(random)?, victim.vocabulary.sentence(victim.side, random)?);
    let modifiers = other
        .frames
        .iter()
        .flat_map(|it| &it.arguments)
        .filter(|it| it.role.core().is_none() && it.span.tokens.len() > 1);
    let text = &modifiers.filter(|it| it.span.tokens.start > 0 || !victim.is_english()).choose(random)?.span.text;
    let after = frame.arguments.iter().map(|it| it.span.tokens.end).fold(frame.predicate.tokens.end, usize::max);
    Some(vec![insertion(if victim.is_english() { after } else { frame.predicate.tokens.start }, text, Lacking)])
}

/// Puts a word before another that it has stood before elsewhere, or that is like the one that it has stood before.
fn add_word(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at = victim.any_content_word(random).filter(|&at| at > 0)?;
    Some(vec![insertion(at, victim.vocabulary.near_word(victim.side, at, random)?, Lacking)])
}

fn add_sentence(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let other =
        victim.vocabulary.sentence(victim.side, random).filter(|other| (3..16).contains(&other.tokens.len()))?;
    Some(vec![insertion(if random.random_bool(0.7) { victim.side.tokens.len() } else { 0 }, &other.text, Lacking)])
}

fn replace_all(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let other = victim
        .vocabulary
        .sentence(victim.side, random)
        .filter(|other| other.tokens.len() < 2 * victim.side.tokens.len())?;
    Some(vec![edit(TokenRange::new(0, victim.side.tokens.len()), &other.text, Changed)])
}

fn negate(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let frame = victim.side.frames.choose(random)?;
    let (verb, at) = (frame.predicate.tokens, frame.predicate.tokens.start);
    if victim.side.tokens.iter().chain(&victim.other.tokens).any(|token| is_negation(&token.text.to_lowercase())) {
        return None;
    }
    let kept = || edit(verb, victim.text(verb), Changed);
    if !victim.is_english() {
        let is_past = victim.lower(verb.end) == "了";
        let negation = if is_past {
            *["没有", "没"].choose(random)?
        } else if victim.lower(at) == "有" {
            "没"
        } else {
            "不"
        };
        let aspect = is_past.then(|| Edit { tokens: word(verb.end), text: String::new(), fault: None });
        return Some([insertion(at, negation, Changed), kept()].into_iter().chain(aspect).collect());
    }
    let is_auxiliary = |at: usize| AUXILIARIES.split(' ').any(|it| it == victim.lower(at));
    if is_auxiliary(at) {
        return Some(vec![edit(word(at), format!("{} not", victim.text(word(at))), Changed)]);
    } else if at > 0 && (is_auxiliary(at - 1) || ["have", "has", "had", "to"].contains(&&*victim.lower(at - 1))) {
        return Some(vec![insertion(at, *["not", "not", "never"].choose(random)?, Changed), kept()]);
    }
    let (form, lemma) = (victim.lower(at), frame.roleset.as_deref()?.split(['.', '_']).next()?);
    let auxiliary = if form == lemma {
        "do"
    } else if form.ends_with('s') {
        "does"
    } else {
        "did"
    };
    let negation = *[" not", "n't"].choose(random)?;
    (!form.ends_with("ing")).then(|| vec![edit(word(at), format!("{auxiliary}{negation} {lemma}"), Changed)])
}

/// Takes a negation out, where the other side has one too.
fn remove_negation(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at =
        victim.any_place(random, |at| ["not", "n't", "never", "不", "没", "没有"].contains(&&*victim.lower(at)))?;
    let theirs = victim
        .partners(word(at))
        .into_iter()
        .any(|partner| is_negation(&victim.other.tokens[partner].text.to_lowercase()));
    let (start, host) = match victim.lower(at.wrapping_sub(1)).as_str() {
        "ca" => (at - 1, "can"),
        "wo" => (at - 1, "will"),
        _ => (at, ""),
    };
    let next = (at + 1 < victim.side.tokens.len()).then(|| edit(word(at + 1), victim.text(word(at + 1)), Changed))?;
    theirs.then(|| vec![edit(TokenRange::new(start, at + 1), host, Changed), next])
}

/// `agree` for `disagree`, or the reverse.
fn flip_prefix(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at = victim.any_place(random, |at| victim.vocabulary.with_other_prefix(&victim.lower(at)).is_some())?;
    Some(vec![edit(word(at), victim.vocabulary.with_other_prefix(&victim.lower(at))?, Changed)])
}

/// `unsafe` for `not safe`, or the reverse. This keeps the meaning, and only looks like a lost negation.
fn fold_negation(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let other = |at: usize| victim.vocabulary.with_other_prefix(&victim.lower(at));
    let is_negative = |word: &str| {
        word.ends_with("able") && NEGATIVE_PREFIXES.iter().any(|it| word.starts_with(it))
            || word.starts_with("un")
            || word.starts_with("impos")
    };
    let follows_be =
        |at: usize| ["is", "are", "was", "were", "am", "'s", "'m", "'re"].contains(&&*victim.lower(at.wrapping_sub(1)));
    let at = victim.any_place(random, follows_be)?;
    let (tokens, text) = match victim.lower(at).as_str() {
        "not" | "n't" => (TokenRange::new(at, at + 2), other(at + 1).filter(|it| is_negative(it))?.into()),
        own => (word(at), format!("not {}", other(at).filter(|_| is_negative(own))?)),
    };
    Some(vec![Edit { tokens, text, fault: None }])
}

fn replace_word(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at = victim.any_content_word(random)?;
    Some(vec![edit(word(at), victim.vocabulary.near_word(victim.side, at, random)?, Changed)])
}

/// An opposite, or another name of the same kind.
fn replace_by_rival(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at = victim
        .any_place(random, |at| !rivals(&victim.lower(at)).is_empty() && !victim.partners(word(at)).is_empty())?;
    let own = &victim.side.tokens[at].text;
    let mut rival =
        rivals(&victim.lower(at)).into_iter().filter(|it| it.is_ascii() == own.is_ascii()).choose(random)?.to_string();
    if own.is_ascii() && own.starts_with(char::is_uppercase) {
        rival[..1].make_ascii_uppercase();
    }
    Some(vec![edit(word(at), rival, Changed)])
}

fn change_number(victim: &Victim<'_>, random: &mut Random) -> Edits {
    let at = victim.any_place(random, |at| victim.lower(at).starts_with(|c: char| c.is_ascii_digit()))?;
    let (digit, rest) = victim.side.tokens[at].text.split_at(1);
    let other = (digit.parse::<u32>().ok()? + random.random_range(0..8)) % 9 + 1;
    Some(vec![edit(word(at), format!("{other}{rest}"), Changed)])
}
