//! How the files of a language name each other, as its language file says.

use std::ops::Range;

use bstr::ByteSlice;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::slip::Slip;

const NAME: &str = "<$name>";
const CONTENT: &str = "<$content>";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IncludeSource {
    statement: String,
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    to: Option<String>,
}

/// One way to name another file.
pub(crate) struct IncludeForm {
    statement: Regex,
    source: IncludeSource,
}

/// A statement that names another file.
#[derive(Debug)]
pub struct Include {
    /// Where it stands.
    pub range: Range<usize>,
    /// How the path of that file may end.
    pub endings: Vec<String>,
    template: String,
}

impl IncludeSource {
    pub(crate) fn read(&self) -> Result<IncludeForm, Slip> {
        let slip = |why: String| Slip::new(&self.statement, 0, why);
        let statement = Regex::new(&self.statement).map_err(|error| slip(error.to_string()))?;
        if !statement.capture_names().flatten().any(|group| group == "name") {
            return Err(slip("the statement needs a group `(?<name>...)` for the name of the file".to_owned()));
        }
        Ok(IncludeForm { statement, source: self.clone() })
    }
}

impl IncludeForm {
    pub(crate) fn find(&self, text: &[u8]) -> Vec<Include> {
        let mut found = Vec::new();
        for groups in self.statement.captures_iter(text) {
            let Some(name) = groups.name("name").map(|name| name.as_bytes().to_str_lossy()) else { continue };
            found.push(Include {
                range: groups.get_match().range(),
                endings: self.source.files.iter().map(|file| file.replace(NAME, &name)).collect(),
                template: self.source.to.as_deref().unwrap_or(CONTENT).replace(NAME, &name),
            });
        }
        found
    }
}

impl Include {
    /// The text that takes its place, if the file holds `content`.
    pub fn with_content(&self, content: &[u8]) -> Vec<u8> {
        self.template.as_bytes().replace(CONTENT, content)
    }
}
