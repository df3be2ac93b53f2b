//! The runs of one bug: each text that failed or passed, and what it was made from.
//!
//! Most examples differ from another in one place. So equal subtrees are stored once, and a hypothesis is compared with
//! each only once.

mod sharing;

use std::cell::OnceCell;
use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::{Bindings, ExprId, NodeId, RuleId};
use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::parsed::Parsed;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// Random fills are often as short as a shorter word, which gives nothing away.
const LEAST_SECRET_BYTES: usize = 4;

/// An index into [`Examples::all`].
pub(crate) type ExampleId = usize;
/// An index into [`Examples::subtrees`].
pub(crate) type SubtreeId = usize;

/// A text that failed or passed. An invalid one, a time-out and another crash are no examples.
pub(crate) struct Example {
    pub(crate) parsed: Parsed,
    pub(crate) fails: bool,
    pub(crate) origin: Origin,
    /// It has a word in a role that the grammar marks as rare, and that no text of the user's has.
    pub(crate) is_exotic: bool,
    /// What it has counted in another search, which it is taken from.
    pub(crate) earlier_weight: Option<f64>,
    /// Its tree in pre-order, without what is blank.
    pub(crate) nodes: Vec<Node>,
    pub(crate) names: OnceCell<Bindings>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    /// The example that it is a change of.
    pub(crate) parent: Option<ExampleId>,
    /// It has text of the user's that the failure may not need, so it stays out of the pattern file.
    pub(crate) is_private: bool,
    /// The pattern is made from it, and must match it.
    pub(crate) is_input: bool,
    /// It is a pattern written out, with nothing else.
    pub(crate) is_claim: bool,
}

/// A subtree where it stands in one example. Nodes are named by their indices.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) subtree: SubtreeId,
    pub(crate) id: NodeId,
    /// The first node after all that lies below it.
    pub(crate) end: usize,
    /// The nearest match of a rule above it.
    pub(crate) owner: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Rule(RuleId),
    /// A leaf. A fixed one is a keyword or a mark.
    Word {
        rule: Option<RuleId>,
        is_fixed: bool,
    },
    /// With a separator, the children are the elements of `x (',' x)*`. Otherwise they are items.
    List {
        slot: ExprId,
        separator: Option<ExprId>,
    },
    /// An item of a list, or text that does not parse.
    Group,
    /// No node has this label. It stands for all that are operators.
    Operator,
}

/// Where a construct stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    slot: Option<ExprId>,
    /// That of the construct that owns it.
    build: u64,
    /// For an operand, the rule of that construct and whether it comes first. That is the same for all operators.
    pub(crate) side: Option<(Label, bool)>,
}

pub(crate) struct Subtree {
    pub(crate) label: Label,
    pub(crate) slot: Option<ExprId>,
    pub(crate) children: Vec<SubtreeId>,
    /// A hash of the slots of its children, which tells the forms of one alternative apart.
    pub(crate) build: u64,
    /// That of a leaf. Keywords are in lower case.
    pub(crate) word: Vec<u8>,
    pub(crate) word_count: usize,
    pub(crate) is_operator: bool,
    /// Its children are an operator and two operands.
    pub(crate) is_infix: bool,
    pub(crate) parents: Vec<SubtreeId>,
    pub(crate) owners: Vec<SubtreeId>,
    /// The examples that have it.
    pub(crate) examples: Vec<ExampleId>,
    /// Its node in the first of those.
    pub(crate) first_node: usize,
}

pub(crate) struct Examples {
    pub(crate) syntax: Arc<Syntax>,
    pub(crate) all: Vec<Example>,
    /// Without those that have been set aside as another bug's.
    pub(crate) failing: FixedBitSet,
    pub(crate) passing: FixedBitSet,
    pub(crate) inputs: FixedBitSet,
    /// Changes of a part's place that the subject has called invalid, each with the example that it was made from.
    pub(crate) rejected: Vec<(ExampleId, Parsed)>,
    pub(crate) subtrees: Vec<Subtree>,
    pub(crate) by_label: FxHashMap<Label, Vec<SubtreeId>>,
    /// The words of the language and of the reduced input, as against random ones.
    pub(crate) vocabulary: FxHashSet<Vec<u8>>,
    /// The other names and literals of the user's texts. No pattern file may have them.
    pub(crate) secrets: FxHashSet<Vec<u8>>,
    /// The words of the language and of the user's texts, in lower case.
    real_words: FxHashSet<Vec<u8>>,
    renamed: FxHashSet<Vec<u8>>,
    /// The rare alternatives that the user's texts have.
    familiar: FxHashSet<ExprId>,
    by_content: FxHashMap<sharing::Content, SubtreeId>,
    by_text: FxHashMap<Vec<u8>, ExampleId>,
}

/// The names and literals of a text.
fn words<'a>(syntax: &'a Syntax, parsed: &'a Parsed) -> impl Iterator<Item = &'a [u8]> {
    parsed.tree.nodes().filter(|&node| syntax.is_word(parsed, node)).map(|node| parsed.spelling(node))
}

