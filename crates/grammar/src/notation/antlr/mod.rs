//! Lowers ANTLR v4 grammars to a rule set.

mod body;
mod escapes;
mod properties;
mod read;

use indexmap::{IndexMap, IndexSet};
use pest::iterators::Pair;

pub(crate) use self::body::Embedded;
use self::body::{Body, Fault, Names, fault, is_right_associative};
pub(crate) use self::read::dependencies;
use self::read::{DEFAULT_MODE, GrammarFile, RuleSource, Syntax};
use crate::definition::{Definition, SourceFile};
use crate::error::Error;
use crate::limits::MAX_RULES;
use crate::rule_set::{
    Expr, IndentTokens, Lexeme, Lexicon, Mode, ModeChange, Role, RuleId, RuleKind, RuleSet, Terminals,
};

const UNNAMED_TOKEN: &str = "<unnamed>";

/// Adds the grammar files of `definition` as a new part.
pub(crate) fn lower(rule_set: &mut RuleSet, definition: &Definition, embedded: &mut Embedded) -> Result<(), Error> {
    let as_file = |(name, body): (&String, &String)| SourceFile {
        name: format!("rules.{name}"),
        text: format!("grammar G; {name} : {body}\n;"),
    };
    let overrides: Vec<SourceFile> = definition.rules.iter().map(as_file).collect();
    let sources: Vec<&SourceFile> = definition.files.iter().chain(&overrides).collect();
    let files: Vec<GrammarFile> =
        sources.iter().enumerate().map(|(index, source)| read::read(source, index)).collect::<Result<_, _>>()?;
    embedded.actions += files.iter().map(|file| file.actions).sum::<usize>();
    let (own, overrides) = files.split_at(definition.files.len());
    let mut rules = merge(own, &sources)?;
    for new in overrides.iter().flat_map(|file| &file.rules) {
        let old = rules.entry(new.name).or_insert_with(|| new.clone());
        (old.body, old.origin) = (new.body.clone(), new.origin);
    }
    if let Some(parser) =
        own.iter().position(|file| file.is_parser_only).filter(|_| rules.values().all(|rule| !rule.is_lexical))
    {
        return Err(
            sources[parser].error(0, "this parser grammar has no lexer; name its lexer grammar with another --grammar")
        );
    }
    let modes = std::iter::once(DEFAULT_MODE).chain(own.iter().flat_map(|file| file.modes.iter().copied())).collect();
    let mut lowering =
        Lowering { rule_set, names: Names::default(), modes, lexemes: Vec::new(), numbered: IndexSet::new() };
    if lowering.modes.len() > MAX_RULES {
        return Err(sources[0].error(0, &format!("the lexer has more than the limit of {MAX_RULES} modes")));
    }
    let layout = definition.indentation.iter().flat_map(|names| [&names.newline, &names.indent, &names.dedent]);
    let declared = own.iter().flat_map(|file| file.tokens.iter().copied()).chain(layout.map(String::as_str));
    let any_case = own.iter().any(|file| file.option("caseInsensitive") == Some("true"));
    let token_count = lowering.declare(&rules, declared, any_case);
    lowering.number_tokens(own, &rules);
    for rule in rules.values() {
        lowering
            .define(rule, definition, embedded, any_case)
            .map_err(|(offset, why)| sources[rule.origin.0].error(offset, &why))?;
    }
    let Lowering { rule_set, names, modes, lexemes, .. } = lowering;
    let indentation = definition.indentation.as_ref().map(|layout| {
        let token = |name: &String| names.tokens[name.as_str()];
        IndentTokens { newline: token(&layout.newline), indent: token(&layout.indent), dedent: token(&layout.dedent) }
    });
    rule_set.finish_part(Terminals::Lexed(Lexicon { token_count, mode_count: modes.len(), lexemes, indentation }));
    Ok(())
}

/// All rules in order of priority: those of a grammar come before those that it imports, and hide them.
fn merge<'a>(files: &[GrammarFile<'a>], sources: &[&SourceFile]) -> Result<IndexMap<&'a str, RuleSource<'a>>, Error> {
    let is_called = |index: usize, name: &str| files[index].name == name || sources[index].stem() == name;
    let is_imported =
        |index: usize| files.iter().flat_map(|file| &file.imports).any(|(name, _)| is_called(index, name));
    let mut pending: Vec<usize> = (0..files.len()).rev().collect();
    pending.sort_by_key(|&index| !is_imported(index));
    let (mut rules, mut merged) = (IndexMap::<&str, RuleSource>::new(), IndexSet::new());
    while let Some(index) = pending.pop() {
        if !merged.insert(index) {
            continue;
        }
        for rule in &files[index].rules {
            let kept = rules.entry(rule.name).or_insert_with(|| rule.clone());
            if kept.origin.0 == index && kept.origin != rule.origin {
                return Err(sources[index].error(rule.origin.1, &format!("the rule `{}` is defined twice", rule.name)));
            }
        }
        for &(name, offset) in files[index].imports.iter().rev() {
            let missing = || {
                sources[index].error(
                    offset,
                    &format!("cannot find {name}.g4; put it beside this file, or name it with --grammar"),
                )
            };
            pending.push((0..files.len()).find(|&other| is_called(other, name)).ok_or_else(missing)?);
        }
    }
    Ok(rules)
}

