//! Finds the nodes whose text does not matter, from the root down, and then those that must only be equal or differ.
//!
//! Each hole keeps its new text while the next ones are tried. Otherwise two causes would each hide the other.

use std::collections::BTreeMap;
use std::ops::Range;

use ddset_grammar::{Bindings, NodeId, RuleId, Tree};
use indexmap::{IndexMap, IndexSet};
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::bench::Answer;
use super::search::{MAX_EXAMPLE_BYTES, Miss, Search};
use crate::syntax::frames::{Frames, Root};
use crate::syntax::lists::At;
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::replaced;
use crate::template::extraction::hole_for;
use crate::template::{Element, Hole, Limit};

/// So many failing fills, and none that passes, make a hole. Rare exceptions are left to the joint check.
const FAILING_FILLS: usize = 5;
/// The texts of a token are much alike, so fewer do. Where most fills are invalid, so few must do as well.
const LEAST_FAILING_FILLS: usize = 2;
/// How many fills are made for one node.
const FILLS: usize = 9;
/// After so many invalid fills and no valid one, the node is taken to be needed as it is.
const HOPELESS_FILLS: usize = 3;
/// A random fill is at most about so many bytes longer than the shortest.
const MAX_SLACK: usize = 20;
/// Among so many equal texts, two pairs may be equal by chance.
const GROUPS_TO_PAIR: Range<usize> = 4..6;
/// In a larger group, it would cost too much to leave out each member in turn.
const MAX_GROUP_TO_THIN: usize = 8;
/// How many pairs of names are made equal, to see whether they must differ.
const MAX_PAIRS: usize = 6;

/// A failing text with its holes.
pub(super) struct Holes {
    pub(super) base: Parsed,
    pub(super) holes: BTreeMap<NodeId, Hole>,
    /// The nodes of those holes that must be equal to others.
    pub(super) linked: IndexSet<NodeId>,
    pub(super) differ: Vec<[String; 2]>,
}

/// An input, and the texts that its holes have by now.
struct Filled<'p> {
    input: &'p Parsed,
    words: FxHashSet<&'p [u8]>,
    frames: Frames,
    fills: BTreeMap<NodeId, (Hole, Vec<u8>)>,
}

/// An input with a new fill.
enum Trial {
    Read(Parsed),
    /// It is too large to be an example, and to be parsed for each run. The holes are checked once they are settled.
    Unread(Vec<u8>),
}

impl Trial {
    fn text(&self) -> &[u8] {
        match self {
            Self::Read(parsed) => parsed.text(),
            Self::Unread(text) => text,
        }
    }
}

impl Filled<'_> {
    fn is_free(&self, node: NodeId) -> bool {
        let tree = &self.input.tree;
        self.fills.range(node..).next().is_none_or(|(&inner, _)| !tree.contains(node, inner))
    }
}

/// The highest node with the same words that is a match of `rule`.
fn as_rule(search: &Search, parsed: &Parsed, node: NodeId, rule: RuleId) -> Option<NodeId> {
    parsed.chain(node).find(|&(_, found)| search.syntax.can_fill(rule, found)).map(|(found, _)| found)
}

impl Search<'_, '_> {
    pub(super) fn find_holes(&mut self, input: &Parsed) -> Holes {
        self.bench.step = "holes";
        let (words, frames) = (input.all_words().collect(), Frames::new(&self.syntax, input));
        let mut filled = Filled { input, words, frames, fills: BTreeMap::new() };
        // The highest of the nodes with the present words that only invalid fills speak against.
        let mut undecided: Option<(NodeId, Hole)> = None;
        input.tree.walk(Tree::ROOT, |node| {
            let Some(Element::Hole(hole)) = hole_for(&self.syntax, input, node) else { return true };
            if input.words_of(node).is_empty() {
                return true;
            }
            let highest = undecided.take().filter(|(above, _)| input.words_of(*above) == input.words_of(node));
            let (top, hole) = highest.unwrap_or((node, hole));
            match self.harmless_fill(&filled, &[node]) {
                Ok(fill) => return filled.fills.insert(top, (hole, fill)).is_some(),
                Err(Answer::Invalid) => undecided = Some((top, hole)),
                Err(_) => {}
            }
            true
        });
        self.bench.step = "links";
        self.find_links(&mut filled);
        let mut holes = self.settle(&filled);
        self.find_differences(&mut holes);
        holes
    }

