//! The places where a text has room for a further item or an optional part.

use ddset_grammar::{ExprId, Kind, NodeId, RuleId, Steer, Tree};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::frames::{Filling, Frames, Root};
use super::parsed::Parsed;
use super::writing::{Writer, replaced};
use super::{RuleKind, Syntax};

/// A random item is at most about so many bytes longer than the shortest, which keeps most of them valid.
const MAX_SLACK: usize = 16;

#[derive(Clone, Copy)]
enum Neighbour {
    None,
    Before(NodeId),
    After(NodeId),
    /// The `x` of `x (',' x)*`, and the place of the separator.
    BeforeHead(NodeId, ExprId),
}

#[derive(Clone, Copy)]
pub struct Opening {
    pub list: NodeId,
    /// The number of words before it.
    pub position: usize,
    /// The list may have many items, and is no optional part.
    pub is_repeated: bool,
    /// What a new item derives from.
    pub root: Root,
    owner: RuleId,
    neighbour: Neighbour,
}

/// What a gap calls the items of a list: the first rule that they have, white space aside, or else their first word.
pub fn label(syntax: &Syntax, list: ExprId) -> String {
    let grammar = &syntax.grammar;
    let name =
        rules_in(syntax, list).find(|&rule| grammar.constant(rule).is_none() && syntax.kind(rule) != RuleKind::Blank);
    name.map_or_else(|| plain_label(syntax, list), |rule| grammar.name(rule).to_owned())
}

/// A gap may also call a list by the white space that its items start with.
pub fn has_label(syntax: &Syntax, list: ExprId, name: &str) -> bool {
    label(syntax, list) == name || plain_label(syntax, list) == name
}

fn rules_in(syntax: &Syntax, list: ExprId) -> impl Iterator<Item = RuleId> {
    syntax.grammar.places_in(list).filter_map(|place| syntax.grammar.referent(place))
}

fn plain_label(syntax: &Syntax, list: ExprId) -> String {
    let grammar = &syntax.grammar;
    let name = rules_in(syntax, list).find(|&rule| grammar.constant(rule).is_none()).map(|rule| grammar.name(rule));
    let shown = || grammar.show(grammar.repetition(list).map_or(list, |(body, ..)| body));
    name.or_else(|| grammar.constant(rules_in(syntax, list).next()?)).map_or_else(shown, str::to_owned)
}

/// If the items of `list` are a separator and then one like `head`, the place of that separator.
pub fn separator(syntax: &Syntax, parsed: &Parsed, head: NodeId, list: NodeId) -> Option<ExprId> {
    let grammar = &syntax.grammar;
    let (body, _, most) = grammar.repetition(parsed.tree.slot(list)?)?;
    let elements = grammar.elements(body);
    let (first, next) = (*elements.first()?, grammar.referent(*elements.last()?)?);
    let is_repeated = most > 1 && parsed.tree.rule(head) == Some(next);
    let is_recursive = parsed.owner(list).is_some_and(|(_, owner)| owner == next) && parsed.tree.rule(head).is_some();
    (elements.len() > 1 && grammar.is_constant_at(first) && (is_repeated || is_recursive)).then_some(first)
}

pub fn openings(syntax: &Syntax, parsed: &Parsed, list: NodeId) -> Vec<Opening> {
    let tree = &parsed.tree;
    let repetition = tree.slot(list).filter(|_| parsed.is_list(list)).and_then(|slot| syntax.grammar.repetition(slot));
    let Some(((body, _, most), (_, owner))) = repetition.zip(parsed.owner(list)) else { return Vec::new() };
    let opening = |position, neighbour| Opening {
        list,
        position,
        is_repeated: most > 1,
        root: Root { rule: owner, place: body },
        owner,
        neighbour,
    };
    let (items, mut all): (Vec<NodeId>, _) = (tree.children(list).collect(), Vec::new());
    let head = tree.parent(list).and_then(|parent| tree.children(parent).take_while(|&child| child != list).last());
    if let Some((head, place)) = head.and_then(|head| Some((head, separator(syntax, parsed, head, list)?))) {
        let root = Root::of_rule(syntax, tree.rule(head).unwrap_or(owner));
        all.push(Opening { root, ..opening(parsed.words_of(head).start, Neighbour::BeforeHead(head, place)) });
    }
    if items.len() < most {
        all.extend(items.iter().map(|&item| opening(parsed.words_of(item).start, Neighbour::Before(item))));
        all.push(opening(
            parsed.words_of(list).end,
            items.last().map_or(Neighbour::None, |&last| Neighbour::After(last)),
        ));
    }
    all
}

/// Tells a derivation where its text will stand.
pub struct At<'a>(pub &'a Tree, pub NodeId);

impl Steer for At<'_> {
    fn site(&self) -> Option<(&Tree, NodeId)> {
        Some((self.0, self.1))
    }
}

