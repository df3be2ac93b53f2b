// Python 3, up to 3.14.
//
// {rare}? marks what is parsed but not generated: forms that are merely tolerated, or whose validity
// depends on names, on spelling or on what follows. The other predicates name the contexts in python.yaml, outside
// which a form is not generated.
parser grammar PythonParser;

options { tokenVocab = PythonLexer; }

module : statement* EOF ;

statement
    : simple_statements
    | function_definition
    | class_definition
    | if_statement
    | for_statement
    | while_statement
    | try_statement
    | with_statement
    | match_statement
    ;

block : NEWLINE INDENT statement+ DEDENT | simple_statements ;

// Simple statements

simple_statements : simple_statement (';' simple_statement)* ';'? NEWLINE ;

// An expression comes first: giving up on it costs only the left side of an assignment.
simple_statement
    : expression
    | assignment
    | expression_list
    | import_statement
    | 'pass'
    | 'del' target (',' target)* ','?
    | 'assert' expression (',' expression)?
    | 'raise' (expression ('from' expression)?)?
    | 'global' identifier (',' identifier)*
    | 'type' identifier type_parameters? '=' expression
    | {inFunction}? 'return' (expression | expression_list)?
    | {inLoop}? 'break'
    | {inLoop}? 'continue'
    | {rare}? 'nonlocal' identifier (',' identifier)*
    ;

assignment
    : (target | target_list) '=' ((target | target_list) '=')*? (expression | expression_list)
    | target assignment_operator (expression | expression_list)
    | target ':' expression ('=' (expression | expression_list))?
    ;

assignment_operator
    : '+=' | '-=' | '*=' | '/=' | '//=' | '%=' | '@=' | '**=' | '<<=' | '>>=' | '&=' | '|=' | '^='
    ;

target
    : identifier
    | target '.' identifier
    | target subscripts
    | {unpacks}? '(' target_list? ')'
    | {unpacks}? '[' target_list? ']'
    | {laterTarget}? '*' target
    | {rare}? expression ('.' identifier | subscripts)
    ;

target_list : target (',' target)* ','? ;

import_statement
    : 'import' imported_module (',' imported_module)*
    | 'from' (dots* module_name | dots+) 'import' imported_names
    ;

imported_module : module_name ('as' identifier)? ;

imported_names
    : imported_name (',' imported_name)*
    | '(' imported_name (',' imported_name)* ','? ')'
    | {atModuleLevel}? '*'
    ;

imported_name : identifier ('as' identifier)? ;

module_name : identifier ('.' identifier)* ;

dots : '.' | '...' ;

// Definitions

function_definition
    : decorator* 'async'? 'def' identifier type_parameters?
      '(' (parameter (',' parameter)* ','?)? ')' ('->' expression)? ':' block
    ;

class_definition : decorator* 'class' identifier type_parameters? arguments? ':' block ;

decorator : '@' expression NEWLINE ;

// Defaults and markers are valid only in a certain order.
parameter
    : identifier (':' expression)? ('=' expression)?
    | {firstStar}? ('*' | {rare}? '**') identifier (':' expression)?
    | {rare}? ('*' | '/')
    ;

type_parameters : '[' type_parameter (',' type_parameter)* ','? ']' ;

type_parameter : (identifier (':' expression)? | ('*' | '**') identifier) ({rare}? '=' expression)? ;

// Control flow

if_statement : 'if' expression ':' block elif_clause* else_clause? ;

elif_clause : 'elif' expression ':' block ;

else_clause : 'else' ':' block ;

for_statement
    : ({inAsync}? 'async')? 'for' (target | target_list) 'in' (expression | expression_list) ':' block else_clause?
    ;

while_statement : 'while' expression ':' block else_clause? ;

try_statement : 'try' ':' block (except_clause+ else_clause? finally_clause? | finally_clause) ;

except_clause
    : 'except' ({groupsOnly}? '*')? expression ('as' identifier)? ':' block
    | {anywhere}? 'except' ':' block
    | {newest}? 'except' '*'? expression_list ':' block
    ;

finally_clause : 'finally' ':' block ;

with_statement
    : ({inAsync}? 'async')? 'with' (with_item (',' with_item)* | '(' with_item (',' with_item)* ','? ')') ':' block
    ;

with_item : expression ('as' target)? ;

// Pattern matching

match_statement : 'match' (expression | expression_list) ':' NEWLINE INDENT case_clause+ DEDENT ;

