use ddset_grammar::{Definition, Grammar, Kind, NodeId, Tree};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn generic() -> Grammar {
    Grammar::new(Definition::generic()).unwrap()
}

fn nodes_of<'a>(grammar: &'a Grammar, tree: &'a Tree, name: &'a str) -> impl Iterator<Item = NodeId> + 'a {
    tree.nodes().filter(move |&node| tree.rule(node).is_some_and(|rule| grammar.name(rule) == name))
}

/// The text with `«` and `»` around each block, and `¦` before each branch but the first.
fn marked(grammar: &Grammar, text: &str) -> String {
    let tree = grammar.parse(text.as_bytes());
    let mut marks = Vec::new();
    for block in nodes_of(grammar, &tree, "block") {
        marks.extend([(tree.span(block).start, 2, '«'), (tree.span(block).end, 0, '»')]);
    }
    let later = nodes_of(grammar, &tree, "branch").filter(|&node| tree.kind(tree.parent(node).unwrap()) == Kind::Item);
    marks.extend(later.map(|branch| (tree.span(branch).start, 1, '¦')));
    marks.sort();
    let mut text = text.to_owned();
    marks.into_iter().rev().for_each(|(at, _, mark)| text.insert(at, mark));
    text
}

fn check_as_it_is(grammar: &Grammar, expected: &str) {
    assert_eq!(marked(grammar, &expected.replace(['«', '»', '¦'], "")), expected);
}

