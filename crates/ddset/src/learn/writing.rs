//! Turns clauses into the templates of the notation.

use ddset_pattern::syntax::lists;
use ddset_pattern::syntax::writing::margin;
use ddset_pattern::template::conditions::{Condition, Measure, Relation};
use ddset_pattern::template::{self, Element, Family, Hole, Like, Limit, SetId, Template};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::clause::Clause;
use super::expressions::escaped;
use super::term::{Depth, Identity, Kind, Link, Parent, Term, is_full};
use crate::examples::{Examples, Label};

/// The plainest text may match more than its clauses do. Each of these says more exactly what one term is. The longest
/// come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// The gap with this index names its list.
    Gap(Identity, usize),
    /// No other rule may stand in for a hole's.
    Itself(Identity),
    /// A template, or the place of a fragment, names the rule that it is read as.
    Role(Identity),
}

struct Writer<'a> {
    examples: &'a Examples,
    family: Family,
    /// The names of the present clause's links.
    names: FxHashMap<Link, String>,
    link_count: usize,
    is_wanted: &'a mut dyn FnMut(Detail) -> bool,
    /// The sets that have been written, by the keys of their terms.
    sets: FxHashMap<(u64, bool), SetId>,
}

/// One template in the making.
#[derive(Default)]
struct Line {
    template: Template,
    /// The lists that have a place since the last word: their labels, and whether an item may stand there.
    gaps: Vec<(String, bool)>,
    /// Those name their lists.
    names_gaps: bool,
    /// How far to the right the first word stood.
    margin: usize,
    /// What stands for [`Kind::Core`], if not `<_>`.
    core: Option<SetId>,
}

impl Line {
    /// One gap stands for all lists at a place, unless one of them must stay as it is.
    fn end_gaps(&mut self) {
        let mut gaps = std::mem::take(&mut self.gaps);
        gaps.dedup();
        if !std::mem::take(&mut self.names_gaps) && gaps.iter().all(|(_, is_open)| *is_open) {
            self.template.extend(gaps.first().map(|_| Element::Gap(None)));
        } else {
            let open = gaps.into_iter().filter(|(_, is_open)| *is_open);
            self.template.extend(open.map(|(label, _)| Element::Gap(Some(label))));
        }
    }

    fn push(&mut self, element: Element) {
        self.end_gaps();
        self.template.push(element);
    }
}

/// It has each detail that `is_wanted` holds for.
pub(super) fn family(examples: &Examples, clauses: &[Clause], is_wanted: &mut dyn FnMut(Detail) -> bool) -> Family {
    let (family, names, sets) = Default::default();
    let mut writer = Writer { examples, family, names, link_count: 0, sets, is_wanted };
    for clause in clauses.iter().flat_map(Clause::split) {
        writer.clause(&clause);
    }
    writer.family.space_out(&examples.syntax);
    writer.family
}

