// JSON, as in RFC 8259: no comments and no trailing commas.
grammar Json;

document : value EOF ;

value : object | array | string | number | 'true' | 'false' | 'null' ;

object : '{' (member (',' member)*)? '}' ;

member : string ':' value ;

array : '[' (value (',' value)*)? ']' ;

string : STRING ;

number : NUMBER ;

STRING : '"' (~["\\\u0000-\u001F] | '\\' ["\\/bfnrt] | '\\u' HEX HEX HEX HEX)* '"' ;
NUMBER : '-'? ('0' | [1-9] [0-9]*) ('.' [0-9]+)? ([eE] [+-]? [0-9]+)? ;
WHITESPACE : [ \t\r\n]+ -> skip ;

fragment HEX : [0-9a-fA-F] ;
