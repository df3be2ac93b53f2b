//! Lowers the body of one ANTLR rule.

use indexmap::IndexMap;
use pest::iterators::Pair;
use rustc_hash::FxHashMap;

use super::escapes;
use super::read::{Syntax, options};
use crate::charset::CharSet;
use crate::limits::{MAX_RULE_NESTING, MAX_RULES};
use crate::predicate::Predicate;
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleSet};

/// An offset in the rule's file, and what is wrong there.
pub(super) type Fault = (usize, String);

/// What the names and literals in rules refer to.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) parser_rules: FxHashMap<&'a str, RuleId>,
    pub(super) tokens: FxHashMap<&'a str, RuleId>,
    pub(super) lexer_rules: FxHashMap<&'a str, RuleId>,
    pub(super) literals: FxHashMap<String, RuleId>,
}

/// The embedded code that was met.
#[derive(Default)]
pub(crate) struct Embedded {
    pub(crate) actions: usize,
    pub(crate) parser_predicates: usize,
    pub(crate) lexer_predicates: usize,
}

pub(super) struct Body<'a> {
    pub(super) rule_set: &'a mut RuleSet,
    pub(super) names: &'a Names<'a>,
    pub(super) predicates: &'a IndexMap<String, Predicate>,
    pub(super) embedded: &'a mut Embedded,
    pub(super) is_lexical: bool,
    pub(super) any_case: bool,
}

pub(super) fn fault<T>(at: &Pair<Syntax>, message: impl Into<String>) -> Result<T, Fault> {
    Err((at.as_span().start(), message.into()))
}

pub(super) fn is_right_associative(sequence: &Pair<Syntax>) -> bool {
    let list = sequence.clone().into_inner().find(|part| part.as_rule() == Syntax::element_options);
    list.is_some_and(|list| options(list).any(|option| option == ("assoc", "right")))
}

fn label_of<'a>(source: &Pair<'a, Syntax>) -> Option<&'a str> {
    source.clone().into_inner().find(|part| part.as_rule() == Syntax::label).map(|label| label.as_str())
}