/// Checks each text with and without its indentation.
fn check(all: &[&str]) {
    let grammar = generic();
    for expected in all {
        check_as_it_is(&grammar, expected);
        check_as_it_is(&grammar, &expected.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn closers_name_their_openers() {
    check(&[
        "«function! F()\n  «for x in y\n    «if x\n      a\n    ¦else\n      b\n    endif»\n  endfor»\nendfunc»",
        "«if(A)\n  «foreach(x y)\n    f(x)\n  endforeach»()\n¦else()\n  g()\nendif»()",
        "«#ifdef A\n«# if B\nint a;\n¦# else\nif (b) c();\n# endif»\n#endif»",
        "«frob x\n  y\nendfrob»",
        "«IF a THEN\n  FOR i IN 1..2 «LOOP\n    EXIT WHEN b;\n  END LOOP»;\n¦ELSIF c THEN\n  d;\nEND IF»;",
        "«PERFORM X\n  «IF A\n    B\n  END-IF»\nEND-PERFORM»",
    ]);
}

#[test]
fn shell_blocks_are_paired() {
    check(&[
        "«for f in a b; do\n  «if x; then\n    echo done if\n  ¦else\n    done=1\n  fi»\ndone» < file",
        "«while a; do «if b; then c; fi»; done»",
        "«case $x in\n  ¦a*) b ;;\n  ¦*)\n    c\n    ;;\nesac»",
    ]);
}

#[test]
fn a_bare_end_closes_what_the_language_opens() {
    check(&[
        "«def f\n  # do it if you can\n  return 'the end of it' if a.class\n  x = «if b\n    \
         c.each «do |d| e end»\n  end»\n  \
         «while g do\n    next unless h?\n  end»\n¦rescue\n  :end\nend»",
        "«function f(x)\n  @inbounds «for i in x[2:end]\n    y = [j for j in i if j]\n  end»\n  «let a\n    \
         b\n  end»\nend»",
        "defmodule M «do\n  def f(x), do: x\n  def g(x) «do\n    map(x, «fn y -> y end»)\n  end»\nend»",
        "«switch $x\n  ¦case a\n    «if b\n      c\n    ¦else if d\n      e\n    end»\nend»",
        "«procedure p;\nvar x: integer;\n¦begin\n  if a then b;\n  while c do «begin\n    \
         «repeat d; until» e;\n  end»;\nend»;",
        "«procedure P is\n¦begin\n  «declare\n    X : T;\n  ¦begin\n    P;\n  end»;\nend» P;",
        "«module m;\n  always @(a) «begin\n    if (b) «begin\n      c <= 1;\n    end» else «begin\n      \
         d <= 1;\n    end»\n  \
         end»\nendmodule»",
    ]);
}

#[test]
fn a_condition_with_its_statement_on_one_line_opens_nothing() {
    check(&[
        "«if (a) then\n  if (b) c = 1\n  «do i = 1, 2\n    d = 1\n  end do»\n¦else if (e) then\n  f = 1\nend if»",
        "Public «Sub F()\n  «For i = 1 To 2\n    «If a Then\n      If b Then Exit Sub\n    End If»\n  \
         Next» i\nEnd Sub»",
    ]);
}

#[test]
fn indentation_tells_an_unknown_opener_but_may_be_wrong() {
    let grammar = generic();
    check_as_it_is(&grammar, "«frob a\n  «twiddle b\n    c\n  end»\nend»");
    check_as_it_is(&grammar, "«if a\n  «if b\nc\nend»\nend»");
}

#[test]
fn comparisons_are_no_brackets_around_keywords() {
    check(&["«if a < b\n  c\n¦else\n  «if d > e\n    f\n  end»\nend»"]);
}

#[test]
fn variables_and_prose_make_no_blocks() {
    check(&[
        "for (p = begin; p < end; p++) {\n  if (p) f(begin, end);\n  end = v.end();\n  endpoint = point;\n}",
        "If you begin at the end of a line, do read on\nuntil the end of the next one.",
        "Terms\n  You may do so.\nEND OF TERMS AND CONDITIONS",
    ]);
}

#[test]
fn a_body_is_a_list_of_statements_without_the_head() {
    let grammar = generic();
    for (text, body) in [
        ("if a; then b; c; fi", "b; c;"),
        ("while a\ndo\nb\nc\ndone", "b\nc"),
        ("def f(a)\nb\nc\nend", "b\nc"),
        ("IF a IS NULL\nAND b THEN\nc;\nd;\nEND IF;", "c;\nd;"),
        ("case a in b) c;; esac", "c;;"),
    ] {
        let tree = grammar.parse(text.as_bytes());
        let last = tree.children(nodes_of(&grammar, &tree, "branch").last().unwrap()).last().unwrap();
        assert_eq!(
            (tree.kind(last), tree.text_of(last), tree.children(last).count()),
            (Kind::List, body.as_bytes(), 2)
        );
    }
}

#[test]
fn any_row_of_keywords_keeps_all_its_tokens_and_nests_properly() {
    let pieces: Vec<&str> = "if then else end fi do done case esac begin procedure loop until repeat endif is of when \
                             fn select body x # ` - . : ; , = ( ) { } < > ' -> => é \n \n \n \n\t \n\t\t"
        .split(' ')
        .collect();
    let (grammar, mut rng) = (generic(), ChaCha8Rng::seed_from_u64(1));
    for _ in 0..20_000 {
        let few: Vec<&str> = pieces.sample(&mut rng, 8).copied().chain(["end", "\n"]).collect();
        let length = rng.random_range(1..24);
        let text: String = (0..length)
            .flat_map(|_| [*few.choose(&mut rng).unwrap(), *["", " ", " "].choose(&mut rng).unwrap()])
            .collect();
        let tree = grammar.parse(text.as_bytes());
        let leaves: Vec<u8> = tree.leaves().iter().flat_map(|&leaf| tree.text_of(leaf)).copied().collect();
        let solid = |text: &[u8]| text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>();
        assert_eq!(solid(&leaves), solid(text.as_bytes()), "{text:?}");
        for block in nodes_of(&grammar, &tree, "block") {
            assert!(matches!(tree.kind(tree.children(block).last().unwrap()), Kind::Token(_)), "{text:?}");
        }
        for group in nodes_of(&grammar, &tree, "group") {
            assert!(b")]}>".contains(tree.text_of(group).last().unwrap()), "{text:?}");
        }
    }
}

#[test]
fn deep_and_unbalanced_keywords_take_linear_time() {
    const MANY: usize = 50_000;
    let grammar = generic();
    for (before, after, blocks) in [
        ("if a\n", "end\n", MANY),
        ("begin ", "end ", MANY),
        ("if a\n", "endwhile\n", 0),
        ("procedure p;\n", "end;\n", 0),
        (" ", "if a then b end; ", MANY),
    ] {
        let tree = grammar.parse((before.repeat(MANY) + &after.repeat(MANY)).as_bytes());
        assert_eq!(nodes_of(&grammar, &tree, "block").count(), blocks, "{before}{after}");
    }
}
