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

/// The library's settings that its messages name. Each has the flag of the same name, but for `format`.
const SETTINGS: &str = "bitext candidates columns distil documents dump_lp encoder encoder_epochs encoding end_to_end epochs format \
    judge keep_trees langs max_arguments max_chars max_columns max_compression max_file_bytes max_frames \
    max_line_bytes max_tree_depth max_xml_depth max_xml_entities min_score model one_based paired roles samples \
    side threads tokenized unpaired views warm_start with without";

/// Respells the settings in a message as flags: `` `max_chars` `` as `--max-chars`, `` `format=csv` `` as `--from csv`.
pub fn with_flags(mut message: &str) -> String {
    let mut out = String::new();
    while let Some((before, rest)) = message.split_once('`') {
        let flag = rest.split_once('`').and_then(|(quoted, after)| Some((flag(quoted)?, after)));
        let (text, after) = flag.unwrap_or(("`".into(), rest));
        out.extend([before, &text]);
        message = after;
    }
    out + message
}

fn flag(setting: &str) -> Option<String> {
    let (name, value) = setting.split_once('=').map_or((setting, None), |(name, value)| (name, Some(value)));
    SETTINGS.split(' ').find(|known| *known == name)?;
    let flag = if name == "format" { "from".into() } else { name.replace('_', "-") };
    // The value of `--paired` is optional, so it must be joined to the flag.
    let joint = if name == "paired" { '=' } else { ' ' };
    Some(value.map_or(format!("--{flag}"), |value| format!("--{flag}{joint}{value}")))
}

/// Writes a line to standard error. The run goes on if nobody reads it.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{}", harmless(&with_flags(&message.to_string()))).ok();
}

#[cfg(test)]
mod tests {
    #[test]
    fn settings_become_flags_and_other_quotations_stay() {
        let message = "a ` in `tokens`; say `format=csv`, `paired=gold` or (`max_chars`)";
        assert_eq!(super::with_flags(message), "a ` in `tokens`; say --from csv, --paired=gold or (--max-chars)");
    }

    #[test]
    fn no_control_sequence_passes() {
        assert_eq!(super::harmless("\u{1b}[2J\u{9b}a\rb\t猫\r\n"), "\\u001b[2J\\u009ba\\u000db\t猫\n");
    }
}
