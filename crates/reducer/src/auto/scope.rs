//! What a pass looks at.

use super::memory::Memory;
use super::view::View;

pub(super) struct Scope<'a, 'g> {
    pub(super) view: &'a View<'g>,
    pub(super) memory: &'a Memory,
    /// Moves that save fewer bytes can be left out.
    pub(super) floor: usize,
}
