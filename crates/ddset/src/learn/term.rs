//! A template as the learner sees it: a tree, so that each part can be dropped or changed by itself.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use ddset_pattern::template::Like;
use ddset_pattern::template::bounds::{Bounds, Quantity};
use indexmap::IndexSet;

use crate::examples::{ExampleId, Examples, Label, Position, Subtree};

// The lengths of parts. They are near the bytes that each takes in print, but what says more is never the shorter.
pub(super) const HOLE: usize = 9;
const KEYWORD: usize = 7;
/// A word that the reduced input or the language has.
const KNOWN_WORD: usize = 22;
/// Any other word may be a random fill. One example does not pay for it.
const RANDOM_WORD: usize = 60;
/// A name that ddset has chosen is hardly ever a cause, however many examples have been bred with it.
const MADE_UP_NAME: usize = 200;
/// Nothing pays for a word of the user's that the reduced input lacks.
const SECRET_WORD: usize = 10_000;
/// A place in a list where no further item may stand.
const CLOSED_GAP: usize = 3;
/// What it takes to write a set, a depth or a limit, beside its content.
const NOTATION: usize = 12;
/// Any depth is a wide claim, which must save more than one wrapper.
const DEPTH: usize = 32;
/// A further member of a set, beside its content.
const MEMBER: usize = 3;
/// A further line of a pattern, beside its content.
pub(super) const LINE: usize = 14;

/// Names a hole, so that conditions can speak of it.
pub(super) type Link = usize;

pub(super) type Identity = ((ExampleId, usize), u64);

/// Clones share their data.
#[derive(Clone)]
pub(crate) struct Term(Rc<Data>);

#[derive(Clone)]
pub(crate) struct Data {
    pub(super) kind: Kind,
    /// That of the node whose place it has.
    pub(super) label: Label,
    pub(super) parts: Vec<Term>,
    /// The example and the node that it was made from, which give it its layout.
    pub(super) model: (ExampleId, usize),
    pub(super) link: Option<Link>,
    /// A match is to tell where this stands.
    pub(super) is_marked: bool,
    /// The same for terms that match the same subtrees.
    pub(super) key: u64,
    pub(super) length: usize,
    /// Whether it or a part has a link or a mark.
    pub(super) is_traced: bool,
}

#[derive(Clone, Hash)]
pub(super) enum Kind {
    /// Any match of its rule, other than those that a part matches.
    Hole,
    Bounded(Bounds),
    Like(Like),
    /// A leaf, and its length if it is a name or a literal.
    Word {
        text: Vec<u8>,
        length: usize,
    },
    /// A node whose children the parts match, one each.
    Shape,
    /// Before each part and after the last, whether further items may stand there.
    List(Vec<bool>),
    OneOf,
    /// A node with the one part somewhere below it.
    Deep(Depth),
    /// Where a [`Parent`] holds its child.
    Core,
}

/// Which constructs may lie between a node and one below it.
#[derive(Clone, Hash)]
pub(super) enum Depth {
    AllBut(Vec<Parent>),
    Only(Vec<Parent>),
}

/// A construct, seen from one of its places.
#[derive(Clone)]
pub(crate) struct Parent {
    pub(super) position: Position,
    /// It stands for this side of all operators.
    pub(super) has_any_operator: bool,
    pub(super) form: Term,
}

impl Hash for Parent {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.position, self.has_any_operator).hash(state);
    }
}

impl Parent {
    /// The construct that owns a node.
    pub(super) fn of(examples: &Examples, id: ExampleId, node: usize) -> Self {
        let example = &examples.all[id];
        let position = examples.position(example, node);
        Self {
            position,
            has_any_operator: false,
            form: Term::around(examples, id, example.nodes[node].owner.unwrap_or(node), node),
        }
    }

    /// With nothing but gaps beside its place, the notation cannot tell it from other constructs.
    pub(super) fn can_be_written(&self) -> bool {
        self.form.constructs().len() > 1
    }

    /// Its form with a term in its place. The rules between the two are taken from the node `inner` of its example.
    pub(super) fn holding(examples: &Examples, id: ExampleId, inner: usize, term: &Term) -> Option<Term> {
        let example = &examples.all[id];
        let owner = example.nodes[examples.way_up(example, inner, 0).next()?].owner?;
        let form = Term::around(examples, id, owner, inner);
        form.with_all(&Term::around(examples, id, inner, inner), term)
    }

    pub(super) fn is_among(parents: &[Self], position: Position) -> bool {
        let fits = |own: &Self| own.position == position || own.has_any_operator && own.position.side == position.side;
        parents.iter().any(fits)
    }

