//! Lowers a `.pest` file to a rule set.

mod effort;
mod pitfalls;

use indexmap::IndexMap;
use pest::error::{Error as PestError, InputLocation};
use pest::iterators::Pair;
use pest_meta::ast::{self, RuleType};
use pest_meta::parser::{self, Rule as Meta};
use rustc_hash::FxHashMap;

use crate::charset::CharSet;
use crate::definition::{Definition, SourceFile};
use crate::error::Error;
use crate::limits::{MAX_RULE_NESTING, MAX_RULES};
use crate::predicate::Predicate;
use crate::rule_set::{Expr, ExprId, RuleId, RuleKind, RuleSet, StackOp, Terminals};

/// pest's reader recurses once for each operator of a rule.
const MAX_OPERATORS: usize = 5_000;
const READER_STACK: usize = 256 << 20;
/// The most faults that are shown at once. Each takes several lines.
const MAX_FAULTS: usize = 10;

/// Adds the rules of `files` as a new part. Those in `overrides` replace the rules of the same names.
pub(crate) fn lower(rule_set: &mut RuleSet, definition: &Definition) -> Result<(), Error> {
    stacker::grow(READER_STACK, || {
        let source = Source::new(&definition.files, &definition.rules)?;
        let (rules, offsets) = source.read()?;
        if rules.is_empty() {
            return Err(source.error(0, "the grammar has no rules"));
        }
        let (names, properties) = Default::default();
        let mut lowering = Lowering { rule_set, predicates: &definition.predicates, names, properties };
        for (rule, offset) in rules.iter().zip(offsets.iter().copied()) {
            lowering.declare(rule, source.origin(offset));
        }
        for (rule, offset) in rules.iter().zip(offsets) {
            let body = lowering.expr(&rule.expr);
            lowering.rule_set.check_size().map_err(|why| source.error(offset, &why))?;
            lowering.rule_set.rules[lowering.names[&rule.name].index()].body = body;
        }
        let trivia = ["WHITESPACE", "COMMENT"].iter().filter_map(|&name| lowering.names.get(name).copied()).collect();
        lowering.open_up_tokens(&rules);
        rule_set.finish_part(Terminals::Scannerless { trivia });
        Ok(())
    })
}

/// Several files read as one, as pest's own derive macro does.
struct Source {
    files: Vec<SourceFile>,
    text: String,
}

impl Source {
    fn new(files: &[SourceFile], overrides: &IndexMap<String, String>) -> Result<Self, Error> {
        let mut files = files.to_vec();
        for (name, body) in overrides {
            let mut is_new = true;
            for file in &mut files {
                check_comments(file)?;
                let rules =
                    parser::parse(Meta::grammar_rules, &file.text).map_err(|error| file.syntax_error(&error))?;
                let is_named =
                    |rule: &Pair<Meta>| part_of(rule, Meta::identifier).is_some_and(|found| found.as_str() == name);
                if let Some(old) = rules.filter(is_named).find_map(|rule| part_of(&rule, Meta::expression)) {
                    let range = old.as_span().start()..old.as_span().end();
                    file.text.replace_range(range, body);
                    is_new = false;
                }
            }
            files.extend(
                is_new.then(|| SourceFile { name: format!("rules.{name}"), text: format!("{name} = {{ {body} }}") }),
            );
        }
        files.iter().try_for_each(check_comments)?;
        Ok(Self { text: files.iter().map(|file| file.text.clone() + "\n").collect(), files })
    }

    /// The file, and the offset in it.
    fn origin(&self, mut offset: usize) -> (usize, usize) {
        let mut index = 0;
        while index + 1 < self.files.len() && offset > self.files[index].text.len() {
            offset -= self.files[index].text.len() + 1;
            index += 1;
        }
        (index, offset)
    }

    fn error(&self, offset: usize, message: &str) -> Error {
        let (index, offset) = self.origin(offset);
        self.files[index].error(offset, message)
    }

    fn describe(&self, errors: Vec<PestError<Meta>>) -> Error {
        let shown = errors.into_iter().take(MAX_FAULTS).map(|error| {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            self.error(offset, &error.renamed_rules(parser::rename_meta_rule).variant.message())
        });
        Error::joined(&shown.collect::<Vec<_>>())
    }

