//! What ddset and a worker say to each other: one line of JSON each, after a mark that sets it off from a login banner.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Component, PathBuf};
use std::time::SystemTime;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::candidate::Candidate;
use crate::checks::Checks;
use crate::conditions::Conditions;
use crate::entry::Entry;
use crate::runner::{Reason, Report};

/// Both ends must be the same release, so only `Reply::Hello` has to stay as it is.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
const MARK: &[u8] = b"ddset-worker ";
const MAX_LINE_BYTES: u64 = 2 << 30;

#[derive(Clone, Debug)]
pub(super) struct Bytes(pub(super) Vec<u8>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Request {
    /// `lent` is the original with the content of its loans, if it has any and they are not too large.
    Setup {
        program: Sent,
        lent: Vec<SentEntry>,
        memory_limit: Option<u64>,
        is_verbose: bool,
        conditions: Box<Conditions>,
        #[serde(default)]
        checks: Box<Checks>,
        has_sandbox: bool,
        writable: Vec<Bytes>,
    },
    Run {
        entries: Vec<SentEntry>,
        wants_output: bool,
    },
    Cut(Reason),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Sent {
    /// `files` has the script, which is the word at `index`, and its neighbours.
    Script {
        words: Vec<Bytes>,
        index: Option<usize>,
        files: Vec<SentEntry>,
        is_persistent: bool,
    },
    Command(Vec<Bytes>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SentEntry {
    path: Bytes,
    mode: u32,
    modified: Option<SystemTime>,
    /// Left out if the last candidate had the same.
    bytes: Option<Bytes>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reply {
    Hello { version: String, host: String },
    Output(Bytes),
    Done(Report),
    Broken(String),
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

pub(super) fn line_of(message: &impl Serialize) -> Vec<u8> {
    [MARK, &serde_json::to_vec(message).unwrap_or_default(), b"\n"].concat()
}

pub(super) fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    to.write_all(&line_of(message)).and_then(|()| to.flush())
}

/// The next message, or none at the end. Lines without the mark are passed over.
pub(super) fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> io::Result<Option<T>> {
    loop {
        let mut line = Vec::new();
        from.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        match line.split_once_str(MARK) {
            _ if !line.ends_with(b"\n") => return Ok(None),
            Some((_, json)) if json.starts_with(b"{") => return Ok(Some(serde_json::from_slice(json)?)),
            _ => {}
        }
    }
}

fn by_path(last: Option<&Candidate>) -> FxHashMap<&PathBuf, &Entry> {
    last.into_iter().flat_map(Candidate::entries).map(|entry| (&entry.path, entry)).collect()
}

pub(super) fn pack(candidate: &Candidate, last: Option<&Candidate>) -> Vec<SentEntry> {
    let known = by_path(last);
    let sent = |entry: &Entry| SentEntry {
        path: Bytes(entry.path.clone().into_os_string().into_vec()),
        mode: entry.mode,
        modified: entry.modified,
        bytes: known
            .get(&entry.path)
            .is_none_or(|known| known.bytes != entry.bytes)
            .then(|| Bytes(entry.bytes.to_vec())),
    };
    candidate.entries().iter().map(sent).collect()
}

/// Each entry must lie in a folder that comes before it, so that none can lead out of the scratch folder.
pub(super) fn unpack(sent: Vec<SentEntry>, last: Option<&Candidate>) -> Result<Candidate, String> {
    let (known, mut entries) = (by_path(last), Vec::new());
    let mut folders = FxHashSet::from_iter([PathBuf::new()]);
    for SentEntry { path, mode, modified, bytes } in sent {
        let path = PathBuf::from(OsString::from_vec(path.0));
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)))
            && path.parent().is_some_and(|parent| folders.contains(parent));
        let bytes =
            bytes.map(|bytes| bytes.0.into()).or_else(|| Some(known.get(&path)?.bytes.clone())).filter(|_| is_inside);
        let entry = Entry {
            bytes: bytes.ok_or_else(|| format!("a candidate has the stray entry {}", path.display()))?,
            path,
            mode,
            modified,
        };
        folders.extend(entry.is_folder().then(|| entry.path.clone()));
        entries.push(entry);
    }
    Ok(Candidate::new(entries))
}

/// Reads requests and replies as both ends do, but acts on none. Returns how many it understood.
#[doc(hidden)]
pub fn read_messages(bytes: &[u8]) -> usize {
    let (mut requests, mut replies, mut last, mut count) = (bytes, bytes, None, 0);
    while let Ok(Some(request)) = receive::<Request>(&mut requests) {
        if let Request::Run { entries, .. } = request {
            last = unpack(entries, last.as_ref()).ok();
        }
        count += 1;
    }
    count + std::iter::from_fn(|| receive::<Reply>(&mut replies).ok()?).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_entry_leads_out_of_the_scratch_folder() {
        let link = Entry::link("link", "/".as_ref());
        for path in ["../up", "/root", "link/file", "", "missing/file"] {
            let candidate = Candidate::new(vec![link.clone(), Entry::file(path, &b""[..])]);
            assert!(unpack(pack(&candidate, None), None).is_err(), "{path}");
        }
    }

    #[test]
    fn unchanged_files_are_not_sent_again() {
        let first = Candidate::new(vec![Entry::file("a", &b"1"[..]), Entry::file("b", &b"2"[..])]);
        let second = first.with_bytes(0, b"3");
        let sent = pack(&second, Some(&first));
        assert!(sent[1].bytes.is_none() && unpack(sent, Some(&first)).unwrap().is(&second));
    }
}
