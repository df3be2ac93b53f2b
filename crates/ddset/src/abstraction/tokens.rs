//! Opens a token, to find what in it the failure needs: a range, one of the known words, or a piece of its text.

use ddset_grammar::{NodeId, RuleId};
use indexmap::{IndexMap, IndexSet};

use super::bench::Answer;
use super::bounding::value_of;
use super::search::{Miss, Search};
use super::study::Study;
use crate::syntax::frames::Root;
use crate::syntax::parsed::Parsed;
use crate::template::{Element, Hole, Like, Limit, Template};

/// A token with more pieces is taken as it is.
const MAX_PIECES: usize = 24;
/// So many characters are cut from each end of a piece, at most.
const MAX_TRIMS: usize = 12;
/// From so many random tokens, the words are taken that their rule spells out, such as units.
const SAMPLES: usize = 200;
/// A word that comes so often is no accident.
const LEAST_SAMPLED: usize = 5;
/// What is put between two pieces, and the expression for anything there.
const FILLERS: [(&str, &str); 2] = [("x", ".*"), ("7", r"\d*")];
/// Words that no language reserves.
const OTHER_WORDS: [&str; 2] = ["q", "zw"];

/// A run of letters, a run of digits, or any other character.
#[derive(Clone)]
struct Piece {
    text: String,
    /// What may stand in its place, as a regular expression.
    like: String,
}

fn runs(text: &str) -> Vec<Piece> {
    let class = |c: &char| (c.is_alphabetic(), c.is_ascii_digit());
    let characters: Vec<char> = text.chars().collect();
    let runs = characters.chunk_by(|left, right| left.is_alphanumeric() && class(left) == class(right));
    runs.map(|run| literal(run.iter().collect())).collect()
}

fn literal(text: String) -> Piece {
    // The notation ends an expression at `/>`, and an entry at a line break.
    let like = regex::escape(&text).replace('>', "[>]").replace('\n', r"\n").replace('\r', r"\r");
    Piece { like, text }
}

fn spelt(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect()
}

/// A token of some rule in the place of a node.
#[derive(Clone, Copy)]
struct Slot<'a> {
    base: &'a Parsed,
    node: NodeId,
    rule: RuleId,
}

impl Search<'_, '_> {
    pub(super) fn open_token(&mut self, study: &Study, level: usize) {
        let (base, own, syntax) = (&study.base, &study.levels[level], self.syntax.clone());
        let (Some(rule), Ok(text)) = (base.tree.rule(own.node), str::from_utf8(base.tree.text_of(own.node))) else {
            return;
        };
        let hole = |rule: RuleId, limit: Limit| {
            vec![Element::Hole(Hole { rule: Some(syntax.canonical(rule)), link: None, limit })]
        };
        let mut lists = study.rules(level).into_iter().map(|rule| syntax.grammar.words(rule));
        if let Some(words) = lists.find(|words| words.iter().any(|word| word == text)) {
            self.family.sets[own.set] = self.failing_words(base, own.node, words, None);
            return;
        }
        if let Some(limit) = self.bound(base, own.node) {
            self.family.sets[own.set] = vec![hole(rule, limit)];
            return;
        }
        let (slot, mut pieces) = (Slot { base, node: own.node, rule }, runs(text));
        if value_of(text.as_bytes()).is_some() || pieces.len() > MAX_PIECES {
            return;
        }
        self.shrink(slot, &mut pieces);
        let likes = self.spellings(slot, pieces.clone());
        if likes.iter().any(|like| like.admits(text.as_bytes())) {
            self.family.sets[own.set].clear();
        }
        self.family.sets[own.set].extend(likes.into_iter().map(|like| hole(rule, Limit::Like(like))));
        for (other, text) in self.transplants(study, level, &pieces) {
            let slot = Slot { base, node: own.top, rule: other };
            let Some(probe) = self.variant(base, own.top, text.as_bytes()).filter(|probe| !self.matches(&probe.parsed))
            else {
                continue;
            };
            if self.run(&probe.parsed, Miss::Form) == Answer::Fails {
                let mut members: Vec<Template> =
                    self.spellings(slot, runs(&text)).into_iter().map(|like| hole(other, Limit::Like(like))).collect();
                members.extend(members.is_empty().then(|| vec![Element::Text(text.into_bytes())]));
                members.into_iter().for_each(|member| self.add_member(study, level, member, &probe.parsed, probe.node));
            }
        }
    }

