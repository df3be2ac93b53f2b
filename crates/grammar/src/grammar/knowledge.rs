//! What a language file says beyond the grammar: names, rewrites, punctuation, includes, macros and parameters.

use super::Grammar;
use crate::definition::Definition;
use crate::error::Error;
use crate::includes::{Include, IncludeForm};
use crate::macro_form::MacroForm;
use crate::names::{self, Bindings, Occurrence, Vocabulary};
use crate::parameter::Parameter;
use crate::punctuation::Punctuation;
use crate::rewrite::{Language, Rewrite};
use crate::rule_set::RuleId;
use crate::selector::Reader;
use crate::slip::Slip;
use crate::tree::{NodeId, Tree};

/// A definition and those of its islands, in the order of their parts.
fn parts_of(definition: &Definition) -> Vec<&Definition> {
    std::iter::once(definition).chain(definition.islands.values().flat_map(parts_of)).collect()
}

pub(super) fn read_punctuation(definition: &Definition) -> Result<Punctuation, Error> {
    let error = |why| definition.language_files.error("punctuation", &Slip::new("radixes", 0, why));
    Punctuation::new(&definition.punctuation).map_err(error)
}

pub(super) fn read_includes(definition: &Definition) -> Result<Vec<IncludeForm>, Error> {
    let error = |slip| definition.language_files.error("includes", &slip);
    definition.includes.iter().map(|source| source.read().map_err(error)).collect()
}

impl Grammar {
    pub(super) fn read_names_and_rewrites(&self) -> Result<(Vocabulary, Vec<Rewrite>), Error> {
        let (mut vocabulary, mut rewrites) = (Vocabulary::default(), Vec::new());
        for (part, definition) in parts_of(&self.definition).into_iter().enumerate() {
            let (rule_set, files) = (self.rule_set(), &definition.language_files);
            vocabulary.add(rule_set, part, &definition.names).map_err(|slip| files.error("names", &slip))?;
            let reader = Reader { rule_set, part, any_case: definition.names.folds_case() };
            for source in &definition.rewrites {
                rewrites.extend(source.read(&reader, self).map_err(|slip| files.error("rewrites", &slip))?);
            }
        }
        Ok((vocabulary, rewrites))
    }

    fn rule_for_key(&self, name: &str) -> Result<RuleId, Slip> {
        let rule = self.rules().find(|&rule| self.name(rule) == name);
        rule.ok_or_else(|| Slip::new(name, 0, "the grammar has no such rule"))
    }

    pub(super) fn read_macros(&self) -> Result<Option<MacroForm>, Error> {
        let form = self.definition.macros.as_ref().map(|source| source.read(|name| self.rule_for_key(name)));
        form.transpose().map_err(|slip| self.definition.language_files.error("macros", &slip))
    }

    /// The rules of macros, if the language file names any.
    pub fn macros(&self) -> Option<MacroForm> {
        self.macros
    }

    pub(super) fn read_parameter(&self) -> Result<Option<Parameter>, Error> {
        let parameter = self.definition.parameter.as_ref().map(|source| source.read(|name| self.rule_for_key(name)));
        parameter.transpose().map_err(|slip| self.definition.language_files.error("parameter", &slip))
    }

    /// How a value becomes a parameter, if the language file says so.
    pub fn parameter(&self) -> Option<&Parameter> {
        self.parameter.as_ref()
    }

    /// Whether the language file says what defines and what uses a name.
    pub fn knows_names(&self) -> bool {
        !self.vocabulary.is_empty()
    }

    /// The names of a tree: as the language file says, and by a guess for the words that it leaves out.
    pub fn bindings(&self, tree: &Tree) -> Bindings {
        names::bind(&self.compiled, &self.vocabulary, &self.punctuation, self.definition.is_generic(), tree)
    }

    /// Only the names that the language file describes. They are not sorted by their spellings.
    pub fn stated_bindings(&self, tree: &Tree) -> Bindings {
        names::bind_stated(&self.vocabulary, tree)
    }

    /// The namespace of an occurrence, and the kinds that it is or wants.
    pub fn describe_name(&self, occurrence: &Occurrence) -> Option<(&str, Vec<&str>)> {
        Some(self.vocabulary.describe(occurrence.declared.as_ref()?.entry))
    }

    /// Whether the uses of one definition could mean the other, as far as their namespaces go.
    pub fn are_alike(&self, one: &Occurrence, other: &Occurrence) -> bool {
        let namespace = |occurrence| self.describe_name(occurrence).map(|(namespace, _)| namespace);
        namespace(one) == namespace(other)
    }

    /// The rewrites of the language and its islands.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewrites
    }

    /// The statements of a text that name other files.
    pub fn includes(&self, text: &[u8]) -> Vec<Include> {
        self.includes.iter().flat_map(|form| form.find(text)).collect()
    }

    /// The marks for brackets, lists and literals.
    pub fn punctuation(&self) -> &Punctuation {
        &self.punctuation
    }

    /// Whether a leaf is a keyword or a punctuation mark.
    pub fn is_fixed(&self, tree: &Tree, leaf: NodeId) -> bool {
        self.compiled.is_fixed(tree, leaf)
    }
}

impl Language for Grammar {
    fn shortest(&self, rule: RuleId) -> Option<&str> {
        self.minimal(rule)
    }

    fn parse_piece(&self, rule: RuleId, text: &[u8]) -> Result<Tree, (usize, String)> {
        if self.rule_set().is_lexed(rule) {
            return Err((0, "it is a token, and only the matches of parser rules can be rewritten".to_owned()));
        }
        let mut furthest = (0, String::new());
        for request in self.compiled.fragment_requests(rule, text) {
            match self.build(&request) {
                Ok(tree) => return Ok(tree),
                Err(rejection) if furthest.1.is_empty() || rejection.offset > furthest.0 => {
                    furthest = (rejection.offset, self.explain(&rejection));
                }
                Err(_) => {}
            }
        }
        Err(furthest)
    }
}
