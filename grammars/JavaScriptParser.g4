// ECMAScript 2026, scripts and modules, with the forms that Annex B allows in browsers. Beyond the standard, it has
// JSX, decorators, `accessor`, and the phases of imports.
//
// {rare}? marks what is parsed but not generated: forms that are merely tolerated, or whose validity depends on names,
// on spelling or on what follows. Predicates such as {inLoop}? name the contexts in javascript.yaml, outside which a
// form is not generated. Early errors, such as a bad assignment target, are left to the compiler.
parser grammar JavaScriptParser;

options { tokenVocab = JavaScriptLexer; }

program : statement* EOF ;

// Statements

// A block or a declaration comes before the expression that starts with the same token.
statement
    : block
    | variable_declaration (';' | {rare}? {lineBreak}?)
    | function_declaration
    | {mayDeclare}? class_declaration
    | {atTop}? import_declaration (';' | {rare}? {lineBreak}?)
    | {atTop}? export_declaration
    | {newest}? decorated_class
    | expression_list (';' | {rare}? {lineBreak}?)
    | 'if' '(' expression_list ')' statement ('else' statement)?
    | 'for' '(' (variable_declaration | expression_list | {newest}? using_declaration)? ';' expression_list? ';'
      expression_list? ')' statement
    | 'for' ({inAsync}? 'await')? '(' loop_variable ('in' expression_list | 'of' expression) ')' statement
    | 'while' '(' expression_list ')' statement
    | 'do' statement 'while' '(' expression_list ')' (';' | {rare}?)
    | 'switch' '(' expression_list ')' '{' switch_case* '}'
    | 'try' block (catch_clause finally_clause? | finally_clause)
    | 'throw' {sameLine}? expression_list (';' | {rare}? {lineBreak}?)
    | {inFunction}? 'return' ({sameLine}? expression_list)? (';' | {rare}? {lineBreak}?)
    | {inLoopOrSwitch}? ('break' | {inLoop}? 'continue') ({rare}? {sameLine}? identifier)?
      (';' | {rare}? {lineBreak}?)
    | {rare}? 'with' '(' expression_list ')' statement
    | 'debugger' (';' | {rare}? {lineBreak}?)
    | identifier ':' statement
    | ';'
    | {newest}? using_declaration (';' | {lineBreak}?)
    ;

block : '{' statement* '}' ;

loop_variable
    : declaration_keyword binding
    | identifier
    | {rare}? expression
    | {rare}? 'var' identifier '=' expression
    | {newest}? using_keyword identifier
    ;

switch_case : ('case' expression_list | {firstDefault}? 'default') ':' statement* ;

catch_clause : 'catch' ('(' binding ')' | {anywhere}?) block ;

finally_clause : 'finally' block ;

// Variables and patterns

variable_declaration : declaration_keyword declarator (',' declarator)* ;

declaration_keyword : 'var' | {mayDeclare}? ('let' | 'const') ;

declarator
    : identifier ('=' expression)?
    | (array_pattern | object_pattern) '=' expression
    ;

// It takes no pattern, since `using [a] = b` assigns to an element.
using_declaration : using_keyword resource (',' resource)* ;

using_keyword : ({inAsync}? 'await' {sameLine}?)? 'using' {sameLine}? ;

resource : identifier '=' expression ;

binding : identifier | array_pattern | object_pattern ;

array_pattern
    : '[' (pattern_element (',' pattern_element)*)? ']'
    | '[' (pattern_element? ',')+ pattern_element? ']'
    ;

object_pattern : '{' (pattern_property (',' pattern_property)* ','?)? '}' ;

pattern_property
    : property_name ':' pattern_element
    | ({rare}? '...')? identifier ('=' expression)?
    ;

// Some parsers read a pattern as an expression and check it later, so any expression is a last resort.
pattern_element
    : ({rare}? '...')? binding ('=' expression)?
    | {rare}? expression
    ;

// Functions and classes

function_declaration
    : ({mayDeclare}? 'async' {sameLine}?)? 'function' ({mayDeclare}? '*')? identifier parameters block
    ;

function_expression : ('async' {sameLine}?)? 'function' '*'? identifier? parameters block ;