    /// For each side of an operator that several of the parents have, the parents with one for all of those.
    pub(super) fn with_any_operator(examples: &Examples, parents: &[Self]) -> Vec<Vec<Self>> {
        let mut all = Vec::new();
        for side in parents.iter().filter_map(|parent| parent.position.side).collect::<IndexSet<_>>() {
            let (own, mut others): (Vec<Self>, Vec<Self>) =
                parents.iter().cloned().partition(|parent| parent.position.side == Some(side));
            if let Some(form) = own[0].form.with_any_operator(examples).filter(|_| own.len() > 1) {
                others.push(Self { position: own[0].position, has_any_operator: true, form });
                all.push(others);
            }
        }
        all
    }

    /// The forms of the parents, with one for those that differ only in the operator between two operands.
    pub(super) fn forms(parents: &[Self]) -> Vec<Term> {
        let is_infix = |form: &Term| matches!(&form.parts[..], [left, _, right] if !left.is_word() && !right.is_word());
        let mut forms: Vec<Term> = Vec::new();
        for Self { form, .. } in parents {
            let is_alike = |known: &&mut Term| {
                is_infix(known)
                    && is_infix(form)
                    && known.label == form.label
                    && [0, 2].iter().all(|&side| known.parts[side].key == form.parts[side].key)
            };
            match forms
                .iter_mut()
                .find(is_alike)
                .filter(|known| known.parts[1].label.is_construct() && form.parts[1].label.is_construct())
            {
                Some(known) => {
                    let operators = known.parts[1]
                        .turned_into(Kind::OneOf, [known.parts[1].alternatives(), &form.parts[1..2]].concat());
                    *known = known.with_part(1, operators);
                }
                None => forms.push(form.clone()),
            }
        }
        forms
    }

    pub(super) fn length_of(parents: &[Self]) -> usize {
        Self::forms(parents).iter().map(|form| LINE + form.length).sum()
    }
}

impl Depth {
    pub(super) const ANY: Self = Self::AllBut(Vec::new());

    pub(super) fn allows(&self, position: Position) -> bool {
        matches!(self, Self::Only(_)) == Parent::is_among(self.parents(), position)
    }

    pub(super) fn parents(&self) -> &[Parent] {
        let (Self::AllBut(parents) | Self::Only(parents)) = self;
        parents
    }
}

impl Deref for Term {
    type Target = Data;

    fn deref(&self) -> &Data {
        &self.0
    }
}