    fn fills(&mut self, filled: &Filled, node: NodeId, rule: RuleId) -> Vec<Vec<u8>> {
        if let Some(all) = self.syntax.finite_texts(rule) {
            return all.iter().map(|text| text.clone().into_bytes()).collect();
        }
        let (grammar, filling) = (self.syntax.grammar.clone(), self.filling());
        let plain = [Some(filling), self.other_filling()].into_iter().flatten();
        let plain = plain.filter_map(|filling| filled.frames.filler(rule, filling, filled.fills.len()));
        let mut fills: IndexSet<Vec<u8>> = plain.map(String::into_bytes).collect();
        let mut forms = filled.frames.forms(Root::of_rule(&self.syntax, rule));
        forms.retain(|form| !form.is_rare);
        forms.shuffle(&mut self.rng);
        for _ in 0..FILLS {
            fills.extend(forms.pop().map(|form| form.text(filling).to_vec()));
            let slack = self.rng.random_range(1..=MAX_SLACK);
            fills.extend(
                grammar.random(rule, slack, &mut self.rng, &At(&filled.input.tree, node)).map(String::into_bytes),
            );
        }
        // A name that is in use would add a link.
        let is_taken = |fill: &[u8]| fill[0].is_ascii_alphabetic() && filled.words.contains(fill);
        fills.into_iter().filter(|fill| !fill.trim_ascii().is_empty() && !is_taken(fill)).take(FILLS).collect()
    }

    /// The input with its fills, and with `fill` in each of `nodes`, if it is a node there.
    fn with_fill(&self, filled: &Filled, nodes: &[NodeId], fill: &[u8]) -> Option<Trial> {
        let mut changes: BTreeMap<NodeId, &[u8]> =
            filled.fills.iter().map(|(&node, (_, fill))| (node, &fill[..])).collect();
        changes.extend(nodes.iter().map(|&node| (node, fill)));
        let pieces = changes.iter().map(|(&node, &fill)| (filled.input.extent(node), fill));
        let (text, places) = replaced(&self.syntax, filled.input.text(), pieces);
        if text.len() > MAX_EXAMPLE_BYTES && self.family.clauses.is_empty() {
            return Some(Trial::Unread(text));
        }
        let parsed = self.syntax.parse_like(&text, filled.input)?;
        places.into_iter().all(|place| parsed.node_in(place).is_some()).then_some(Trial::Read(parsed))
    }

    /// A short text that may stand in all of `nodes`, if it seems that any may. Otherwise, what speaks against that.
    fn harmless_fill(&mut self, filled: &Filled, nodes: &[NodeId]) -> Result<Vec<u8>, Answer> {
        let rule = filled.input.tree.rule(nodes[0]).filter(|_| self.bench.room() > 0).ok_or(Answer::Unknown)?;
        let own = filled.input.lifted(nodes[0]);
        let mut fills = self.fills(filled, nodes[0], rule);
        // One link must not get the text of another.
        let is_taken = |fill: &[u8]| nodes.len() > 1 && filled.words.contains(fill);
        fills.retain(|fill| fill.trim_ascii() != own.trim_ascii() && !is_taken(fill));
        let (wanted, least, hopeless) = match self.syntax.finite_texts(rule) {
            Some(_) => (fills.len(), 1, fills.len()),
            None if self.syntax.grammar.is_token(rule) => (HOPELESS_FILLS, LEAST_FAILING_FILLS, LEAST_FAILING_FILLS),
            None => (FAILING_FILLS, LEAST_FAILING_FILLS, HOPELESS_FILLS),
        };
        let (mut failing, mut invalid) = (Vec::new(), 0);
        for (index, fill) in fills.iter().enumerate() {
            // What an earlier clause matches fails in any case.
            let is_new = |probe: &Trial| !matches!(probe, Trial::Read(parsed) if self.matches(parsed));
            let Some(probe) = self.with_fill(filled, nodes, fill).filter(is_new) else {
                continue;
            };
            let later = fills[index + 1..].iter().take(self.bench.horizon().min(wanted - failing.len() - 1));
            let later: Vec<Trial> = later.filter_map(|fill| self.with_fill(filled, nodes, fill)).collect();
            self.bench.foresee(later.iter().map(Trial::text));
            let answer = match &probe {
                Trial::Read(parsed) => self.run(parsed, Miss::Form),
                Trial::Unread(text) => self.bench.ask(text),
            };
            match answer {
                Answer::Fails => failing.push(fill),
                Answer::Invalid => invalid += 1,
                Answer::Unknown => return Err(Answer::Unknown),
                Answer::Passes => return Err(Answer::Passes),
            }
            if failing.len() >= wanted || failing.is_empty() && invalid >= hopeless {
                break;
            }
        }
        failing
            .iter()
            .min_by_key(|fill| fill.len())
            .filter(|_| failing.len() >= least)
            .map(|&fill| fill.clone())
            .ok_or(Answer::Invalid)
    }

