// C++23 with GNU and Clang extensions.
//
// There is no symbol table: where a name could be a type, a template or a value, the order of the alternatives gives
// the likely reading. Preprocessor lines are skipped, since they can stand anywhere.
//
// Before the parser leaves an alternative, it tries every other reading of what that has matched. So whatever holds a
// body is decided before the body, and the alternatives that start with a keyword come first.
//
// {rare}? marks what is parsed but not generated: macros, and forms that need certain types or names. {loose}? marks
// what stands for text that is not understood. The other predicates name the contexts in cpp.yaml.
grammar Cpp;

translation_unit : declaration* EOF ;

// Members are declarations too, so that they can move out of their class.
declaration
    : template_declaration
    | alias_declaration
    | {rare}? using_declaration
    | {outsideClass}? namespace_definition
    | {inClass}? access ':'
    | class_declaration
    | function
    | simple_declaration
    | {rare}? static_assertion
    | {rare}? concept_definition
    | {rare}? instantiation
    | {rare}? using_directive
    | {rare}? namespace_alias
    | {rare}? linkage
    | {rare}? module_declaration
    | {rare}? asm_statement
    | {rare}? attribute* ';'
    | {rare}? unusual_declaration
    | {rare}? unusual_function
    | {rare}? ('__extension__' | 'export') declaration
    | {rare}? macro
    | {loose}? unknown
    ;

// ---- Namespaces and modules

namespace_definition
    : 'inline'? 'namespace' ({rare}? attribute)* (identifier ({rare}? '::' 'inline'? identifier)*)?
      ({rare}? (attribute | macro))* '{' declaration* '}'
    ;

namespace_alias : 'namespace' identifier '=' name ';' ;

using_directive : attribute* 'using' ('namespace' | 'enum') name attribute* ';' ;

using_declaration : 'using' imported (',' imported)* ';' ;

imported : 'typename'? name (attribute | macro)* '...'? ;

linkage : ('extern' string | 'export') '{' declaration* '}' ;

module_declaration
    : 'export'? ('module' | 'import') (module_name? (':' (module_name | 'private'))? | string | '<' ~'>'+ '>')
      attribute* ';'
    ;

module_name : identifier ('.' identifier)* ;

// ---- Templates

template_declaration
    : 'template' template_parameters ({rare}? requires_clause)?
      ({rare}? declaration | alias_declaration | function)
    ;

template_parameters : '<' template_parameter (',' template_parameter)* '>' | {rare}? '<' '>' ;

template_parameter
    : ({rare}? 'template' template_parameters requires_clause?)? ('class' | 'typename') ({rare}? '...')? identifier?
      ({rare}? '=' type_name)?
    | {rare}? type (declarator | '...' | abstract_declarator)? ('=' template_argument)?
    ;

template_arguments : '<' (template_argument (',' template_argument)*)? '>' ;

// `A<T>::value && b` goes on from what looked like a type, before the parser tries to read `A<T>` in another way.
template_argument
    : (type_name ({rare}? constant_rest)? | constant | {rare}? initializer_list) ({rare}? '...')? ;

// An expression that ends at the first `>`.
constant
    : ({rare}? (unary_operator | size_operator | '(' type_name ')'))*? primary
      ({rare}? (arguments | ('.' | '->') 'template'? name | '[' expression ']'))* ({rare}? constant_rest)?
    ;

constant_rest : (constant_operator | '?' expression ':') constant ;

constant_operator
    : '&&' | '||' | '==' | '!=' | '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '<<' | '<' | '<=' | '>='
    | 'and' | 'or'
    ;

instantiation : instantiation_keyword (class_declaration | function | simple_declaration) ;

instantiation_keyword : ('extern' | 'inline' | 'static')? 'template' ;

concept_definition : 'concept' identifier attribute* '=' expression ';' ;

requires_clause : 'requires' constraint (('&&' | '||' | 'and' | 'or') constraint)* ;

// Built-in traits look like calls.
constraint : name arguments? | primary ;

requires_expression : 'requires' parameters? '{' requirement* '}' ;

