//! What passes propose.

use std::hash::{BuildHasher, Hash};

use crate::draft::Edit;

/// The worth of a move that saves no byte: above nothing, and below that of any move that saves one.
const MIN_WORTH: f32 = 0.5;

pub(super) fn hash(value: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(value)
}

/// Edits that are tried together.
#[derive(Clone)]
pub(super) struct Move {
    /// In order, and none inside another.
    pub(super) edits: Vec<Edit>,
    /// Moves of one pass and kind are expected to fare alike.
    pub(super) kind: u64,
    /// Moves of different classes of size say nothing about each other. Unlike its kind, a move's class may change.
    pub(super) size: Option<u32>,
    /// The bytes that it saves, less if it is a long shot among those of its kind.
    pub(super) worth: f32,
    /// Its new texts are arbitrary, so it is the same move with others.
    pub(super) is_anonymous: bool,
}

impl Move {
    pub(super) fn new(kind: impl Hash, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.range.start, std::cmp::Reverse(edit.range.end)));
        edits.dedup_by(|next, last| next.range.end <= last.range.end && next.range.start < last.range.end);
        let saved: f32 = edits.iter().map(|edit| edit.range.len() as f32 - edit.text.len() as f32).sum();
        Self { edits, kind: hash(kind), size: None, worth: saved.max(MIN_WORTH), is_anonymous: false }
    }

    /// The same move, with further edits.
    pub(super) fn with(&self, added: impl IntoIterator<Item = Edit>) -> Self {
        Self { edits: Self::new((), self.edits.iter().cloned().chain(added)).edits, ..*self }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { worth: self.worth * factor, ..self }
    }

    pub(super) fn of_size(self, size: Option<u32>) -> Self {
        Self { size, ..self }
    }

    pub(super) fn anonymous(self) -> Self {
        Self { is_anonymous: true, ..self }
    }

    pub(super) fn touches(&self, offset: usize) -> bool {
        let after = self.edits.partition_point(|edit| edit.range.start <= offset);
        self.edits[..after].last().is_some_and(|edit| offset < edit.range.end)
    }
}
