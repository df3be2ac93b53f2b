//! Language files. They can name only built-in files, so nothing is read from the disk.

#![no_main]

use ddset_grammar::{Definition, to_text};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(definition) = Definition::from_language_file(&to_text(data), &ddset_grammars::file) {
        ddset_fuzz::try_definition(definition, b"<a>{\"b\": [1]}</a>\n  c\n");
    }
});
