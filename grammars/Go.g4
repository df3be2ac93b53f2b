// Go 1.26, with generics.
//
// Go ends a statement at a line break after a name, a literal, a closing bracket and a few keywords. So whatever may
// follow one of those inside a statement has {sameLine}? before it.
//
// There is no symbol table: what could be a type or a value, as in `new(T)` and `T(x)`, is read as a value.
//
// {rare}? marks what is parsed but not generated, mostly since it needs certain types or names. {fallback}? marks what
// no compiler of today accepts. The other predicates name the contexts in go.yaml, outside which a form is not
// generated.
grammar Go;

source_file : package_clause import_declaration* top_declaration* EOF ;

package_clause : 'package' identifier end ;

end : ';' | {rare}? {lineBreak}? ;

import_declaration
    : 'import' ({rare}? import_spec | '(' ({rare}? import_spec end)* ({rare}? import_spec)? ')') end ;

import_spec : (identifier {sameLine}? | '.')? import_path ;

// A path is read in two parts, since its last element is the name that it defines.
import_path : STRING | RAW_STRING | DIRECTORY {adjacent}? BASE_NAME ;

// ---- Declarations

top_declaration
    : function_declaration end
    | {rare}? method_declaration end
    | declaration end
    | {fallback}? unknown end
    ;

// The last specification of a group needs no end.
declaration
    : 'var' (variable_spec | '(' (variable_spec end)* variable_spec? ')')
    | 'type' (type_spec | '(' (type_spec end)* type_spec? ')')
    | 'const' (constant_spec | '(' (constant_spec end)* constant_spec? ')')
    ;

variable_spec
    : identifier_list {sameLine}? type ({rare}? {sameLine}? '=' expression_list)?
    | {rare}? identifier_list {sameLine}? '=' expression_list
    // For generation: the alternative above parses the same text.
    | identifier {sameLine}? '=' expression
    ;

constant_spec
    : {rare}? identifier_list ({sameLine}? type)? {sameLine}? '=' expression_list
    | {rare}? identifier_list
    | identifier {sameLine}? '=' number
    ;

// `type A [N * M]T` is an array.
type_spec : identifier {sameLine}? ({rare}? type_parameters {sameLine}?)?? '='? type ;

// A function without a body is written in assembly.
function_declaration
    : 'func' identifier {sameLine}? (type_parameters {sameLine}?)? signature {sameLine}? block
    | {rare}? 'func' identifier {sameLine}? signature
    ;

method_declaration
    : 'func' receiver {sameLine}? identifier {sameLine}? ({fallback}? type_parameters)? signature {sameLine}? block
    | 'func' receiver {sameLine}? identifier {sameLine}? signature
    ;

receiver : '(' (identifier {sameLine}?)? receiver_type {sameLine}? ','? ')' ;

receiver_type
    : '*'? identifier ({sameLine}? '[' identifier_list {sameLine}? ','? ']')?
    | '*'? '(' receiver_type {sameLine}? ')'
    ;

// A body with a result must end in a `return`.
signature : parameters ({mayHaveResult}? {sameLine}? result)? ;

result : parameters | type ;

// Either all parameters have names, or none has.
parameters
    : '(' ')'
    | '(' parameter ({sameLine}? ',' parameter)* {sameLine}? ','? ')'
    | '(' unnamed_parameter ({sameLine}? ',' unnamed_parameter)* {sameLine}? ','? ')'
    ;

parameter : identifier_list {sameLine}? ({rare}? '...')? type ;

unnamed_parameter : ({rare}? '...')? type ;

type_parameters : '[' type_parameter ({sameLine}? ',' type_parameter)* {sameLine}? ','? ']' ;

type_parameter : identifier_list {sameLine}? constraint ;

constraint : constraint_term ({rare}? {sameLine}? '|' constraint_term)* ;

constraint_term : ({rare}? '~')? type ;

identifier_list : identifier ({sameLine}? ',' identifier)* ;

// ---- Types

type
    : basic_type
    | {rare}? identifier ({sameLine}? '.' identifier)? ({sameLine}? type_arguments)?
    | '*' type
    | '[' (expression {sameLine}? | {rare}? '...')? ']' {sameLine}? type
    | {rare}? 'map' '[' type {sameLine}? ']' {sameLine}? type
    | 'func' signature
    | 'struct' '{' field* '}'
    | 'interface' '{' interface_element* '}'
    | 'chan' '<-'? type
    | '<-' 'chan' type
    | '(' type {sameLine}? ')'
    // For generation, since a key must be comparable.
    | 'map' '[' basic_type {sameLine}? ']' {sameLine}? type
    ;

