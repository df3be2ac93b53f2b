//! Derives one text from an expression, at random or minimally.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::characters;
use super::costs::{BYTE, Cost, Costs, NEVER, UNKNOWN_GUARD};
use super::speller::Speller;
use super::surroundings::{Setting, Surroundings};
use crate::compiled::Compiled;
use crate::limits::{MAX_DERIVATION, MAX_RULES, with_stack};
use crate::rule_set::{Expr, ExprId, Guard, Lexeme, Role, RuleId, RuleKind, StackOp};
use crate::tree::{NodeId, Tree};

/// Below this many open rules, only the shortest alternatives are taken.
const MAX_FREE_DEPTH: usize = 120;
const TOKEN_TRIES: usize = 24;
/// The chance that an optional part is there: about even, leaning to the shorter text.
const OPTION_CHANCE: f64 = 0.45;
/// The chance of another round inside a token. It is high because a round is mostly one character.
const TOKEN_ROUND_CHANCE: f64 = 0.7;
/// The chance of another item in a list, which adds one item on average.
const LIST_ROUND_CHANCE: f64 = 0.5;
/// The slack of an island. It is small, since the text must also read as one token of the outer language.
const ISLAND_SLACK: usize = 16;
/// The most slack of a token that is given none, which keeps names and numbers readable.
const MAX_TOKEN_SLACK: usize = 10;

/// Lets a caller direct a derivation.
pub trait Steer {
    /// The alternatives, and the bodies of repetitions, to take at their first chance.
    fn route(&self) -> &[ExprId] {
        &[]
    }

    /// The node that the text will replace or stand in. The rules around it count towards the contexts of predicates.
    fn site(&self) -> Option<(&Tree, NodeId)> {
        None
    }

    /// Whether an alternative, or the body of a repetition, is to be avoided.
    fn avoids(&self, _: ExprId) -> bool {
        false
    }

    /// Hears that an alternative, or a further round of a repetition, was taken.
    fn took(&self, _: ExprId) {}

    /// A text to use where a rule is named, in place of a derivation of it.
    fn text_at(&self, _: ExprId) -> Option<String> {
        None
    }

    /// A text to use for a token, in place of a random one.
    fn token(&self, _: RuleId, _: &mut ChaCha8Rng) -> Option<String> {
        None
    }
}

impl Steer for () {}

/// What derivations of one grammar share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) compiled: &'a Compiled,
    pub(super) costs: &'a Costs,
    /// The minimal strings that are already known.
    pub(super) minimal: &'a dyn Fn(RuleId) -> Option<&'a str>,
    /// For a rule, the rule or token whose matches directly inside it are all the same.
    pub(super) repeated: &'a FxHashMap<RuleId, RuleId>,
    /// The start rule of the island that a token holds.
    pub(super) islands: &'a FxHashMap<RuleId, RuleId>,
    pub(super) settings: &'a FxHashMap<(usize, usize), Setting>,
}

pub(super) struct Deriver<'a, 'r> {
    context: Context<'a>,
    part: usize,
    /// Without one, the derivation is minimal.
    rng: Option<&'r mut ChaCha8Rng>,
    steer: &'r dyn Steer,
    route: Vec<ExprId>,
    surroundings: Surroundings,
    speller: Speller<'a>,
    /// Characters are being written, and not tokens.
    in_token: bool,
    tight: bool,
    stack: Vec<String>,
    repeated: Option<(RuleId, Option<String>)>,
    depth: usize,
    /// Costs do not foresee all: the stack can double a text, and a given minimal string can hide an endless rule.
    steps: usize,
}

impl<'a, 'r> Deriver<'a, 'r> {
    pub(super) fn new(
        context: Context<'a>,
        part: usize,
        rng: Option<&'r mut ChaCha8Rng>,
        steer: &'r dyn Steer,
    ) -> Self {
        let (speller, route) = (Speller::new(context.compiled, part), steer.route().to_vec());
        Self {
            context,
            part,
            rng,
            steer,
            route,
            surroundings: Surroundings::default(),
            speller,
            in_token: false,
            tight: false,
            stack: Vec::new(),
            repeated: None,
            depth: 0,
            steps: 0,
        }
    }

