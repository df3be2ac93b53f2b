//! Reads a family from its text.

use ddset_grammar::RuleId;
use indexmap::IndexMap;

use super::bounds::{Bounds, Quantity};
use super::comments::{Comment, side_of};
use super::conditions::{Condition, Relation};
use super::expansion::rule_of;
use super::notation::{
    ANY_OPERATOR, AS, DEFINITION, GAP, ITSELF, NOT_THROUGH, WHOLE_INPUT, misspelt, misspelt_directive, name_at,
    opens_notation, opens_with_gap, starts_an_entry, unquoted,
};
use super::{Clause, Element, Family, Fragment, Hole, Like, Limit, SetId, Template};
use crate::syntax::{Syntax, lists};

/// These bound the work of checking a text, and of matching it against each node.
const MAX_ENTRIES: usize = 2000;
const MAX_FRAGMENTS: usize = 32;
const MAX_NESTING: usize = 32;
/// An instance spells each of the occurrences out.
const MAX_COUNT: usize = 100_000;

/// An offset in the text, and what is wrong there.
pub type Slip = (usize, String);

/// A family, and for each template where its text starts.
pub struct Reading {
    pub family: Family,
    pub origins: Vec<(SetId, usize, usize)>,
}

/// A line that starts something, with the lines that continue it.
struct Entry {
    head: String,
    text: String,
    /// For each line: where it starts in `text`, and in the whole.
    lines: Vec<(usize, usize)>,
}

impl Entry {
    fn offset(&self, at: usize) -> usize {
        self.lines.iter().rfind(|(start, _)| *start <= at).map_or(0, |(start, origin)| origin + at - start)
    }
}

fn entries(text: &str) -> Vec<Entry> {
    let (mut entries, mut offset, mut margin): (Vec<Entry>, _, _) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        let is_in_set = entries.last().is_some_and(|last| last.head.starts_with(DEFINITION) || last.head == "|");
        let sign = match line {
            _ if starts_an_entry(line) => line.find(if line.starts_with(DEFINITION) { '=' } else { ':' }),
            _ if is_in_set && line.trim_start().starts_with("| ") => line.find('|'),
            _ => None,
        };
        let spaces = |from: usize| line[from..].len() - line[from..].trim_start_matches(' ').len();
        match (sign, entries.last_mut()) {
            (None, Some(last)) => {
                let skipped = spaces(0).min(margin);
                last.lines.push((last.text.len(), offset + skipped));
                last.text += &line[skipped..];
            }
            _ => {
                margin = sign.map_or(0, |sign| sign + 1 + spaces(sign + 1));
                let head =
                    line[..sign.map_or(0, |sign| sign + 1)].trim().trim_end_matches([':', '=']).trim_end().to_owned();
                entries.push(Entry { head, text: line[margin..].to_owned(), lines: vec![(0, offset + margin)] });
            }
        }
        offset += line.len();
    }
    entries.retain(|entry| !entry.head.is_empty() || !entry.text.trim().is_empty());
    entries
}

struct Reader<'a> {
    syntax: &'a Syntax,
    family: Family,
    names: IndexMap<String, SetId>,
}

/// A place in the text of an entry.
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    fn name(&mut self) -> &'a str {
        let name = name_at(self.rest());
        self.at += name.len();
        name
    }

    fn slip<T>(&self, what: impl Into<String>) -> Result<T, Slip> {
        Err((self.at, what.into()))
    }

    fn close(&mut self) -> Result<(), Slip> {
        if self.take(">") { Ok(()) } else { self.slip("expected `>`") }
    }

    fn number(&mut self) -> Result<u64, Slip> {
        let number = name_at(self.rest()).parse().or_else(|_| self.slip("expected a whole number"))?;
        self.name();
        Ok(number)
    }

    /// Quoted texts with `|` between them.
    fn texts(&mut self) -> Result<Vec<Vec<u8>>, Slip> {
        let mut texts = Vec::new();
        while texts.is_empty() || self.take(" | ") || self.take("|") {
            let Some((text, length)) = unquoted(self.rest()) else {
                return self.slip("expected a text between backticks");
            };
            self.at += length;
            texts.push(text);
        }
        Ok(texts)
    }
}

