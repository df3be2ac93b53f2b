// The tokens of Python 3, up to 3.14. The indentation layer adds INDENT and DEDENT, and joins lines in brackets.
lexer grammar PythonLexer;

tokens { INDENT, DEDENT, FORMAT_START, FORMAT_TEXT, FORMAT_END, TEMPLATE_START }

// Keywords and operators

AND : 'and' ;  AS : 'as' ;  ASSERT : 'assert' ;  ASYNC : 'async' ;  AWAIT : 'await' ;  BREAK : 'break' ;
CASE : 'case' ;  CLASS : 'class' ;  CONTINUE : 'continue' ;  DEF : 'def' ;  DEL : 'del' ;  ELIF : 'elif' ;
ELSE : 'else' ;  EXCEPT : 'except' ;  FALSE : 'False' ;  FINALLY : 'finally' ;  FOR : 'for' ;  FROM : 'from' ;
GLOBAL : 'global' ;  IF : 'if' ;  IMPORT : 'import' ;  IN : 'in' ;  IS : 'is' ;  LAMBDA : 'lambda' ;
MATCH : 'match' ;  NONE : 'None' ;  NONLOCAL : 'nonlocal' ;  NOT : 'not' ;  OR : 'or' ;  PASS : 'pass' ;
RAISE : 'raise' ;  RETURN : 'return' ;  TRUE : 'True' ;  TRY : 'try' ;  TYPE : 'type' ;  WHILE : 'while' ;
WITH : 'with' ;  YIELD : 'yield' ;

DOT : '.' ;  ELLIPSIS : '...' ;  COMMA : ',' ;  COLON : ':' ;  SEMICOLON : ';' ;  ARROW : '->' ;  WALRUS : ':=' ;
ASSIGN : '=' ;  PLUS : '+' ;  MINUS : '-' ;  STAR : '*' ;  POWER : '**' ;  SLASH : '/' ;  FLOOR_DIVIDE : '//' ;
PERCENT : '%' ;  AT : '@' ;  SHIFT_LEFT : '<<' ;  SHIFT_RIGHT : '>>' ;  AMPERSAND : '&' ;  BAR : '|' ;
CARET : '^' ;  TILDE : '~' ;  LESS : '<' ;  GREATER : '>' ;  LESS_EQUAL : '<=' ;  GREATER_EQUAL : '>=' ;
EQUAL : '==' ;  NOT_EQUAL : '!=' ;  PLUS_ASSIGN : '+=' ;  MINUS_ASSIGN : '-=' ;  STAR_ASSIGN : '*=' ;
POWER_ASSIGN : '**=' ;  SLASH_ASSIGN : '/=' ;  FLOOR_DIVIDE_ASSIGN : '//=' ;  PERCENT_ASSIGN : '%=' ;
AT_ASSIGN : '@=' ;  SHIFT_LEFT_ASSIGN : '<<=' ;  SHIFT_RIGHT_ASSIGN : '>>=' ;  AMPERSAND_ASSIGN : '&=' ;
BAR_ASSIGN : '|=' ;  CARET_ASSIGN : '^=' ;

// Brackets nest modes, so that the end of a field of an f-string can be found.
OPEN_PARENTHESIS : '(' -> pushMode(DEFAULT_MODE) ;
OPEN_BRACKET : '[' -> pushMode(DEFAULT_MODE) ;
OPEN_BRACE : '{' -> pushMode(DEFAULT_MODE) ;
CLOSE_PARENTHESIS : ')' -> popMode ;
CLOSE_BRACKET : ']' -> popMode ;
CLOSE_BRACE : '}' -> popMode ;

// Names and literals

IDENTIFIER : [a-zA-Z_] [a-zA-Z_0-9]* ;

UNICODE_IDENTIFIER : [a-zA-Z_\u0080-\u{10FFFF}] [a-zA-Z_0-9\u0080-\u{10FFFF}]* ;

