//! Gives any text a structure of brackets, keyword blocks, statements, comma lists and tokens.
//!
//! It parses the generic language, and the stretches that another grammar cannot.

mod keywords;
mod outline;
mod pairing;
mod vocabulary;
mod words;

use std::ops::Range;

use bstr::ByteSlice;

use self::outline::{Cue, Outline};
use crate::compiled::Compiled;
use crate::definition::Definition;
use crate::lexer::indentation::column_of;
use crate::lexer::{Lexer, Token, brackets};
use crate::predicate::Predicate;
use crate::rule_set::{Expr, ExprId, Guard, RuleId, RuleSet};
use crate::tree::{Builder, Kind};

/// Statements end with `;` if more than one in so many lines does. Comments, braces and long statements make it rare.
const LINES_PER_SEMICOLON: usize = 10;

pub(crate) fn definition() -> Definition {
    let mut definition = Definition::from_text("generic.g4", include_str!("generic.g4"));
    definition
        .predicates
        .extend(["indented", "paired"].map(|name| (name.to_owned(), Predicate::Condition(Guard::Never))));
    definition
}

/// The rules of `generic.g4`, which are the last of a rule set.
#[derive(Clone, Copy)]
struct GenericRules<'a> {
    rule_set: &'a RuleSet,
    text: RuleId,
    statement: RuleId,
    phrase: RuleId,
    group: RuleId,
    block: RuleId,
    branch: RuleId,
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

/// The inside of a pair of brackets, the head or the body of a branch, or the whole text.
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
    /// The builder's depth inside the block, if this is a part of one.
    block: usize,
    /// The statement started with `#`, so it ends with its line.
    is_directive: bool,
}

struct Grouper<'a> {
    rules: GenericRules<'a>,
    builder: &'a mut Builder,
    text: &'a [u8],
    tokens: &'a [Token],
    outline: &'a Outline,
    /// Statements end with `;`, and so may go on over several lines.
    has_semicolons: bool,
    level: Level,
    outer: Vec<Level>,
}

/// Adds the node of the generic language's start rule for `range`.
pub(crate) fn group(compiled: &Compiled, builder: &mut Builder, text: &[u8], range: Range<usize>) {
    let (rule_set, index) = (&compiled.rule_set, compiled.rule_set.parts.len() - 1);
    let (part, text) = (&rule_set.parts[index], &text[..range.end]);
    let found = ["text", "statement", "phrase", "group", "block", "branch"].map(|name| rule_set.find(index, name));
    let (Some(lexicon), [Some(start), Some(statement), Some(phrase), Some(group), Some(block), Some(branch)]) =
        (part.lexicon(), found)
    else {
        return;
    };
    let mut dfa = compiled.parsers[index].dfa(rule_set, lexicon);
    let mut lexer = Lexer::new(rule_set, part, lexicon, &mut dfa, text);
    let mut tokens = lexer.all(range.start, 0);
    tokens.pop();
    builder.comments.append(&mut lexer.comments);

    let has_semicolons = has_semicolons(&text[range]);
    let outline = Outline::new(text, &tokens, has_semicolons);
    let rules = GenericRules { rule_set, text: start, statement, phrase, group, block, branch };
    builder.open(Kind::Rule(rules.text), ExprId::NONE);
    let level = Level::new(builder.depth(), rules.list(rules.text, 0), true);
    let depth = builder.depth() - 1;
    let mut grouper =
        Grouper { rules, builder, text, tokens: &tokens, outline: &outline, has_semicolons, level, outer: Vec::new() };
    for (index, token) in tokens.iter().enumerate() {
        grouper.add(index, lexer.rule_of(token.key.min(lexer.end_key() - 1)));
    }
    grouper.builder.close_to(depth);
}

fn has_semicolons(text: &[u8]) -> bool {
    let lines = text.lines().map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    // `;;` ends a branch of a `case`, in a language whose statements end with their lines.
    let (lines, semicolons) = lines.fold((0, 0), |(lines, semicolons), line| {
        (lines + 1, semicolons + usize::from(line.ends_with(b";") && !line.ends_with(b";;")))
    });
    semicolons * LINES_PER_SEMICOLON > lines
}

