// C23 with GNU extensions, K&R definitions and implicit int.
//
// There is no symbol table: where a name could be a type or a value, the order of the alternatives
// gives the likely reading. Preprocessor lines are skipped, since they can stand anywhere.
//
// {rare}? marks what is parsed but not generated: macros, obsolete forms, and those that need certain types, constants
// or names. The other predicates name the contexts in c.yaml, outside which a form is not generated.
grammar C;

translation_unit : external_declaration* EOF ;

external_declaration
    : declaration
    | function_definition
    | {rare}? ';'
    | {rare}? asm_statement
    | {rare}? unusual_declaration
    | {rare}? init_declarator (',' init_declarator)* ';'
    | {rare}? 'extern' string '{' external_declaration* '}'
    | {rare}? macro
    ;

function_definition
    : specifiers declarator parameters block
    | {rare}? specifiers? declarator parameters declaration* block
    // The parameters are not last in `int (*f(void))[2] {}`.
    | {rare}? specifiers (declarator | grouped_declarator) attribute* block
    | {rare}? modifier* macro specifiers macro? declarator block
    | {rare}? specifiers macro declarator block
    ;

// ---- Declarations

declaration
    : specifiers init_declarator (',' init_declarator)* ';'
    | modifier* (struct_specifier | enum_specifier) modifier* ';'
    | {rare}? static_assertion
    | {newest}? attribute+ ';'
    ;

// These look like expressions or hold macros, so they are tried last.
unusual_declaration
    : (modifier* macro)? specifiers (unusual_declarator (',' unusual_declarator)*)? ';' ;

unusual_declarator
    : macro? (declarator | grouped_declarator) (attribute | asm_label | macro)* ('=' initializer)? ;

init_declarator : declarator ({rare}? asm_label)? attribute* ('=' initializer)? ;

static_assertion : '__extension__'? ('_Static_assert' | {newest}? 'static_assert') '(' expression (',' string)? ')' ';' ;

// A name is a type only where there is no other type. It may be a macro, as in `LIST_OF(item) *p`.
specifiers
    : modifier* (
        basic_type ({rare}? (basic_type | modifier))*
        | {rare}? identifier ('(' type_name ')')?? modifier*
        | (struct_specifier | enum_specifier | {rare}? typeof_specifier) ({rare}? modifier)*
      )
    | {rare}? modifier+
    ;

modifier : qualifier | {firstStorage}? storage_class | {rare}? attribute | {rare}? alignment | {rare}? '__extension__' ;

storage_class
    : 'static' | 'extern' | 'typedef' | 'register' | 'auto' | 'inline'
    | {rare}? ('_Thread_local' | '__thread' | '__inline' | '__inline__' | '_Noreturn')
    | {newest}? ('thread_local' | 'constexpr')
    ;

// _Complex is here to combine with _Float32 and its kin, which are names since headers may define them.
qualifier
    : 'const' | 'volatile'
    | {rare}? (
        'restrict' | '__restrict' | '__restrict__' | '__const' | '__const__' | '__volatile' | '__volatile__'
        | '_Atomic' | '__seg_fs' | '__seg_gs' | '_Complex' | '__complex' | '__complex__'
      )
    ;

basic_type
    : 'int' | 'char' | 'short' | 'long' | 'unsigned' | 'signed' | 'float' | 'double' | '_Bool'
    | {rare}? ('void' | '__signed' | '__signed__' | '__int128' | '__auto_type')
    | {newest}? '_BitInt' '(' expression ')'
    ;

typeof_specifier
    : ('typeof' | '__typeof' | '__typeof__' | {newest}? ('typeof_unqual' | '__typeof_unqual' | '__typeof_unqual__'))
      '(' (expression_list | type_name) ')'
    | '_Atomic' '(' type_name ')'
    ;

alignment : ('_Alignas' | {newest}? 'alignas') '(' (expression | type_name) ')' ;

struct_specifier
    : ('struct' | 'union') attribute* (identifier? '{' member* '}' | {rare}? identifier) ;

member
    : specifiers member_declarator (',' member_declarator)* ';'
    | {rare}? specifiers? ';'
    | {rare}? static_assertion
    | {rare}? unusual_declaration
    | {rare}? macro
    ;

member_declarator
    : declarator ({rare}? ':' expression)? ({rare}? attribute)*
    | {rare}? ':' expression attribute*
    ;

enum_specifier
    : 'enum' attribute* (
        identifier? ({newest}? ':' specifiers)? '{' enumerator (',' enumerator)* ','? '}'
        | {rare}? identifier ({newest}? ':' specifiers)??
      )
    ;

enumerator : identifier attribute* ('=' expression)? | {rare}? macro ;

// ---- Declarators

// A bare `(x)` is left to unusual_declarator, so that `f(x);` is a call.
declarator
    : pointer* identifier ({mayVary}? suffix | {newest}? standard_attribute)*
    | {rare}? pointer* grouped_declarator suffix+
    | {rare}? pointer+ grouped_declarator
    ;

