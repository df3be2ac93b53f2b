//! Reads the notation of selectors.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
use regex::bytes::RegexBuilder;

use self::notation::{Notation, Rule as Syntax};
use super::{Atom, Condition, Relation, Selector, Step};
use crate::limits::{MAX_SELECTOR_BYTES, MAX_SELECTOR_NESTING, MAX_SELECTOR_REGEX_BYTES};
use crate::rule_set::{RuleId, RuleSet};
use crate::slip::Slip;

mod notation {
    #[derive(pest_derive::Parser)]
    #[grammar = "selector/syntax.pest"]
    pub(super) struct Notation;
}

/// An offset in the selector, and what is wrong there.
type Fault = (usize, String);

/// Reads selectors for one grammar of a language.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub(crate) rule_set: &'a RuleSet,
    pub(crate) part: usize,
    /// Whether a text in quotes matches in any letter case.
    pub(crate) any_case: bool,
}

fn fault<T>(at: &Pair<Syntax>, message: impl Into<String>) -> Result<T, Fault> {
    Err((at.as_span().start(), message.into()))
}

impl Reader<'_> {
    pub(crate) fn rule(&self, name: &str) -> Result<RuleId, String> {
        self.rule_set.named(self.part, name).map_err(|why| format!("the grammar {why}"))
    }

    /// One selector for all that any of `sources` selects.
    pub(crate) fn read(&self, sources: &[String]) -> Result<Selector, Slip> {
        let one = |source: &String| self.whole(source).map_err(|(offset, why)| Slip::new(source, offset, why));
        Ok(Selector::any_of(sources.iter().map(one).collect::<Result<Vec<_>, _>>()?))
    }

    fn whole(&self, source: &str) -> Result<Selector, Fault> {
        if source.len() > MAX_SELECTOR_BYTES {
            return Err((0, format!("the selector is longer than the limit of {MAX_SELECTOR_BYTES} bytes: split it")));
        }
        let whole = Notation::parse(Syntax::whole, source).map_err(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            (offset, "a selector is made of steps such as `rule`, `#label` or `'text'`, joined by `>`".to_owned())
        })?;
        let choice = whole.flatten().find(|part| part.as_rule() == Syntax::choice);
        choice.map_or(Ok(Selector::default()), |choice| self.choice(choice, 0))
    }

    fn choice(&self, choice: Pair<Syntax>, depth: usize) -> Result<Selector, Fault> {
        if depth > MAX_SELECTOR_NESTING {
            return fault(&choice, format!("the selector nests more than {MAX_SELECTOR_NESTING} levels deep"));
        }
        let path = |path: Pair<Syntax>| path.into_inner().map(|step| self.step(step, depth)).collect();
        Ok(Selector(choice.into_inner().map(path).collect::<Result<_, _>>()?))
    }

    fn step(&self, source: Pair<Syntax>, depth: usize) -> Result<Step, Fault> {
        let mut step = Step { atom: Atom::Any, conditions: Vec::new(), is_optional: false, repeats: false };
        for part in source.into_inner() {
            let text = part.as_str();
            let inside = || &text[1..text.len() - 1];
            match part.as_rule() {
                Syntax::name => step.atom = Atom::Rule(self.rule(text).or_else(|why| fault(&part, why))?),
                Syntax::label => step.atom = self.label(&part)?,
                Syntax::literal => {
                    step.atom = Atom::Text { text: inside().replace("''", "'"), any_case: self.any_case }
                }
                Syntax::regex => {
                    let mut builder = RegexBuilder::new(&format!("^(?:{})$", inside()));
                    let regex = builder.size_limit(MAX_SELECTOR_REGEX_BYTES).build();
                    step.atom = Atom::Regex(regex.or_else(|error| fault(&part, error.to_string()))?);
                }
                Syntax::choice => step.atom = Atom::Group(self.choice(part, depth + 1)?),
                Syntax::condition => step.conditions.push(self.condition(part, depth)?),
                Syntax::repeat => (step.is_optional, step.repeats) = (text != "+", text != "?"),
                _ => {}
            }
        }
        Ok(step)
    }

    fn label(&self, source: &Pair<Syntax>) -> Result<Atom, Fault> {
        let (name, exprs) = (&source.as_str()[1..], &self.rule_set.parts[self.part].exprs);
        let labels = self.rule_set.labels.iter().filter(|label| label.name == name && exprs.contains(&label.place.0));
        if labels.clone().next().is_none() {
            return fault(source, format!("the grammar has no label `{name}`"));
        }
        let places = |of_alternatives: bool| {
            let labels = labels.clone().filter(|label| label.is_alternative == of_alternatives);
            labels.flat_map(|label| self.rule_set.walk(label.place)).collect()
        };
        Ok(Atom::Label { elements: places(false), alternatives: places(true) })
    }

    fn condition(&self, source: Pair<Syntax>, depth: usize) -> Result<Condition, Fault> {
        let mut parts = source.clone().into_inner();
        let (name, argument) = (parts.next().map_or("", |name| name.as_str()), parts.next());
        let number = argument.as_ref().and_then(|argument| argument.as_str().parse().ok());
        let relation = match (name, number) {
            ("nth", Some(position)) => return Ok(Condition::Nth(position)),
            ("first", _) if argument.is_none() => return Ok(Condition::Nth(1)),
            ("last", _) if argument.is_none() => return Ok(Condition::Last),
            ("even", _) if argument.is_none() => return Ok(Condition::Even),
            ("is", None) => Some(Relation::Is),
            ("not", None) => Some(Relation::Not),
            ("has", None) => Some(Relation::Has),
            ("in", None) => Some(Relation::In),
            ("after", None) => Some(Relation::After),
            ("before", None) => Some(Relation::Before),
            ("past", None) => Some(Relation::Past),
            _ => None,
        };
        match relation.zip(argument) {
            Some((relation, argument)) => Ok(Condition::Related(relation, self.choice(argument, depth + 1)?)),
            None => fault(
                &source,
                "the conditions are `:first`, `:last`, `:even`, `:nth(NUMBER)`, and with a selector in parentheses \
                 `:is`, `:not`, `:has`, `:in`, `:after`, `:before` and `:past`",
            ),
        }
    }
}
