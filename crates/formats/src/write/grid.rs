//! Text in columns on a terminal, where a Chinese character is two cells wide and a control character is a command.

use unicode_width::UnicodeWidthStr;

const GAP: &str = "  ";
/// Text wrapped narrower than this is harder to read than a line that runs over.
const NARROWEST: usize = 8;

/// Lines up `rows` in `width` cells. Only the columns marked in `wraps` are narrowed, and empty columns take no room.
pub(super) fn render(rows: &[impl AsRef<[String]>], wraps: &[bool], width: usize) -> String {
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.as_ref().iter().map(|cell| printable(cell)))));
    let widths = Vec::from_iter((0..wraps.len()).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)));
    let widths = fit(&widths, wraps, width);
    let mut out = String::new();
    for row in &rows {
        let shown = row.iter().zip(widths.iter().copied()).filter(|&(_, width)| width > 0);
        let cells: Vec<_> = shown.map(|(cell, width)| (wrap(cell, width), width)).collect();
        for nth in 0..cells.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0) {
            let mut line = String::new();
            for (lines, width) in &cells {
                let text = lines.get(nth).map_or("", |text| text);
                line.extend([text, &" ".repeat(width.saturating_sub(text.width())), GAP]);
            }
            out.extend([line.trim_end(), "\n"]);
        }
    }
    out
}

/// Narrows the widest columns first, so that short ones stay on one line.
fn fit(widths: &[usize], wraps: &[bool], room: usize) -> Vec<usize> {
    let capped = |cap: usize| {
        Vec::from_iter(widths.iter().zip(wraps).map(|(&width, &wraps)| if wraps { width.min(cap) } else { width }))
    };
    let fits = |widths: &Vec<usize>| {
        let with_gaps: usize = widths.iter().filter(|&&width| width > 0).map(|width| width + GAP.len()).sum();
        with_gaps.saturating_sub(GAP.len()) <= room
    };
    let widest = widths.iter().copied().max().unwrap_or(0).min(room);
    (NARROWEST..=widest).rev().map(capped).find(fits).unwrap_or_else(|| capped(NARROWEST))
}

fn wrap(cell: &str, width: usize) -> Vec<std::borrow::Cow<'_, str>> {
    if cell.width() <= width { vec![cell.into()] } else { textwrap::wrap(cell, width) }
}

/// Spells out what would move the cursor, recolour the screen or reverse the line.
pub(super) fn printable(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => out.push(' '),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                out.extend(c.escape_unicode());
            }
            _ => out.push(c),
        }
    }
    out
}
