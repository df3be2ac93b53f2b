//! What a pass looks at.

use super::memory::Memory;
use super::view::View;

pub(super) struct PassInput<'a, 'g> {
    pub(super) view: &'a View<'g>,
    pub(super) memory: &'a Memory,
    /// Moves that save fewer bytes can be left out, so that listing those of a large text stays cheap.
    pub(super) min_bytes: usize,
}
