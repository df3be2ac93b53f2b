//! What ddset and its workers say to each other. No request is acted on.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    ddset_oracle::read_messages(data);
});
