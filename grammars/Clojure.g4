// The syntax of Clojure's reader, which ClojureScript and EDN share. Special forms and macros are lists like any other.
//
// {rare}? marks what is parsed but not generated: reader macros that mostly fail when evaluated, and the tokens whose
// random spellings the reader might refuse. {inSyntaxQuote}? names a context in clojure.yaml.
grammar Clojure;

file : form* discard* EOF ;

// A discarded form goes with the form after it, so that it does not count towards the pairs of a map.
form
    : list
    | symbol
    | keyword
    | vector
    | string
    | number
    | map
    | set
    | constant
    | character
    | regex
    | function
    | quote
    | syntax_quote
    | deref
    | {inSyntaxQuote}? unquote
    | {rare}? metadata form
    | {rare}? var_quote
    | discard form
    | {rare}? reader_conditional
    | {rare}? splicing_conditional
    | {rare}? namespaced_map
    | {rare}? tagged_literal
    | {rare}? read_eval
    ;

// Collections

list : '(' form* discard* ')' ;
vector : '[' form* discard* ']' ;
map : '{' entry* discard* '}' ;
set : '#{' form* discard* '}' ;

// A reader conditional may stand for any number of forms.
entry
    : {rare}? splicing_conditional
    | form form
    | {rare}? reader_conditional
    ;

// Reader macros

function : '#(' form* discard* ')' ;
quote : '\'' form ;
syntax_quote : '`' form ;
deref : '@' form ;
unquote : ('~' | '~@') form ;
metadata : ('^' | '#^') form ;
var_quote : '#\'' form ;
discard : '#_' form ;
reader_conditional : '#?' list ;
splicing_conditional : '#?@' list ;
namespaced_map : MAP_NAMESPACE map ;
tagged_literal : '#' symbol form ;
read_eval : '#=' form ;

// Atoms

constant : 'nil' | 'true' | 'false' ;
symbol : SYMBOL | {rare}? OTHER_SYMBOL ;
keyword : KEYWORD | {rare}? OTHER_KEYWORD ;
string : STRING | {rare}? OTHER_STRING ;
number : INTEGER | DECIMAL | {rare}? OTHER_NUMBER ;
character : CHARACTER | {rare}? OTHER_CHARACTER ;
regex : REGEX | {rare}? OTHER_REGEX ;

// Tokens. Each plain token comes before the general one, which takes the remaining spellings.

INTEGER : '-'? NATURAL ;
DECIMAL : '-'? NATURAL '.' [0-9]+ ;

OTHER_NUMBER
    : [+-]? [0-9]+ ('N' | '/' [0-9]+ | [rR] [0-9a-zA-Z]+ | ('.' [0-9]*)? ([eE] [+-]? [0-9]+)? 'M'?)
    | [+-]? '0' [xX] [0-9a-fA-F]+ 'N'?
    | '##' ('Inf' | '-Inf' | 'NaN')
    ;

// No rule takes this: `1a` is an error, not two forms.
INVALID_NUMBER : [+-]? [0-9] (SYMBOL_START | [0-9:])* ;

SYMBOL : NAME ;
OTHER_SYMBOL : (SYMBOL_START | '%') SYMBOL_PART* ;

KEYWORD : ':' NAME ;
OTHER_KEYWORD : ':' SYMBOL_PART+ ;
MAP_NAMESPACE : '#:' SYMBOL_PART+ ;

STRING : '"' [a-zA-Z0-9 ]* '"' ;
OTHER_STRING : QUOTED ;

REGEX : '#"' [a-zA-Z0-9 .]* '"' ;
OTHER_REGEX : '#' QUOTED ;

CHARACTER : '\\' [a-zA-Z0-9] ;
OTHER_CHARACTER : '\\' . SYMBOL_PART* ;

WHITESPACE : [ ,\t-\r\u001C-\u001F\u2028\u2029\u3000]+ -> skip ;
COMMENT : (';' | '#!') ~[\r\n]* -> skip ;

fragment NATURAL : '0' | [1-9] [0-9]* ;
fragment NAME : [a-z] [a-z0-9-]* ;
fragment QUOTED : '"' (~["\\] | '\\' .)* '"' ;
fragment SYMBOL_START : ~[ ,\t-\r\u001C-\u001F\u2028\u2029\u3000"();@[\\\]^`{}~#%':0-9] ;
fragment SYMBOL_PART : SYMBOL_START | [#%':0-9] ;
