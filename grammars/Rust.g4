// Rust of the editions 2015 to 2024, with the syntax of nightly features.
//
// Macros are not expanded. Their arguments and bodies are read as expressions, types, patterns or statements where they
// are such, and else as token trees.
//
// {rare}? marks what is parsed but not generated: unstable and obsolete forms, and those that need certain types or
// names. A plain alternative after a rare one that parses the same text is there for generation. {fallback}? marks what
// is not understood. The other predicates name the contexts in rust.yaml.
grammar Rust;

source_file : ({rare}? inner_attribute)* (item | {fallback}? unknown_item)* EOF ;

// ---- Items

// One rule serves modules, traits, implementations and blocks, so that an item can move between them.
item
    : ({rare}? attribute)* ({atTop}? visibility)? ({rare}? ('default' | 'final'))? (
        function
        | constant
        | {freeItem}? (structure | enumeration | trait | type_alias | module)
        | {rare}? (implementation | import_declaration | extern_crate | extern_block | macro_definition | delegation)
        | {rare}? (macro_invocation ';' | path '!' macro_body | repetition | 'const' block)
      )
    ;

item_list : '{' ({rare}? inner_attribute)* (item | {fallback}? unknown_item)* '}' ;

visibility : 'pub' ({rare}? restriction)? | {rare}? METAVARIABLE ;

restriction : '(' ('crate' | 'super' | 'self' | 'in' path) ')' ;

module : ({rare}? 'unsafe')? 'mod' identifier (item_list | {rare}? ';') ;

extern_crate : 'extern' 'crate' identifier alias? ';' ;

extern_block : 'unsafe'? abi item_list ;

abi : 'extern' (string | METAVARIABLE)? ;

import_declaration : 'use' import_tree ';' ;

import_tree : '::'? qualifier* (identifier alias? | '*' | '{' (import_tree (',' import_tree)* ','?)? '}' | repetition) ;

alias : 'as' (identifier | '_') ;

delegation : 'reuse' (qualified_type '::')? import_tree (block | ';') ;

function
    : ({rare}? function_modifier)* 'fn' identifier generic_parameters? parameters ({rare}? result)?
      ({rare}? where_clause)? function_body
    ;

function_body : block | {rare}? ';' ;

function_modifier : 'const' | 'async' | 'unsafe' | 'safe' | 'gen' | abi ;

parameters : '(' (parameter (',' parameter)* ','?)? ')' ;

// A parameter of a trait's method needs no name in the edition 2015.
parameter
    : ({rare}? attribute)* (
        {rare}? ('&' lifetime? ('pin' 'const' | 'pin'? 'mut')? | 'mut')? 'self' (':' type)?
        | pattern ':' (type | {rare}? '...')
        | {rare}? (type | '...')
      )
    ;

result : '->' type ;

constant
    : {rare}? ('unsafe' | 'safe' | 'type')? ('const' | 'static' 'mut'?) (identifier | '_') generic_parameters? ':' type
      ('=' expression)? where_clause? ';'
    | ('const' | {freeItem}? 'static') identifier ':' 'usize' '=' expression ';'
    ;

type_alias
    : {rare}? 'type' identifier generic_parameters? (':' bounds?)? where_clause? ('=' type where_clause?)? ';'
    | 'type' identifier '=' type ';'
    ;

structure
    : ('struct' | {rare}? 'union') identifier ({rare}? generic_parameters)? (
        ({rare}? where_clause)? fields
        | tuple_fields? ({rare}? where_clause)? ';'
      )
    ;

fields : '{' (field (',' field)* ','?)? '}' ;

field : ({rare}? attribute)* ({rare}? visibility)? ({rare}? 'unsafe')? identifier ':' type ({rare}? '=' expression)? ;

tuple_fields : '(' (tuple_field (',' tuple_field)* ','?)? ')' ;

tuple_field : ({rare}? attribute)* ({rare}? visibility)? type ;

enumeration
    : 'enum' identifier ({rare}? generic_parameters)? ({rare}? where_clause)? '{' (variant (',' variant)* ','?)? '}' ;

variant : ({rare}? attribute)* ({rare}? visibility)? identifier (fields | tuple_fields)? ({rare}? '=' expression)? ;

trait
    : ({rare}? trait_modifier)* 'trait' identifier ({rare}? generic_parameters)? (':' bounds?)? ({rare}? where_clause)?
      (item_list | {rare}? '=' bounds? where_clause? ';')
    ;

trait_modifier : 'unsafe' | 'auto' | 'const' | 'impl' restriction ;

implementation
    : 'const'? 'unsafe'? 'impl' generic_parameters? 'const'? implemented_trait? type where_clause? item_list ;

