//! Parsing with a grammar.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::Grammar;
use crate::analysis::shape;
use crate::error::{Error, ErrorKind};
use crate::grouper;
use crate::parser::{Insides, Rejection, Request};
use crate::rule_set::{Expr, ExprId, Guard, RuleId};
use crate::tree::{Builder, Kind, NodeId, Tree};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The most tokens that a message lists as expected. A longer list would not be read.
const MAX_EXPECTED: usize = 12;

impl Grammar {
    fn request<'a>(&self, text: &'a [u8]) -> Request<'a> {
        let start = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        Request { range: start..text.len(), ..Request::whole(self.start, text) }
    }

    fn parse_into(&self, request: &Request, builder: Option<&mut Builder>) -> Result<(), Rejection> {
        if request.rule == self.start && self.definition.is_generic() {
            builder
                .into_iter()
                .for_each(|builder| grouper::group(&self.compiled, builder, request.text, request.range.clone()));
            return Ok(());
        }
        let insides: &dyn Insides = &Expander { grammar: self, request };
        self.compiled.parsers[self.rule_set()[request.rule].part].parse(
            self.rule_set(),
            request,
            builder.map(|builder| (builder, insides)),
        )
    }

    pub(super) fn build(&self, request: &Request) -> Result<Tree, Rejection> {
        let mut builder = Builder::default();
        self.parse_into(request, Some(&mut builder))?;
        Ok(builder.finish(request.text.to_vec()))
    }

    /// What `parse` makes of a whole input, with its final line break or else without that.
    fn whole<T>(request: &Request, parse: impl Fn(&Request) -> Result<T, Rejection>) -> Result<T, Rejection> {
        parse(request).or_else(|rejection| {
            let shorter = request.without_final_line_break(rejection.offset);
            shorter.and_then(|shorter| parse(&shorter).ok()).ok_or(rejection)
        })
    }

    fn check(&self, request: &Request) -> Result<(), Rejection> {
        Self::whole(request, |request| self.parse_into(request, None))
    }

    /// If no start rule was chosen, and `text` does not follow the guessed one: the rule that it follows furthest.
    pub(super) fn better_start(&self, text: &[u8]) -> Option<&str> {
        self.guessed_start().filter(|_| !text.is_empty() && !self.definition.is_generic())?;
        let end_with = |rule: RuleId| {
            self.check(&Request { rule, ..self.request(text) }).map_or_else(|error| error.offset, |()| usize::MAX)
        };
        let (mut best, mut furthest) = (None, end_with(self.start));
        // Many rules take the first few words of a text.
        furthest = furthest.saturating_mul(2).max(text.len() / 2).min(if furthest == usize::MAX {
            furthest
        } else {
            text.len()
        });
        for rule in shape::possible_starts(self.rule_set(), self.rule_set().part_of(self.start)) {
            let end = if furthest == usize::MAX { break } else { end_with(rule) };
            if end > furthest {
                (best, furthest) = (Some(self.name(rule)), end);
            }
        }
        best
    }

    fn build_tolerantly(&self, request: Request) -> Tree {
        let (mut builder, request) = (Builder::default(), Request { is_tolerant: true, may_settle: true, ..request });
        _ = self.parse_into(&request, Some(&mut builder));
        let first_error = builder.errors.iter().map(|error| error.start).min();
        let shorter = first_error.and_then(|offset| request.without_final_line_break(offset));
        shorter
            .and_then(|shorter| self.build(&Request { is_tolerant: false, ..shorter }).ok())
            .unwrap_or_else(|| builder.finish(request.text.to_vec()))
    }

    /// Parses any bytes. What does not follow the grammar is part of the tree, and listed among its errors.
    pub fn parse(&self, text: &[u8]) -> Tree {
        self.build_tolerantly(self.request(text))
    }

    /// Parses a whole input, or says where in the file `name` it leaves the grammar.
    pub fn parse_strict(&self, name: &str, text: &[u8]) -> Result<Tree, Error> {
        let parsed = Self::whole(&self.request(text), |request| {
            match self.build(&Request { may_settle: true, ..request.clone() }) {
                Err(rejection) if rejection.has_settled => self.build(request),
                parsed => parsed,
            }
        });
        parsed.map_err(|rejection| Error::at(ErrorKind::Input, name, text, rejection.offset, &self.explain(&rejection)))
    }

    /// A sentence on where the file `name` leaves the grammar, if it does.
    pub fn describe_errors(&self, name: &str, tree: &Tree) -> Option<String> {
        let (line, column) = crate::error::line_and_column(tree.text(), tree.errors().first()?.start);
        let (places, bytes) = (tree.errors().len(), tree.errors().iter().map(ExactSizeIterator::len).sum::<usize>());
        Some(format!(
            "{name}:{line}:{column}: the input leaves the grammar of {} here ({places} place{} in all, {bytes} of {} \
             bytes); there, brackets, lines and tokens are used",
            self.definition.name(),
            if places == 1 { "" } else { "s" },
            tree.text().len(),
        ))
    }

    /// Parses a whole input, with a node for each repetition and each optional part, even an absent one.
    pub fn parse_with_empty_lists(&self, text: &[u8]) -> Tree {
        self.build_tolerantly(Request { keeps_empty_lists: true, ..self.request(text) })
    }

    /// Whether a whole input follows the grammar.
    pub fn is_valid(&self, text: &[u8]) -> bool {
        self.check(&self.request(text)).is_ok()
    }

    /// Whether it does so without a fallback.
    pub fn is_understood(&self, text: &[u8]) -> bool {
        self.check(&Request { has_fallbacks: false, ..self.request(text) }).is_ok()
    }

    /// How many of the tree's leaves a fallback has taken.
    pub fn leaves_in_fallbacks(&self, tree: &Tree) -> usize {
        let (rule_set, mut places) = (self.rule_set(), FxHashSet::default());
        let is_guard = |&item: &ExprId| matches!(rule_set[item], Expr::Guard(Guard::Fallback));
        let sequences =
            rule_set.exprs.iter().filter(|expr| matches!(expr, Expr::Seq(items) if items.iter().any(is_guard)));
        let mut open: Vec<ExprId> = sequences.flat_map(Expr::children).copied().collect();
        while let Some(place) = open.pop() {
            places.insert(place);
            open.extend(rule_set[place].children());
        }
        let mut count = 0;
        tree.walk(Tree::ROOT, |node| {
            let is_taken = tree.slot(node).is_some_and(|slot| places.contains(&slot));
            count += if is_taken { tree.leaves_in(tree.span(node)).len() } else { 0 };
            !is_taken
        });
        count
    }

    /// Whether the grammar has any form for what it does not understand.
    pub fn has_fallbacks(&self) -> bool {
        self.rule_set().exprs.iter().any(|expr| matches!(expr, Expr::Guard(Guard::Fallback)))
    }

    /// Whether `text`, as a piece of an input, is a match of `rule`.
    pub fn accepts(&self, rule: RuleId, text: &[u8]) -> bool {
        self.compiled.accepts(rule, text)
    }

    /// The same, for a piece that does not start in a mode of the lexer, as the inside of a string does.
    pub fn accepts_outside_modes(&self, rule: RuleId, text: &[u8]) -> bool {
        self.compiled.fragment_requests(rule, text).take(1).any(|request| self.parse_into(&request, None).is_ok())
    }

    /// Whether the token `left` and the text `right` would be read otherwise if they touched.
    pub fn would_fuse(&self, left: &[u8], right: &[u8]) -> bool {
        !self.compiled.separator(self.rule_set()[self.start].part, 0, left, right).is_empty()
    }

    /// The rules and tokens of the language, and then those of its islands and of text that does not parse.
    pub fn all_rules(&self) -> impl Iterator<Item = RuleId> + '_ {
        self.rule_set().rule_ids().filter(|&rule| self.rule_set()[rule].kind != crate::rule_set::RuleKind::Fragment)
    }

    /// Whether a space may stand between any two words.
    pub fn skips_spaces(&self) -> bool {
        let first_word = |text: &&str| text.bytes().all(crate::charset::is_word_byte) && !text.is_empty();
        let word =
            self.rules().filter(|&rule| self.is_token(rule)).find_map(|rule| self.minimal(rule).filter(first_word));
        let word = word.unwrap_or("a").as_bytes();
        self.compiled.separator(self.rule_set()[self.start].part, 0, word, word) == " "
    }

    /// What must stand between `left` and `right` to keep them apart. `left` is the text of `leaf`, or replaces it.
    pub fn separator(&self, tree: &Tree, leaf: NodeId, left: &[u8], right: &[u8]) -> &'static str {
        let rule_set = self.rule_set();
        let mut rules = std::iter::once(leaf).chain(tree.ancestors(leaf)).filter_map(|node| tree.rule(node));
        let innermost = rules.next().unwrap_or(self.start);
        let mut around = tree.ancestors(leaf).filter_map(|node| tree.rule(node));
        if rule_set.part_of(innermost).lexicon().is_none() && around.find_map(|rule| rule_set[rule].tight) == Some(true)
        {
            return "";
        }
        let mode = self.compiled.spellings(innermost).next().map_or(0, |lexeme| lexeme.mode);
        self.compiled.separator(rule_set[innermost].part, mode, left, right)
    }

    pub(super) fn explain(&self, rejection: &Rejection) -> String {
        if rejection.gave_up {
            return "the parser gave up here: the input nests too deeply, or the grammar reads it in too many ways"
                .to_owned();
        }
        let terminals = shape::leading_terminals(self.rule_set(), &self.compiled.nullable, &rejection.tried);
        let describe = |expr: ExprId| match &self.rule_set()[expr] {
            Expr::End => Some("the end of the input".to_owned()),
            Expr::Look { .. } | Expr::Start | Expr::Guard(_) => None,
            Expr::Rule(rule) => {
                Some(self.constant(*rule).map_or_else(|| self.name(*rule).to_owned(), |text| format!("{text:?}")))
            }
            _ => Some(self.show(expr)),
        };
        let mut expected: Vec<String> =
            terminals.into_iter().filter_map(describe).collect::<IndexSet<_>>().into_iter().collect();
        if expected.len() > MAX_EXPECTED {
            let others = expected.split_off(MAX_EXPECTED - 1).len();
            expected.push(format!("one of {others} others"));
        }
        match expected.split_last() {
            None => format!("the rule `{}` does not allow this here", self.name(self.start)),
            Some((only, [])) => format!("expected {only}"),
            Some((last, others)) => format!("expected {} or {last}", others.join(", ")),
        }
    }
}

struct Expander<'a> {
    grammar: &'a Grammar,
    request: &'a Request<'a>,
}

impl Insides for Expander<'_> {
    fn token(&self, builder: &mut Builder, token: RuleId, slot: ExprId, span: Range<usize>) {
        let Some(&rule) = self.grammar.generator.hints.islands.get(&token) else {
            return builder.leaf(Kind::Token(token), slot, span);
        };
        let (range, errors) = (span.clone(), builder.errors.len());
        let request = Request {
            range,
            keeps_empty_lists: self.request.keeps_empty_lists,
            is_tolerant: true,
            ..Request::whole(rule, self.request.text)
        };
        builder.open(Kind::Token(token), slot);
        builder.cover(span.start..span.start);
        _ = self.grammar.parse_into(&request, Some(builder));
        builder.errors.truncate(errors);
        builder.cover(span);
        builder.close();
    }

    fn unparsed(&self, builder: &mut Builder, span: Range<usize>) {
        builder.errors.push(span.clone());
        if !self.request.text[span.clone()].trim_ascii().is_empty() {
            builder.open(Kind::Unparsed, ExprId::NONE);
            grouper::group(&self.grammar.compiled, builder, self.request.text, span);
            builder.close();
        }
    }
}