struct Lowering<'m, 'a> {
    rule_set: &'m mut RuleSet,
    names: Names<'a>,
    modes: IndexSet<&'a str>,
    lexemes: Vec<Lexeme>,
    /// The tokens in the order in which ANTLR numbers them, from 1.
    numbered: IndexSet<RuleId>,
}

/// The verb and the argument of each lexer command in `source`.
fn commands<'a>(source: &Pair<'a, Syntax>) -> impl Iterator<Item = (Pair<'a, Syntax>, String, &'a str)> + use<'a> {
    source.clone().into_inner().flatten().filter(|part| part.as_rule() == Syntax::command).map(|command| {
        let mut words = command.clone().into_inner().map(|word| word.as_str());
        (command, words.next().unwrap_or_default().to_ascii_lowercase(), words.next().unwrap_or_default())
    })
}

/// The literal that is all of a lexer rule, which parser rules may write in place of the rule's name.
fn sole_literal(rule: &RuleSource) -> Option<String> {
    let is_code = |element: &Pair<Syntax>| element.as_str().starts_with('{');
    let mut alternatives = rule.body.clone().into_inner();
    let sequence = alternatives.next().filter(|_| alternatives.is_empty())?;
    let mut elements = sequence.into_inner().filter(|part| part.as_rule() == Syntax::lexer_element);
    let mut parts = elements.next().filter(|_| elements.all(|later| is_code(&later)))?.into_inner();
    let literal = parts.next().filter(|part| part.as_rule() == Syntax::literal && parts.is_empty())?;
    escapes::literal(literal.as_str()).ok()
}