implemented_trait : '!'? type_path 'for' ;

// ---- Attributes

attribute : '#' '[' (attribute_item | token_tree+) ']' ;

inner_attribute : '#' '!' '[' (attribute_item | token_tree+) ']' ;

attribute_item : path (macro_arguments | '=' expression)? | 'unsafe' '(' attribute_item ')' ;

// ---- Generics

generic_parameters : '<' (generic_parameter (',' generic_parameter)* ','?)? '>' ;

generic_parameter
    : ({rare}? attribute)* (
        identifier (':' bounds?)? ({rare}? '=' type)?
        | {rare}? lifetime (':' bounds?)?
        | {rare}? 'const' identifier ':' type ('=' generic_argument)?
      )
    ;

where_clause : 'where' (where_predicate (',' where_predicate)* ','?)? ;

where_predicate : ({rare}? attribute)* (({rare}? binder)? type | {rare}? lifetime) ':' bounds? ;

binder : 'for' generic_parameters ;

bounds : bound ('+' bound)* ({rare}? '+')? ;

bound
    : ({rare}? binder)? ({rare}? bound_modifier)* type_path
    | lifetime
    | {rare}? ('use' generic_arguments | '(' bound ')' | repetition)
    ;

bound_modifier : '?' | '!' | 'async' | '~'? 'const' | '[' 'const' ']' ;

generic_arguments : '<' (generic_argument (',' generic_argument)* ','?)? '>' ;

generic_argument
    : type
    | {rare}? (lifetime | constraint | '-'? literal | 'const'? block)
    ;

constraint : identifier (generic_arguments | '(' '..' ')')? ('=' generic_argument | ':' bounds?) ;

// ---- Types

type
    : {inItem}? type_path
    | ('u8' | 'i32' | 'usize' | 'f64' | 'bool' | 'char')
    | {rare}? '&' lifetime? ('pin' 'const' | 'pin'? 'mut')? type
    | '&' lifetime 'mut'? type
    | '(' (type (',' type)* ','?)? ')'
    | '[' type ';' expression ']'
    | '*' ('const' | 'mut') type
    | ({rare}? binder)? 'unsafe'? ({rare}? abi)? 'fn' '(' (pointer_parameter (',' pointer_parameter)* ','?)? ')' result?
    | {rare}? (
        '[' type ']'
        | ('dyn' '*'? | 'impl') bounds
        | '_'
        | '!'
        | macro_invocation
        | '&&' lifetime? 'mut'? type
        | 'unsafe' generic_parameters type
        | repetition
        // Trait objects without `dyn`.
        | bound ('+' bound)+
        | binder type_path
      )
    ;

pointer_parameter : ({rare}? attribute)* ((identifier | '_') ':')? (type | {rare}? '...') ;

type_path
    : ({rare}? (qualified_type '::' | '::'))? ({rare}? qualifier)* identifier ({rare}? type_arguments)?
    | {rare}? '::'? qualifier* identifier type_arguments ('::' identifier type_arguments?)+
    ;

type_arguments : '::'? (generic_arguments | '(' (type (',' type)* ','? | '..')? ')' result?) ;

// ---- Paths

path : ({rare}? (qualified_type '::' | '::'))? ({rare}? qualifier)* identifier ({rare}? '::' generic_arguments)? ;

qualifier : identifier ('::' generic_arguments)? '::' ;

qualified_type : '<' type ('as' type_path)? '>' ;

// ---- Patterns

pattern
    : {rare}? path '(' (pattern (',' pattern)* ','?)? ')'
    | ({rare}? 'mut'? 'ref' ('pin' 'const'?)?)? 'mut'? identifier ({rare}? '@' pattern)?
    | '_'
    | {rare}? path ('{' (field_pattern (',' field_pattern)* ','?)? '}')?
    | {rare}? '-'? literal
    | {rare}? '(' (pattern (',' pattern)* ','?)? ')'
    | {rare}? '[' (pattern (',' pattern)* ','?)? ']'
    | {rare}? (range_end range_operator range_end? | range_operator range_end | '..')
    | {rare}? (macro_invocation | '!' | 'const' block | '(' pattern guard ')' | repetition)
    | {rare}? (('&' | '&&') ('pin' 'const' | 'pin'? 'mut')? | 'box' | '|') pattern
    | pattern {rare}? '|' pattern
    ;

field_pattern : attribute* ((identifier | INTEGER) ':' pattern | 'box'? 'mut'? 'ref'? 'mut'? identifier | '..') ;

range_end : '-'? literal | path ;

// ---- Statements

block : '{' ({rare}? inner_attribute)* (statement | {fallback}? unknown_statement)* ({rare}? expression)? '}' ;

