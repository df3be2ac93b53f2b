//! Pattern files, with all that is done to a pattern short of running it.

#![no_main]

use ddset::Pattern;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(pattern) = Pattern::from_yaml(&ddset_grammar::to_text(data)) else { return };
    _ = (pattern.to_string(), pattern.context(), pattern.evidence().is_weak(), pattern.to_yaml());
    for instance in pattern.instances(0).take(2).chain([pattern.minimal_instance()]) {
        pattern.occurrences(&instance);
    }
});
