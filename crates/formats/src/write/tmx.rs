//! TMX 1.4, for translation tools.

use birole_record::{Language, Record, Side};
use birole_tokens::{guess_language, is_han};

/// The type of the property that holds an alignment's score.
pub(crate) const SCORE: &str = "x-alignment-score";
pub(super) const END: &str = "</body>\n</tmx>\n";

/// Whether XML can hold a character in any way.
pub(super) fn is_allowed(c: char) -> bool {
    !matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}')
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|c| !is_allowed(c), " ")).replace('\r', "&#13;")
}

/// Each side's language. TMX needs one, so the script decides where the record does not say.
fn languages(record: &Record) -> [String; 2] {
    // Beside a text with no Chinese character, even a few make one Chinese.
    let is_only_chinese =
        record.target.is_some() && record.sides().filter(|side| side.text.contains(is_han)).count() == 1;
    let known = |side: &Side| {
        let guessed =
            if is_only_chinese && side.text.contains(is_han) { Language::Chinese } else { guess_language(&side.text) };
        side.lang.clone().or_else(|| side.text.contains(char::is_alphabetic).then(|| guessed.code().into()))
    };
    let other = |lang: &str| if Language::from_tag(lang) == Language::Chinese { "en" } else { "zh" }.to_string();
    match (known(&record.source), record.target.as_ref().and_then(known)) {
        (Some(source), target) => [source.clone(), target.unwrap_or_else(|| other(&source))],
        (None, target) => [other(target.as_deref().unwrap_or("en")), target.unwrap_or("en".into())],
    }
    .map(|lang| escaped(&lang))
}

/// All that comes before the first unit. Tools want the source's language there, which the first record gives.
pub(super) fn start(first: Option<&Record>) -> String {
    let source = first.map_or("*all*".into(), |record| languages(record)[0].clone());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">\n<header creationtool=\"birole\" \
         creationtoolversion=\"{}\" segtype=\"sentence\" o-tmf=\"birole\" adminlang=\"en\" srclang=\"{source}\" \
         datatype=\"plaintext\"/>\n<body>\n",
        env!("CARGO_PKG_VERSION")
    )
}

pub(super) fn render(record: &Record) -> String {
    let langs = languages(record);
    let mut unit = format!("<tu tuid=\"{}\" srclang=\"{}\">\n", escaped(&record.id), langs[0]);
    if let Some(score) = record.extra.get(Record::ALIGNMENT_SCORE).filter(|score| score.is_number()) {
        unit += &format!("  <prop type=\"{SCORE}\">{score}</prop>\n");
    }
    for (side, lang) in record.sides().zip(&langs) {
        unit += &format!("  <tuv xml:lang=\"{lang}\"><seg>{}</seg></tuv>\n", escaped(&side.text));
    }
    unit + "</tu>\n"
}
