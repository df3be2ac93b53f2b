// The generic language. Its lexer splits any text; the grouper builds these nodes from brackets, keywords and lines.
grammar Generic;

text      : statement* EOF ;
statement : phrase (',' phrase)* ';'? ({indented}? statement)* ;
phrase    : (WORD | NUMBER | STRING | group | SYMBOL | block)+ ;
group     : '(' statement* ')' | '[' statement* ']' | '{' statement* '}' | '<' statement* '>' ;
// `if a then b else c end`. Each branch has a keyword, a head and a body.
block     : {paired}? branch branch* (WORD | SYMBOL) ;
branch    : {paired}? (WORD | SYMBOL) statement* (WORD | SYMBOL) statement* ;

WORD   : [a-zA-Z_\u0080-\u{10FFFF}] [a-zA-Z0-9_\u0080-\u{10FFFF}]* ;
NUMBER : [0-9]+ ('.' [0-9]+)? ([a-zA-Z_] [a-zA-Z0-9_]*)? ;
// An apostrophe is often no quote, so single quotes hold only one character or plain words.
STRING : '"' (~["\\\n] | '\\' .)* '"' | '\'' (~['\\\n] | '\\' . [0-9a-fA-F]* | [a-zA-Z0-9_./-]*) '\'' ;

COMMENT : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip ;
SPACE   : [ \t\r\n\f]+ -> skip ;
SYMBOL  : [+*=] | '::' | '->' | '=>' | '<<' | '<=' | '>=' | '==' | '!=' | '&&' | '||' | '++' | '--' | '...' | . ;