    fn fails_with(&mut self, Slot { base, node, rule }: Slot, pieces: &[Piece]) -> bool {
        let text = spelt(pieces);
        if self.bench.room() == 0 {
            return false;
        }
        let probe =
            self.variant(base, node, text.as_bytes()).filter(|_| self.syntax.grammar.accepts(rule, text.as_bytes()));
        probe.is_some_and(|probe| {
            probe.parsed.text() == base.text() || self.run(&probe.parsed, Miss::Form) == Answer::Fails
        })
    }

    /// Puts `piece` in the place of one, or drops that, if the token then still fails.
    fn change(&mut self, slot: Slot, pieces: &mut Vec<Piece>, index: usize, piece: Option<Piece>) -> bool {
        let mut changed = pieces.clone();
        changed.splice(index..=index, piece);
        let fails = self.fails_with(slot, &changed);
        if fails {
            *pieces = changed;
        }
        fails
    }

    /// Drops the pieces that the failure does not need, and the ends of those that it does.
    fn shrink(&mut self, slot: Slot, pieces: &mut Vec<Piece>) {
        for index in (0..pieces.len()).rev() {
            if self.change(slot, pieces, index, None) {
                continue;
            }
            let trims: [fn(&mut std::str::Chars) -> Option<char>; 2] =
                [|chars| chars.next(), |chars| chars.next_back()];
            for trim in trims {
                for _ in 0..MAX_TRIMS {
                    let mut rest = pieces[index].text.chars();
                    trim(&mut rest);
                    let shorter = literal(rest.collect());
                    if shorter.text.is_empty() || !self.change(slot, pieces, index, Some(shorter)) {
                        break;
                    }
                }
            }
        }
    }

    /// The runs of letters that a rule spells out.
    fn own_words(&mut self, rule: RuleId) -> IndexSet<String> {
        let mut counts: IndexMap<String, usize> = IndexMap::new();
        for sample in
            (0..SAMPLES).filter_map(|slack| self.syntax.grammar.random(rule, slack % MAX_TRIMS, &mut self.rng, &()))
        {
            let words = runs(&sample)
                .into_iter()
                .filter(|piece| piece.text.len() > 1 && piece.text.starts_with(char::is_alphabetic));
            words.for_each(|piece| *counts.entry(piece.text.to_lowercase()).or_default() += 1);
        }
        counts.into_iter().filter(|(_, count)| *count >= LEAST_SAMPLED).map(|(word, _)| word).collect()
    }

    /// Lets each run be any other of its kind, or else any of the rule's own words with which the token fails.
    fn vary_runs(&mut self, slot: Slot, pieces: &mut [Piece]) {
        for index in (0..pieces.len()).filter(|_| pieces.len() > 1).collect::<Vec<_>>() {
            let own = pieces[index].text.clone();
            let (others, like) = match own.chars().next() {
                Some(first) if first.is_ascii_digit() => (["7", "38"], r"\d+"),
                Some(first) if first.is_alphabetic() => (OTHER_WORDS, r"\w+"),
                _ => continue,
            };
            let fails_as = |search: &mut Self, text: &str| {
                search.change(slot, &mut pieces.to_vec(), index, Some(literal(text.to_owned())))
            };
            let like = if others.iter().all(|other| fails_as(self, other)) {
                like.to_owned()
            } else {
                let mut words = self.own_words(slot.rule);
                let is_one_of_them = words.shift_remove(&own);
                words.retain(|word| is_one_of_them && fails_as(self, word));
                if words.is_empty() { continue } else { format!("({own}|{})", Vec::from_iter(words).join("|")) }
            };
            pieces[index].like = like;
        }
    }

    /// Whether the token is one word in small letters, and others fail too. Its own letters then mean nothing.
    fn is_any_small_word(&mut self, slot: Slot, pieces: &[Piece]) -> bool {
        matches!(pieces, [word] if word.text.bytes().all(|byte| byte.is_ascii_lowercase()))
            && OTHER_WORDS.iter().all(|other| self.fails_with(slot, &[literal((*other).to_owned())]))
    }