    pub(super) fn new_link(&mut self, rule: RuleId) -> String {
        self.links += 1;
        format!("{}{}", self.syntax.grammar.name(rule), self.links)
    }

    /// Links the nodes with equal words that cannot change alone, the largest first.
    fn find_links(&mut self, filled: &mut Filled) {
        let input = filled.input;
        let mut twins: IndexMap<Vec<&[u8]>, Vec<NodeId>> = IndexMap::new();
        input.tree.walk(Tree::ROOT, |node| {
            let is_top = input.chain(input.outermost(node)).next().is_some_and(|(top, _)| top == node);
            if is_top && filled.is_free(node) && hole_for(&self.syntax, input, node).is_some() && self.bench.room() > 0
            {
                twins.entry(input.words_of(node).map(|at| input.word(at)).collect()).or_default().push(node);
            }
            !filled.fills.contains_key(&node)
        });
        twins.sort_by_key(|words, _| std::cmp::Reverse(words.len()));
        let names = self.syntax.grammar.stated_bindings(&input.tree);
        for mut group in twins.into_values() {
            group.retain(|&node| !input.tree.ancestors(node).any(|above| filled.fills.contains_key(&above)));
            while let Some(linked) =
                parts_of(&names, &input.tree, &group).into_iter().find(|nodes| self.link(filled, nodes))
            {
                group.retain(|node| !linked.contains(node));
            }
        }
    }

    /// Makes a link of the highest rule that all of `tops` are, and with which they can change together.
    fn link(&mut self, filled: &mut Filled, tops: &[NodeId]) -> bool {
        let input = filled.input;
        for (_, rule) in input.chain(tops[0]) {
            let of_rule = |&top: &NodeId| input.chain(top).find(|&(_, other)| other == rule).map(|(node, _)| node);
            let Some(nodes) = tops.iter().map(of_rule).collect::<Option<Vec<NodeId>>>() else { continue };
            let Some(Element::Hole(hole)) = hole_for(&self.syntax, input, nodes[0]) else { continue };
            if self.harmless_fill(filled, &nodes).is_ok() {
                let hole = Hole { link: Some(self.new_link(rule)), ..hole };
                filled.fills.extend(nodes.iter().map(|&node| (node, (hole.clone(), input.lifted(node)))));
                return true;
            }
        }
        false
    }

    /// Parses the input with its fills. If that moves a hole, the input stays as it was.
    fn settle(&mut self, filled: &Filled) -> Holes {
        let pieces = filled.fills.iter().map(|(&node, (_, fill))| (filled.input.extent(node), &fill[..]));
        let (text, places) = replaced(&self.syntax, filled.input.text(), pieces);
        let new = self.syntax.parse(&text);
        let locate = |(place, (hole, _)): (Range<usize>, &(Hole, Vec<u8>))| {
            Some((as_rule(self, &new, new.node_in(place)?, hole.rule?)?, hole.clone()))
        };
        let moved: Option<BTreeMap<NodeId, Hole>> = places.into_iter().zip(filled.fills.values()).map(locate).collect();
        let (base, holes) = match moved {
            Some(holes) if text == filled.input.text() || self.run(&new, Miss::Form) == Answer::Fails => (new, holes),
            _ => (filled.input.clone(), filled.fills.iter().map(|(&node, (hole, _))| (node, hole.clone())).collect()),
        };
        let linked = holes.iter().filter(|(_, hole)| hole.link.is_some()).map(|(&node, _)| node).collect();
        Holes { base, holes, linked, differ: Vec::new() }
    }

