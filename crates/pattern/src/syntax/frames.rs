//! The shortest texts that show each choice of a grammar.
//!
//! A *form* is a whole text of a rule, such as `b + c`. A *frame* has a place for a given text, such as `b(◊)`.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use ddset_grammar::{ExprId, NodeId, RuleId, Steer, is_word_byte};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Syntax;
use super::parsed::Parsed;
use super::writing::Writer;

/// Stands for the framed text while a frame is derived. No grammar gives this character a meaning.
const MARK: &str = "\u{e000}";
/// A way through one more construct counts as this many bytes, so that the fewest constructs win over the fewest bytes.
const STEP_COST: usize = 100;
/// A way takes one more construct, such as parentheses, rather than a form that is valid only at times.
const RARE_COST: usize = STEP_COST * 3 / 2;

/// What stands in the other places of a form or a frame. Some subjects reject unknown names, and others `0 = 0`.
#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Names,
    Minimal,
}

pub const FILLINGS: [Filling; 2] = [Filling::Names, Filling::Minimal];

/// A place in a rule from which texts are derived.
#[derive(Clone, Copy, PartialEq)]
pub struct Root {
    pub rule: RuleId,
    pub place: ExprId,
}

pub struct Form {
    texts: [Vec<u8>; 2],
    /// The grammar marks it as valid only at times.
    pub is_rare: bool,
}

/// The frame of one alternative around one of the rules that it names.
pub struct Step {
    pub owner: RuleId,
    to: RuleId,
    /// What comes before and after, for each filling.
    sides: [[Vec<u8>; 2]; 2],
    is_rare: bool,
    is_only_parsed: bool,
}

/// Steps from the outside in.
#[derive(Clone)]
pub struct Frame {
    steps: Vec<Arc<Step>>,
    /// The rule of the framed text.
    pub target: RuleId,
}

/// A text with a frame in it.
pub struct Framed {
    pub text: Vec<u8>,
    pub outer: Range<usize>,
    pub inner: Range<usize>,
}

impl Root {
    pub fn of_rule(syntax: &Syntax, rule: RuleId) -> Self {
        Self { rule, place: syntax.grammar.body(rule) }
    }

    /// All that may stand where a node does: its rule, or a choice of which that is one.
    pub fn at(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> Option<Self> {
        let (grammar, own) = (&syntax.grammar, Self::of_rule(syntax, parsed.tree.rule(node)?));
        let Some((slot, (_, rule))) = parsed.tree.slot(node).zip(parsed.owner(node)) else { return Some(own) };
        let choice = grammar
            .places_around(slot)
            .nth(1)
            .filter(|&around| around != slot && grammar.alternatives(around).contains(&slot));
        Some(choice.map_or(own, |place| Self { rule, place }))
    }
}

impl Form {
    pub fn text(&self, filling: Filling) -> &[u8] {
        &self.texts[filling as usize]
    }
}

impl Step {
    fn is_blank(&self) -> bool {
        self.sides[0].iter().all(|side| side.trim_ascii().is_empty())
    }

    fn cost(&self) -> usize {
        let bytes: usize = self.sides[0].iter().map(Vec::len).sum();
        1 + bytes + STEP_COST * usize::from(!self.is_blank()) + RARE_COST * usize::from(self.is_rare)
    }
}

impl Frame {
    /// The steps that add text.
    pub fn constructs(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps.iter().map(|step| &**step).filter(|step| !step.is_blank())
    }

    pub fn depth(&self) -> usize {
        self.constructs().count()
    }

    pub fn is_only_parsed(&self) -> bool {
        self.steps.iter().any(|step| step.is_only_parsed)
    }

    pub fn is_rare(&self) -> bool {
        self.steps.iter().any(|step| step.is_rare)
    }

    /// `text` with the frame around `inner` in place of `range`.
    pub fn put(&self, syntax: &Syntax, text: &[u8], range: Range<usize>, inner: &[u8], filling: Filling) -> Framed {
        let (mut writer, mut margins) = (Writer::new(syntax), Vec::new());
        let start = writer.keep(&text[..range.start]).end;
        for step in &self.steps {
            margins.push(writer.margin());
            writer.put(&step.sides[filling as usize][0]);
        }
        let inner = writer.put(inner);
        for (step, margin) in self.steps.iter().zip(margins).rev() {
            writer.put_at(&step.sides[filling as usize][1], &margin);
        }
        let outer = start..writer.text.len();
        writer.keep(&text[range.end..]);
        Framed { text: writer.text, outer, inner }
    }