statement
    : let_statement
    | ({rare}? attribute)* block_expression ';'?
    | expression ';'
    | item
    | ';'
    ;

let_statement
    : {rare}? attribute* 'super'? 'let' pattern (':' type)? ('=' expression ('else' block)?)? ';'
    | 'let' pattern ('=' expression | ':' type) ';'
    ;

// ---- Expressions

// A path comes before a struct literal, so that the braces of `if a {}` are its block.
expression
    : path
    | literal
    | {rare}? macro_invocation
    | block_expression
    | {rare}? path '{' (field_value (',' field_value)* ','?)? '}'
    | '(' expression ')'
    | '(' (expression (',' expression)* ','?)? ')'
    | '[' expression (',' expression)* ','? ']'
    | {rare}? '[' ']'
    | '[' expression ';' expression ']'
    | {inFunction}? 'return' ({rare}? expression)?
    | {inLoop}? ('break' ({rare}? lifetime)? ({rare}? expression)? | 'continue' ({rare}? lifetime)?)
    | closure
    | {rare}? (range_operator expression? | '_' | repetition)
    | {rare}? (('yield' | 'become' | 'do' 'yeet') expression? | 'builtin' '#' identifier macro_arguments)
    | expression {rare}? '.' identifier ('::' generic_arguments)? arguments
    | expression {rare}? '.' (identifier | INTEGER | FLOAT | 'await' | 'use' | 'yield' | 'match' match_arms)
    | expression {rare}? arguments
    | expression {rare}? '[' expression ']'
    | expression {rare}? '?'
    | unary_operator expression
    | {rare}? attribute expression
    | expression {rare}? 'as' type
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression comparison_operator expression
    | {rare}? 'let' pattern '=' expression
    | expression '&&' expression
    | expression '||' expression
    | expression {rare}? range_operator expression?
    | <assoc=right> expression {rare}? assignment_operator expression
    ;

// These end a statement without a semicolon.
block_expression
    : block
    | if_expression
    | {rare}? 'match' expression match_arms
    | ({rare}? label)? ('loop' | 'while' expression) block
    | {rare}? label? 'for' 'await'? pattern 'in' expression block
    | ('unsafe' | {rare}? ('const' | label | 'try' ('bikeshed' type)?)) block
    | {rare}? ('async' 'gen'? | 'gen') ('move' | 'use')? block
    ;

label : lifetime ':' ;

if_expression : 'if' expression block ('else' (block | if_expression))? ;

match_arms : '{' ({rare}? inner_attribute)* match_arm* '}' ;

// Only the last arm and those with a block need no comma. A never pattern needs no body.
match_arm
    : ({rare}? attribute)* pattern ({rare}? guard)? (
        '=>' ({rare}? block_expression ','? | expression ',' | {rare}? expression {lineBreak}?)
        | {rare}? (',' | {lineBreak}?)
      )
    | {rare}? repetition
    ;

guard : 'if' expression ;

closure
    : ({rare}? closure_modifier)* 'move'? ('||' | '|' (closure_parameter (',' closure_parameter)* ','?)? '|')
      (expression | {rare}? result block)
    ;

closure_modifier : binder | 'const' | 'static' | 'async' | 'gen' | 'use' ;

closure_parameter : {rare}? attribute* pattern (':' type)? | pattern ':' type ;

field_value : attribute* ((identifier | INTEGER) ':' expression | identifier | '..' expression? | repetition) ;

arguments : '(' (expression (',' expression)* ','?)? ')' ;

unary_operator
    : '!' | '&' 'mut'?
    | {rare}? ('-' | '*' | '&&' 'mut'? | ('&' | '&&') ('raw' | 'pin') ('const' | 'mut'))
    ;

multiplicative_operator : '*' | '/' | '%' ;

additive_operator : '+' | '-' ;

// `<` and `>` are lexed singly, since they are also brackets.
shift_operator : '<' {adjacent}? '<' | '>' {adjacent}? '>' ;

comparison_operator : '==' | '!=' | '<=' | '>' {adjacent}? '=' | '<' | '>' ;

range_operator : '..' | '..=' | '...' ;

assignment_operator
    : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '^=' | '|=' | '<<=' | '>' {adjacent}? '>' {adjacent}? '=' ;

// ---- Macros

macro_invocation : path '!' macro_arguments ;

macro_arguments : '(' macro_input? ')' | '[' macro_input? ']' | macro_body ;

macro_body : '{' macro_input? '}' ;

macro_input
    : macro_argument (',' macro_argument)* ','?
    | statement+ expression?
    | token_tree+
    ;

macro_argument : expression | type | pattern guard? ;

token_tree : identifier | lifetime | repetition | macro_arguments | ~('(' | ')' | '[' | ']' | '{' | '}') ;

