//! Journals.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    ddset_oracle::read_journal(data);
});
