//! Seeded properties of the library, on sentences of every built-in language.

use std::rc::Rc;

use bstr::ByteSlice;
use ddset::{Effort, Language, Options, Pattern, Session, Verdict};
use ddset_grammar::Grammar;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// A language with its grammar, a sentence of it, and a session whose test needs two of the sentence's bytes.
fn cases(options: Options) -> impl Iterator<Item = (Language, Rc<Grammar>, Vec<u8>, [u8; 2], Session)> {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    let languages = ddset_grammars::languages().map(|(file, _)| {
        let name = [file.split('.').next().unwrap()];
        (Language::load(&name).unwrap(), Rc::new(Grammar::new(ddset_grammars::definition_of(&name).unwrap()).unwrap()))
    });
    languages.flat_map(|language| std::iter::repeat_n(language, 3)).filter_map(move |(language, grammar)| {
        let sentences = (0..6).filter_map(|_| grammar.sentence(150, &mut rng));
        let input = sentences.max_by_key(String::len)?.into_bytes();
        let needed = [*input.choose(&mut rng)?, *input.choose(&mut rng)?];
        let test = move |text: &[u8]| {
            if needed.iter().all(|byte| text.contains(byte)) { Verdict::Fail } else { Verdict::Pass }
        };
        Some((language, grammar, input, needed, Session::new(test, options.clone())))
    })
}

#[test]
fn every_effort_ends_with_a_valid_input_that_still_fails() {
    for effort in [Effort::Quick, Effort::Normal, Effort::Thorough] {
        let mut options = Options::default();
        options.effort = effort;
        for (language, grammar, input, needed, mut session) in cases(options) {
            let reduced = session.reduce(&language, &input).unwrap();
            let is_sound = needed.iter().all(|byte| reduced.contains(byte)) && grammar.is_valid(&reduced);
            assert!(is_sound, "{:?} from {:?}", reduced.as_bstr(), input.as_bstr());
        }
    }
}

#[test]
fn a_pattern_matches_its_input_and_its_instances_and_comes_back_whole_from_its_file() {
    let mut options = Options::default();
    options.checks = 8;
    options.effort = Effort::Quick;
    let mut unexplained = 0;
    for (language, grammar, input, _, mut session) in cases(options) {
        let found = session.generalize(&language, &input).unwrap();
        let pattern = Pattern::from_yaml(&found.to_yaml()).unwrap_or_else(|error| panic!("{found}: {error}"));
        assert_eq!(pattern.to_string(), found.to_string());
        // Two bytes anywhere are more than a tree can always say, and then the pattern must admit it.
        let is_described = pattern.matches(&input) && pattern.matches(&pattern.reduced_input());
        assert_eq!(is_described, found.unexplained().is_empty(), "{found}: {:?}", input.as_bstr());
        unexplained += found.unexplained().len();
        for instance in pattern.instances(1).take(10).chain([pattern.minimal_instance()]) {
            // A pattern that describes nothing, as when the failure needs only white space, gives its reduced input.
            let is_own = pattern.matches(&instance) || !is_described && instance == pattern.reduced_input();
            assert!(is_own && grammar.is_valid(&instance), "{found}: {:?}", instance.as_bstr());
        }
    }
    assert!(unexplained <= 3, "{unexplained}");
}

#[test]
fn a_language_can_start_at_another_rule() {
    let language =
        Language::from_text("g.pest", r#"all = { SOI ~ "[" ~ digit ~ "]" ~ EOI } digit = { '0'..'9' }"#).unwrap();
    let mut session =
        Session::new(|text: &[u8]| if text.len() == 1 { Verdict::Fail } else { Verdict::Pass }, Options::default());
    assert_eq!(session.generalize(&language.starting_at("digit").unwrap(), b"7").unwrap().to_string(), "<digit>");
    assert!(language.starting_at("digits").unwrap_err().to_string().contains("digits"));
}

#[test]
fn an_error_in_a_grammar_has_its_kind_and_its_place() {
    let error = Language::from_text("a:b.g4", "grammar G;\nstart : missing ;").unwrap_err();
    assert!(matches!(error, ddset::Error::Language(_)));
    let place = error.place().unwrap();
    assert_eq!((&*place.file, place.line, place.column), ("a:b.g4", 2, 9));
    let missing = ddset::Input::read("no/such/file").unwrap_err();
    assert!(matches!(missing, ddset::Error::File { path, .. } if path.ends_with("such/file")));
}
