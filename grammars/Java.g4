// Java 25, with module declarations. Forms that are newer than Java 21 are not generated, since few tools know them.
//
// {rare}? marks what is parsed but not generated. Where a lenient {rare}? form comes before a strict one, the first
// gives every input the same tree, and the second is there to be generated. Predicates such as {inLoop}? name the
// contexts in java.yaml, outside which a form is not generated.
grammar Java;

compilation_unit
    : package_declaration? import_declaration* type_declaration* ({rare}? module_declaration | {newest}? compact_member+)? EOF
    ;

// In a compact source file, the members of a class stand without the class.
compact_member : type_declaration | method_declaration | field_declaration ;

package_declaration : ({rare}? annotation)* 'package' qualified_name ';' ;

import_declaration
    : 'import' 'static'? identifier '.' (qualified_name ('.' '*')? | '*') ';'
    | {newest}? 'import' 'module' qualified_name ';'
    | {rare}? ';'
    ;

// Modules

module_declaration : annotation* 'open'? 'module' qualified_name '{' module_directive* '}' ;

module_directive
    : 'requires' ('transitive' | 'static')* qualified_name ';'
    | ('exports' | 'opens') qualified_name ('to' qualified_name (',' qualified_name)*)? ';'
    | 'uses' qualified_name ';'
    | 'provides' qualified_name 'with' qualified_name (',' qualified_name)* ';'
    ;

// Classes and interfaces

type_declaration
    : class_declaration
    | interface_declaration
    | enum_declaration
    | record_declaration
    | annotation_declaration
    | {rare}? ';'
    ;

class_declaration
    : modifier* 'class' identifier type_parameters? ('extends' class_type)? ('implements' class_types)?
      ({rare}? 'permits' class_types)? class_body
    ;

interface_declaration
    : modifier* 'interface' identifier type_parameters? ('extends' class_types)? ({rare}? 'permits' class_types)?
      ({rare}? class_body | '{' method_declaration* '}')
    ;

enum_declaration
    : modifier* 'enum' identifier ('implements' class_types)?
      '{' (enum_constant (',' enum_constant)*)? ','? (';' member*)? '}'
    ;

enum_constant : annotation* identifier arguments? class_body? ;

record_declaration
    : modifier* 'record' identifier type_parameters? parameters ('implements' class_types)?
      ({rare}? class_body | '{' method_declaration* '}')
    ;

annotation_declaration : modifier* '@' 'interface' identifier ({rare}? class_body | '{' '}') ;

class_body : '{' member* '}' ;

// Records come before methods, since `record R() {}` also looks like a method.
member
    : type_declaration
    | method_declaration
    | field_declaration
    | {rare}? constructor_declaration
    | 'static'? block
    ;

field_declaration : modifier* type declarator (',' declarator)* ';' ;

method_declaration
    : modifier* (type_parameters annotation*)? (type | 'void') identifier parameters ({rare}? dimension)*
      ('throws' class_types)? ({rare}? 'default' element_value)? (block | {inInterface}? ';')
    ;

// A record's compact constructor has no parameters.
constructor_declaration : modifier* type_parameters? identifier parameters? ('throws' class_types)? block ;

parameters : '(' (parameter (',' parameter)*)? ')' ;

parameter
    : variable_modifier* type ({rare}? annotation* '...')? identifier ({outsideRecord}? dimension)*
    | {rare}? annotation* type (identifier '.')? 'this'
    ;

declarator : identifier dimension* ('=' (expression | array_initializer))? ;

array_initializer : '{' (initializer (',' initializer)*)? ','? '}' ;

initializer : expression | array_initializer ;

// Modifiers and annotations

modifier
    : 'public' | 'protected' | 'private' | 'static' | 'final' | 'abstract' | 'strictfp'
    | annotation
    | {ofMember}? (
        {rare}? 'default' | 'synchronized' | 'native' | 'transient' | 'volatile'
        | {rare}? 'sealed' | {rare}? non_sealed
      )
    ;

// This is no token, since it may be a subtraction.
non_sealed : 'non' {adjacent}? '-' {adjacent}? 'sealed' ;

variable_modifier : {firstFinal}? 'final' | annotation ;

annotation : '@' qualified_name ('(' (element_pair (',' element_pair)* | element_value)? ')')? ;

element_pair : identifier '=' element_value ;

element_value
    : expression
    | annotation
    | '{' (element_value (',' element_value)*)? ','? '}'
    ;

