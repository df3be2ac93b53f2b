//! A rule set with its parsers: all that is needed to tell whether a text belongs to a rule.

use std::sync::OnceLock;

use crate::analysis::shape;
use crate::charset::is_word_byte;
use crate::lexer::{DeadEnds, Match};
use crate::limits::MAX_ELEMENTS;
use crate::parser::{Parser, Request};
use crate::rule_set::{Lexeme, Mode, Role, RuleId, RuleSet, Terminals};
use crate::tree::{Kind, NodeId, Tree};

/// How much of the text after a seam is scanned. Tokens that fuse do so at once, and the text may be long.
const SEAM_BYTES: usize = 16;

pub(crate) struct Compiled {
    pub(crate) rule_set: RuleSet,
    /// One for each part.
    pub(crate) parsers: Vec<Parser>,
    pub(crate) nullable: Vec<bool>,
    constants: OnceLock<Vec<Option<String>>>,
    spellings: OnceLock<Vec<Vec<usize>>>,
}

impl Compiled {
    /// Fails with a rule and what is wrong with it.
    pub(crate) fn new(rule_set: RuleSet) -> Result<Self, (RuleId, String)> {
        let nullable = shape::nullable(&rule_set);
        // pest's own validator refuses left recursion.
        for part in rule_set.parts.iter().filter(|part| part.lexicon().is_some()) {
            if let Some(cycle) = shape::left_recursion(&rule_set, &nullable, part) {
                let names: Vec<&str> =
                    cycle.iter().chain(&cycle[..1]).map(|&rule| rule_set[rule].name.as_str()).collect();
                let allowed = "only a parser rule that starts an alternative with its own name may do so";
                return Err((
                    cycle[0],
                    format!("the rule calls itself before reading anything ({}); {allowed}", names.join(" → ")),
                ));
            }
        }
        if let Some(token) = shape::oversized_token(&rule_set) {
            let why =
                format!("with the rules it calls written out, this has more than the limit of {MAX_ELEMENTS} elements");
            return Err((token, why));
        }
        let too_large = |rule| {
            (rule, "the grammar is too large with its counted repetitions written out: lower the counts".to_owned())
        };
        let parsers = (0..rule_set.parts.len())
            .map(|part| Parser::new(&rule_set, part))
            .collect::<Result<_, _>>()
            .map_err(too_large)?;
        Ok(Self { rule_set, parsers, nullable, constants: OnceLock::new(), spellings: OnceLock::new() })
    }

    pub(crate) fn constant(&self, rule: RuleId) -> Option<&str> {
        self.constants.get_or_init(|| shape::constants(&self.rule_set))[rule.index()].as_deref()
    }

    /// Whether a leaf is a keyword or a punctuation mark.
    pub(crate) fn is_fixed(&self, tree: &Tree, leaf: NodeId) -> bool {
        match tree.kind(leaf) {
            Kind::Token(token) => self.constant(token).is_some(),
            kind => kind == Kind::Text,
        }
    }

