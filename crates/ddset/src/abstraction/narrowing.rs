//! Makes the family stop matching an input that passes, while it keeps those that fail.

use ddset_grammar::NodeId;
use indexmap::IndexSet;

use super::probes::lowest;
use super::search::Search;
use crate::pattern::stock::{Example, Feature, Part, Stock};
use crate::syntax::parsed::Parsed;
use crate::template::extraction::{Skeleton, hole_for};
use crate::template::{Element, Family, Hole, Limit, Site, Template};

/// More exceptions to one fragment would be a list of accidents, and no explanation.
const MAX_EXCEPTIONS: usize = 6;
/// Nor does a longer exception explain anything.
const MAX_EXCEPTION_ELEMENTS: usize = 28;

/// With no more failing examples, a gap or a wrapper is not worth an exception.
const RARE: usize = 3;

/// How much of a text an exception spells out.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// The construct, with holes and gaps.
    Form,
    /// Also the constructs of its parts.
    Parts,
    Words,
}

const DETAILS: [Detail; 3] = [Detail::Form, Detail::Parts, Detail::Words];

impl Search<'_, '_> {
    /// Whether `other` matches each failing input that the family does.
    pub(super) fn keeps_examples(&self, other: &Family) -> bool {
        self.failing
            .values()
            .chain(&self.inputs)
            .all(|parsed| other.find(&self.syntax, parsed).is_some() || !self.matches(parsed))
    }

    /// Takes `narrower` for the family, if it sets `passing` apart from all that fails.
    pub(super) fn adopt_if_sound(&mut self, narrower: Family, passing: &Parsed) -> bool {
        let is_sound = narrower.find(&self.syntax, passing).is_none() && self.keeps_examples(&narrower);
        if is_sound {
            self.family = narrower;
        }
        is_sound
    }

    /// A template for `top`, in which the nodes for which `is_spelt` holds are spelt out, and the others are holes.
    fn outline(&self, parsed: &Parsed, top: NodeId, has_gaps: bool, is_spelt: impl Fn(NodeId) -> bool) -> Template {
        let part = |node: NodeId| hole_for(&self.syntax, parsed, node).filter(|_| !is_spelt(node));
        let skeleton = Skeleton::new(&self.syntax, parsed, lowest(parsed, top), part);
        if has_gaps { skeleton.open_template(&self.syntax, parsed) } else { skeleton.template(parsed, &[]) }
    }

    /// Whether a node at or below `top` is spelt out in its description.
    fn is_detail(&self, parsed: &Parsed, top: NodeId, node: NodeId, detail: Detail) -> bool {
        let between = std::iter::once(node)
            .chain(parsed.tree.ancestors(node))
            .take_while(|&above| parsed.tree.contains(top, above));
        let constructs: IndexSet<_> =
            between.filter(|&above| parsed.tree.rule(above).is_some()).map(|above| parsed.words_of(above)).collect();
        let is_open_token = parsed.tree.rule(node).is_some_and(|rule| self.syntax.grammar.is_token(rule));
        match detail {
            Detail::Form => constructs.len() <= 1 && !is_open_token,
            Detail::Parts => constructs.len() <= 2 && !is_open_token,
            Detail::Words => true,
        }
    }

    fn described(&self, parsed: &Parsed, node: NodeId, detail: Detail) -> Template {
        self.outline(parsed, node, detail != Detail::Words, |inner| self.is_detail(parsed, node, inner, detail))
    }

    /// Excepts what stands in a hole.
    fn except_fill(&mut self, passing: &Example, site: Site, node: NodeId) -> bool {
        let Element::Hole(Hole { limit: Limit::None | Limit::Except(_), link: None, .. }) = self.family.element(site)
        else {
            return false;
        };
        DETAILS.into_iter().any(|detail| {
            let (exception, mut narrower) = (self.described(&passing.parsed, node, detail), self.family.clone());
            let set = narrower.element(site).set().unwrap_or_else(|| narrower.add_set(Vec::new()));
            if let Element::Hole(hole) = &mut narrower.sets[site.set][site.member][site.index] {
                hole.limit = Limit::Except(set);
            }
            narrower.sets[set].push(exception);
            narrower.sets[set].len() <= MAX_EXCEPTIONS * MAX_EXCEPTIONS
                && self.adopt_if_sound(narrower, &passing.parsed)
        })
    }

