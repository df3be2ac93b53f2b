//! The inputs that a family matches, as the raw material for more.

use std::ops::Range;

use ddset_grammar::{ExprId, NodeId, is_word_byte};
use indexmap::{IndexMap, IndexSet};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::syntax::Syntax;
use crate::syntax::lists::{At, Opening, openings};
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::replaced;
use crate::template::expansion::draw;
use crate::template::matching::Capture;
use crate::template::searching::Found;
use crate::template::{Element, Family, Hole, Limit, SetId, Site};

/// An input, and how the family matches it.
#[derive(Clone)]
pub struct Example {
    pub parsed: Parsed,
    pub found: Found,
}

/// A part of a pattern that can vary. Texts that have stood in one can be exchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Set(SetId),
    Site(Site),
}

/// A part of a pattern where an example has it.
#[derive(Clone)]
pub struct Spot {
    pub part: Part,
    pub node: Option<NodeId>,
    position: usize,
}

/// Something that a check of a fix should try at least once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    Member(SetId, usize),
    /// In a hole with exceptions or with few texts, the slot of the first word that the fill has of its own.
    Form(Site, Option<ExprId>),
    /// The slots of a fragment and of the construct that it stands in.
    Place(Option<ExprId>, Option<ExprId>),
    /// A gap that has an item.
    Filled(Site),
}

/// Makes examples of a family.
#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub syntax: &'a Syntax,
    pub family: &'a Family,
}

#[derive(Default)]
pub struct Stock {
    pub examples: Vec<Example>,
    texts: IndexMap<Part, IndexSet<Vec<u8>>>,
    /// The examples that have each feature.
    pub features: IndexMap<Feature, Vec<usize>>,
    /// Members that were written out, and then matched as an earlier member or clause.
    pub hidden: IndexSet<(SetId, usize)>,
}

/// The part of `new` that was put into `old`.
fn added_to(old: &[u8], new: &[u8]) -> Range<usize> {
    let start = old.iter().zip(new).take_while(|(before, after)| before == after).count();
    start..(start + new.len()).saturating_sub(old.len()).max(start)
}

impl Example {
    pub fn text(&self) -> &[u8] {
        self.parsed.text()
    }

    pub fn spots(&self, family: &Family) -> Vec<Spot> {
        let spot = |capture: &Capture| {
            let part = if let Element::Set(set) = family.element(capture.site) {
                Part::Set(*set)
            } else {
                Part::Site(capture.site)
            };
            Spot { part, node: capture.node, position: capture.words.start }
        };
        let cores = family.clauses[self.found.clause].fragments.iter().zip(&self.found.cores);
        let cores =
            cores.map(|(fragment, &core)| Spot { part: Part::Set(fragment.set), node: Some(core), position: 0 });
        cores.chain(self.found.captures.iter().map(spot)).collect()
    }

    fn features(&self, syntax: &Syntax, family: &Family) -> IndexSet<Feature> {
        let (parsed, found) = (&self.parsed, &self.found);
        let place = |&core: &NodeId| {
            let outer = parsed.chain(parsed.outermost(core)).next().map_or(core, |(outer, _)| outer);
            let construct = parsed.owner(outer).map(|(owner, _)| parsed.outermost(owner));
            Feature::Place(parsed.tree.slot(outer), construct.and_then(|construct| parsed.tree.slot(construct)))
        };
        let filled = found.captures.iter().filter(|capture| capture.node.is_none() && !capture.words.is_empty());
        let members = found.members.iter().map(|&(set, member)| Feature::Member(set, member));
        let form = |capture: &Capture| {
            let Element::Hole(hole) = family.element(capture.site) else { return None };
            if !matches!(hole.limit, Limit::Except(_)) && !hole.is_choice(syntax) {
                return None;
            }
            let (construct, _) = parsed.chain(capture.node?).last()?;
            let own = parsed.tree.children(construct).find(|&child| parsed.tree.size(child) == 1);
            Some(Feature::Form(
                capture.site,
                parsed.tree.slot(own.or(parsed.tree.children(construct).last()).unwrap_or(construct)),
            ))
        };
        let (forms, places) = (found.captures.iter().filter_map(form), found.cores.iter().map(place));
        members.chain(forms).chain(places).chain(filled.map(|capture| Feature::Filled(capture.site))).collect()
    }
}