impl Term {
    fn finish(mut data: Data) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        (&data.kind, data.label).hash(&mut hasher);
        for part in &data.parts {
            part.key.hash(&mut hasher);
        }
        data.key = hasher.finish();
        data.is_traced = data.link.is_some() || data.is_marked || data.parts.iter().any(|part| part.is_traced);
        let own = match &data.kind {
            Kind::Hole | Kind::Core => HOLE + data.parts.len() * LINE + data.parts.len().min(1) * NOTATION,
            Kind::Bounded(bounds) => {
                // A length fits a few examples by chance far more often than a value does.
                let numbers = 1 + usize::from(bounds.least > 0 && bounds.most.is_some());
                HOLE + NOTATION * numbers + usize::from(bounds.of == Quantity::Length) * RANDOM_WORD
            }
            Kind::Like(like) => HOLE + NOTATION + 2 * like.source.len(),
            Kind::Word { .. } if matches!(data.label, Label::Word { is_fixed: true, .. }) => KEYWORD,
            Kind::Word { length, .. } => *length,
            Kind::Shape => 1,
            Kind::List(open) => CLOSED_GAP * open.iter().filter(|is_open| !**is_open).count(),
            Kind::OneOf => NOTATION + MEMBER * data.parts.len(),
            Kind::Deep(Depth::Only(wrappers)) => Parent::forms(wrappers).iter().map(|form| MEMBER + form.length).sum(),
            Kind::Deep(depth) => DEPTH + Parent::length_of(depth.parents()),
        };
        data.length = own + data.parts.iter().map(|part| part.length).sum::<usize>();
        Self(Rc::new(data))
    }

    fn new(kind: Kind, label: Label, parts: Vec<Self>, model: (ExampleId, usize)) -> Self {
        Self::finish(Data {
            kind,
            label,
            parts,
            model,
            link: None,
            is_marked: false,
            key: 0,
            length: 0,
            is_traced: false,
        })
    }

    /// Another term for the same place.
    pub(super) fn turned_into(&self, kind: Kind, parts: Vec<Self>) -> Self {
        let keeps_link = matches!(kind, Kind::Hole | Kind::Bounded(_) | Kind::Like(_) | Kind::Shape);
        Self::finish(Data { kind, parts, link: self.link.filter(|_| keeps_link), ..Data::clone(self) })
    }

    pub(super) fn with_parts(&self, parts: Vec<Self>) -> Self {
        Self::finish(Data { parts, ..Data::clone(self) })
    }

    pub(super) fn with_part(&self, index: usize, part: Self) -> Self {
        let mut parts = self.parts.clone();
        parts[index] = part;
        self.with_parts(parts)
    }

    /// The same for a term and its copies. They stand for one set, and change together.
    pub(super) fn identity(&self) -> Identity {
        (self.model, self.key)
    }

    /// The same with `new` for each copy of `old` in it, if it has any.
    pub(super) fn with_all(&self, old: &Self, new: &Self) -> Option<Self> {
        if self.identity() == old.identity() {
            return Some(new.clone());
        }
        let mut parts: Option<Vec<Self>> = None;
        for (index, part) in self.pieces().iter().enumerate() {
            if let Some(changed) = part.with_all(old, new) {
                parts.get_or_insert_with(|| self.parts.clone())[index] = changed;
            }
        }
        parts.map(|parts| self.with_parts(parts))
    }

    pub(super) fn alternatives(&self) -> &[Self] {
        if matches!(self.kind, Kind::OneOf) { &self.parts } else { std::slice::from_ref(self) }
    }

    /// That of its model.
    pub(super) fn subtree<'a>(&self, examples: &'a Examples) -> &'a Subtree {
        examples.subtree(&examples.all[self.model.0], self.model.1)
    }

    pub(super) fn word_count(&self, examples: &Examples) -> usize {
        self.subtree(examples).word_count
    }

    /// Whether any depth can be allowed in its place. The notation cannot tell the rules apart that have the same
    /// words, so only the outermost of those will do.
    pub(super) fn can_be_deep(&self, examples: &Examples) -> bool {
        let example = &examples.all[self.model.0];
        let owner = example.nodes[self.model.1].owner;
        self.label.is_construct()
            && owner.is_some_and(|owner| examples.subtree(example, owner).word_count > self.word_count(examples))
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word { .. })
    }

    pub(super) fn with_link(&self, link: Option<Link>) -> Self {
        Self::finish(Data { link, ..Data::clone(self) })
    }

    pub(super) fn marked(&self) -> Self {
        Self::finish(Data { is_marked: true, ..Data::clone(self) })
    }

    /// The same with a hole for the operator, if it has one between two operands.
    pub(super) fn with_any_operator(&self, examples: &Examples) -> Option<Self> {
        let is_infix = self.subtree(examples).is_infix;
        let old = self.parts.get(1).filter(|_| is_infix && matches!(self.kind, Kind::Shape))?;
        let hole = Self::new(Kind::Hole, Label::Operator, Vec::new(), old.model);
        (old.label != Label::Operator).then(|| self.with_part(1, hole))
    }

    pub(super) fn at_depth(&self, inner: &Self, depth: Depth) -> Self {
        self.turned_into(Kind::Deep(depth), vec![inner.clone()])
    }

    /// All that is true of a node: the term that matches only that.
    pub(super) fn exact(
        examples: &Examples,
        id: ExampleId,
        node: usize,
        link_of: &dyn Fn(usize) -> Option<Link>,
    ) -> Self {
        let example = &examples.all[id];
        let subtree = examples.subtree(example, node);
        let parts: Vec<Self> = example.children(node).map(|child| Self::exact(examples, id, child, link_of)).collect();
        let kind = match subtree.label {
            Label::Word { .. } => {
                Kind::Word { text: subtree.word.clone(), length: length_of_word(examples, &subtree.word) }
            }
            Label::List { .. } => Kind::List(vec![is_full(examples, subtree.label, parts.len()); parts.len() + 1]),
            _ => Kind::Shape,
        };
        let term = Self::new(kind, subtree.label, parts, (id, node));
        link_of(node).map_or(term.clone(), |link| term.with_link(Some(link)))
    }

    /// What any node in this place has: a hole, or a list with no more than it must hold.
    pub(super) fn loose(examples: &Examples, id: ExampleId, node: usize) -> Self {
        let example = &examples.all[id];
        let label = examples.subtree(example, node).label;
        if can_be_hole(examples, label) {
            return Self::new(Kind::Hole, label, Vec::new(), (id, node));
        }
        match label {
            Label::Word { .. } => Self::exact(examples, id, node, &|_| None),
            Label::List { .. } => {
                let first = example.children(node).take(usize::from(needs_item(examples, label)));
                let parts: Vec<Self> = first.map(|child| Self::loose(examples, id, child)).collect();
                Self::new(Kind::List(vec![true; parts.len() + 1]), label, parts, (id, node))
            }
            _ => {
                let parts = example.children(node).map(|child| Self::loose(examples, id, child)).collect();
                Self::new(Kind::Shape, label, parts, (id, node))
            }
        }
    }

    /// The construct that a node is, with holes for its parts. A part of keywords alone stays if `keeps_operators`.
    pub(super) fn form(examples: &Examples, id: ExampleId, node: usize, keeps_operators: bool) -> Self {
        let example = &examples.all[id];
        let subtree = examples.subtree(example, node);
        let is_operator = |part: usize| {
            let mut labels = (part..example.nodes[part].end).map(|below| examples.subtree(example, below).label);
            (1..=2).contains(&examples.subtree(example, part).word_count)
                && labels.all(|label| !matches!(label, Label::Word { is_fixed: false, .. }))
        };
        let part = |child: usize| {
            let own = examples.subtree(example, child);
            if keeps_operators && is_operator(child) {
                Self::exact(examples, id, child, &|_| None)
            } else if own.word_count == subtree.word_count || keeps_operators && !own.label.is_construct() {
                Self::form(examples, id, child, keeps_operators)
            } else {
                Self::loose(examples, id, child)
            }
        };
        match subtree.label {
            Label::Word { .. } => Self::loose(examples, id, node),
            Label::List { .. } => {
                let parts: Vec<Self> = example.children(node).take(2).map(part).collect();
                Self::new(Kind::List(vec![true; parts.len() + 1]), subtree.label, parts, (id, node))
            }
            _ => Self::new(Kind::Shape, subtree.label, example.children(node).map(part).collect(), (id, node)),
        }
    }

    /// The node `outer` with [`Kind::Core`] for `inner`, and nothing else that it need not have.
    fn around(examples: &Examples, id: ExampleId, outer: usize, inner: usize) -> Self {
        let example = &examples.all[id];
        let label = examples.subtree(example, outer).label;
        if outer == inner {
            return Self::new(Kind::Core, label, Vec::new(), (id, inner));
        }
        let part = |child: usize| match example.contains(child, inner) {
            true => Self::around(examples, id, child, inner),
            false => Self::loose(examples, id, child),
        };
        if matches!(label, Label::List { .. }) {
            let parts = example.children(outer).filter(|&child| example.contains(child, inner)).map(part).collect();
            return Self::new(Kind::List(vec![true; 2]), label, parts, (id, outer));
        }
        Self::new(Kind::Shape, label, example.children(outer).map(part).collect(), (id, outer))
    }

    /// Whether it has no more than one word or hole, apart from a pair of brackets.
    pub(super) fn is_one_part(&self) -> bool {
        fn count(term: &Term) -> usize {
            match &term.kind {
                Kind::Word { text, .. } if matches!(text[..], [b'(' | b')' | b'[' | b']' | b'{' | b'}']) => 0,
                Kind::OneOf => term.parts.iter().map(count).max().unwrap_or(0),
                Kind::Shape | Kind::List(_) | Kind::Deep(_) => term.parts.iter().map(count).sum(),
                _ => 1,
            }
        }
        count(self) <= 1
    }

    pub(super) fn is_hole(&self) -> bool {
        matches!(self.kind, Kind::Hole | Kind::Bounded(_) | Kind::Like(_))
    }

    pub(super) fn is_free_hole(&self) -> bool {
        matches!(self.kind, Kind::Hole) && self.parts.is_empty() && self.link.is_none()
    }

    /// The parts that stand for pieces of a match, as against the exceptions of a hole.
    pub(super) fn pieces(&self) -> &[Self] {
        if matches!(self.kind, Kind::Hole) { &[] } else { &self.parts }
    }

    /// The nearest constructs below it, each with whether it stands in a list.
    pub(super) fn constructs(&self) -> Vec<(Self, bool)> {
        let mut found = Vec::new();
        for part in self.pieces() {
            match part.label.is_construct() {
                true => found.push((part.clone(), false)),
                false => found.extend(part.constructs().into_iter().map(|(inner, _)| (inner, true))),
            }
        }
        found
    }
}

fn length_of_word(examples: &Examples, word: &[u8]) -> usize {
    if examples.secrets.contains(word) {
        SECRET_WORD
    } else if examples.is_made_up(word) {
        MADE_UP_NAME
    } else if examples.vocabulary.contains(word) {
        KNOWN_WORD + word.len() / 2
    } else {
        RANDOM_WORD + word.len() / 2
    }
}

/// Whether there is more than one text for a place.
pub(super) fn can_be_hole(examples: &Examples, label: Label) -> bool {
    label.rule().is_some_and(|rule| examples.syntax.grammar.constant(rule).is_none())
}

/// Whether a list is never empty.
pub(super) fn needs_item(examples: &Examples, label: Label) -> bool {
    let Label::List { slot, separator } = label else { return false };
    separator.is_some() || examples.syntax.grammar.repetition(slot).is_some_and(|(_, least, _)| least > 0)
}

/// Whether a list has no room beside so many items.
pub(super) fn is_full(examples: &Examples, label: Label, items: usize) -> bool {
    let Label::List { slot, separator: None } = label else { return false };
    examples.syntax.grammar.repetition(slot).is_some_and(|(.., most)| items >= most)
}
