//! The passes: short functions that propose moves.

mod bulk;
mod classes;
mod columns;
mod coupled;
mod crowds;
mod deletion;
mod detaching;
mod flat;
mod inlining;
mod layout;
mod literals;
mod macro_calls;
mod macros;
mod numbering;
mod parameters;
mod renaming;
mod replacement;
mod rewriting;
mod sidesteps;
mod tokens;
mod unreachable;

use super::moves::Move;
use super::pass_input::PassInput;
use crate::plan::{Effort, Plan};

/// A tier waits until the earlier ones have no new moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tier {
    /// Moves that others cannot do without. They may make the text larger.
    Preparation,
    /// Cuts of most of a large text, on which every other run would be slow.
    Bulk,
    Structure,
    Coupled,
    Tokens,
    Spelling,
    /// Moves that make the text larger, in the hope that a clean-up pays for that.
    Growth,
    Layout,
}

pub(super) struct Pass {
    pub(super) name: &'static str,
    pub(super) tier: Tier,
    pub(super) propose: fn(&PassInput) -> Vec<Move>,
    /// The chance of its moves, until the run knows better.
    pub(super) prior: f32,
    /// What it edits is lost, and not put back in another form.
    pub(super) removes: bool,
    effort: Effort,
    renames: bool,
    merges: bool,
}

pub(super) const DELETE: &str = "delete";

/// Each row has a name, a tier, a prior and a function. A prior is a rough guess, which a few verdicts outweigh.
/// Of two moves with the same score, that of the later row is tried first.
pub(super) static PASSES: [Pass; 55] = [
    Pass::new("number", Tier::Preparation, 0.9, numbering::name_numbers).at(Effort::Quick),
    Pass::new("bulk", Tier::Bulk, 0.5, bulk::cuts).at(Effort::Quick),
    Pass::new("comments", Tier::Structure, 0.9, deletion::comments).at(Effort::Quick),
    Pass::new(DELETE, Tier::Structure, 0.5, deletion::elements).at(Effort::Quick).removing(),
    Pass::new("delete-unused", Tier::Structure, 0.6, deletion::unused).at(Effort::Quick).removing(),
    Pass::new("delete-alike", Tier::Structure, 0.2, deletion::alike).at(Effort::Quick).removing(),
    Pass::new("unreachable", Tier::Structure, 0.7, unreachable::unreachable).at(Effort::Quick).removing(),
    Pass::new("stub", Tier::Structure, 0.5, rewriting::early).at(Effort::Quick).removing(),
    Pass::new("columns", Tier::Structure, 0.3, columns::columns).at(Effort::Quick),
    Pass::new("minimal", Tier::Structure, 0.3, replacement::minimal).at(Effort::Quick).removing(),
    Pass::new("hoist", Tier::Structure, 0.5, replacement::hoist).at(Effort::Quick).removing(),
    Pass::new("levels", Tier::Structure, 0.5, crowds::levels).at(Effort::Quick),
    Pass::new("uniform", Tier::Structure, 0.1, crowds::uniform).merging(),
    Pass::new("branch", Tier::Structure, 0.4, macros::branch).at(Effort::Quick),
    Pass::new("macro-uses", Tier::Coupled, 0.5, macros::all_uses).at(Effort::Quick),
    Pass::new("macro-calls", Tier::Coupled, 0.5, macro_calls::all_calls),
    Pass::new("macro-body", Tier::Coupled, 0.2, macros::body),
    Pass::new("macro-parameters", Tier::Coupled, 0.6, macros::parameters),
    Pass::new("lines", Tier::Coupled, 0.15, flat::lines),
    Pass::new("forward", Tier::Coupled, 0.4, flat::forward).merging(),
    Pass::new("undefine", Tier::Coupled, 0.3, coupled::undefine),
    Pass::new("arguments", Tier::Coupled, 0.4, coupled::arguments),
    Pass::new("parameters", Tier::Coupled, 0.4, parameters::parameters),
    Pass::new("dissolve", Tier::Coupled, 0.4, classes::dissolve),
    Pass::new("lift", Tier::Coupled, 0.3, classes::lift),
    Pass::new("unwrap", Tier::Coupled, 0.3, classes::unwrap),
    Pass::new("inherit", Tier::Coupled, 0.4, classes::inherit),
    Pass::new("hoist-kin", Tier::Coupled, 0.3, replacement::hoist_kin),
    Pass::new("twins", Tier::Coupled, 0.2, coupled::twins),
    Pass::new("merge", Tier::Coupled, 0.3, renaming::merge).merging(),
    Pass::new("inline", Tier::Coupled, 0.2, inlining::inline),
    Pass::new("join", Tier::Coupled, 0.2, coupled::join),
    Pass::new("advance", Tier::Coupled, 0.4, coupled::advance),
    Pass::new("rewrite", Tier::Coupled, 0.25, rewriting::rewrite),
    Pass::new("rows", Tier::Coupled, 0.1, tokens::rows).removing(),
    Pass::new("hoist-far", Tier::Tokens, 0.1, replacement::hoist_far).at(Effort::Thorough),
    Pass::new("reform", Tier::Tokens, 0.1, replacement::reform),
    Pass::new("borrow", Tier::Tokens, 0.1, replacement::borrow).merging(),
    Pass::new("transplant", Tier::Tokens, 0.05, sidesteps::transplant).merging(),
    Pass::new("detach", Tier::Tokens, 0.15, detaching::detach).merging(),
    Pass::new("tokens", Tier::Tokens, 0.1, tokens::runs),
    Pass::new("repeats", Tier::Tokens, 0.1, tokens::repeats),
    Pass::new("token-pairs", Tier::Tokens, 0.02, tokens::pairs).at(Effort::Thorough),
    Pass::new("literals", Tier::Spelling, 0.4, literals::shrink),
    Pass::new("comment-text", Tier::Spelling, 0.4, literals::comment_text),
    Pass::new("rename", Tier::Spelling, 0.2, renaming::rename).renaming(),
    Pass::new("minimal-names", Tier::Spelling, 0.8, renaming::shorten).renaming().at(Effort::Quick),
    Pass::new("redirect", Tier::Tokens, 0.05, renaming::redirect).merging().at(Effort::Thorough),
    Pass::new("expand", Tier::Growth, 0.2, inlining::inline_stated),
    Pass::new("instantiate", Tier::Growth, 0.2, parameters::parameters),
    Pass::new("macro-use", Tier::Growth, 0.3, macros::any_use),
    Pass::new("macro-call", Tier::Growth, 0.3, macro_calls::any_call),
    Pass::new("sidestep", Tier::Growth, 0.1, sidesteps::sidestep).merging(),
    Pass::new("unfold", Tier::Growth, 0.3, rewriting::growing),
    Pass::new("layout", Tier::Layout, 0.9, layout::tidy).at(Effort::Quick),
];