impl Stock {
    pub fn add(&mut self, Maker { syntax, family }: Maker, example: Example) {
        for spot in example.spots(family) {
            if let Some(node) = spot.node {
                self.texts.entry(spot.part).or_default().insert(example.parsed.lifted(node));
            }
        }
        for feature in example.features(syntax, family) {
            self.features.entry(feature).or_default().push(self.examples.len());
        }
        self.examples.push(example);
    }

    /// The texts that have stood in a part.
    pub fn texts(&self, part: Part) -> impl ExactSizeIterator<Item = &Vec<u8>> {
        self.texts.get(&part).map(IndexSet::as_slice).unwrap_or_default().iter()
    }

    /// An example of a random feature, so that a rare member comes as often as a common one.
    pub fn any_example(&self, rng: &mut ChaCha8Rng) -> Option<&Example> {
        let (_, examples) = self.features.get_index(rng.random_range(0..self.features.len().max(1)))?;
        Some(&self.examples[*examples.choose(rng)?])
    }

    /// For each feature the first example that has it, each once. Those for the members come first, with the sets in
    /// turns, so that a short check does not spend all its runs on one large set.
    pub fn covering(&self) -> impl Iterator<Item = &Example> {
        let mut turns: IndexMap<Part, usize> = IndexMap::new();
        let mut next_turn = |part| *turns.entry(part).and_modify(|turn| *turn += 1).or_default();
        let mut turn_of = |feature: &Feature| match *feature {
            Feature::Member(set, _) => next_turn(Part::Set(set)),
            Feature::Form(site, _) => next_turn(Part::Site(site)),
            Feature::Place(..) | Feature::Filled(_) => usize::MAX,
        };
        let mut ranked: Vec<_> = self.features.iter().map(|(feature, all)| (turn_of(feature), all[0])).collect();
        ranked.sort_by_key(|&(turn, _)| turn);
        let firsts: IndexSet<usize> = ranked.into_iter().map(|(_, first)| first).collect();
        firsts.into_iter().map(|index| &self.examples[index])
    }
}

impl<'a> Maker<'a> {
    pub fn example(self, parsed: Parsed) -> Option<Example> {
        self.family.find(self.syntax, &parsed).map(|found| Example { parsed, found })
    }

    /// The texts that the family matches.
    pub fn stock(self, texts: impl Iterator<Item = Parsed>) -> Stock {
        let mut stock = Stock::default();
        for example in texts.filter_map(|text| self.example(text)) {
            stock.add(self, example);
        }
        stock
    }

