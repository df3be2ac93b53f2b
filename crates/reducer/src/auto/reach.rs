//! Which definitions are reached, through the uses of names, from the parts of the text that stay.

use std::mem::{replace, take};

use ddset_grammar::{NodeId, Occurrence, Role};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::view::View;

/// The most leaves of an element after the definitions in it. With more, as in a loop that declares its counter, the
/// element is more than a definition.
const MAX_TRAILING_LEAVES: usize = 6;

/// An element that is there only for the names that it defines, or that it is attached to.
#[derive(Default)]
pub(super) struct Unit {
    /// The unit around it.
    around: Option<usize>,
    /// The same, unless that is a module.
    pub(super) parent: Option<usize>,
    /// It defines a name that is used from outside the text.
    pub(super) is_root: bool,
    /// It only groups the units in it, each of which is reached on its own.
    pub(super) is_module: bool,
    /// The bindings that it uses, outside the units in it.
    uses: Vec<usize>,
    defines: Vec<usize>,
    /// The bindings that it is attached to. Nothing reaches it before they are all defined.
    anchors: Vec<usize>,
    /// It makes a definition that uses can reach. Without one, its anchors are enough.
    is_named: bool,
}

pub(super) struct Reach {
    /// In the order of the text.
    pub(super) units: Vec<Unit>,
    /// The element of each unit.
    pub(super) elements: IndexSet<NodeId>,
    /// The bindings that are used outside all units.
    free_uses: Vec<usize>,
    /// For each binding the units that define it. That of a member comes with its class, which must be reached first.
    definers: Vec<Vec<(usize, Option<usize>)>>,
    /// For each binding the units that are attached to it.
    attached: Vec<Vec<usize>>,
}

/// What a search for the reached units knows of each.
struct Walk {
    is_reached: Vec<bool>,
    /// The units that are wanted once it is reached.
    waiting: Vec<Vec<usize>>,
    missing_anchors: Vec<usize>,
    is_wanted: Vec<bool>,
    /// Those that are still to be visited.
    units: Vec<usize>,
}

impl Walk {
    /// Has a unit visited once `after` and its anchors are reached.
    fn want(&mut self, unit: usize, after: Option<usize>) {
        match after.filter(|&after| !self.is_reached[after]) {
            Some(after) => self.waiting[after].push(unit),
            None => {
                self.is_wanted[unit] = true;
                self.units.extend((self.missing_anchors[unit] == 0).then_some(unit));
            }
        }
    }
}