// Types

type : ({rare}? annotation)* (primitive_type | class_type) dimension* ;

primitive_type : 'int' | 'boolean' | 'byte' | 'char' | 'short' | 'long' | 'float' | 'double' ;

class_type
    : ({rare}? annotation)* identifier type_arguments? ({outsideList}? '.' annotation* identifier type_arguments?)*
    ;

class_types : class_type (',' class_type)* ;

dimension : ({rare}? annotation)* '[' ']' ;

type_arguments : '<' type_argument (',' type_argument)* '>' ;

type_argument
    : {rare}? type
    | class_type
    | ({rare}? annotation)* '?' (('extends' | 'super') ({rare}? type | class_type))?
    ;

type_parameters : '<' type_parameter (',' type_parameter)* '>' ;

type_parameter : annotation* identifier ('extends' class_type ('&' class_type)*)? ;

// Statements

block : '{' statement* '}' ;

// Bodies are generated as blocks, since a declaration cannot be one.
statement
    : block
    | 'if' '(' expression ')' ({rare}? statement | block) ('else' ({rare}? statement | block))?
    | 'return' expression? ';'
    | 'throw' expression ';'
    | 'for' '(' (variable_declaration | statement_expressions)? ';' expression? ';' statement_expressions? ')'
      ({rare}? statement | block)
    | 'for' '(' variable_modifier* type identifier dimension* ':' expression ')'
      ({rare}? statement | block)
    | 'while' '(' expression ')' ({rare}? statement | block)
    | 'do' ({rare}? statement | block) 'while' '(' expression ')' ';'
    | 'try' resources? block (catch_clause+ finally_clause? | finally_clause)
    | 'try' resources block
    | 'switch' '(' expression ')' switch_block
    | 'synchronized' '(' expression ')' block
    | 'assert' expression (':' expression)? ';'
    | {inLoopOrSwitch}? 'break' ({rare}? identifier)? ';'
    | {inLoop}? 'continue' ({rare}? identifier)? ';'
    | {inSwitchExpression}? 'yield' expression ';'
    | ';'
    | variable_declaration ';'
    | {rare}? expression ';'
    | statement_expression ';'
    | identifier ':' ({rare}? statement | block)
    | {inBlock}? type_declaration
    ;

variable_declaration : variable_modifier* type declarator (',' declarator)* ;

statement_expressions : statement_expression (',' statement_expression)* ;

// Only some expressions may be statements.
statement_expression
    : {rare}? expression
    | variable assignment_operator expression
    | variable increment_operator
    | (variable '.')? identifier arguments
    | 'new' class_type arguments
    ;

resources : '(' resource (';' resource)* ';'? ')' ;

resource
    : variable_modifier* type identifier '=' expression
    | {rare}? expression
    ;

catch_clause : 'catch' '(' variable_modifier* class_type ('|' class_type)* identifier ')' block ;

finally_clause : 'finally' block ;

switch_block : '{' (switch_group+ | switch_rule+)? '}' ;

switch_group : switch_label ':' statement* ;

switch_rule : switch_label '->' ({rare}? statement | block) ;

switch_label
    : 'case' case_item (',' case_item)* ({afterPattern}? 'when' expression)?
    | 'default'
    ;

case_item : pattern | {rare}? expression | literal | {rare}? 'default' ;

pattern
    : variable_modifier* type identifier
    | class_type '(' (pattern (',' pattern)*)? ')'
    | {newest}? '_'
    ;

// Expressions

// Names come late so that a call or an assignment is tried first. `(a) - b` is no cast, so parentheses come early.
expression
    : literal
    | '(' expression ')'
    | identifier arguments
    | expression '.' ({rare}? type_arguments)? identifier arguments
    | expression '.' identifier
    | expression '[' expression ']'
    | expression {rare}? '.' ('this' | 'super' | type_arguments? 'super' arguments)
    | expression {rare}? '.' 'new' type_arguments? class_type ('<' '>')? arguments class_body?
    | expression '::' ({rare}? type_arguments)? identifier
    | 'new' ({rare}? type_arguments)? class_type ('<' '>')? arguments class_body?
    | 'new' ({rare}? annotation)* (primitive_type | class_type) (array_size+ dimension* | dimension+ array_initializer)
    | 'switch' '(' expression ')' switch_block
    | {rare}? type_arguments? ('this' | 'super') arguments
    | expression {rare}? increment_operator
    | {rare}? increment_operator expression
    | unary_operator expression
    | '(' type ('&' class_type)* ')' expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression 'instanceof' (pattern | type)
    | expression relational_operator expression
    | expression equality_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression '&&' expression
    | expression '||' expression
    | <assoc=right> expression '?' expression ':' expression
    | <assoc=right> expression {rare}? assignment_operator expression
    | variable assignment_operator expression
    | identifier
    | 'this'
    | {rare}? 'super'
    | lambda_parameters '->' (block | expression)
    | (class_type '::' 'new' | {rare}? type '::' type_arguments? (identifier | 'new'))
    | ({rare}? type | 'void' | primitive_type | identifier) '.' 'class'
    ;

