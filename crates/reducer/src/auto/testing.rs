//! A tiny language for unit tests, and `check`, which lists what a pass proposes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::LazyLock;

use bstr::ByteSlice;
use ddset_grammar::{Definition, Grammar};
use expect_test::Expect;
use indexmap::IndexSet;

use super::forms::Forms;
use super::memory::Memory;
use super::moves::Move;
use super::order::Measured;
use super::origins::Origins;
use super::pass_input::PassInput;
use super::passes::PASSES;
use super::view::View;
use crate::draft::Edit;
use crate::plan::Plan;

const TINY_SOURCE: &str = r#"grammar Tiny;
    program : (function | statement)* EOF ;
    function : type NAME '(' (parameter (',' parameter)*)? ')' (block | ';') ;
    parameter : type NAME ;
    type : 'const'? ('int' | 'double') ;
    block : '{' statement* '}' ;
    statement : block | type NAME ('=' value)? ';' | 'if' '(' value ')' statement | 'return' value ';' | value ';' ;
    value : '-' value | value '+' value | '(' value ')' | call | NUMBER | STRING | NAME ;
    call : NAME '(' (value (',' value)*)? ')' ;
    NUMBER : [0-9]+ | '0x' [0-9a-f]+ ;
    STRING : '"' ~["]* '"' ;
    NAME : [a-z]+ ;
    COMMENT : '/*' .*? '*/' -> channel(HIDDEN) ;
    SPACE : [ \n]+ -> skip ;"#;

const TAUGHT_SOURCE: &str = r#"
grammars: [Tiny.g4]
parameter: {value: value, type: type, to: "int z(<$type> <$name>) { <$value>; }"}
names:
  scopes: {block: [function, block]}
  roots: "'main'"
  occurrences:
    - {define: function > NAME, owner: function}
    - {define: parameter > NAME}
    - {define: statement > NAME, owner: statement, value: value, visible: after-name}
    - {use: NAME}
rewrites:
  - {rule: value, from: <NAME>(<$value>), to: (<$value>)}
  - {rule: value, from: -<$value1> + (<$value2>), to: <$value2> + -<$value1>}
"#;

/// For what only larger languages have: modules, type parameters, imports and numbered values.
const MODULAR_GRAMMAR: &str = r#"grammar Modular;
    program : item* EOF ;
    item : function | module | class | type NAME ';' | 'import' NAME ';' | 'export' NAME ';' | 'let' NUMBERED ';'
        | 'return'? value ';' ;
    class : ('template' generics)? 'class' NAME (':' type)? '{' item* '}' ;
    type : 'int' | NAME ('<' value '>')? ;
    module : 'module' NAME '{' item* '}' ;
    function : ('template' generics)? 'int' NAME generics? '(' (parameter (',' parameter)*)? ')' ('{' item* '}' | ';') ;
    generics : '<' NAME (',' NAME)* '>' ;
    parameter : 'int' NAME ;
    value : value '.' NAME ('<' value '>')? ('(' ')')? |  '-' value | value '+' value | '(' value ')' | NUMBER | NUMBERED
        | (NAME '::')* NAME ('<' value (',' value)* '>')? ('(' (value (',' value)*)? ')')? ;
    NUMBER : [0-9]+ ;
    NUMBERED : '%' [a-z0-9]+ ;
    NAME : [a-z]+ ;
    SPACE : [ \n]+ -> skip ;"#;

const MODULAR_SOURCE: &str = r#"
grammars: [Modular.g4]
punctuation: {qualifiers: ["::"]}
names:
  marks: "%"
  scopes: {function: function, class: class}
  occurrences:
    - {define: module > NAME, owner: module, module: true}
    - {define: class > NAME, owner: class}
    - {define: "class > item > function? > NAME", owner: item, visible: anywhere}
    - {define: function > NAME, owner: function, if-deleted: "0"}
    - {define: (generics | parameter) > NAME}
    - {define: "item > NAME:after('import')", owner: item, must-be-used: true}
    - {use: "item > NAME:after('export')", owner: item}
    - {define: item > NAME, owner: item}
    - {define: item > NUMBERED, owner: item, numbered: true}
    - {use: [NAME, NUMBERED]}
rewrites:
  - {rule: function, from: "int <$NAME>() { <item...> }", to: int <$NAME>();, early: true}
  - {rule: value, from: -(<$value1> + <$value2>), to: -(<$value1>) + -(<$value2>), grows: true}
"#;

pub(super) static MODULAR: LazyLock<Grammar> = LazyLock::new(|| {
    let file = |name: &str| (name == "Modular.g4").then_some(MODULAR_GRAMMAR);
    Grammar::new(Definition::from_language_file(MODULAR_SOURCE, &file).unwrap()).unwrap()
});
pub(super) static TINY: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(Definition::from_text("Tiny.g4", TINY_SOURCE)).unwrap());
/// The same, with a language file.
pub(super) static TAUGHT: LazyLock<Grammar> = LazyLock::new(|| {
    let definition = Definition::from_language_file(TAUGHT_SOURCE, &|name| (name == "Tiny.g4").then_some(TINY_SOURCE));
    Grammar::new(definition.unwrap()).unwrap()
});
pub(super) static GENERIC: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(Definition::generic()).unwrap());
static PLAN: LazyLock<Plan> = LazyLock::new(Plan::default);

/// Compares the texts that the pass of this name proposes, one to a line, with a snapshot. As in the scheduler, those
/// that have the wrong size or that break the grammar are left out.
#[track_caller]
pub(super) fn check(pass: &str, text: &str, expected: Expect) {
    check_in(&TINY, pass, text, expected);
}

#[track_caller]
pub(super) fn check_in(grammar: &'static Grammar, pass: &str, text: &str, expected: Expect) {
    let pass = PASSES.iter().find(|known| known.name == pass).expect("no pass has this name");
    let view = view_in(grammar, text);
    let original = Measured::new(text.as_bytes());
    let mut lines = IndexSet::new();
    for proposed in (pass.propose)(&PassInput { view: &view, memory: &Memory::default(), min_bytes: 0 }) {
        if let Some(new) = view.blank.with(proposed.edits).checked_text()
            && Measured::new(&new[..]).is_smaller_than(&original) != pass.tier.grows()
        {
            let line = if new.is_empty() { "(empty)".to_owned() } else { new.to_str_lossy().replace('\n', "\\n") };
            lines.insert(line + "\n");
        }
    }
    expected.assert_eq(&lines.into_iter().collect::<String>());
}

#[track_caller]
pub(super) fn view(text: &str) -> View<'static> {
    view_in(&TINY, text)
}

#[track_caller]
pub(super) fn view_in(grammar: &'static Grammar, text: &str) -> View<'static> {
    assert!(grammar.is_valid(text.as_bytes()), "{text:?} does not parse");
    View::new(&PLAN, Rc::new(Forms::new(grammar)), text.as_bytes(), Origins::new())
}

/// Where `part` first occurs.
pub(super) fn range_of(view: &View, part: &str) -> Range<usize> {
    let start = view.tree.text().find(part).expect("the text has no such part");
    start..start + part.len()
}

pub(super) fn deleting(view: &View, part: &str) -> Move {
    Move::new((), [Edit::delete(range_of(view, part))])
}
