//! FIRST and FOLLOW sets, with which the parser skips alternatives that cannot match.

use fixedbitset::FixedBitSet;

use crate::rule_set::{Expr, ExprId, Part, RuleId, RuleKind, RuleSet, Terminals};

/// A set of *keys*: tokens by their index in the part or, without a lexer, bytes.
pub(crate) type Keys = FixedBitSet;

pub(crate) struct Lookahead<'a> {
    rule_set: &'a RuleSet,
    part: &'a Part,
    /// The key of the end of the input. One above it stands for text that is no token.
    end: usize,
    first: Vec<Keys>,
    nullable: Vec<bool>,
    follow: Vec<Keys>,
}

impl<'a> Lookahead<'a> {
    pub(crate) fn new(rule_set: &'a RuleSet, part: &'a Part) -> Self {
        let end = part.lexicon().map_or(256, |lexicon| lexicon.token_count);
        let none = vec![Keys::with_capacity(end + 2); part.exprs.len()];
        let nullable = vec![false; none.len()];
        let mut sets = Self { rule_set, part, end, first: none.clone(), nullable, follow: none };
        let parsed = part.rule_ids().filter(|&rule| !rule_set.is_lexed(rule));
        let inner_first = rule_set.inner_first(parsed);
        while inner_first.iter().fold(false, |grew, &expr| sets.grow_first(expr) | grew) {}
        if part.lexicon().is_some() {
            // Any rule can be asked to match a whole text.
            for rule in part.rule_ids().filter(|&rule| rule_set[rule].kind == RuleKind::Syntax) {
                let body = sets.at(rule_set[rule].body);
                sets.follow[body].insert(end);
            }
            while inner_first.iter().rev().fold(false, |grew, &expr| sets.pass_follow_down(expr) | grew) {}
        }
        sets
    }

    fn at(&self, expr: ExprId) -> usize {
        (expr.0 - self.part.exprs.start) as usize
    }

    pub(crate) fn key(&self, token: RuleId) -> usize {
        (token.0 - self.part.rules.start) as usize
    }

    pub(crate) fn first(&self, expr: ExprId) -> &Keys {
        &self.first[self.at(expr)]
    }

    pub(crate) fn follow(&self, expr: ExprId) -> &Keys {
        &self.follow[self.at(expr)]
    }

    /// Whether `expr` can match without moving on. The end of the input can be matched again and again.
    pub(crate) fn may_stand_still(&self, expr: ExprId) -> bool {
        self.nullable[self.at(expr)] || self.first(expr).contains(self.end)
    }

    /// The keys at which `expr` is worth trying.
    pub(crate) fn entry(&self, expr: ExprId) -> Keys {
        let mut keys = self.first(expr).clone();
        match (self.nullable[self.at(expr)], self.part.lexicon()) {
            (true, Some(_)) => keys.union_with(self.follow(expr)),
            (true, None) => keys.insert_range(..),
            (false, _) => {}
        }
        keys
    }

    fn grow_first(&mut self, expr: ExprId) -> bool {
        let at = self.at(expr);
        let mut keys = self.first[at].clone();
        let mut include = |inner: ExprId| {
            keys.union_with(self.first(inner));
            self.nullable[self.at(inner)]
        };
        let nullable = match &self.rule_set[expr] {
            Expr::Seq(elements) => {
                if elements.first().is_some_and(|&head| include(head)) {
                    self.trivia().for_each(|body| _ = include(body));
                }
                elements.iter().all(|&element| include(element))
            }
            Expr::Choice(alternatives) => alternatives.iter().filter(|&&alternative| include(alternative)).count() > 0,
            Expr::Repeat { body, min, .. } => {
                let nullable = include(*body) || *min == 0;
                if nullable {
                    self.trivia().for_each(|body| _ = include(body));
                }
                nullable
            }
            Expr::Push(body) => include(*body),
            Expr::Rule(rule) if !self.rule_set.is_lexed(*rule) => include(self.rule_set[*rule].body),
            _ => self.add_terminal(expr, &mut keys),
        };
        let grew = keys != self.first[at] || nullable != self.nullable[at];
        (self.first[at], self.nullable[at]) = (keys, nullable);
        grew
    }

    fn trivia(&self) -> impl Iterator<Item = ExprId> {
        let rules = match &self.part.terminals {
            Terminals::Scannerless { trivia } => trivia.as_slice(),
            Terminals::Lexed(_) => &[],
        };
        rules.iter().map(|&rule| self.rule_set[rule].body)
    }

    /// Returns whether the terminal can match nothing.
    fn add_terminal(&self, expr: ExprId, keys: &mut Keys) -> bool {
        match &self.rule_set[expr] {
            Expr::Rule(token) => keys.insert(self.key(*token)),
            Expr::AnyTokenBut(excepted) => {
                keys.insert_range(..self.end);
                excepted.iter().for_each(|&token| keys.remove(self.key(token)));
            }
            Expr::End => keys.insert(self.end),
            Expr::Literal { text, .. } => {
                let Some(byte) = text.bytes().next() else { return true };
                keys.extend([byte.to_ascii_lowercase(), byte.to_ascii_uppercase()].map(usize::from));
            }
            Expr::Class(class) => {
                keys.extend((0..128u8).filter(|&byte| class.contains(byte as char)).map(usize::from));
                keys.set_range(128..256, class.ranges().next_back().is_some_and(|(_, high)| !high.is_ascii()));
            }
            Expr::Stack(_) => {
                keys.insert_range(..self.end);
                return true;
            }
            _ => return true,
        }
        false
    }

    fn pass_follow_down(&mut self, expr: ExprId) -> bool {
        let rule_set = self.rule_set;
        let mut after = self.follow(expr).clone();
        let mut grew = false;
        let inner = match &rule_set[expr] {
            Expr::Rule(rule) if !rule_set.is_lexed(*rule) => std::slice::from_ref(&rule_set[*rule].body),
            Expr::Repeat { body, max, .. } if *max != Some(1) => {
                after.union_with(self.first(*body));
                rule_set[expr].children()
            }
            other => other.children(),
        };
        for &child in inner.iter().rev() {
            let at = self.at(child);
            grew |= !after.is_subset(&self.follow[at]);
            self.follow[at].union_with(&after);
            if matches!(rule_set[expr], Expr::Seq(_)) {
                if !self.nullable[at] {
                    after.clear();
                }
                after.union_with(&self.first[at]);
            }
        }
        grew
    }
}
