//! The guarantees of the algorithms, checked by brute force on random inputs and tests.

use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::{Definition, Grammar, Kind, NodeId, Tree};
use ddset_oracle::{Candidate, Entry, Oracle, Settings, Verdict};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::draft::size;
use crate::engine::Engine;
use crate::labelled::Labelled;
use crate::published::gtr;
use crate::reduction::to_fixpoint;
use crate::{Algorithm, DdminOptions, Plan, ddmin, reduce, splice};

const BLOCKS: &str = "grammar Blocks; program : statement* EOF ;
    statement : '{' statement* '}' | 'if' '(' value ')' statement | value ';' ;
    value : value '+' value | '(' value ')' | NAME '[' (value (',' value)*)? ']' | NAME ;
    NAME : [a-h]+ ; SPACE : ' ' -> skip ;";

type Test = Arc<dyn Fn(&[u8]) -> bool + Send + Sync>;

fn hash(value: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, value) >> 20
}

fn tight(text: &[u8]) -> Vec<u8> {
    text.replace(" ", "")
}

fn blocks() -> &'static Grammar {
    static GRAMMAR: std::sync::OnceLock<Grammar> = std::sync::OnceLock::new();
    GRAMMAR.get_or_init(|| Grammar::new(Definition::from_text("Blocks.g4", BLOCKS)).unwrap())
}

/// Inputs with tests that need a few of their letters, and that refuse one candidate in five for no reason.
fn cases() -> impl Iterator<Item = (Vec<u8>, Test)> {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    (0..40).map(move |seed: u64| {
        let input: Vec<u8> = (0..4).flat_map(|_| blocks().sentence(80, &mut rng).unwrap().into_bytes()).collect();
        let needed: Vec<u8> =
            input.iter().copied().filter(|&byte| b"bcdefgh+".contains(&byte) && rng.random_bool(0.05)).collect();
        let original = tight(&input);
        let test = move |text: &[u8]| {
            let is_lucky = tight(text) == original || !hash((seed, tight(text))).is_multiple_of(5);
            is_lucky && needed.iter().all(|byte| text.contains(byte)) && blocks().is_valid(text)
        };
        (input, Arc::new(test) as Test)
    })
}

fn oracle(test: &Test, jobs: usize) -> Oracle {
    let (test, settings) = (test.clone(), Settings { jobs, repeat: Some(1), ..Settings::default() });
    Oracle::from_fn(move |text| if test(text) { Verdict::Fail } else { Verdict::Pass }, settings)
}

fn candidate(text: &[u8]) -> Candidate {
    Candidate::new(vec![Entry::file("input", text)])
}

fn reduced(algorithm: Algorithm, input: &[u8], test: &Test, jobs: usize) -> (Arc<Tree>, usize) {
    let (plan, mut oracle) = (Plan { algorithms: vec![algorithm], ..Plan::default() }, oracle(test, jobs));
    let best = reduce(&candidate(input), &|_| blocks(), &plan, &mut oracle, &mut |_| Ok(())).best;
    assert!(test(best.bytes()), "{algorithm} on {}", input.as_bstr());
    (Arc::new(blocks().parse(best.bytes())), oracle.counts().tests)
}

#[track_caller]
fn assert_no_gain(tree: &Arc<Tree>, test: &Test, node: NodeId, replacement: &[u8]) {
    let text = splice(blocks(), tree, std::iter::once((tree.span(node), replacement)));
    assert!(size(&text).0 >= size(tree.text()).0 || !test(&text), "{} from {}", text.as_bstr(), tree.text().as_bstr());
}

#[test]
fn ddmin_is_1_minimal_in_every_variant() {
    for seed in 0..600usize {
        let options = DdminOptions { split_factor: 2 + seed % 11, subsets: seed % 2 == 0, backward: seed % 3 == 0 };
        let all: Vec<usize> = (0..seed % 37).collect();
        let is_needed = |item: &&usize| hash((seed, **item)).is_multiple_of(6);
        let fails = |kept: &[usize]| {
            kept == all || all.iter().filter(is_needed).all(|item| kept.contains(item)) && !hash(kept).is_multiple_of(4)
        };
        let kept = ddmin(&all, options, fails);
        assert!(fails(&kept));
        assert!((0..kept.len()).all(|gone| !fails(&[&kept[..gone], &kept[gone + 1..]].concat())), "{seed}");
    }
}

