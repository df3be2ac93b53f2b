//! What patterns need to know of a grammar: its forms, the ways to put one text inside another, and its lists.

pub mod frames;
pub mod lists;
pub mod parsed;
pub mod spelling;
pub mod writing;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use ddset_grammar::{ExprId, Grammar, NodeId, RuleId, Tree};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use self::parsed::Parsed;

/// As in `is not distinct from`.
const MAX_OPERATOR_WORDS: usize = 4;
const PUNCTUATION: &[u8] = b"()[]{},;\"'`";

/// A rule with more texts is no set of operators or keywords.
const MAX_FINITE_TEXTS: usize = 64;
/// How many rules deep those texts are looked for.
const MAX_FINITE_DEPTH: usize = 3;

/// What the matches of a rule are to a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum RuleKind {
    /// White space that the grammar spells out.
    Blank,
    /// A token with several texts, or a rule that is made of characters.
    Word,
    Other,
}

pub struct Syntax {
    pub grammar: Arc<Grammar>,
    pub skips_spaces: bool,
    /// A pattern names rules, so those of islands that have the same name count as one: the first.
    by_name: IndexMap<String, RuleId>,
    canonical: FxHashMap<RuleId, RuleId>,
    omissible: OnceLock<FxHashMap<RuleId, String>>,
    kinds: OnceLock<FxHashMap<RuleId, RuleKind>>,
    finite: OnceLock<FxHashMap<RuleId, Vec<String>>>,
}

impl Syntax {
    pub fn new(grammar: Arc<Grammar>) -> Self {
        let (mut by_name, mut canonical) = (IndexMap::new(), FxHashMap::default());
        for rule in grammar.rules().chain(grammar.all_rules()) {
            canonical.insert(rule, *by_name.entry(grammar.name(rule).to_owned()).or_insert(rule));
        }
        Self {
            skips_spaces: grammar.skips_spaces(),
            grammar,
            by_name,
            canonical,
            omissible: OnceLock::new(),
            kinds: OnceLock::new(),
            finite: OnceLock::new(),
        }
    }

    pub fn rule_named(&self, name: &str) -> Option<RuleId> {
        self.by_name.get(name).copied()
    }

    pub fn rule_names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub fn canonical(&self, rule: RuleId) -> RuleId {
        self.canonical.get(&rule).copied().unwrap_or(rule)
    }

    pub fn kind(&self, rule: RuleId) -> RuleKind {
        let grammar = &self.grammar;
        let kind = |rule: RuleId| match rule {
            _ if grammar.is_blank(grammar.body(rule))
                && grammar.minimal(rule).is_none_or(|text| text.trim().is_empty()) =>
            {
                RuleKind::Blank
            }
            _ if grammar.constant(rule).is_some() => RuleKind::Other,
            _ if grammar.is_token(rule) || grammar.is_spelt_out(rule) => RuleKind::Word,
            _ => RuleKind::Other,
        };
        let kinds = self.kinds.get_or_init(|| grammar.all_rules().map(|rule| (rule, kind(rule))).collect());
        kinds.get(&rule).copied().unwrap_or(RuleKind::Other)
    }

    /// Whether a rule is a token with one text.
    pub fn is_keyword(&self, rule: RuleId) -> bool {
        self.grammar.is_token(rule) && self.grammar.constant(rule).is_some()
    }

    /// Whether a node has a few keywords or marks and nothing else, none of which is a bracket or ends something.
    pub fn is_operator(&self, parsed: &Parsed, node: NodeId) -> bool {
        let is_fit = |position: usize| {
            parsed.leaf(position).is_some_and(|leaf| self.grammar.is_fixed(&parsed.tree, leaf))
                && !parsed.word(position).iter().any(|byte| PUNCTUATION.contains(byte))
        };
        (1..=MAX_OPERATOR_WORDS).contains(&parsed.words_of(node).len()) && parsed.words_of(node).all(is_fit)
    }

    /// The marks of the grammar that could be operators.
    pub fn marks(&self) -> Vec<&str> {
        let is_mark = |byte: u8| byte.is_ascii_punctuation() && !PUNCTUATION.contains(&byte);
        self.grammar.literals().filter(|text| !text.is_empty() && text.bytes().all(is_mark)).collect()
    }

    /// Whether a node is one word that could be spelt otherwise. It may be empty, or all blanks.
    pub fn is_word(&self, parsed: &Parsed, node: NodeId) -> bool {
        // A token with an island has parts.
        let is_whole = |rule: RuleId| parsed.tree.size(node) == 1 || !self.grammar.is_token(rule);
        parsed.tree.rule(node).is_some_and(|rule| self.kind(rule) == RuleKind::Word && is_whole(rule))
    }

