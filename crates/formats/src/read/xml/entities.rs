//! XML's entities: its own, and those that a file declares. None is ever fetched from another file.

use std::collections::HashMap;

use quick_xml::escape::unescape;

use crate::ReadLimits;

#[derive(Default)]
pub(crate) struct Entities(HashMap<String, String>);

impl Entities {
    /// Those that a document type declaration spells out.
    pub fn declared(doctype: &str) -> Self {
        let declarations = doctype.split("<!ENTITY").skip(1).filter_map(|declaration| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let quote = rest.chars().next().filter(|first| ['"', '\''].contains(first))?;
            Some((name.into(), rest[1..].split_once(quote)?.0.into()))
        });
        Self(declarations.collect())
    }

    /// Adds the text of `&name;` to `out`. `expanded` counts the declared entities that the unit has used.
    pub fn expand(
        &self,
        name: &str,
        out: &mut String,
        expanded: &mut usize,
        limits: &ReadLimits,
    ) -> Result<(), String> {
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
            match (unescape(reference), self.0.get(&reference[1..end])) {
                (Ok(text), _) => out.push_str(&text),
                (_, None) => {
                    return Err(format!("{reference} is no entity of XML or of this file; write the character"));
                }
                _ if *expanded >= limits.max_xml_entities => {
                    let limit = limits.max_xml_entities;
                    return Err(format!(
                        "this unit expands more than the limit of {limit} entities (`max_xml_entities`)"
                    ));
                }
                (_, Some(text)) => {
                    *expanded += 1;
                    pending.push(text);
                }
            }
        }
        Ok(())
    }
}
