//! One self-contained page. Records follow its script as data, so it streams and needs no ending.

use birole_record::Record;

pub(super) const HEAD: &str = concat!(
    include_str!("page/head.html"),
    "<style>\n",
    include_str!("page/page.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("page/card.js"),
    include_str!("page/list.js"),
    "</script>\n",
);

pub(super) fn render(record: &Record) -> serde_json::Result<String> {
    let mut shown = record.clone();
    (shown.word_links, shown.extra) = Default::default();
    for side in shown.sides_mut() {
        (side.tokens, side.trees) = Default::default();
        side.frames.iter_mut().for_each(|frame| frame.candidates.clear());
    }
    // With no `<` in it, no text can end the element.
    let json = serde_json::to_string(&shown)?.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\">{json}</script>\n"))
}
