//! The source of a language, complete in itself, as pattern files store it.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind};
use crate::includes::IncludeSource;
use crate::limits::{
    MAX_GRAMMAR_BYTES, MAX_GRAMMAR_FILES, MAX_ISLANDS, MAX_REPLACED_RULES, MAX_RULE_NESTING, MAX_SELECTORS,
};
use crate::macro_form::MacroSource;
use crate::names::NamesSource;
use crate::parameter::ParameterSource;
use crate::predicate::Predicate;
use crate::punctuation::PunctuationSource;
use crate::rewrite::RewriteSource;
use crate::slip::LanguageFiles;

/// The grammar files of a language, with all that its language file adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) extensions: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) minimal: IndexMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) rules: IndexMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) predicates: IndexMap<String, Predicate>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) repeated: IndexMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) words: IndexMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) indentation: Option<Indentation>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) islands: IndexMap<String, Definition>,
    #[serde(skip_serializing_if = "NamesSource::is_empty")]
    pub(crate) names: NamesSource,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) rewrites: Vec<RewriteSource>,
    #[serde(skip_serializing_if = "PunctuationSource::is_empty")]
    pub(crate) punctuation: PunctuationSource,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) includes: Vec<IncludeSource>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) preprocessor: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) macros: Option<MacroSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) parameter: Option<ParameterSource>,
    /// Without any, this is the generic language.
    pub(crate) files: Vec<SourceFile>,
    #[serde(skip)]
    pub(crate) language_files: LanguageFiles,
}

/// The names of the tokens that the indentation layer keeps and adds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Indentation {
    pub(crate) newline: String,
    pub(crate) indent: String,
    pub(crate) dedent: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl SourceFile {
    pub(crate) fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub(crate) fn has_extension(&self, wanted: &[&str]) -> bool {
        Path::new(&self.name).extension().is_some_and(|found| wanted.iter().any(|one| found.eq_ignore_ascii_case(one)))
    }

    pub(crate) fn error(&self, offset: usize, message: &str) -> Error {
        Error::at(ErrorKind::Grammar, &self.name, self.text.as_bytes(), offset, message)
    }

    pub(crate) fn syntax_error<R: pest::RuleType>(&self, error: &pest::error::Error<R>) -> Error {
        let (pest::error::InputLocation::Pos(offset) | pest::error::InputLocation::Span((offset, _))) = error.location;
        match &*error.variant.message() {
            "stack limit reached" => {
                self.error(offset, &format!("this nests more than {MAX_RULE_NESTING} levels deep: split it"))
            }
            message => self.error(offset, message),
        }
    }
}

impl Definition {
    /// The language of any text: brackets, statements, comma lists and tokens.
    pub fn generic() -> Self {
        Self { name: "generic".to_owned(), ..Self::default() }
    }

    /// Refuses a language that is too large, islands included.
    pub(crate) fn check_size(&self) -> Result<(), Error> {
        let (mut parts, mut next, mut bytes) = (vec![self], 0, 0);
        let refuse =
            |most: usize, what| Err(Error::grammar(format!("the language has more than the limit of {most} {what}")));
        while let Some(&part) = parts.get(next) {
            next += 1;
            parts.extend(part.islands.values());
            let files = part.files.iter().map(|file| &file.text);
            bytes += files.chain(part.rules.keys()).chain(part.rules.values()).map(String::len).sum::<usize>();
            if parts.len() > MAX_ISLANDS + 1 {
                return refuse(MAX_ISLANDS, "islands");
            } else if part.files.len() > MAX_GRAMMAR_FILES {
                return refuse(MAX_GRAMMAR_FILES, "files in one grammar");
            } else if part.rules.len() > MAX_REPLACED_RULES {
                return refuse(MAX_REPLACED_RULES, "replaced rules");
            } else if part.selectors() > MAX_SELECTORS {
                return refuse(MAX_SELECTORS, "selectors and templates");
            } else if bytes > MAX_GRAMMAR_BYTES {
                return refuse(MAX_GRAMMAR_BYTES >> 20, "MiB of grammars");
            }
        }
        Ok(())
    }

    fn selectors(&self) -> usize {
        self.names.size() + self.rewrites.iter().map(RewriteSource::size).sum::<usize>() + self.includes.len()
    }

    /// Whether its texts may have the lines of C's preprocessor. Those of an unknown language may.
    pub fn has_preprocessor(&self) -> bool {
        self.preprocessor || self.is_generic()
    }

    /// Whether this is the generic language.
    pub fn is_generic(&self) -> bool {
        self.files.is_empty()
    }

    /// The start rule, if one was chosen.
    pub fn start(&self) -> Option<&str> {
        self.start.as_deref()
    }

    /// Starts parsing at `rule`.
    pub fn set_start(&mut self, rule: &str) {
        self.start = Some(rule.to_owned());
    }

    /// Uses `text` as the minimal string of `rule`.
    pub fn set_minimal(&mut self, rule: &str, text: &str) {
        self.minimal.insert(rule.to_owned(), text.to_owned());
    }

    /// The name of the language, or of its first grammar file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The extensions of the language's files, without dots.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// The same with no folders in the file names, to be kept in a file that travels.
    pub fn portable(&self) -> Self {
        let mut portable = self.clone();
        for file in &mut portable.files {
            file.name = file.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        }
        portable.islands.values_mut().for_each(|island| *island = island.portable());
        portable
    }
}
