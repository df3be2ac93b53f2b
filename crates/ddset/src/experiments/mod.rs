//! Experiments only propose inputs. Each kind is a file, and a row of [`KINDS`].

mod afar;
mod bound;
mod claim;
mod drop;
mod fill;
mod graft;
mod grow;
mod kit;
mod place;
mod rename;
mod reorder;
mod replace;
mod scene;
#[cfg(test)]
mod testing;
mod token;

use rand_chacha::ChaCha8Rng;

pub(crate) use self::kit::Kit;
pub(crate) use self::scene::Scene;

/// Draws one text. It need not be new or parse: the search draws again, which costs no run.
pub(crate) type Propose = fn(&Scene, &mut ChaCha8Rng) -> Option<Vec<u8>>;

pub(crate) struct Kind {
    /// What progress calls it.
    pub(crate) name: &'static str,
    pub(crate) propose: Propose,
    /// Its share of the runs, until it has surprised the pattern more or less often than others.
    pub(crate) share: f64,
    pub(crate) source: Source,
}

/// What the texts of a kind are made from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// One failing example, with one change.
    Example,
    /// The same, with text of the user's, which stays out of the pattern file.
    Material,
    /// The pattern as it stands.
    Pattern,
    /// The grammar alone. A failure may as well be another bug's.
    Grammar,
}

const fn kind(name: &'static str, propose: Propose, share: f64, source: Source) -> Kind {
    Kind { name, propose, share, source }
}

pub(crate) const KINDS: [Kind; 19] = [
    kind("drop", drop::propose, 4.0, Source::Example),
    kind("claim", claim::propose, 4.0, Source::Pattern),
    kind("fill", fill::propose, 1.5, Source::Example),
    kind("form", replace::form, 3.0, Source::Example),
    kind("keyword", replace::keyword, 4.0, Source::Example),
    kind("parent", place::under_another_parent, 4.0, Source::Example),
    kind("wrap", place::wrapped, 2.0, Source::Example),
    kind("move", place::moved, 1.5, Source::Example),
    kind("grow", grow::propose, 2.5, Source::Example),
    kind("reorder", reorder::propose, 1.0, Source::Example),
    kind("token", token::propose, 2.0, Source::Example),
    kind("bound", bound::one, 1.0, Source::Example),
    kind("compare", bound::all, 0.5, Source::Example),
    kind("rename", rename::propose, 1.5, Source::Example),
    kind("word", rename::to_known_word, 2.0, Source::Example),
    kind("borrow", graft::borrowed, 1.5, Source::Material),
    kind("graft", graft::grafted, 0.7, Source::Material),
    kind("survey", afar::form, 1.0, Source::Grammar),
    kind("afar", afar::sentence, 0.3, Source::Grammar),
];
