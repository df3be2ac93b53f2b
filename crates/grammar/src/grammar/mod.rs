//! A loaded language: what its rules are, and what can stand where.

mod knowledge;
mod naming;
mod parsing;
mod sentences;
mod words;

use std::sync::OnceLock;

use indexmap::IndexSet;

use crate::analysis::shape;
use crate::assemble::{Assembled, assemble};
use crate::compiled::Compiled;
use crate::definition::Definition;
use crate::error::Error;
use crate::generate::Generator;
use crate::includes::IncludeForm;
use crate::macro_form::MacroForm;
use crate::names::Vocabulary;
use crate::notation::antlr::Embedded;
use crate::notation::display::display;
use crate::parameter::Parameter;
use crate::punctuation::Punctuation;
use crate::rewrite::Rewrite;
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleKind, RuleSet};

/// A language, ready to parse and to generate.
pub struct Grammar {
    definition: Definition,
    compiled: Compiled,
    start: RuleId,
    generator: Generator,
    embedded: Embedded,
    vocabulary: Vocabulary,
    rewrites: Vec<Rewrite>,
    punctuation: Punctuation,
    includes: Vec<IncludeForm>,
    parameter: Option<Parameter>,
    macros: Option<MacroForm>,
    /// For each expression, the rules that can take its place.
    stand_ins: Vec<OnceLock<Box<IndexSet<RuleId>>>>,
}

impl Grammar {
    /// Reads and checks the grammar files of `definition`.
    pub fn new(definition: Definition) -> Result<Self, Error> {
        let Assembled { compiled, start, hints, embedded } = assemble(&definition)?;
        let stand_ins = compiled.rule_set.exprs.iter().map(|_| OnceLock::new()).collect();
        let includes = knowledge::read_includes(&definition)?;
        let (generator, punctuation) = (Generator::new(&compiled, hints), knowledge::read_punctuation(&definition)?);
        let (vocabulary, rewrites) = Default::default();
        let mut grammar = Self {
            definition,
            compiled,
            start,
            generator,
            embedded,
            vocabulary,
            rewrites,
            punctuation,
            includes,
            parameter: None,
            macros: None,
            stand_ins,
        };
        (grammar.vocabulary, grammar.rewrites) = grammar.read_names_and_rewrites()?;
        grammar.macros = grammar.read_macros()?;
        grammar.parameter = grammar.read_parameter()?;
        Ok(grammar)
    }

    /// The same with the start rule that suits `text`, if the guessed one does not.
    pub fn suited_to(&self, text: &[u8]) -> Result<Option<Self>, Error> {
        let Some(start) = self.better_start(text) else { return Ok(None) };
        let mut definition = self.definition.clone();
        definition.set_start(start);
        Self::new(definition).map(Some)
    }

    fn rule_set(&self) -> &RuleSet {
        &self.compiled.rule_set
    }

    /// The source from which this was made.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// What became of the code in the grammar, one kind to a line.
    pub fn ignored(&self) -> Vec<String> {
        let kinds = [
            (self.embedded.actions, "actions, which are ignored"),
            (self.embedded.parser_predicates, "parser predicates, which are taken to be true"),
            (self.embedded.lexer_predicates, "lexer predicates, for which both outcomes are tried"),
        ];
        kinds.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")).collect()
    }

    /// The rule that a whole input matches.
    pub fn start(&self) -> RuleId {
        self.start
    }

    /// The name of the start rule, if the definition names none.
    pub fn guessed_start(&self) -> Option<&str> {
        self.definition.start().is_none().then(|| self.name(self.start))
    }

