//! Grammars in pest's notation.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| ddset_fuzz::try_grammar_file("g.pest", data));