    /// Its text, with a mark for the framed one.
    pub fn outline(&self) -> Vec<u8> {
        let before = self.steps.iter().map(|step| &step.sides[0][0][..]);
        let after = self.steps.iter().rev().map(|step| &step.sides[0][1][..]);
        before.chain([MARK.as_bytes()]).chain(after).collect::<Vec<_>>().concat()
    }
}

/// Derives forms and frames, with names that a given text does not have.
pub struct Frames {
    syntax: Arc<Syntax>,
    names: Vec<String>,
    /// Optional words that frames have where they can, since a text may be valid only beside them.
    keywords: Vec<Vec<u8>>,
    takes_names: RefCell<FxHashMap<RuleId, bool>>,
    steps: std::cell::OnceCell<Vec<Arc<Step>>>,
}

struct Outline<'a> {
    frames: &'a Frames,
    route: &'a [ExprId],
    marked: Option<ExprId>,
    filling: Filling,
    names_used: std::cell::Cell<usize>,
}

impl Steer for Outline<'_> {
    fn route(&self) -> &[ExprId] {
        self.route
    }

    fn text_at(&self, place: ExprId) -> Option<String> {
        if Some(place) == self.marked {
            return Some(MARK.to_owned());
        }
        let (grammar, number) = (&self.frames.syntax.grammar, self.names_used.get());
        let rule = grammar.referent(place).filter(|&rule| grammar.constant(rule).is_none())?;
        let filler = self.frames.filler(rule, self.filling, number);
        // One of the two fillings repeats its name, as the tags of an element must.
        self.names_used.set(number + usize::from(self.filling == Filling::Names));
        // A token may need a change of the lexer's mode, which only a derivation makes.
        filler.filter(|filler| !grammar.is_token(rule) || Some(filler.as_str()) != grammar.minimal(rule))
    }
}

impl Frames {
    pub fn new(syntax: &Arc<Syntax>, text: &Parsed) -> Self {
        let taken: FxHashSet<Vec<u8>> = text.all_words().map(<[u8]>::to_ascii_lowercase).collect();
        let letters = ('b'..='z').map(String::from).chain(('a'..='z').map(|letter| format!("zq{letter}")));
        let names = letters.filter(|name| !taken.contains(name.as_bytes())).collect();
        let keywords =
            text.all_words().filter(|word| word.iter().all(u8::is_ascii_alphabetic)).map(<[u8]>::to_vec).collect();
        let (takes_names, steps) = Default::default();
        Self { syntax: syntax.clone(), names, keywords, takes_names, steps }
    }

    /// The plainest text of a rule. Fillers of different numbers have different names.
    pub fn filler(&self, rule: RuleId, filling: Filling, number: usize) -> Option<String> {
        let grammar = &self.syntax.grammar;
        let minimal = grammar.minimal(rule)?;
        let Some(name) = self.names.get(number % self.names.len().max(1)) else { return Some(minimal.to_owned()) };
        let takes_names = *self.takes_names.borrow_mut().entry(rule).or_insert_with(|| {
            !minimal.is_empty() && minimal.bytes().all(is_word_byte) && grammar.accepts(rule, name.as_bytes())
        });
        let wants_name = filling == Filling::Names || minimal.starts_with(char::is_alphabetic);
        Some(if takes_names && wants_name { name.clone() } else { minimal.to_owned() })
    }

    fn derive(&self, root: Root, route: &[ExprId], marked: Option<ExprId>) -> Option<[String; 2]> {
        let [named, minimal] = FILLINGS.map(|filling| {
            let outline = Outline { frames: self, route, marked, filling, names_used: 0.into() };
            self.syntax.grammar.minimal_along(root.rule, root.place, &outline)
        });
        Some([named?, minimal?])
    }

    /// The places from `place` up to the root.
    fn way_to(&self, root: Root, place: ExprId) -> Vec<ExprId> {
        self.syntax.grammar.places_around(place).take_while(|&around| around != root.place).collect()
    }

