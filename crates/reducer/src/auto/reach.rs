//! Which definitions are reached, through the uses of names, from the parts of the text that stay.

use ddset_grammar::{NodeId, Occurrence, Role};
use indexmap::IndexSet;

use super::view::View;

/// The most leaves of an element after the definitions in it. With more, as in a loop that declares its counter, the
/// element is more than a definition.
const MAX_TRAILING_LEAVES: usize = 6;

/// An element that is there only for the names that it defines.
pub(super) struct Unit {
    pub(super) element: NodeId,
    pub(super) parent: Option<usize>,
    /// It defines a name that is used from outside the text.
    pub(super) is_root: bool,
    /// The bindings that it uses, outside the units in it.
    uses: Vec<usize>,
}

pub(super) struct Reach {
    /// In the order of the text.
    pub(super) units: Vec<Unit>,
    /// The bindings that are used outside all units.
    free_uses: Vec<usize>,
    /// For each binding the units that define it, each with whether it does so as a member.
    definers: Vec<Vec<(usize, bool)>>,
}

/// The element of a definition and, if that stands in a list that cannot be empty, the element around it.
fn elements_of(view: &View, definition: &Occurrence) -> Vec<NodeId> {
    let Some(owner) = definition.declared.as_ref().and_then(|declared| declared.owner) else { return Vec::new() };
    let scope = view.names.bindings[definition.binding].scope(&view.names);
    let (mut found, mut end) = (Vec::new(), view.span(owner).end);
    for element in view.elements_around(owner) {
        let trailing = view.tree.leaves_in(end..view.span(element).end).len();
        if trailing > MAX_TRAILING_LEAVES || scope.is_some_and(|scope| view.tree.contains(element, scope)) {
            break;
        }
        found.push(element);
        match view.list_of(element).filter(|&list| view.sequence(list).least > 0) {
            Some(list) if view.sequence(list).is_separated() => end = view.span(list).end,
            _ => break,
        }
    }
    found
}

impl Reach {
    pub(super) fn new(view: &View) -> Self {
        let (names, tree) = (&view.names, &*view.tree);
        let owned: Vec<Vec<NodeId>> = (names.occurrences.iter().enumerate())
            .map(|(index, one)| if names.defines(index) { elements_of(view, one) } else { Vec::new() })
            .collect();
        let mut elements: IndexSet<NodeId> = owned.iter().flatten().copied().collect();
        elements.sort_unstable();
        let unit = |&element| Unit { element, parent: None, is_root: false, uses: Vec::new() };
        let mut reach = Self {
            units: elements.iter().map(unit).collect(),
            free_uses: Vec::new(),
            definers: vec![Vec::new(); names.bindings.len()],
        };
        let (mut open, mut opened): (Vec<usize>, usize) = (Vec::new(), 0);
        for (occurrence, owned) in names.occurrences.iter().zip(owned) {
            while elements.get_index(opened).is_some_and(|&next| next <= occurrence.leaf) {
                while open.pop_if(|above| !tree.contains(elements[*above], elements[opened])).is_some() {}
                reach.units[opened].parent = open.last().copied();
                open.push(opened);
                opened += 1;
            }
            while open.pop_if(|above| !tree.contains(elements[*above], occurrence.leaf)).is_some() {}
            let Some(declared) = &occurrence.declared else { continue };
            match (owned.first().and_then(|element| elements.get_index_of(element)), open.last()) {
                (Some(unit), _) => {
                    reach.units[unit].is_root |= declared.is_root;
                    reach.definers[occurrence.binding].push((unit, declared.is_member));
                }
                // A definition that cannot go on its own, such as a label, keeps what is around it.
                (None, Some(&unit)) if declared.role == Role::Definition => {
                    reach.definers[occurrence.binding].push((unit, declared.is_member));
                }
                (None, Some(&unit)) => reach.units[unit].uses.push(occurrence.binding),
                (None, None) => reach.free_uses.push(occurrence.binding),
            }
        }
        reach
    }

    fn outermost(&self, unit: usize) -> usize {
        std::iter::successors(Some(unit), |&unit| self.units[unit].parent).last().unwrap_or(unit)
    }

    /// The outermost units whose names nothing else uses.
    pub(super) fn sources(&self) -> Vec<usize> {
        let mut users: Vec<Vec<Option<usize>>> = vec![Vec::new(); self.definers.len()];
        self.free_uses.iter().for_each(|&binding| users[binding] = vec![None]);
        for (index, unit) in self.units.iter().enumerate() {
            let user = Some(self.outermost(index));
            for &binding in &unit.uses {
                // Of two different users, one is outside any unit.
                if users[binding].len() < 2 && !users[binding].contains(&user) {
                    users[binding].push(user);
                }
            }
        }
        let mut is_used = vec![false; self.units.len()];
        for (definers, users) in self.definers.iter().zip(users) {
            for &(unit, _) in definers.iter().filter(|&&(unit, is_member)| !self.waits(unit, is_member)) {
                let outermost = self.outermost(unit);
                is_used[outermost] |= users.iter().any(|&user| user != Some(outermost));
            }
        }
        (0..self.units.len()).filter(|&unit| self.units[unit].parent.is_none() && !is_used[unit]).collect()
    }

    /// Whether a unit is reached only if the one around it is.
    fn waits(&self, unit: usize, is_member: bool) -> bool {
        is_member && self.units[unit].parent.is_some()
    }

    /// For each unit, whether it is reached from `kept` or from outside all units. With `is_coarse`, a unit that is
    /// reached keeps all that is in it.
    pub(super) fn reached(&self, kept: impl Iterator<Item = usize>, is_coarse: bool) -> Vec<bool> {
        let (mut is_reached, mut is_used) = (vec![false; self.units.len()], vec![false; self.definers.len()]);
        let (mut units, mut bindings): (Vec<usize>, Vec<usize>) = (kept.collect(), self.free_uses.clone());
        let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); self.units.len()];
        for (index, unit) in self.units.iter().enumerate().filter(|(_, unit)| is_coarse || unit.is_root) {
            unit.parent.into_iter().for_each(|parent| waiting[parent].push(index));
        }
        loop {
            if let Some(unit) = units.pop() {
                if !std::mem::replace(&mut is_reached[unit], true) {
                    units.extend(self.units[unit].parent.into_iter().chain(std::mem::take(&mut waiting[unit])));
                    bindings.extend(&self.units[unit].uses);
                }
            } else if let Some(binding) = bindings.pop() {
                let definers =
                    if std::mem::replace(&mut is_used[binding], true) { &[][..] } else { &self.definers[binding] };
                for &(unit, is_member) in definers {
                    match self.units[unit].parent.filter(|&parent| is_member && !is_reached[parent]) {
                        Some(parent) => waiting[parent].push(unit),
                        None => units.push(unit),
                    }
                }
            } else {
                return is_reached;
            }
        }
    }

    /// The elements of the units that are not reached, without those inside them.
    pub(super) fn unreached(&self, is_reached: &[bool]) -> Vec<NodeId> {
        let units = self.units.iter().zip(is_reached);
        let going = units.filter(|(unit, stays)| !**stays && unit.parent.is_none_or(|parent| is_reached[parent]));
        going.map(|(unit, _)| unit.element).collect()
    }
}
