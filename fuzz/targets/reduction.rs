//! What the reducer reads without a grammar: gzip files, length fields, and the lines of C's preprocessor.

#![no_main]

use std::sync::LazyLock;

use ddset::{Language, Options, Session, Verdict};

static GENERIC: LazyLock<Language> = LazyLock::new(|| Language::load(&["generic"]).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // Most of the input must stay, so that the later passes get their turn.
    let least = input.len() * 3 / 4;
    let test = move |text: &[u8]| if text.len() >= least { Verdict::Fail } else { Verdict::Pass };
    let mut options = Options::default();
    options.max_tests = Some(400);
    assert!(Session::new(test, options).reduce(&GENERIC, input).unwrap().len() >= least);
});
