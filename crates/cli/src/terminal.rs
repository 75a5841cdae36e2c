//! Text on its way to a terminal, where a control character in a user's file would be a command.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// Spells out each control character as JSON does, but for tabs and line ends.
pub fn harmless(text: &str) -> String {
    let mut out = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\t' | '\n' => out.push(c),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                out += &format!("\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out
}

/// Writes a line to standard error. The run goes on if nobody reads it.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{}", harmless(&message.to_string())).ok();
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_control_sequence_passes() {
        assert_eq!(super::harmless("\u{1b}[2J\u{9b}a\rb\t猫\r\n"), "\\u001b[2J\\u009ba\\u000db\t猫\n");
    }
}
