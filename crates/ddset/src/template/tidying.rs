//! Makes a family shorter and easier to read, without changing what it matches.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Clause, Element, Family, Fragment, Hole, Limit, SetId, Template};
use crate::syntax::Syntax;

/// A fragment with more forms stays one fragment, with a set.
const MAX_CLAUSES_OF_A_SET: usize = 4;
/// A template this short is repeated, rather than given a name.
const MAX_REPEATED_ELEMENTS: usize = 5;

/// With fewer sets, they are written out from the top down, which gives the shorter text.
const MANY_SETS: usize = 500;

fn significant(template: &Template) -> Vec<&Element> {
    template.iter().filter(|element| !element.is_layout()).collect()
}

impl Family {
    pub(crate) fn tidy(&mut self, syntax: &Syntax) {
        self.sets.iter_mut().for_each(|members| members.retain(|member| !member.is_empty()));
        self.sets
            .iter_mut()
            .flatten()
            .for_each(|member| member.retain(|element| *element != Element::Text(Vec::new())));
        while self.join_equal_sets() {}
        for set in self.reached(self.roots()) {
            while self.merge_members(syntax, set) {}
        }
        while self.join_equal_sets() {}
        self.split_clauses();
        if self.sets.len() > MANY_SETS {
            self.inline_lone_sets();
        }
        while self.inline_a_set() {}
        self.renumber_links(syntax);
        for member in self.sets.iter_mut().flatten() {
            member.dedup_by(|next, last| matches!(last, Element::Gap(_)) && next == last);
        }
        for set in (0..self.sets.len()).filter(|_| syntax.skips_spaces) {
            self.sets[set] = self.sets[set].iter().map(|member| super::spacing::spaced(self, member)).collect();
        }
    }

    /// Numbers the links in the order in which they appear. A pair that must differ goes if one of them has.
    fn renumber_links(&mut self, syntax: &Syntax) {
        let mut names: IndexMap<String, String> = IndexMap::new();
        for set in self.reached(self.roots()) {
            for element in self.sets[set].iter_mut().flatten() {
                if let Element::Hole(Hole { rule: Some(rule), link: Some(link), .. }) = element {
                    let next = format!("{}{}", syntax.grammar.name(*rule), names.len() + 1);
                    *link = names.entry(link.clone()).or_insert(next).clone();
                }
            }
        }
        let renamed = |[one, other]: &[String; 2]| Some([names.get(one)?.clone(), names.get(other)?.clone()]);
        self.clauses.iter_mut().for_each(|clause| clause.differ = clause.differ.iter().filter_map(renamed).collect());
    }

    fn named_sets(&self) -> Vec<SetId> {
        let used = self.reached(self.roots()).into_iter().flat_map(|set| self.sets[set].iter().flatten());
        used.filter_map(Element::set).collect()
    }

    /// Hands the uses of each set to the first that has the same members, where each may name itself.
    fn join_equal_sets(&mut self) -> bool {
        const ITSELF: Element = Element::Set(SetId::MAX);
        let members = |set: SetId| -> IndexSet<Vec<&Element>> {
            let own = |element| if element == &Element::Set(set) { &ITSELF } else { element };
            self.sets[set].iter().map(|member| significant(member).into_iter().map(own).collect()).collect()
        };
        let (mut firsts, mut heirs) = (FxHashMap::<u64, Vec<SetId>>::default(), FxHashMap::default());
        for set in BTreeSet::from_iter(self.named_sets()) {
            let ours = members(set);
            let alike = firsts.entry(ours.iter().fold(0, |sum, one| sum ^ FxBuildHasher.hash_one(one))).or_default();
            match alike.iter().find(|&&first| members(first) == ours) {
                Some(&first) => _ = heirs.insert(set, first),
                None => alike.push(set),
            }
        }
        for set in self.sets.iter_mut().flatten().flatten().filter_map(Element::set_mut) {
            *set = heirs.get(set).copied().unwrap_or(*set);
        }
        !heirs.is_empty()
    }

    /// The texts that an element can be, if it is a word or a set of them.
    fn words(&self, syntax: &Syntax, element: &Element) -> Option<Vec<Template>> {
        match element {
            Element::Text(text) if !b"()[]{}".contains(text.first()?) => Some(vec![vec![element.clone()]]),
            Element::Set(set) if self.is_plain(*set) => Some(self.sets[*set].clone()),
            Element::Hole(Hole { rule: Some(rule), link: None, limit: Limit::None }) => Some(
                syntax.finite_texts(*rule)?.iter().map(|text| vec![Element::Text(text.clone().into_bytes())]).collect(),
            ),
            _ => None,
        }
    }