impl Writer<'_> {
    fn clause(&mut self, clause: &Clause) {
        let conditions = self.name_links(clause);
        let mut written = template::Clause { fragments: Vec::new(), conditions };
        for fragment in &clause.fragments {
            let set = self.set_of(&self.by_its_rule(&fragment.term));
            // A text without words can only be found as the whole input.
            let (example, node) = fragment.term.model;
            let is_whole = fragment.is_whole
                || self.examples.subtree(&self.examples.all[example], node).word_count == 0 && node == 0;
            let rules: IndexSet<_> = fragment.term.alternatives().iter().filter_map(|term| term.label.rule()).collect();
            let mut new = self.family.fragment(set, rules.first().copied().filter(|_| !is_whole));
            new.other_rules.extend(rules.into_iter().skip(1).filter(|_| !is_whole));
            (new.is_later, new.at_least) = (fragment.is_later, fragment.at_least);
            new.not_after.clone_from(&fragment.not_after);
            new.comments.clone_from(&fragment.comments);
            self.family.sets[new.not_in] = self.parents(&fragment.not_in, None);
            self.family.sets[new.not_inside] = self.parents(&fragment.not_inside, None);
            written.fragments.push(new);
        }
        self.family.clauses.push(written);
    }

    /// Gives holes with the same words one name where the notation can. Returns the conditions that are left to say.
    fn name_links(&mut self, clause: &Clause) -> Vec<Condition<String>> {
        let linked = clause.linked();
        let rule_of =
            |link: Link| linked.iter().find(|term| term.link == Some(link)).and_then(|term| term.label.rule());
        let is_placed =
            |link: &Link| clause.conditions.iter().any(|other| other.is_on_places() && other.links().contains(&link));
        let mut first_of: FxHashMap<Link, Link> =
            linked.iter().filter_map(|term| term.link).map(|link| (link, link)).collect();
        let mut left = Vec::new();
        for condition in &clause.conditions {
            let [one, other] = condition.links();
            let is_equality = (condition.left.0, condition.relation) == (Measure::Words, Relation::Equal);
            let implies_it = |stronger: &Condition<Link>| {
                stronger.relation == Relation::SameName
                    && stronger.links().iter().all(|link| condition.links().contains(link))
            };
            if is_equality && rule_of(*one) == rule_of(*other) && !is_placed(one) && !is_placed(other) {
                let (kept, lost) = (first_of[one], first_of[other]);
                first_of.values_mut().filter(|first| **first == lost).for_each(|first| *first = kept);
            } else if !(is_equality && clause.conditions.iter().any(implies_it)) {
                left.push(condition);
            }
        }
        let mut by_first: FxHashMap<Link, String> = FxHashMap::default();
        self.names.clear();
        for link in linked.iter().filter_map(|term| term.link) {
            let name = by_first.entry(first_of[&link]).or_insert_with(|| {
                self.link_count += 1;
                let rule = rule_of(link).map_or("X", |rule| self.examples.syntax.grammar.name(rule));
                format!("{rule}{}", self.link_count)
            });
            self.names.insert(link, name.clone());
        }
        left.into_iter().map(|condition| condition.map(|link| self.names[link].clone())).collect()
    }

    fn parents(&mut self, parents: &[Parent], core: Option<SetId>) -> Vec<Template> {
        Parent::forms(parents).iter().map(|form| self.template(form, core)).collect()
    }

    fn members(&mut self, term: &Term) -> Vec<Template> {
        term.alternatives().iter().map(|alternative| self.template(alternative, None)).collect()
    }

    fn set_of(&mut self, term: &Term) -> SetId {
        if let Some(&known) = self.sets.get(&(term.key, false)).filter(|_| !term.is_traced) {
            return known;
        }
        // Alternatives of different rules may have one template.
        let members = self.members(term).into_iter().collect::<IndexSet<_>>().into_iter().collect();
        let set = self.family.add_set(members);
        if !term.is_traced && matches!(term.kind, Kind::OneOf) {
            self.sets.insert((term.key, false), set);
        }
        set
    }

    /// The set that has the part of a [`Kind::Deep`], and each of its wrappers around the set itself.
    fn wrapped(&mut self, term: &Term, wrappers: &[Parent]) -> SetId {
        if let Some(&known) = self.sets.get(&(term.key, true)).filter(|_| !term.is_traced) {
            return known;
        }
        let set = self.family.add_set(Vec::new());
        self.family.sets[set] = [self.members(&term.parts[0]), self.parents(wrappers, Some(set))].concat();
        if !term.is_traced {
            self.sets.insert((term.key, true), set);
        }
        set
    }

    fn template(&mut self, term: &Term, core: Option<SetId>) -> Template {
        let parsed = &self.examples.all[term.model.0].parsed;
        let start = parsed.bytes_of(parsed.words_of(self.examples.all[term.model.0].nodes[term.model.1].id)).start;
        let mut line = Line { margin: margin(&parsed.text()[..start]).len(), core, ..Line::default() };
        self.write(term, &mut line);
        line.end_gaps();
        if let (Kind::Shape, Label::Rule(role)) = (&term.kind, term.label)
            && (self.is_wanted)(Detail::Role(term.identity()))
        {
            match &mut line.template[..] {
                [Element::Hole(hole)] if hole.limit.takes_any_text() => hole.limit = Limit::As(role),
                _ => line.template.push(Element::Role(role)),
            }
        }
        line.template
    }

    /// What stood before a term's model. A line break stays only where it is a token.
    fn layout(&self, term: &Term, line: &Line) -> Vec<u8> {
        let example = &self.examples.all[term.model.0];
        let (parsed, words) = (&example.parsed, example.parsed.words_of(example.nodes[term.model.1].id));
        // The blanks at the start of a word are no layout.
        let own = parsed.tree.span(example.nodes[term.model.1].id).start;
        let after_last = parsed.bytes_of(words.start..words.start).start;
        let between = after_last..own.max(after_last);
        let breaks_line = |&leaf: &_| parsed.tree.text_of(leaf).contains(&b'\n');
        if line.template.is_empty() || between.is_empty() {
            Vec::new()
        } else if parsed.tree.leaves_in(between.clone()).iter().any(breaks_line) {
            let indentation = margin(&parsed.text()[..between.end]).len().saturating_sub(line.margin);
            [b"\n".to_vec(), vec![b' '; indentation]].concat()
        } else {
            b" ".to_vec()
        }
    }

    fn write(&mut self, term: &Term, line: &mut Line) {
        let examples = self.examples;
        let model = &examples.all[term.model.0];
        let link = term.link.and_then(|link| self.names.get(&link)).cloned();
        let hole = |limit: Limit| Element::Hole(Hole { rule: term.label.rule(), link, limit });
        let element = match &term.kind {
            Kind::List(open) => return self.write_list(term, open, line),
            Kind::Shape => {
                for part in &term.parts {
                    self.write(part, line);
                }
                let ending = examples.syntax.optional_ending(&model.parsed, model.nodes[term.model.1].id);
                return ending.into_iter().for_each(|mark| line.push(Element::Text(mark.into())));
            }
            Kind::Word { text, .. } => match self.with_its_blanks(term, text) {
                Some(like) => hole(Limit::Like(like)),
                None => Element::Text(model.text_of(term.model.1).trim_ascii().to_vec()),
            },
            Kind::Hole if term.parts.is_empty() => match term.label {
                Label::Rule(own) if (self.is_wanted)(Detail::Itself(term.identity())) => hole(Limit::As(own)),
                _ => hole(Limit::None),
            },
            Kind::Hole => hole(Limit::Except(self.set_of(&term.turned_into(Kind::OneOf, term.parts.clone())))),
            Kind::Bounded(bounds) => hole(Limit::Bounds(*bounds)),
            Kind::Like(like) => hole(Limit::Like(like.clone())),
            Kind::OneOf => Element::Set(self.set_of(term)),
            Kind::Deep(Depth::Only(wrappers)) if wrappers.is_empty() => return self.write(&term.parts[0], line),
            Kind::Deep(Depth::Only(wrappers)) => Element::Set(self.wrapped(term, wrappers)),
            Kind::Deep(Depth::AllBut(stops)) => {
                let stops = Some(self.parents(stops, None)).filter(|stops| !stops.is_empty());
                Element::Deep(
                    self.set_of(&self.by_its_rule(&term.parts[0])),
                    stops.map(|stops| self.family.add_set(stops)),
                )
            }
            Kind::Core => {
                let mut role = || term.label.rule().filter(|_| (self.is_wanted)(Detail::Role(term.identity())));
                line.core.map_or_else(|| Element::Core(role()), Element::Set)
            }
        };
        let layout = self.layout(term, line);
        if !layout.is_empty() {
            line.template.push(Element::Text(layout));
        }
        line.push(element);
    }

    /// White space in a template is free, so a word that it is a part of is written as an expression.
    fn with_its_blanks(&self, term: &Term, word: &[u8]) -> Option<Like> {
        let is_spelt_out = !self.examples.syntax.grammar.is_token(term.label.rule()?);
        let is_lost =
            word.trim_ascii() != word || word.is_empty() || is_spelt_out && word.iter().any(u8::is_ascii_whitespace);
        Like::new(&escaped(str::from_utf8(word).ok().filter(|_| is_lost)?)).ok()
    }

    /// A match of a rule that has only one text, which other rules may have too, is written as that rule.
    fn by_its_rule(&self, term: &Term) -> Term {
        let is_constant = |one: &Term| matches!(one.label, Label::Rule(rule) if self.examples.syntax.grammar.constant(rule).is_some());
        match (&term.kind, term.pieces()) {
            (Kind::Shape, _) if is_constant(term) => term.turned_into(Kind::Hole, Vec::new()),
            (Kind::Shape, [_]) | (Kind::OneOf, _) => {
                term.with_parts(term.parts.iter().map(|part| self.by_its_rule(part)).collect())
            }
            _ => term.clone(),
        }
    }

    fn write_list(&mut self, term: &Term, open: &[bool], line: &mut Line) {
        let Label::List { slot, separator } = term.label else { return };
        let (syntax, model) = (&self.examples.syntax, &self.examples.all[term.model.0]);
        let has_room = !is_full(self.examples, term.label, term.parts.len());
        let owner = model.parsed.owner(model.nodes[term.model.1].id).map(|(_, rule)| rule);
        let separator = owner.zip(separator).and_then(|(rule, place)| syntax.grammar.minimal_at(rule, place));
        for (index, &is_open) in open.iter().enumerate() {
            if has_room {
                line.gaps.push((lists::label(syntax, slot), is_open));
                line.names_gaps |= is_open && (self.is_wanted)(Detail::Gap(term.identity(), index));
            }
            let Some(part) = term.parts.get(index) else { break };
            if let Some(separator) = separator.as_ref().filter(|_| index > 0) {
                line.push(Element::Text(separator.trim().into()));
            }
            self.write(part, line);
        }
    }
}