    /// The rules, and the offset of each.
    fn read(&self) -> Result<(Vec<ast::Rule>, Vec<usize>), Error> {
        let pairs = parser::parse(Meta::grammar_rules, &self.text).map_err(|error| self.describe(vec![error]))?;
        let rules: Vec<_> = pairs.clone().filter(|rule| part_of(rule, Meta::identifier).is_some()).collect();
        let offsets: Vec<usize> = rules
            .iter()
            .map(|rule| self.check_size(rule).map(|()| rule.as_span().start()))
            .collect::<Result<_, _>>()?;
        if let Some((offset, why)) = pitfalls::out_of_range(pairs.clone()) {
            return Err(self.error(offset, why));
        }
        if let Some(&offset) = offsets.get(MAX_RULES) {
            return Err(self.error(offset, &format!("the grammar has more than the limit of {MAX_RULES} rules")));
        }
        if let Some(offset) = effort::first_too_costly(&rules) {
            let why =
                "the grammar is too costly to check: too many chains of rules call each other before reading anything";
            return Err(self.error(offset, why));
        }
        pest_meta::validator::validate_pairs(pairs.clone()).map_err(|errors| self.describe(errors))?;
        Ok((parser::consume_rules(pairs).map_err(|errors| self.describe(errors))?, offsets))
    }

    fn check_size(&self, rule: &Pair<Meta>) -> Result<(), Error> {
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (count, term) in rule.clone().into_inner().flatten().filter(|pair| pair.as_rule() == Meta::term).enumerate()
        {
            open.retain(|&(end, _)| end > term.as_span().start());
            let depth = open.last().map_or(0, |&(_, depth)| depth) + term.clone().into_inner().len().div_ceil(3);
            open.push((term.as_span().end(), depth));
            if count > MAX_OPERATORS || depth > MAX_RULE_NESTING {
                let limit = format!("this rule exceeds {MAX_OPERATORS} terms or {MAX_RULE_NESTING} levels: split it");
                return Err(self.error(rule.as_span().start(), &limit));
            }
        }
        Ok(())
    }
}

fn check_comments(file: &SourceFile) -> Result<(), Error> {
    pitfalls::unclosed_comment(&file.text).map_or(Ok(()), |at| Err(file.error(at, "this comment is never closed")))
}

fn part_of<'a>(rule: &Pair<'a, Meta>, wanted: Meta) -> Option<Pair<'a, Meta>> {
    rule.clone().into_inner().find(|part| part.as_rule() == wanted)
}

struct Lowering<'a> {
    rule_set: &'a mut RuleSet,
    /// pest has no predicates, so a rule that matches the empty text stands for one.
    predicates: &'a IndexMap<String, Predicate>,
    names: FxHashMap<String, RuleId>,
    properties: FxHashMap<String, CharSet>,
}