grouped_declarator : '(' attribute* (declarator | grouped_declarator) ')' ;

abstract_declarator
    : pointer+ ({rare}? suffix)*
    | {rare}? pointer* '(' attribute* abstract_declarator ')' suffix*
    | {rare}? suffix+
    ;

pointer : '*' (qualifier | {rare}? attribute)* ;

suffix : '[' ({rare}? (qualifier | 'static'))* (expression | {rare}? '*')? ']' | {firstSuffix}? parameters ;

// The names of a K&R definition are read as types.
parameters : '(' (parameter (',' parameter)* (',' '...')? | {newest}? '...')? ')' ;

parameter
    : specifiers declarator ({rare}? attribute)*
    | {rare}? specifiers (abstract_declarator | grouped_declarator)? attribute*
    | {rare}? specifiers declarator macro
    | {rare}? identifier specifiers (declarator | abstract_declarator)
    ;

type_name : specifiers abstract_declarator? ;

initializer : expression | initializer_list ;

initializer_list : '{' (element (',' element)* ','?)? '}' ;

element
    : expression
    | initializer_list
    | {rare}? (designator+ '='? | identifier ':') initializer
    ;

designator : '.' identifier | '[' expression ('...' expression)? ']' ;

// ---- Attributes, assembly and macros

attribute
    : ('__attribute__' | '__attribute') '(' '(' attribute_item? (',' attribute_item?)* ')' ')'
    | {rare}? standard_attribute
    ;

standard_attribute : '[' '[' attribute_item? (',' attribute_item?)* ']' ']' ;

attribute_item : ({rare}? identifier ':' ':')? (identifier | qualifier | {newest}? '_Noreturn')
    (arguments | {newest}? '(' macro_argument* ')')? ;

asm_label : ('asm' | '__asm' | '__asm__') '(' string ')' ;

asm_statement
    : ('asm' | '__asm' | '__asm__') (qualifier | storage_class | 'goto')* '(' string asm_section* ')' ';' ;

asm_section : ':' (asm_operand (',' asm_operand)*)? ;

asm_operand : ('[' identifier ']')? string ('(' expression_list ')')? | identifier ;

// An unexpanded macro in a place where no expression can stand.
macro : identifier ('(' macro_argument* ')')? ;

macro_argument : '(' macro_argument* ')' | ~('(' | ')') ;

// ---- Statements

block : '{' statement* '}' ;

statement
    : block
    | if_statement
    | for_statement
    | while_statement
    | do_statement
    | switch_statement
    | 'return' expression_list? ';'
    | {inLoopOrSwitch}? ('break' | {inLoop}? 'continue') ';'
    | {rare}? 'goto' (identifier | '*' expression_list) ';'
    | {rare}? asm_statement
    | {inBlock}? declaration
    | expression_list? ';'
    | {inBlock}? label statement?
    // The next two are for generation: the alternatives above parse the same text.
    | identifier assignment_operator expression ';'
    | '{' declaration statement '}'
    | {rare}? '__label__' identifier (',' identifier)* ';'
    | {rare}? unusual_declaration
    | {rare}? specifiers declarator parameters block
    | {rare}? identifier arguments statement?
    | {newest}? standard_attribute statement
    ;

if_statement : 'if' '(' expression_list ')' statement ('else' statement)? ;

for_statement : 'for' '(' (declaration | expression_list? ';') expression_list? ';' expression_list? ')' statement ;

while_statement : 'while' '(' expression_list ')' statement ;

do_statement : 'do' statement 'while' '(' expression_list ')' ';' ;

switch_statement : 'switch' '(' expression_list ')' statement ;

label : (identifier | {inSwitch}? 'case' expression ('...' expression)? | {inSwitch}? 'default') ':' ;

// ---- Expressions

expression_list : expression (',' expression)* ;

expression
    : identifier
    | number
    | character
    | string
    // `(t)(x)` is more likely a cast than a call, but `(a) - b` is more likely a subtraction.
    | {rare}? '(' type_name ')' '(' expression ')'
    | '(' expression_list ')'
    | {inFunction}? '(' type_name ')' initializer_list
    | {inFunction}? '(' block ')'
    | {rare}? '&&' identifier
    | {rare}? '_Generic' '(' (expression | {newest}? type_name) ',' association (',' association)* ')'
    | expression '[' expression_list ']'
    | expression arguments
    | expression ('.' | '->') identifier
    | expression {rare}? increment_operator
    | {rare}? increment_operator expression
    | unary_operator expression
    | size_operator '(' (expression | type_name) ')'
    | size_operator expression
    | '(' type_name ')' expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression relational_operator expression
    | expression equality_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression '&&' expression
    | expression '||' expression
    | <assoc=right> expression '?' expression_list? ':' expression
    | <assoc=right> expression {rare}? assignment_operator expression
    ;

arguments : '(' (argument (',' argument)*)? ')' ;

// Built-ins such as __builtin_va_arg take types, as do many macros.
argument : expression | {rare}? type_name ;

