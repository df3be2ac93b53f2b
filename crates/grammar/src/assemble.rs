//! Builds the rule set of a language, islands included, from its definition.

use crate::analysis::shape;
use crate::compiled::Compiled;
use crate::definition::Definition;
use crate::error::Error;
use crate::generate::{Element, Enclosure, Hints, Setting};
use crate::grouper;
use crate::notation::antlr::Embedded;
use crate::notation::{antlr, pest};
use crate::predicate::{Context, Predicate};
use crate::rule_set::{Expr, RuleId, RuleKind, RuleSet};

pub(crate) struct Assembled {
    pub(crate) compiled: Compiled,
    pub(crate) start: RuleId,
    pub(crate) hints: Hints,
    pub(crate) embedded: Embedded,
}

#[derive(Default)]
struct Assembly<'a> {
    rule_set: RuleSet,
    hints: Hints,
    embedded: Embedded,
    /// The source of each part.
    definitions: Vec<&'a Definition>,
}

pub(crate) fn assemble(definition: &Definition) -> Result<Assembled, Error> {
    definition.check_size()?;
    let generic = grouper::definition();
    let mut assembly = Assembly::default();
    let own_start = (!definition.files.is_empty()).then(|| assembly.add(definition)).transpose()?;
    // The grouper expects its rules in the last part.
    let generic_start = assembly.add(&generic)?;
    let generic_rules = generic_start.index() - assembly.rule_set.part_of(generic_start).tokens().count()..;
    assembly.rule_set.rules[generic_rules].iter_mut().for_each(|rule| rule.name.make_ascii_lowercase());
    let start = own_start.unwrap_or(generic_start);
    let Assembly { rule_set, hints, embedded, definitions } = assembly;
    let origins: Vec<(usize, (usize, usize))> = rule_set.rules.iter().map(|rule| (rule.part, rule.origin)).collect();
    let compiled = Compiled::new(rule_set).map_err(|(rule, why)| {
        let (part, (file, offset)) = origins[rule.index()];
        definitions[part].files.get(file).map_or_else(
            || Error::grammar(format!("in the language file's `rules`: {why}")),
            |file| file.error(offset, &why),
        )
    })?;
    Ok(Assembled { compiled, start, hints, embedded })
}

impl<'a> Assembly<'a> {
    /// Adds a part and those of its islands, and returns its start rule.
    fn add(&mut self, definition: &'a Definition) -> Result<RuleId, Error> {
        let (part, files) = (self.definitions.len(), &definition.files);
        if files.is_empty() {
            return Err(Error::grammar("an island needs a grammar; the generic language cannot be one"));
        }
        self.definitions.push(definition);
        if files.iter().all(|file| file.has_extension(&["g4"])) {
            antlr::lower(&mut self.rule_set, definition, &mut self.embedded)?;
        } else if !files.iter().all(|file| file.has_extension(&["pest"])) {
            let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
            return Err(Error::grammar(format!(
                "cannot use {}: give .pest files, .g4 files, or one .yaml language file",
                names.join(" with ")
            )));
        } else if definition.indentation.is_some() {
            return Err(Error::grammar("`indentation` needs a grammar with a lexer, and pest has none"));
        } else {
            pest::lower(&mut self.rule_set, definition)?;
        }
        for (name, text) in &definition.minimal {
            self.hints.minimal.insert(self.find(part, name)?, text.clone());
        }
        for (name, inner) in &definition.repeated {
            self.hints.repeated.insert(self.find(part, name)?, self.find(part, inner)?);
        }
        for (name, words) in &definition.words {
            self.hints.words.insert(self.find(part, name)?, words.clone());
        }
        for (index, (name, predicate)) in definition.predicates.iter().enumerate() {
            if let Predicate::Context(context) = predicate {
                let setting = self
                    .setting(part, context)
                    .map_err(|error| Error::grammar(format!("in the predicate `{name}`: {error}")))?;
                self.hints.settings.insert((part, index), setting);
            }
        }
        for (name, island) in &definition.islands {
            let token = self.find(part, name)?;
            if self.rule_set[token].kind != RuleKind::Token {
                return Err(Error::grammar(format!("the island `{name}` must be a token, or an atomic rule of pest")));
            }
            let start = self.add(island)?;
            self.hints.islands.insert(token, start);
        }
        self.start(part)
    }

    fn setting(&self, part: usize, context: &Context) -> Result<Setting, Error> {
        let all =
            |entries: &[String]| entries.iter().map(|entry| self.enclosure(part, entry)).collect::<Result<_, _>>();
        Ok(Setting {
            parent: all(&context.parent)?,
            inside: all(&context.inside)?,
            not_inside: all(&context.not_inside)?,
        })
    }

    fn enclosure(&self, part: usize, entry: &str) -> Result<Enclosure, Error> {
        let mut names = entry.split_whitespace();
        let rule = self.find(part, names.next().unwrap_or_default())?;
        Ok(Enclosure { rule, elements: names.map(|name| self.element(part, name)).collect::<Result<_, _>>()? })
    }

    /// Reads `name`, `'literal'`, or either after `child.`.
    fn element(&self, part: usize, source: &str) -> Result<Element, Error> {
        let (child, name) = match source.split_once('.') {
            Some((child, name)) if !source.starts_with('\'') => (Some(self.find(part, child)?), name),
            _ => (None, source),
        };
        let Some(literal) = name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) else {
            return Ok(Element { child, rule: self.find(part, name)? });
        };
        let spells_it = |token: &RuleId| matches!(&self.rule_set[self.rule_set[*token].body], Expr::Literal { text, .. } if text == literal);
        let missing = || Error::grammar(format!("the grammar {} has no token {name}", self.definitions[part].name));
        Ok(Element { child, rule: self.rule_set.parts[part].tokens().find(spells_it).ok_or_else(missing)? })
    }

    fn start(&self, part: usize) -> Result<RuleId, Error> {
        let definition = self.definitions[part];
        let Some(name) = &definition.start else {
            let none = || {
                Error::grammar(format!(
                    "{} has no parser rule; name its parser grammar with another --grammar",
                    definition.name
                ))
            };
            return shape::default_start(&self.rule_set, &self.rule_set.parts[part]).ok_or_else(none);
        };
        let start = self.find(part, name)?;
        if self.rule_set.is_lexed(start) {
            return Err(Error::grammar(format!("`{name}` is a token; the start must be a parser rule")));
        }
        Ok(start)
    }

    fn find(&self, part: usize, name: &str) -> Result<RuleId, Error> {
        let grammar = &self.definitions[part].name;
        self.rule_set.named(part, name).map_err(|why| Error::grammar(format!("the grammar {grammar} {why}")))
    }
}
