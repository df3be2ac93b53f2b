// SMT-LIB 2.6 and 2.7, with the common extensions of z3 and cvc5.
//
// A term has the rule of its sort where its head or its place tells that, so that it is replaced only by terms of the
// same sort. Integers and reals share a rule, as do all widths of bit-vectors; those generated are integers and bytes.
//
// {rare}? marks what is parsed but not generated, mostly since it needs certain sorts or names. {fallback}? marks what
// is not understood, seems ill-sorted, or only z3 accepts.
grammar SmtLib;

script : command* EOF ;

command
    : '(' 'assert' boolean ')'
    | '(' 'declare-fun' symbol '(' sort* ')' sort ')'
    | '(' 'declare-const' symbol sort ')'
    // The sort of a definition tells that of its body.
    | '(' 'define-fun' symbol parameters 'Bool' boolean ')'
    | '(' 'define-fun' symbol parameters ('Int' | {rare}? 'Real') arithmetic ')'
    | '(' 'define-fun' symbol parameters 'String' string ')'
    | {rare}? '(' ('define-fun' | 'define-fun-rec') symbol parameters sort term ')'
    | {rare}? '(' 'define-funs-rec' '(' function_head+ ')' '(' term+ ')' ')'
    | {rare}? '(' 'define-const' symbol sort term ')'
    | '(' 'declare-sort' symbol (NUMERAL | {rare}?) ')'
    | {rare}? '(' 'declare-sort-parameter' symbol ')'
    | '(' 'define-sort' symbol '(' symbol* ')' sort ')'
    | {rare}? '(' 'declare-datatype' symbol datatype ')'
    | {rare}? '(' ('declare-datatypes' | 'declare-codatatypes') '(' datatype_head+ ')' '(' datatype+ ')' ')'
    | {rare}? '(' ('declare-datatypes' | 'declare-codatatypes') '(' symbol* ')' '(' old_datatype* ')' ')'
    | '(' 'check-sat' ')'
    | '(' 'check-sat-assuming' '(' (boolean+ | {rare}?) ')' ')'
    | {rare}? '(' 'get-value' '(' term+ ')' ')'
    | {rare}? '(' ('set-info' | 'set-option') attribute ')'
    | {rare}? '(' 'set-logic' symbol ')'
    | {rare}? '(' ('push' | 'pop') NUMERAL? ')'
    | {rare}? '(' ('get-info' | 'get-option') KEYWORD ')'
    | {rare}? '(' 'echo' STRING ')'
    | {rare}? '(' plain_command ')'
    | {rare}? '(' ('simplify' | 'eval' | 'minimize' | 'maximize' | 'assert-soft' | 'get-qe') term attribute* ')'
    | {rare}? '(' ('check-sat-using' | 'apply') s_expression attribute* ')'
    | {fallback}? '(' 'assert' term ')'
    | {fallback}? '(' s_expression* ')'
    ;

plain_command
    : 'exit' | 'reset' | 'get-model' | 'get-proof' | 'get-assertions' | 'get-assignment' | 'get-unsat-core'
    | 'get-unsat-assumptions' | 'get-objectives' | 'reset-assertions'
    ;

function_head : '(' symbol parameters sort ')' ;

parameters : '(' variable* ')' ;

variable : '(' symbol sort ')' ;

// ---- Sorts

sort
    : 'Int' | 'Bool' | 'Real' | 'String'
    | '(' '_' 'BitVec' NUMERAL ')'
    | '(' 'Array' sort sort ({rare}? sort)* ')'
    | {rare}? (symbol | indexed_name)
    | {rare}? '(' (symbol | indexed_name) sort+ ')'
    ;

datatype_head : '(' symbol NUMERAL ')' ;

datatype : '(' 'par' '(' symbol+ ')' '(' constructor+ ')' ')' | '(' constructor+ ')' ;

// As before 2.6, which z3 still reads.
old_datatype : '(' symbol constructor+ ')' ;