arrow_function : ('async' {sameLine}?)? (identifier | parameters) {sameLine}? '=>' (block | expression) ;

parameters : '(' (parameter (',' parameter)* ','?)? ')' ;

parameter : ({rare}? '...')? binding ('=' expression)? ;

class_declaration : 'class' identifier superclass? class_body ;

class_expression : 'class' identifier? superclass? class_body ;

// Decorators are no optional part of plain classes, since patterns would then mention them, and most tools reject them.
decorated_class : (decorator* 'export' 'default'?)? decorator* 'class' identifier? superclass? class_body ;

superclass : 'extends' (identifier | {rare}? expression) ;

class_body : '{' class_member* '}' ;

class_member
    : 'static'? method
    | 'static' block
    | {anywhere}? 'static'? property_name ('=' expression)? (';' | {lineBreak}?)
    | {anywhere}? ';'
    | {newest}? 'static'? 'accessor' {sameLine}? property_name ('=' expression)? (';' | {lineBreak}?)
    | {newest}? decorator+ class_member
    ;

decorator : '@' (identifier | '(' expression_list ')') ('.' member_name | arguments)* ;

method
    : ('async' {sameLine}?)? '*'? property_name parameters block
    | 'get' property_name '(' ')' block
    | 'set' property_name '(' parameter ({rare}? ',')? ')' block
    ;

// Modules

import_declaration
    : 'import' (import_clause ({rare}? ',' import_clause)? 'from')? string ({rare}? import_attributes)?
    ;

import_clause
    : identifier
    | '*' 'as' identifier
    | specifiers
    | {newest}? ('defer' '*' 'as' | 'source') identifier
    ;

import_attributes : {rare}? ('with' | {sameLine}? 'assert') object ;

export_declaration
    : 'export' 'default'? (function_declaration | class_declaration)
    | 'export' 'default' (function_expression | class_expression)
    | 'export' (variable_declaration | 'default' expression | export_list) (';' | {rare}? {lineBreak}?)
    ;

export_list
    : specifiers ('from' string ({rare}? import_attributes)?)?
    | '*' ('as' export_name)? 'from' string ({rare}? import_attributes)?
    ;

specifiers : '{' (specifier (',' specifier)* ','?)? '}' ;

specifier : export_name ('as' export_name)? ;

export_name : identifier | {rare}? (reserved_word | string) ;

// Expressions

expression_list : expression (',' expression)* ;

expression
    : expression '.' member_name
    | expression '[' expression_list ']'
    | 'new' identifier arguments
    | {rare}? 'new' '.' identifier
    | {rare}? 'new' expression
    | expression arguments
    // Two tokens, because `a?.5:0` is a conditional.
    | expression '?' {adjacent}? '.' (member_name | '[' expression_list ']' | arguments)
    | expression template
    | expression {rare}? {sameLine}? update_operator
    | {rare}? update_operator expression
    | unary_operator expression
    | {inAsync}? 'await' expression
    | <assoc=right> expression '**' expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression relational_operator expression
    | expression equality_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression '&&' expression
    | expression '||' expression
    | expression '??' expression
    // One level, because the last branch of a conditional may be an assignment.
    | <assoc=right> expression ('?' expression ':' | {rare}? assignment_operator) expression
    | {inGenerator}? 'yield' ({sameLine}? '*'? expression)?
    // Spread is an expression here, so that lists of arguments and elements need no rule of their own.
    | {inArguments}? '...' expression
    | {asValue}? function_expression
    | {asValue}? class_expression
    | {asValue}? object
    | identifier
    | {asValue}? arrow_function
    | '(' expression_list ')'
    | '(' enclosed_expression ')'
    | number
    | string
    | array
    | template
    | {rare}? regular_expression
    | 'this'
    | 'null'
    | 'true'
    | 'false'
    | {rare}? 'super'
    | {rare}? 'import' (arguments | '.' identifier)
    | {rare}? PRIVATE_NAME 'in' expression
    | {newest}? decorator+ class_expression
    | {newest}? jsx_element
    ;

// These cannot be an operand or start a statement, so they are generated in parentheses, where they always fit.
// The parser has read them as plain expressions before it gets here.
enclosed_expression
    : assignment_target assignment_operator expression
    | assignment_target update_operator
    | update_operator assignment_target
    | function_expression
    | arrow_function
    | class_expression
    | object
    ;