    /// Excepts a whole fragment, with the constructs that `suspects` are, or else its place.
    fn except_fragment(&mut self, Example { parsed, found }: &Example, suspects: &[NodeId]) -> bool {
        let (tree, fragments) = (&parsed.tree, self.family.clauses[found.clause].fragments.clone());
        let is_hole = |site: Site| matches!(self.family.element(site), Element::Hole(_) | Element::Gap(_));
        let open: Vec<_> = found
            .captures
            .iter()
            .filter(|capture| is_hole(capture.site))
            .map(|capture| capture.words.clone())
            .collect();
        let is_own = |node: NodeId| {
            let words = parsed.words_of(node);
            !open.iter().any(|open| open.start <= words.start && words.end <= open.end)
        };
        let mut exceptions = Vec::new();
        for detail in DETAILS.into_iter().filter(|_| !suspects.is_empty()).map(Some).chain([None]) {
            let is_suspect = |node: NodeId| {
                let concerns = |&suspect: &NodeId| {
                    tree.contains(node, suspect) && node != suspect
                        || tree.contains(suspect, node)
                            && detail.is_some_and(|detail| self.is_detail(parsed, suspect, node, detail))
                };
                detail.is_some() && suspects.iter().any(concerns)
            };
            for (fragment, &core) in fragments.iter().zip(&found.cores) {
                exceptions
                    .push((fragment.not, self.outline(parsed, core, true, |node| is_own(node) || is_suspect(node))));
            }
        }
        // The way down to a part at any depth would be spelt out, and so would a whole input.
        let has_depth =
            found.captures.iter().any(|capture| matches!(self.family.element(capture.site), Element::Deep(_)));
        exceptions.retain(|(_, exception)| !has_depth && exception.len() <= MAX_EXCEPTION_ELEMENTS);
        let places = fragments
            .iter()
            .zip(&found.cores)
            .filter_map(|(fragment, &core)| Some((fragment.not_in, self.construct_around(parsed, core)?)));
        exceptions.extend(places);
        exceptions.into_iter().any(|(set, exception)| {
            let mut narrower = self.family.clone();
            narrower.sets[set].push(exception);
            narrower.sets[set].len() <= MAX_EXCEPTIONS && self.adopt_if_sound(narrower, parsed)
        })
    }

    /// Gives up the gap or the wrapper of a passing example that the fewest failing ones have, if those are few.
    fn drop_rare_feature(&mut self, passing: &Example, stock: &Stock) -> bool {
        let support = |feature: &Feature| stock.features.get(feature).map_or(0, Vec::len);
        let mut features: Vec<Feature> =
            passing.features(&self.family).into_iter().filter(|feature| support(feature) <= RARE).collect();
        features.sort_by_key(|feature| (!matches!(feature, Feature::Filled(_)), support(feature)));
        features.into_iter().any(|feature| {
            let mut narrower = self.family.clone();
            match feature {
                Feature::Filled(site) => narrower.sets[site.set][site.member][site.index] = Element::Text(Vec::new()),
                Feature::Member(set, member) if narrower.sets[set][member].contains(&Element::Set(set)) => {
                    narrower.sets[set][member].clear()
                }
                _ => return false,
            }
            narrower.find(&self.syntax, &passing.parsed).is_none() && self.adopt_unless_an_input_is_lost(narrower)
        })
    }

    fn adopt_unless_an_input_is_lost(&mut self, narrower: Family) -> bool {
        let keeps_inputs =
            self.inputs.iter().all(|input| narrower.find(&self.syntax, input).is_some() || !self.matches(input));
        if keeps_inputs {
            self.family = narrower;
        }
        keeps_inputs
    }

    /// Excepts a passing example, if that can be done. `changed` is the part in which it differs from a failing one.
    pub(super) fn except(&mut self, passing: &Example, stock: &Stock, changed: Option<Part>) -> bool {
        let parsed = &passing.parsed;
        let mut suspects = Vec::new();
        for capture in &passing.found.captures {
            let part = Part::Site(capture.site);
            let is_fill = matches!(self.family.element(capture.site), Element::Hole(_) | Element::Gap(_));
            let node = capture.node.or_else(|| parsed.node_in(parsed.bytes_of(capture.words.clone())));
            let is_new = |&node: &NodeId| stock.texts(part).all(|known| *known != parsed.lifted(node));
            if let Some(node) =
                node.filter(|node| is_fill && changed.map_or_else(|| is_new(node), |changed| changed == part))
            {
                suspects.push((capture.site, node));
            }
        }
        suspects.iter().any(|&(site, node)| changed.is_some() && self.except_fill(passing, site, node))
            || self.drop_rare_feature(passing, stock)
            || self.except_fragment(passing, &suspects.iter().map(|&(_, node)| node).collect::<Vec<_>>())
    }

    /// Gives up a gap, or leaves a hole only the forms that were seen to fail, unless an input needs more.
    pub(super) fn retreat(&mut self, site: Site, stock: &Stock) -> bool {
        let mut narrower = self.family.clone();
        let element = match self.family.element(site) {
            Element::Gap(_) => Element::Text(Vec::new()),
            Element::Hole(Hole { link: None, .. }) => {
                let spots = stock
                    .examples
                    .iter()
                    .flat_map(|example| example.spots(&self.family).into_iter().map(move |spot| (example, spot)));
                let nodes = spots
                    .filter(|(_, spot)| spot.part == Part::Site(site))
                    .filter_map(|(example, spot)| Some((&example.parsed, spot.node?)));
                let form = |(parsed, node): (&Parsed, NodeId)| {
                    self.described(
                        parsed,
                        node,
                        if parsed.words_of(node).len() > 1 { Detail::Form } else { Detail::Words },
                    )
                };
                let forms: IndexSet<Template> = nodes.map(form).collect();
                Element::Set(narrower.add_set(forms.into_iter().collect()))
            }
            _ => return false,
        };
        narrower.sets[site.set][site.member][site.index] = element;
        self.adopt_unless_an_input_is_lost(narrower)
    }
}
