use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::language_file::load;
use crate::{error_of, grammar, minimal, parsed};

fn g4(rules: &str) -> ddset_grammar::Grammar {
    grammar("Any.g4", &format!("grammar G;\n{rules}\nWS : [ \\n]+ -> skip ;"))
}

#[test]
fn left_recursion_follows_precedence_and_associativity() {
    let g = g4("e : <assoc=right> e '^' e | '-' e | e '*' e # Times | l=e op+='+' e | e '!' | N ; N : [0-9] ;");
    assert_eq!(parsed(&g, "1+2*3+4"), "e(e(e(1) + e(e(2) * e(3))) + e(4))");
    assert_eq!(parsed(&g, "-1^2^3"), "e(- e(e(1) ^ e(e(2) ^ e(3))))");
    assert_eq!(parsed(&g, "1*2!"), "e(e(e(1) * e(2)) !)");
}

#[test]
fn a_later_failure_asks_an_earlier_rule_for_another_end() {
    let g = g4("s : many 'a' 'b' EOF | lazy 'c' .*? EOF ; many : 'a'* ; lazy : ~'b'*? ;");
    assert_eq!(parsed(&g, "a a a b"), "s(many([a | a]) a b)");
    assert_eq!(parsed(&g, "a c c"), "s(lazy([a]) c [c])");
}

#[test]
fn an_ambiguous_grammar_is_rejected_in_polynomial_time() {
    let g = g4("s : x* 'b' EOF ; x : 'a' | 'a' 'a' | '(' x* ')' ;");
    assert!(g.parse_strict("input", "a ".repeat(300).as_bytes()).unwrap_err().to_string().contains("expected"));
}