    /// The regular expressions for the tokens that fail as this one does. There are none if no other was found to.
    fn spellings(&mut self, slot: Slot, mut pieces: Vec<Piece>) -> Vec<Like> {
        if self.is_any_small_word(slot, &pieces) {
            return Like::new("[a-z]+").into_iter().collect();
        }
        self.vary_runs(slot, &mut pieces);
        let with = |fillers: &[(usize, Piece)], pieces: &[Piece]| {
            let mut all = pieces.to_vec();
            fillers.iter().rev().for_each(|(at, filler)| all.insert(*at, filler.clone()));
            all
        };
        let mut open = Vec::new();
        for at in 0..=pieces.len() {
            let fillers = FILLERS.map(|(text, like)| (at, Piece { text: text.to_owned(), like: like.to_owned() }));
            let fits = |filler: &(usize, Piece)| {
                self.syntax.grammar.accepts(slot.rule, spelt(&with(std::slice::from_ref(filler), &pieces)).as_bytes())
            };
            let filler = fillers.into_iter().find(fits);
            open.extend(filler.filter(|filler| self.fails_with(slot, &with(std::slice::from_ref(filler), &pieces))));
        }
        let mut spellings = vec![with(&open, &pieces)];
        if let [(first, before), .., (last, after)] = &open[..]
            && !self.fails_with(slot, &spellings[0])
        {
            spellings = open.chunks(1).map(|filler| with(filler, &pieces)).collect();
            // What must stand beside an end may also do beside itself.
            let inner = &pieces[*first..*last];
            let doubled = [
                &pieces[..*first],
                std::slice::from_ref(before),
                inner,
                inner,
                std::slice::from_ref(after),
                &pieces[*last..],
            ]
            .concat();
            spellings.extend(self.fails_with(slot, &doubled).then_some(doubled));
        }
        spellings.retain(|pieces| pieces.iter().any(|piece| piece.like != literal(piece.text.clone()).like));
        let source = |pieces: &Vec<Piece>| pieces.iter().map(|piece| piece.like.as_str()).collect::<String>();
        spellings.iter().filter_map(|pieces| Like::new(&source(pieces)).ok()).collect()
    }

    /// What a token has between its quotes, between those of each other token that may stand there.
    fn transplants(&self, study: &Study, level: usize, pieces: &[Piece]) -> Vec<(RuleId, String)> {
        let is_quote = |piece: &Piece| !piece.text.starts_with(char::is_alphanumeric);
        let (grammar, root) = (&self.syntax.grammar, Root::at(&self.syntax, &study.base, study.levels[level].top));
        let ([first, inner @ .., last], Some(root)) = (pieces, root) else { return Vec::new() };
        let quoted = |&rule: &RuleId| {
            let mut empty = grammar
                .minimal(rule)
                .filter(|_| grammar.is_token(rule) && grammar.constant(rule).is_none())?
                .to_owned();
            let middle = Some(empty.len() / 2)
                .filter(|&middle| middle > 0 && empty.is_ascii() && runs(&empty).iter().all(is_quote))?;
            empty.insert_str(middle, &spelt(inner));
            Some((rule, empty))
        };
        grammar
            .stand_ins(root.place)
            .iter()
            .filter(|_| is_quote(first) && is_quote(last) && !inner.is_empty())
            .filter_map(quoted)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::testing::{check, with_siblings};

    #[test]
    fn a_mark_at_the_end_of_a_string_is_found() {
        check(
            r#"x="ab,";"#,
            r#",""#,
            with_siblings,
            expect![[r#"
                <STRING /".*,"/>
                (32 runs)"#]],
        );
    }

    #[test]
    fn a_piece_of_a_name_is_found() {
        check(
            "x=abfoocd;",
            r"^x=[a-z]*foo[a-z]*;$",
            with_siblings,
            expect![[r#"
                x=<NAME /.*foo.*/>;
                as: whole input
                (41 runs)"#]],
        );
    }

    #[test]
    fn the_letters_of_a_small_word_mean_nothing_if_other_words_fail() {
        check(
            "x=a;",
            r"^x=[a-z]{1,2};$",
            with_siblings,
            expect![[r#"
                x=<NAME /[a-z]+/>;
                as: whole input
                (34 runs)"#]],
        );
    }

    #[test]
    fn a_name_whose_whole_spelling_matters_stays() {
        check(
            "x=foo;",
            r"^x=foo;$",
            with_siblings,
            expect![[r#"
                x=foo;
                as: whole input
                (33 runs)"#]],
        );
    }
}