requirement
    : 'requires' expression ';'
    | '{' expression_list '}' 'noexcept'? ('->' name)? ';'
    | expression_list ';'
    | 'typename' name ';'
    ;

// ---- Classes and enumerations

class_declaration
    : ({rare}? modifier)* (class_specifier | enum_specifier)
      ({rare}? modifier* init_declarator (',' init_declarator)* | {rare}? modifier+)?? ';'
    | {rare}? modifier* (class_key | enum_key) attribute* macro* name ({rare}? enum_base)? ';'
    ;

class_specifier
    : class_key ({rare}? attribute)* ({rare}? macro)* class_name ({rare}? bases)? class_body
    | {rare}? class_key attribute* bases? class_body
    ;

class_name : name ({rare}? ('final' | '__final'))? ;

class_key : 'struct' | 'class' | 'union' ;

bases : ':' base (',' base)* ;

base : attribute* (access | 'virtual')* name '...'? | (access | 'virtual')* macro ;

access : 'public' | 'protected' | 'private' ;

class_body : '{' declaration* '}' ;

enum_specifier
    : enum_key ({rare}? attribute)* ({rare}? macro* name)? ({rare}? enum_base)?
      '{' (enumerator (',' enumerator)* ','?)? '}'
    ;

enum_key : 'enum' ({rare}? ('class' | 'struct'))? ;

enum_base : ':' type ;

enumerator : identifier ({rare}? (attribute | macro))* ('=' expression)? ;

// ---- Functions

// Constructors, destructors, conversions and deduction guides have no type.
function
    : ({rare}? modifier)* (type | {rare}?) declared_name ({rare}? attribute)* parameters ({rare}? function_qualifier)*
      ({rare}? trailing_type)? ({rare}? function_trailer)* function_body
    ;

// The name is in parentheses, as in `int (*f())[2] {}` and `T (max)() {}`.
unusual_function
    : modifier* type? pointer* (grouped_declarator | declared_name macro) suffix+ function_trailer* function_body ;

function_qualifier : qualifier | '&' | '&&' | exceptions | attribute | macro ;

exceptions : 'noexcept' ('(' expression ')')? | 'throw' '(' (template_argument (',' template_argument)* | '...')? ')' ;

trailing_type : '->' type_name ;

function_trailer : 'override' | 'final' | requires_clause | attribute | asm_label | macro ;

function_body
    : block
    | ';'
    | {rare}? member_initializers block
    | {rare}? '=' ('default' | 'delete' ('(' string ')')? | INTEGER) ';'
    | {rare}? 'try' member_initializers? block handler+
    ;

member_initializers : ':' member_initializer (',' member_initializer)* ;

member_initializer : name (arguments | initializer_list) '...'? ;

parameters : '(' (parameter (',' parameter)* ({rare}? ','? '...')? | {rare}? '...')? ')' ;

parameter
    : ({rare}? (modifier | 'this'))* type (declarator | {rare}? '...' | {rare}? abstract_declarator)?
      ({rare}? attribute)* ({rare}? '=' (expression | initializer_list))?
    | {rare}? modifier* type grouped_declarator suffix*
    ;

// ---- Variables and aliases

// Simple typedefs are here, since they have a value to inline.
alias_declaration
    : 'using' identifier ({rare}? (attribute | macro))* '=' type_name ';'
    | {rare}? 'typedef' type identifier attribute* ';'
    ;

// Only `auto` comes before bindings, or `a[i] = 1;` would be a declaration.
simple_declaration
    : ({rare}? modifier)* type init_declarator (',' init_declarator)* ';'
    | {rare}? modifier* 'auto' modifier* ('&' | '&&')? bindings initializer ';'
    ;

init_declarator
    : declarator ({rare}? (attribute | asm_label | macro))* ({rare}? ':' expression)? initializer?
    | {rare}? ':' expression
    ;

bindings : '[' identifier (',' identifier)* ']' ;

initializer : '=' (expression | {rare}? initializer_list) | {rare}? initializer_list | {rare}? arguments ;

// In a block, `T x(a * b);` is more likely a variable than a function.
construction : modifier* type identifier arguments ';' ;

