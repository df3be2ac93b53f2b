//! The file that is being reduced, and what must stay in it.

use std::ops::Range;

use bstr::ByteSlice;
use ddset_grammar::Encoding;
use ddset_oracle::Candidate;
use regex::bytes::Regex;

use super::proposal::{Change, Proposal};

#[derive(Default)]
pub(super) struct Focus {
    /// The file's place among the entries.
    index: usize,
    encoding: Encoding,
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
        Self { index, encoding, protected: regions.into_iter().map(|region| text[region].to_vec()).collect() }
    }

    /// What a proposal makes of `best`, unless it harms a protected region.
    pub(super) fn candidate(&self, best: &Candidate, proposal: &Proposal) -> Option<Candidate> {
        let text = match &proposal.change {
            Change::Entries(entries) => return Some(Candidate::new(entries.clone())),
            Change::Text(text) => text,
        };
        let mut rest = &text[..];
        for region in &self.protected {
            rest = &rest[rest.find(region)? + region.len()..];
        }
        Some(best.with_bytes(self.index, &self.encoding.encode(text)))
    }
}