/// The element of a definition and, if that stands in a list that cannot be empty, the element around it.
fn elements_of(view: &View, definition: &Occurrence) -> Vec<NodeId> {
    let Some(owner) = definition.owner() else { return Vec::new() };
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

/// For each occurrence, the elements that go with it. A use has one only if that stands among definitions: the base of
/// a class goes with its definition too, but the class may need it.
fn owned_elements(view: &View) -> Vec<Vec<NodeId>> {
    let (names, tree) = (&view.names, &*view.tree);
    let mut owned: Vec<Vec<NodeId>> = (names.occurrences.iter().enumerate())
        .map(|(index, one)| if names.defines(index) { elements_of(view, one) } else { Vec::new() })
        .collect();
    let slots: FxHashSet<_> = owned.iter().flatten().map(|&element| tree.slot(element)).collect();
    for (index, used) in names.occurrences.iter().enumerate().filter(|&(index, _)| !names.defines(index)) {
        if names.bindings[used.binding].is_certain() {
            owned[index].extend(elements_of(view, used).pop().filter(|&element| slots.contains(&tree.slot(element))));
        }
    }
    owned
}

impl Reach {
    pub(super) fn new(view: &View) -> Self {
        let (names, tree, owned) = (&view.names, &*view.tree, owned_elements(view));
        let mut elements: IndexSet<NodeId> = owned.iter().flatten().copied().collect();
        elements.sort_unstable();
        let mut reach = Self {
            units: elements.iter().map(|_| Unit::default()).collect(),
            elements,
            free_uses: Vec::new(),
            definers: vec![Vec::new(); names.bindings.len()],
            attached: vec![Vec::new(); names.bindings.len()],
        };
        let (mut open, mut opened): (Vec<usize>, usize) = (Vec::new(), 0);
        for (occurrence, owned) in names.occurrences.iter().zip(owned) {
            let elements = &reach.elements;
            while elements.get_index(opened).is_some_and(|&next| next <= occurrence.leaf) {
                while open.pop_if(|above| !tree.contains(elements[*above], elements[opened])).is_some() {}
                reach.units[opened].around = open.last().copied();
                reach.units[opened].parent = open.last().copied().filter(|&above| !reach.units[above].is_module);
                open.push(opened);
                opened += 1;
            }
            while open.pop_if(|above| !tree.contains(elements[*above], occurrence.leaf)).is_some() {}
            let unit_of = |element: Option<&NodeId>| elements.get_index_of(element?);
            let own = unit_of(owned.first()).zip(unit_of(owned.last()));
            reach.note(occurrence, own, open.last().copied());
        }
        reach
    }

    /// `own` has the innermost and the outermost unit that go with the occurrence, and `around` is the nearest that
    /// holds it.
    fn note(&mut self, occurrence: &Occurrence, own: Option<(usize, usize)>, around: Option<usize>) {
        let (Some(declared), binding) = (&occurrence.declared, occurrence.binding) else { return };
        let defines = declared.role == Role::Definition;
        // A definition that cannot go on its own, such as a label, keeps what is around it.
        match own.or(around.filter(|_| defines).map(|unit| (unit, unit))) {
            Some((index, outer)) if defines => {
                let class = self.units[outer].parent.filter(|_| declared.is_member);
                let unit = &mut self.units[index];
                unit.defines.push(binding);
                if own.is_some() {
                    (unit.is_root, unit.is_named) = (unit.is_root || declared.is_root, true);
                    unit.is_module |= declared.upkeep.is_module;
                }
                // One part of a module is enough for its name to be known.
                if !declared.upkeep.is_module || self.definers[binding].is_empty() {
                    self.definers[binding].push((index, class));
                }
            }
            Some((index, _)) => {
                self.units[index].anchors.push(binding);
                self.attached[binding].push(index);
            }
            None => around.map_or(&mut self.free_uses, |unit| &mut self.units[unit].uses).push(binding),
        }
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
        let mut is_used: Vec<bool> = self.units.iter().map(|unit| unit.is_module || !unit.anchors.is_empty()).collect();
        for (definers, users) in self.definers.iter().zip(users) {
            for &(unit, _) in definers.iter().filter(|(_, class)| class.is_none()) {
                let outermost = self.outermost(unit);
                is_used[outermost] |= users.iter().any(|&user| user != Some(outermost));
            }
        }
        (0..self.units.len()).filter(|&unit| self.units[unit].parent.is_none() && !is_used[unit]).collect()
    }

    /// For each unit, whether it is reached from `kept` or from outside all units. With `is_coarse`, a unit that is
    /// reached keeps all that is in it.
    pub(super) fn reached(&self, kept: impl Iterator<Item = usize>, is_coarse: bool) -> Vec<bool> {
        let mut walk = Walk {
            is_reached: vec![false; self.units.len()],
            waiting: vec![Vec::new(); self.units.len()],
            missing_anchors: self.units.iter().map(|unit| unit.anchors.len()).collect(),
            is_wanted: self.units.iter().map(|unit| !unit.is_named).collect(),
            units: kept.collect(),
        };
        for (index, unit) in self.units.iter().enumerate().filter(|(_, unit)| is_coarse || unit.is_root) {
            unit.parent.into_iter().for_each(|parent| walk.waiting[parent].push(index));
        }
        let (mut is_used, mut is_defined) = (vec![false; self.definers.len()], vec![false; self.definers.len()]);
        // A definition may need the others of its name, as one that imports it does.
        let kept_names = walk.units.iter().flat_map(|&unit| &self.units[unit].defines);
        let mut bindings: Vec<usize> = self.free_uses.iter().chain(kept_names).copied().collect();
        loop {
            if let Some(index) = walk.units.pop() {
                if replace(&mut walk.is_reached[index], true) {
                    continue;
                }
                let unit = &self.units[index];
                walk.units.extend(unit.around);
                take(&mut walk.waiting[index]).into_iter().for_each(|inner| walk.want(inner, None));
                bindings.extend(unit.uses.iter().chain(&unit.anchors));
                let defined = unit.defines.iter().filter(|&&binding| !replace(&mut is_defined[binding], true));
                for &attached in defined.flat_map(|&binding| &self.attached[binding]) {
                    walk.missing_anchors[attached] -= 1;
                    if walk.is_wanted[attached] {
                        walk.want(attached, self.units[attached].parent);
                    }
                }
            } else if let Some(binding) = bindings.pop() {
                if !replace(&mut is_used[binding], true) {
                    self.definers[binding].iter().for_each(|&(unit, class)| walk.want(unit, class));
                }
            } else {
                return walk.is_reached;
            }
        }
    }

    /// The elements of the units that are not reached, without those inside them.
    pub(super) fn unreached(&self, is_reached: &[bool]) -> Vec<NodeId> {
        let is_going = |&unit: &usize| !is_reached[unit] && self.units[unit].around.is_none_or(|one| is_reached[one]);
        (0..self.units.len()).filter(is_going).map(|unit| self.elements[unit]).collect()
    }
}
