//! Writes a family as text.

use std::ops::Range;

use indexmap::IndexMap;

use super::conditions::{Condition, Measure, Relation};
use super::expansion::rule_of;
use super::notation::{
    ANY_OPERATOR, AS, DEFINITION, GAP, ITSELF, NOT_THROUGH, WHOLE_INPUT, looks_like_a_set, misspelt_directive, name_at,
    opens_notation, opens_with_gap, quoted, starts_an_entry,
};
use super::{Element, Family, Fragment, Hole, Limit, SetId, Template};
use crate::syntax::Syntax;

/// A text, and where the notation in it is.
#[derive(Clone, Default)]
pub struct Printed {
    pub text: String,
    pub holes: Vec<Range<usize>>,
}

pub struct Printer<'a> {
    syntax: &'a Syntax,
    family: &'a Family,
    names: IndexMap<SetId, String>,
}

impl Printed {
    pub fn notation(&mut self, text: &str) {
        self.holes.push(self.text.len()..self.text.len() + text.len());
        self.text += text;
    }

    /// Adds a line with `entry` after `head`. Its later lines are as far to the right.
    fn line(&mut self, head: &str, entry: &Printed) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let (start, margin) = (self.text.len() + head.len(), " ".repeat(head.len()));
        let moved = |offset: usize| start + offset + entry.text[..offset].matches('\n').count() * margin.len();
        self.holes.extend(entry.holes.iter().map(|hole| moved(hole.start)..moved(hole.end)));
        self.text += &format!("{head}{}", entry.text.replace('\n', &format!("\n{margin}")));
    }
}

fn plain(text: String) -> Printed {
    Printed { text, holes: Vec::new() }
}

impl<'a> Printer<'a> {
    pub fn new(syntax: &'a Syntax, family: &'a Family) -> Self {
        let letters = (1..).flat_map(|round| {
            ('A'..='Z').map(move |letter| if round == 1 { letter.into() } else { format!("{letter}{round}") })
        });
        let (mut free, mut names) = (letters.filter(|name| syntax.rule_named(name).is_none()), IndexMap::new());
        let tops = family.fragments().map(|fragment| Element::Deep(fragment.set, None));
        let below = family
            .reached(family.roots().chain(family.stops()))
            .into_iter()
            .flat_map(|set| family.sets[set].iter().flatten().cloned());
        for element in tops.chain(below) {
            let Some(set) = element.set().filter(|&set| !family.is_plain(set)) else { continue };
            let is_recursive =
                || family.reached(family.sets[set].iter().flatten().filter_map(Element::set)).contains(&set);
            if !matches!(element, Element::Deep(..)) || family.sets[set].len() != 1 || is_recursive() {
                names.entry(set).or_insert_with(|| free.next().unwrap_or_default());
            }
        }
        for stops in family.stops() {
            names.entry(stops).or_insert_with(|| free.next().unwrap_or_default());
        }
        Self { syntax, family, names }
    }

    pub fn family(&self) -> Printed {
        let (family, grammar, mut all) = (self.family, &self.syntax.grammar, Printed::default());
        for (number, clause) in family.clauses.iter().enumerate() {
            for (index, fragment) in clause.fragments.iter().enumerate() {
                let head = if fragment.is_later && index > 0 {
                    "then: "
                } else if index > 0 {
                    "and: "
                } else if number > 0 {
                    "or: "
                } else {
                    ""
                };
                all.line(head, &self.whole(fragment.set));
                if !self.goes_without_saying(fragment) {
                    let mut names = vec![fragment.rule.map_or(WHOLE_INPUT, |rule| grammar.name(rule))];
                    names.extend(fragment.other_rules.iter().map(|&rule| grammar.name(rule)));
                    all.line("as: ", &plain(names.join(" | ")));
                }
                if fragment.at_least > 1 {
                    all.line("at least: ", &plain(fragment.at_least.to_string()));
                }
                for word in &fragment.not_after {
                    all.line("not after: ", &self.template(&vec![Element::Text(word.clone())]));
                }
                for comment in &fragment.comments {
                    all.line("", &plain(comment.to_string()));
                }
                for (word, set) in fragment.places() {
                    for member in &family.sets[set] {
                        all.line(&format!("{word}: "), &self.template(member));
                    }
                }
            }
            for condition in &clause.conditions {
                match condition {
                    Condition { left: (Measure::Words, one), relation: Relation::Unequal, right: (_, other) } => {
                        let (one, other) = (one.min(other), one.max(other));
                        all.line("differ: ", &plain(format!("<${one}> <${other}>")));
                    }
                    _ => all.line("if: ", &plain(condition.to_string())),
                }
            }
        }
        for (&set, name) in &self.names {
            let head = format!("{DEFINITION}{name} = ");
            for (index, member) in family.sets[set].iter().enumerate() {
                let more = format!("{:>1$}", "| ", head.len());
                all.line(if index == 0 { &head } else { &more }, &self.template(member));
            }
        }
        all
    }

    /// Whether a fragment has the rule that it would be taken to have.
    fn goes_without_saying(&self, fragment: &Fragment) -> bool {
        let grammar = &self.syntax.grammar;
        let mut places = grammar.all_rules().flat_map(|rule| grammar.places_in(grammar.body(rule)));
        // A start rule that no other names is the whole input. A text without holes may be long, and is not looked at.
        let is_only_whole = !self.family.is_plain(fragment.set)
            && fragment.rule.is_none()
            && places.all(|place| grammar.referent(place) != Some(grammar.start()));
        let rule = fragment.rule.or(is_only_whole.then(|| grammar.start()));
        // The rule of several forms would be that of whichever is written out first.
        rule.is_some()
            && self.family.sets[fragment.set].len() == 1
            && rule == rule_of(self.syntax, self.family, fragment.set)
    }

