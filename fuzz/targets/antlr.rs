//! Grammars in ANTLR's notation.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ddset_fuzz::try_grammar_file("G.g4", data));