// These look like expressions, so they are tried last.
unusual_declaration
    : modifier* type (pointer* grouped_declarator suffix* attribute* initializer? (',' init_declarator)*)? ';'
    | modifier* type name suffix* initializer? ';'
    ;

static_assertion : assertion_keyword '(' expression (',' expression)? ')' ';' ;

assertion_keyword : 'static_assert' | '_Static_assert' ;

modifier
    : 'static' | 'inline' | 'constexpr' | 'typedef' | 'friend' | 'virtual' | 'mutable' | 'consteval' | 'constinit'
    | 'thread_local' | 'register' | '__thread' | '_Thread_local' | '__inline' | '__inline__' | '_Noreturn'
    | '__extension__' | '__forceinline'
    | 'extern' string?
    | 'explicit' ('(' expression ')')?
    | qualifier
    | attribute
    | macro
    ;

// ---- Types and declarators

// The pointers of a first declarator are read with the type, so that any type can stand for another.
type
    : ({rare}? (qualifier | attribute))* (
        basic_type ({rare}? (basic_type | modifier))*
        | {rare}? ('typename'? name 'auto'? | 'auto' | computed_type) modifier*
        | {rare}? (class_specifier | enum_specifier | (class_key | 'enum') attribute* name) modifier*
        | {rare}? (name 'decltype' '(' 'auto' ')' | CAPITALS name modifier*)
      ) ({mayPoint}? pointer)*
    ;

type_name : type ({rare}? abstract_declarator)? ;

basic_type
    : 'int' | 'char' | 'bool' | 'short' | 'long' | 'unsigned' | 'signed' | 'float' | 'double'
    | {rare}? (
        'void' | 'wchar_t' | 'char8_t' | 'char16_t' | 'char32_t' | '__int128' | '__signed' | '__signed__'
        | '__auto_type' | ('_BitInt' | '_ExtInt') '(' expression ')'
      )
    ;

computed_type
    : ('typeof' | '__typeof' | '__typeof__') '(' (expression_list | type_name) ')'
    | ('__underlying_type' | '_Atomic') '(' type_name ')'
    ;

decltype : ('decltype' | '__decltype') '(' (expression_list | 'auto') ')' ;

// _Complex is here to combine with _Float32 and its kin, which are names since headers may define them.
qualifier
    : 'const' | 'volatile'
    | {rare}? (
        '__restrict' | '__restrict__' | '__const' | '__const__' | '__volatile' | '__volatile__' | '_Complex'
        | '__complex' | '__complex__' | '_Nonnull' | '_Nullable' | '_Null_unspecified'
        | '__cdecl' | '__stdcall' | '__fastcall' | '__thiscall'
      )
    ;

pointer : ('*' | {rare}? ('&' | '&&' | name '::' '*')) ({firstQualifier}? qualifier | {rare}? attribute)* ;

// A bare `(x)` is left to unusual_declaration, so that `f(x);` is a call.
declarator
    : ({rare}? pointer)* ({rare}? '...')? declared_name ({rare}? (suffix | attribute))*
    | {rare}? pointer* '(' (attribute | macro)* pointer declarator ')' suffix+
    ;

grouped_declarator : '(' attribute* (declarator | pointer* grouped_declarator suffix*) ')' ;

abstract_declarator
    : '(' (attribute | macro)* pointer+ '...'? abstract_declarator? ')' suffix*
    | suffix+
    ;

suffix : '[' expression? ']' | parameters function_qualifier* trailing_type? ;

// ---- Names

name : ({rare}? '::')? name_part ({rare}? '::' ('template'? name_part | destructor))* ;

// No `::` comes first, or `A::A()` would be a function `::A` of the type `A`.
declared_name : (name_part | {rare}? destructor) ({rare}? '::' ('template'? name_part | destructor))* ;

name_part : (identifier | {rare}? operator_name) ({rare}? template_arguments)? | {rare}? decltype ;

destructor : '~' (identifier template_arguments? | decltype) ;

operator_name : operator_keyword (overloaded_operator | type | string identifier?) ;

