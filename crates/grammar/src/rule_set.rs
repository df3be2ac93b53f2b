//! The extended context-free grammar that every notation lowers to.

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

use crate::charset::CharSet;
use crate::limits::{MAX_ELEMENTS, MAX_RULES};

/// So many character ranges count as one element, since one Unicode class has hundreds.
const RANGES_PER_ELEMENT: usize = 64;
/// The characters of a name that are compared for a hint, since the edit distance takes quadratic time.
const MAX_COMPARED: usize = 64;

/// A rule or a token of a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RuleId(pub(crate) u32);

/// A place in the body of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub(crate) u32);

impl RuleId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl ExprId {
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Seq(Vec<ExprId>),
    Choice(Vec<ExprId>),
    /// `counted` is for braces, which pest writes out as a sequence. That changes where it skips white space.
    Repeat {
        body: ExprId,
        min: u32,
        max: Option<u32>,
        greedy: bool,
        counted: bool,
    },
    Rule(RuleId),
    AnyTokenBut(Vec<RuleId>),
    Literal {
        text: String,
        any_case: bool,
    },
    Class(CharSet),
    Look {
        body: ExprId,
        wanted: bool,
    },
    Start,
    End,
    Guard(Guard),
    Push(ExprId),
    Stack(StackOp),
}

/// What a predicate in a grammar stands for. Its code is never run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Guard {
    Unknown,
    Always,
    Never,
    /// True for the parser. Nothing else ever makes its form.
    Tolerated,
    /// The same, for a form that takes what the grammar does not understand, such as any run of tokens.
    Fallback,
    LineBreak,
    NoLineBreak,
    Adjacent,
    /// A parser predicate that no language file describes. It is taken to be true.
    #[serde(skip)]
    Assumed,
    /// True for the parser. It has the index of its context among the predicates of the part's definition.
    #[serde(skip)]
    Context(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum StackOp {
    PushLiteral(String),
    Peek,
    PeekAll,
    PeekSlice(i32, Option<i32>),
    Pop,
    PopAll,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RuleKind {
    /// An inner node of the tree.
    Syntax,
    /// A leaf of the tree.
    Token,
    /// A piece of a token.
    Fragment,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) kind: RuleKind,
    pub(crate) body: ExprId,
    pub(crate) part: usize,
    /// Whether a scannerless rule forbids white space inside it. With `None` it does as its caller.
    pub(crate) tight: Option<bool>,
    /// The alternatives of a left-recursive rule that group to the right.
    pub(crate) right_associative: Vec<ExprId>,
    /// The file of the definition, and the offset in it.
    pub(crate) origin: (usize, usize),
}

/// One grammar among those of a language: the host, an island, or the generic one.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) rules: Range<u32>,
    pub(crate) exprs: Range<u32>,
    pub(crate) terminals: Terminals,
}

#[derive(Debug)]
pub(crate) enum Terminals {
    /// The rules read characters, and ordered choice commits. `trivia` are the rules skipped between elements.
    Scannerless {
        trivia: Vec<RuleId>,
    },
    Lexed(Lexicon),
}

/// The tokens of a part. They are its first `token_count` rules.
#[derive(Debug)]
pub(crate) struct Lexicon {
    pub(crate) token_count: usize,
    pub(crate) mode_count: usize,
    /// In order of priority.
    pub(crate) lexemes: Vec<Lexeme>,
    pub(crate) indentation: Option<IndentTokens>,
}

/// One way to spell a token.
#[derive(Clone, Debug)]
pub(crate) struct Lexeme {
    pub(crate) body: ExprId,
    pub(crate) mode: Mode,
    pub(crate) token: RuleId,
    pub(crate) role: Role,
    pub(crate) mode_changes: Vec<ModeChange>,
}

pub(crate) type Mode = u16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Visible,
    Hidden,
    /// The start of the token that follows.
    Prefix,
    /// Ends the input. It is hidden, with all that follows it.
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ModeChange {
    Push(Mode),
    Set(Mode),
    Pop,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct IndentTokens {
    pub(crate) newline: RuleId,
    pub(crate) indent: RuleId,
    pub(crate) dedent: RuleId,
}

/// A name that the grammar gives to an element or to an alternative.
#[derive(Debug)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) place: ExprId,
    pub(crate) is_alternative: bool,
}

/// Rules and expressions in arenas. An expression has a higher id than those inside it.
#[derive(Debug, Default)]
pub(crate) struct RuleSet {
    pub(crate) rules: Vec<Rule>,
    pub(crate) exprs: Vec<Expr>,
    pub(crate) parts: Vec<Part>,
    pub(crate) labels: Vec<Label>,
    parents: Vec<ExprId>,
    /// In all classes. One Unicode property has hundreds.
    ranges: usize,
}

impl Expr {
    pub(crate) fn children(&self) -> &[ExprId] {
        match self {
            Self::Seq(items) | Self::Choice(items) => items,
            Self::Repeat { body, .. } | Self::Look { body, .. } | Self::Push(body) => std::slice::from_ref(body),
            _ => &[],
        }
    }
}

