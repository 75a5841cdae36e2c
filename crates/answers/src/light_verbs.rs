//! Light verbs, whose event is their noun's: `make a decision`, 进行调查.

use birole_record::{Argument, Frame, Lexicon, Roleset, TokenRange};

use crate::{
    heads::head,
    sentence::{Sentence, is_among},
};

const CHINESE: &str = "进行 作出 做出 加以 予以";

/// The noun that a light verb points to.
pub(crate) struct Noun<'a> {
    pub tokens: TokenRange,
    /// The verb's argument that holds it.
    pub holder: &'a Argument,
    /// Its own frame's place, if it has one.
    pub frame: Option<usize>,
    /// The roleset that the frame files list the two words under, if it has no frame.
    pub roleset: Option<&'a Roleset>,
}

/// PropBank marks a light verb with `ARGM-PRR`. Labels that give one its ordinary roleset have the noun in an object.
pub(crate) fn noun_of<'a>(sentence: &Sentence<'a>, verb: &'a Frame, lexicon: &'a Lexicon) -> Option<Noun<'a>> {
    let lemma = sentence.lemma(verb);
    let mut holders = verb
        .arguments
        .iter()
        .filter(|it| it.role.is_light_verbs_noun())
        .chain(verb.arguments.iter().filter(|it| it.role.core() == Some(1)));
    let holder = holders.next()?;
    let at = head(sentence, holder.span.tokens);
    let frame =
        sentence.side.frames.iter().position(|it| it.predicate.tokens.contains(at) && it.predicate != verb.predicate);
    let names = [sentence.word(at), sentence.word(at).trim_end_matches('s')].map(|noun| format!("{lemma}_{noun}"));
    let roleset = lexicon
        .evoked_by(&lemma)
        .find(|it| it.aliases.iter().any(|alias| alias.pos == 'l' && names.contains(&alias.lemma)));
    let is_light = holder.role.is_light_verbs_noun()
        || roleset.is_some()
        || is_among(&lemma, CHINESE) && holder.span.tokens.start >= verb.predicate.tokens.end;
    let tokens = frame.map_or(TokenRange::new(at, at + 1), |nth| sentence.side.frames[nth].predicate.tokens);
    is_light.then_some(Noun { tokens, holder, frame, roleset: roleset.filter(|_| frame.is_none()) })
}