association : (type_name | 'default') ':' expression ;

increment_operator : '++' | '--' ;

unary_operator
    : '-' | '+' | '!' | '~'
    | {rare}? ('*' | '&' | '__extension__' | '__real' | '__real__' | '__imag' | '__imag__')
    ;

size_operator : 'sizeof' | ('_Alignof' | '__alignof' | '__alignof__') | {newest}? 'alignof' ;

multiplicative_operator : '*' | '/' | '%' ;

additive_operator : '+' | '-' ;

shift_operator : '<<' | '>>' ;

relational_operator : '<' | '>' | '<=' | '>=' ;

equality_operator : '==' | '!=' ;

assignment_operator : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '<<=' | '>>=' | '&=' | '^=' | '|=' ;

// The keywords that C23 added are names in older code. `bool`, `true` and their like are always read as names.
identifier
    : IDENTIFIER
    | {newest}? OTHER_IDENTIFIER
    | {newest}? ('static_assert' | 'thread_local' | 'constexpr' | 'typeof_unqual' | 'alignas' | 'alignof')
    ;

number : INTEGER | FLOATING | {rare}? OTHER_NUMBER ;

character : CHARACTER | {rare}? OTHER_CHARACTER ;

// Macros such as PRIu64 stand between the parts.
string
    : (STRING | {rare}? OTHER_STRING) ({rare}? (STRING | OTHER_STRING | IDENTIFIER))*
    | {rare}? IDENTIFIER STRING (STRING | OTHER_STRING | IDENTIFIER)*
    ;

// ---- Tokens

INTEGER : ([1-9] [0-9]* | '0' [0-7]* | '0' [xX] HEX+) ([uU] LONG? | LONG [uU]?)? ;

FLOATING : (([0-9]+ '.' [0-9]* | '.' [0-9]+) EXPONENT? | [0-9]+ EXPONENT) [fFlL]? ;

// Binary numbers, hexadecimal fractions, separators between digits, and the suffixes of extensions.
OTHER_NUMBER : '.'? [0-9] ([0-9a-zA-Z_.] | '\'' [0-9a-zA-Z_] | [eEpP] [+-])* ;

CHARACTER : [LuU]? '\'' (~['\\\r\n] | ESCAPE)+ '\'' ;

STRING : ([LuU] | 'u8')? '"' (~["\\\r\n] | ESCAPE)* '"' ;

// Any other escape, and continued lines.
OTHER_CHARACTER : ([LuU] | 'u8')? '\'' (~['\\\r\n] | CONTINUATION)+ '\'' ;

OTHER_STRING : ([LuU] | 'u8')? '"' QUOTED '"' ;

IDENTIFIER : LETTER (LETTER | [0-9])* ;

OTHER_IDENTIFIER : (LETTER | UNIVERSAL) (LETTER | UNIVERSAL | [0-9])* ;

// Digraphs.
OPEN_BRACKET : '[' ;
CLOSE_BRACKET : ']' ;
OPEN_BRACE : '{' ;
CLOSE_BRACE : '}' ;
OTHER_OPEN_BRACKET : {rare}? '<:' -> type(OPEN_BRACKET) ;
OTHER_CLOSE_BRACKET : {rare}? ':>' -> type(CLOSE_BRACKET) ;
OTHER_OPEN_BRACE : {rare}? '<%' -> type(OPEN_BRACE) ;
OTHER_CLOSE_BRACE : {rare}? '%>' -> type(CLOSE_BRACE) ;

WHITE_SPACE : ([ \t\r\n\f\u000B] | '\\' '\r'? '\n')+ -> skip ;

COMMENT : (BLOCK_COMMENT | LINE_COMMENT) -> skip ;

// A comment can carry a directive over a line end, but `/*` in a string starts none.
DIRECTIVE
    : ('#' | '%:') ('/'? (~["/*\\\r\n] | CONTINUATION | '"' QUOTED '"') | '*' | '\'"\'' | BLOCK_COMMENT)*
      (LINE_COMMENT | '/'? ('"' QUOTED)?) -> skip
    ;

PRAGMA : '_Pragma' [ \t]* '(' [ \t]* '"' QUOTED '"' [ \t]* ')' -> skip ;

fragment BLOCK_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' ;
fragment LINE_COMMENT : '//' (~[\r\n] | '\\' '\r'? '\n')* ;
fragment QUOTED : (~["\\\r\n] | CONTINUATION)* ;
fragment CONTINUATION : '\\' ('\r\n' | .) ;
fragment ESCAPE : '\\' ([abfnrtv'"?\\0-7] | 'x' HEX) ;
fragment LETTER : [a-zA-Z_$\u00A8-\u{EFFFF}] ;
fragment UNIVERSAL : '\\' ('u' | 'U' HEX HEX HEX HEX) HEX HEX HEX HEX ;
fragment EXPONENT : [eE] [+-]? [0-9]+ ;
fragment LONG : 'l' | 'L' | 'll' | 'LL' ;
fragment HEX : [0-9a-fA-F] ;
