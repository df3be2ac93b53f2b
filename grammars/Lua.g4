// Lua 5.1 to 5.5, and LuaJIT's numbers.
//
// {rare}? marks what is parsed but not generated: forms of other versions than 5.4, and those that need certain names.
// The other predicates name the contexts in lua.yaml, outside which a form is not generated.
grammar Lua;

// Statements

chunk : ({newest}? first_line)? block EOF ;

// Lua skips a first line that starts with `#`. Anywhere else that is an operator, so the lexer cannot tell.
first_line : {adjacent}? '#' ({sameLine}? .)* {lineBreak}? ;

block : statement* return_statement? ;

statement
    : assignment
    | call_statement
    | local_declaration
    | function_definition
    | if_statement
    | for_statement
    | while_statement
    | repeat_statement
    | 'do' block 'end'
    | {inLoop}? 'break'
    | {rare}? 'goto' identifier
    | '::' identifier '::'
    | {anywhere}? ';'
    | {newest}? global_declaration
    ;

assignment : variable (',' variable)* '=' expression (',' expression)* ;

variable
    : identifier
    | prefix_expression '.' identifier
    | prefix_expression '[' expression ']'
    ;

call_statement : prefix_expression (':' identifier)? arguments ;

local_declaration : 'local' ({newest}? attribute)? local_name (',' local_name)* ('=' expression (',' expression)*)? ;

global_declaration
    : 'global' attribute? local_name (',' local_name)* ('=' expression (',' expression)*)?
    | 'global' attribute? '*'
    ;

attribute : '<' identifier '>' ;

local_name : identifier ({rare}? '<' identifier '>')? ;

function_definition
    : 'function' identifier ('.' identifier)* (':' identifier)? parameters block 'end'
    | 'local' 'function' identifier parameters block 'end'
    | {newest}? 'global' 'function' identifier parameters block 'end'
    ;

parameters
    : '(' (identifier (',' identifier)* (',' '...')? | '...' | {newest}? (identifier ',')* '...' identifier?)? ')'
    ;

if_statement : 'if' expression 'then' block elseif_clause* ('else' block)? 'end' ;

elseif_clause : 'elseif' expression 'then' block ;

for_statement
    : 'for' identifier '=' expression ',' expression (',' expression)? 'do' block 'end'
    | 'for' identifier (',' identifier)* 'in' expression (',' expression)* 'do' block 'end'
    ;

while_statement : 'while' expression 'do' block 'end' ;

repeat_statement : 'repeat' block 'until' expression ;

return_statement : 'return' (expression (',' expression)*)? ';'? ;

// Expressions

expression
    : prefix_expression
    | number
    | string
    | constant
    | table
    | 'function' parameters block 'end'
    | {inVararg}? '...'
    | <assoc=right> expression '^' expression
    | unary_operator expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | <assoc=right> expression '..' expression
    | expression shift_operator expression
    | expression '&' expression
    | expression '~' expression
    | expression '|' expression
    | expression comparison_operator expression
    | expression 'and' expression
    | expression 'or' expression
    ;

// A rule of its own, because only these can be called or indexed: `0()` is a syntax error.
prefix_expression
    : identifier
    | '(' expression ')'
    | prefix_expression '.' identifier
    | prefix_expression '[' expression ']'
    | prefix_expression (':' identifier)? arguments
    ;

arguments : '(' (expression (',' expression)*)? ')' | table | string ;

table
    : '{' (field (',' field)* ','?)? '}'
    | '{' field (field_separator field)* field_separator? '}'
    ;

field : identifier '=' expression | '[' expression ']' '=' expression | expression ;

field_separator : ',' | ';' ;

unary_operator : '-' | 'not' | '#' | '~' ;
multiplicative_operator : '*' | '/' | '//' | '%' ;
additive_operator : '+' | '-' ;
shift_operator : '<<' | '>>' ;
comparison_operator : '<' | '>' | '<=' | '>=' | '==' | '~=' ;

constant : 'nil' | 'true' | 'false' ;
number : NUMBER | {rare}? LUAJIT_NUMBER ;
string : STRING | LONG_STRING | {rare}? LENIENT_STRING ;

// `goto` is a name in Lua 5.1, and `global` up to 5.4.
identifier : IDENTIFIER | {rare}? 'goto' | {newest}? 'global' ;

// Tokens

IDENTIFIER : [a-zA-Z_] [a-zA-Z_0-9]* ;

NUMBER
    : (DIGIT+ ('.' DIGIT*)? | '.' DIGIT+) ([eE] [+-]? DIGIT+)?
    | '0' [xX] (HEX+ ('.' HEX*)? | '.' HEX+) ([pP] [+-]? DIGIT+)?
    ;

LUAJIT_NUMBER : (DIGIT+ | '0' [xX] HEX+) [uU]? [lL] [lL] | NUMBER [iI] ;

STRING : '"' (~["\\\r\n] | ESCAPE)* '"' | '\'' (~['\\\r\n] | ESCAPE)* '\'' ;

// Lua 5.1 allows any character after a backslash.
LENIENT_STRING : '"' (~["\\\r\n] | ANY_ESCAPE)* '"' | '\'' (~['\\\r\n] | ANY_ESCAPE)* '\'' ;

LONG_STRING : '[' LEVEL ']' ;

LONG_COMMENT : '--[' LEVEL ']' -> skip ;

// Anything but an opening long bracket may follow the dashes.
COMMENT : '--' (~[[\r\n] ~[\r\n]* | '[' '='* (~[[=\r\n] ~[\r\n]*)?)? -> skip ;

SHEBANG : '#!' ~[\r\n]* -> skip ;

SPACE : [ \t\r\n\f\u000B]+ -> skip ;

// Only the first line can hold this.
STRAY_CHARACTER : . ;

// The recursion makes the numbers of equals signs agree.
fragment LEVEL : '[' .*? ']' | '=' LEVEL '=' ;

fragment ESCAPE : '\\' ([abfnrtv\\"'] | 'x' HEX HEX | [01] DIGIT DIGIT) ;
fragment ANY_ESCAPE : '\\' (. | '\r\n' | '\n\r' | 'z' [ \t\r\n\f\u000B]+) ;
fragment DIGIT : [0-9] ;
fragment HEX : [0-9a-fA-F] ;