/// The alternatives in a text that the grammar has for parsing only.
fn rare_alternatives<'a>(syntax: &'a Syntax, parsed: &'a Parsed) -> impl Iterator<Item = ExprId> + 'a {
    rare_forms(syntax, parsed).map(|(_, place)| place)
}

/// The same, each with a node that stands in it.
fn rare_forms<'a>(syntax: &'a Syntax, parsed: &'a Parsed) -> impl Iterator<Item = (NodeId, ExprId)> + 'a {
    let (tree, grammar) = (&parsed.tree, &syntax.grammar);
    let nodes = tree.nodes().filter(|&node| !parsed.words_of(node).is_empty());
    let places = nodes.flat_map(move |node| {
        tree.slot(node).into_iter().flat_map(|slot| grammar.places_around(slot)).map(move |place| (node, place))
    });
    places.filter(|&(_, place)| grammar.is_only_parsed(place))
}

impl Label {
    pub(crate) fn rule(self) -> Option<RuleId> {
        match self {
            Self::Rule(rule) => Some(rule),
            Self::Word { rule, .. } => rule,
            _ => None,
        }
    }

    /// Whether it is a match of a rule or a word, as against a list or an item.
    pub(crate) fn is_construct(self) -> bool {
        matches!(self, Self::Rule(_) | Self::Word { .. } | Self::Operator)
    }
}

impl Example {
    pub(crate) fn text(&self) -> &[u8] {
        self.parsed.text()
    }

    pub(crate) fn text_of(&self, node: usize) -> &[u8] {
        self.parsed.spelling(self.nodes[node].id)
    }

    pub(crate) fn children(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        let end = self.nodes[node].end;
        let next = move |&child: &usize| Some(self.nodes[child].end).filter(|&next| next < end);
        std::iter::successors(Some(node + 1).filter(|&first| first < end), next)
    }

    pub(crate) fn contains(&self, outer: usize, inner: usize) -> bool {
        (outer..self.nodes[outer].end).contains(&inner)
    }
}

impl Examples {
    pub(crate) fn new(syntax: Arc<Syntax>) -> Self {
        let grammar = &syntax.grammar;
        let words = grammar.all_rules().flat_map(|rule| grammar.words(rule));
        let vocabulary: FxHashSet<Vec<u8>> =
            words.map(String::as_str).chain(grammar.literals()).map(Vec::from).collect();
        let real_words = vocabulary.iter().map(|word| word.to_ascii_lowercase()).collect();
        let (
            all,
            failing,
            passing,
            inputs,
            rejected,
            subtrees,
            by_label,
            secrets,
            renamed,
            familiar,
            by_content,
            by_text,
        ) = Default::default();
        Self {
            syntax,
            all,
            failing,
            passing,
            inputs,
            rejected,
            subtrees,
            by_label,
            vocabulary,
            secrets,
            real_words,
            renamed,
            familiar,
            by_content,
            by_text,
        }
    }

    /// A text that is known already keeps its verdict, and becomes an input or public if `origin` says so.
    pub(crate) fn add(&mut self, parsed: Parsed, fails: bool, origin: Origin) -> ExampleId {
        let id = *self.by_text.entry(parsed.text().to_vec()).or_insert(self.all.len());
        if id == self.all.len() {
            let nodes = sharing::add_tree(self, &parsed, id);
            if id == 0 {
                self.familiar.extend(rare_alternatives(&self.syntax, &parsed));
            }
            let is_a_word = |node| parsed.owner(node).is_some_and(|(owner, _)| parsed.words_of(owner).len() == 1);
            let is_exotic = rare_forms(&self.syntax, &parsed)
                .any(|(node, place)| is_a_word(node) && !self.familiar.contains(&place));
            self.all.push(Example {
                parsed,
                fails,
                origin,
                is_exotic,
                earlier_weight: None,
                nodes,
                names: OnceCell::new(),
            });
            for set in [&mut self.failing, &mut self.passing, &mut self.inputs] {
                set.grow(id + 1);
            }
            self.failing.set(id, fails);
            self.passing.set(id, !fails);
        }
        if fails && origin.parent == Some(0) {
            self.note_renaming(id);
        }
        let example = &mut self.all[id];
        let has_secret = words(&self.syntax, &example.parsed).any(|word| self.secrets.contains(word));
        example.origin.is_private = has_secret || example.origin.is_private && origin.is_private;
        if id == 0 {
            self.vocabulary.extend(words(&self.syntax, &example.parsed).map(<[u8]>::to_vec));
        }
        if origin.is_input && example.fails {
            self.inputs.insert(id);
        }
        id
    }