impl Reader<'_> {
    fn plain_set(&mut self, texts: Vec<Vec<u8>>) -> SetId {
        self.family.add_set(texts.into_iter().map(|text| vec![Element::Text(text)]).collect())
    }

    /// Reads up to the end of the text or, at some `depth`, up to the `...` that ends that.
    fn template(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Template, Slip> {
        let mut template = Template::new();
        let start = cursor.at;
        while let Some(c) = cursor.rest().chars().next() {
            let rest = cursor.rest();
            let element = if depth > 0 && (rest.starts_with("...>") || rest.starts_with(NOT_THROUGH)) {
                return Ok(template);
            } else if cursor.take(GAP) {
                Element::Gap(None)
            } else if c == '<' && opens_notation(self.syntax, &rest[1..], |name| self.names.contains_key(name)) {
                cursor.at += 1;
                self.notation(cursor, depth)?
            } else {
                let is_for_the_eye = c == ','
                    && (opens_with_gap(&cursor.text[start..cursor.at])
                        || rest[1..].trim_start().starts_with(GAP) && !rest[1..].trim_start().starts_with("...>"));
                cursor.at += c.len_utf8();
                Element::Text(if is_for_the_eye { Vec::new() } else { c.to_string().into_bytes() })
            };
            match (template.last_mut(), element) {
                (Some(Element::Text(text)), Element::Text(more)) => text.extend(more),
                (_, element) => template.push(element),
            }
        }
        if depth > 0 { cursor.slip("expected `...>`") } else { Ok(template) }
    }

    /// Reads what follows a `<`.
    fn notation(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Element, Slip> {
        let element = if cursor.take("... ") {
            if depth >= MAX_NESTING {
                return cursor.slip(format!("this nests deeper than the limit of {MAX_NESTING} levels"));
            }
            let inner = trimmed(self.template(cursor, depth + 1)?);
            Element::Deep(self.set_of(inner), self.stops(cursor)?)
        } else if cursor.take(GAP) {
            Element::Gap(self.label(cursor)?)
        } else if cursor.take("_>") {
            return Ok(Element::Core(None));
        } else if cursor.take(&format!("_ {AS}")) {
            Element::Core(Some(self.rule(cursor)?))
        } else if cursor.take(AS) {
            Element::Role(self.rule(cursor)?)
        } else if cursor.rest().starts_with('`') {
            let mut texts = cursor.texts()?;
            if texts.len() == 1 { Element::Text(texts.remove(0)) } else { Element::Set(self.plain_set(texts)) }
        } else if cursor.take(ANY_OPERATOR) {
            Element::Hole(Hole { rule: None, link: None, limit: self.limit(cursor)? })
        } else if let Some(&set) = self.names.get(name_at(cursor.rest())) {
            cursor.name();
            Element::Set(set)
        } else {
            Element::Hole(self.hole(cursor)?)
        };
        cursor.close()?;
        Ok(element)
    }

    /// Reads the end of a depth, up to its `>`.
    fn stops(&self, cursor: &mut Cursor) -> Result<Option<SetId>, Slip> {
        if !cursor.take(NOT_THROUGH) {
            cursor.take(GAP);
            return Ok(None);
        }
        let Some(&set) = self.names.get(name_at(cursor.rest())) else {
            return cursor.slip("expected the name of a set, which a line `where A = ...` gives");
        };
        cursor.name();
        Ok(Some(set))
    }

    fn label(&self, cursor: &mut Cursor) -> Result<Option<String>, Slip> {
        let (start, grammar) = (cursor.at, &self.syntax.grammar);
        let label = match cursor.rest().starts_with('`') {
            true => String::from_utf8_lossy(&cursor.texts()?[0]).into_owned(),
            false => cursor.name().to_owned(),
        };
        let mut places = grammar.all_rules().flat_map(|rule| grammar.places_in(grammar.body(rule)));
        if label.is_empty()
            || places.any(|list| grammar.repetition(list).is_some() && lists::has_label(self.syntax, list, &label))
        {
            return Ok(Some(label).filter(|label| !label.is_empty()));
        }
        Err((start, format!("the grammar has no list of `{label}`")))
    }

    fn hole(&mut self, cursor: &mut Cursor) -> Result<Hole, Slip> {
        let (start, is_link) = (cursor.at, cursor.take("$"));
        let name = cursor.name();
        // A link is called by its rule and a number.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let mut lengths = if is_link { stem..=name.len() } else { name.len()..=name.len() };
        let rule = lengths.find_map(|length| self.syntax.rule_named(&name[..length]));
        if let Some(close) =
            misspelt(self.syntax, &name[..if is_link { stem } else { name.len() }]).filter(|_| rule.is_none())
        {
            return Err((start, format!("the grammar has no rule `{name}`; the closest is `{close}`")));
        }
        let limit = match rule.filter(|_| cursor.take(&format!(" {ITSELF}"))) {
            Some(own) => Limit::As(own),
            None => self.limit(cursor)?,
        };
        Ok(Hole { rule, link: is_link.then(|| name.to_owned()), limit })
    }

    fn rule(&self, cursor: &mut Cursor) -> Result<RuleId, Slip> {
        let (start, name) = (cursor.at, cursor.name());
        self.syntax.rule_named(name).ok_or_else(|| (start, format!("the grammar has no rule `{name}`")))
    }

    fn limit(&mut self, cursor: &mut Cursor) -> Result<Limit, Slip> {
        if !cursor.take(" ") {
            return Ok(Limit::None);
        }
        if cursor.take("except ") {
            let Some(&set) = self.names.get(name_at(cursor.rest())) else {
                let texts = cursor.texts()?;
                return Ok(Limit::Except(self.plain_set(texts)));
            };
            cursor.name();
            return Ok(Limit::Except(set));
        }
        if cursor.take(AS) {
            return Ok(Limit::As(self.rule(cursor)?));
        }
        if cursor.take("/") {
            let Some((source, _)) = cursor.rest().split_once("/>") else {
                return cursor.slip("expected `/>` after this");
            };
            let like = Like::new(source)
                .or_else(|error| cursor.slip(format!("cannot use the regular expression: {error}")))?;
            cursor.at += source.len() + 1;
            return Ok(Limit::Like(like));
        }
        let of = if cursor.take("of length ") { Quantity::Length } else { Quantity::Value };
        let (least, most) = if cursor.take("≥ ") || cursor.take(">= ") {
            (cursor.number()?, None)
        } else if cursor.take("≤ ") || cursor.take("<= ") {
            (0, Some(cursor.number()?))
        } else {
            let least = cursor.number()?;
            (least, Some(if cursor.take(" to ") { cursor.number()? } else { least }))
        };
        if most.is_some_and(|most| most < least) {
            return cursor.slip("the range is empty");
        }
        Ok(Limit::Bounds(Bounds { of, least, most }))
    }

    fn set_of(&mut self, template: Template) -> SetId {
        match template[..] {
            [Element::Set(set)] => set,
            _ => self.family.add_set(vec![template]),
        }
    }

    fn entry(&mut self, entry: &Entry) -> Result<Template, Slip> {
        let template = self.template(&mut Cursor { text: &entry.text, at: 0 }, 0);
        let template = trimmed(template.map_err(|(at, what)| (entry.offset(at), what))?);
        if template.is_empty() { Err((entry.offset(0), "expected a template".to_owned())) } else { Ok(template) }
    }
}

fn trimmed(mut template: Template) -> Template {
    if let Some(Element::Text(text)) = template.first_mut() {
        *text = text.trim_ascii_start().to_vec();
    }
    if let Some(Element::Text(text)) = template.last_mut() {
        *text = text.trim_ascii_end().to_vec();
    }
    template.retain(|element| *element != Element::Text(Vec::new()));
    template
}

/// Reads a line `differ:` or `if:` of a clause.
fn condition(entry: &Entry, family: &Family, clause: usize) -> Result<Condition<String>, Slip> {
    let slip = |what: String| Err((entry.offset(0), what));
    let condition = if entry.head == "differ" {
        let link = |word: &str| Some(word.strip_prefix("<$")?.strip_suffix('>')?.to_owned());
        let links: Option<Vec<String>> = entry.text.split_whitespace().map(link).collect();
        let Some(Ok([one, other])) = links.map(<[String; 2]>::try_from) else {
            return slip("expected two links of the pattern, as in `<$name1> <$name2>`".to_owned());
        };
        Condition::on_words(one, Relation::Unequal, other)
    } else {
        let Some(condition) = Condition::read(&entry.text) else {
            return slip(
                "expected a condition on two links, such as `value of <$number1> < length of <$text2>`".to_owned(),
            );
        };
        condition
    };
    let sets = family.reached(family.clauses[clause].fragments.iter().map(|fragment| fragment.set));
    for name in condition.links() {
        let is_it = |element: &Element| matches!(element, Element::Hole(hole) if hole.link.as_ref() == Some(name));
        if !sets.iter().flat_map(|&set| family.sets[set].iter().flatten()).any(is_it) {
            return slip(format!("expected two links of the clause, which has no `<${name}>`"));
        }
    }
    Ok(condition)
}

pub fn read(syntax: &Syntax, text: &str) -> Result<Reading, Slip> {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if let Some(word) = misspelt_directive(line) {
            return Err((offset, format!("write `{word}:` in small letters with plain spaces, or quote it as text")));
        }
        offset += line.len();
    }
    let (entries, mut origins) = (entries(text), Vec::new());
    if let Some(entry) = entries.get(MAX_ENTRIES) {
        return Err((entry.offset(0), format!("the pattern has more than the limit of {MAX_ENTRIES} templates")));
    }
    let mut reader = Reader { syntax, family: Family::default(), names: IndexMap::new() };
    for entry in &entries {
        let Some(name) = entry.head.strip_prefix(DEFINITION) else { continue };
        let set = reader.family.add_set(Vec::new());
        if syntax.rule_named(name).is_some() || reader.names.insert(name.to_owned(), set).is_some() {
            return Err((entry.offset(0), format!("the name `{name}` is taken")));
        }
    }
    // The fragments whose rule is still to be found, and the lines on links.
    let (mut open, mut conditions, mut defined) = (Vec::new(), Vec::new(), 0);
    for entry in &entries {
        let slip = |what: &str| Err((entry.offset(0), what.to_owned()));
        let clauses = reader.family.clauses.len();
        let last = reader.family.clauses.last().and_then(|clause| clause.fragments.last()).cloned();
        let set = match (entry.head.as_str(), last) {
            ("" | "or" | "and" | "then", _) => {
                let template = reader.entry(entry)?;
                let set = reader.set_of(template);
                let fragment = Fragment { is_later: entry.head == "then", ..reader.family.fragment(set, None) };
                if !matches!(entry.head.as_str(), "and" | "then") || clauses == 0 {
                    reader.family.clauses.push(Clause::default());
                }
                let clause = reader.family.clauses.len() - 1;
                let fragments = &mut reader.family.clauses[clause].fragments;
                if fragments.len() >= MAX_FRAGMENTS {
                    return slip(&format!("the clause has more than the limit of {MAX_FRAGMENTS} fragments"));
                }
                open.push((clause, fragments.len(), entry.offset(0)));
                fragments.push(fragment);
                origins.push((set, 0, entry.offset(0)));
                continue;
            }
            (head, _) if head.starts_with(DEFINITION) || head == "|" => {
                defined = reader.names.get(&head[DEFINITION.len().min(head.len())..]).copied().unwrap_or(defined);
                defined
            }
            (_, None) => return slip("this line is about a fragment, so one must come first"),
            ("differ" | "if", _) => {
                conditions.push((clauses - 1, entry));
                continue;
            }
            (head, _) if side_of(head).is_some() => {
                let comment = Comment::read(head, entry.text.trim()).map_err(|what| (entry.offset(0), what))?;
                if let Some(fragment) = reader.family.clauses[clauses - 1].fragments.last_mut() {
                    fragment.comments.push(comment);
                }
                continue;
            }
            ("not after", _) => {
                let template = reader.entry(entry)?;
                let ([Element::Text(word)], Some(fragment)) =
                    (&template[..], reader.family.clauses[clauses - 1].fragments.last_mut())
                else {
                    return slip("expected one word");
                };
                fragment.not_after.push(word.clone());
                continue;
            }
            ("at least", _) => {
                let count = entry.text.trim().parse().ok().filter(|count| (1..=MAX_COUNT).contains(count));
                let (Some(count), Some(fragment)) = (count, reader.family.clauses[clauses - 1].fragments.last_mut())
                else {
                    return slip(&format!("expected a whole number from 1 to {MAX_COUNT}"));
                };
                fragment.at_least = count;
                continue;
            }
            ("as", _) => {
                let (name, Some((clause, index, _))) = (
                    entry.text.trim(),
                    open.pop_if(|(clause, index, _)| {
                        (*clause + 1, *index + 1) == (clauses, reader.family.clauses[clauses - 1].fragments.len())
                    }),
                ) else {
                    return slip("the fragment has a rule already");
                };
                if name != WHOLE_INPUT {
                    let rules: Option<Vec<_>> = name.split('|').map(|name| syntax.rule_named(name.trim())).collect();
                    let Some([rule, others @ ..]) = rules.as_deref() else {
                        return slip(&format!("expected a rule of the grammar, or `{WHOLE_INPUT}`"));
                    };
                    let fragment = &mut reader.family.clauses[clause].fragments[index];
                    (fragment.rule, fragment.other_rules) = (Some(*rule), others.to_vec());
                }
                continue;
            }
            (head, Some(fragment)) => {
                fragment.places().into_iter().find(|(word, _)| *word == head).map_or(fragment.not, |(_, set)| set)
            }
        };
        let template = reader.entry(entry)?;
        origins.push((set, reader.family.sets[set].len(), entry.offset(0)));
        reader.family.sets[set].push(template);
    }
    let mut family = reader.family;
    for (clause, entry) in conditions {
        let condition = condition(entry, &family, clause)?;
        family.clauses[clause].conditions.push(condition);
    }
    for (clause, index, offset) in open {
        let rule = rule_of(syntax, &family, family.clauses[clause].fragments[index].set);
        let no_rule = || {
            (
                offset,
                "no rule of the grammar has a text like this; if one should, or if it is very long, name it with `as:`"
                    .to_owned(),
            )
        };
        family.clauses[clause].fragments[index].rule = Some(rule.ok_or_else(no_rule)?);
    }
    Ok(Reading { family, origins })
}
