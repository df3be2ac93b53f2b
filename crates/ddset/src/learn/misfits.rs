//! Finds the places of a clause in which one change could make it match an example.

use indexmap::IndexMap;

use super::clause::{Clause, Path};
use super::matching::Matcher;
use super::term::{Kind, Term};
use crate::examples::{Example, ExampleId};

/// A large example has very many near matches, and the first will do.
const MAX_STEPS: usize = 4000;
/// A larger alternative would take long to shorten, and has little to gain.
const MAX_NODES: usize = 200;

struct Finder<'a> {
    matcher: &'a Matcher<'a>,
    example: &'a Example,
    path: Path,
    /// For each place, the nodes that stand there.
    found: IndexMap<Path, Vec<usize>>,
    steps: usize,
}

impl Finder<'_> {
    fn fits(&self, term: &Term, node: usize) -> bool {
        self.matcher.matched(term).bits.contains(self.example.nodes[node].subtree)
    }

    fn part(&mut self, term: &Term, index: usize, node: usize) {
        self.path.push(index);
        self.visit(&term.parts[index], node);
        self.path.pop();
    }

    /// Notes the node, and goes on to the one part in which it differs from the term.
    fn visit(&mut self, term: &Term, node: usize) {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.fits(term, node) {
            return;
        }
        let (examples, example) = (self.matcher.examples, self.example);
        let subtree = examples.subtree(example, node);
        if subtree.label.is_construct() && subtree.word_count > 0 && example.nodes[node].end - node <= MAX_NODES {
            self.found.entry(self.path.clone()).or_default().push(node);
        }
        let children: Vec<usize> = example.children(node).collect();
        let only_wrong = |is_wrong: &dyn Fn(usize) -> bool| {
            let mut wrong = (0..term.parts.len()).filter(|&index| is_wrong(index));
            wrong.next().filter(|_| wrong.next().is_none() && subtree.label == term.label)
        };
        match &term.kind {
            Kind::OneOf => (0..term.parts.len()).for_each(|index| self.part(term, index, node)),
            Kind::Deep(depth) => {
                for below in (node..example.nodes[node].end).take(MAX_NODES) {
                    let is_allowed = |step: usize| depth.allows(examples.position(example, step));
                    if examples.subtree(example, below).label.is_construct()
                        && examples.way_up(example, below, node).all(is_allowed)
                    {
                        self.part(term, 0, below);
                    }
                }
            }
            Kind::Shape if children.len() == term.parts.len() => {
                if let Some(index) = only_wrong(&|index| !self.fits(&term.parts[index], children[index])) {
                    self.part(term, index, children[index]);
                }
            }
            Kind::List(_) => {
                if let Some(index) =
                    only_wrong(&|index| !children.iter().any(|&item| self.fits(&term.parts[index], item)))
                {
                    children.iter().for_each(|&item| self.part(term, index, item));
                }
            }
            _ => {}
        }
    }
}

/// The places, the innermost first. Each comes with the node there that is likeliest to be the cause of the failure.
pub(super) fn misfits(matcher: &Matcher, clause: &Clause, id: ExampleId) -> Vec<(Path, usize)> {
    let (examples, example) = (matcher.examples, &matcher.examples.all[id]);
    let mut finder = Finder { matcher, example, path: Vec::new(), found: IndexMap::new(), steps: 0 };
    for (index, fragment) in clause.fragments.iter().enumerate() {
        finder.path = vec![index];
        let is_alike = |&node: &usize| {
            fragment.term.alternatives().iter().any(|term| term.label == examples.subtree(example, node).label)
        };
        for node in (0..example.nodes.len()).filter(is_alike) {
            finder.visit(&fragment.term, node);
        }
    }
    matcher.spend(example.nodes.len() + 8 * finder.steps);
    let mut places = Vec::new();
    for (path, nodes) in finder.found {
        let term = clause.at(&path);
        // A lone fragment's alternative starts as a clause of its own.
        let is_lone = path.len() == 1 && clause.fragments.len() == 1;
        if !term.label.is_construct() || term.is_free_hole() || is_lone || clause.is_alternative(&path) {
            continue;
        }
        let words = term.word_count(examples);
        let rank = |&node: &usize| {
            let subtree = examples.subtree(example, node);
            let passing = subtree.examples.iter().filter(|&&id| !examples.all[id].fails).count();
            // Any new name is in no passing example.
            ((subtree.word_count == 1) != (words == 1), passing, example.nodes[node].end - node)
        };
        places.extend(nodes.into_iter().min_by_key(rank).map(|node| (path, node)));
    }
    places.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
    places
}