case_clause : 'case' pattern (',' pattern)* ','? ('if' expression)? ':' block ;

pattern
    : '-'? number ({rare}? additive_operator number)?
    | string+
    | constant
    | identifier ('.' identifier)* '(' (argument_pattern (',' argument_pattern)* ','?)? ')'
    | identifier ('.' identifier)+
    | {inPattern}? ({inSequence}? '*')? identifier
    | '(' (pattern (',' pattern)* ','?)? ')'
    | '[' (pattern (',' pattern)* ','?)? ']'
    | '{' (entry_pattern (',' entry_pattern)* ','?)? '}'
    | pattern '|' pattern
    | pattern {wholePattern}? 'as' identifier
    ;

argument_pattern : (identifier '=')? pattern ;

entry_pattern : {rare}? pattern ':' pattern | {rare}? '**' identifier | number ':' pattern ;

// Expressions

// `not` and `lambda` cannot follow most operators, so they are generated only in parentheses.
expression
    : identifier
    | number
    | string
    | format_string
    | constant
    | '...'
    | '(' expression ')'
    | tuple
    | list
    | dictionary
    | set
    | comprehension
    | {rare}? (string | format_string) (string | format_string)+
    | {newest}? template_string+
    | '(' ('not' expression | 'lambda' lambda_parameters? ':' expression | identifier ':=' expression) ')'
    | expression '.' identifier
    | expression arguments
    | expression subscripts
    | {inAsync}? 'await' expression
    | <assoc=right> expression '**' expression
    | unary_operator expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression comparison_operator expression
    | {asValue}? 'not' expression
    | expression 'and' expression
    | expression 'or' expression
    | <assoc=right> expression 'if' expression 'else' expression
    | {asValue}? 'lambda' lambda_parameters? ':' expression
    | {inDisplay}? '*' expression
    | expression {rare}? ':=' expression
    | {mayYield}? 'yield' ('from' expression | expression_list)?
    ;

expression_list : expression (',' expression)* ','? ;

unary_operator : '-' | '+' | '~' ;
multiplicative_operator : '*' | '/' | '//' | '%' | '@' ;
additive_operator : '+' | '-' ;
shift_operator : '<<' | '>>' ;
comparison_operator : '<' | '>' | '<=' | '>=' | '==' | '!=' | 'in' | 'not' 'in' | 'is' 'not' | 'is' ;

arguments
    : '(' (argument (',' argument)* ','?)? ')'
    | {inCall}? '(' expression for_clause+ ')'
    ;

argument : expression | identifier '=' expression | '**' expression ;

subscripts : '[' subscript (',' subscript)* ','? ']' ;

subscript : expression | expression? ':' expression? (':' expression?)? ;

lambda_parameters : lambda_parameter (',' lambda_parameter)* ','? ;

lambda_parameter
    : identifier ('=' expression)?
    | {firstStar}? ('*' | {rare}? '**') identifier
    | {rare}? ('*' | '/')
    ;

tuple : '(' (expression (',' expression)* ','?)? ')' ;

list : '[' (expression (',' expression)* ','?)? ']' ;

set : '{' expression (',' expression)* ','? '}' ;

dictionary : '{' (entry (',' entry)* ','?)? '}' ;

entry : expression ':' expression | '**' expression ;

comprehension
    : '[' expression for_clause+ ']'
    | '(' expression for_clause+ ')'
    | '{' expression (':' expression)? for_clause+ '}'
    ;

for_clause : ({inAsync}? 'async')? 'for' (target | target_list) 'in' expression ('if' expression)* ;

format_string : FORMAT_START (FORMAT_TEXT | replacement_field)* FORMAT_END ;

template_string : TEMPLATE_START (FORMAT_TEXT | replacement_field)* FORMAT_END ;

// Before 3.12 a field cannot hold every expression, so only a name is generated.
replacement_field
    : '{' ({rare}? expression | {rare}? expression_list | identifier) '='? CONVERSION? format_specification? '}'
    ;

format_specification : ':' (FORMAT_TEXT | replacement_field)* ;

constant : 'None' | 'True' | 'False' ;
number : NUMBER ;
string : STRING | BYTES | {rare}? LENIENT_STRING ;
identifier : IDENTIFIER | {rare}? (UNICODE_IDENTIFIER | 'match' | 'case' | 'type') ;