constructor : '(' symbol selector* ')' | symbol ;

selector : '(' symbol sort ')' ;

// ---- Terms

term
    : {rare}? unsorted
    | boolean
    | arithmetic
    | bit_vector
    | string
    | regular_expression
    | array
    | floating_point
    | {fallback}? '(' (atom | '(' s_expression* ')') term* ')'
    | {fallback}? s_expression
    ;

// Those whose sort only a declaration or an operand tells.
unsorted
    : symbol
    | '(' function term+ ')'
    | '(' 'ite' boolean term term ')'
    | '(' 'let' bindings term ')'
    | '(' 'select' array term+ ')'
    | '(' '!' term attribute+ ')'
    | '(' 'as' (symbol | indexed_name) sort ')'
    | indexed_name
    | '(' 'match' term '(' match_case+ ')' ')'
    | '(' 'lambda' variables term ')'
    ;

function : symbol | indexed_name | '(' 'as' symbol sort ')' ;

indexed_name : '(' '_' SYMBOL (NUMERAL | symbol | HEXADECIMAL | BYTE | '(' s_expression* ')')+ ')' ;

// z3 accepts an empty list, and so the last binding can be inlined before its `let` goes.
bindings : '(' binding* ')' ;

binding : '(' symbol term ')' ;

variables : '(' variable+ ')' ;

match_case : '(' (symbol | '_' | '(' symbol (symbol | '_')+ ')') term ')' ;

boolean
    : 'true'
    | 'false'
    | symbol
    | '(' connective boolean+ ')'
    | '(' 'not' boolean ')'
    | {rare}? '(' equality term term+ ')'
    | {rare}? '(' 'let' bindings boolean ')'
    | '(' ('=>' | 'xor' | {rare}? 'implies') boolean boolean+ ')'
    | '(' comparison arithmetic arithmetic+ ')'
    | '(' bit_vector_relation bit_vector bit_vector ')'
    | '(' 'ite' boolean boolean boolean ')'
    | '(' ('forall' | 'exists') variables boolean ')'
    | {rare}? '(' '!' boolean attribute+ ')'
    | '(' string_relation string string ')'
    | '(' ('str.in_re' | {rare}? 'str.in.re') string regular_expression ')'
    | '(' 'str.is_digit' string ')'
    | '(' float_relation floating_point floating_point ({rare}? floating_point)* ')'
    | '(' float_class floating_point ')'
    | {rare}? '(' ('is_int' | '(' '_' 'divisible' NUMERAL ')') arithmetic ')'
    | {rare}? '(' '(' '_' 'is' symbol ')' term ')'
    // z3 writes these for short lists.
    | {fallback}? ('and' | 'or' | '(' ('and' | 'or') ')' | '(' 'distinct' term ')')
    | {rare}? unsorted
    // For generation: an alternative above parses the same text.
    | '(' 'let' '(' binding ')' boolean ')'
    | '(' equality (arithmetic arithmetic | bit_vector bit_vector | string string | array array) ')'
    ;

connective : 'and' | 'or' ;

equality : '=' | 'distinct' ;

comparison : '<' | '<=' | '>' | '>=' ;

arithmetic
    : NUMERAL
    | symbol
    | {rare}? DECIMAL
    | '(' sum_or_product arithmetic arithmetic+ ')'
    | '(' '-' arithmetic+ ')'
    | '(' ('div' | {rare}? '/') arithmetic arithmetic+ ')'
    | '(' ('mod' | {rare}? ('rem' | '^')) arithmetic arithmetic ')'
    | '(' ('abs' | {rare}? ('to_real' | 'to_int') | {fallback}? ('+' | '*')) arithmetic ')'
    | '(' 'ite' boolean arithmetic arithmetic ')'
    | {rare}? '(' 'let' bindings arithmetic ')'
    | '(' ('str.len' | 'str.to_int' | 'str.to_code' | {rare}? 'str.to.int') string ')'
    | '(' 'str.indexof' string string (arithmetic | {rare}?) ')'
    | '(' ('bv2nat' | {rare}? ('bv2int' | 'ubv_to_int' | 'sbv_to_int')) bit_vector ')'
    | {rare}? '(' 'fp.to_real' floating_point ')'
    | {rare}? unsorted
    // For generation.
    | '(' 'select' array arithmetic ')'
    ;