    /// Makes one member of two that are the same, or that differ in one word, such as an operator.
    fn merge_members(&mut self, syntax: &Syntax, set: SetId) -> bool {
        let members: Vec<Vec<&Element>> = self.sets[set].iter().map(significant).collect();
        let mut pairs = (0..members.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let found = pairs.find_map(|(earlier, later)| {
            let (ours, theirs) = (&members[earlier], &members[later]);
            let mut differences = (0..ours.len()).filter(|&index| theirs.get(index) != Some(&ours[index]));
            match (differences.next(), differences.next()) {
                _ if ours.len() != theirs.len() => None,
                (None, _) => Some((earlier, later, None)),
                (Some(index), None) if !self.is_plain(set) => Some((
                    earlier,
                    later,
                    Some((index, [self.words(syntax, ours[index])?, self.words(syntax, theirs[index])?].concat())),
                )),
                _ => None,
            }
        });
        let Some((earlier, later, difference)) = found else { return false };
        if let Some((index, words)) = difference {
            let merged = self.add_set(IndexSet::<Template>::from_iter(words).into_iter().collect());
            if let Some(element) = self.sets[set][earlier].iter_mut().filter(|element| !element.is_layout()).nth(index)
            {
                *element = Element::Set(merged);
            }
        }
        self.sets[set].remove(later);
        true
    }

    /// Gives each form of a lone fragment a clause of its own.
    fn split_clauses(&mut self) {
        let named = self.named_sets();
        for clause in std::mem::take(&mut self.clauses) {
            let can_split = |fragment: &Fragment| {
                (2..=MAX_CLAUSES_OF_A_SET).contains(&self.sets[fragment.set].len())
                    && !named.contains(&fragment.set)
                    && !self.is_plain(fragment.set)
                    && fragment.conditions().iter().all(|&(_, set)| self.sets[set].is_empty())
            };
            match &clause.fragments[..] {
                [fragment] if clause.differ.is_empty() && can_split(fragment) => {
                    for member in self.sets[fragment.set].clone() {
                        let set = self.add_set(vec![member]);
                        self.clauses
                            .push(Clause { fragments: vec![Fragment { set, ..fragment.clone() }], differ: Vec::new() });
                    }
                }
                _ => self.clauses.push(clause),
            }
        }
    }

    /// For each set, how often it stands for itself. Inside a hole or a gap it cannot be written out.
    fn uses(&self) -> Vec<usize> {
        let mut uses = vec![0; self.sets.len()];
        for element in self.reached(self.roots()).into_iter().flat_map(|set| self.sets[set].iter().flatten()) {
            if let Element::Set(set) = element {
                uses[*set] += 1;
            }
        }
        uses
    }

    /// Writes out all sets of one member that are named once. One by one, that would take the square of their number.
    fn inline_lone_sets(&mut self) {
        let (uses, mut mentions) = (self.uses(), vec![0; self.sets.len()]);
        self.roots().chain(self.named_sets()).for_each(|set| mentions[set] += 1);
        let is_lone: Vec<bool> =
            (0..uses.len()).map(|set| (uses[set], mentions[set], self.sets[set].len()) == (1, 1, 1)).collect();
        for set in self.reached(self.roots()).into_iter().filter(|&set| !is_lone[set]) {
            for member in 0..self.sets[set].len() {
                let mut pending: Vec<Element> = self.sets[set][member].drain(..).rev().collect();
                while let Some(element) = pending.pop() {
                    match element {
                        Element::Set(inner) if is_lone[inner] => {
                            pending.extend(self.sets[inner][0].iter().rev().cloned())
                        }
                        other => self.sets[set][member].push(other),
                    }
                }
            }
        }
    }

    /// Writes out a set of one member where it is named.
    fn inline_a_set(&mut self) -> bool {
        let (used, uses) = (self.reached(self.roots()), self.uses());
        let is_worth_it = |&set: &SetId| match &self.sets[set][..] {
            [only] => {
                let is_short = significant(only).len() <= MAX_REPEATED_ELEMENTS;
                !only.contains(&Element::Set(set)) && (uses[set] == 1 || uses[set] > 1 && is_short)
            }
            _ => false,
        };
        let Some(set) = used.iter().copied().find(is_worth_it) else { return false };
        let inner = self.sets[set][0].clone();
        for member in self.sets.iter_mut().flatten() {
            let spelt =
                |element: &Element| if *element == Element::Set(set) { inner.clone() } else { vec![element.clone()] };
            *member = member.iter().flat_map(spelt).collect();
        }
        true
    }
}
