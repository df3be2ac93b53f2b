//! The files that are being reduced, and what must stay in them.

use std::ops::Range;

use bstr::ByteSlice;
use ddset_grammar::Encoding;
use ddset_oracle::Candidate;
use regex::bytes::Regex;

use super::proposal::{Change, Proposal};
use crate::gzip;

pub(super) struct Focus {
    /// The file's place among the entries.
    index: usize,
    encoding: Encoding,
    /// The file is a gzip archive of the text.
    is_packed: bool,
    /// What `--keep` matches in the text, in order.
    protected: Vec<Vec<u8>>,
}

impl Focus {
    pub(super) fn new(index: usize, encoding: Encoding, text: &[u8], keep: &[Regex]) -> Self {
        let mut found: Vec<Range<usize>> =
            keep.iter().flat_map(|regex| regex.find_iter(text)).map(|found| found.range()).collect();
        found.sort_by_key(|region| region.start);
        let mut regions: Vec<Range<usize>> = Vec::new();
        for region in found {
            match regions.last_mut() {
                Some(last) if region.start < last.end => last.end = last.end.max(region.end),
                _ => regions.push(region),
            }
        }
        let protected = regions.into_iter().map(|region| text[region].to_vec()).collect();
        Self { index, encoding, is_packed: false, protected }
    }

    pub(super) fn packed(self) -> Self {
        Self { is_packed: true, ..self }
    }

    fn is_harmed_by(&self, text: &[u8]) -> bool {
        let after = |rest, region: &Vec<u8>| <[u8]>::find(rest, region).map(|at| &rest[at + region.len()..]);
        self.protected.iter().try_fold(text, after).is_none()
    }
}

/// What a proposal makes of `best`, unless it harms a protected region.
pub(super) fn candidate(files: &[Focus], best: &Candidate, proposal: &Proposal) -> Option<Candidate> {
    let texts = match &proposal.change {
        Change::Entries(entries) => return Some(Candidate::new(entries.clone())),
        Change::Texts(texts) => texts,
    };
    let mut entries = best.entries().to_vec();
    for (file, text) in files.iter().zip(texts) {
        if file.is_harmed_by(text) {
            return None;
        }
        let bytes = file.encoding.encode(text);
        entries[file.index].set_bytes(&if file.is_packed { gzip::packed(&bytes).into() } else { bytes });
    }
    Some(Candidate::new(entries))
}