    pub(super) fn within(self, surroundings: Surroundings) -> Self {
        Self { surroundings, ..self }
    }

    /// A text of `rule`, about `slack` bytes longer than its shortest at most.
    pub(super) fn rule_text(mut self, rule: RuleId, slack: usize) -> Option<String> {
        let rule_set = &self.context.compiled.rule_set;
        match rule_set[rule].kind {
            RuleKind::Syntax => _ = self.expand(rule, slack as Cost * BYTE)?,
            _ => self.token(rule, Some(slack))?,
        }
        Some(self.speller.text)
    }

    pub(super) fn expr_text(mut self, expr: ExprId, tight: bool, slack: usize) -> Option<String> {
        self.tight = tight;
        self.derive(expr, slack as Cost * BYTE)?;
        Some(self.speller.text)
    }

    /// Writes a match of `expr`, and returns the slack that is left.
    fn derive(&mut self, expr: ExprId, slack: Cost) -> Option<Cost> {
        let (rule_set, costs) = (&self.context.compiled.rule_set, self.context.costs);
        self.steps += 1;
        match &rule_set[expr] {
            _ if costs.of(expr) == NEVER || self.depth > MAX_RULES => return None,
            _ if self.steps + self.speller.text.len() > MAX_DERIVATION => return None,
            Expr::Seq(elements) => return self.sequence(elements, slack),
            Expr::Choice(alternatives) => {
                let chosen = self.choose(alternatives, costs.of(expr), slack)?;
                self.steer.took(chosen);
                let extra = self.price(chosen).saturating_sub(costs.of(expr));
                return self.derive(chosen, slack.saturating_sub(extra));
            }
            &Expr::Repeat { body, min, max, .. } => return self.repeat(body, min, max, slack),
            &Expr::Rule(rule) => {
                self.surroundings.note(rule);
                match self.steer.text_at(expr).filter(|_| !self.in_token) {
                    Some(given) => self.write(&given),
                    None => return self.reference(rule, slack),
                }
            }
            Expr::AnyTokenBut(excepted) => {
                let usable = |token: &RuleId| !excepted.contains(token) && (self.context.minimal)(*token).is_some();
                let tokens: Vec<RuleId> = rule_set.parts[self.part].tokens().filter(usable).collect();
                let shortest = tokens.iter().min_by_key(|&&token| (self.context.minimal)(token).map(str::len));
                let token = self.rng.as_mut().map_or(shortest, |rng| tokens.choose(rng))?;
                self.token(*token, None)?;
            }
            Expr::Literal { text, .. } => self.write(text),
            Expr::Class(class) => {
                let c = self.rng.as_mut().map_or(characters::plainest(class), |rng| characters::random(class, rng))?;
                self.write(c.encode_utf8(&mut [0; 4]));
            }
            &Expr::Push(body) => {
                let start = self.speller.text.len();
                self.derive(body, slack)?;
                self.steps += self.speller.text.len() - start;
                self.stack.push(self.speller.text[start..].to_owned());
            }
            Expr::Stack(op) => self.use_stack(op)?,
            Expr::Guard(Guard::LineBreak) if !self.in_token => self.speller.text.push('\n'),
            // Without a lexer, nothing else keeps what is only parsed from holding any characters at all.
            Expr::Guard(Guard::Unknown) if self.rng.is_some() && rule_set.parts[self.part].lexicon().is_none() => {
                return None;
            }
            Expr::Guard(Guard::Adjacent) => self.speller.glued = true,
            Expr::Look { .. } | Expr::Start | Expr::End | Expr::Guard(_) => {}
        }
        Some(slack)
    }

