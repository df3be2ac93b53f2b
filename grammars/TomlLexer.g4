// The tokens of TOML 1.0 and 1.1. Keys and values have modes of their own, since `1.5` and `true` can be either.
lexer grammar TomlLexer;

// Keys, of the document or of an inline table

BARE_KEY : [a-zA-Z0-9_\-]+ ;
// A token of its own, since generated keys would often repeat it.
EMPTY_KEY : '""' | '\'\'' ;
STRING : '"' (BASIC_CHARACTER | ESCAPE)* '"' | '\'' LITERAL_CHARACTER* '\'' ;
// The escapes of 1.1, and those whose numbers may be no character.
LENIENT_STRING : '"' (BASIC_CHARACTER | ANY_ESCAPE)* '"' ;

DOT : '.' ;
COMMA : ',' ;
EQUALS : '=' -> pushMode(VALUE) ;
OPEN_BRACKET : '[' ;
CLOSE_BRACKET : ']' ;
OPEN_BRACKETS : '[[' ;
CLOSE_BRACKETS : ']]' ;
CLOSE_BRACE : '}' -> popMode ;

SPACE : ([ \t\n] | '\r\n')+ -> skip ;
COMMENT : '#' ~[\r\n]* -> skip ;

fragment BASIC_CHARACTER : ~["\\\u0000-\u0008\u000A-\u001F\u007F] ;
fragment LITERAL_CHARACTER : ~['\u0000-\u0008\u000A-\u001F\u007F] ;
fragment ESCAPE : '\\' ([btnfr"\\] | 'u' [0-9a-c] HEX HEX HEX) ;
fragment ANY_ESCAPE : '\\' ([btnfre"\\] | 'x' HEX HEX | 'u' HEX4 | 'U' HEX4 HEX4) ;
fragment LINE_JOIN : '\\' [ \t]* NEWLINE ;
fragment NEWLINE : '\n' | '\r\n' ;

fragment DECIMAL : [+-]? ([0-9] | [1-9] ('_'? [0-9])+) ;
fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment EXPONENT : [eE] [+-]? DIGITS ;
fragment HEX : [0-9a-fA-F] ;
fragment HEX4 : HEX HEX HEX HEX ;

// Days that every month has.
fragment DATE : [12] [0-9] [0-9] [0-9] '-' ('0' [1-9] | '1' [0-2]) '-' ('0' [1-9] | '1' [0-9] | '2' [0-8]) ;
fragment TIME : HOURS_AND_MINUTES ':' [0-5] [0-9] ('.' [0-9]+)? ;
fragment ANY_DATE : [0-9] [0-9] [0-9] [0-9] '-' ('0' [1-9] | '1' [0-2]) '-' ('0' [1-9] | [12] [0-9] | '3' [01]) ;
// 1.1 makes the seconds optional.
fragment ANY_TIME : HOURS_AND_MINUTES (':' ([0-5] [0-9] | '60') ('.' [0-9]+)?)? ;
fragment HOURS_AND_MINUTES : ([01] [0-9] | '2' [0-3]) ':' [0-5] [0-9] ;
fragment OFFSET : [Zz] | [+-] HOURS_AND_MINUTES ;

// The items of an array

mode ARRAY;

BOOLEAN : 'true' | 'false' ;
INTEGER : DECIMAL | '0x' HEX ('_'? HEX)* | '0o' [0-7] ('_'? [0-7])* | '0b' [01] ('_'? [01])* ;
FLOAT : DECIMAL ('.' DIGITS EXPONENT? | EXPONENT) | [+-]? ('inf' | 'nan') ;
DATE_TIME : DATE ([Tt ] TIME OFFSET?)? | TIME ;
LENIENT_DATE_TIME : ANY_DATE ([Tt ] ANY_TIME OFFSET?)? | ANY_TIME ;

// One or two quotes may stand anywhere inside, even before the closing ones.
MULTILINE_STRING
    : '"""' (('"' '"'?)? (BASIC_CHARACTER | NEWLINE | ESCAPE | LINE_JOIN))* ('"' '"'?)? '"""'
    | '\'\'\'' (('\'' '\''?)? (LITERAL_CHARACTER | NEWLINE))* ('\'' '\''?)? '\'\'\''
    ;
LENIENT_MULTILINE_STRING
    : '"""' (('"' '"'?)? (BASIC_CHARACTER | NEWLINE | ANY_ESCAPE | LINE_JOIN))* ('"' '"'?)? '"""'
    ;

ITEM_STRING : STRING -> type(STRING) ;
ITEM_LENIENT_STRING : LENIENT_STRING -> type(LENIENT_STRING) ;
OPEN_ARRAY : '[' -> pushMode(ARRAY) ;
CLOSE_ARRAY : ']' -> popMode ;
OPEN_BRACE : '{' -> pushMode(DEFAULT_MODE) ;
ITEM_COMMA : ',' -> type(COMMA) ;
ITEM_SPACE : (SPACE | COMMENT) -> skip ;

// The one value after an equals sign

mode VALUE;

VALUE_BOOLEAN : BOOLEAN -> type(BOOLEAN), popMode ;
VALUE_INTEGER : INTEGER -> type(INTEGER), popMode ;
VALUE_FLOAT : FLOAT -> type(FLOAT), popMode ;
VALUE_DATE_TIME : DATE_TIME -> type(DATE_TIME), popMode ;
VALUE_LENIENT_DATE_TIME : LENIENT_DATE_TIME -> type(LENIENT_DATE_TIME), popMode ;
VALUE_MULTILINE_STRING : MULTILINE_STRING -> type(MULTILINE_STRING), popMode ;
VALUE_LENIENT_MULTILINE_STRING : LENIENT_MULTILINE_STRING -> type(LENIENT_MULTILINE_STRING), popMode ;
VALUE_STRING : STRING -> type(STRING), popMode ;
VALUE_LENIENT_STRING : LENIENT_STRING -> type(LENIENT_STRING), popMode ;
VALUE_ARRAY : '[' -> type(OPEN_ARRAY), mode(ARRAY) ;
VALUE_BRACE : '{' -> type(OPEN_BRACE), mode(DEFAULT_MODE) ;
VALUE_SPACE : [ \t]+ -> skip ;
// A missing value does not take the next line with it.
MISSING_VALUE : COMMENT? NEWLINE -> popMode ;