// These are no keywords, and `identifier` takes them too.
basic_type
    : 'int' | 'bool' | 'string' | 'any' | 'byte' | 'rune' | 'error' | 'uint' | 'int8' | 'int64' | 'uint32' | 'float64'
    | 'complex128'
    ;

type_arguments : '[' type ({sameLine}? ',' type)* {sameLine}? ','? ']' ;

field
    : identifier_list {sameLine}? type ({sameLine}? string)? end
    | {rare}? embedded_field ({sameLine}? string)? end
    | {fallback}? unknown end
    ;

embedded_field : '*'? identifier ({sameLine}? '.' identifier)? ({sameLine}? type_arguments)? ;

interface_element
    : identifier {sameLine}? signature end
    | {rare}? constraint end
    | {fallback}? unknown end
    ;

// ---- Statements

block : '{' statement* '}' ;

statement
    : simple_statement end
    | if_statement end
    | 'return' ({rare}? {sameLine}? expression_list)? end
    | for_statement end
    | {rare}? declaration end
    | switch_statement end
    | {rare}? type_switch end
    | select_statement end
    | {inLoopOrSwitch}? ('break' | {inLoop}? 'continue') ({rare}? {sameLine}? identifier)? end
    | {rare}? ('defer' | 'go') expression end
    | block end
    | {rare}? 'goto' identifier end
    | {rare}? 'fallthrough' end
    // A label stands alone, so that it can be deleted alone.
    | {rare}? label
    | ';'
    // For generation: an alternative above parses the same text.
    | ('defer' | 'go') 'func' '(' ')' {sameLine}? block {sameLine}? '(' ')' end
    | {fallback}? unknown end
    ;

label : identifier {sameLine}? ':' ;

simple_statement
    : {rare}? short_declaration
    | assignment
    | {rare}? expression
    | expression {sameLine}? ('++' | '--')
    | expression {sameLine}? '<-' expression
    ;

short_declaration : identifier_list {sameLine}? ':=' expression_list ;

assignment : expression_list {sameLine}? assignment_operator expression_list ;

// In these headers `x {` could start a composite literal, but that reading is tried last.
if_statement
    : 'if' ((simple_statement {sameLine}?)? ';')?? expression {sameLine}? block
      ({sameLine}? 'else' (if_statement | block))?
    ;

for_statement : 'for' ((range_clause | expression) {sameLine}? | for_clause)? block ;

for_clause : (simple_statement {sameLine}?)? ';' (expression {sameLine}?)? ';' (simple_statement {sameLine}?)? ;

range_clause : {rare}? (identifier_list {sameLine}? ':=' | expression_list {sameLine}? '=')? 'range' expression ;

switch_statement
    : 'switch' ((simple_statement {sameLine}?)? ';')?? (expression {sameLine}?)? '{' switch_case* '}' ;

switch_case : ('case' expression_list {sameLine}? | {firstDefault}? 'default') ':' statement* ;

type_switch
    : 'switch' ((simple_statement {sameLine}?)? ';')?? (identifier {sameLine}? ':=')?
      expression {sameLine}? '.' '(' 'type' ')' {sameLine}? '{' type_case* '}'
    ;

type_case : ('case' type ({sameLine}? ',' type)* {sameLine}? | 'default') ':' statement* ;

select_statement : 'select' '{' select_case* '}' ;

select_case : ({rare}? 'case' simple_statement {sameLine}? | {firstDefault}? 'default') ':' statement* ;

// ---- Expressions

expression_list : expression ({rare}? {sameLine}? ',' expression)* ;

expression
    : identifier
    | number
    | {rare}? string
    | '(' expression {sameLine}? ')'
    | {rare}? function_literal
    | expression {sameLine}? arguments
    | expression {sameLine}? '.' identifier
    | expression {sameLine}? '[' expression {sameLine}? ']'
    | expression {rare}? {sameLine}? '[' (expression {sameLine}?)? ':' (expression {sameLine}?)?
      (':' expression {sameLine}?)? ']'
    | expression {rare}? {sameLine}? '.' '(' type {sameLine}? ')'
    | expression {rare}? {sameLine}? type_arguments
    | unary_operator expression
    | {rare}? type {sameLine}? literal_value
    | {rare}? type {sameLine}? '(' expression {sameLine}? ','? ')'
    | {rare}? type {sameLine}? '.' identifier
    | expression {sameLine}? multiplicative_operator expression
    | expression {sameLine}? additive_operator expression
    | expression {sameLine}? relational_operator expression
    | expression {sameLine}? '&&' expression
    | expression {sameLine}? '||' expression
    ;