// The usual targets of an assignment.
variable : ('this' '.')? identifier ('.' identifier | '[' expression ']')* ;

arguments : '(' (expression (',' expression)*)? ')' ;

array_size : annotation* '[' expression ']' ;

lambda_parameters : identifier | '(' identifier (',' identifier)* ')' | parameters ;

increment_operator : '++' | '--' ;
unary_operator : '-' | '+' | '!' | '~' ;
multiplicative_operator : '*' | '/' | '%' ;
additive_operator : '+' | '-' ;
// `>>` is no token, since it may close two lists of type arguments.
shift_operator : '<<' | '>' {adjacent}? '>' {adjacent}? '>' | '>' {adjacent}? '>' ;
relational_operator : '<' | '>' | '<=' | '>=' ;
equality_operator : '==' | '!=' ;
assignment_operator : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '&=' | '|=' | '^=' | '<<=' | '>>=' | '>>>=' ;

literal : number | string | CHARACTER | 'true' | 'false' | 'null' ;

number : INTEGER | FLOAT ;

string : STRING | {rare}? TEXT_BLOCK ;

qualified_name : identifier ('.' identifier)* ;

identifier
    : IDENTIFIER
    | {rare}? ( 'exports' | 'module' | 'non' | 'open' | 'opens' | 'permits' | 'provides' | 'record' | 'requires'
              | 'sealed' | 'to' | 'transitive' | 'uses' | 'when' | 'with' | 'yield' | '_' )
    ;

// Tokens

RESERVED : 'const' | 'goto' ;

IDENTIFIER : LETTER (LETTER | [0-9])* ;

INTEGER
    : ( '0' ([0-7_]* [0-7])?
      | [1-9] ([0-9_]* [0-9])?
      | '0' [xX] HEX_DIGITS
      | '0' [bB] [01] ([01_]* [01])?
      ) [lL]?
    ;

FLOAT
    : (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? [fFdD]?
    | DIGITS (EXPONENT [fFdD]? | [fFdD])
    | '0' [xX] (HEX_DIGITS '.'? | HEX_DIGITS? '.' HEX_DIGITS) [pP] [+-]? DIGITS [fFdD]?
    ;

CHARACTER : '\'' (~['\\\r\n] | ESCAPE) '\'' ;

STRING : '"' (~["\\\r\n] | ESCAPE)* '"' ;

TEXT_BLOCK : '"""' [ \t\f]* [\r\n] (~[\\] | '\\' .)*? '"""' ;

WHITESPACE : [ \t\f\r\n\u001A]+ -> skip ;
BLOCK_COMMENT : '/*' .*? '*/' -> skip ;
LINE_COMMENT : '//' ~[\r\n]* -> skip ;

fragment LETTER : [a-zA-Z] | [_$] | [\u00A0-\u{10FFFF}] | UNICODE_ESCAPE ;
fragment DIGITS : [0-9] ([0-9_]* [0-9])? ;
fragment HEX_DIGIT : [0-9a-fA-F] ;
fragment HEX_DIGITS : HEX_DIGIT ((HEX_DIGIT | '_')* HEX_DIGIT)? ;
fragment EXPONENT : [eE] [+-]? DIGITS ;
fragment ESCAPE : BACKSLASH ([bstnfr"'] | BACKSLASH | [0-3]? [0-7] [0-7]?) | UNICODE_ESCAPE ;
fragment BACKSLASH : '\\' | '\\' 'u'+ '005' [cC] ;
fragment UNICODE_ESCAPE : '\\' 'u'+ HEX_DIGIT HEX_DIGIT HEX_DIGIT HEX_DIGIT ;