    fn is_alternative(&self, place: ExprId) -> bool {
        let grammar = &self.syntax.grammar;
        grammar.places_around(place).nth(1).is_some_and(|around| grammar.alternatives(around).contains(&place))
    }

    fn is_repeated(&self, place: ExprId) -> bool {
        let grammar = &self.syntax.grammar;
        grammar.places_around(place).nth(1).is_some_and(|around| grammar.repetition(around).is_some())
    }

    fn is_rare(&self, route: &[ExprId]) -> bool {
        route.iter().any(|&place| self.syntax.grammar.is_guarded(place))
    }

    /// A form for each alternative, and then for each optional part.
    pub fn forms(&self, root: Root) -> Vec<Form> {
        let grammar = &self.syntax.grammar;
        if grammar.is_token(root.rule) {
            return Vec::new();
        }
        let options =
            grammar.places_in(root.place).filter(|&place| self.is_alternative(place) || self.is_repeated(place));
        let mut routes: Vec<Vec<ExprId>> =
            options.map(|option| self.way_to(root, option)).chain([Vec::new()]).collect();
        routes.sort_by_key(|route| route.iter().any(|&place| self.is_repeated(place)));
        let mut forms = IndexMap::new();
        for route in routes {
            let Some(texts) = self.derive(root, &route, None) else { continue };
            forms
                .entry(texts[0].clone())
                .or_insert(Form { texts: texts.map(String::into_bytes), is_rare: self.is_rare(&route) });
        }
        forms.into_values().collect()
    }

    /// The routes to a slot: the plain one, and one through each choice beside it, as in `'?.' (name | arguments)`.
    fn routes_to(&self, root: Root, slot: ExprId) -> Vec<Vec<ExprId>> {
        let (grammar, mut route) = (&self.syntax.grammar, self.way_to(root, slot));
        let whole = if grammar.alternatives(root.place) == [root.place] {
            root.place
        } else {
            route.last().copied().unwrap_or(slot)
        };
        let text = |place: ExprId| grammar.minimal_at(root.rule, place).unwrap_or_default().trim().as_bytes().to_vec();
        let is_keyword = |&place: &ExprId| {
            self.is_repeated(place) && grammar.is_constant_at(place) && self.keywords.contains(&text(place))
        };
        let keyed: Vec<ExprId> = grammar.places_in(whole).filter(is_keyword).collect();
        route.extend(&keyed);
        let is_beside = |&place: &ExprId| {
            let way = self.way_to(root, place);
            let own: Vec<ExprId> =
                way.iter().copied().take_while(|above| !route.contains(above) && *above != whole).collect();
            let competes = |&above: &ExprId| {
                self.is_repeated(above)
                    || self.is_alternative(above)
                        && grammar.places_around(above).nth(1).is_some_and(|choice| route.contains(&choice))
            };
            self.is_alternative(place) && !own.is_empty() && !own.iter().any(competes) && !text(place).is_empty()
        };
        let variants =
            grammar.places_in(whole).filter(is_beside).map(|place| [route.clone(), self.way_to(root, place)].concat());
        std::iter::once(route.clone()).chain(variants).collect()
    }

    fn steps_in(&self, root: Root) -> Vec<Step> {
        let (grammar, mut steps, mut seen) = (&self.syntax.grammar, Vec::new(), IndexSet::new());
        for slot in grammar.places_in(root.place).filter(|_| !grammar.is_token(root.rule)) {
            let Some(to) = grammar.referent(slot).filter(|&to| !self.syntax.is_keyword(to)) else { continue };
            for route in self.routes_to(root, slot) {
                let Some(texts) = self.derive(root, &route, Some(slot)) else { continue };
                let [Some(named), Some(minimal)] = [self.sides(&texts[0]), self.sides(&texts[1])] else { continue };
                if seen.insert((to, named.clone())) {
                    let (sides, is_rare) = ([named, minimal], self.is_rare(&route));
                    let is_only_parsed = route.iter().any(|&place| grammar.is_only_parsed(place));
                    steps.push(Step { owner: root.rule, to, sides, is_rare, is_only_parsed });
                }
            }
        }
        steps
    }