NUMBER
    : [1-9] ('_'? [0-9])*
    | '0' ('_'? '0')*
    | '0' ([xX] ('_'? [0-9a-fA-F])+ | [oO] ('_'? [0-7])+ | [bB] ('_'? [01])+)
    | (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? [jJ]?
    | DIGITS (EXPONENT [jJ]? | [jJ])
    ;

// The plain spellings are tokens of their own, so that all that are generated are valid.
STRING : '"' (~["\\\r\n] | ESCAPE)* '"' | '\'' (~['\\\r\n] | ESCAPE)* '\'' ;

BYTES : 'b"' ([ !#-[\]-~] | ESCAPE)* '"' | 'b\'' ([ -&(-[\]-~] | ESCAPE)* '\'' ;

LENIENT_STRING
    : ([uU] | [rR] [bB]? | [bB] [rR]?)?
      ( '"' (~["\\\r\n] | ANY_ESCAPE)* '"'
      | '\'' (~['\\\r\n] | ANY_ESCAPE)* '\''
      | '"""' (('"' '"'?)? (~["\\] | ANY_ESCAPE))* '"""'
      | '\'\'\'' (('\'' '\''?)? (~['\\] | ANY_ESCAPE))* '\'\'\''
      )
    ;

DOUBLE_START : FORMAT_PREFIX '"' -> type(FORMAT_START), pushMode(DOUBLE) ;
SINGLE_START : FORMAT_PREFIX '\'' -> type(FORMAT_START), pushMode(SINGLE) ;
LONG_DOUBLE_START : FORMAT_PREFIX '"""' -> type(FORMAT_START), pushMode(LONG_DOUBLE) ;
LONG_SINGLE_START : FORMAT_PREFIX '\'\'\'' -> type(FORMAT_START), pushMode(LONG_SINGLE) ;

// A t-string differs from an f-string only in its start.
DOUBLE_TEMPLATE : TEMPLATE_PREFIX '"' -> type(TEMPLATE_START), pushMode(DOUBLE) ;
SINGLE_TEMPLATE : TEMPLATE_PREFIX '\'' -> type(TEMPLATE_START), pushMode(SINGLE) ;
LONG_DOUBLE_TEMPLATE : TEMPLATE_PREFIX '"""' -> type(TEMPLATE_START), pushMode(LONG_DOUBLE) ;
LONG_SINGLE_TEMPLATE : TEMPLATE_PREFIX '\'\'\'' -> type(TEMPLATE_START), pushMode(LONG_SINGLE) ;

// Layout

NEWLINE : '\r'? '\n' | '\r' ;
SPACE : [ \t\f]+ -> skip ;
LINE_JOIN : '\\' NEWLINE -> skip ;
COMMENT : '#' ~[\r\n]* -> skip ;

fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment EXPONENT : [eE] [+-]? DIGITS ;
fragment ESCAPE : '\\' [\\'"abfnrtv0] ;
fragment ANY_ESCAPE : '\\' (. | '\r\n') ;
fragment FORMAT_PREFIX : [fF] [rR]? | [rR] [fF] ;
fragment TEMPLATE_PREFIX : [tT] [rR]? | [rR] [tT] ;
fragment FORMAT_ESCAPE : '{{' | '}}' | '\\' (~[{}] | '\r\n' | CHARACTER_NAME) ;
fragment CHARACTER_NAME : 'N{' [a-zA-Z0-9 \-]+ '}' ;

// As a token, a text of just one bracket would count for the indentation layer. It is skipped like a comment.
fragment LONE_BRACKET : [()[\]] ;

// The text of an f-string, with a mode for each kind of quotes

mode DOUBLE;
DOUBLE_END : '"' -> type(FORMAT_END), popMode ;
DOUBLE_FIELD : '{' -> type(OPEN_BRACE), pushMode(FIELD) ;
DOUBLE_BRACKET : LONE_BRACKET -> skip ;
DOUBLE_TEXT : ((~["{}\\\r\n] | FORMAT_ESCAPE)+ | '\\') -> type(FORMAT_TEXT) ;

mode SINGLE;
SINGLE_END : '\'' -> type(FORMAT_END), popMode ;
SINGLE_FIELD : '{' -> type(OPEN_BRACE), pushMode(FIELD) ;
SINGLE_BRACKET : LONE_BRACKET -> skip ;
SINGLE_TEXT : ((~['{}\\\r\n] | FORMAT_ESCAPE)+ | '\\') -> type(FORMAT_TEXT) ;

mode LONG_DOUBLE;
LONG_DOUBLE_END : '"""' -> type(FORMAT_END), popMode ;
LONG_DOUBLE_FIELD : '{' -> type(OPEN_BRACE), pushMode(FIELD) ;
LONG_DOUBLE_BRACKET : LONE_BRACKET -> skip ;
LONG_DOUBLE_TEXT : ((~["{}\\] | FORMAT_ESCAPE)+ | '\\' | '"') -> type(FORMAT_TEXT) ;

mode LONG_SINGLE;
LONG_SINGLE_END : '\'\'\'' -> type(FORMAT_END), popMode ;
LONG_SINGLE_FIELD : '{' -> type(OPEN_BRACE), pushMode(FIELD) ;
LONG_SINGLE_BRACKET : LONE_BRACKET -> skip ;
LONG_SINGLE_TEXT : ((~['{}\\] | FORMAT_ESCAPE)+ | '\\' | '\'') -> type(FORMAT_TEXT) ;

// A field of an f-string, outside brackets. It has the tokens of expressions, but a colon ends the expression.

mode FIELD;
CONVERSION : '!' [rsa] ;
FIELD_COLON : ':' -> type(COLON), mode(SPECIFICATION) ;
FIELD_END : '}' -> type(CLOSE_BRACE), popMode ;
FIELD_PARENTHESIS : '(' -> type(OPEN_PARENTHESIS), pushMode(DEFAULT_MODE) ;
FIELD_BRACKET : '[' -> type(OPEN_BRACKET), pushMode(DEFAULT_MODE) ;
FIELD_BRACE : '{' -> type(OPEN_BRACE), pushMode(DEFAULT_MODE) ;
FIELD_AND : AND -> type(AND) ;  FIELD_ASYNC : ASYNC -> type(ASYNC) ;  FIELD_AWAIT : AWAIT -> type(AWAIT) ;
FIELD_ELSE : ELSE -> type(ELSE) ;  FIELD_FALSE : FALSE -> type(FALSE) ;  FIELD_FOR : FOR -> type(FOR) ;
FIELD_FROM : FROM -> type(FROM) ;  FIELD_IF : IF -> type(IF) ;  FIELD_IN : IN -> type(IN) ;
FIELD_IS : IS -> type(IS) ;  FIELD_NONE : NONE -> type(NONE) ;  FIELD_NOT : NOT -> type(NOT) ;
FIELD_OR : OR -> type(OR) ;  FIELD_TRUE : TRUE -> type(TRUE) ;  FIELD_YIELD : YIELD -> type(YIELD) ;
FIELD_DOT : DOT -> type(DOT) ;  FIELD_ELLIPSIS : ELLIPSIS -> type(ELLIPSIS) ;  FIELD_COMMA : COMMA -> type(COMMA) ;
FIELD_ASSIGN : ASSIGN -> type(ASSIGN) ;  FIELD_PLUS : PLUS -> type(PLUS) ;  FIELD_MINUS : MINUS -> type(MINUS) ;
FIELD_STAR : STAR -> type(STAR) ;  FIELD_POWER : POWER -> type(POWER) ;  FIELD_SLASH : SLASH -> type(SLASH) ;
FIELD_FLOOR_DIVIDE : FLOOR_DIVIDE -> type(FLOOR_DIVIDE) ;  FIELD_PERCENT : PERCENT -> type(PERCENT) ;
FIELD_AT : AT -> type(AT) ;  FIELD_SHIFT_LEFT : SHIFT_LEFT -> type(SHIFT_LEFT) ;
FIELD_SHIFT_RIGHT : SHIFT_RIGHT -> type(SHIFT_RIGHT) ;  FIELD_AMPERSAND : AMPERSAND -> type(AMPERSAND) ;
FIELD_BAR : BAR -> type(BAR) ;  FIELD_CARET : CARET -> type(CARET) ;  FIELD_TILDE : TILDE -> type(TILDE) ;
FIELD_LESS : LESS -> type(LESS) ;  FIELD_GREATER : GREATER -> type(GREATER) ;
FIELD_LESS_EQUAL : LESS_EQUAL -> type(LESS_EQUAL) ;  FIELD_GREATER_EQUAL : GREATER_EQUAL -> type(GREATER_EQUAL) ;
FIELD_EQUAL : EQUAL -> type(EQUAL) ;  FIELD_NOT_EQUAL : NOT_EQUAL -> type(NOT_EQUAL) ;
FIELD_IDENTIFIER : IDENTIFIER -> type(IDENTIFIER) ;
FIELD_UNICODE_IDENTIFIER : UNICODE_IDENTIFIER -> type(UNICODE_IDENTIFIER) ;  FIELD_NUMBER : NUMBER -> type(NUMBER) ;
FIELD_STRING : STRING -> type(STRING) ;  FIELD_BYTES : BYTES -> type(BYTES) ;
FIELD_LENIENT_STRING : LENIENT_STRING -> type(LENIENT_STRING) ;
FIELD_DOUBLE_START : FORMAT_PREFIX '"' -> type(FORMAT_START), pushMode(DOUBLE) ;
FIELD_SINGLE_START : FORMAT_PREFIX '\'' -> type(FORMAT_START), pushMode(SINGLE) ;
FIELD_LONG_DOUBLE_START : FORMAT_PREFIX '"""' -> type(FORMAT_START), pushMode(LONG_DOUBLE) ;
FIELD_LONG_SINGLE_START : FORMAT_PREFIX '\'\'\'' -> type(FORMAT_START), pushMode(LONG_SINGLE) ;
FIELD_DOUBLE_TEMPLATE : TEMPLATE_PREFIX '"' -> type(TEMPLATE_START), pushMode(DOUBLE) ;
FIELD_SINGLE_TEMPLATE : TEMPLATE_PREFIX '\'' -> type(TEMPLATE_START), pushMode(SINGLE) ;
FIELD_LONG_DOUBLE_TEMPLATE : TEMPLATE_PREFIX '"""' -> type(TEMPLATE_START), pushMode(LONG_DOUBLE) ;
FIELD_LONG_SINGLE_TEMPLATE : TEMPLATE_PREFIX '\'\'\'' -> type(TEMPLATE_START), pushMode(LONG_SINGLE) ;
FIELD_SPACE : ([ \t\f\r\n]+ | '\\' NEWLINE | '#' ~[\r\n]*) -> skip ;

mode SPECIFICATION;
SPECIFICATION_END : '}' -> type(CLOSE_BRACE), popMode ;
SPECIFICATION_FIELD : '{' -> type(OPEN_BRACE), pushMode(FIELD) ;
SPECIFICATION_BRACKET : LONE_BRACKET -> skip ;
// A named fill character is skipped, so that none is generated.
SPECIFICATION_FILL : '\\' CHARACTER_NAME -> skip ;
SPECIFICATION_TEXT : ~[{}]+ -> type(FORMAT_TEXT) ;
