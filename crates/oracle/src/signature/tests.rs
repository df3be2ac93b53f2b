//! Signatures of what real tools print. `samples/README.md` says where each output comes from.

use super::*;

const INPUT: &str = "int total; café au lait";

fn sample(name: &str) -> String {
    let path = format!("{}/src/signature/samples/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

fn input_name(sample: &str) -> &'static str {
    [("python", "in.py"), ("node", "in.js"), ("cvc5", "in.smt2")]
        .iter()
        .find(|(tool, _)| sample.starts_with(tool))
        .map_or("in.c", |(_, name)| name)
}

fn read(output: &str, input: &str) -> Signature {
    Reader::default().read(output.as_bytes(), input.as_bytes(), "in.c", true).unwrap()
}

fn recognizes((output, input): (&str, &str), (later, later_input): (&str, &str)) -> bool {
    Reader::default().shows(later.as_bytes(), later_input.as_bytes(), "in.c", &read(output, input), Build::Same)
}

/// Each line of `samples/expected.txt` is a sample, its signature, a text whose change makes another bug, and the line
/// of the subject, if one counts.
#[test]
fn each_tool_has_a_signature_that_keeps_one_bug() {
    let reader = Reader::default();
    let mut faults = Vec::new();
    for case in sample("expected").lines().filter(|line| !line.starts_with('#')) {
        let [name, expected, change, line] = case.split(" | ").collect::<Vec<_>>()[..] else { panic!("{case}") };
        let output = sample(name);
        let file = input_name(name);
        let kept = reader.read(output.as_bytes(), INPUT.as_bytes(), file, true).unwrap_or_default();
        let shows = |output: &str, build| reader.shows(output.as_bytes(), INPUT.as_bytes(), file, &kept, build);
        let mut check = |holds: bool, what: &str| {
            if !holds {
                faults.push(format!("{name}: {what}"));
            }
        };

        let shown = if kept.is_crash() { kept.to_string() } else { format!("(ordinary) {kept}") };
        check(shown == expected, &format!("is {shown}"));
        check(serde_json::from_str::<Signature>(&serde_json::to_string(&kept).unwrap()).unwrap() == kept, "storing");
        check(kept.settled(&kept).as_ref() == Some(&kept), "settling");

        let (from, to) = change.split_once(" => ").unwrap();
        check(!shows(&output.replace(from, to), Build::Other), "a second bug");

        let moved = output.replace("total", "a").replace("café au lait", "é").replace("0x7f", "0x6e");
        let moved = moved.replace(&format!("{file}:1"), &format!("{file}:77")).replace(file, &format!("b{file}"));
        check(reader.shows(moved.as_bytes(), "a é".as_bytes(), &format!("b{file}"), &kept, Build::Same), "a move");

        if line != "-" {
            let rebuilt = output.replace(line, &format!("{line}0"));
            check(!shows(&rebuilt, Build::Same) && shows(&rebuilt, Build::Other), "other lines");
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_fixed_word_may_come_and_go_in_the_input() {
    let output = "error: no int type for total";
    assert!(recognizes((output, "no int type total"), ("error: no int type for a", "a")));
    assert!(recognizes((output, "total"), ("error: no int type for a", "no int type for a")));
    assert!(!recognizes((output, "no int type total"), ("error: no int size for a", "a")));
}

#[test]
fn words_of_the_input_do_not_match_other_fixed_words() {
    let arity = "Fatal error: exception Failure(\"bad arity\")";
    let register = "Fatal error: exception Failure(\"unbound register\")";
    for input in ["x", "bad", "bad arity"] {
        assert!(recognizes((arity, input), (arity, "y")));
        assert!(!recognizes((arity, input), (register, input)));
    }
}

#[test]
fn a_piece_of_the_input_may_shrink() {
    assert!(recognizes(("error: cannot fold f(x, y + 1) here", "f(x, y + 1)"), ("error: cannot fold a here", "a")));
    assert!(recognizes(("error: bad `Vec<Foo>` here", "Foo"), ("error: bad `a` here", "a")));
    assert!(recognizes(("error: bad `one\ntwo` here", "one\ntwo"), ("error: bad `` here", "")));
    assert!(!recognizes(("error: expected ';'", "x"), ("error: expected ')'", "x")));
}

#[test]
fn any_error_line_may_be_the_one_but_not_an_echo() {
    let kept = ("in.c:1:1: error: too many braces", "");
    assert!(recognizes(kept, ("in.c:1:1: error: other\nin.c:9:2: error: too many braces", "")));
    assert!(!read("    1 | // internal compiler error: x\nerror: bad", "").is_crash());
    assert_eq!(Reader::default().read(kept.0.as_bytes(), b"", "in.c", false), None);
}

fn java(kind: &str, functions: &str) -> String {
    let frames: String = functions.split(' ').map(|name| format!("\tat S.{name}(S.java:1)\n")).collect();
    format!("Exception in thread \"main\" java.lang.{kind}\n{frames}")
}

#[test]
fn a_cycle_is_the_same_wherever_the_stack_ends() {
    let overflow = |functions| read(&java("StackOverflowError", functions), "");
    assert_eq!(overflow("p q r p q r p q"), overflow("leaf leaf r p q r p q r p"));
    assert!(!overflow("eval call eval call").recognizes(&overflow("eval expand eval expand"), Build::Same));
}

#[test]
fn the_depth_of_a_recursion_does_not_count() {
    let deep = java("Error", "fold term group term group term main");
    assert!(recognizes((&deep, ""), (&java("Error", "fold term main"), "")));
    let nested = java("Error", "fold term group sum group sum main");
    assert!(recognizes((&nested, ""), (&java("Error", "fold term sum main"), "")));
    assert!(!recognizes((&deep, ""), (&java("Error", "fold statement main"), "")));
}

#[test]
fn the_user_can_ignore_frames() {
    let reader = Reader::new(vec![regex::Regex::new("die$").unwrap()]);
    let signature = reader.read(java("Error", "die fold main").as_bytes(), b"", "in.c", false).unwrap();
    assert_eq!(signature.frames, ["S.fold", "S.main"]);
}

#[test]
fn places_in_the_input_do_not_count() {
    let first = ("a.out: in.c:14: fold: Assertion `depth > 5' failed.", "fold depth 5");
    assert!(recognizes(first, ("a.out: in.c:1: a: Assertion `b' failed.", "a b")));
}

#[test]
fn a_second_run_masks_what_varies() {
    let of = |name| read(&format!("error: worker {name} has died"), "");
    let settled = of("kiwi").settled(&of("plum")).unwrap();
    assert!(settled.recognizes(&of("fig"), Build::Same));
    assert!(!settled.recognizes(&read("error: worker fig has hung", ""), Build::Same));
    assert_eq!(of("kiwi").settled(&read("error: disk full", "")), None);
    assert_eq!(read(&java("Error", "one"), "").settled(&read(&java("Error", "two"), "")), None);
}

#[test]
fn a_race_is_the_same_whichever_access_came_first() {
    let race = |first: &str, second: &str| {
        let stacks = format!("  Read:\n    #0 {first} (s+0x1)\n\n  Previous write:\n    #0 {second} (s+0x2)\n\n");
        read(&format!("WARNING: ThreadSanitizer: data race (pid=1)\n{stacks}"), "")
    };
    assert_eq!(race("get s.c:1", "set s.c:2"), race("set s.c:2", "get s.c:1"));
}

#[test]
fn the_stored_form_is_plain() {
    let stored = serde_json::to_string(&read("thread 'main' panicked at src/a.rs:3:1:\nno slot 7 for x\n", "x"));
    assert_eq!(stored.unwrap(), r#"{"kind":"panic","message":"no slot _ for «x»","source":"a.rs:3"}"#);
}

#[test]
fn any_bytes_are_read_and_show_their_own_signature() {
    let expected = sample("expected");
    let names = expected.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split(' ').next());
    let samples: Vec<String> = names.map(sample).collect();
    let pieces = ["`", "'", "\"", "‘", "’", "«", "»", "…", "é", "\n", "\x1b[", "\r", "<", "(", "_", " ", "\0", "/a"];
    let mut seed = 1_u64;
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % bound
    };
    let reader = Reader::default();
    let mut previous = Signature::default();
    for _ in 0..3000 {
        let mut output = samples[below(samples.len())].clone().into_bytes();
        for _ in 0..below(30) {
            let at = below(output.len());
            match below(4) {
                0 => output[at] = below(256) as u8,
                _ => drop(output.splice(at..at, pieces[below(pieces.len())].bytes())),
            }
        }
        let input = &output[below(output.len())..];
        let Some(signature) = reader.read(&output, input, "in.c", true) else { continue };
        assert!(reader.shows(&output, input, "in.c", &signature, Build::Same), "{signature:?}");
        assert!(!signature.to_string().contains(['\n', '\x1b']));
        message::common(&signature.message, &previous.message);
        previous = signature;
    }
}

#[test]
fn an_unknown_crash_is_known_by_its_place_and_not_by_the_closing_line() {
    for report in [
        "panic: Panicked at src/scope.rs:412:9 when checking `in.c`: `no owner`",
        "[FATAL] scope.cc:412 Check failed: owner",
        "tool: internal error: no owner\n    from scope.ml:412",
        "scope.rb:412:in `owner': undefined method (NoMethodError)",
    ] {
        let output = format!("{report}\nerror: The linter panicked, which is a bug. Please tell us about it.\n");
        assert!(read(&output, "").source.ends_with(":412"), "{report}");
        assert!(recognizes((&output, ""), (&output, "a")), "{report}");
        assert!(!recognizes((&output, ""), (&output.replace("scope", "span"), "")), "{report}");
    }
    assert!(read("scope has no owner\nThis is a bug in the linter.\n", "").is_crash());
}

#[test]
fn errors_that_only_sound_like_crashes_are_none() {
    for (output, input) in [
        ("util.h:3:1: error: static assertion failed", ""),
        ("util.h:3:1: fatal error: a.h: No such file or directory", ""),
        ("tool: in.c:3: assertion does not hold", ""),
        ("internal/parse/parse.go:12: expected a name", ""),
        ("warning: unreachable statement at util.rs:3", ""),
        ("error: bad label\npanic: return 1;", "panic: return 1;"),
    ] {
        assert_eq!(Reader::default().read(output.as_bytes(), input.as_bytes(), "in.c", false), None, "{output}");
    }
}

#[test]
fn a_closing_line_identifies_nothing() {
    for closing in ["error: aborting due to 1 previous error", "Found 1 error.", "tool: error: compilation failed"] {
        for reason in ["scope has no owner", "check failed as scope has no owner"] {
            let output = format!("reading the file\n{reason}\n  in the first block\n{closing}\n");
            assert!(recognizes((&output, ""), (&output.replace("first", "last"), "")), "{output}");
            assert!(!recognizes((&output, ""), (&output.replace("no owner", "two ends"), "")), "{output}");
        }
        assert!(recognizes((closing, ""), (closing, "")));
    }
}

#[test]
fn lines_that_an_empty_input_gives_too_identify_nothing() {
    let apart =
        |output: &str, other: &str| Reader::default().read_apart(output.as_bytes(), other.as_bytes(), b"", "in.c");
    let output = "scope has no owner\nerror: no luck after 12 ms\n";
    let kept = apart(output, "nothing to check\nerror: no luck after 3 ms\n");
    assert_eq!(kept.unwrap().to_string(), "scope has no owner");
    // The other input has no reason of its own to fail, so the shared error is the reason for both.
    assert_eq!(apart("read all blocks\nerror: no licence\n", "error: no licence\n"), None);
}

#[test]
fn a_time_out_is_the_same_wherever_the_alarm_came() {
    let output = sample("libfuzzer-timeout");
    assert!(recognizes((&output, ""), (&output.replace("spin", "step").replace("f.cc:5", "f.cc:4"), "")));
}

#[test]
fn intrinsics_differ_though_the_input_names_both() {
    let output = sample("llc-intrinsic");
    let input = "llvm.x86.ssse3.psign.w.128 llvm.x86.ssse3.phadd.sw.128";
    assert!(!recognizes((&output, input), (&output.replace("psign.w", "phadd.sw"), input)));
}

#[test]
fn core_is_still_the_runtime_of_rust() {
    let stack = "    #0 0x1 in core::ptr::read::h0123456789abcdef (/s+0x1)\n    #1 0x2 in s::peek (/s+0x2)\n";
    assert_eq!(read(&format!("==1==ERROR: AddressSanitizer: SEGV\n{stack}"), "").frames, ["s::peek"]);
}

/// Each line of `samples/stored.txt` is a sample, and the signature that the release before the `new` rules stored.
#[test]
fn signatures_of_earlier_releases_recognize_their_crashes() {
    let reader = Reader::default();
    for case in sample("stored").lines() {
        let (name, stored) = case.split_once(' ').unwrap();
        let kept: Signature = serde_json::from_str(stored).unwrap();
        let output = sample(name);
        assert!(reader.shows(output.as_bytes(), b"x", "in.c", &kept, Build::Same), "{name}");
        // A triage compares signatures, and has no output.
        assert!(!kept.is_crash() || kept.recognizes(&read(&output, "x"), Build::Same), "{name}");
    }
}
