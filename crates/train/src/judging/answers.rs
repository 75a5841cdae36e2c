//! What the judge should say of each kind of example.

use birole_check::{Answer, Marks};
use birole_record::{CharRange, Record};

use super::damage::{Copy, Fault};

/// The raters' penalty at which a translation is half bad.
const MIDDLING_PENALTY: f32 = 4.0;
/// How bad a pair is, and how likely to be marked for a major error. Published translations are not all sound, and a
/// machine's that have no critical error have others.
type Scores = (f32, Option<f32>);
const SOUND: Scores = (0.04, Some(0.01));
const DAMAGED: Scores = (0.8, None);
const CRITICAL: Scores = (0.98, None);
const NOT_CRITICAL: Scores = (0.12, None);

fn with_all_words(record: &Record, word: Option<[f32; 2]>, (badness, major): Scores) -> Answer {
    let mut sides = record.sides().map(|side| vec![word; side.tokens.len()]);
    Answer { words: [(); 2].map(|()| sides.next().unwrap_or_default()), badness, major }
}

/// Adds `share` to the probability of `fault` for the words at `chars` of `side`.
fn mark(answer: &mut Answer, record: &Record, (side, chars): (usize, CharRange), fault: Fault, share: f32) {
    let tokens = record.sides().nth(side).into_iter().flat_map(|side| &side.tokens);
    for (_, word) in tokens.zip(&mut answer.words[side]).filter(|(token, _)| token.chars.overlaps(chars)) {
        let classes = word.get_or_insert_default();
        classes[fault as usize] += share.min(1.0 - classes[0] - classes[1]);
    }
}

pub(super) fn of_sound(record: &Record) -> Answer {
    with_all_words(record, Some([0.0; 2]), SOUND)
}

pub(super) fn of_damage(record: &Record, copy: &Copy) -> Answer {
    let mut answer = with_all_words(record, Some([0.0; 2]), if copy.faults.is_empty() { SOUND } else { DAMAGED });
    copy.faults.iter().for_each(|&(side, chars, fault)| mark(&mut answer, record, (side, chars), fault, 1.0));
    answer
}

/// A word is as likely to be wrong as the share of raters who marked it.
pub(super) fn of_marks(record: &Record, marks: &Marks) -> Answer {
    let (Some(errors), Some(penalty)) = (&marks.errors, marks.penalty()) else {
        return with_all_words(record, None, if marks.critical == Some(true) { CRITICAL } else { NOT_CRITICAL });
    };
    let share = (marks.raters() as f32).recip();
    let major = (marks.major_accuracy_marks() as f32 * share).min(1.0);
    let mut answer = with_all_words(record, Some([0.0; 2]), (penalty / (penalty + MIDDLING_PENALTY), Some(major)));
    let mut is_omission_unplaced = false;
    for error in errors.iter().filter(|error| error.is_of_meaning()) {
        match error.place(record) {
            Some(place @ (0, _)) if error.is_omission() => mark(&mut answer, record, place, Fault::Lacking, share),
            // An omission that is marked in the translation does not say what is left out.
            _ if error.is_omission() => is_omission_unplaced = true,
            Some(place) => mark(
                &mut answer,
                record,
                place,
                if error.is_addition() { Fault::Lacking } else { Fault::Changed },
                share,
            ),
            None => {}
        }
    }
    // Raters mark a mistranslation in the translation, so the source's words get it over the word links.
    let mut is_linked = vec![false; answer.words[0].len()];
    for &(source, target) in record.word_links.iter().flatten() {
        let changed = answer.words[1][target].map_or(0.0, |[changed, _]| changed);
        answer.words[0][source].iter_mut().for_each(|[own, lacking]| *own = own.max(changed).min(1.0 - *lacking));
        is_linked[source] = true;
    }
    let has_changes = answer.words[1].iter().flatten().any(|[changed, _]| *changed > 0.0);
    for (word, _) in answer.words[0].iter_mut().zip(is_linked).filter(|(_, is_linked)| !is_linked) {
        word.take_if(|classes| *classes == [0.0; 2] && (is_omission_unplaced || has_changes));
    }
    answer
}
