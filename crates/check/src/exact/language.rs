//! Text that was left untranslated, or is in the wrong language.

use birole_record::{CharRange, Finding, FindingKind::Untranslated, Language};

use super::{Unit, extent};
use crate::{
    pair::Pair,
    words::{is_among, is_function_word},
};

/// The commonest words of German, Spanish, French, Italian, Portuguese and Dutch that are none of English.
const FOREIGN_WORDS: &str = "der das und ist nicht ich ein eine mit auf wir sie zu von le la les est et une des du nous \
    vous pas dans el los las que una por con es del il che di não uma het een";
/// So many Chinese characters in a row, or words, are more than a name or a term that is quoted.
const LEAST_COPIED: usize = 4;
/// Text between two of these is quoted, or is code.
const QUOTES: &str = "`\"“”‘’「」《》()（）[]";

/// Whether the units are words to translate, and not just a name, a number or a term.
fn is_prose(units: &[Unit]) -> bool {
    let count = |counts: fn(&Unit) -> bool| units.iter().filter(|unit| counts(unit)).count();
    count(|it| it.is_han) > 1
        || count(|it| it.is_lower_case) > 1
        || units.len() > 1 && count(|it| is_function_word(&it.text)) > 0
}

/// Whether text that should be in `lang` is plainly in another language.
fn is_foreign(units: &[Unit], lang: Language) -> bool {
    let count = |counts: fn(&Unit) -> bool| units.iter().filter(|unit| counts(unit)).count();
    let (han, lower_case) = (count(|it| it.is_han), count(|it| it.is_lower_case));
    let other_script =
        |unit: &Unit| unit.text.chars().filter(|&c| c.is_alphabetic() && c > '\u{36f}' && !unit.is_han).count();
    let (others, letters) =
        (units.iter().map(other_script).sum::<usize>(), units.iter().map(|it| it.chars.len()).sum::<usize>());
    match lang {
        Language::Other => false,
        _ if others > 2 && 3 * others > letters => true,
        Language::Chinese => han == 0 && lower_case > 1,
        Language::English => {
            let english = count(|it| it.text.len() > 2 && is_function_word(&it.text));
            2 * han > units.len().max(3)
                || count(|it| it.is_lower_case && is_among(&it.text, FOREIGN_WORDS)) > english + 1
        }
        _ => 2 * han > units.len(),
    }
}

/// A long run of the target that is in the source's script, stands in the source too, and is not quoted.
fn copied_run<'a>(text: &[char], [source, target]: &'a [Vec<Unit>; 2], source_is_han: bool) -> Option<&'a [Unit]> {
    let is_quoted = |chars: CharRange| {
        let quotes = |text: &[char]| text.iter().filter(|&&c| QUOTES.contains(c)).count();
        quotes(&text[..chars.start]) % 2 == 1 || quotes(&text[chars.indices()]) > 0
    };
    let runs = target.chunk_by(|a, b| a.is_han == b.is_han).filter(|run| run.len() >= LEAST_COPIED);
    runs.filter(|run| run[0].is_han == source_is_han && !is_quoted(extent(run))).find(|run| {
        let is_clause = run.iter().filter(|it| it.is_lower_case).count() >= LEAST_COPIED
            && run.iter().any(|it| it.is_lower_case && it.text.len() > 1 && is_function_word(&it.text));
        let is_copy = |part: &[Unit]| part.iter().map(|it| &it.text).eq(run.iter().map(|it| &it.text));
        (source_is_han || is_clause) && source.windows(run.len()).any(is_copy)
    })
}

pub(super) fn finding(pair: &Pair<'_>, prose: &[Vec<char>; 2], units: &[Vec<Unit>; 2]) -> Option<Finding> {
    let ([source, target], [from, to]) = (units, pair.sides.map(birole_pipeline::stages::language));
    let whole = |message: &str| {
        pair.exact_finding((Untranslated, true), 1, (extent(target), Some(extent(source))), |_, _| message.into())
    };
    let shared = target.iter().filter(|unit| source.iter().any(|other| other.text == unit.text)).count();
    let is_han = from == Language::Chinese;
    if !is_prose(source) {
        None
    } else if 5 * shared > 4 * target.len().max(source.len())
        && (from == to || shared == target.len() && shared == source.len())
    {
        Some(whole("the translation is a copy of the source"))
    } else if is_han && to == from && is_prose(target) {
        Some(whole("the translation is in Chinese, as the source is"))
    } else if is_foreign(target, to) {
        Some(whole(&format!("the translation does not look like {to:?}")))
    } else {
        let run = copied_run(&prose[1], units, is_han).filter(|_| is_han != (to == Language::Chinese))?;
        Some(
            pair.exact_finding((Untranslated, true), 1, (extent(run), None), |text, _| {
                format!("{text} is not translated")
            }),
        )
    }
}