#[test]
fn hdd_is_1_tree_minimal() {
    for (input, test) in cases() {
        for algorithm in [Algorithm::Hdd, Algorithm::Hddr, Algorithm::Hddh] {
            let (tree, _) = reduced(algorithm, &input, &test, 1);
            // The inner links of a recursion are no nodes once it is flattened.
            let is_flattened =
                |node: NodeId| tree.parent(node).is_some_and(|parent| tree.rule(parent) == tree.rule(node));
            for node in tree.nodes().filter(|&node| !is_flattened(node)) {
                match tree.rule(node).and_then(|rule| blocks().minimal(rule)) {
                    Some(minimal) => assert_no_gain(&tree, &test, node, minimal.as_bytes()),
                    None if tree.kind(node) == Kind::Item => assert_no_gain(&tree, &test, node, b""),
                    None => {}
                }
            }
        }
    }
}

#[test]
fn hoisting_is_1_maximal() {
    for (input, test) in cases() {
        let (tree, _) = reduced(Algorithm::Hoist, &input, &test, 1);
        for inner in tree.nodes().filter(|&node| tree.rule(node).is_some()) {
            if let Some(outer) = tree.ancestors(inner).find(|&above| tree.rule(above) == tree.rule(inner)) {
                assert_no_gain(&tree, &test, outer, tree.text_of(inner));
            }
        }
    }
}

#[test]
fn gtr_is_1_transformation_minimal() {
    for (input, test) in cases() {
        let (tree, _) = reduced(Algorithm::Gtr, &input, &test, 1);
        let (view, mut pending) = (Labelled { grammar: blocks(), tree: &tree }, vec![Tree::ROOT]);
        while let Some(node) = pending.pop() {
            assert_no_gain(&tree, &test, node, b"");
            view.children(node).into_iter().for_each(|child| assert_no_gain(&tree, &test, node, tree.text_of(child)));
            pending.extend(view.children(node));
        }
    }
}

/// HDD as first published, in which a pruned node leaves nothing behind.
fn plain_hdd(input: &[u8], test: &Test) -> Vec<u8> {
    let tree = Arc::new(blocks().parse(input));
    let without = |gone: &[NodeId]| splice(blocks(), &tree, gone.iter().map(|&node| (tree.span(node), &b""[..])));
    let (view, mut level, mut gone) = (Labelled { grammar: blocks(), tree: &tree }, vec![Tree::ROOT], Vec::new());
    while !level.is_empty() {
        let lacking = |kept: &[NodeId]| {
            level.iter().filter(|node| !kept.contains(node)).chain(&gone).copied().collect::<Vec<_>>()
        };
        let kept = ddmin(&level, DdminOptions::default(), |kept| test(&without(&lacking(kept))));
        gone = lacking(&kept);
        level = kept.into_iter().flat_map(|node| view.children(node)).collect();
    }
    without(&gone)
}

#[test]
fn gtr_with_deletion_alone_is_hdd_without_minimal_strings() {
    for (input, test) in cases() {
        let (mut oracle, mut observer) = (oracle(&test, 1), |_: crate::Progress| Ok(()));
        let mut engine = Engine::new(candidate(&input), &[], &mut oracle, &mut observer);
        engine.focus(&[0]);
        let plan = Plan { once: true, ..Plan::default() };
        to_fixpoint(&mut engine, blocks(), &plan, |engine, draft, plan| {
            gtr::run_with(engine, draft, plan, &gtr::TEMPLATES[..1])
        })
        .unwrap();
        assert_eq!(tight(&engine.text).as_bstr(), tight(&plain_hdd(&input, &test)).as_bstr());
    }
}

#[test]
fn jobs_change_neither_the_result_nor_the_count() {
    for (input, test) in cases().take(10) {
        for algorithm in ["auto", "ddmin", "hddh", "perses", "gtr"].map(|name| name.parse().unwrap()) {
            let [(alone, runs_alone), (crowd, runs)] = [1, 5].map(|jobs| reduced(algorithm, &input, &test, jobs));
            assert_eq!((alone.text().as_bstr(), runs_alone), (crowd.text().as_bstr(), runs));
        }
    }
}

