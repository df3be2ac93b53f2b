//! Makes a family of a failing text, and adds clauses for the failing texts near it that it does not match.

use ddset_reducer::{Effort, Plan};

use super::bench::Answer;
use super::search::{MAX_EXAMPLE_BYTES, Miss, Search};
use super::siblings::Round;
use super::study::{Kind, Study};
use crate::pattern::stock::Maker;
use crate::pattern::vicinity::Nearby;
use crate::syntax::frames::Frames;
use crate::syntax::neighbours::exchanges;
use crate::syntax::parsed::Parsed;

/// A longer pattern explains little.
const MAX_CLAUSES: usize = 8;
/// The holes, gaps and places of a small text take about so many runs. With less room, no clause is begun.
const ROOM_FOR_A_CLAUSE: usize = 40;
/// How many neighbours are made for each one that is run. Most are matched already, or are no text of the language.
const TRIES_PER_NEIGHBOUR: usize = 6;

impl Search<'_, '_> {
    /// Adds a clause for a failing text, with its holes, gaps and places.
    pub(super) fn begin_clause(&mut self, text: &Parsed) -> Study {
        let mut study = self.study(text);
        self.find_places(&mut study);
        study
    }

    /// Looks for the siblings of each level, from the leaves upwards.
    pub(super) fn widen(&mut self, study: &mut Study, round: Round) {
        self.bench.step = "siblings";
        let (levels, syntax) = (study.upwards(), self.syntax.clone());
        for &level in levels.iter().filter(|_| round == Round::First) {
            let own = &study.levels[level];
            match (own.kind, study.base.tree.rule(own.node)) {
                (Kind::Token, _) if self.bench.room() > 0 => self.open_token(study, level),
                (Kind::Word, Some(rule)) => {
                    let texts = syntax.finite_texts(rule).unwrap_or_default();
                    self.family.sets[own.set] = self.failing_words(&study.base, own.node, texts, Some(rule));
                }
                _ => {}
            }
        }
        let enclosed =
            |study: &Study, level: usize| study.fragments.iter().position(|&(_, enclosure)| enclosure == Some(level));
        for &level in &levels {
            if self.passes_over(study) {
                continue;
            }
            match (enclosed(study, level), &Self::carriers(study, level)[..], round) {
                (Some(fragment), _, Round::First) => self.find_enclosures(study, fragment),
                (None, [], Round::First) if study.levels[level].kind != Kind::Link => self.find_forms(study, level),
                (None, carriers @ [_, ..], _) => self.find_frames(study, level, carriers, round),
                _ => {}
            }
        }
        for level in levels {
            // Around a word that must be just this one, wrappers cost many runs and say little.
            let (own, is_fragment) = (&study.levels[level], study.fragments.iter().any(|&(core, _)| core == level));
            let may_wrap = own.reach.is_none() && !is_fragment && enclosed(study, level).is_none();
            if may_wrap && !self.family.is_plain(own.set) && !self.passes_over(study) {
                self.find_frames(study, level, &[level], round);
            }
        }
    }

    /// With no runs left, a level's forms are listed only to be counted. In a large text, it counts as one instead.
    fn passes_over(&mut self, study: &Study) -> bool {
        let is_futile = self.bench.room() == 0 && study.base.text().len() > MAX_EXAMPLE_BYTES;
        self.unexplored.untried += usize::from(is_futile);
        is_futile
    }

    fn may_add_clause(&self) -> bool {
        self.family.clauses.len() < MAX_CLAUSES && self.bench.room() >= ROOM_FOR_A_CLAUSE
    }

    /// The texts that fail with two operators of a study exchanged, each with its new clause.
    pub(super) fn exchange_operators(&mut self, study: &Study) -> Vec<Study> {
        let cores = study.fragments.iter().map(|&(core, _)| study.levels[core].top);
        let (syntax, mut studies) = (self.syntax.clone(), Vec::new());
        // Each probe costs a parse, so none is made that cannot be run.
        let mut probes = cores.flat_map(|core| exchanges(&syntax, &study.base, core));
        while let Some(probe) = self.may_add_clause().then(|| probes.next()).flatten() {
            self.bench.step = "siblings";
            if !self.matches(&probe) && self.run(&probe, Miss::Form) == Answer::Fails {
                let mut study = self.begin_clause(&probe);
                self.widen(&mut study, Round::First);
                studies.push(study);
            }
        }
        studies
    }

    /// Whether a neighbour fails, and its new part alone does not.
    pub(super) fn fails_as_a_whole(&mut self, Nearby { parsed, control }: &Nearby) -> bool {
        self.bench.ask(parsed.text()) == Answer::Fails
            && control.as_ref().is_none_or(|control| self.bench.ask(control.text()) == Answer::Passes)
    }

    /// Runs up to `count` neighbours that the family does not match, and adds a clause for each that fails.
    pub(super) fn try_neighbours(&mut self, frames: &Frames, plan: &Plan, count: usize) {
        let (stock, quick) = (self.stock(), Plan { effort: Effort::Quick, ..plan.clone() });
        let mut left = count;
        for _ in 0..count * TRIES_PER_NEIGHBOUR {
            if left == 0 || !self.may_add_clause() {
                break;
            }
            let nearby = Maker { syntax: &self.syntax, family: &self.family }.nearby(frames, &stock, &mut self.rng);
            let is_new = |nearby: &Nearby| !self.bench.has_asked(nearby.parsed.text()) && !self.matches(&nearby.parsed);
            let Some(nearby) = nearby.filter(is_new) else { continue };
            (left, self.bench.step) = (left - 1, "neighbours");
            if self.fails_as_a_whole(&nearby) {
                let reduced = self.reduce_unmatched(&quick, nearby.parsed.text());
                if !self.add_wrapper_for(&reduced) {
                    let mut study = self.begin_clause(&reduced);
                    self.widen(&mut study, Round::First);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn exchanged_operators_get_a_clause() {
        check(
            "x=~#1;",
            r"~#|#~",
            |search, input| {
                let study = search.begin_clause(input);
                search.exchange_operators(&study);
            },
            expect![[r#"
                ~#<expr>
                or: #~<expr>
                (73 runs)"#]],
        );
    }
}
