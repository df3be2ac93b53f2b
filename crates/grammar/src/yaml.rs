//! Reads YAML that may be hostile.

use libyaml_safer::{EventData, Parser};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::limits::{MAX_YAML_BYTES, MAX_YAML_NESTING, MAX_YAML_VALUES};

/// An offset, and what is wrong there.
type Fault = (usize, String);

/// Parses a file of ddset's own. An error comes with its offset.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let text = text.trim_start_matches('\u{feff}');
    check_size(text)?;
    serde_yaml::from_str(text).map_err(|error| (error.location().map_or(0, |place| place.index()), error.to_string()))
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

/// Whether a file says that it has this format.
pub fn has_format(text: &str, wanted: u32) -> bool {
    from_str(text).is_ok_and(|Versioned { format }| format == wanted)
}

/// Refuses a file of a later format than `newest`, whatever else it holds.
pub fn check_format(text: &str, newest: u32) -> Result<(), String> {
    match from_str(text) {
        Ok(Versioned { format }) if format > newest => Err(format!("has format {format}, which needs a newer ddset")),
        _ => Ok(()),
    }
}

/// `serde_yaml` holds a whole document before it looks at any of it, and copies what aliases name. This only counts.
fn check_size(text: &str) -> Result<(), Fault> {
    let too_large = || format!("it is larger than the limit of {} MiB, with aliases written out", MAX_YAML_BYTES >> 20);
    if text.len() > MAX_YAML_BYTES {
        return Err((0, too_large()));
    }
    let (text, mut parser) = (padded(text), Parser::new());
    parser.set_input(text.as_bytes());
    let (mut open, mut anchored, mut values, mut bytes) = (Vec::new(), FxHashMap::default(), 0, 0);
    // Both parsers are ports of libyaml, so they see the same values and the same syntax errors.
    for event in parser {
        let event =
            event.map_err(|error| (error.problem_mark().map_or(0, |mark| mark.index as usize), error.to_string()))?;
        let refuse = |why: String| Err((event.start_mark.index as usize, why));
        match event.data {
            EventData::Scalar { anchor, value, tag, .. } => {
                let length = value.len() + tag.map_or(0, |tag| tag.len());
                anchored.extend(anchor.map(|name| (name, (1, length))));
                (values, bytes) = (values + 1, bytes + length);
            }
            EventData::SequenceStart { anchor, tag, .. } | EventData::MappingStart { anchor, tag, .. } => {
                anchor.iter().for_each(|name| _ = anchored.remove(name));
                open.push((anchor, values, bytes));
                (values, bytes) = (values + 1, bytes + tag.map_or(0, |tag| tag.len()));
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                if let Some((Some(name), values_before, bytes_before)) = open.pop() {
                    anchored.insert(name, (values - values_before, bytes - bytes_before));
                }
            }
            EventData::Alias { anchor } => match anchored.get(&anchor) {
                Some(named) => (values, bytes) = (values + named.0, bytes + named.1),
                None => return refuse(format!("the alias `*{anchor}` names no value that ends before it")),
            },
            _ => {}
        }
        if open.len() > MAX_YAML_NESTING {
            return refuse(format!("it nests deeper than the limit of {MAX_YAML_NESTING} levels"));
        } else if values > MAX_YAML_VALUES {
            return refuse(format!("it has more than the limit of {MAX_YAML_VALUES} values, with aliases written out"));
        } else if bytes > MAX_YAML_BYTES {
            return refuse(too_large());
        }
    }
    Ok(())
}

/// `libyaml_safer` panics if a comma touches a tag, or if a block scalar ends the text. White space prevents both.
fn padded(text: &str) -> String {
    let (mut padded, mut may_be_tag) = (String::with_capacity(text.len() + 1), false);
    for c in text.chars() {
        padded.extend((may_be_tag && c == ',').then_some(' '));
        padded.push(c);
        may_be_tag = c == '!' || may_be_tag && c != ',' && !c.is_whitespace();
    }
    padded + "\n"
}