assignment_target : identifier ('.' member_name | '[' expression ']')* ;

arguments : '(' (expression (',' expression)* ','?)? ')' ;

update_operator : '++' | '--' ;

unary_operator : '!' | '-' | '+' | '~' | 'typeof' | 'void' | 'delete' ;

multiplicative_operator : '*' | '/' | '%' ;

additive_operator : '+' | '-' ;

shift_operator : '<<' | '>>' | '>>>' ;

relational_operator : '<' | '>' | '<=' | '>=' | 'instanceof' | 'in' ;

equality_operator : '==' | '!=' | '===' | '!==' ;

assignment_operator
    : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '<<=' | '>>=' | '>>>=' | '&=' | '^=' | '|='
    | ('**=' | '&&=' | '||=' | '??=')
    ;

// Literals and names

array
    : '[' (expression (',' expression)* ','?)? ']'
    | '[' (expression? ',')+ expression? ']'
    ;

object : '{' (property (',' property)* ','?)? '}' ;

// A shorthand has a default value only where the object is assigned to.
property
    : property_name ':' expression
    | method
    | identifier ({rare}? '=' expression)?
    | '...' expression
    ;

property_name : identifier | string | number | '[' expression ']' | (reserved_word | {inClass}? PRIVATE_NAME) ;

member_name : identifier | (reserved_word | {rare}? PRIVATE_NAME) ;

template : BACKTICK (TEMPLATE_TEXT | substitution | {rare}? TEMPLATE_SIGN)* BACKTICK ;

substitution : SUBSTITUTION_START expression_list '}' ;

regular_expression : REGULAR_EXPRESSION ;

number : NUMBER | {rare}? UNUSUAL_NUMBER ;

string : STRING ;

identifier
    : IDENTIFIER
    | {rare}? (
        UNICODE_IDENTIFIER
        | 'as' | 'assert' | 'async' | 'await' | 'from' | 'get' | 'let' | 'of' | 'set' | 'static' | 'yield'
    )
    ;

reserved_word
    : 'break' | 'case' | 'catch' | 'class' | 'const' | 'continue' | 'debugger' | 'default' | 'delete' | 'do' | 'else'
    | 'enum' | 'export' | 'extends' | 'false' | 'finally' | 'for' | 'function' | 'if' | 'import' | 'in' | 'instanceof'
    | 'new' | 'null' | 'return' | 'super' | 'switch' | 'this' | 'throw' | 'true' | 'try' | 'typeof' | 'var' | 'void'
    | 'while' | 'with'
    ;

// JSX

// The second is a fragment. The names of opening and closing tags are not compared.
jsx_element
    : TAG_START jsx_tag_name jsx_attribute* (TAG_SLASH | TAG_END jsx_child* CLOSING_TAG_START jsx_tag_name) ELEMENT_END
    | TAG_START TAG_END jsx_child* CLOSING_TAG_START ELEMENT_END
    ;

// A lone name in lower case, or with a hyphen, is a string. Any other is a variable.
jsx_tag_name
    : JSX_NAME
    | {rare}? (JSX_UNUSUAL_NAME | jsx_name JSX_COLON jsx_name)
    | jsx_variable (JSX_DOT jsx_member_name)*
    ;

jsx_variable : JSX_IDENTIFIER | {rare}? (JSX_NAME | JSX_UNUSUAL_NAME) ;

jsx_member_name : JSX_NAME | JSX_IDENTIFIER | {rare}? JSX_UNUSUAL_NAME ;

jsx_name : JSX_NAME | JSX_IDENTIFIER | {rare}? JSX_UNUSUAL_NAME ;

jsx_attribute
    : jsx_name ({rare}? JSX_COLON jsx_name)? (JSX_ASSIGN jsx_value)?
    | '{' '...' expression '}'
    ;

jsx_value : JSX_STRING | '{' expression '}' | {rare}? jsx_element ;

jsx_child : JSX_TEXT | jsx_element | '{' expression? '}' | {rare}? ('{' expression_list '}' | JSX_SIGN) ;