// A rule of its own, so that an operator has a word to define while the names in a conversion's type stay uses.
operator_keyword : 'operator' ;

overloaded_operator
    : '(' ')' | '[' ']' | ('new' | 'delete') ('[' ']')? | assignment_operator | shift_operator | relational_operator
    | equality_operator | multiplicative_operator | increment_operator | '<=>' | '+' | '-' | '!' | '~' | '&' | '|'
    | '^' | '&&' | '||' | ',' | '->' | '->*' | 'co_await' | 'and' | 'or' | 'not' | 'xor' | 'bitand' | 'bitor' | 'compl'
    ;

// ---- Attributes, assembly, macros and the unknown

attribute
    : ('__attribute__' | '__attribute') '(' '(' attribute_item? (',' attribute_item?)* ')' ')'
    | '[' '[' ('using' identifier ':')? attribute_item? (',' attribute_item?)* ']' ']'
    | ('alignas' | '_Alignas') arguments
    | '__declspec' '(' attribute_item* ')'
    ;

attribute_item : (identifier '::')? (identifier | qualifier) (arguments | '(' balanced* ')')? '...'? ;

asm_label : ('asm' | '__asm' | '__asm__') '(' string ')' ;

asm_statement
    : ('asm' | '__asm' | '__asm__') (qualifier | 'inline' | 'goto')* '(' string
      ((':' | '::') (asm_operand (',' asm_operand)*)?)* ')' ';'
    ;

asm_operand : ('[' identifier ']')? string ('(' expression_list ')')? | identifier ;

// An unexpanded macro, known by its capitals.
macro : CAPITALS ('(' balanced* ')')? ;

unknown : (identifier | group | ~('(' | ')' | '[' | ']' | '{' | '}' | ';'))+ (';' | '{' balanced* '}') ;

group : '(' balanced* ')' | '[' balanced* ']' ;

balanced : identifier | group | '{' balanced* '}' | ~('(' | ')' | '[' | ']' | '{' | '}') ;

// ---- Statements

block : '{' statement* '}' ;

statement
    : block
    | {inFunction}? 'return' (expression_list | initializer_list)? ';'
    | if_statement
    | for_statement
    | while_statement
    | do_statement
    | switch_statement
    | {inLoopOrSwitch}? ('break' | {inLoop}? 'continue') ';'
    | 'try' block handler+
    | {inBlock}? alias_declaration
    | {inBlock}? class_declaration
    | {rare}? construction
    | {inBlock}? simple_declaration
    | expression_list? ';'
    | {rare}? label statement?
    // The next three are for generation: the alternatives above parse the same text.
    | identifier assignment_operator expression ';'
    | '{' simple_declaration statement '}'
    | '[' '&' ']' block '(' ')' ';'
    | {rare}? (static_assertion | using_declaration | using_directive | namespace_alias | asm_statement)
    | {rare}? 'co_return' (expression_list | initializer_list)? ';'
    | {rare}? 'goto' (identifier | '*' expression_list) ';'
    | {rare}? '__label__' identifier (',' identifier)* ';'
    | {rare}? (attribute | '__extension__') statement
    | {rare}? unusual_declaration
    | {rare}? macro
    | {loose}? unknown
    ;

if_statement
    : 'if' (({rare}? ('constexpr' | macro))? '(' ({rare}? init_statement)?? condition ')' | {rare}? '!'? 'consteval')
      statement ('else' statement)?
    ;

for_statement
    : 'for' '(' (init_statement condition? ';' expression_list? | {rare}? init_statement?? range) ')' statement ;

range : modifier* type (declarator | bindings) ':' (expression_list | initializer_list) ;

while_statement : 'while' '(' condition ')' statement ;

do_statement : 'do' statement 'while' '(' expression_list ')' ';' ;

switch_statement : 'switch' '(' ({rare}? init_statement)?? condition ')' statement ;

init_statement : simple_declaration | expression_list? ';' | {rare}? alias_declaration ;

condition
    : {rare}? modifier* type (declarator | bindings) ('=' expression | '='? initializer_list)
    | expression_list
    ;