function_literal : 'func' signature {sameLine}? block ;

arguments : '(' (argument ({sameLine}? ',' argument)* {sameLine}? ({rare}? '...')? ','?)? ')' ;

// `make` and `new` take a type.
argument : expression | {rare}? type ;

literal_value : '{' (element ({sameLine}? ',' element)* {sameLine}? ','?)? '}' ;

element : (key {sameLine}? ':')?? (expression | literal_value) ;

key : expression | literal_value ;

unary_operator : '-' | '+' | '^' | '!' | {rare}? ('&' | '*' | '<-') ;

multiplicative_operator : '*' | '/' | '%' | '<<' | '>>' | '&' | '&^' ;

additive_operator : '+' | '-' | '|' | '^' ;

relational_operator : '==' | '!=' | '<' | '<=' | '>' | '>=' ;

assignment_operator : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '<<=' | '>>=' | '&=' | '|=' | '^=' | '&^=' ;

identifier
    : IDENTIFIER
    | {rare}? (
        'int' | 'bool' | 'string' | 'any' | 'byte' | 'rune' | 'error' | 'uint' | 'int8' | 'int64' | 'uint32' | 'float64'
        | 'complex128' | UNICODE_IDENTIFIER
      )
    ;

number : INTEGER | {rare}? (OTHER_NUMBER | RUNE) ;

string : STRING | RAW_STRING | {rare}? STRING_WITH_SLASH ;

// ---- What is not understood: the rest of a line, with any brackets that it opens

unknown
    : (group | ~('(' | ')' | '[' | ']' | '{' | '}' | ';' | 'case' | 'default' | BASE_NAME))
      ({sameLine}? (group | ~('(' | ')' | '[' | ']' | '{' | '}' | ';' | BASE_NAME)))*
    ;

group : '(' balanced* ')' | '[' balanced* ']' | '{' balanced* '}' ;

balanced : group | ~('(' | ')' | '[' | ']' | '{' | '}' | BASE_NAME) ;

// ---- Tokens

IDENTIFIER : [a-zA-Z_] [a-zA-Z_0-9]* ;

UNICODE_IDENTIFIER : [\p{L}_] [\p{L}\p{Nd}_]* ;

INTEGER : '0' | [1-9] [0-9]* ;

OTHER_NUMBER
    : (DIGITS ('.' DIGITS?)? | '.' DIGITS) ([eE] [+-]? DIGITS)? 'i'?
    | '0' [xX] [0-9a-fA-F_]+ 'i'?
    | '0' [xX] [0-9a-fA-F_]* ('.' [0-9a-fA-F_]*)? [pP] [+-]? DIGITS 'i'?
    | '0' ([bB] [01_]+ | [oO] [0-7_]+) 'i'?
    ;

RUNE : '\'' (~['\\\n] | ESCAPE | '\\\'') '\'' ;

STRING : '"' STRING_CHARACTER* '"' ;

RAW_STRING : '`' ~'`'* '`' ;

// With a predicate, a token gives way to a shorter one where the parser cannot use it. So in an import "net/http" is a
// DIRECTORY and a BASE_NAME, and `case"a"` has no BASE_NAME.
STRING_WITH_SLASH : {rare}? '"' STRING_CHARACTER* ('/' STRING_CHARACTER*)+ '"' ;

DIRECTORY : '"' (PATH_CHARACTER* '/')+ ;

BASE_NAME : {rare}? PATH_CHARACTER+ '"' ;

WHITE_SPACE : [ \t\r\n\uFEFF]+ -> skip ;

COMMENT : ('//' ~'\n'* | '/*' (~'*' | '*'+ ~[*/])* '*'+ '/') -> skip ;

fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment STRING_CHARACTER : ~["/\\\n] | ESCAPE | '\\"' ;
fragment PATH_CHARACTER : [a-zA-Z0-9_.~\-] ;
fragment ESCAPE
    : '\\' ([abfnrtv\\] | [0-3] [0-7] [0-7] | 'x' HEX HEX | ('u' | 'U' HEX HEX HEX HEX) HEX HEX HEX HEX) ;
fragment HEX : [0-9a-fA-F] ;
