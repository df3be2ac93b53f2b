//! The further edits that keep the names of a text in order after a move, as the language file describes them.
//!
//! | key | move | with its upkeep |
//! | --- | --- | --- |
//! | `owner` of a use | `export a;` | (empty) |
//! | `must-be-used` | `import a; 1;` | `1;` |
//! | `if-deleted` | `return a;` | `return 0;` |

use bstr::ByteSlice;
use ddset_grammar::{Binding, NodeId, Occurrence, Role};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::moves::Move;
use super::references::replacing;
use super::view::View;
use crate::draft::Edit;

/// What upkeep deletes may orphan more. A longer chain is left to later moves.
const MAX_ROUNDS: usize = 8;

/// Whether any name of a text may need upkeep, apart from repairs.
pub(super) fn is_needed(view: &View) -> bool {
    let mut declared = view.names.occurrences.iter().filter_map(|one| one.declared.as_ref());
    declared.any(|one| one.upkeep.must_be_used || one.role == Role::Use && one.owner.is_some())
}

/// The move with its upkeep, if it needs any. With `repairs`, uses that lose their definition get their stand-ins.
pub(super) fn completed(view: &View, proposed: &Move, repairs: bool) -> Option<Move> {
    let (mut whole, mut fresh): (Option<Move>, Option<Vec<Edit>>) = (None, None);
    for _ in 0..MAX_ROUNDS {
        let current = whole.as_ref().unwrap_or(proposed);
        let new_texts = current.edits.iter().map(|edit| &*edit.text).filter(|text| !text.is_empty()).collect();
        let step = Step { view, proposed: current, new_texts, repairs, elements: Vec::new(), edits: Vec::new() };
        let added = step.after(fresh.as_ref().unwrap_or(&proposed.edits));
        if added.is_empty() {
            break;
        }
        whole = Some(current.with(added.iter().cloned()));
        fresh = Some(added);
    }
    whole
}

struct Step<'a, 'g> {
    view: &'a View<'g>,
    proposed: &'a Move,
    /// Those of the move's edits that are not empty.
    new_texts: Vec<&'a [u8]>,
    repairs: bool,
    /// To be deleted.
    elements: Vec<NodeId>,
    edits: Vec<Edit>,
}

impl Step<'_, '_> {
    /// The edits that these, which are among those of the move, call for.
    fn after(mut self, fresh: &[Edit]) -> Vec<Edit> {
        let (view, names) = (self.view, &self.view.names);
        let touched = fresh.iter().flat_map(|edit| &names.occurrences[names.within(edit.range.clone())]);
        let touched: IndexSet<usize, FxBuildHasher> = touched.map(|one| one.binding).collect();
        for binding in touched.into_iter().map(|index| &names.bindings[index]).filter(|one| one.is_certain()) {
            if binding.definitions().all(|index| self.is_gone(&names.occurrences[index])) {
                self.follow_definition(binding);
            } else {
                self.drop_if_orphaned(binding);
            }
        }
        if !self.elements.is_empty() {
            let draft = view.blank.with(self.proposed.edits.iter().cloned());
            self.edits.extend(view.deleting_from(&draft, self.elements).unwrap_or_default());
        }
        self.edits
    }

    fn is_gone(&self, name: &Occurrence) -> bool {
        self.proposed.touches(name.range.start)
    }

    /// Whether the move has the name in a new text, as when it moves a part.
    fn is_put_back(&self, binding: &Binding) -> bool {
        let spelling = self.view.text(self.view.names.definition(binding).range.clone());
        let has_it = |text: &[u8]| text.fields_with(|c| !c.is_alphanumeric() && c != '_').any(|word| word == spelling);
        self.new_texts.iter().any(|text| has_it(text))
    }

    fn follow_definition(&mut self, binding: &Binding) {
        let (view, names) = (self.view, &self.view.names);
        let is_kept_up = |used: &&Occurrence| (self.repairs || used.owner().is_some()) && !self.is_gone(used);
        let (owned, plain): (Vec<&Occurrence>, _) =
            names.uses(binding).filter(is_kept_up).partition(|used| used.owner().is_some());
        if owned.is_empty() && plain.is_empty() || self.is_put_back(binding) {
            return;
        }
        self.elements.extend(owned.into_iter().filter_map(|used| view.owner(used)));
        if let Some(text) = stand_ins(view, binding).first() {
            self.edits.extend(replacing(view, binding, plain.into_iter(), text.as_bytes()));
        }
    }

    fn drop_if_orphaned(&mut self, binding: &Binding) {
        let (view, definition) = (self.view, self.view.names.definition(binding));
        let Some(declared) = definition.declared.as_ref().filter(|one| one.upkeep.must_be_used) else { return };
        let is_inside = |used: &Occurrence| declared.owner.is_some_and(|owner| view.tree.contains(owner, used.leaf));
        let is_own = |used: &Occurrence| is_inside(used) || used.owner().is_some();
        let is_orphaned = view.names.uses(binding).rev().all(|used| self.is_gone(used) || is_own(used));
        if !is_orphaned || self.is_gone(definition) || self.is_put_back(binding) {
            return;
        }
        match &declared.upkeep.blank {
            Some(blank) => {
                let staying = view.names.mentions(binding).filter(|one| !self.proposed.touches(one.range.start));
                self.edits.extend(staying.map(|one| Edit::exact(one.range.clone(), blank)));
            }
            None => self.elements.extend(view.owner(definition)),
        }
    }
}

/// The texts that may stand for the uses of a binding once it is gone.
pub(super) fn stand_ins<'a>(view: &'a View, binding: &Binding) -> &'a [String] {
    view.names.definition(binding).declared.as_ref().map_or(&[], |declared| &declared.upkeep.if_deleted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auto::testing::{MODULAR, deleting, view_in};

    fn after_deleting(text: &str, part: &str, repairs: bool) -> Option<String> {
        let view = view_in(&MODULAR, text);
        let whole = completed(&view, &deleting(&view, part), repairs)?;
        Some(String::from_utf8(view.blank.with(whole.edits).text()).unwrap())
    }

    #[test]
    fn what_is_attached_to_a_definition_goes_with_it() {
        assert_eq!(after_deleting("int a; export a; 1;", "int a;", false).unwrap(), "1;");
    }

    #[test]
    fn a_definition_that_must_be_used_goes_with_its_last_use() {
        assert_eq!(after_deleting("import a; a + 1; 2;", "a + 1;", false).unwrap(), "2;");
        assert_eq!(after_deleting("import a; a + 1; a;", "a + 1;", false), None);
    }

    #[test]
    fn uses_are_repaired_only_on_request() {
        let text = "int f(int a); return m::f(1) + 2;";
        assert_eq!(after_deleting(text, "int f(int a);", true).unwrap(), "return 0 + 2;");
        assert_eq!(after_deleting(text, "int f(int a);", false), None);
    }
}