#[test]
fn the_lexer_has_modes_commands_recursion_and_lazy_loops() {
    let g = grammar(
        "L.g4",
        r#"grammar G; options { caseInsensitive = true; } tokens { TEXT }
        s : (IF | ID | TEXT | NOTE)* EOF ;
        IF : 'if' ; ID : [a-z\p{Greek}]+ ; NOTE : '<' .*? '>' ;
        COMMENT : '(' (COMMENT | ~[()])* ')' -> channel(HIDDEN) ; WS : ' ' -> skip ;
        OPEN : '"' -> more, pushMode(IN) ;
        mode IN; CLOSE : '"' -> type(TEXT), popMode ; INSIDE : . -> more ;"#,
    );
    assert_eq!(parsed(&g, r#"If iffy λ (a (b)) "x (y" <a><b>"#), r#"s([If | iffy | λ | "x (y" | <a> | <b>])"#);
    assert_eq!(minimal(&g, "TEXT").as_deref(), Some("\"\""));
}

#[test]
fn a_lexer_predicate_forks_and_the_parser_picks() {
    let g =
        g4("@members { int x = '}'; } s : (N '..' N | F) {act();} {ok()}? EOF ; F : N '.' {isFloat()}? ; N : [0-9] ;");
    assert_eq!((parsed(&g, "1..2"), parsed(&g, "1.")), ("s(1 .. 2)".into(), "s(1.)".into()));
    assert_eq!(g.ignored().len(), 3);
}

#[test]
fn generated_tokens_lex_back_and_never_fuse() {
    let g = g4("s : 'a' ID ID '+' '+' ID '>' '>' EOF | '++' '++' '++' '++' '++' '++' ; ID : [a-b] [a-b]? ;");
    assert_eq!(minimal(&g, "ID").as_deref(), Some("b"));
    assert_eq!(minimal(&g, "s").as_deref(), Some("a b b+ +b>>"));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    assert!((0..200).all(|_| g.is_valid(g.random(g.start(), 10, &mut rng, &()).unwrap().as_bytes())));
}

#[test]
fn a_malformed_grammar_is_shown_with_its_line() {
    for (rules, place, cause) in [
        ("s : missing ;", "G.g4:2:5", "`missing` is not defined"),
        ("s : 'a'\nt : 'b' ;", "G.g4:3:3", "`;`"),
        ("s : t 'x' ; t : s | 'y' ;", "G.g4:2:1", "s → t → s"),
        ("s : A ; A : A 'a' ;", "G.g4:2:9", "calls itself"),
        ("s : A ; A : 'a' -> pushMode(X) ;", "G.g4:2:20", "no mode `X`"),
        ("s : A ; A : [\\p{Nope}] ;", "G.g4:2:13", "Unicode property"),
        ("import Gone; s : 'a' ;", "G.g4:2:8", "Gone.g4"),
    ] {
        let error = error_of("G.g4", &format!("grammar G;\n{rules}"));
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
    assert!(!error_of("G.g4", &format!("grammar G; s : {}'a'{} ;", "(".repeat(50_000), ")".repeat(50_000))).is_empty());
}

#[test]
fn parsing_resumes_after_an_error_in_the_head_of_a_list() {
    let rules = "grammar G; all : set? (';' set?)* EOF ; set : V '=' V ; V : [a-z] ; N : [0-9] ; S : ' ' -> skip ;";
    let tree = grammar("G.g4", rules).parse(b"a = 1; b = c; d = e; f = g");
    assert_eq!(tree.errors().iter().map(|error| &tree.text()[error.clone()]).collect::<Vec<_>>(), [b"1"]);
}

#[test]
fn without_eof_the_start_rule_is_the_first_unless_that_is_a_part_of_a_wider_one() {
    let start = |rules| {
        let grammar = g4(rules);
        grammar.name(grammar.start()).to_owned()
    };
    assert_eq!(start("literal : '1' ; unit : sum+ ; sum : literal '+' literal ;"), "unit");
    assert_eq!(start("block : '{' item* '}' ; item : block | 'x' ; unused : 'y' ;"), "block");
    assert_eq!(start("unit : 'x' ; wider : item+ ; item : 'y' ;"), "unit");
}

#[test]
fn a_predicate_after_the_right_operand_leaves_an_operator_as_it_is() {
    let g = g4("e : '!' e {p}? | <assoc=right> e '^' e {p}? | e '-' e {p}? {act();} {q}? | N ; N : [0-9] ;");
    assert_eq!(parsed(&g, "!1-2-3"), "e(e(e(! e(1)) - e(2)) - e(3))");
    assert_eq!(parsed(&g, "1^2^3-4"), "e(e(e(1) ^ e(e(2) ^ e(3))) - e(4))");
}

#[test]
fn any_element_may_have_options() {
    let g = g4("s : 'a'<> {}<p=3, a.b, c='x', d={f}> {p}?<fail={x}> B<Node> EOF ; B : 'b' {}<p=3> ;");
    assert_eq!(parsed(&g, "a b"), "s(a b)");
}

#[test]
fn a_token_type_may_be_a_number_or_the_end() {
    let g = g4("s : 'k' A G B J EOF ; A : 'a' ; fragment F : 'f' ; B : 'b' -> type(1) ; C : 'c' -> type(2) ;
        D : 'd'+ -> type(3) ; G : 'g' ; I : 'i' -> type(99) ; J : 'j' -> type(0) ; L : 'l' -> type(5) ;
        Z : 'z' -> type(EOF) ;");
    assert_eq!(parsed(&g, "b c d l j z what follows is not read"), "s(b c d l j)");
    assert!(!g.is_valid(b"k a g l i") && !g.is_valid(b"k a z g l j"));
}

#[test]
fn sets_have_the_unicode_properties_that_antlr_has() {
    for (property, member, other) in [
        ("Alnum", 'é', '_'),
        ("XDigit", 'Ｆ', 'g'),
        ("lowercase-letter", 'a', 'A'),
        ("Control", '\u{ad}', 'a'),
        ("InGreek", 'λ', 'a'),
        ("Blk=Latin_1_Sup", 'é', 'e'),
        ("Script=Zzzz", '\u{e000}', 'a'),
        ("Bidi_Class=R", 'א', 'a'),
        ("East_Asian_Width=Wide", '字', 'a'),
        ("ccc=230", '\u{301}', 'a'),
        ("tccc=230", 'é', 'e'),
        ("bpt=Open", '(', ')'),
        ("NFC_QC=M", '\u{301}', 'é'),
        ("EmojiRK", '#', '😀'),
        ("EmojiNRK", '😀', '#'),
        ("EmojiPresentation=TextDefault", '©', '😀'),
    ] {
        let g = g4(&format!("s : IN OUT EOF ; IN : [\\p{{{property}}}] ; OUT : [\\P{{{property}}}] ;"));
        assert!(g.is_valid(format!("{member}{other}").as_bytes()), "{property}");
    }
}

#[test]
fn unicode_line_and_paragraph_separators_are_line_breaks() {
    let g = load(&[
        ("l.yaml", "grammars: [G.g4]\npredicates: {broken: line-break, joined: no-line-break}"),
        ("G.g4", r"grammar G; s : 'a' ({broken}? 'b' | {joined}? 'c') EOF ; WS : [\p{White_Space}] -> skip ;"),
    ])
    .unwrap();
    for (gap, is_break) in [("\n", true), ("\u{2028}", true), (" \u{2029}", true), ("\u{2003}", false)] {
        assert_eq!(["b", "c"].map(|next| g.is_valid(format!("a{gap}{next}").as_bytes())), [is_break, !is_break]);
    }
}
