//! Model files, which must survive being written and read again.

#![no_main]

use ddset_reducer::Model;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Ok(model) = Model::from_yaml(&ddset_grammar::to_text(data)) {
        assert_eq!(Model::from_yaml(&model.to_yaml()), Ok(model));
    }
});
