// The tokens of ECMAScript 2026 and JSX. A token with a predicate is one reading of its text, and the parser picks.
lexer grammar JavaScriptLexer;

// Keywords and operators

AS : 'as' ;  ASSERT : 'assert' ;  ASYNC : 'async' ;  AWAIT : 'await' ;  BREAK : 'break' ;  CASE : 'case' ;
CATCH : 'catch' ;  CLASS : 'class' ;  CONST : 'const' ;  CONTINUE : 'continue' ;  DEBUGGER : 'debugger' ;
DEFAULT : 'default' ;  DELETE : 'delete' ;  DO : 'do' ;  ELSE : 'else' ;  ENUM : 'enum' ;  EXPORT : 'export' ;
EXTENDS : 'extends' ;  FALSE : 'false' ;  FINALLY : 'finally' ;  FOR : 'for' ;  FROM : 'from' ;  FUNCTION : 'function' ;
GET : 'get' ;  IF : 'if' ;  IMPORT : 'import' ;  IN : 'in' ;  INSTANCEOF : 'instanceof' ;  LET : 'let' ;  NEW : 'new' ;
NULL : 'null' ;  OF : 'of' ;  RETURN : 'return' ;  SET : 'set' ;  STATIC : 'static' ;  SUPER : 'super' ;
SWITCH : 'switch' ;  THIS : 'this' ;  THROW : 'throw' ;  TRUE : 'true' ;  TRY : 'try' ;  TYPEOF : 'typeof' ;
VAR : 'var' ;  VOID : 'void' ;  WHILE : 'while' ;  WITH : 'with' ;  YIELD : 'yield' ;

// These are keywords in few places and common as names, so they are also read as an IDENTIFIER.
ACCESSOR : 'accessor' {keywordExpected}? ;
DEFER : 'defer' {keywordExpected}? ;
SOURCE : 'source' {keywordExpected}? ;
USING : 'using' {keywordExpected}? ;

OPEN_PARENTHESIS : '(' ;  CLOSE_PARENTHESIS : ')' ;  OPEN_BRACKET : '[' ;  CLOSE_BRACKET : ']' ;  DOT : '.' ;
ELLIPSIS : '...' ;  COMMA : ',' ;  COLON : ':' ;  SEMICOLON : ';' ;  QUESTION : '?' ;  ARROW : '=>' ;  AT : '@' ;
INCREMENT : '++' ;  DECREMENT : '--' ;  NOT : '!' ;  TILDE : '~' ;  PLUS : '+' ;  MINUS : '-' ;  STAR : '*' ;
POWER : '**' ;  SLASH : '/' ;  PERCENT : '%' ;  SHIFT_LEFT : '<<' ;  SHIFT_RIGHT : '>>' ;  UNSIGNED_SHIFT : '>>>' ;
AMPERSAND : '&' ;  BAR : '|' ;  CARET : '^' ;  AND : '&&' ;  OR : '||' ;  COALESCE : '??' ;  GREATER : '>' ;
LESS_EQUAL : '<=' ;  GREATER_EQUAL : '>=' ;  EQUAL : '==' ;  NOT_EQUAL : '!=' ;  STRICT_EQUAL : '===' ;
STRICT_NOT_EQUAL : '!==' ;  ASSIGN : '=' ;  PLUS_ASSIGN : '+=' ;  MINUS_ASSIGN : '-=' ;  STAR_ASSIGN : '*=' ;
POWER_ASSIGN : '**=' ;  SLASH_ASSIGN : '/=' ;  PERCENT_ASSIGN : '%=' ;  SHIFT_LEFT_ASSIGN : '<<=' ;
SHIFT_RIGHT_ASSIGN : '>>=' ;  UNSIGNED_SHIFT_ASSIGN : '>>>=' ;  AMPERSAND_ASSIGN : '&=' ;  BAR_ASSIGN : '|=' ;
CARET_ASSIGN : '^=' ;  AND_ASSIGN : '&&=' ;  OR_ASSIGN : '||=' ;  COALESCE_ASSIGN : '??=' ;

TAG_START : {operandExpected}? '<' -> pushMode(TAG) ;
LESS : '<' ;

// Braces nest on the stack of modes, so the one that closes a substitution returns to its template or tag.
OPEN_BRACE : '{' -> pushMode(DEFAULT_MODE) ;
CLOSE_BRACE : '}' -> popMode ;
BACKTICK : '`' -> pushMode(TEMPLATE) ;

// Names and literals

IDENTIFIER : [a-zA-Z_$] [a-zA-Z0-9_$]* ;
UNICODE_IDENTIFIER : NAME ;
PRIVATE_NAME : '#' NAME ;

NUMBER
    : ('0' | [1-9] [0-9]*) ('.' [0-9]*)? ([eE] [+-]? [0-9]+)?
    | '.' [0-9]+ ([eE] [+-]? [0-9]+)?
    | '0' [xX] HEX+
    ;