impl Opening {
    pub fn has_label(&self, syntax: &Syntax, parsed: &Parsed, name: &str) -> bool {
        parsed.tree.slot(self.list).is_some_and(|slot| has_label(syntax, slot, name))
    }

    pub fn plain_item(&self, frames: &Frames, filling: Filling) -> Option<Vec<u8>> {
        if matches!(self.neighbour, Neighbour::BeforeHead(..)) {
            return frames.filler(self.root.rule, filling, 0).map(String::into_bytes);
        }
        let forms = frames.forms(self.root);
        let form =
            forms.iter().filter(|form| !form.text(filling).trim_ascii().is_empty()).min_by_key(|form| form.is_rare)?;
        Some(form.text(filling).to_vec())
    }

    pub fn random_item(&self, syntax: &Syntax, parsed: &Parsed, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
        let (Root { rule, place }, slack, at) =
            (self.root, rng.random_range(0..=MAX_SLACK), At(&parsed.tree, self.list));
        let item = match self.neighbour {
            Neighbour::BeforeHead(..) => syntax.grammar.random(rule, slack, rng, &at),
            _ => syntax.grammar.random_at(rule, place, slack, rng, &at),
        };
        item.filter(|item| !item.trim().is_empty()).map(String::into_bytes)
    }

    /// The rule that an item is, if it is nothing else.
    pub fn inner_root(&self, syntax: &Syntax) -> Option<Root> {
        Some(Root::of_rule(syntax, syntax.grammar.referent(self.root.place)?))
    }

    pub fn is_at_end(&self, parsed: &Parsed) -> bool {
        self.position == parsed.words_of(self.list).end
    }

    /// The text with `item` added.
    pub fn text_with(&self, syntax: &Syntax, parsed: &Parsed, item: &[u8]) -> Option<Vec<u8>> {
        let mut writer = Writer::new(syntax);
        let node = match self.neighbour {
            Neighbour::None => self.list,
            Neighbour::Before(node) | Neighbour::After(node) | Neighbour::BeforeHead(node, _) => node,
        };
        let pieces = match self.neighbour {
            Neighbour::None | Neighbour::After(_) => vec![parsed.lifted(node), item.to_vec()],
            Neighbour::Before(_) => vec![item.to_vec(), parsed.lifted(node)],
            Neighbour::BeforeHead(_, separator) => {
                vec![item.to_vec(), syntax.grammar.minimal_at(self.owner, separator)?.into_bytes(), parsed.lifted(node)]
            }
        };
        for piece in pieces {
            writer.keep(&piece);
        }
        Some(replaced(syntax, parsed.text(), [(parsed.extent(node), &writer.text[..])]).0)
    }

    /// The same, if that is then read as an item of this list.
    pub fn insert(&self, syntax: &Syntax, parsed: &Parsed, item: &[u8]) -> Option<Parsed> {
        let text = self.text_with(syntax, parsed, item)?;
        let items = |tree: &Tree| {
            let is_item =
                |&node: &NodeId| tree.kind(node) == Kind::Item && tree.slot(node) == parsed.tree.slot(self.list);
            tree.nodes().filter(is_item).count()
        };
        syntax.parse_like(&text, parsed).filter(|new| items(&new.tree) > items(&parsed.tree))
    }
}

/// The same, if the list is just `(',' x)*`.
pub fn plain_separator(syntax: &Syntax, parsed: &Parsed, head: NodeId, list: NodeId) -> Option<ExprId> {
    let grammar = &syntax.grammar;
    let (body, _, most) = grammar.repetition(parsed.tree.slot(list).filter(|_| parsed.is_list(list))?)?;
    let [_, element] = grammar.elements(body)[..] else { return None };
    let is_plain = most > 1 && parsed.tree.rule(head) == grammar.referent(element);
    separator(syntax, parsed, head, list).filter(|_| is_plain)
}

/// How many items the outermost list of a node has. A node that only has room for an optional part counts as empty.
pub fn item_count(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> Option<usize> {
    let (tree, mut has_room) = (&parsed.tree, false);
    let mut pending = std::collections::VecDeque::from([node]);
    while let Some(parent) = pending.pop_front() {
        let mut head = None;
        for child in tree.children(parent) {
            let repetition =
                tree.slot(child).filter(|_| parsed.is_list(child)).and_then(|slot| syntax.grammar.repetition(slot));
            if repetition.is_some_and(|(.., most)| most > 1) {
                let has_head = head.is_some_and(|head| separator(syntax, parsed, head, child).is_some());
                return Some(tree.children(child).count() + usize::from(has_head));
            }
            has_room |= repetition.is_some();
            head = Some(child);
            pending.push_back(child);
        }
    }
    has_room.then_some(0)
}
