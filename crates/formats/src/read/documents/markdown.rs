//! The prose of Markdown: no blocks of code, formulas, front matter, comments, images or addresses.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{html, paragraph::Prose};

pub(super) fn read(text: &str, prose: &mut Prose) {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_GFM
        | Options::ENABLE_MATH;
    // The parser ends a block of code only at an LF. Both take one byte, so the offsets hold.
    let text = &if text.contains('\n') { text.into() } else { text.replace('\r', "\n") };
    let body = after_front_matter(text);
    // For each element that is open, whether all within it is left out.
    let (mut hidden, mut markup) = (Vec::<bool>::new(), html::Reader::default());
    for (event, bytes) in Parser::new_ext(&text[body..], options).into_offset_iter() {
        let (is_hidden, bytes) = (hidden.last() == Some(&true), body + bytes.start..body + bytes.end);
        match event {
            Event::Start(tag) => {
                if is_block(tag.to_end()) {
                    prose.end_paragraph();
                }
                if tag == Tag::HtmlBlock && !is_hidden {
                    markup.read(&text[bytes.clone()], bytes.start, prose);
                }
                let is_address = matches!(tag, Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. });
                hidden.push(
                    is_hidden || is_address || matches!(tag, Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Image { .. }),
                );
            }
            Event::End(tag) => {
                hidden.pop();
                if is_block(tag) {
                    prose.end_paragraph();
                }
            }
            _ if is_hidden => {}
            Event::InlineHtml(_) => markup.read(&text[bytes.clone()], bytes.start, prose),
            _ if markup.is_hiding() => {}
            Event::Text(words) => prose.add(&words, bytes),
            Event::Code(code) => prose.add_code(&code, bytes),
            // Two prices in one sentence may look like a formula.
            Event::InlineMath(_) => prose.add_code(&text[bytes.clone()], bytes),
            Event::SoftBreak | Event::HardBreak => prose.break_line(),
            _ => {}
        }
    }
}

/// The first byte after the settings that site generators put between two lines of `---` or `+++`.
fn after_front_matter(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| ["---", "+++"].contains(&line.trim_end())) else { return 0 };
    let are_settings = lines.clone().next().is_some_and(|line| line.contains([':', '=', '#']));
    let mut end = first.len();
    let is_closed =
        are_settings && lines.inspect(|line| end += line.len()).any(|line| line.trim_end() == first.trim_end());
    if is_closed { end } else { 0 }
}

fn is_block(tag: TagEnd) -> bool {
    use TagEnd::*;
    !matches!(tag, Emphasis | Strong | Strikethrough | Superscript | Subscript | Link | Image)
}