impl Lexeme {
    /// Whether the two have the same effect, whatever they match.
    pub(crate) fn acts_as(&self, other: &Self) -> bool {
        (self.token, self.role, &self.mode_changes) == (other.token, other.role, &other.mode_changes)
    }
}

impl StackOp {
    /// The entries of `PEEK[start..end]`, from the bottom. Negative numbers count from the top.
    pub(crate) fn slice(start: i32, end: Option<i32>, height: usize) -> Option<Range<usize>> {
        let place = |index: i32| match usize::try_from(index) {
            Ok(index) => Some(index).filter(|&index| index <= height),
            Err(_) => height.checked_sub(index.unsigned_abs() as usize),
        };
        Some(place(start)?..end.map_or(Some(height), place)?)
    }
}

impl Part {
    pub(crate) fn rule_ids(&self) -> impl DoubleEndedIterator<Item = RuleId> + use<> {
        self.rules.clone().map(RuleId)
    }

    pub(crate) fn lexicon(&self) -> Option<&Lexicon> {
        match &self.terminals {
            Terminals::Lexed(lexicon) => Some(lexicon),
            Terminals::Scannerless { .. } => None,
        }
    }

    pub(crate) fn tokens(&self) -> impl Iterator<Item = RuleId> + use<> {
        self.rule_ids().take(self.lexicon().map_or(0, |lexicon| lexicon.token_count))
    }
}

impl RuleSet {
    pub(crate) fn add(&mut self, expr: Expr) -> ExprId {
        let id = ExprId(self.exprs.len() as u32);
        for child in expr.children() {
            self.parents[child.index()] = id;
        }
        if let Expr::Class(class) = &expr {
            self.ranges += class.ranges().count();
        }
        self.exprs.push(expr);
        self.parents.push(ExprId::NONE);
        id
    }

    /// The analyses take memory for each pair of a token and an element, so notations call this as they add them.
    pub(crate) fn check_size(&self) -> Result<(), String> {
        if self.rules.len() > MAX_RULES {
            Err(format!("the language has more than the limit of {MAX_RULES} rules and tokens"))
        } else if self.exprs.len() + self.ranges / RANGES_PER_ELEMENT > MAX_ELEMENTS {
            Err(format!("the language's rules have more than the limit of {MAX_ELEMENTS} elements"))
        } else {
            Ok(())
        }
    }

    /// Adds a rule, still without a body, to the part that is being built.
    pub(crate) fn declare(&mut self, name: &str, kind: RuleKind, origin: (usize, usize)) -> RuleId {
        let (name, part, body) = (name.to_owned(), self.parts.len(), ExprId::NONE);
        self.rules.push(Rule { name, kind, body, part, tight: None, right_associative: Vec::new(), origin });
        RuleId(self.rules.len() as u32 - 1)
    }

    /// Makes a part of all that was added since the last one.
    pub(crate) fn finish_part(&mut self, terminals: Terminals) {
        let (rules, exprs) = self.parts.last().map_or((0, 0), |part| (part.rules.end, part.exprs.end));
        let (rules, exprs) = (rules..self.rules.len() as u32, exprs..self.exprs.len() as u32);
        self.parts.push(Part { rules, exprs, terminals });
    }

    pub(crate) fn part_of(&self, rule: RuleId) -> &Part {
        &self.parts[self[rule].part]
    }

    pub(crate) fn find(&self, part: usize, name: &str) -> Option<RuleId> {
        self.parts[part].rule_ids().find(|&rule| self[rule].name == name)
    }

    /// The rule with this name, or else what to say of the grammar, with the closest name.
    pub(crate) fn named(&self, part: usize, name: &str) -> Result<RuleId, String> {
        self.find(part, name).ok_or_else(|| {
            let names = self.parts[part].rule_ids().map(|rule| self[rule].name.as_str());
            let start_of = |name: &str| name.chars().take(MAX_COMPARED).collect::<String>().to_lowercase();
            let wanted = start_of(name);
            let closest = names.min_by_key(|known| strsim::levenshtein(&start_of(known), &wanted));
            let hint = closest.map(|closest| format!("; the closest is `{closest}`")).unwrap_or_default();
            format!("has no rule `{name}`{hint}")
        })
    }

    pub(crate) fn label(&mut self, place: ExprId, name: &str, is_alternative: bool) {
        self.labels.push(Label { name: name.to_owned(), place, is_alternative });
    }