    /// A form that the grammar marks as rare, and that a change of `parent` has more often than an input has.
    pub(crate) fn added_rare_form(&self, parsed: &Parsed, parent: ExampleId) -> Option<ExprId> {
        let input = &self.all[if self.inputs.contains(parent) { parent } else { 0 }];
        let mut known: Vec<ExprId> = rare_alternatives(&self.syntax, &input.parsed).collect();
        rare_alternatives(&self.syntax, parsed)
            .find(|form| known.iter().position(|own| own == form).map(|index| known.swap_remove(index)).is_none())
    }

    fn note_renaming(&mut self, id: ExampleId) {
        let [old, new] = [0, id].map(|id| words(&self.syntax, &self.all[id].parsed).collect::<Vec<_>>());
        for (before, after) in old.iter().zip(&new).filter(|_| old.len() == new.len()) {
            if after.len() == 1 && self.is_made_up(after) && !new.contains(before) {
                self.renamed.insert(before.to_vec());
            }
        }
    }

    /// Takes note of the names, literals, comments and rare forms in a text of the user's.
    pub(crate) fn note_users_text(&mut self, parsed: &Parsed) {
        self.familiar.extend(rare_alternatives(&self.syntax, parsed));
        self.real_words.extend(words(&self.syntax, parsed).map(<[u8]>::to_ascii_lowercase));
        let is_secret = |word: &&[u8]| word.len() >= LEAST_SECRET_BYTES && !self.vocabulary.contains(*word);
        self.secrets.extend(words(&self.syntax, parsed).filter(is_secret).map(<[u8]>::to_vec));
        let comments = parsed.tree.comments().iter().map(|comment| parsed.text()[comment.clone()].trim_ascii());
        self.secrets.extend(comments.filter(|comment| !self.all[0].text().contains_str(comment)).map(<[u8]>::to_vec));
    }

    pub(crate) fn add_rejected(&mut self, parsed: &Parsed, origin: Origin) {
        self.rejected.extend(origin.parent.filter(|_| !origin.is_private).map(|parent| (parent, parsed.clone())));
    }

    pub(crate) fn has(&self, text: &[u8]) -> bool {
        self.by_text.contains_key(text)
    }

    /// Whether a text fails, if it is an example.
    pub(crate) fn verdict_on(&self, text: &[u8]) -> Option<bool> {
        self.by_text.get(text).map(|&id| self.all[id].fails)
    }

    /// A set with room for every example.
    pub(crate) fn none(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.all.len())
    }

    pub(crate) fn subtree(&self, example: &Example, node: usize) -> &Subtree {
        &self.subtrees[example.nodes[node].subtree]
    }

    pub(crate) fn position(&self, example: &Example, node: usize) -> Position {
        let owner = example.nodes[node].owner.unwrap_or(node);
        self.position_in(self.subtree(example, owner), self.subtree(example, node))
    }

    pub(crate) fn position_in(&self, owner: &Subtree, part: &Subtree) -> Position {
        let is_at = |index: usize| self.subtrees[owner.children[index]].slot == part.slot;
        let side = (owner.is_infix && !is_at(1)).then(|| (owner.label, is_at(0)));
        Position { slot: part.slot, build: owner.build, side }
    }

    /// Whether all that has this label is one word, as with a token or a rule such as `identifier`.
    pub(crate) fn is_one_word(&self, label: Label) -> bool {
        self.by_label.get(&label).is_some_and(|all| all.iter().all(|&id| self.subtrees[id].word_count <= 1))
    }

    /// Whether a word is a name that ddset has made up, or that is as good as such a one.
    pub(crate) fn is_made_up(&self, word: &[u8]) -> bool {
        let is_name = !word.is_empty() && word.iter().all(u8::is_ascii_alphabetic);
        is_name && (self.renamed.contains(word) || !self.real_words.contains(&word.to_ascii_lowercase()))
    }

    /// Whether a name only holds a place: it is a letter that an experiment has filled in, or the reduced input has failed
    /// with such a letter in its place.
    pub(crate) fn is_placeholder(&self, word: &[u8]) -> bool {
        self.renamed.contains(word) || matches!(word, [b'a'..=b'z']) && !self.vocabulary.contains(word)
    }

    /// The examples in `set`, the shortest first.
    pub(crate) fn by_size(&self, set: impl Iterator<Item = ExampleId>) -> Vec<ExampleId> {
        let mut sorted: Vec<ExampleId> = set.collect();
        sorted.sort_by_key(|&id| {
            let example = &self.all[id];
            (self.subtree(example, 0).word_count, example.text().len())
        });
        sorted
    }

    /// The nodes on the way up from `inner` to `outer` that have fewer words than their owners.
    pub(crate) fn way_up<'a>(
        &'a self,
        example: &'a Example,
        inner: usize,
        outer: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let words = |node: usize| self.subtree(example, node).word_count;
        let way = std::iter::successors(Some(inner), |&node| example.nodes[node].owner);
        way.take_while(move |&node| node != outer)
            .filter(move |&node| example.nodes[node].owner.is_some_and(|owner| words(owner) > words(node)))
    }
}
