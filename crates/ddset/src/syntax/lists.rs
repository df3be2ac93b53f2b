//! The places where a text has room for a further item or an optional part.

use ddset_grammar::{ExprId, Kind, NodeId, RuleId, Steer, Tree};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::Syntax;
use super::frames::{Filling, Frames, Root};
use super::parsed::Parsed;
use super::writing::{Writer, replaced};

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
pub(crate) struct Opening {
    pub(crate) list: NodeId,
    /// The number of words before it.
    pub(crate) position: usize,
    /// The list may have many items, and is no optional part.
    pub(crate) is_repeated: bool,
    /// What a new item derives from.
    root: Root,
    owner: RuleId,
    neighbour: Neighbour,
}

/// What a gap calls the items of a list: the first rule that they have, or else their first word.
pub(crate) fn label(syntax: &Syntax, list: ExprId) -> String {
    let grammar = &syntax.grammar;
    let rules = || grammar.places_in(list).filter_map(|place| grammar.referent(place));
    let name = rules().find(|&rule| grammar.constant(rule).is_none()).map(|rule| grammar.name(rule));
    let shown = || grammar.show(grammar.repetition(list).map_or(list, |(body, ..)| body));
    name.or_else(|| grammar.constant(rules().next()?)).map_or_else(shown, str::to_owned)
}

/// If the items of `list` are a separator and then one like `head`, the place of that separator.
pub(crate) fn separator(syntax: &Syntax, parsed: &Parsed, head: NodeId, list: NodeId) -> Option<ExprId> {
    let grammar = &syntax.grammar;
    let (body, _, most) = grammar.repetition(parsed.tree.slot(list)?)?;
    let elements = grammar.elements(body);
    let (first, next) = (*elements.first()?, grammar.referent(*elements.last()?)?);
    let is_repeated = most > 1 && parsed.tree.rule(head) == Some(next);
    let is_recursive = parsed.owner(list).is_some_and(|(_, owner)| owner == next) && parsed.tree.rule(head).is_some();
    (elements.len() > 1 && grammar.is_constant_at(first) && (is_repeated || is_recursive)).then_some(first)
}

pub(crate) fn openings(syntax: &Syntax, parsed: &Parsed, list: NodeId) -> Vec<Opening> {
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
pub(crate) struct At<'a>(pub(crate) &'a Tree, pub(crate) NodeId);

impl Steer for At<'_> {
    fn site(&self) -> Option<(&Tree, NodeId)> {
        Some((self.0, self.1))
    }
}

impl Opening {
    pub(crate) fn label(&self, syntax: &Syntax, parsed: &Parsed) -> String {
        parsed.tree.slot(self.list).map(|slot| label(syntax, slot)).unwrap_or_default()
    }

    pub(crate) fn plain_item(&self, frames: &Frames, filling: Filling) -> Option<Vec<u8>> {
        if matches!(self.neighbour, Neighbour::BeforeHead(..)) {
            return frames.filler(self.root.rule, filling, 0).map(String::into_bytes);
        }
        let forms = frames.forms(self.root);
        let form =
            forms.iter().filter(|form| !form.text(filling).trim_ascii().is_empty()).min_by_key(|form| form.is_rare)?;
        Some(form.text(filling).to_vec())
    }

    pub(crate) fn random_item(&self, syntax: &Syntax, parsed: &Parsed, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
        let (Root { rule, place }, slack, at) =
            (self.root, rng.random_range(0..=MAX_SLACK), At(&parsed.tree, self.list));
        let item = match self.neighbour {
            Neighbour::BeforeHead(..) => syntax.grammar.random(rule, slack, rng, &at),
            _ => syntax.grammar.random_at(rule, place, slack, rng, &at),
        };
        item.filter(|item| !item.trim().is_empty()).map(String::into_bytes)
    }

    /// The text with `item` added, if that is then read as an item of this list.
    pub(crate) fn insert(&self, syntax: &Syntax, parsed: &Parsed, item: &[u8]) -> Option<Parsed> {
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
        let (text, _) = replaced(syntax, parsed.text(), [(parsed.extent(node), &writer.text[..])]);
        let items = |tree: &Tree| {
            let is_item =
                |&node: &NodeId| tree.kind(node) == Kind::Item && tree.slot(node) == parsed.tree.slot(self.list);
            tree.nodes().filter(is_item).count()
        };
        syntax.parse_like(&text, parsed).filter(|new| items(&new.tree) > items(&parsed.tree))
    }
}