// Separators, big integers, binary and octal. A legacy octal has no fraction, so `07.x` is a member.
UNUSUAL_NUMBER
    : (INTEGER ('.' DIGITS?)? | '.' DIGITS) ([eE] [+-]? DIGITS)?
    | INTEGER 'n'
    | '0' [0-7]+
    | '0' ([xX] HEX ('_'? HEX)* | [oO] [0-7] ('_'? [0-7])* | [bB] [01] ('_'? [01])*) 'n'?
    ;

STRING
    : '"' (~["\\\r\n] | ESCAPE)* '"'
    | '\'' (~['\\\r\n] | ESCAPE)* '\''
    ;

// Only the parser can tell this from a division.
REGULAR_EXPRESSION
    : {operandExpected}? '/' (~[*/[\\\r\n] | PATTERN_PART) (~[/[\\\r\n] | PATTERN_PART)* '/' [dgimsuvy]*
    ;

WHITESPACE : SPACE+ -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
LINE_COMMENT : '//' REST_OF_LINE -> skip ;
HASHBANG : '#!' REST_OF_LINE -> skip ;
HTML_COMMENT : ('<!--' | SPACE* [\r\n] [ \t]* '-->') REST_OF_LINE -> skip ;
// On the first line, or after a comment. The parser tries `--` and `>` first, which cannot start a line.
HTML_CLOSE_COMMENT : {atLineStart}? '-->' REST_OF_LINE -> skip ;

fragment NAME : ([\p{ID_Start}_$] | UNICODE_ESCAPE) ([\p{ID_Continue}$\u200C\u200D] | UNICODE_ESCAPE)* ;
fragment INTEGER : '0' | [1-9] ('_'? [0-9])* | '0' [0-7]* [89] [0-9]* ;
fragment DIGITS : [0-9] ('_'? [0-9])* ;
fragment HEX : [0-9a-fA-F] ;
fragment ESCAPE : '\\' ~[xu] | '\\x' HEX HEX | UNICODE_ESCAPE | '\\\r\n' ;
fragment UNICODE_ESCAPE : '\\u' (HEX HEX HEX HEX | '{' HEX+ '}') ;
fragment PATTERN_PART : '\\' ~[\r\n] | '[' (~[\]\\\r\n] | '\\' ~[\r\n])* ']' ;
fragment SPACE : [ \t\r\n\u000B\f\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF] ;
fragment REST_OF_LINE : ~[\r\n\u2028\u2029]* ;

mode TEMPLATE;

TEMPLATE_END : '`' -> type(BACKTICK), popMode ;
SUBSTITUTION_START : '${' -> pushMode(DEFAULT_MODE) ;
TEMPLATE_TEXT : ~[`$\\]+ ;
// An escape, which may be malformed if the template has a tag, or a dollar that starts nothing.
TEMPLATE_SIGN : '\\' . | '$' ;

// From the `<` of an opening tag to its `>` or `/`.
mode TAG;

TAG_END : '>' -> mode(CHILDREN) ;
TAG_SLASH : '/' -> mode(CLOSING_TAG) ;
JSX_NAME : [a-z] [a-zA-Z0-9_$]* ;
JSX_IDENTIFIER : [A-Z_$] [a-zA-Z0-9_$]* ;
JSX_UNUSUAL_NAME : NAME ('-' | [\p{ID_Continue}$])* ;
JSX_DOT : '.' ;
JSX_COLON : ':' ;
JSX_ASSIGN : '=' ;
// It has no escapes, and may span lines.
JSX_STRING : '"' ~'"'* '"' | '\'' ~'\''* '\'' ;
TAG_OPEN_BRACE : '{' -> type(OPEN_BRACE), pushMode(DEFAULT_MODE) ;
VALUE_TAG_START : '<' -> type(TAG_START), pushMode(TAG) ;
TAG_WHITESPACE : (WHITESPACE | BLOCK_COMMENT | LINE_COMMENT) -> skip ;

mode CHILDREN;

CLOSING_TAG_START : '<' ({rare}? SPACE+)? '/' -> mode(CLOSING_TAG) ;
CHILD_TAG_START : '<' -> type(TAG_START), pushMode(TAG) ;
CHILD_OPEN_BRACE : '{' -> type(OPEN_BRACE), pushMode(DEFAULT_MODE) ;
// White space that has a line break makes no child.
CHILD_WHITESPACE : [ \t]* [\r\n] [ \t\r\n]* -> skip ;
JSX_TEXT : ~[{}<>]+ ;
// Only older compilers allow these in text.
JSX_SIGN : [}>] ;

// From the `/` of an element's last tag to its `>`.
mode CLOSING_TAG;

ELEMENT_END : '>' -> popMode ;
CLOSING_NAME : JSX_NAME -> type(JSX_NAME) ;
CLOSING_IDENTIFIER : JSX_IDENTIFIER -> type(JSX_IDENTIFIER) ;
CLOSING_UNUSUAL_NAME : JSX_UNUSUAL_NAME -> type(JSX_UNUSUAL_NAME) ;
CLOSING_DOT : '.' -> type(JSX_DOT) ;
CLOSING_COLON : ':' -> type(JSX_COLON) ;
CLOSING_WHITESPACE : TAG_WHITESPACE -> skip ;