handler : 'catch' '(' ({rare}? parameter | '...') ')' block ;

label : (identifier | 'case' expression ('...' expression)? | 'default') ':' ;

// ---- Expressions

expression_list : expression (',' expression)* ;

expression
    : primary
    | {rare}? '&&' identifier
    | {rare}? '::'? 'new' arguments? (type ('[' expression? ']')* | '(' type_name ')') (arguments | initializer_list)?
    | expression {rare}? arguments
    | expression {rare}? ('.' | '->') ('template'? name | destructor)
    | expression {rare}? '[' (argument (',' argument)*)? ']'
    | expression {rare}? increment_operator
    | {rare}? increment_operator expression
    | unary_operator expression
    | {rare}? (size_operator | 'co_await' | '::'? 'delete' ('[' ']')?) expression
    | '(' type_name ')' expression
    | {rare}? '(' type_name ')' initializer_list
    | expression {rare}? ('.*' | '->*') expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression {rare}? '<=>' expression
    | expression relational_operator expression
    | expression equality_operator expression
    | expression ('&' | {rare}? 'bitand') expression
    | expression ('^' | {rare}? 'xor') expression
    | expression ('|' | {rare}? 'bitor') expression
    | expression ('&&' | {rare}? 'and') expression
    | expression ('||' | {rare}? 'or') expression
    | <assoc=right> expression '?' expression_list? ':' expression
    | <assoc=right> expression {rare}? assignment_operator expression
    | expression {rare}? assignment_operator initializer_list
    | {rare}? ('throw' | 'co_yield') expression
    | {rare}? ('throw' | 'co_yield' initializer_list)
    ;

// `(a) - b` is a subtraction, and `(a)(b)` a call: a cast is what is left.
primary
    : {rare}? string
    | name ({rare}? initializer_list)?
    | literal
    | '(' expression_list ')'
    | {rare}? 'this'
    | cast_operator '<' type_name '>' '(' expression_list ')'
    | size_operator '(' (type_name | expression_list) ')'
    | 'noexcept' '(' expression_list ')'
    | {rare}? 'sizeof' '...' '(' name ')'
    | {rare}? (basic_type | 'typename' name | 'auto' | computed_type) (arguments | initializer_list)
    | {rare}? lambda
    | {rare}? requires_expression
    | {rare}? fold
    | {rare}? '(' block ')'
    | {rare}? 'typeid' '(' (type_name | expression_list) ')'
    ;

fold : '(' (expression fold_operator)? '...' (fold_operator expression)? ')' ;

fold_operator : shift_operator | constant_operator | assignment_operator | ',' | '>' | '.*' | '->*' ;

lambda
    : '[' (capture (',' capture)*)? ']' (template_parameters requires_clause?)? attribute* parameters?
      (modifier | exceptions)* trailing_type? requires_clause? block
    ;

capture : '&'? '...'? identifier (initializer | '...')? | '&' | '=' | '*'? 'this' ;

arguments : '(' (argument (',' argument)*)? ')' ;

// Built-ins such as __is_same take types, as do many macros.
argument : (expression | {rare}? initializer_list | {rare}? type_name) ({rare}? '...')? ;

initializer_list : '{' (element (',' element)* ','?)? '}' ;

element : ({rare}? (designator+ '='? | identifier ':'))?? (expression | initializer_list) ({rare}? '...')? ;

designator : '.' identifier | '[' expression ('...' expression)? ']' ;

cast_operator : 'static_cast' | {rare}? ('const_cast' | 'reinterpret_cast' | 'dynamic_cast') ;

increment_operator : '++' | '--' ;

unary_operator
    : '-' | '+' | '!' | '~'
    | {rare}? ('*' | '&' | 'not' | 'compl' | '__extension__' | '__real' | '__real__' | '__imag' | '__imag__')
    ;

size_operator : 'sizeof' | '__alignof__' | {rare}? ('alignof' | '_Alignof' | '__alignof') ;

multiplicative_operator : '*' | '/' | '%' ;

additive_operator : '+' | '-' ;

// `>` is a token by itself, since it also closes template arguments.
shift_operator : '<<' | '>' {adjacent}? '>' ;