impl Tier {
    /// Whether it has so many moves that the small ones are listed only when they are due.
    pub(super) fn has_small_moves(self) -> bool {
        !matches!(self, Self::Preparation | Self::Bulk)
    }

    pub(super) fn grows(self) -> bool {
        matches!(self, Self::Preparation | Self::Growth)
    }
}

impl Pass {
    const fn new(name: &'static str, tier: Tier, prior: f32, propose: fn(&PassInput) -> Vec<Move>) -> Self {
        Self { name, tier, propose, prior, removes: false, effort: Effort::Normal, renames: false, merges: false }
    }

    const fn at(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    const fn removing(self) -> Self {
        Self { removes: true, ..self }
    }

    const fn renaming(self) -> Self {
        Self { renames: true, ..self }
    }

    const fn merging(self) -> Self {
        Self { merges: true, ..self }
    }

    pub(super) fn is_allowed(&self, plan: &Plan) -> bool {
        let is_unusual = matches!(self.tier, Tier::Tokens | Tier::Growth) && plan.effort < Effort::Thorough;
        let spoils_names = self.renames && plan.keeps_names || self.merges && !plan.merges_names();
        // A pattern is made to be shared, so even a quick reduction for one takes the user's words out.
        let is_for_privacy = plan.is_for_pattern && self.tier == Tier::Spelling && !self.renames;
        (plan.effort >= self.effort || is_for_privacy) && !(is_unusual && plan.is_for_pattern) && !spoils_names
    }
}