    fn write(&mut self, text: &str) {
        if self.in_token {
            self.speller.text += text;
        } else {
            self.speller.write(text);
            self.speller.glued = self.tight;
        }
    }

    /// Shares the slack out, so that the first elements do not get all of it.
    fn sequence(&mut self, elements: &[ExprId], mut slack: Cost) -> Option<Cost> {
        let compiled = self.context.compiled;
        let can_grow = |element: &&ExprId| match compiled.rule_set[**element] {
            Expr::Rule(rule) => compiled.rule_set[rule].kind != RuleKind::Token && compiled.constant(rule).is_none(),
            ref other => !other.children().is_empty(),
        };
        let mut takers = elements.iter().filter(can_grow).count() as Cost;
        for element in elements {
            let share = match &mut self.rng {
                Some(rng) if takers > 1 && can_grow(&element) => rng.random_range(0..=slack / takers * 2).min(slack),
                _ => slack,
            };
            takers -= Cost::from(can_grow(&element));
            slack = slack - share + self.derive(*element, share)?;
        }
        Some(slack)
    }

    fn is_on_route(&mut self, expr: ExprId) -> bool {
        let found = self.route.iter().position(|&step| step == expr);
        found.map(|at| self.route.remove(at)).is_some()
    }

    fn is_open(&self, expr: ExprId) -> bool {
        let allows = |guard| match guard {
            Guard::Unknown => false,
            Guard::Context(index) => self.surroundings.are(&self.context.settings[&(self.part, index)]),
            _ => true,
        };
        self.context.costs.of(expr) != NEVER
            && !self.steer.avoids(expr)
            && self.context.compiled.rule_set.guards(expr).all(allows)
    }

    /// The slack that a form takes. The cost of its contexts only keeps it out of minimal strings.
    fn price(&self, expr: ExprId) -> Cost {
        let contexts = self.context.compiled.rule_set.guards(expr).filter(|guard| matches!(guard, Guard::Context(_)));
        self.context.costs.of(expr).saturating_sub(contexts.count() as Cost * UNKNOWN_GUARD)
    }

    fn choose(&mut self, alternatives: &[ExprId], least: Cost, slack: Cost) -> Option<ExprId> {
        if let Some(&routed) = alternatives.iter().find(|&&one| self.is_on_route(one)) {
            return Some(routed).filter(|&one| self.context.costs.of(one) != NEVER);
        }
        let costs = self.context.costs;
        let cheapest = alternatives.iter().copied().min_by_key(|&one| (self.steer.avoids(one), costs.of(one)));
        if self.depth > MAX_FREE_DEPTH {
            return alternatives.iter().copied().min_by_key(|&one| costs.of(one));
        }
        let extra = |one: ExprId| (self.price(one) / BYTE).saturating_sub(least / BYTE);
        // Choosing among keywords or operators takes no slack, however long they are.
        let is_affordable = |one: ExprId| extra(one) * BYTE <= slack || !self.in_token && self.is_one_word(one);
        let weight = |one: ExprId| if self.in_token { 1.0 / (1 + extra(one).pow(2)) as f64 } else { 1.0 };
        let open = alternatives.iter().copied().filter(|&one| self.is_open(one) && is_affordable(one));
        let open: Vec<(ExprId, f64)> = open.map(|one| (one, weight(one))).collect();
        let drawn = self.rng.as_mut().and_then(|rng| open.choose_weighted(rng, |&(_, weight)| weight).ok());
        drawn.map(|&(one, _)| one).or(cheapest)
    }

    fn is_one_word(&self, expr: ExprId) -> bool {
        let rule_set = &self.context.compiled.rule_set;
        matches!(rule_set[expr], Expr::Literal { .. })
            || rule_set.referent(expr).is_some_and(|rule| rule_set[rule].kind == RuleKind::Token)
    }