    /// What comes before the mark and after it, without the spaces that only the mark needed.
    fn sides(&self, text: &str) -> Option<[Vec<u8>; 2]> {
        let (mut before, mut after) = text.split_once(MARK).filter(|(_, after)| !after.contains(MARK))?;
        if self.syntax.skips_spaces {
            before = Some(before.trim_end_matches(' ')).filter(|short| !short.ends_with('\n')).unwrap_or(before);
            after = after.trim_start_matches(' ');
        }
        Some([before.into(), after.into()])
    }

    pub fn steps(&self) -> &[Arc<Step>] {
        self.steps.get_or_init(|| {
            let all = self.syntax.grammar.all_rules().flat_map(|rule| self.steps_in(Root::of_rule(&self.syntax, rule)));
            all.map(Arc::new).collect()
        })
    }

    /// For each rule that leads to one of `targets`, the cheapest frame that does.
    pub fn ways_into(&self, targets: &[RuleId]) -> IndexMap<RuleId, Frame> {
        let mut ways: IndexMap<RuleId, (usize, Frame)> =
            targets.iter().map(|&target| (target, (0, Frame { steps: Vec::new(), target }))).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for step in self.steps() {
                let Some((cost, way)) = ways.get(&step.to) else { continue };
                let cost = cost + step.cost();
                if ways.get(&step.owner).is_none_or(|(known, _)| cost < *known) {
                    let steps = std::iter::once(step).chain(&way.steps).cloned().collect();
                    ways.insert(step.owner, (cost, Frame { steps, target: way.target }));
                    has_changed = true;
                }
            }
        }
        ways.sort_by_key(|_, (cost, _)| *cost);
        ways.into_iter().map(|(rule, (_, way))| (rule, way)).collect()
    }

    /// The steps with which a way from `root` starts.
    fn first_steps(&self, root: Root) -> Vec<Arc<Step>> {
        if root.place == self.syntax.grammar.body(root.rule) {
            return self.steps().iter().filter(|step| step.owner == root.rule).cloned().collect();
        }
        self.steps_in(root).into_iter().map(Arc::new).collect()
    }

    /// For each rule that `root` leads to, the cheapest frame that does.
    pub fn ways_from(&self, root: Root) -> IndexMap<RuleId, Frame> {
        let (is_whole_rule, first) = (root.place == self.syntax.grammar.body(root.rule), self.first_steps(root));
        let mut ways: IndexMap<RuleId, (usize, Vec<Arc<Step>>)> = IndexMap::new();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (index, step) in first.iter().chain(self.steps()).enumerate() {
                let start = (0, Vec::new());
                let Some((cost, way)) = (if index < first.len() { Some(&start) } else { ways.get(&step.owner) }) else {
                    continue;
                };
                let cost = cost + step.cost();
                if ways.get(&step.to).is_none_or(|(known, _)| cost < *known) && !(is_whole_rule && step.to == root.rule)
                {
                    ways.insert(step.to, (cost, way.iter().chain([step]).cloned().collect()));
                    has_changed = true;
                }
            }
        }
        ways.into_iter().map(|(target, (_, steps))| (target, Frame { steps, target })).collect()
    }

    /// For each step that lies on a way from `root` to one of `targets`, the cheapest frame through it. The plainest
    /// come first.
    pub fn between(&self, root: Root, targets: &[RuleId]) -> Vec<Frame> {
        let (first, ways) = (self.first_steps(root), self.ways_from(root));
        let (below, mut frames) = (self.ways_into(targets), IndexMap::new());
        let later = self.steps().iter().filter_map(|step| Some((&ways.get(&step.owner)?.steps[..], step)));
        for (above, step) in first.iter().map(|step| (&[][..], step)).chain(later) {
            let Some(Frame { steps, target }) = below.get(&step.to) else { continue };
            let frame = Frame { steps: above.iter().chain([step]).chain(steps).cloned().collect(), target: *target };
            frames.entry(frame.outline()).or_insert(frame);
        }
        let mut frames: Vec<Frame> = frames.into_values().collect();
        frames.sort_by_key(|frame| (frame.depth(), frame.is_rare()));
        frames
    }
}