    pub fn element(self, spot: &Spot) -> Option<&'a Element> {
        if let Part::Site(site) = spot.part { Some(self.family.element(site)) } else { None }
    }

    pub fn hole(self, spot: &Spot) -> Option<&'a Hole> {
        if let Some(Element::Hole(hole)) = self.element(spot) { Some(hole) } else { None }
    }

    /// The example with another text in a spot, and the node that this has become. The other places of a link follow.
    pub fn with_text(self, example: &Example, spot: &Spot, text: &[u8]) -> Option<(Example, NodeId)> {
        let (parsed, node) = (&example.parsed, spot.node?);
        let mut nodes = vec![node];
        if let Some(link) = self.hole(spot).and_then(|hole| hole.link.as_ref()) {
            let is_linked = |other: &Spot| self.hole(other).is_some_and(|hole| hole.link.as_ref() == Some(link));
            nodes = example.spots(self.family).into_iter().filter(is_linked).filter_map(|other| other.node).collect();
            if parsed.all_words().any(|word| word == text) {
                return None;
            }
        }
        // A name may be declared or used outside the match or in a gap, and then that must follow too.
        if self.hole(spot).is_some() && parsed.words_of(node).len() == 1 {
            let is_outside = |leaf: NodeId| {
                let is_gap = |gap: &Capture| gap.node.is_none() && gap.words.contains(&parsed.words_of(leaf).start);
                example.found.captures.iter().any(is_gap)
                    || !example.found.cores.iter().any(|&core| parsed.tree.contains(core, leaf))
            };
            let is_name = |word: &[u8]| {
                word.first().is_some_and(u8::is_ascii_alphabetic) && word.iter().all(|&byte| is_word_byte(byte))
            };
            let name = parsed.word(parsed.words_of(node).start);
            let twins = parsed
                .tree
                .leaves()
                .iter()
                .copied()
                .filter(|&leaf| parsed.tree.text_of(leaf) == name && is_outside(leaf));
            nodes.extend(twins.filter(|_| is_name(name) && is_name(text)));
        }
        nodes.sort();
        let (new, places) = replaced(self.syntax, parsed.text(), nodes.iter().map(|&node| (parsed.extent(node), text)));
        let new = self.syntax.parse_like(&new, parsed).filter(|new| new.text() != parsed.text())?;
        let placed = new.node_in(places.into_iter().nth(nodes.iter().position(|&one| one == node)?)?)?;
        // Were the family to match elsewhere, the new text would say nothing about the spot.
        let example = self.example(new)?;
        let words = example.parsed.words_of(placed);
        let is_there = |other: &Spot| {
            other.part == spot.part && other.node.is_some_and(|node| example.parsed.words_of(node) == words)
        };
        example.spots(self.family).iter().any(is_there).then_some((example, placed))
    }

    /// The example with a text that has stood in the same part of another.
    pub fn with_known_text(
        self,
        stock: &Stock,
        example: &Example,
        spot: &Spot,
        rng: &mut ChaCha8Rng,
    ) -> Option<Example> {
        let mut texts = stock.texts(spot.part);
        let text = texts.nth(rng.random_range(0..texts.len().max(1)))?;
        Some(self.with_text(example, spot, text)?.0)
    }

    /// The example with a random text in a hole, or a further item in a gap.
    pub fn with_new_text(self, example: &Example, spot: &Spot, rng: &mut ChaCha8Rng) -> Option<Example> {
        let parsed = &example.parsed;
        match self.element(spot)? {
            Element::Hole(hole) => {
                let text =
                    draw(self.syntax, hole, parsed.tree.text_of(spot.node?), &At(&parsed.tree, spot.node?), rng)?;
                // A name that happens to be in use would add a link.
                let is_new = !hole.limit.takes_any_text()
                    || !text.iter().all(u8::is_ascii_alphabetic)
                    || parsed.all_words().all(|word| word != text);
                let (new, placed) = self.with_text(example, spot, &text).filter(|_| is_new)?;
                // The name of a link is the same in all its places, and a limit may be on the spelling.
                let is_free =
                    hole.link.is_none() && matches!(hole.limit, Limit::None | Limit::As(_) | Limit::Except(_));
                Some(is_free.then(|| self.with_names(&new, new.parsed.extent(placed), rng)).flatten().unwrap_or(new))
            }
            Element::Gap(label) => {
                let is_here = |opening: &Opening| {
                    opening.position == spot.position
                        && label.as_ref().is_none_or(|label| opening.has_label(self.syntax, parsed, label))
                };
                let cores = example.found.cores.iter().flat_map(|&core| parsed.tree.subtree(core));
                let here: Vec<Opening> =
                    cores.flat_map(|list| openings(self.syntax, parsed, list)).filter(is_here).collect();
                let opening = here.choose(rng)?;
                let new = opening.insert(self.syntax, parsed, &opening.random_item(self.syntax, parsed, rng)?)?;
                let (new, added) = (self.example(new.clone())?, added_to(parsed.text(), new.text()));
                Some(self.with_names(&new, added, rng).unwrap_or(new))
            }
            _ => None,
        }
    }

    /// The example with names in its `generated` part that are in scope, if the family still matches as it did.
    fn with_names(self, example: &Example, generated: Range<usize>, rng: &mut ChaCha8Rng) -> Option<Example> {
        let is_alike =
            |new: &Example| (new.found.clause, &new.found.members) == (example.found.clause, &example.found.members);
        let read = |text: &[u8]| self.example(self.syntax.parse_like(text, &example.parsed)?).filter(is_alike);
        let text = self.syntax.grammar.with_names(example.text(), generated, &|text| read(text).is_some(), rng);
        (text != example.text()).then(|| read(&text))?
    }

    /// What the file calls the kind of new texts that a spot gets.
    pub fn kind(self, spot: &Spot) -> Option<&'a str> {
        match self.element(spot)? {
            Element::Hole(hole) => Some(hole.rule.map_or("any", |rule| self.syntax.grammar.name(rule))),
            Element::Gap(_) => Some("gaps"),
            _ => None,
        }
    }
}