    /// The expressions around `expr`, innermost first.
    pub(crate) fn ancestors(&self, expr: ExprId) -> impl Iterator<Item = ExprId> + '_ {
        let parent = |expr: &ExprId| self.parents.get(expr.index()).copied().filter(|&id| id != ExprId::NONE);
        std::iter::successors(parent(&expr), parent)
    }

    /// `expr` and all inside it, in source order.
    pub(crate) fn walk(&self, expr: ExprId) -> impl Iterator<Item = ExprId> + '_ {
        let mut pending = vec![expr];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self[next].children().iter().rev());
            Some(next)
        })
    }

    /// All expressions of `rules`, those inside or called first as far as cycles allow. Fixpoints then take few rounds.
    pub(crate) fn inner_first(&self, rules: impl Iterator<Item = RuleId>) -> Vec<ExprId> {
        let roots: Vec<RuleId> = rules.collect();
        let mut is_due = vec![false; self.rules.len()];
        roots.iter().for_each(|rule| is_due[rule.index()] = true);
        let mut pending: Vec<(RuleId, bool)> = roots.into_iter().rev().map(|rule| (rule, false)).collect();
        let mut order = Vec::new();
        while let Some((rule, is_finished)) = pending.pop() {
            if is_finished {
                let start = order.len();
                order.extend(self.walk(self[rule].body));
                order[start..].reverse();
            } else if std::mem::take(&mut is_due[rule.index()]) {
                pending.push((rule, true));
                pending.extend(self.references(self[rule].body).map(|callee| (callee, false)));
            }
        }
        order
    }

    pub(crate) fn rule_ids(&self) -> impl Iterator<Item = RuleId> + use<> {
        (0..self.rules.len() as u32).map(RuleId)
    }

    /// The rules that `expr` names.
    pub(crate) fn references(&self, expr: ExprId) -> impl Iterator<Item = RuleId> + '_ {
        self.walk(expr).filter_map(|inner| self.referent(inner))
    }

    pub(crate) fn referent(&self, expr: ExprId) -> Option<RuleId> {
        match self.exprs.get(expr.index())? {
            Expr::Rule(rule) => Some(*rule),
            _ => None,
        }
    }

    pub(crate) fn alternatives(&self, expr: ExprId) -> Vec<ExprId> {
        match &self[expr] {
            Expr::Choice(alternatives) => alternatives.clone(),
            _ => vec![expr],
        }
    }

    pub(crate) fn elements(&self, expr: ExprId) -> Vec<ExprId> {
        match &self[expr] {
            Expr::Seq(elements) => elements.clone(),
            _ => vec![expr],
        }
    }

    /// Whether an alternative has a predicate whose outcome is unknown, or depends on the context.
    pub(crate) fn is_guarded(&self, expr: ExprId) -> bool {
        self.guards(expr).any(|guard| matches!(guard, Guard::Unknown | Guard::Context(_)))
    }

    /// Whether a scannerless rule is only parsed, and so is each alternative that names it.
    pub(crate) fn is_only_parsed(&self, rule: RuleId) -> bool {
        /// Enough for a construct that starts with a rare keyword. Without a limit, cycles would need tracking.
        const MAX_DEPTH: usize = 2;
        self.part_of(rule).lexicon().is_none() && self.needs_unknown_guard(rule, MAX_DEPTH)
    }

    /// Whether a rule is a sequence that has an unknown predicate, itself or up to `depth` rules down.
    fn needs_unknown_guard(&self, rule: RuleId, depth: usize) -> bool {
        let is_unknown = |&element: &ExprId| match self[element] {
            Expr::Rule(inner) => depth > 0 && self.needs_unknown_guard(inner, depth - 1),
            ref other => matches!(other, Expr::Guard(Guard::Unknown)),
        };
        matches!(&self[self[rule].body], Expr::Seq(elements) if elements.iter().any(is_unknown))
    }

    /// The predicates directly in an alternative.
    pub(crate) fn guards(&self, expr: ExprId) -> impl Iterator<Item = Guard> + '_ {
        self.elements(expr).into_iter().filter_map(|element| match self[element] {
            Expr::Guard(guard) => Some(guard),
            Expr::Rule(rule) if self.is_only_parsed(rule) => Some(Guard::Unknown),
            _ => None,
        })
    }

    /// Whether a reference to `rule` matches one token of a lexer.
    pub(crate) fn is_lexed(&self, rule: RuleId) -> bool {
        self[rule].kind != RuleKind::Syntax && self.part_of(rule).lexicon().is_some()
    }

    /// The left operand of an alternative of `rule` that starts with the rule itself.
    pub(crate) fn left_operand(&self, rule: RuleId, alternative: ExprId) -> Option<ExprId> {
        let allowed = self[rule].kind == RuleKind::Syntax && self.part_of(rule).lexicon().is_some();
        self.elements(alternative).first().copied().filter(|&first| allowed && self.referent(first) == Some(rule))
    }
}

impl Index<RuleId> for RuleSet {
    type Output = Rule;

    fn index(&self, rule: RuleId) -> &Rule {
        &self.rules[rule.index()]
    }
}

impl Index<ExprId> for RuleSet {
    type Output = Expr;

    fn index(&self, expr: ExprId) -> &Expr {
        &self.exprs[expr.index()]
    }
}