    /// Whether a node of the rule `found` is also a match of `wanted`.
    pub fn can_fill(&self, wanted: RuleId, found: RuleId) -> bool {
        let grammar = &self.grammar;
        self.canonical(wanted) == self.canonical(found)
            || !grammar.is_token(wanted)
                && grammar.constant(found).is_none()
                && grammar.stand_ins(grammar.body(wanted)).contains(&found)
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        Parsed::new(self.grammar.parse_with_empty_lists(text))
    }

    /// The same for texts that differ only in their names and literals, and in white space.
    pub fn shape(&self, parsed: &Parsed) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        parsed.tree.walk(Tree::ROOT, |node| {
            let is_word = self.is_word(parsed, node);
            if is_word {
                parsed.tree.rule(node).hash(&mut hasher);
            } else if parsed.tree.size(node) == 1 && !parsed.words_of(node).is_empty() {
                parsed.tree.text_of(node).hash(&mut hasher);
            }
            !is_word
        });
        hasher.finish()
    }

    /// Parses a variant of `model`, unless it leaves the grammar in more places than that does.
    pub fn parse_like(&self, text: &[u8], model: &Parsed) -> Option<Parsed> {
        let allowed = model.tree.errors().len();
        // Recovering from errors takes far longer than noticing them.
        (allowed > 0 || self.grammar.is_valid(text))
            .then(|| self.parse(text))
            .filter(|new| new.tree.errors().len() <= allowed)
    }

    /// The mark with which a rule's matches end, unless they leave it out, as a statement may its semicolon.
    pub fn omissible_ending(&self, rule: RuleId) -> Option<&str> {
        let grammar = &self.grammar;
        let ending = |rule: RuleId| {
            let lasts =
                grammar.alternatives(grammar.body(rule)).into_iter().filter_map(|one| grammar.elements(one).pop());
            lasts.filter(|_| !grammar.is_token(rule)).find_map(|last| {
                let &[mark, nothing] = &grammar.alternatives(last)[..] else { return None };
                let is_empty = grammar.places_in(nothing).all(|place| grammar.referent(place).is_none())
                    && grammar.is_guarded(nothing);
                Some((rule, grammar.constant(grammar.referent(mark)?).filter(|_| is_empty)?.to_owned()))
            })
        };
        self.omissible.get_or_init(|| grammar.all_rules().filter_map(ending).collect()).get(&rule).map(String::as_str)
    }

    /// The same for one node, if its own alternative ends so.
    pub fn optional_ending(&self, parsed: &Parsed, node: NodeId) -> Option<&str> {
        let (grammar, tree) = (&self.grammar, &parsed.tree);
        let rule = tree.rule(node)?;
        let (mark, body) = (self.omissible_ending(rule)?, grammar.body(rule));
        let slot = tree.children(node).find_map(|child| tree.slot(child))?;
        let alternatives = grammar.alternatives(body);
        let own = grammar.places_around(slot).find(|place| alternatives.contains(place))?;
        let &[written, _] = &grammar.alternatives(grammar.elements(own).pop()?)[..] else { return None };
        (grammar.constant(grammar.referent(written)?) == Some(mark)).then_some(mark)
    }

    /// All texts of a rule that has only a few fixed ones, such as an operator.
    pub fn finite_texts(&self, rule: RuleId) -> Option<&[String]> {
        let all = self.finite.get_or_init(|| {
            let texts_of = |rule: RuleId| {
                let mut texts = self.fixed_texts(rule, self.grammar.body(rule), 0)?;
                texts.retain(|text| !text.is_empty() && self.grammar.accepts(rule, text.as_bytes()));
                (2..=MAX_FINITE_TEXTS).contains(&texts.len()).then_some((rule, texts))
            };
            self.grammar.all_rules().filter_map(texts_of).collect()
        });
        all.get(&rule).map(Vec::as_slice)
    }

    fn fixed_texts(&self, rule: RuleId, place: ExprId, depth: usize) -> Option<Vec<String>> {
        let grammar = &self.grammar;
        let fixed = |place: ExprId| grammar.is_constant_at(place).then(|| grammar.minimal_at(rule, place)).flatten();
        if let Some(text) = fixed(place) {
            return Some(vec![text.trim().to_owned()]);
        }
        if let Some(inner) = grammar.referent(place) {
            return (depth < MAX_FINITE_DEPTH).then(|| self.fixed_texts(inner, grammar.body(inner), depth + 1))?;
        }
        let mut parts = grammar.alternatives(place);
        if parts == [place] {
            parts = grammar.elements(place);
            parts.retain(|&element| fixed(element).is_none_or(|text| !text.is_empty()));
            if parts.len() != 1 || parts == [place] {
                return None;
            }
        }
        let texts: Option<Vec<_>> = parts.into_iter().map(|part| self.fixed_texts(rule, part, depth)).collect();
        Some(texts?.concat())
    }
}