sum_or_product : '+' | '*' ;

bit_vector
    : BYTE
    | symbol
    | {rare}? (HEXADECIMAL | BINARY | '(' '_' BIT_VECTOR_VALUE NUMERAL ')')
    | '(' associative_operator bit_vector bit_vector ({rare}? bit_vector)* ')'
    | {rare}? '(' 'concat' bit_vector bit_vector+ ')'
    | {rare}? '(' '(' '_' 'extract' NUMERAL NUMERAL ')' bit_vector ')'
    | '(' bit_vector_operator bit_vector bit_vector ')'
    | '(' ('bvnot' | 'bvneg' | {rare}? ('bvredor' | 'bvredand')) bit_vector ')'
    | '(' '(' '_' ('rotate_left' | 'rotate_right' | {rare}? ('zero_extend' | 'sign_extend' | 'repeat')) NUMERAL ')'
      bit_vector ')'
    | '(' 'ite' boolean bit_vector bit_vector ')'
    | {rare}? '(' 'let' bindings bit_vector ')'
    | {rare}? '(' '(' '_' ('int2bv' | 'int_to_bv') NUMERAL ')' arithmetic ')'
    | {rare}? '(' '(' '_' ('fp.to_ubv' | 'fp.to_sbv') NUMERAL ')' rounding_mode floating_point ')'
    | {fallback}? '(' (associative_operator | 'concat') bit_vector ')'
    | {rare}? unsorted
    ;

associative_operator : 'bvor' | 'bvadd' | 'bvmul' | 'bvand' | 'bvxor' ;

bit_vector_operator
    : 'bvsub' | 'bvshl' | 'bvlshr' | 'bvashr' | 'bvudiv' | 'bvurem' | 'bvsdiv' | 'bvsrem' | 'bvsmod' | 'bvnand'
    | 'bvnor' | 'bvxnor' | {rare}? 'bvcomp'
    ;

bit_vector_relation
    : 'bvult' | 'bvule' | 'bvugt' | 'bvuge' | 'bvslt' | 'bvsle' | 'bvsgt' | 'bvsge'
    | {rare}? ('bvuaddo' | 'bvsaddo' | 'bvumulo' | 'bvsmulo' | 'bvusubo' | 'bvssubo' | 'bvsdivo')
    ;

string
    : STRING
    | symbol
    | '(' 'str.++' string string+ ')'
    | '(' 'str.at' string arithmetic ')'
    | '(' 'str.substr' string arithmetic arithmetic ')'
    | '(' ('str.replace' | 'str.replace_all') string string string ')'
    | '(' ('str.replace_re' | 'str.replace_re_all') string regular_expression string ')'
    | '(' ('str.from_int' | 'str.from_code' | {rare}? 'int.to.str') arithmetic ')'
    | '(' 'ite' boolean string string ')'
    | {rare}? '(' 'let' bindings string ')'
    | {rare}? unsorted
    ;

string_relation : 'str.<' | 'str.<=' | 'str.prefixof' | 'str.suffixof' | 'str.contains' ;

regular_expression
    : 're.all' | 're.none' | 're.allchar'
    | '(' ('str.to_re' | {rare}? 'str.to.re') string ')'
    | '(' ('re.++' | 're.union' | 're.inter' | 're.diff') regular_expression regular_expression
      ({rare}? regular_expression)* ')'
    | '(' ('re.*' | 're.+' | 're.opt' | 're.comp') regular_expression ')'
    | {rare}? '(' 're.range' string string ')'
    | '(' '(' '_' ('re.^' NUMERAL | 're.loop' NUMERAL (NUMERAL | {rare}?)) ')' regular_expression ')'
    | {rare}? unsorted
    ;