    fn repeat(&mut self, body: ExprId, min: u32, max: Option<u32>, mut slack: Cost) -> Option<Cost> {
        let each = self.price(body).max(BYTE);
        let again = if max == Some(1) {
            OPTION_CHANCE
        } else if self.in_token {
            TOKEN_ROUND_CHANCE
        } else {
            LIST_ROUND_CHANCE
        };
        let mut count = min.max(u32::from(self.is_on_route(body)));
        let may_grow = self.is_open(body) && self.depth <= MAX_FREE_DEPTH;
        while may_grow
            && count < max.unwrap_or(u32::MAX)
            && each <= slack
            && self.rng.as_mut().is_some_and(|rng| rng.random_bool(again))
        {
            (count, slack) = (count + 1, slack - each);
        }
        if count > min {
            self.steer.took(body);
        }
        (0..count).try_fold(slack, |slack, round| {
            let share = slack / Cost::from(count - round);
            Some(slack - share + self.derive(body, share)?)
        })
    }

    fn reference(&mut self, rule: RuleId, slack: Cost) -> Option<Cost> {
        let start = self.speller.text.len();
        let mut left = slack;
        match &self.repeated {
            Some((repeated, Some(text))) if *repeated == rule => self.speller.write(&text.clone()),
            _ if self.in_token || self.context.compiled.rule_set[rule].kind == RuleKind::Syntax => {
                match (self.context.minimal)(rule).filter(|_| self.rng.is_none() && !self.in_token) {
                    Some(known) => self.write(known),
                    None => left = self.expand(rule, slack)?,
                }
            }
            _ => self.token(rule, None)?,
        }
        if let Some((_, text)) = self.repeated.as_mut().filter(|(repeated, _)| *repeated == rule) {
            text.get_or_insert_with(|| self.speller.text[start..].trim_start().to_owned());
        }
        Some(left)
    }

    fn expand(&mut self, rule: RuleId, slack: Cost) -> Option<Cost> {
        let definition = &self.context.compiled.rule_set[rule];
        let tight = self.tight;
        self.tight = definition.tight.unwrap_or(tight);
        let repeated =
            std::mem::replace(&mut self.repeated, self.context.repeated.get(&rule).map(|&inner| (inner, None)));
        self.depth += 1;
        self.surroundings.open(rule);
        let left = with_stack(|| self.derive(definition.body, slack));
        self.surroundings.close();
        self.depth -= 1;
        (self.tight, self.repeated) = (tight, repeated);
        self.speller.glued &= self.tight || definition.tight.is_none();
        left
    }

    /// Writes a token that reads back as itself.
    fn token(&mut self, token: RuleId, slack: Option<usize>) -> Option<()> {
        let compiled = self.context.compiled;
        let Some(lexicon) = compiled.rule_set.parts[self.part].lexicon() else {
            let uses_stack = compiled
                .rule_set
                .walk(compiled.rule_set[token].body)
                .any(|expr| matches!(compiled.rule_set[expr], Expr::Stack(_)));
            let text = self.spell(token, compiled.rule_set[token].body, slack, &|text| {
                uses_stack || compiled.accepts(token, text)
            })?;
            self.write(&text);
            return Some(());
        };
        match lexicon.indentation {
            Some(names) if token == names.indent => self.speller.indentation += 1,
            Some(names) if token == names.dedent => {
                self.speller.indentation = self.speller.indentation.saturating_sub(1)
            }
            Some(names) if token == names.newline => self.speller.text.push('\n'),
            _ => {
                let spellings = compiled.spellings(token);
                let detour = self.speller.detour(|mode| spellings.clone().any(|lexeme| lexeme.mode == mode));
                let has_prefix = |path: &Vec<&Lexeme>| path.iter().any(|lexeme| lexeme.role == Role::Prefix);
                for lexeme in
                    detour.filter(|path| !self.speller.text.is_empty() || has_prefix(path)).unwrap_or_default()
                {
                    self.lexeme(lexeme, Some(0))?;
                }
                let here: Vec<&Lexeme> =
                    spellings.clone().filter(|lexeme| lexeme.mode == self.speller.mode()).collect();
                let (guarded, plain): (Vec<&Lexeme>, Vec<&Lexeme>) =
                    here.into_iter().partition(|lexeme| compiled.rule_set.is_guarded(lexeme.body));
                let here = if plain.is_empty() { guarded } else { plain };
                let chosen = self.rng.as_mut().and_then(|rng| here.choose(rng)).copied();
                return chosen.into_iter().chain(here).chain(spellings).find_map(|lexeme| self.lexeme(lexeme, slack));
            }
        }
        Some(())
    }

