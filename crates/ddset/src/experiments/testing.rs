//! Lists what an experiment proposes for a text.

use std::collections::BTreeSet;
use std::sync::Arc;

use ddset_pattern::syntax::Syntax;
use ddset_pattern::syntax::frames::Filling;
use ddset_pattern::template::reading::read;

use super::Kit;
use super::scene::Scene;
use super::table::Propose;
use crate::examples::{Examples, Origin};
use crate::random::{Purpose, stream};
use crate::{Language, Verdict};

/// A kind that draws at random is asked so often at each site.
const LISTS: usize = 40;

/// The proposals must include `wanted`, spaces aside. `known` are other runs. Those that pass are the user's.
#[track_caller]
pub(super) fn check_all(
    propose: Propose,
    language: &str,
    pattern: &str,
    input: &str,
    known: &[(&str, Verdict)],
    wanted: &[&str],
) {
    let syntax = Arc::new(Syntax::new(Language::load(&[language]).unwrap().grammar));
    let parsed = syntax.parse(input.as_bytes());
    let mut examples = Examples::new(syntax.clone());
    examples.add(parsed.clone(), true, Origin::default());
    for &(text, verdict) in known {
        let is_private = verdict == Verdict::Pass;
        let origin = Origin { parent: (!is_private).then_some(0), is_private, ..Origin::default() };
        match verdict {
            Verdict::Invalid => examples.add_rejected(&syntax.parse(text.as_bytes()), origin),
            _ => _ = examples.add(syntax.parse(text.as_bytes()), verdict == Verdict::Fail, origin),
        }
    }
    let kit = Kit::new(&syntax, &parsed, examples.all.iter().map(|example| &example.parsed));
    let (family, mut rng) = (&read(&syntax, pattern).unwrap().family, stream(0, Purpose::Search));
    let mut all = BTreeSet::new();
    for node in parsed.tree.nodes().filter(|&node| parsed.outermost(node) == node) {
        let scene = Scene { kit: &kit, examples: &examples, family, parsed: &parsed, node, filling: Filling::Names };
        let texts = (0..LISTS).flat_map(|_| propose(&scene, &mut rng));
        all.extend(texts.map(|text| String::from_utf8_lossy(&text).replace(' ', "")));
    }
    for text in wanted {
        assert!(all.contains(&text.replace(' ', "")), "{text} is not among {all:?}");
    }
}

#[track_caller]
pub(super) fn check(propose: Propose, language: &str, input: &str, wanted: &[&str]) {
    check_beside(propose, language, input, &[], wanted);
}

#[track_caller]
pub(super) fn check_beside(propose: Propose, language: &str, input: &str, known: &[(&str, Verdict)], wanted: &[&str]) {
    check_all(propose, language, "", input, known, wanted);
}

#[track_caller]
pub(super) fn check_claim(language: &str, pattern: &str, input: &str, wanted: &[&str]) {
    check_all(super::claim::propose, language, pattern, input, &[], wanted);
}