array
    : symbol
    | {rare}? '(' 'store' array term term+ ')'
    | {rare}? '(' '(' 'as' 'const' sort ')' term ')'
    | {rare}? unsorted
    // For generation.
    | '(' 'store' array arithmetic arithmetic ')'
    ;

floating_point
    : symbol
    | '(' ('fp.add' | 'fp.sub' | 'fp.mul' | 'fp.div') rounding_mode floating_point floating_point ')'
    | '(' ('fp.neg' | 'fp.abs') floating_point ')'
    | '(' ('fp.min' | 'fp.max' | 'fp.rem') floating_point floating_point ')'
    | '(' ('fp.sqrt' | 'fp.roundToIntegral') rounding_mode floating_point ')'
    | '(' 'fp.fma' rounding_mode floating_point floating_point floating_point ')'
    | {rare}? '(' 'fp' bit_vector bit_vector bit_vector ')'
    | {rare}? '(' '_' ('+zero' | '-zero' | '+oo' | '-oo' | 'NaN') NUMERAL NUMERAL ')'
    | {rare}? '(' '(' '_' ('to_fp' | 'to_fp_unsigned') NUMERAL NUMERAL ')' (rounding_mode term+ | bit_vector) ')'
    | {rare}? unsorted
    ;

float_relation : 'fp.eq' | 'fp.lt' | 'fp.leq' | 'fp.gt' | 'fp.geq' ;

float_class
    : 'fp.isNaN' | 'fp.isZero' | 'fp.isNormal' | 'fp.isSubnormal' | 'fp.isInfinite' | 'fp.isNegative' | 'fp.isPositive'
    ;

rounding_mode : {rare}? unsorted | 'RNE' | 'RNA' | 'RTP' | 'RTN' | 'RTZ' ;

// ---- Attributes and names

attribute
    : ':named' symbol
    | ':pattern' '(' term* ')'
    | KEYWORD (value | '(' s_expression* ')')?
    ;

value : ~('(' | ')' | KEYWORD | ':named' | ':pattern') ;

s_expression : atom | '(' s_expression* ')' ;

atom : symbol | ~('(' | ')') ;

// A script may declare what its logic leaves free. These are the words with which that is usual.
symbol
    : SYMBOL
    | {rare}? (
        QUOTED_SYMBOL | BIT_VECTOR_VALUE | 'RNE' | 'RNA' | 'RTP' | 'RTN' | 'RTZ' | 'is' | 'const' | 'repeat' | 'extract'
        | 'push' | 'pop' | 'exit' | 'reset' | 'apply' | 'eval' | 'echo' | 'simplify' | 'minimize' | 'maximize'
        | 'divisible' | 'NaN' | 'fp' | 'rem' | 'abs' | 'div' | 'mod' | 'concat' | 'implies' | 'lambda'
      )
    ;

// ---- Tokens

NUMERAL : '0' | [1-9] [0-9]* ;

DECIMAL : [0-9]+ '.' [0-9]* ;

BYTE : '#x' HEX HEX ;

HEXADECIMAL : '#x' HEX+ ;

BINARY : '#b' [01]+ ;

BIT_VECTOR_VALUE : 'bv' [0-9]+ ;

STRING : '"' (~'"' | '""')* '"' ;

SYMBOL : LETTER (LETTER | [0-9])* ;

QUOTED_SYMBOL : '|' (~[|\\] | '\\' .)* '|' ;

KEYWORD : ':' (LETTER | [0-9])+ ;

WHITE_SPACE : [ \t\r\n]+ -> skip ;

COMMENT : ';' ~[\r\n]* -> skip ;

fragment LETTER : [a-zA-Z~!@$%^&*_+=<>.?/\-] ;
fragment HEX : [0-9a-fA-F] ;