    /// The lexemes that yield `token` for the parser.
    pub(crate) fn spellings(&self, token: RuleId) -> impl Iterator<Item = &Lexeme> + Clone {
        let all = self.spellings.get_or_init(|| {
            let mut all = vec![Vec::new(); self.rule_set.rules.len()];
            for lexicon in self.rule_set.parts.iter().filter_map(|part| part.lexicon()) {
                let visible = lexicon.lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.role == Role::Visible);
                visible.for_each(|(index, lexeme)| all[lexeme.token.index()].push(index));
            }
            all
        });
        let lexicon = self.rule_set.part_of(token).lexicon();
        all[token.index()].iter().filter_map(move |&index| Some(&lexicon?.lexemes[index]))
    }

    /// The ways to read one token at the start of `text`, best first.
    fn scan(&self, part: usize, mode: Mode, text: &[u8]) -> Vec<Match> {
        let mut found = Vec::new();
        if let Some(lexicon) = self.rule_set.parts[part].lexicon() {
            self.parsers[part].dfa(&self.rule_set, lexicon).scan(
                &self.rule_set,
                lexicon,
                mode,
                (text, &mut DeadEnds::default()),
                0,
                &mut found,
            );
        }
        found
    }

    /// The lexemes that can read all of `text` in `mode`.
    pub(crate) fn readings(&self, part: usize, mode: Mode, text: &[u8]) -> impl Iterator<Item = &Lexeme> {
        let (lexicon, length) = (self.rule_set.parts[part].lexicon(), text.len());
        let whole = self.scan(part, mode, text).into_iter().filter(move |found| found.end == length);
        whole.filter_map(move |found| Some(&lexicon?.lexemes[found.lexeme]))
    }

    /// Whether `text`, as a piece of an input, is a match of `rule`.
    pub(crate) fn accepts(&self, rule: RuleId, text: &[u8]) -> bool {
        let part = self.rule_set[rule].part;
        if self.rule_set.is_lexed(rule) {
            let reads = |mode: Mode| {
                self.readings(part, mode, text).any(|read| read.token == rule && read.role == Role::Visible)
            };
            return self.spellings(rule).any(|lexeme| reads(lexeme.mode));
        }
        self.fragment_requests(rule, text)
            .any(|request| self.parsers[part].parse(&self.rule_set, &request, None).is_ok())
    }

    /// One request for each mode in which the piece `text` might start.
    pub(crate) fn fragment_requests<'a>(
        &self,
        rule: RuleId,
        text: &'a [u8],
    ) -> impl Iterator<Item = Request<'a>> + use<'a> {
        let modes = self.rule_set.part_of(rule).lexicon().map_or(1, |lexicon| lexicon.mode_count) as Mode;
        (0..modes).map(move |mode| Request { mode, is_fragment: true, ..Request::whole(rule, text) })
    }

    /// What to put between the token `left`, read in `mode`, and the text `right` to keep them apart.
    pub(crate) fn separator(&self, part: usize, mode: Mode, left: &[u8], right: &[u8]) -> &'static str {
        let (Some(&last), Some(&first)) = (left.last(), right.first()) else { return "" };
        let words_meet = is_word_byte(last) && is_word_byte(first);
        let blanks = [" ", "\t", "\n"].into_iter();
        let found = match &self.rule_set.parts[part].terminals {
            Terminals::Scannerless { .. } if !words_meet => None,
            Terminals::Scannerless { trivia } => {
                blanks.clone().find(|blank| trivia.iter().any(|&rule| self.accepts(rule, blank.as_bytes())))
            }
            Terminals::Lexed(lexicon) => {
                let stays_whole = |between: &str| {
                    let joined = [left, between.as_bytes(), &right[..right.len().min(SEAM_BYTES)]].concat();
                    self.scan(part, mode, &joined).first().is_some_and(|found| found.end <= left.len())
                };
                // Real lexers refuse `1if` and `1.x`, even where a grammar's lexer reads two tokens.
                let looks_like_a_number = left[0].is_ascii_digit() && (first == b'.' || is_word_byte(first));
                if !words_meet && !looks_like_a_number && stays_whole("") {
                    return "";
                }
                let is_hidden = |blank: &str| {
                    let mut modes = std::iter::once(mode).chain(0..lexicon.mode_count as Mode);
                    modes.any(|mode| {
                        self.readings(part, mode, blank.as_bytes()).any(|lexeme| lexeme.role == Role::Hidden)
                    })
                };
                let has_modes = lexicon.mode_count > 1;
                let needs_one = !has_modes
                    || !stays_whole("")
                    || self.readings(part, mode, b" ").any(|lexeme| lexeme.role == Role::Hidden);
                blanks.clone().find(|blank| needs_one && is_hidden(blank) && stays_whole(blank))
            }
        };
        found.unwrap_or_default()
    }
}
