//! Gives any text a structure of brackets, statements, comma lists and tokens.
//!
//! It parses the generic language, and the stretches that another grammar cannot.

use std::ops::Range;

use bstr::ByteSlice;

use crate::compiled::Compiled;
use crate::definition::Definition;
use crate::lexer::indentation::column_of;
use crate::lexer::{Lexer, Token, brackets};
use crate::limits::MAX_GROUP_NESTING;
use crate::predicate::Predicate;
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleSet};
use crate::tree::{Builder, Kind};

/// Statements end with `;` if more than one in so many lines does. Comments, braces and long statements make it rare.
const LINES_PER_SEMICOLON: usize = 10;

pub(crate) fn definition() -> Definition {
    let mut definition = Definition::from_text("generic.g4", include_str!("generic.g4"));
    definition.predicates.insert("indented".to_owned(), Predicate::Condition(Guard::Never));
    definition
}

/// The rules of `generic.g4`, which are the last of a rule set.
struct GenericRules<'a> {
    rule_set: &'a RuleSet,
    text: RuleId,
    statement: RuleId,
    phrase: RuleId,
    group: RuleId,
}

impl GenericRules<'_> {
    /// The repetition of this number in `rule`.
    fn list(&self, rule: RuleId, number: usize) -> ExprId {
        let mut lists = self
            .rule_set
            .walk(self.rule_set[rule].body)
            .filter(|&expr| matches!(self.rule_set[expr], Expr::Repeat { .. }));
        lists.nth(number).unwrap_or(ExprId::NONE)
    }

    /// The first place within `around` that names `inner`.
    fn slot(&self, around: ExprId, inner: RuleId) -> ExprId {
        self.rule_set.walk(around).find(|&expr| self.rule_set.referent(expr) == Some(inner)).unwrap_or(ExprId::NONE)
    }
}

/// The inside of a pair of brackets, or the whole text.
struct Level {
    /// The builder's depth inside the node that holds the statements.
    depth: usize,
    list: ExprId,
    /// Line breaks can end statements.
    has_lines: bool,
    /// The column and the builder's depth of each open statement. There are several where they are indented.
    statements: Vec<(usize, usize)>,
    /// The builder's depth inside the list of tokens of the open phrase.
    phrase: Option<usize>,
    has_commas: bool,
    /// The statement started with `#`, so it ends with its line.
    is_directive: bool,
}

struct Grouper<'a> {
    rules: GenericRules<'a>,
    builder: &'a mut Builder,
    text: &'a [u8],
    /// Statements end with `;`, and so may go on over several lines.
    has_semicolons: bool,
    level: Level,
    outer: Vec<Level>,
}

/// Adds the node of the generic language's start rule for `range`.
pub(crate) fn group(compiled: &Compiled, builder: &mut Builder, text: &[u8], range: Range<usize>) {
    let (rule_set, index) = (&compiled.rule_set, compiled.rule_set.parts.len() - 1);
    let (part, text) = (&rule_set.parts[index], &text[..range.end]);
    let found = ["text", "statement", "phrase", "group"].map(|name| rule_set.find(index, name));
    let (Some(lexicon), [Some(start), Some(statement), Some(phrase), Some(group)]) = (part.lexicon(), found) else {
        return;
    };
    let mut dfa = compiled.parsers[index].dfa(rule_set, lexicon);
    let mut lexer = Lexer::new(rule_set, part, lexicon, &mut dfa, text);
    let mut tokens = lexer.all(range.start, 0);
    tokens.pop();
    builder.comments.append(&mut lexer.comments);

    let line_ends = text[range.clone()].lines().map(|line| line.trim_ascii_end().last().copied());
    let (lines, semicolons) = line_ends
        .flatten()
        .fold((0, 0), |(lines, semicolons), last| (lines + 1, semicolons + usize::from(last == b';')));
    let rules = GenericRules { rule_set, text: start, statement, phrase, group };
    builder.open(Kind::Rule(rules.text), ExprId::NONE);
    let level = Level::new(builder.depth(), rules.list(rules.text, 0), true);
    let depth = builder.depth() - 1;
    let mut grouper = Grouper {
        rules,
        builder,
        text,
        has_semicolons: semicolons * LINES_PER_SEMICOLON > lines,
        level,
        outer: Vec::new(),
    };
    let mut nesting = brackets::nesting(text, &tokens, true);
    flatten_deepest(&mut nesting);
    for (index, token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| tokens[before]);
        let is_last = nesting.get(index + 1).is_none_or(|&next| next < 0);
        grouper.add(lexer.rule_of(token.key.min(lexer.end_key() - 1)), token.span(), nesting[index], previous, is_last);
    }
    grouper.builder.close_to(depth);
}

/// Makes plain tokens of the brackets that nest past the limit, since each level takes hundreds of bytes.
fn flatten_deepest(nesting: &mut [i8]) {
    let mut depth = 0;
    for step in nesting {
        let outside = depth + isize::from(*step).min(0);
        depth += isize::from(*step);
        if outside >= MAX_GROUP_NESTING as isize {
            *step = 0;
        }
    }
}

