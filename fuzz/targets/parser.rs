//! The parser, on the built-in languages.

#![no_main]

use ddset_fuzz::{check_tree, language_and_input};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((_, grammar, input)) = language_and_input(data) else { return };
    let tree = grammar.parse(input);
    check_tree(&tree, input);
    check_tree(&grammar.parse_with_empty_lists(input), input);
    assert_eq!(grammar.parse_strict("input", input).is_ok(), tree.errors().is_empty());
});
