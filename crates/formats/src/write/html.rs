//! Pages that need no other file, and the parts that they share. A report's records follow its script as data, so it
//! streams and needs no ending.

use birole_record::Record;

/// Helpers for making elements.
pub const ELEMENTS: &str = include_str!("page/elements.js");
/// Searching, and keeping a page's filters in its address.
pub const SEARCH: &str = include_str!("page/search.js");
/// A record's card. It needs [`ELEMENTS`].
pub const CARD: &str = concat!(
    include_str!("page/frames.js"),
    include_str!("page/findings.js"),
    include_str!("page/sentence.js"),
    include_str!("page/lines.js"),
    include_str!("page/card.js"),
);

/// A page from its body, its own style and its scripts. It may fetch only from a server that it came from.
pub fn whole(body: &str, style: &str, scripts: &[&str]) -> String {
    let (head, shared) = (include_str!("page/head.html"), include_str!("page/page.css"));
    format!("{head}<style>\n{shared}{style}</style>\n{body}<script type=\"module\">\n{}</script>\n", scripts.concat())
}

/// An element that holds JSON for a page's script.
pub fn data(json: &str) -> String {
    // With no `<` in it, no text can end the element.
    format!("<script type=\"application/json\">{}</script>\n", json.replace('<', "\\u003c"))
}

pub(super) fn report() -> String {
    whole(
        include_str!("page/report.html"),
        "",
        &[ELEMENTS, SEARCH, CARD, include_str!("page/filters.js"), include_str!("page/report.js")],
    )
}

pub(super) fn render(record: &Record) -> serde_json::Result<String> {
    let mut shown = record.clone();
    (shown.word_links, shown.extra) = Default::default();
    for side in shown.sides_mut() {
        (side.tokens, side.trees, side.origin) = Default::default();
        side.frames.iter_mut().for_each(|frame| frame.candidates.clear());
    }
    Ok(data(&serde_json::to_string(&shown)?))
}