#[test]
fn the_default_leaves_no_item_that_can_be_deleted() {
    for (input, test) in cases() {
        let (tree, _) = reduced(Algorithm::Auto, &input, &test, 1);
        tree.nodes()
            .filter(|&node| tree.kind(node) == Kind::Item)
            .for_each(|item| assert_no_gain(&tree, &test, item, b""));
    }
}

/// Half of the tests miss in 10% to 50% of their runs, and half raise one false alarm. Half of each have a budget.
#[test]
fn a_result_that_does_not_fail_is_never_confirmed() {
    let (mut rng, mut confirmed) = (ChaCha8Rng::seed_from_u64(14), 0);
    for (job, (input, test)) in (0..5).flat_map(|_| cases()).enumerate() {
        let (miss_rate, alarm_at) =
            if job % 2 == 0 { (rng.random_range(0.1..=0.5), 0) } else { (0.0, rng.random_range(2..40)) };
        let (state, truth) = (std::sync::Mutex::new((ChaCha8Rng::seed_from_u64(job as u64), 0)), test.clone());
        let flaky = move |text: &[u8]| {
            let (rng, runs) = &mut *state.lock().unwrap();
            *runs += 1;
            if *runs == alarm_at || truth(text) && !rng.random_bool(miss_rate) { Verdict::Fail } else { Verdict::Pass }
        };
        let max_tests = (job % 4 < 2).then(|| rng.random_range(5..80));
        let mut oracle = Oracle::from_fn(flaky, Settings { max_tests, ..Settings::default() });
        if !matches!(oracle.open(&candidate(&input)), Ok(Verdict::Fail)) {
            continue;
        }
        let best = reduce(&candidate(&input), &|_| blocks(), &Plan::default(), &mut oracle, &mut |_| Ok(())).best;
        assert!(test(best.bytes()) || !oracle.is_confirmed(&best), "job {job}");
        assert!(oracle.is_confirmed(&best) || max_tests.is_some(), "job {job}");
        confirmed += usize::from(oracle.is_confirmed(&best));
    }
    assert!(confirmed > 160, "only {confirmed} of 200 jobs end with a confirmed result");
}

/// The test needs all the numbers, which keeps the text long, and would not mind a lost `;` or `=`.
#[test]
fn a_result_is_as_valid_as_its_input_at_any_size() {
    let source = "grammar Tolerant; program : statement* EOF ;
        statement : NAME '=' NUMBER ';' | {fallback}? (NAME | NUMBER | '=')* '!' | {fallback}? NUMBER ';' ;
        NAME : [a-z]+ ; NUMBER : [0-9]+ ; SPACE : ' ' -> skip ;";
    let language = "grammars: [Tolerant.g4]\npredicates: {fallback: fallback}";
    let grammar = Grammar::new(Definition::from_language_file(language, &|_| Some(source)).unwrap()).unwrap();
    for (count, digits, odd) in [(3, 3, "x = ! "), (5, 1000, ""), (5, 1000, "x = ! ")] {
        let numbers: Vec<String> = (1..=count).map(|digit| digit.to_string().repeat(digits)).collect();
        let input = odd.to_owned() + &numbers.iter().map(|number| format!("a = {number}; ")).collect::<String>();
        let test: Test = Arc::new(move |text| {
            tight(text).starts_with(&tight(odd.as_bytes())) && numbers.iter().all(|number| text.contains_str(number))
        });
        for width in [1, 8] {
            let (test, settings) =
                (test.clone(), Settings { width: Some(width), repeat: Some(1), ..Settings::default() });
            let mut oracle =
                Oracle::from_fn(move |text| if test(text) { Verdict::Fail } else { Verdict::Pass }, settings);
            let input = candidate(input.as_bytes());
            let best = reduce(&input, &|_| &grammar, &Plan::default(), &mut oracle, &mut |_| Ok(())).best;
            let tree = grammar.parse_strict("", best.bytes()).unwrap();
            assert_eq!(grammar.leaves_in_fallbacks(&tree), if odd.is_empty() { 0 } else { 3 }, "{count} {width}");
        }
    }
}
