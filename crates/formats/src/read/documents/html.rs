//! The prose of HTML: what a reader sees, without blocks of code, menus, controls and ruby text.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::paragraph::Prose;
use crate::language::is_among;

/// Elements that stand within a paragraph. Any other of HTML's own parts two.
const INLINE: &str = "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark math nobr q rb \
    rp rt ruby s samp script small span strike strong style sub sup svg time tt u var wbr";
const NO_PROSE: &str = "audio button canvas datalist del iframe math nav noscript object pre rp rt script select style svg \
    template textarea title video";
const CODE: &str = "code kbd samp tt";
/// These have no end tag.
const VOID: &str = "area base br col embed hr img input link meta source track wbr";
/// These end where the next of their kind starts, if they are not closed.
const OFTEN_UNCLOSED: &str = "dd dt li option p rp rt td th tr";

/// Whether a text that has no extension to say so is a page.
pub(super) fn is_page(text: &str) -> bool {
    let start = String::from_iter(text.trim_start().chars().take(14)).to_ascii_lowercase();
    start.starts_with("<!doctype html") || start.starts_with("<html")
}

#[derive(Default)]
pub(super) struct Reader {
    /// The element whose content is being left out, and how many of its name are open.
    hiding: Option<(String, usize)>,
    open_code: usize,
}

impl Reader {
    pub fn is_hiding(&self) -> bool {
        self.hiding.is_some()
    }

    /// Reads markup that starts at the byte `start` of its file.
    pub fn read(&mut self, markup: &str, start: usize, prose: &mut Prose) {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(markup, emitter).flatten() {
            match token {
                Token::StartTag(tag) => self.open(&tag, prose),
                Token::EndTag(tag) => self.close(&String::from_utf8_lossy(&tag.name), prose),
                Token::String(text) if !self.is_hiding() => {
                    let bytes = start + text.span.start..start + text.span.end;
                    let text = collapsed(&String::from_utf8_lossy(&text));
                    if self.open_code > 0 { prose.add_code(&text, bytes) } else { prose.add(&text, bytes) }
                }
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &StartTag<usize>, prose: &mut Prose) {
        let name = String::from_utf8_lossy(&tag.name);
        let has_content = !tag.self_closing && !is_among(&name, VOID);
        self.hiding.take_if(|(hidden, _)| is_among(hidden, OFTEN_UNCLOSED) && *hidden == name);
        if let Some((hidden, count)) = &mut self.hiding {
            *count += usize::from(*hidden == name && has_content);
            return;
        }
        let attribute = |name: &str| {
            tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).replace(' ', ""))
        };
        let is_unseen =
            attribute("hidden").is_some() || attribute("style").is_some_and(|it| it.contains("display:none"));
        // A footnote's number would run into the word before it.
        let is_footnote =
            name == "sup" && attribute("class").is_some_and(|it| it.contains("ref") || it.contains("note"));
        if has_content && (is_unseen || is_footnote || is_among(&name, NO_PROSE)) {
            self.hiding = Some((name.to_string(), 1));
        }
        self.open_code += usize::from(has_content && is_among(&name, CODE) && !self.is_hiding());
        match &*name {
            "br" => prose.break_line_or_paragraph(),
            name if !is_among(name, INLINE) && !name.contains(['-', ':']) => prose.end_paragraph(),
            _ => {}
        }
    }

    fn close(&mut self, name: &str, prose: &mut Prose) {
        if let Some((hidden, count)) = &mut self.hiding {
            let ends_parent = is_among(hidden, OFTEN_UNCLOSED) && is_among(name, "body div dl ol ruby table ul");
            *count -= usize::from(hidden == name);
            self.hiding.take_if(|(_, count)| *count == 0 || ends_parent);
        } else if is_among(name, CODE) {
            self.open_code = self.open_code.saturating_sub(1);
        } else if !is_among(name, INLINE) && !name.contains(['-', ':']) && name != "br" {
            prose.end_paragraph();
        }
    }
}

/// Each run of HTML's white space as one line break, if it has any, or else one space.
fn collapsed(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        let last = c.is_ascii_whitespace().then(|| out.ends_with([' ', '\n']).then(|| out.pop())).flatten().flatten();
        out.push(match c {
            _ if c == '\n' || last == Some('\n') => '\n',
            _ if c.is_ascii_whitespace() => ' ',
            other => other,
        });
    }
    out
}
