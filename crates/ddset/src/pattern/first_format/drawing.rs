//! Draws a new fill for a hole, as its restriction and its guide allow.

use std::cell::RefCell;

use ddset_grammar::{ExprId, Grammar, RuleId, Steer};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::guide::Feature;
use super::hole::{Hole, Role};
use super::shape::{FRAGMENT_MARK, Shape, is_name_token};

/// How often a fill is derived before one that the guide allows is given up on. Deriving costs no run.
const TRIES: usize = 12;
/// How often a name is taken from the input, where a new one would do too.
const OLD_NAME_SHARE: f64 = 0.4;

struct Steering<'a> {
    shape: &'a Shape,
    avoided: &'a [Feature],
    route: &'a [ExprId],
    features: RefCell<Vec<Feature>>,
}

impl Steering<'_> {
    fn note(&self, feature: Feature) {
        let mut features = self.features.borrow_mut();
        if !features.contains(&feature) {
            features.push(feature);
        }
    }
}

impl Steer for Steering<'_> {
    fn route(&self) -> &[ExprId] {
        self.route
    }

    fn avoids(&self, place: ExprId) -> bool {
        self.avoided.contains(&Feature::Takes(place))
    }

    fn took(&self, place: ExprId) {
        self.note(Feature::Takes(place));
    }

    fn token(&self, token: RuleId, rng: &mut ChaCha8Rng) -> Option<String> {
        if !is_name_token(&self.shape.grammar, token) {
            return None;
        }
        let wants_old = !self.avoided.contains(&Feature::OldName)
            && (self.avoided.contains(&Feature::NewName) || rng.random_bool(OLD_NAME_SHARE));
        let old = self.shape.names.iter().filter(|(known, _)| wants_old && *known == token).choose(rng);
        self.note(if old.is_some() { Feature::OldName } else { Feature::NewName });
        old.map(|(_, name)| name.clone())
    }
}

impl Shape {
    /// A fill about `slack` bytes longer than the shortest at most.
    pub(crate) fn draw(&self, hole: &Hole, slack: usize, rng: &mut ChaCha8Rng) -> Option<String> {
        let (grammar, site, avoided) = (&*self.grammar, hole.site(), &hole.guide.avoided[..]);
        if let Some(bounds) = hole.restriction.bounds {
            let model = String::from_utf8_lossy(self.tree.text_of(site.node));
            let text = bounds.draw(&model, rng)?;
            return Some(text);
        }
        if let Some(token) = site.token(grammar) {
            // A name that happens to be in use would add a link.
            let is_taken = |text: &String| self.names.iter().any(|(_, name)| name == text);
            let text = (0..TRIES)
                .find_map(|more| grammar.random(token, slack + more, rng, &()).filter(|text| !is_taken(text)))?;
            return Some(text);
        }
        let is_barred = |one: ExprId| hole.restriction.except.contains(&one) || avoided.contains(&Feature::Takes(one));
        let open: Vec<ExprId> = site.alternatives(grammar).into_iter().filter(|&one| !is_barred(one)).collect();
        (0..TRIES).find_map(|_| {
            let route = match site.role {
                Role::Surrounds => self.routes().to(grammar, site.rule, rng, is_barred)?,
                _ => open.choose(rng).copied().into_iter().collect(),
            };
            let steering = Steering { shape: self, avoided, route: &route, features: RefCell::default() };
            let text = match site.role {
                Role::Replaces => grammar.random(site.rule, slack, rng, &steering)?,
                Role::Extends(_) => grammar.random_at(site.rule, site.body(grammar), slack, rng, &steering)?,
                Role::Surrounds => marked(
                    grammar,
                    grammar.random(grammar.start(), slack, rng, &steering)?,
                    site.rule,
                    route.last(),
                    rng,
                )?,
            };
            let features = steering.features.into_inner();
            (!features.iter().any(|feature| avoided.contains(feature))).then_some(text)
        })
    }
}

/// A whole input with the mark in the place of a node of `rule`, at `place` if there is one.
fn marked(
    grammar: &Grammar,
    mut text: String,
    rule: RuleId,
    place: Option<&ExprId>,
    rng: &mut ChaCha8Rng,
) -> Option<String> {
    let tree = grammar.parse_strict("", text.as_bytes()).ok()?;
    let nodes = tree.nodes().filter(|&node| tree.rule(node) == Some(rule)).collect::<Vec<_>>();
    let node = nodes.iter().filter(|&&node| tree.slot(node).as_ref() == place).choose(rng).or(nodes.last())?;
    text.get(tree.span(*node))?;
    text.replace_range(tree.span(*node), FRAGMENT_MARK);
    Some(text)
}