    /// Gives one name the text of another. If that passes, the two must differ.
    fn find_differences(&mut self, Holes { base, holes, differ, .. }: &mut Holes) {
        let token = |node: NodeId| {
            let (_, rule) = base.chain(node).last().filter(|&(_, rule)| self.syntax.finite_texts(rule).is_none())?;
            (base.words_of(node).len() == 1).then_some(rule)
        };
        let mut names: IndexMap<Vec<u8>, (RuleId, Vec<NodeId>)> = IndexMap::new();
        for (node, rule) in holes.keys().filter_map(|&node| Some((node, token(node)?))) {
            let key = holes[&node].link.clone().unwrap_or_else(|| node.index().to_string());
            names.entry(key.into_bytes()).or_insert((rule, Vec::new())).1.push(node);
        }
        let names: Vec<(RuleId, Vec<NodeId>)> = names.into_values().collect();
        let pairs = names
            .iter()
            .enumerate()
            .flat_map(|(index, later)| names[..index].iter().map(move |earlier| (earlier, later)));
        for ((_, earlier), (_, later)) in pairs.filter(|(earlier, later)| earlier.0 == later.0).take(MAX_PAIRS) {
            if self.bench.room() == 0 && base.text().len() > MAX_EXAMPLE_BYTES {
                break;
            }
            let name = base.lifted(earlier[0]);
            let (text, _) =
                replaced(&self.syntax, base.text(), later.iter().map(|&node| (base.extent(node), &name[..])));
            let probe = self.syntax.parse_like(&text, base).filter(|probe| probe.text() != base.text());
            if probe.is_some_and(|probe| self.run(&probe, Miss::Form) == Answer::Passes) {
                let links = [earlier[0], later[0]].map(|node| {
                    let Some(Hole { rule: Some(rule), link, limit: Limit::None }) = holes.get_mut(&node) else {
                        return None;
                    };
                    Some(link.get_or_insert_with(|| self.new_link(*rule)).clone())
                });
                if let [Some(one), Some(other)] = links {
                    differ.push([one, other]);
                }
            }
        }
    }
}

/// The parts of a group of equal nodes that may be a link. Those that the language file shows to mean one thing come first.
fn parts_of(names: &Bindings, tree: &Tree, group: &[NodeId]) -> IndexSet<Vec<NodeId>> {
    let mut by_binding: IndexMap<usize, Vec<NodeId>> = IndexMap::new();
    for &node in group {
        if let [only] = &names.occurrences[names.within(tree.span(node))]
            && names.bindings[only.binding].is_certain()
        {
            by_binding.entry(only.binding).or_default().push(node);
        }
    }
    // All of the group may hold smaller links, which say more.
    let bound = by_binding.into_values().filter(|part| (2..group.len()).contains(&part.len()));
    bound.chain(subgroups(group)).collect()
}

fn subgroups(group: &[NodeId]) -> impl Iterator<Item = Vec<NodeId>> + use<> {
    let (size, mut parts) = (group.len(), Vec::new());
    if GROUPS_TO_PAIR.contains(&size) {
        parts.extend((0..size).flat_map(|later| (0..later).map(move |earlier| vec![group[earlier], group[later]])));
    }
    parts.push(group.to_vec());
    if size <= MAX_GROUP_TO_THIN {
        parts.extend((0..size).map(|left_out| [&group[..left_out], &group[left_out + 1..]].concat()));
    }
    parts.into_iter().filter(|part| part.len() > 1)
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, check_with};

    #[test]
    fn what_does_not_matter_is_a_hole_as_high_as_can_be() {
        check(
            "x=!(1+2);",
            r"^[a-z]+=!.*;$",
            |search, input| _ = search.study(input),
            expect![[r#"
            <NAME>=!<expr>;
            as: whole input
            (16 runs)"#]],
        );
    }

    #[test]
    fn one_of_two_causes_stays() {
        check(
            "x=(7+7);",
            r"^x=\((7[-+*/].*|.*[-+*/]7)\);$",
            |search, input| _ = search.study(input),
            expect![[r#"
            x=(<expr> <op> 7);
            as: whole input
            (17 runs)"#]],
        );
    }

    #[test]
    fn names_that_must_be_equal_are_linked() {
        let fails = |text: &str| {
            text.strip_suffix(';').and_then(|text| text.split_once('=')).is_some_and(|(left, right)| left == right)
        };
        check_with(
            "x=x;",
            fails,
            |search, input| _ = search.study(input),
            expect![[r#"
            <$NAME1> = <$NAME1>;
            as: whole input
            (10 runs)"#]],
        );
    }

    #[test]
    fn names_that_must_differ_are_said_to() {
        let fails = |text: &str| {
            text.strip_suffix(';').and_then(|text| text.split_once('=')).is_some_and(|(left, right)| left != right)
        };
        check_with(
            "x=y;",
            fails,
            |search, input| _ = search.study(input),
            expect![[r#"
            ... <$NAME1> = <$NAME2>;
            as: whole input
            differ: <$NAME1> <$NAME2>
            (15 runs)"#]],
        );
    }
}
