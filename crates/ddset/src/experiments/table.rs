//! The kinds of experiment.

use rand_chacha::ChaCha8Rng;

use super::scene::{Scene, Texts};
use super::sites::Scope::{self, Fragment, Needed, Once, Part, Tip};
use super::{
    afar, bound, claim, comment, cross, drop, enclose, fill, graft, grow, instead, place, rename, reorder, replace,
    shadow, spell, together, token,
};

/// Lists texts for one site, the most telling first. They need not be new or parse. A kind that draws at random is asked
/// again when its texts are used up.
pub(super) type Propose = fn(&Scene, &mut ChaCha8Rng) -> Texts;

pub(super) struct Kind {
    /// What progress calls it.
    pub(super) name: &'static str,
    pub(super) propose: Propose,
    pub(super) scope: Scope,
    pub(super) source: Source,
    /// Its share of the runs at a new site.
    pub(super) share: f64,
    /// After so many runs at a site without a surprise, that share has halved.
    pub(super) patience: f64,
    /// The kind that goes on from its verdicts, at the same site and in the next batch.
    pub(super) sequel: Option<&'static str>,
}

impl Kind {
    const fn followed_by(self, sequel: &'static str) -> Self {
        Self { sequel: Some(sequel), ..self }
    }
}

/// What the texts of a kind are made from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    /// One failing example, with one change.
    Example,
    /// The same, where that puts a part into another construct.
    Place,
    /// The same, chosen by the verdicts on other changes.
    Runs,
    /// The same, with text of the user's, which stays out of the pattern file.
    Material,
    /// The pattern as it stands.
    Pattern,
    /// The grammar alone. A failure may as well be another bug's.
    Grammar,
}

const fn kind(name: &'static str, propose: Propose, scope: Scope, source: Source, share: f64, patience: f64) -> Kind {
    Kind { name, propose, scope, source, share, patience, sequel: None }
}

pub(super) const KINDS: [Kind; 34] = [
    kind("drop", drop::propose, Part, Source::Example, 8.0, 20.0),
    kind("keyword", replace::keyword, Part, Source::Example, 30.0, 60.0),
    kind("form", replace::form, Tip, Source::Example, 30.0, 200.0),
    kind("fill", fill::propose, Tip, Source::Example, 1.0, 4.0),
    kind("parent", place::under_another_parent, Needed, Source::Place, 6.0, 50.0),
    kind("wrap", place::wrapped, Needed, Source::Place, 8.0, 40.0),
    kind("holder", place::beside_its_keywords, Needed, Source::Example, 4.0, 20.0),
    kind("move", place::moved, Fragment, Source::Example, 0.6, 10.0),
    kind("enclose", enclose::propose, Needed, Source::Example, 8.0, 10.0),
    kind("grow", grow::propose, Part, Source::Example, 4.0, 10.0),
    kind("twice", grow::twice, Fragment, Source::Example, 8.0, 3.0),
    kind("instead", instead::propose, Needed, Source::Example, 1.5, 20.0),
    kind("namesake", together::with_the_name, Needed, Source::Example, 5.0, 30.0),
    kind("in step", together::in_step, Needed, Source::Example, 3.0, 10.0),
    kind("alongside", together::grown, Needed, Source::Example, 3.0, 4.0),
    kind("reorder", reorder::propose, Part, Source::Example, 8.0, 4.0),
    kind("exchange", reorder::neighbours, Fragment, Source::Example, 40.0, 4.0),
    kind("spell", spell::propose, Part, Source::Example, 6.0, 25.0),
    kind("cross", cross::propose, Fragment, Source::Runs, 1.0, 40.0),
    kind("token", token::propose, Part, Source::Example, 6.0, 15.0),
    kind("bound", bound::one, Part, Source::Example, 3.0, 4.0).followed_by("bisect"),
    kind("bisect", bound::between, Part, Source::Runs, 3.0, 4.0).followed_by("bisect"),
    kind("compare", bound::all, Fragment, Source::Example, 0.5, 6.0),
    kind("rename", rename::propose, Part, Source::Example, 10.0, 4.0),
    kind("untie", rename::apart, Fragment, Source::Example, 40.0, 4.0),
    kind("shadow", shadow::propose, Part, Source::Example, 10.0, 6.0),
    kind("word", rename::to_known_word, Part, Source::Example, 4.0, 15.0),
    kind("comment", comment::propose, Fragment, Source::Example, 4.0, 30.0),
    kind("borrow", graft::borrowed, Tip, Source::Material, 2.0, 6.0),
    kind("graft", graft::grafted, Fragment, Source::Material, 0.6, 10.0),
    kind("original", graft::in_the_original, Fragment, Source::Material, 40.0, 4.0),
    kind("claim", claim::propose, Once, Source::Pattern, 5.0, 30.0),
    kind("survey", afar::form, Once, Source::Grammar, 1.0, 60.0),
    kind("afar", afar::sentence, Once, Source::Grammar, 0.3, 10.0),
];
