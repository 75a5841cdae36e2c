//! XML's entities: its own, and those that a file declares. None is ever fetched from another file.

use std::collections::HashMap;

use quick_xml::escape::unescape;

use crate::ReadLimits;

/// What expanding an entity costs besides its text, in bytes.
const EXPANSION: usize = 64;

#[derive(Default)]
pub(crate) struct Entities {
    texts: HashMap<String, String>,
    /// How many of the declared ones the present unit has used.
    pub expanded: usize,
    /// The bytes that all expansions have cost.
    pub cost: usize,
}

impl Entities {
    /// Those that a document type declaration spells out.
    pub fn declared(doctype: &str) -> Self {
        let declarations = doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let quote = rest.chars().next().filter(|first| ['"', '\''].contains(first))?;
            Some((name.into(), rest[1..].split_once(quote)?.0.into()))
        });
        Self { texts: declarations.collect(), ..Self::default() }
    }

    /// The text of `&name;`.
    pub fn expand(&mut self, name: &str, limits: &ReadLimits) -> Result<String, String> {
        let mut out = String::new();
        let reference = format!("&{name};");
        let mut pending = vec![reference.as_str()];
        while let Some(text) = pending.pop() {
            let (plain, rest) = text.split_at(text.find('&').unwrap_or(text.len()));
            out.push_str(plain);
            if out.len() > limits.max_line_bytes {
                return Err(limits.too_long("unit"));
            }
            let Some(end) = rest.find(';') else {
                out.push_str(rest);
                continue;
            };
            let (reference, after) = rest.split_at(end + 1);
            pending.push(after);
            match (unescape(reference), self.texts.get(&reference[1..end])) {
                (Ok(text), _) => out.push_str(&text),
                (_, None) => {
                    return Err(format!("{reference} is no entity of XML or of this file; write the character"));
                }
                _ if self.expanded >= limits.max_xml_entities => {
                    let limit = limits.max_xml_entities;
                    return Err(format!(
                        "this unit expands more than the limit of {limit} entities (`max_xml_entities`)"
                    ));
                }
                (_, Some(text)) => {
                    (self.expanded, self.cost) = (self.expanded + 1, self.cost + EXPANSION + text.len());
                    pending.push(text);
                }
            }
        }
        Ok(out)
    }
}
