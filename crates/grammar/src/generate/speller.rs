//! Joins generated tokens into a text that the lexer reads back as the same tokens.

use crate::compiled::Compiled;
use crate::rule_set::{Lexeme, Mode, ModeChange, Role};

const INDENT: &str = "    ";

#[derive(Clone)]
pub(super) struct Speller<'a> {
    compiled: &'a Compiled,
    part: usize,
    pub(super) text: String,
    /// Where the last token starts, and the mode it is read in.
    last: Option<(usize, Mode)>,
    /// The current mode is the last.
    modes: Vec<Mode>,
    pub(super) indentation: usize,
    /// The next token must touch the last.
    pub(super) glued: bool,
}

impl<'a> Speller<'a> {
    pub(super) fn new(compiled: &'a Compiled, part: usize) -> Self {
        Self { compiled, part, text: String::new(), last: None, modes: vec![0], indentation: 0, glued: false }
    }

    pub(super) fn mode(&self) -> Mode {
        self.modes.last().copied().unwrap_or_default()
    }

    pub(super) fn write(&mut self, token: &str) {
        if token.is_empty() {
            return;
        }
        if self.text.ends_with('\n') {
            self.text += &INDENT.repeat(self.indentation);
        }
        if let Some((start, mode)) = self.last.filter(|_| !self.glued && !self.text.ends_with([' ', '\n'])) {
            self.text += self.compiled.separator(self.part, mode, &self.text.as_bytes()[start..], token.as_bytes());
        }
        (self.last, self.glued) = (Some((self.text.len(), self.mode())), false);
        self.text += token;
    }

    pub(super) fn write_lexeme(&mut self, lexeme: &Lexeme, token: &str) {
        // A piece of an input may start in any mode.
        if lexeme.mode != self.mode() {
            self.modes.push(lexeme.mode);
        }
        self.write(token);
        self.glued = lexeme.role == Role::Prefix;
        Self::change(&mut self.modes, lexeme);
    }

    fn change(modes: &mut Vec<Mode>, lexeme: &Lexeme) {
        for &change in &lexeme.mode_changes {
            if !matches!(change, ModeChange::Push(_)) {
                modes.pop();
            }
            if let ModeChange::Push(mode) | ModeChange::Set(mode) = change {
                modes.push(mode);
            }
        }
    }

    /// The fewest lexemes, unseen by the parser, that lead to a mode for which `is_goal` holds.
    pub(super) fn detour(&self, is_goal: impl Fn(Mode) -> bool) -> Option<Vec<&'a Lexeme>> {
        let lexicon = self.compiled.rule_set.parts[self.part].lexicon()?;
        let mut paths = vec![(self.modes.clone(), Vec::new())];
        for next in 0..lexicon.mode_count {
            let (modes, path) = paths.get(next)?.clone();
            let mode = modes.last().copied().unwrap_or_default();
            if is_goal(mode) {
                return Some(path);
            }
            for lexeme in lexicon.lexemes.iter().filter(|lexeme| lexeme.mode == mode && lexeme.role != Role::Visible) {
                let mut after = modes.clone();
                Self::change(&mut after, lexeme);
                if paths.iter().all(|(known, _)| known.last() != after.last()) {
                    paths.push((after, path.iter().copied().chain([lexeme]).collect()));
                }
            }
        }
        None
    }
}