impl<'a> Lowering<'_, 'a> {
    /// Declares the tokens first, and returns their number.
    fn declare(
        &mut self,
        rules: &IndexMap<&'a str, RuleSource<'a>>,
        declared: impl Iterator<Item = &'a str>,
        any_case: bool,
    ) -> usize {
        let first = self.rule_set.rules.len();
        for rule in rules.values().filter(|rule| rule.is_lexical && !rule.is_fragment) {
            let token = self.rule_set.declare(rule.name, RuleKind::Token, rule.origin);
            self.names.tokens.insert(rule.name, token);
            self.names.lexer_rules.insert(rule.name, token);
            sole_literal(rule).into_iter().for_each(|literal| _ = self.names.literals.entry(literal).or_insert(token));
        }
        declared.for_each(|name| self.declare_bare_token(name));
        for rule in rules.values().filter(|rule| !rule.is_lexical) {
            for used in rule.body.clone().into_inner().flatten() {
                match used.as_rule() {
                    Syntax::token_name if used.as_str() != "EOF" => self.declare_bare_token(used.as_str()),
                    Syntax::literal => self.declare_literal(used.as_str(), rule.origin, any_case),
                    _ => {}
                }
            }
        }
        // A number that is no token's makes one that no parser rule can name.
        for (_, verb, argument) in rules.values().filter(|rule| rule.is_lexical).flat_map(|rule| commands(&rule.body)) {
            if verb == "type" && argument.parse::<usize>().is_ok_and(|number| number > 0) {
                self.declare_bare_token(UNNAMED_TOKEN);
            }
        }
        let token_count = self.rule_set.rules.len() - first;
        for rule in rules.values().filter(|rule| !rule.is_lexical || rule.is_fragment) {
            let (kind, names) = match rule.is_lexical {
                true => (RuleKind::Fragment, &mut self.names.lexer_rules),
                false => (RuleKind::Syntax, &mut self.names.parser_rules),
            };
            names.insert(rule.name, self.rule_set.declare(rule.name, kind, rule.origin));
        }
        token_count
    }

    /// Must come before the rules are defined, while the only lexemes are the literals of parser rules.
    fn number_tokens(&mut self, files: &[GrammarFile], rules: &IndexMap<&str, RuleSource>) {
        let declared = files.iter().filter(|file| file.is_lexer_only).flat_map(|file| &file.tokens);
        self.numbered.extend(declared.map(|name| self.names.tokens[name]));
        self.numbered.extend(self.lexemes.iter().map(|literal| literal.token));
        let (own, retyped): (Vec<_>, Vec<_>) = rules
            .values()
            .filter(|rule| rule.is_lexical && !rule.is_fragment)
            .partition(|rule| commands(&rule.body).all(|(_, verb, _)| verb != "type" && verb != "more"));
        let aliases = retyped.into_iter().filter(|rule| sole_literal(rule).is_some());
        self.numbered.extend(own.into_iter().chain(aliases).map(|rule| self.names.tokens[rule.name]));
    }

    fn declare_with(&mut self, name: &str, origin: (usize, usize), body: Expr) -> RuleId {
        let token = self.rule_set.declare(name, RuleKind::Token, origin);
        self.rule_set.rules[token.index()].body = self.rule_set.add(body);
        token
    }

    /// A token without a rule comes only from `type(...)` or the indentation layer.
    fn declare_bare_token(&mut self, name: &'a str) {
        if !self.names.tokens.contains_key(name) {
            let token = self.declare_with(name, (0, 0), Expr::Choice(Vec::new()));
            self.names.tokens.insert(name, token);
        }
    }

    fn declare_literal(&mut self, quoted: &str, origin: (usize, usize), any_case: bool) {
        let Some(text) = escapes::literal(quoted).ok().filter(|text| !self.names.literals.contains_key(text)) else {
            return;
        };
        let token = self.declare_with(quoted, origin, Expr::Literal { text: text.clone(), any_case });
        self.names.literals.insert(text, token);
        self.lexemes.push(Lexeme {
            body: self.rule_set[token].body,
            mode: 0,
            token,
            role: Role::Visible,
            mode_changes: Vec::new(),
        });
    }

    fn define(
        &mut self,
        rule: &RuleSource,
        definition: &Definition,
        embedded: &mut Embedded,
        any_case: bool,
    ) -> Result<(), Fault> {
        let (names, is_lexical, any_case) = (&self.names, rule.is_lexical, rule.any_case.unwrap_or(any_case));
        let id = if is_lexical { names.lexer_rules[rule.name] } else { names.parser_rules[rule.name] };
        let mut body =
            Body { rule_set: self.rule_set, names, predicates: &definition.predicates, embedded, is_lexical, any_case };
        let (whole, alternatives) = body.choice(rule.body.clone(), 0)?;
        let alternatives = alternatives.into_iter().zip(rule.body.clone().into_inner());
        self.rule_set.rules[id.index()].body = whole;
        if !is_lexical {
            let to_the_right = alternatives.filter(|(_, source)| is_right_associative(source)).map(|(expr, _)| expr);
            self.rule_set.rules[id.index()].right_associative = to_the_right.collect();
        } else if !rule.is_fragment {
            let mode = self.modes.get_index_of(rule.mode).unwrap_or_default() as Mode;
            let plain = |body| Lexeme { body, mode, token: id, role: Role::Visible, mode_changes: Vec::new() };
            let lexemes: Vec<Lexeme> =
                alternatives.map(|(body, source)| self.with_commands(plain(body), source)).collect::<Result<_, _>>()?;
            match lexemes.iter().all(|lexeme| lexeme.acts_as(&lexemes[0])) {
                true => self.lexemes.push(Lexeme { body: whole, ..lexemes[0].clone() }),
                false => self.lexemes.extend(lexemes),
            }
        }
        Ok(())
    }

    fn with_commands(&self, mut lexeme: Lexeme, sequence: Pair<Syntax>) -> Result<Lexeme, Fault> {
        for (command, verb, argument) in commands(&sequence) {
            let mode = || match self
                .modes
                .get_index_of(argument)
                .or(argument.parse().ok())
                .filter(|&mode| mode < self.modes.len())
            {
                Some(mode) => Ok(mode as Mode),
                None => fault(&command, format!("there is no mode `{argument}`")),
            };
            match verb.as_str() {
                "skip" => lexeme.role = Role::Hidden,
                "more" => lexeme.role = Role::Prefix,
                "channel" if matches!(argument, "0" | "DEFAULT_TOKEN_CHANNEL") => {}
                "channel" => lexeme.role = Role::Hidden,
                "type" if argument == "EOF" => lexeme.role = Role::Last,
                "type" => match (self.names.tokens.get(argument), argument.parse::<usize>()) {
                    (Some(&token), _) => lexeme.token = token,
                    (None, Ok(0)) => {}
                    (None, Ok(number)) => {
                        lexeme.token = *self.numbered.get_index(number - 1).unwrap_or(&self.names.tokens[UNNAMED_TOKEN])
                    }
                    (None, Err(_)) => return fault(&command, format!("there is no token `{argument}`")),
                },
                "mode" => lexeme.mode_changes.push(ModeChange::Set(mode()?)),
                "pushmode" => lexeme.mode_changes.push(ModeChange::Push(mode()?)),
                "popmode" => lexeme.mode_changes.push(ModeChange::Pop),
                _ => return fault(&command, format!("`{verb}` is no lexer command")),
            }
        }
        if lexeme.role == Role::Last {
            lexeme.mode_changes.clear();
        }
        Ok(lexeme)
    }
}