impl Level {
    fn new(depth: usize, list: ExprId, has_lines: bool) -> Self {
        Self {
            depth,
            list,
            has_lines,
            statements: Vec::new(),
            phrase: None,
            has_commas: false,
            block: 0,
            is_directive: false,
        }
    }
}

impl Grouper<'_> {
    /// Adds the token at `index`, which is a match of `token`.
    fn add(&mut self, index: usize, token: RuleId) {
        let (outline, span) = (self.outline, self.tokens[index].span());
        let previous = index.checked_sub(1).map(|before| self.tokens[before].span());
        let starts_line = previous.is_none_or(|previous| self.text[previous.end..span.start].contains(&b'\n'));
        if starts_line && index > 0 && self.line_break_ends_statement(index) {
            self.level.phrase = None;
        }
        self.follow_cues(index, starts_line);
        if outline.has(index, Cue::Keyword) || outline.nesting[index] < 0 {
            return self.delimiter(index, token);
        }
        match (&self.text[span.clone()], self.level.phrase, self.level.statements.last()) {
            (b";", Some(_), Some(&(_, statement))) => {
                self.builder.close_to(statement);
                let list = self.open_item(self.rules.list(self.rules.statement, 1));
                self.leaf(list, token, span);
                self.level.phrase = None;
            }
            (b",", Some(_), Some(&(_, statement))) if !outline.is_last(index) => {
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
                self.atom(token, span, outline.nesting[index] > 0);
            }
        }
    }

    /// Opens the blocks, branches and bodies that start at a token.
    fn follow_cues(&mut self, index: usize, starts_line: bool) {
        let (outline, GenericRules { rule_set, phrase, block, branch, .. }) = (self.outline, self.rules);
        if outline.has(index, Cue::Body) {
            self.builder.close_to(self.level.depth);
            self.begin_part(self.level.block, self.rules.list(branch, 1));
        }
        if outline.has(index, Cue::Branch) {
            self.builder.close_to(self.level.block + usize::from(self.level.depth > self.level.block + 1));
            let list = self.open_item(self.rules.list(block, 0));
            self.open_branch(self.level.block, list);
        }
        if outline.has(index, Cue::Block) {
            if self.level.phrase.is_none() {
                self.open_statement(self.tokens[index].span().start, starts_line);
            }
            self.builder.close_to(self.level.phrase.unwrap_or(usize::MAX));
            let atoms = self.open_item(rule_set[phrase].body);
            self.builder.open(Kind::Rule(block), self.rules.slot(atoms, block));
            self.outer.push(std::mem::replace(&mut self.level, Level::new(0, ExprId::NONE, false)));
            self.open_branch(self.builder.depth(), rule_set[block].body);
        }
        if outline.has(index, Cue::Closer) {
            self.level.depth = self.level.block;
        }
    }

    fn open_branch(&mut self, block: usize, around: ExprId) {
        self.builder.open(Kind::Rule(self.rules.branch), self.rules.slot(around, self.rules.branch));
        self.begin_part(block, self.rules.list(self.rules.branch, 0));
    }

    /// Starts the head or the body of the branch that is the innermost open node.
    fn begin_part(&mut self, block: usize, list: ExprId) {
        self.level = Level { block, ..Level::new(self.builder.depth(), list, true) };
    }

    /// Adds a keyword or a closing bracket, which is in no statement.
    fn delimiter(&mut self, index: usize, token: RuleId) {
        self.builder.close_to(self.level.depth);
        if let Some((Kind::Rule(owner), _)) = self.builder.innermost() {
            self.leaf(self.rules.rule_set[owner].body, token, self.tokens[index].span());
        }
        if self.outline.nesting[index] < 0 {
            self.level = self.outer.pop().unwrap_or_else(|| Level::new(0, ExprId::NONE, false));
        }
    }

    /// Whether the line break before the token at `index` does so.
    fn line_break_ends_statement(&self, index: usize) -> bool {
        let [before, after] = [index - 1, index].map(|at| &self.text[self.tokens[at].span()]);
        let goes_on = matches!(before, b"," | b"\\" | b"=") || matches!(after, b"," | b";" | b"{");
        let is_complete = !self.has_semicolons || before == b"}" || self.level.is_directive || after == b"#";
        let (breaks, joins) = (self.outline.has(index, Cue::Break), self.outline.has(index, Cue::Join));
        self.level.has_lines && (is_complete || breaks) && !goes_on && !joins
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
