// CSS, with nesting, custom properties and the common browser hacks.
// Values are lists of terms: the grammar does not know which property takes what.
//
// {rare}? marks what is parsed but not generated: hacks, and forms that need certain names. {nested}? and the like name
// the contexts in css.yaml, outside which a form is not generated.
grammar Css;

options { caseInsensitive = true; }

// Rules

stylesheet: rule* EOF;

rule
    : style_rule
    | media_rule
    | supports_rule
    | layer_rule
    | keyframes_rule
    | font_face_rule
    | {rare}? at_rule
    ;

style_rule: selector (',' selector)* block;

block: '{' (declaration ';' | rule | {anywhere}? ';')* declaration? '}';

// Declarations are valid here only if a style rule encloses the block.
rule_block: '{' (rule | {nested}? declaration? ';')* ({nested}? declaration)? '}';

// At-rules

media_rule: '@media' (media_query (',' media_query)*)? rule_block;
media_query: identifier ('and' feature)* | feature ('and' feature)* | {rare}? value;
feature: '(' identifier (':' (dimension | identifier))? ')';

supports_rule: '@supports' condition rule_block;
condition: 'not'? '(' declaration ')' | {rare}? value;

layer_rule: '@layer' (layer_name? rule_block | layer_name (',' layer_name)* ';');
layer_name: identifier ({adjacent}? '.' {adjacent}? identifier)*;

keyframes_rule: KEYFRAMES (identifier | string) '{' keyframe* '}';
keyframe: keyframe_selector (',' keyframe_selector)* declaration_block;
keyframe_selector: 'from' | 'to' | PERCENTAGE | {rare}? NUMBER | {rare}? IDENTIFIER PERCENTAGE;

font_face_rule: '@font-face' declaration_block;
declaration_block: '{' (declaration ';' | {anywhere}? ';')* declaration? '}';

// The rest, such as @import, @page and @container, are valid only in some places or with some descriptors.
at_rule: AT_KEYWORD (value (',' value)*)? (';' | block);

// Selectors. Skipped white space is all that tells `a .b` from `a.b`, so one flat list holds both.

selector: ({relative}? combinator)? simple_selector (combinator? simple_selector)*;
combinator: '>' | '+' | '~' | {rare}? '||' | {rare}? '/' identifier '/' | {rare}? '>>>';

simple_selector
    : identifier
    | '.' {adjacent}? identifier
    | ID
    | pseudo_selector
    | attribute_selector
    | '*'
    | '&'
    | {rare}? COLOR
    | {rare}? '|'
    ;

attribute_selector: '[' ({rare}? (identifier | '*')? '|')? identifier (match_operator (identifier | string | {rare}? NUMBER) ({rare}? identifier)?)? ']';
match_operator: '=' | '~=' | '|=' | '^=' | '$=' | '*=';

pseudo_selector
    : ':' {adjacent}? identifier
    | ':' {adjacent}? SELECTOR_FUNCTION (selector (',' selector)* | {anywhere}?) ')'
    | ':' function
    | '::' (identifier | function)
    ;

// Declarations

declaration
    : ({rare}? hack)? property ':' (value (',' value)* ({rare}? ',')? | {rare}?) important?
    | CUSTOM_PROPERTY ':' (term | {anywhere}? ',' | braces)* important?
    ;

property: IDENTIFIER | {rare}? keyword | {rare}? ID;
hack: '*' | '+' | '$' | '/' '/'?;
important: IMPORTANT | {rare}? '!' identifier;

value: term+;

term
    : identifier
    | dimension
    | number
    | COLOR
    | string
    | function
    | URL
    | {inFunction}? '(' (term | ',' | ';')* ')'
    | '[' (term | ',')* ']'
    | {rare}? operator
    | {rare}? (ID | HASH | UNICODE_RANGE)
    ;

function: (FUNCTION | {rare}? SELECTOR_FUNCTION) (value (',' value)*)? ({rare}? (',' | ';' | '!' | braces) value?)* ')';
braces: '{' (term | ',' | ';' | important | AT_KEYWORD | braces)* '}';
operator: '/' | '+' | '-' | '*' | '=' | ':' | '::' | '.' | '<' | '>' | '~' | '&' | '|' | '||' | '?' | '%' | '$' | '~=' | '|=' | '^=' | '$=' | '*=';

identifier: IDENTIFIER | CUSTOM_PROPERTY | {rare}? keyword;
keyword: 'and' | 'not' | 'from' | 'to';
number: NUMBER;
dimension: LENGTH | PERCENTAGE | DIMENSION;
string: STRING;

// Tokens

KEYFRAMES: '@' ('-' [a-z]+ '-')? 'keyframes';
AT_KEYWORD: '@' NAME;
IMPORTANT: '!' SPACE* 'important';

URL: 'url' ('-prefix')? '(' SPACE* (~[ \t\r\n\f"'()\\] | ESCAPE)* SPACE* ')';
SELECTOR_FUNCTION: ('is' | 'not' | 'has' | 'where') '(';
FUNCTION: NAME '(';
UNICODE_RANGE: 'u+' [0-9a-f?]+ ('-' HEX+)?;
CUSTOM_PROPERTY: '--' NAME_PART+;
IDENTIFIER: NAME;

COLOR: '#' HEX HEX HEX (HEX HEX HEX)?;
ID: '#' NAME;
HASH: '#' NAME_PART+;

NUMBER: [+-]? ([0-9]+ | [0-9]* '.' [0-9]+) ('e' [+-]? [0-9]+)?;
PERCENTAGE: NUMBER '%';
LENGTH: NUMBER ('px' | 'em' | 'pt' | 'vw' | 'vh' | 'rem');
DIMENSION: NUMBER NAME;
STRING: '"' (~["\\\r\n] | STRING_ESCAPE)* '"' | '\'' (~['\\\r\n] | STRING_ESCAPE)* '\'';

WHITE_SPACE: SPACE+ -> skip;
COMMENT: '/*' .*? ('*/' | EOF) -> skip;
HTML_COMMENT_MARK: ('<!--' | '-->') -> skip;

fragment SPACE: [ \t\r\n\f];
fragment HEX: [0-9a-f];
fragment NAME: ('-'? NAME_START | '--') NAME_PART*;
fragment NAME_START: [a-z_] | ~[\u0000-\u007F] | ESCAPE;
fragment NAME_PART: [a-z0-9_-] | ~[\u0000-\u007F] | ESCAPE;
fragment ESCAPE: '\\' (HEX+ SPACE? | ~[0-9a-f\r\n\f]);
fragment STRING_ESCAPE: '\\' ('\r\n' | .);