macro_definition
    : 'macro_rules' '!' identifier ('{' macro_rules? '}' | '(' macro_rules? ')' ';' | '[' macro_rules? ']' ';')
    | 'macro' identifier ('{' macro_rules? '}' | macro_rule)
    ;

macro_rules : macro_rule ((';' | ',') macro_rule)* (';' | ',')? ;

// Rules for attributes and derives start with `attr(...)` or `derive()`.
macro_rule : ('unsafe'? identifier matchers)? matchers '=>'? macro_arguments ;

matchers : '(' matcher* ')' | '[' matcher* ']' | '{' matcher* '}' ;

matcher
    : METAVARIABLE ':' IDENTIFIER
    | '$' matchers repetition_operator
    | matchers
    | ~('(' | ')' | '[' | ']' | '{' | '}')
    ;

repetition : '$' macro_arguments repetition_operator ;

repetition_operator : (',' | ';' | '+' | '|' | '||' | '&&' | '::' | '.' | 'else')? ('*' | '+' | '?') ;

// ---- What is not understood

unknown_item : attribute* unknown_start unknown_part* (';' | macro_body) ;

unknown_statement : attribute* unknown_start (unknown_part | macro_body)* ';' ;

unknown_start
    : identifier | 'pub' | 'fn' | 'struct' | 'enum' | 'trait' | 'impl' | 'type' | 'const' | 'static' | 'mod' | 'use'
    | 'extern' | 'unsafe' | 'async' | 'macro' | 'let' | 'do' | 'box' | 'return'
    ;

unknown_part : identifier | '(' macro_input? ')' | '[' macro_input? ']' | ~(';' | '(' | ')' | '[' | ']' | '{' | '}') ;

// ---- Words

// The weak keywords are names too, as are the types that are spelled out above.
identifier
    : IDENTIFIER
    | {rare}? (
        'self' | 'super' | 'crate' | METAVARIABLE | OTHER_IDENTIFIER | 'default' | 'union' | 'auto' | 'raw' | 'pin'
        | 'safe' | 'gen' | 'try' | 'macro_rules' | 'builtin' | 'reuse' | 'yeet' | 'bikeshed'
        | 'u8' | 'i32' | 'usize' | 'f64' | 'bool' | 'char'
      )
    ;

lifetime : '\'static' | {rare}? LIFETIME ;

// The dot of `1.` is a token of its own, since `1.max(2)` is a call.
literal
    : INTEGER | 'true' | 'false'
    | {rare}? (string | CHARACTER | FLOAT | OTHER_NUMBER | (INTEGER | OTHER_NUMBER) {adjacent}? '.')
    ;

string : STRING | RAW_STRING ;

// ---- Tokens

INTEGER : [0-9]+ ;

FLOAT : [0-9] [0-9_]* ('.' [0-9] [0-9_]* EXPONENT? | EXPONENT) SUFFIX? ;

// Other radixes, separators between digits, and suffixes.
OTHER_NUMBER : [0-9] [0-9a-zA-Z_]* ;

CHARACTER : 'b'? '\'' (~['\\\r\n] | '\\' (~[\r\n] | 'x' HEX HEX | 'u{' (HEX | '_')+ '}')) '\'' ;

STRING : [bc]? '"' (~["\\] | '\\' .)* '"' ;

RAW_STRING : [bc]? 'r' RAW_TEXT ;

IDENTIFIER : [a-zA-Z] [a-zA-Z0-9_]* ;

OTHER_IDENTIFIER : 'r#'? WORD ;

LIFETIME : '\'' 'r#'? WORD ;

METAVARIABLE : '$' 'r#'? WORD ;

WHITE_SPACE : [ \t\r\n\f\u000B\u0085\u200E\u200F\u2028\u2029]+ -> skip ;

COMMENT : ('//' ~[\n]* | BLOCK_COMMENT) -> skip ;

SHEBANG : '#!' ' '? '/' ~[/*\n] ~[\n]* -> skip ;

FRONTMATTER : '---' FENCED '---' -> skip ;

fragment BLOCK_COMMENT : '/*' (BLOCK_COMMENT | .)*? '*/' ;
fragment FENCED : [ \ta-z]* '\r'? '\n' (.*? '\n')?? | '-' FENCED '-' ;
fragment RAW_TEXT : '"' .*? '"' | '#' RAW_TEXT '#' ;
fragment WORD : [\p{XID_Start}_] [\p{XID_Continue}]* ;
fragment SUFFIX : [a-zA-Z] [a-zA-Z0-9_]* ;
fragment EXPONENT : [eE] [+-]? [0-9_]+ ;
fragment HEX : [0-9a-fA-F] ;
