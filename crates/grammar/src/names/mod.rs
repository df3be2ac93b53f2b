//! Which names a text defines and uses, and which definition each use means.

mod bindings;
mod guess;
mod resolve;
mod source;
mod vocabulary;

pub use self::bindings::{Binding, Bindings, Declared, Occurrence, Role, Upkeep};
pub(crate) use self::source::{NamesSource, OneOrMore};
pub(crate) use self::vocabulary::{NAME_HOLE, Vocabulary, WRAPPER_HOLES};
use crate::compiled::Compiled;
use crate::punctuation::Punctuation;
use crate::tree::Tree;

/// What the language file says, and a guess for the words that it leaves out.
pub(crate) fn bind(
    compiled: &Compiled,
    vocabulary: &Vocabulary,
    punctuation: &Punctuation,
    is_generic: bool,
    tree: &Tree,
) -> Bindings {
    let stated = resolve::resolve(vocabulary, tree);
    guess::Guess { compiled, punctuation, is_generic, tree }.complete(stated)
}

/// Only what the language file says.
pub(crate) fn bind_stated(vocabulary: &Vocabulary, tree: &Tree) -> Bindings {
    resolve::resolve(vocabulary, tree)
}
