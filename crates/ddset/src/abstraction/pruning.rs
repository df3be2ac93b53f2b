//! Drops what the family does not need to tell the known inputs apart.

use super::search::Search;
use crate::template::Family;

impl Search<'_, '_> {
    /// Takes `other` for the family, if it says the same of each known input.
    fn adopt_if_equal(&mut self, other: Family, verdicts: &[bool]) {
        let known = self.failing.values().chain(self.passing.values()).chain(&self.inputs);
        if known.zip(verdicts).all(|(parsed, &matches)| other.find(&self.syntax, parsed).is_some() == matches) {
            self.family = other;
        }
    }

    /// A member is needless if its example failed for another's sake, as `await await (a + b)` does.
    pub(super) fn prune(&mut self) {
        let known = self.failing.values().chain(self.passing.values()).chain(&self.inputs);
        let verdicts: Vec<bool> = known.map(|parsed| self.matches(parsed)).collect();
        for clause in (1..self.family.clauses.len()).chain([0]).rev() {
            let mut shorter = self.family.clone();
            if clause < shorter.clauses.len() && shorter.clauses.len() > 1 && self.bench.stop.is_none() {
                shorter.clauses.remove(clause);
                self.adopt_if_equal(shorter, &verdicts);
            }
        }
        for set in self.family.reached(self.family.roots()).into_iter().rev() {
            for member in (0..self.family.sets[set].len()).rev() {
                if self.family.sets[set].len() > 1 && !self.family.is_plain(set) && self.bench.stop.is_none() {
                    let mut shorter = self.family.clone();
                    shorter.sets[set].remove(member);
                    self.adopt_if_equal(shorter, &verdicts);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::check;

    #[test]
    fn a_clause_that_adds_nothing_goes() {
        check(
            "x=~~1;",
            r"~~",
            |search, input| {
                search.study(input);
                search.begin_clause(&search.syntax.parse(b"print ~~a;"));
                search.prune();
            },
            expect![[r#"
                ~~<expr>
                (37 runs)"#]],
        );
    }
}