impl Lowering<'_> {
    fn declare(&mut self, rule: &ast::Rule, origin: (usize, usize)) {
        let is_trivia = matches!(rule.name.as_str(), "WHITESPACE" | "COMMENT");
        let (kind, tight) = match rule.ty {
            _ if is_trivia => (RuleKind::Token, Some(true)),
            RuleType::Atomic => (RuleKind::Token, Some(true)),
            RuleType::CompoundAtomic => (RuleKind::Syntax, Some(true)),
            RuleType::NonAtomic => (RuleKind::Syntax, Some(false)),
            RuleType::Normal | RuleType::Silent => (RuleKind::Syntax, None),
        };
        let id = self.rule_set.declare(&rule.name, kind, origin);
        self.rule_set.rules[id.index()].tight = tight;
        self.names.insert(rule.name.clone(), id);
    }

    /// An atomic rule around a non-atomic one, such as a string with interpolation, is no leaf.
    fn open_up_tokens(&mut self, rules: &[ast::Rule]) {
        let ids: Vec<RuleId> = rules.iter().map(|rule| self.names[&rule.name]).collect();
        let mut callers: FxHashMap<RuleId, Vec<RuleId>> = FxHashMap::default();
        for &rule in &ids {
            self.rule_set
                .references(self.rule_set[rule].body)
                .for_each(|callee| callers.entry(callee).or_default().push(rule));
        }
        let mut pending: Vec<RuleId> =
            ids.into_iter().filter(|&rule| self.rule_set[rule].tight == Some(false)).collect();
        while let Some(rule) = pending.pop() {
            self.rule_set.rules[rule.index()].kind = RuleKind::Syntax;
            pending.extend(callers.remove(&rule).unwrap_or_default());
        }
    }

    fn expr(&mut self, source: &ast::Expr) -> ExprId {
        use ast::Expr as Pest;
        let expr = match source {
            Pest::Str(text) => Expr::Literal { text: text.clone(), any_case: false },
            Pest::Insens(text) => Expr::Literal { text: text.clone(), any_case: true },
            Pest::Range(low, high) => Expr::Class(CharSet::of(low.chars().zip(high.chars()))),
            Pest::Ident(name) => self.named(name),
            Pest::PeekSlice(start, end) => Expr::Stack(StackOp::PeekSlice(*start, *end)),
            Pest::PosPred(body) => Expr::Look { body: self.expr(body), wanted: true },
            Pest::NegPred(body) => Expr::Look { body: self.expr(body), wanted: false },
            Pest::Seq(..) => Expr::Seq(self.chain(source)),
            Pest::Choice(..) => Expr::Choice(self.chain(source)),
            Pest::Opt(body) => self.repeat(body, 0, Some(1), false),
            Pest::Rep(body) => self.repeat(body, 0, None, false),
            Pest::RepOnce(body) => self.repeat(body, 1, None, false),
            Pest::RepExact(body, count) => self.repeat(body, *count, Some(*count), true),
            Pest::RepMin(body, min) => self.repeat(body, *min, None, true),
            Pest::RepMax(body, max) => self.repeat(body, 0, Some(*max), true),
            Pest::RepMinMax(body, min, max) => self.repeat(body, *min.min(max), Some(*max), true),
            Pest::Push(body) => Expr::Push(self.expr(body)),
            Pest::PushLiteral(text) => Expr::Stack(StackOp::PushLiteral(text.clone())),
            Pest::NodeTag(body, tag) => {
                let tagged = self.expr(body);
                self.rule_set.label(tagged, tag, false);
                return tagged;
            }
            // Only pest's optimizer, which is not run, makes these.
            Pest::Skip(_) => Expr::Seq(Vec::new()),
        };
        self.rule_set.add(expr)
    }

    /// The operands of a left-leaning chain of one operator.
    fn chain(&mut self, source: &ast::Expr) -> Vec<ExprId> {
        let (mut operands, mut rest) = (Vec::new(), source);
        while let (ast::Expr::Seq(..), ast::Expr::Seq(left, right))
        | (ast::Expr::Choice(..), ast::Expr::Choice(left, right)) = (source, rest)
        {
            operands.push(&**right);
            rest = left;
        }
        operands.push(rest);
        operands.into_iter().rev().map(|operand| self.expr(operand)).collect()
    }

    fn repeat(&mut self, body: &ast::Expr, min: u32, max: Option<u32>, counted: bool) -> Expr {
        Expr::Repeat { body: self.expr(body), min, max, greedy: true, counted }
    }

    fn named(&mut self, name: &str) -> Expr {
        if let Some((index, _, predicate)) = self.predicates.get_full(name) {
            return Expr::Guard(predicate.guard(index));
        } else if let Some(&rule) = self.names.get(name) {
            return Expr::Rule(rule);
        }
        let class = |ranges: &[(char, char)]| Expr::Class(CharSet::of(ranges.iter().copied()));
        match name {
            "ANY" => Expr::Class(CharSet::any()),
            "SOI" => Expr::Start,
            "EOI" => Expr::End,
            "PEEK" => Expr::Stack(StackOp::Peek),
            "PEEK_ALL" => Expr::Stack(StackOp::PeekAll),
            "POP" => Expr::Stack(StackOp::Pop),
            "POP_ALL" => Expr::Stack(StackOp::PopAll),
            "DROP" => Expr::Stack(StackOp::Drop),
            "ASCII_DIGIT" => class(&[('0', '9')]),
            "ASCII_NONZERO_DIGIT" => class(&[('1', '9')]),
            "ASCII_BIN_DIGIT" => class(&[('0', '1')]),
            "ASCII_OCT_DIGIT" => class(&[('0', '7')]),
            "ASCII_HEX_DIGIT" => class(&[('0', '9'), ('a', 'f'), ('A', 'F')]),
            "ASCII_ALPHA_LOWER" => class(&[('a', 'z')]),
            "ASCII_ALPHA_UPPER" => class(&[('A', 'Z')]),
            "ASCII_ALPHA" => class(&[('a', 'z'), ('A', 'Z')]),
            "ASCII_ALPHANUMERIC" => class(&[('a', 'z'), ('A', 'Z'), ('0', '9')]),
            "ASCII" => class(&[('\0', '\x7f')]),
            "NEWLINE" => {
                let endings = ["\n", "\r\n", "\r"].map(|text| Expr::Literal { text: text.into(), any_case: false });
                Expr::Choice(endings.map(|ending| self.rule_set.add(ending)).into())
            }
            property => {
                let members = || pest::unicode::by_name(property).map_or_else(|| CharSet::of([]), CharSet::matching);
                Expr::Class(self.properties.entry(property.to_owned()).or_insert_with(members).clone())
            }
        }
    }
}