    /// The rules and tokens of the language itself, without those of its islands.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.rule_set().part_of(self.start).rule_ids().filter(|&rule| self.rule_set()[rule].kind != RuleKind::Fragment)
    }

    /// The name of a rule or a token.
    pub fn name(&self, rule: RuleId) -> &str {
        &self.rule_set()[rule].name
    }

    /// Whether matches of `rule` are leaves.
    pub fn is_token(&self, rule: RuleId) -> bool {
        self.rule_set()[rule].kind == RuleKind::Token
    }

    /// The only text of a rule that has only one, letter case aside.
    pub fn constant(&self, rule: RuleId) -> Option<&str> {
        self.compiled.constant(rule)
    }

    /// The body of a rule.
    pub fn body(&self, rule: RuleId) -> ExprId {
        self.rule_set()[rule].body
    }

    /// The rule or token that a place names, if it is no more than a name.
    pub fn referent(&self, place: ExprId) -> Option<RuleId> {
        self.rule_set().referent(place)
    }

    /// What a list repeats, and how often at least and at most.
    pub fn repetition(&self, list: ExprId) -> Option<(ExprId, usize, usize)> {
        match self.rule_set()[list] {
            Expr::Repeat { body, min, max, .. } => {
                Some((body, min as usize, max.map_or(usize::MAX, |max| max as usize)))
            }
            _ => None,
        }
    }

    /// The alternatives at `place`, which is its own only one if it is no choice.
    pub fn alternatives(&self, place: ExprId) -> Vec<ExprId> {
        self.rule_set().alternatives(place)
    }

    /// The elements of the sequence at `place`, which is its own only one if it is no sequence.
    pub fn elements(&self, place: ExprId) -> Vec<ExprId> {
        self.rule_set().elements(place)
    }

    /// `place` and all places inside it, in source order.
    pub fn places_in(&self, place: ExprId) -> impl Iterator<Item = ExprId> + '_ {
        self.rule_set().walk(place)
    }

    /// `place` and the places around it in its rule, innermost first.
    pub fn places_around(&self, place: ExprId) -> impl Iterator<Item = ExprId> + '_ {
        std::iter::once(place).chain(self.rule_set().ancestors(place))
    }

    /// A place as a grammar would spell it.
    pub fn show(&self, place: ExprId) -> String {
        display(self.rule_set(), place)
    }

    /// Whether a predicate keeps this alternative from being generated: everywhere, or outside its context.
    pub fn is_guarded(&self, place: ExprId) -> bool {
        self.rule_set().is_guarded(place)
    }

    /// Whether a predicate keeps this alternative from being generated in any context.
    pub fn is_only_parsed(&self, place: ExprId) -> bool {
        self.rule_set().guards(place).any(|guard| guard == Guard::Unknown)
    }

    /// Whether this alternative is never to be made, even from the parts of an input.
    pub fn is_tolerated(&self, place: ExprId) -> bool {
        self.rule_set().guards(place).any(|guard| matches!(guard, Guard::Tolerated | Guard::Fallback))
    }

    /// Whether `place` matches only one text, letter case and white space aside.
    pub fn is_constant_at(&self, place: ExprId) -> bool {
        self.rule_set().walk(place).all(|inner| match self.rule_set()[inner] {
            Expr::Rule(rule) => self.constant(rule).is_some(),
            ref other => matches!(other, Expr::Seq(_) | Expr::Literal { .. } | Expr::Guard(_)),
        })
    }

    /// The rules whose matches are, on their own, matches of `place`. The nearest come first.
    pub fn stand_ins(&self, place: ExprId) -> &IndexSet<RuleId> {
        self.stand_ins[place.index()].get_or_init(|| {
            let rule_set = self.rule_set();
            let mut rules = shape::derived_alone(rule_set, &self.compiled.nullable, place);
            let outer = self.referent(place).or_else(|| self.rules().find(|&rule| rule_set[rule].body == place));
            // An earlier alternative or a look-ahead can shut out what a rule derives.
            if let Some(outer) = outer.filter(|&outer| rule_set.part_of(outer).lexicon().is_none()) {
                rules.retain(|&inner| {
                    inner == outer || self.some_texts(inner).any(|text| self.accepts(outer, text.as_bytes()))
                });
            }
            Box::new(rules)
        })
    }
}