relational_operator : '<' | '>' | '<=' | '>=' ;

equality_operator : '==' | '!=' | {rare}? 'not_eq' ;

assignment_operator
    : '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '<<=' | '>' {adjacent}? '>=' | '&=' | '^=' | '|='
    | {rare}? ('and_eq' | 'or_eq' | 'xor_eq')
    ;

identifier : IDENTIFIER | {rare}? (CAPITALS | 'final' | 'override' | 'import' | 'module') ;

literal
    : INTEGER | CHARACTER | 'true' | 'false'
    | {rare}? (FLOATING | OTHER_NUMBER | OTHER_CHARACTER | 'nullptr' | '__null')
    ;

// Macros such as PRIu64 stand between the parts.
string : STRING ({rare}? (STRING | CAPITALS | IDENTIFIER STRING))* | {rare}? CAPITALS STRING (STRING | CAPITALS)* ;

// ---- Tokens

INTEGER : ([1-9] [0-9]* | '0' [0-7]* | '0' [xX] HEX+) ([uU] LONG? | LONG [uU]?)? ;

FLOATING : (([0-9]+ '.' [0-9]* | '.' [0-9]+) EXPONENT? | [0-9]+ EXPONENT) [fFlL]? ;

// Binary numbers, hexadecimal fractions, separators between digits, and other suffixes.
OTHER_NUMBER : '.'? [0-9] ([0-9a-zA-Z_.] | '\'' [0-9a-zA-Z_] | [eEpP] [+-])* ;

CHARACTER : '\'' ([ -&(-[\]-~] | '\\' [abfnrtv'"?\\0-7]) '\'' ;

OTHER_CHARACTER : ENCODING? '\'' (~['\\\r\n] | CONTINUATION)+ '\'' SUFFIX? ;

// A token cannot compare the delimiters of a raw string, so any delimiter ends one that starts with a delimiter.
STRING
    : ENCODING? '"' QUOTED '"' SUFFIX?
    | {rare}? ENCODING? 'R"(' .*? ')"' SUFFIX?
    | {rare}? ENCODING? 'R"' DELIMITER '(' .*? ')' DELIMITER '"' SUFFIX?
    ;

CAPITALS : '_'* [A-Z] [A-Z0-9]+ '_' [A-Z0-9_]+ | '_NOEXCEPT' ;

IDENTIFIER : LETTER (LETTER | [0-9])* ;

WHITE_SPACE : ([ \t\r\n\f\u000B] | '\\' '\r'? '\n')+ -> skip ;

COMMENT : (BLOCK_COMMENT | LINE_COMMENT) -> skip ;

// A comment can carry a directive over a line end, but `/*` in a string starts none.
DIRECTIVE
    : '#' ('/'? (~["/*\\\r\n] | CONTINUATION | '"' QUOTED '"') | '*' | '\'"\'' | BLOCK_COMMENT)*
      (LINE_COMMENT | '/'? ('"' QUOTED)?) -> skip
    ;

PRAGMA : '_Pragma' [ \t]* '(' [ \t]* '"' QUOTED '"' [ \t]* ')' -> skip ;

fragment BLOCK_COMMENT : '/*' (~'*' | '*'+ ~[*/])* '*'+ '/' ;
fragment LINE_COMMENT : '//' (~[\r\n] | '\\' '\r'? '\n')* ;
fragment QUOTED : (~["\\\r\n] | CONTINUATION)* ;
fragment CONTINUATION : '\\' ('\r\n' | .) ;
fragment ENCODING : [LuU] | 'u8' ;
fragment SUFFIX : '_' (LETTER | [0-9])* | 's' | 'sv' | 'if' ;
fragment DELIMITER : [a-zA-Z0-9_=*+~|#!@%^&$/-]+ ;
fragment LETTER : [a-zA-Z_$\u00A8-\u{EFFFF}] ;
fragment EXPONENT : [eE] [+-]? [0-9]+ ;
fragment LONG : 'l' | 'L' | 'll' | 'LL' ;
fragment HEX : [0-9a-fA-F] ;