    /// A set where a template may stand.
    fn whole(&self, set: SetId) -> Printed {
        match &self.family.sets[set][..] {
            [only] if !self.names.contains_key(&set) => self.template(only),
            _ => self.template(&vec![Element::Set(set)]),
        }
    }

    /// A set's name, or its members if they are plain.
    fn set(&self, set: SetId) -> String {
        let words = |member: &Template| {
            let texts = member
                .iter()
                .filter_map(|element| if let Element::Text(text) = element { Some(&text[..]) } else { None });
            quoted(texts.collect::<Vec<_>>().concat().trim_ascii())
        };
        let listed = || self.family.sets[set].iter().map(words).collect::<Vec<_>>().join(" | ");
        self.names.get(&set).cloned().unwrap_or_else(listed)
    }

    pub fn hole(&self, Hole { rule, link, limit }: &Hole) -> String {
        let name = link.as_ref().map(|link| format!("${link}"));
        let name =
            name.or(rule.map(|rule| self.syntax.grammar.name(rule).to_owned())).unwrap_or(ANY_OPERATOR.to_owned());
        match limit {
            Limit::None => format!("<{name}>"),
            Limit::Except(set) => format!("<{name} except {}>", self.set(*set)),
            Limit::As(role) if *rule == Some(*role) => format!("<{name} {ITSELF}>"),
            Limit::As(rule) => format!("<{name} {AS}{}>", self.syntax.grammar.name(*rule)),
            Limit::Bounds(bounds) => format!("<{name} {bounds}>"),
            Limit::Like(like) => format!("<{name} /{}/>", like.source),
        }
    }

    pub fn element(&self, element: &Element) -> String {
        match element {
            Element::Text(text) => String::from_utf8_lossy(text).into_owned(),
            Element::Hole(hole) => self.hole(hole),
            Element::Set(set) => format!("<{}>", self.set(*set)),
            Element::Gap(None) if self.syntax.skips_spaces => GAP.to_owned(),
            Element::Gap(None) => format!("<{GAP}>"),
            Element::Gap(Some(label)) if name_at(label) == label => format!("<{GAP}{label}>"),
            Element::Gap(Some(label)) => format!("<{GAP}{}>", quoted(label.as_bytes())),
            Element::Deep(set, None) => format!("<{GAP} {} {GAP}>", self.whole(*set).text),
            Element::Deep(set, Some(stops)) => {
                format!("<{GAP} {} {NOT_THROUGH}{}>", self.whole(*set).text, self.set(*stops))
            }
            Element::Role(rule) => format!("<{AS}{}>", self.syntax.grammar.name(*rule)),
            Element::Core(None) => "<_>".to_owned(),
            Element::Core(Some(rule)) => format!("<_ {AS}{}>", self.syntax.grammar.name(*rule)),
        }
    }

    pub fn template(&self, template: &Template) -> Printed {
        let (mut printed, mut text) = (Printed::default(), Vec::new());
        for element in template {
            match element {
                Element::Text(more) => text.extend(more),
                _ => {
                    let is_gap = matches!(element, Element::Gap(_));
                    self.words(&std::mem::take(&mut text), Some(is_gap), &mut printed);
                    printed.notation(&self.element(element));
                }
            }
        }
        self.words(&text, None, &mut printed);
        printed
    }

    /// Writes words of the language, and quotes those that would be read as notation. `next_is_gap` says what follows.
    fn words(&self, text: &[u8], next_is_gap: Option<bool>, printed: &mut Printed) {
        for chunk in text.utf8_chunks() {
            let mut rest = chunk.valid();
            while let Some(c) = rest.chars().next() {
                let (after, before) = (&rest[c.len_utf8()..], printed.text.as_str());
                let is_last = after.trim().is_empty() && chunk.invalid().is_empty();
                let is_notation = match c {
                    '<' => {
                        opens_notation(self.syntax, after, looks_like_a_set)
                            || after.is_empty() && next_is_gap.is_some()
                    }
                    '.' => {
                        rest.starts_with(GAP) || after.is_empty() && next_is_gap == Some(true) || before.ends_with(GAP)
                    }
                    '>' => before.ends_with(GAP),
                    ',' => is_last && next_is_gap == Some(true) || opens_with_gap(before),
                    '|' => before.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()),
                    '\n' | '\t' => false,
                    '\r' => !after.starts_with('\n'),
                    _ => {
                        c.is_control()
                            || (before.is_empty() || before.ends_with('\n'))
                                && (starts_an_entry(rest) || misspelt_directive(rest).is_some())
                    }
                };
                let length = match c {
                    _ if rest.starts_with(GAP) => GAP.len(),
                    // A quoted bar is a word of its own, so all of `||` or `|=` is quoted.
                    '|' if is_notation => rest.find(|next| !"|=&>".contains(next)).unwrap_or(rest.len()),
                    _ => c.len_utf8(),
                };
                match c {
                    _ if is_notation => printed.text += &format!("<{}>", quoted(&rest.as_bytes()[..length])),
                    '\r' => {}
                    _ => printed.text.push(c),
                }
                rest = &rest[length..];
            }
            if !chunk.invalid().is_empty() {
                printed.text += &format!("<{}>", quoted(chunk.invalid()));
            }
        }
    }
}
