//! Reduction and abstraction, with a closure as the test.

#![no_main]

use ddset::{Options, Pattern, Session, Verdict};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((language, _, input)) = ddset_fuzz::language_and_input(data) else { return };
    let needles: Vec<u8> = [1, 2].iter().filter_map(|third| input.get(input.len() * third / 3).copied()).collect();
    let test = move |text: &[u8]| match needles.iter().all(|needle| text.contains(needle)) {
        true => Verdict::Fail,
        false if text.len().is_multiple_of(3) => Verdict::Invalid,
        false => Verdict::Pass,
    };
    let mut options = Options::default();
    (options.max_tests, options.checks) = (Some(40), 4);
    let reduced = Session::new(test.clone(), options.clone()).reduce(language, input).unwrap();
    assert_eq!(test(&reduced), Verdict::Fail);
    let pattern = Session::new(test, options).generalize(language, input).unwrap();
    assert_eq!(Pattern::from_yaml(&pattern.to_yaml()).unwrap().to_string(), pattern.to_string());
});
