//! A seeded simulation of builds that are not fixed. None of them may be called so.

use std::sync::Mutex;

use bstr::ByteSlice;
use ddset::{Check, Conclusion, Language, Options, Pattern, Session, Verdict};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each bug is a few pieces of text, any of which makes the subject fail.
const BUGS: [(&str, &[&str]); 4] = [
    ("1 + (2 * x)", &["*", "/"]),
    ("3 * (-y) + 4", &["(-", "(+"]),
    ("7 + (1 + (a))", &["))", "(("]),
    ("2 * (b) / 5", &[")/", ")*", ")+"]),
];
const VALIDATIONS: usize = 200;

fn has_any(input: &[u8], pieces: &[&str]) -> bool {
    let text = input.replace(" ", "");
    pieces.iter().any(|piece| text.contains_str(piece))
}

/// A build that fails on `pieces` in this share of its runs.
fn build(pieces: Vec<&'static str>, rate: f64, seed: u64) -> impl Fn(&[u8]) -> Verdict + Send + Sync {
    let rng = Mutex::new(ChaCha8Rng::seed_from_u64(seed));
    move |input| match has_any(input, &pieces) && rng.lock().unwrap().random_bool(rate) {
        true => Verdict::Fail,
        false => Verdict::Pass,
    }
}

fn conclusion(
    test: impl Fn(&[u8]) -> Verdict + Send + Sync + 'static,
    pattern: &Pattern,
    check: &Check,
    seed: u64,
) -> Conclusion {
    let mut options = Options::default();
    options.seed = seed;
    Session::new(test, options).check(pattern, check).unwrap().value.conclusion()
}

#[test]
fn no_build_that_is_unchanged_partly_fixed_broken_or_flaky_is_called_fixed() {
    let language = Language::load(&["expr"]).unwrap();
    let mut patterns = Vec::new();
    for (input, pieces) in BUGS {
        let mut session = Session::new(build(pieces.to_vec(), 1.0, 0), Options::default());
        let pattern = Pattern::from_yaml(&session.generalize(&language, input.as_bytes()).unwrap().to_yaml()).unwrap();
        // Were a whole fix refused too, the simulation would show nothing.
        assert_eq!(conclusion(|_| Verdict::Pass, &pattern, &Check::default(), 0), Conclusion::Fixed, "{pattern}");
        let instances: Vec<Vec<u8>> = pattern.instances(9).take(300).collect();
        let is_form = |piece: &&str| instances.iter().any(|instance| has_any(instance, &[piece]));
        let forms: Vec<&str> = pieces.iter().copied().filter(is_form).collect();
        patterns.push((pattern, pieces, forms));
    }

    let mut rng = ChaCha8Rng::seed_from_u64(24);
    for seed in 0..VALIDATIONS as u64 {
        let (pattern, pieces, forms) = patterns.choose(&mut rng).unwrap();
        let mut check = Check::default();
        check.count = rng.random_bool(0.3).then(|| rng.random_range(1..20));
        let kind = seed % 5;
        check.rejection_is_fix = kind != 3 && rng.random_bool(0.5);
        let found = match kind {
            0 => conclusion(build(pieces.to_vec(), 1.0, seed), pattern, &check, seed),
            1 => conclusion(build(vec![forms.choose(&mut rng).unwrap()], 1.0, seed), pattern, &check, seed),
            2 => {
                let broken = *[Verdict::Invalid, Verdict::NotRun, Verdict::Timeout].choose(&mut rng).unwrap();
                conclusion(move |_| broken, pattern, &check, seed)
            }
            3 => {
                let rejects_most =
                    |input: &[u8]| if input.len().is_multiple_of(3) { Verdict::Pass } else { Verdict::Invalid };
                conclusion(rejects_most, pattern, &check, seed)
            }
            _ => {
                // Nothing says that this build is flaky, so only the default count makes up for that.
                check.count = None;
                conclusion(build(pieces.to_vec(), rng.random_range(0.1..0.7), seed), pattern, &check, seed)
            }
        };
        assert_ne!(found, Conclusion::Fixed, "seed {seed}: {pattern}");
    }
}
