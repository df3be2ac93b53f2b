//! What experiments draw on: the forms and frames of the grammar, and the user's own texts.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use ddset_grammar::{ExprId, NodeId, RuleId};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::frames::{Form, Frame, Frames, Root};
use ddset_pattern::syntax::parsed::Parsed;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// A longer part of the user's text would cost a reduction whenever it surprised.
const MAX_PART_BYTES: usize = 120;

type Cache<K, V> = RefCell<FxHashMap<K, Rc<[V]>>>;

pub(crate) struct Kit {
    pub(crate) syntax: Arc<Syntax>,
    pub(super) frames: Frames,
    /// The different short texts that each rule has in the user's inputs and corpus, the shortest first.
    parts: FxHashMap<RuleId, IndexSet<Vec<u8>>>,
    forms: Cache<ExprId, Form>,
    between: Cache<(ExprId, RuleId), Frame>,
    ways_from_start: OnceCell<IndexMap<RuleId, Frame>>,
}

/// The rule of a node that has words or is one, unless it is a keyword or a mark.
pub(super) fn variable_rule(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> Option<RuleId> {
    let has_text = !parsed.words_of(node).is_empty() || syntax.is_word(parsed, node);
    parsed.tree.rule(node).filter(|&rule| has_text && !syntax.is_keyword(rule))
}

impl Kit {
    pub(crate) fn new<'a>(syntax: &Arc<Syntax>, reduced: &Parsed, material: impl Iterator<Item = &'a Parsed>) -> Self {
        let mut parts: FxHashMap<RuleId, IndexSet<Vec<u8>>> = FxHashMap::default();
        for parsed in material {
            for node in parsed.tree.nodes().filter(|&node| parsed.tree.span(node).len() <= MAX_PART_BYTES) {
                if let Some(rule) = variable_rule(syntax, parsed, node) {
                    parts.entry(rule).or_default().insert(parsed.lifted(node));
                }
            }
        }
        for texts in parts.values_mut() {
            texts.sort_by_key(Vec::len);
        }
        let (forms, between, ways_from_start) = Default::default();
        Self { syntax: syntax.clone(), frames: Frames::new(syntax, reduced), parts, forms, between, ways_from_start }
    }

    pub(super) fn parts(&self, rule: RuleId) -> Option<&IndexSet<Vec<u8>>> {
        self.parts.get(&rule)
    }

    pub(super) fn forms(&self, root: Root) -> Rc<[Form]> {
        self.forms.borrow_mut().entry(root.place).or_insert_with(|| self.frames.forms(root).into()).clone()
    }

    /// The frames that add something around a text of `rule`, and give one of `root`. The plainest come first.
    pub(super) fn between(&self, root: Root, rule: RuleId) -> Rc<[Frame]> {
        let frames = || self.frames.between(root, &[rule]).into_iter().filter(|frame| frame.depth() > 0).collect();
        self.between.borrow_mut().entry((root.place, rule)).or_insert_with(frames).clone()
    }

    /// For each rule, the cheapest way to make a whole input of it.
    pub(super) fn ways_from_start(&self) -> &IndexMap<RuleId, Frame> {
        self.ways_from_start
            .get_or_init(|| self.frames.ways_from(Root::of_rule(&self.syntax, self.syntax.grammar.start())))
    }
}
