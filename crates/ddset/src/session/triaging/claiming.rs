//! Gives findings to the patterns that match them, and takes the match out of some, to see whether more is wrong.

use ddset_grammar::Encoding;

use super::desk::Desk;
use crate::pattern::Pattern;
use crate::triage::ledger::{Owner, Standing};
use crate::triage::listing::may_own;
use ddset_pattern::syntax::frames::{Filling, Frames};
use ddset_pattern::syntax::writing::replaced;

/// Taking matches out may leave new ones, so it is repeated up to so many times.
const MAX_ROUNDS: usize = 8;

impl Desk<'_> {
    /// The owners that a finding of this kind may have, the known ones first.
    pub(super) fn owners(&self, kind: usize) -> impl Iterator<Item = (&Owner, &Pattern)> {
        self.patterns.iter().filter(move |(owner, pattern)| match owner {
            Owner::Bug(bug) => self.ledger.bugs[*bug].kind == kind,
            Owner::Known(_) => may_own(pattern, &self.ledger, kind),
        })
    }

    pub(super) fn matching_owner(&self, kind: usize, bytes: &[u8]) -> Option<Owner> {
        self.owners(kind).find(|(_, pattern)| pattern.matches(bytes)).map(|(owner, _)| owner.clone())
    }

    pub(super) fn assign(&mut self, hash: &str, kind: usize, owner: Owner) {
        self.ledger.set(hash, Standing::Failing { kind, owner: Some(owner), is_presumed: false });
    }

    /// Gives an owner the pending findings that its pattern matches. Returns them, the largest last.
    pub(super) fn claim(&mut self, kind: usize, owner: &Owner) -> Vec<String> {
        let mut claimed = self.ledger.pending(kind);
        claimed.retain(|hash| self.findings.read(hash).is_some_and(|bytes| self.patterns[owner].matches(&bytes)));
        claimed.sort_by_key(|hash| self.findings.all[hash].size);
        claimed.iter().for_each(|hash| self.assign(hash, kind, owner.clone()));
        claimed
    }

    /// A finding with the plainest text in place of all that any pattern matches in it, if that leaves no match.
    pub(super) fn defused(&self, kind: usize, bytes: &[u8]) -> Option<Vec<u8>> {
        let ((encoding, text), syntax) = (Encoding::decode(bytes), &self.syntax);
        let mut text = text.into_owned();
        for _ in 0..MAX_ROUNDS {
            let mut matches = self.owners(kind).map(|(_, pattern)| pattern.occurrences(&text));
            let Some(mut occurrences) = matches.find(|all| !all.is_empty()) else {
                return Some(encoding.encode(&text).into_owned());
            };
            occurrences.dedup_by(|inner, outer| inner.start < outer.end);
            let parsed = syntax.parse(&text);
            let frames = Frames::new(syntax, &parsed);
            let plain = |place: std::ops::Range<usize>| {
                let node = parsed.node_in(place)?;
                let (_, rule) = parsed
                    .chain(node)
                    .filter(|&(_, rule)| !syntax.grammar.is_token(rule))
                    .last()
                    .or(parsed.chain(node).last())?;
                Some((parsed.extent(node), frames.filler(rule, Filling::Names, 0)?))
            };
            let changes: Vec<_> =
                occurrences.iter().map(|found| plain(found.start..found.end)).collect::<Option<_>>()?;
            text = replaced(syntax, &text, changes.iter().map(|(place, filler)| (place.clone(), filler.as_bytes()))).0;
        }
        None
    }
}