    fn lexeme(&mut self, lexeme: &'a Lexeme, slack: Option<usize>) -> Option<()> {
        let (compiled, part) = (self.context.compiled, self.part);
        let reads_back = |text: &[u8]| {
            compiled.readings(part, lexeme.mode, text).any(|read| read.acts_as(lexeme))
                && !(text.is_empty() && lexeme.mode_changes.is_empty())
        };
        let text = self.spell(lexeme.token, lexeme.body, slack, &reads_back)?;
        self.speller.write_lexeme(lexeme, &text);
        Some(())
    }

    /// A text of `body` that `fits`: the steered one, a random one, or the token's minimal string.
    fn spell(
        &mut self,
        token: RuleId,
        body: ExprId,
        slack: Option<usize>,
        fits: &dyn Fn(&[u8]) -> bool,
    ) -> Option<String> {
        let fitting = |text: &String| fits(text.as_bytes());
        let uses_stack = !self.stack.is_empty();
        let minimal = || (self.context.minimal)(token).map(str::to_owned).filter(fitting);
        if self.rng.is_none()
            && !uses_stack
            && let Some(known) = minimal()
        {
            return Some(known);
        }
        let fallback = minimal();
        if let Some(steered) = self.rng.as_mut().and_then(|rng| self.steer.token(token, rng)).filter(fitting) {
            return Some(steered);
        }
        if let Some(&island) = self.context.islands.get(&token).filter(|_| self.rng.is_some()) {
            let part = self.context.compiled.rule_set[island].part;
            let inner =
                Deriver::new(self.context, part, self.rng.as_deref_mut(), self.steer).rule_text(island, ISLAND_SLACK);
            return inner.filter(fitting).or(fallback);
        }
        for _ in 0..if self.rng.is_some() { TOKEN_TRIES } else { 1 } {
            let slack =
                slack.or_else(|| self.rng.as_mut().map(|rng| rng.random_range(0..=MAX_TOKEN_SLACK))).unwrap_or(0);
            let mut inner = Deriver::new(self.context, self.part, self.rng.as_deref_mut(), &());
            (inner.in_token, inner.tight, inner.stack) = (true, true, self.stack.clone());
            inner.steps = self.steps;
            let is_derived = inner.derive(body, slack as Cost * BYTE).is_some();
            self.steps = inner.steps;
            if is_derived && fitting(&inner.speller.text) {
                self.stack = inner.stack;
                return Some(inner.speller.text);
            }
        }
        fallback
    }

    fn use_stack(&mut self, op: &StackOp) -> Option<()> {
        let text: String = match op {
            StackOp::PushLiteral(text) => {
                self.steps += text.len();
                self.stack.push(text.clone());
                String::new()
            }
            StackOp::Peek => self.stack.last()?.clone(),
            StackOp::Pop => self.stack.pop()?,
            StackOp::Drop => self.stack.pop().map(|_| String::new())?,
            StackOp::PeekAll => self.stack.iter().rev().cloned().collect(),
            StackOp::PopAll => self.stack.drain(..).rev().collect(),
            StackOp::PeekSlice(start, end) => self.stack.get(StackOp::slice(*start, *end, self.stack.len())?)?.concat(),
        };
        self.write(&text);
        Some(())
    }
}
