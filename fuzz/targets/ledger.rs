//! The ledger that a triage finds in its output folder.

#![no_main]

use ddset::{Options, Session, Verdict};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let (finding, out_dir) = (folder.path().join("finding"), folder.path().join("bugs"));
    std::fs::create_dir_all(out_dir.join("bug-1")).unwrap();
    std::fs::write(out_dir.join("bug-1/pattern.yaml"), "format: 2\nlanguage: expr\npattern: ((<expr>))\n").unwrap();
    std::fs::write(out_dir.join("ledger.json"), data).unwrap();
    std::fs::write(&finding, "((1))").unwrap();
    let mut options = Options::default();
    (options.max_tests, options.files.result) = (Some(3), Some(out_dir));
    _ = Session::new(|_| Verdict::Fail, options).triage(None, &[finding], &[]);
});