impl Level {
    fn new(depth: usize, list: ExprId, has_lines: bool) -> Self {
        Self { depth, list, has_lines, statements: Vec::new(), phrase: None, has_commas: false, is_directive: false }
    }
}

impl Grouper<'_> {
    /// `is_last` says that no other token follows inside the same brackets.
    fn add(&mut self, token: RuleId, span: Range<usize>, nesting: i8, previous: Option<Token>, is_last: bool) {
        if nesting < 0 {
            self.builder.close_to(self.level.depth);
            self.leaf(self.rules.rule_set[self.rules.group].body, token, span);
            self.level = self.outer.pop().unwrap_or_else(|| Level::new(0, ExprId::NONE, false));
            return;
        }
        let starts_line = previous.is_none_or(|previous| self.text[previous.end as usize..span.start].contains(&b'\n'));
        if starts_line
            && previous.is_some_and(|previous| {
                self.line_break_ends_statement(&self.text[previous.span()], &self.text[span.clone()])
            })
        {
            self.level.phrase = None;
        }
        match (&self.text[span.clone()], self.level.phrase, self.level.statements.last()) {
            (b";", Some(_), Some(&(_, statement))) => {
                self.builder.close_to(statement);
                let list = self.open_item(self.rules.list(self.rules.statement, 1));
                self.leaf(list, token, span);
                self.level.phrase = None;
            }
            (b",", Some(_), Some(&(_, statement))) if !is_last => {
                self.builder.close_to(statement + usize::from(self.level.has_commas));
                let list = self.open_item(self.rules.list(self.rules.statement, 0));
                self.leaf(list, token, span);
                self.open_phrase(list);
                self.level.has_commas = true;
            }
            _ => {
                if self.level.phrase.is_none() {
                    self.open_statement(span.start, starts_line);
                }
                self.atom(token, span, nesting > 0);
            }
        }
    }

    fn line_break_ends_statement(&self, before: &[u8], after: &[u8]) -> bool {
        let goes_on = matches!(before, b"," | b"\\" | b"=") || matches!(after, b"," | b";" | b"{");
        let is_complete = !self.has_semicolons || before == b"}" || self.level.is_directive || after == b"#";
        self.level.has_lines && is_complete && !goes_on
    }

    /// Opens an item, and its list unless that is the innermost open node.
    fn open_item(&mut self, list: ExprId) -> ExprId {
        if self.builder.innermost() != Some((Kind::List, list)) {
            self.builder.open(Kind::List, list);
        }
        self.builder.open(Kind::Item, list);
        list
    }

    fn open_statement(&mut self, start: usize, starts_line: bool) {
        let last = self.level.statements.last().map_or(0, |&(column, _)| column);
        let column = if starts_line && !self.has_semicolons { column_of(self.text, start) } else { last };
        let mut sibling = None;
        while let Some((_, depth)) = self.level.statements.pop_if(|(open, _)| *open >= column) {
            sibling = Some(depth);
        }
        let parent = self.level.statements.last().map(|&(_, depth)| depth);
        // A sibling's node lies in an item, which lies in the list to go on with.
        self.builder.close_to(sibling.map(|depth| depth - 2).or(parent).unwrap_or(self.level.depth));
        let list =
            self.open_item(if parent.is_some() { self.rules.list(self.rules.statement, 2) } else { self.level.list });
        self.builder.open(Kind::Rule(self.rules.statement), self.rules.slot(list, self.rules.statement));
        self.level.statements.push((column, self.builder.depth()));
        (self.level.has_commas, self.level.is_directive) = (false, self.text[start] == b'#');
        self.open_phrase(self.rules.rule_set[self.rules.statement].body);
    }

    fn open_phrase(&mut self, around: ExprId) {
        self.builder.open(Kind::Rule(self.rules.phrase), self.rules.slot(around, self.rules.phrase));
        self.builder.open(Kind::List, self.rules.rule_set[self.rules.phrase].body);
        self.level.phrase = Some(self.builder.depth());
    }

    fn atom(&mut self, token: RuleId, span: Range<usize>, opens_group: bool) {
        self.builder.close_to(self.level.phrase.unwrap_or(usize::MAX));
        let atoms = self.open_item(self.rules.rule_set[self.rules.phrase].body);
        let Some(kind) = brackets::OPENING.find_byte(self.text[span.start]).filter(|_| opens_group) else {
            return self.leaf(atoms, token, span);
        };
        self.builder.open(Kind::Rule(self.rules.group), self.rules.slot(atoms, self.rules.group));
        let inner =
            Level::new(self.builder.depth(), self.rules.list(self.rules.group, kind), self.text[span.start] == b'{');
        self.leaf(self.rules.rule_set[self.rules.group].body, token, span);
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    fn leaf(&mut self, around: ExprId, token: RuleId, span: Range<usize>) {
        self.builder.leaf(Kind::Token(token), self.rules.slot(around, token), span);
    }
}