impl Body<'_> {
    /// The whole choice, and each of its alternatives.
    pub(super) fn choice(&mut self, choice: Pair<Syntax>, depth: usize) -> Result<(ExprId, Vec<ExprId>), Fault> {
        if depth > MAX_RULE_NESTING {
            return fault(&choice, format!("the rule nests more than {MAX_RULE_NESTING} levels deep: split it"));
        }
        if choice.clone().into_inner().len() > MAX_RULES {
            return fault(&choice, format!("the choice has more than the limit of {MAX_RULES} alternatives"));
        }
        let alternatives: Vec<ExprId> =
            choice.into_inner().map(|sequence| self.sequence(sequence, depth)).collect::<Result<_, _>>()?;
        let whole =
            if let [only] = alternatives[..] { only } else { self.rule_set.add(Expr::Choice(alternatives.clone())) };
        Ok((whole, alternatives))
    }

    fn sequence(&mut self, sequence: Pair<Syntax>, depth: usize) -> Result<ExprId, Fault> {
        self.rule_set.check_size().or_else(|why| fault(&sequence, why))?;
        let (label, mut elements) = (label_of(&sequence), Vec::new());
        for element in
            sequence.into_inner().filter(|part| matches!(part.as_rule(), Syntax::element | Syntax::lexer_element))
        {
            elements.extend(self.element(element, depth)?);
        }
        // A group that is a whole alternative keeps a level of its own, so that it is never taken for an operator.
        let lowered = match elements[..] {
            [only] if depth > 0 || !matches!(self.rule_set[only], Expr::Choice(_) | Expr::Seq(_)) => only,
            _ => self.rule_set.add(Expr::Seq(elements)),
        };
        label.into_iter().for_each(|label| self.rule_set.label(lowered, label, true));
        Ok(lowered)
    }

    fn element(&mut self, element: Pair<Syntax>, depth: usize) -> Result<Option<ExprId>, Fault> {
        self.rule_set.check_size().or_else(|why| fault(&element, why))?;
        let (label, mut lowered) = (label_of(&element), None);
        for part in element.into_inner() {
            let expr = match part.as_rule() {
                Syntax::action => {
                    self.embedded.actions += 1;
                    continue;
                }
                Syntax::label | Syntax::arguments | Syntax::element_options | Syntax::options => continue,
                Syntax::choice | Syntax::lexer_choice => {
                    lowered = Some(self.choice(part, depth + 1)?.0);
                    continue;
                }
                Syntax::suffix => {
                    let Some(body) = lowered else { continue };
                    let marks = part.as_str().trim();
                    let (min, max) = (u32::from(marks.starts_with('+')), marks.starts_with('?').then_some(1));
                    Expr::Repeat { body, min, max, greedy: !marks[1..].ends_with('?'), counted: false }
                }
                Syntax::predicate => self.predicate(part.as_str()),
                _ if self.is_lexical => self.lexer_atom(&part)?,
                _ => self.parser_atom(&part)?,
            };
            lowered = Some(self.rule_set.add(expr));
        }
        lowered.zip(label).into_iter().for_each(|(lowered, label)| self.rule_set.label(lowered, label, false));
        Ok(lowered)
    }

    fn predicate(&mut self, source: &str) -> Expr {
        let code = source.trim_end_matches('?').trim();
        let known =
            self.predicates.get_full(code[1..code.len() - 1].trim()).map(|(index, _, meaning)| meaning.guard(index));
        let count =
            if self.is_lexical { &mut self.embedded.lexer_predicates } else { &mut self.embedded.parser_predicates };
        *count += usize::from(known.is_none());
        Expr::Guard(known.unwrap_or(if self.is_lexical { Guard::Unknown } else { Guard::Assumed }))
    }

    fn parser_atom(&self, atom: &Pair<Syntax>) -> Result<Expr, Fault> {
        let name = atom.as_str();
        let found = match atom.as_rule() {
            Syntax::token_name if name == "EOF" => return Ok(Expr::End),
            Syntax::any => return Ok(Expr::AnyTokenBut(Vec::new())),
            Syntax::not => {
                let members = atom.clone().into_inner().flatten().filter_map(|member| match member.as_rule() {
                    Syntax::token_name | Syntax::literal => self
                        .parser_atom(&member)
                        .map(|expr| if let Expr::Rule(token) = expr { Some(token) } else { None })
                        .transpose(),
                    Syntax::rule_name | Syntax::suffix | Syntax::not => {
                        Some(fault(&member, "only tokens can be negated"))
                    }
                    _ => None,
                });
                return Ok(Expr::AnyTokenBut(members.collect::<Result<_, _>>()?));
            }
            Syntax::literal => self.names.literals.get(&escapes::literal(name).or_else(|why| fault(atom, why))?),
            Syntax::token_name => self.names.tokens.get(name),
            _ => self.names.parser_rules.get(name),
        };
        found.map_or_else(
            || fault(atom, format!("the rule `{name}` is not defined; is a grammar file missing?")),
            |&rule| Ok(Expr::Rule(rule)),
        )
    }

    fn lexer_atom(&self, atom: &Pair<Syntax>) -> Result<Expr, Fault> {
        let name = atom.as_str();
        match atom.as_rule() {
            Syntax::name if name == "EOF" => Ok(Expr::End),
            Syntax::name => match self.names.lexer_rules.get(name) {
                Some(&rule) => Ok(Expr::Rule(rule)),
                None => fault(atom, format!("there is no lexer rule `{name}`")),
            },
            Syntax::literal => Ok(Expr::Literal {
                text: escapes::literal(name).or_else(|why| fault(atom, why))?,
                any_case: self.any_case,
            }),
            _ => Ok(Expr::Class(self.class(atom, 0)?)),
        }
    }

    fn class(&self, atom: &Pair<Syntax>, depth: usize) -> Result<CharSet, Fault> {
        let code = |literal: Pair<Syntax>| match escapes::codes(literal.as_str()).as_deref() {
            Ok(&[code]) => Ok(code),
            Ok(_) => fault(&literal, "a set or a range takes single characters"),
            Err(why) => fault(&literal, why),
        };
        let parts = || {
            atom.clone().into_inner().filter(|part| !matches!(part.as_rule(), Syntax::label | Syntax::element_options))
        };
        let members =
            || parts().try_fold(CharSet::of([]), |all, part| Ok::<_, Fault>(all.union(&self.class(&part, depth + 1)?)));
        let set = match atom.as_rule() {
            _ if depth > MAX_RULE_NESTING => return fault(atom, "the set nests too deeply"),
            Syntax::any => return Ok(CharSet::any()),
            Syntax::lexer_not => return Ok(members()?.negated()),
            Syntax::lexer_choice => return members(),
            Syntax::lexer_sequence | Syntax::lexer_element if parts().count() == 1 => return members(),
            Syntax::set => escapes::set(atom.as_str()).or_else(|why| fault(atom, why))?,
            Syntax::literal => CharSet::of([code(atom.clone()).map(|code| escapes::between(code, code))?]),
            Syntax::range => {
                let ends: Vec<u32> = parts().map(code).collect::<Result<_, _>>()?;
                CharSet::of([escapes::between(ends[0], ends[1])])
            }
            _ => return fault(atom, "only characters, ranges and sets can be negated"),
        };
        Ok(if self.any_case { set.in_any_case() } else { set })
    }
}
