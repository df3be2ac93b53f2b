// The text form of LLVM IR, from LLVM 14 to 22: typed and opaque pointers, debug intrinsics and debug records.
//
// As for LLVM itself, line ends mean nothing. Only the fallbacks stop at them. {other}? marks these, and the
// malformed blocks that the reducer is not to make.
//
// {rare}? marks what is parsed but not generated: forms that need certain types, names or versions. The other
// predicates name the contexts in llvm.yaml, outside which a form is not generated.
grammar Llvm;

module : entity* EOF ;

entity
    : {rare}? metadata_definition
    | function_definition
    | function_declaration
    | variable
    | type_definition
    | {rare}? attribute_group
    | {rare}? named_metadata
    | {rare}? alias
    | {rare}? comdat_definition
    | {rare}? directive
    | {other}? unknown_entity
    ;

directive
    : ('source_filename' | 'target' ('datalayout' | 'triple')) '=' STRING
    | 'module' 'asm' STRING
    | 'uselistorder_bb' global ',' (LOCAL | OTHER_LOCAL) ',' use_order
    | 'uselistorder' operand ',' use_order
    | SUMMARY '=' LABEL (integer | group)
    ;

use_order : '{' integer (',' integer)* '}' ;

type_definition : local '=' 'type' (type | 'opaque') ;

comdat_definition : COMDAT '=' 'comdat' SELECTION ;

attribute_group : 'attributes' GROUP '=' '{' property+ '}' ;

variable
    : global '=' (
        modifier* ('external' | {rare}? 'extern_weak') modifier* storage type
        | modifier* storage type value
      ) attachment* ({rare}? (GROUP | string_attribute))*
    ;

storage : 'global' | 'constant' ;

alias : global '=' ('external' | modifier)* ('alias' | 'ifunc') type ',' (operand | constant_expression) attachment* ;

// ---- Functions

function_declaration
    : 'declare' ({rare}? annotation)* ({rare}? ('external' | 'extern_weak'))? ({rare}? modifier)* type global parameters
      property*
    ;

function_definition : 'define' ({rare}? 'external')? modifier* type global parameters property* body ;

parameters : '(' (parameter (',' parameter)* (',' '...')? | '...')? ')' ;

parameter : type ({rare}? attribute)* local? ;

// One list for all blocks, so that a branch and the label after it can be deleted together, which merges two blocks.
// The first form lacks its last terminator.
body
    : {other}? '{' statement* (result? operation attachment* | label) '}'
    | {rare}? '{' statement+ '}'
    // This one is for generation, which must end the last block.
    | '{' statement* 'unreachable' '}'
    ;

// ---- Attributes

// What stands before the type of a function, a call or a variable.
modifier
    : {firstModifier}? ('dso_local' | 'internal' | 'private' | 'weak' | 'linkonce_odr' | 'weak_odr' | 'hidden')
    | {rare}? (LINKAGE | CONVENTION | 'cc' integer | 'unnamed_addr' | 'local_unnamed_addr' | address_space | attribute)
    | {rare}? ('thread_local' | 'riscv_vls_cc') group?
    ;

// Of a parameter, an argument or a result.
attribute
    : 'noundef' | 'inreg'
    | {rare}? (
        VALUE_ATTRIBUTE | ACCESS | 'nofree' | 'align' integer | TYPE_ATTRIBUTE '(' type ')'
        | ('align' | 'alignstack' | SIZE_ATTRIBUTE) '(' integer ')'
        | 'inalloca' '(' type ')' | 'swifterror' | 'range' '(' type integer ',' integer ')'
        | LIST_ATTRIBUTE group
        | string_attribute
      )
    | {other}? {sameLine}? WORD group?
    ;

// What stands after the parameters of a function or the arguments of a call, or in a group of attributes.
property
    : 'nounwind' | 'noinline' | 'noreturn' | 'cold' | 'optsize' | 'minsize' | 'nofree' | 'willreturn'
    | {rare}? (
        GROUP | FUNCTION_ATTRIBUTE | ACCESS | string_attribute | 'unnamed_addr' | 'local_unnamed_addr' | annotation
        | 'uwtable' group? | FUNCTION_LIST_ATTRIBUTE group | TYPE_ATTRIBUTE '(' type ')'
        | 'align' '='? integer | 'alignstack' ('=' integer | '(' integer ')')
        | ('section' | 'partition' | 'gc') STRING | comdat | address_space
        | ('personality' | 'prefix' | 'prologue') operand
      )
    | {other}? {sameLine}? WORD group?
    ;

string_attribute : STRING ('=' STRING)? ;

// What follows an instruction or a variable.
attachment
    : {rare}? ',' (annotation | comdat | ('section' | 'partition' | 'code_model') STRING | address_space | SANITIZER)
    | {inMemory}? ',' 'align' size
    | {other}? ',' WORD (STRING | integer | group)?
    ;

annotation : METADATA_NAME (metadata_reference | metadata_node) ;

comdat : 'comdat' ('(' COMDAT ')')? ;

address_space : 'addrspace' '(' (integer | STRING) ')' ;

// ---- Statements

// A block that lacks its terminator takes the next label as a fallback, so that the reducer never makes one.
statement
    : {rare}? result? operation attachment* ({other}? label)?
    | {rare}? label ({other}? label)?
    | {rare}? result? terminator attachment*
    | {rare}? debug_record ({other}? label)?
    | {rare}? 'uselistorder' operand ',' use_order
    // The next two are for generation: the alternatives above parse the same text.
    | result operation
    | effect
    | {other}? result? unknown_operation
    ;

label : LABEL ;

result : local '=' ;

debug_record
    : ('#dbg_value' | '#dbg_declare') '(' metadata ',' metadata ',' metadata ',' metadata ')'
    | RECORD '(' metadata (',' metadata)* ')'
    ;

operation
    : {rare}? call
    | {rare}? 'load' flag* type ',' operand ordering?
    | {rare}? 'store' flag* operand ',' operand ordering?
    | {rare}? 'getelementptr' flag* type ',' operand (',' operand)*
    | 'alloca' ({rare}? ('inalloca' | 'swifterror'))* type ({rare}? ',' operand)?
    | operator ({rare}? flag)* type value ',' value
    | comparison type value ',' value
    | {rare}? cast flag* operand 'to' type
    | {rare}? 'phi' flag* type (incoming (',' incoming)* | {other}?)
    | {rare}? 'select' flag* operand ',' operand ',' operand
    | 'freeze' operand
    | {rare}? (
        'fneg' flag* operand
        | 'extractvalue' operand (',' integer)+
        | 'insertvalue' operand ',' operand (',' integer)+
        | 'extractelement' operand ',' operand
        | ('insertelement' | 'shufflevector') operand ',' operand ',' operand
        | 'landingpad' type 'cleanup'? clause*
        | ('catchpad' | 'cleanuppad') 'within' value '[' (argument (',' argument)*)? ']'
        | 'va_arg' operand ',' type
        | 'fence' ordering
        | 'cmpxchg' 'weak'? flag* operand ',' operand ',' operand ordering ORDERING
        | 'atomicrmw' flag* (operator | ATOMIC_OPERATOR) operand ',' operand ordering
      )
    | typed_operation
    ;

// These two are for generation, in which all types in one of them are the same.
typed_operation : 'load' type ',' type '*' value | 'select' 'i1' ('true' | 'false') ',' type value ',' type value ;

effect : 'store' 'volatile'? type value ',' type '*' value ;

terminator
    : {rare}? 'br' (target | operand ',' target ',' target)
    | {rare}? 'ret' ('void' | operand)
    | 'unreachable'
    | {rare}? (
        'invoke' invocation 'to' target 'unwind' target
        | 'switch' operand ',' target '[' switch_case* ']'
        | 'resume' operand
        | 'indirectbr' operand ',' targets
        | 'callbr' invocation 'to' target targets
        | 'catchswitch' 'within' value targets unwinding
        | 'catchret' 'from' value 'to' target
        | 'cleanupret' 'from' value unwinding
      )
    ;

call : tail? 'call' flag* invocation ;

tail : 'tail' | 'musttail' | 'notail' ;

invocation : modifier* type value arguments property* bundles? ;

arguments : '(' (argument (',' argument)* ({rare}? ',' '...')? | {rare}? '...')? ')' ;

argument : {rare}? 'metadata' metadata | type ({rare}? attribute)* value ;

bundles : '[' bundle (',' bundle)* ']' ;

bundle : STRING arguments ;

incoming : '[' value ',' local ']' ;

target : 'label' local ;

targets : '[' (target (',' target)*)? ']' ;

switch_case : operand ',' target ;

unwinding : 'unwind' ('to' 'caller' | target) ;

clause : ('catch' | 'filter') operand ;

ordering : ('syncscope' '(' STRING ')')? ORDERING ;

operator : integer_operator | float_operator ;

integer_operator
    : 'add' | 'sub' | 'mul' | 'udiv' | 'sdiv' | 'urem' | 'srem' | 'shl' | 'lshr' | 'ashr' | 'and' | 'or' | 'xor' ;

float_operator : 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'frem' ;

comparison
    : 'icmp' ({rare}? flag)? ('eq' | 'ne' | 'sgt' | 'sge' | 'slt' | 'sle' | 'ugt' | 'uge' | 'ult' | 'ule')
    | 'fcmp' ({rare}? flag)* (
        'oeq' | 'one' | 'ogt' | 'oge' | 'olt' | 'ole' | 'ord' | 'ueq' | 'une' | 'ugt' | 'uge' | 'ult' | 'ule' | 'uno'
        | 'true' | 'false'
      )
    ;

cast
    : 'bitcast' | 'zext' | 'sext' | 'trunc' | 'ptrtoint' | 'inttoptr' | 'fpext' | 'fptrunc' | 'fptoui' | 'fptosi'
    | 'uitofp' | 'sitofp' | 'addrspacecast' | {rare}? 'ptrtoaddr'
    ;

flag : FLAG | 'volatile' | {rare}? 'inrange' group | {other}? {sameLine}? WORD ;

// ---- Types

// `i8*` is generated, and `ptr` is not, since every version reads the first.
type
    : {mayBeInteger}? integer_type
    | {rare}? ('ptr' address_space? | 'void' | local)
    | {mayBeFloat}? float_type
    | {mayBeAny}? '[' size 'x' type ']'
    | {mayBeAny}? '{' (type (',' type)*)? '}'
    | {mayBeVector}? '<' ({rare}? 'vscale' 'x')? size 'x' type '>'
    | {mayBeAny}? '<' '{' (type (',' type)*)? '}' '>'
    | {rare}? ('metadata' | 'label' | OTHER_TYPE | 'target' '(' STRING (',' (type | integer))* ')')
    | type {mayBeAny}? ({rare}? address_space)? '*'
    | type {rare}? '(' (type (',' type)* (',' '...')? | '...')? ')'
    | {other}? WORD
    ;

integer_type : 'i1' | 'i8' | 'i16' | 'i32' | 'i64' | 'i128' | {rare}? INTEGER_TYPE ;

float_type : 'float' | 'double' | 'half' | 'fp128' | {rare}? ('bfloat' | 'x86_fp80' | 'ppc_fp128') ;

// Generated sizes are powers of two. The zero keeps the usual `2` an INTEGER, which patterns can bound.
size : {rare}? INTEGER | '02' | '04' | '08' ;

// ---- Values

operand : type value ;

value
    : {rare}? (local | global)
    | {isInteger}? integer
    | 'undef' | 'poison' | 'zeroinitializer'
    | {rare}? (
        'null' | 'true' | 'false' | 'none' | FLOAT | 'c' STRING
        | '[' (operand (',' operand)*)? ']'
        | '{' (operand (',' operand)*)? '}'
        | '<' '{' (operand (',' operand)*)? '}' '>'
        | '<' operand (',' operand)* '>'
        | constant_expression
        | 'asm' ('sideeffect' | 'alignstack' | 'inteldialect' | 'unwind')* STRING ',' STRING
        | 'blockaddress' '(' global ',' (LOCAL | OTHER_LOCAL) ')'
        | ('dso_local_equivalent' | 'no_cfi') global
      )
    | {other}? WORD group
    ;

constant_expression
    : cast '(' operand 'to' type ')'
    | 'getelementptr' flag* '(' type (',' 'inrange'? operand)+ ')'
    | (
        operator flag* | comparison | 'splat' | 'select' | 'fneg' | 'ptrauth' | 'extractelement' | 'insertelement'
        | 'shufflevector' | 'extractvalue' | 'insertvalue'
      ) '(' operand (',' operand)* (',' integer)* ')'
    ;

integer : INTEGER | {rare}? (HEX_INTEGER | '02' | '04' | '08') ;

local : LOCAL | {rare}? OTHER_LOCAL ;

global : GLOBAL | {rare}? OTHER_GLOBAL ;

// ---- Metadata

metadata_definition : METADATA_NUMBER '=' 'distinct'? metadata_node ;

named_metadata : METADATA_NAME '=' '!' '{' (metadata (',' metadata)*)? '}' ;

metadata_node
    : {rare}? METADATA_NAME '(' (field (',' field)*)? ')'
    | {rare}? ('!DIExpression' | '!DIArgList') '(' (detail (',' detail)*)? ')'
    | '!' '{' (metadata (',' metadata)*)? '}'
    ;

metadata : {rare}? metadata_reference | metadata_node | '!' STRING | 'null' | operand ;

metadata_reference : METADATA_NUMBER ;

field : LABEL detail ;

detail : metadata_reference | integer | STRING | 'true' | 'false' | enumerator ('|' enumerator)* | metadata | list ;

list : '{' (metadata (',' metadata)*)? '}' ;

enumerator : ENUMERATOR | integer | {other}? WORD ;

// ---- What is not understood

unknown_entity : (WORD | (local | global | COMDAT) '=' token) ({sameLine}? token)* ;

unknown_operation : WORD ({sameLine}? token)* ;

group : '(' token* ')' ;

token
    : local | global | metadata_reference | group | '[' token* ']' | '{' token* '}'
    | ~('(' | ')' | '[' | ']' | '{' | '}' | LOCAL | OTHER_LOCAL | GLOBAL | OTHER_GLOBAL | METADATA_NUMBER)
    ;

// ---- Tokens

FLAG
    : 'inbounds' | 'nuw' | 'nsw' | 'nusw' | 'exact' | 'disjoint' | 'nneg' | 'samesign' | 'atomic'
    | 'fast' | 'nnan' | 'ninf' | 'nsz' | 'arcp' | 'contract' | 'afn' | 'reassoc'
    ;

ORDERING : 'unordered' | 'monotonic' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst' ;

ATOMIC_OPERATOR
    : 'xchg' | 'nand' | [uf]? ('max' | 'min') | 'fmaximum' | 'fminimum' | 'uinc_wrap' | 'udec_wrap' | 'usub_cond'
    | 'usub_sat'
    ;

// With visibility and storage.
LINKAGE
    : 'available_externally' | 'linkonce' | 'common' | 'appending' | 'dso_preemptable' | 'default' | 'protected'
    | 'dllimport' | 'dllexport' | 'externally_initialized'
    ;

CONVENTION
    : [a-z] [a-z0-9_]* 'cc' | 'cc' [0-9]+ | ('amdgpu' | 'ptx' | 'spir') '_' [a-z_]+
    | 'aarch64_' [a-z_]* 'vector_pcs'
    ;

SELECTION : 'any' | 'exactmatch' | 'largest' | 'nodeduplicate' | 'samesize' ;

SANITIZER : 'no_sanitize_address' | 'no_sanitize_hwaddress' | 'sanitize_address_dyninit' ;

ACCESS : 'readnone' | 'readonly' | 'writeonly' ;

VALUE_ATTRIBUTE
    : 'zeroext' | 'signext' | 'noext' | 'noalias' | 'nocapture' | 'nonnull' | 'nest' | 'returned' | 'immarg'
    | 'swiftself' | 'swiftasync' | 'allocalign' | 'allocptr' | 'writable' | 'dead_on_unwind' | 'dead_on_return'
    ;

TYPE_ATTRIBUTE : 'byval' | 'byref' | 'sret' | 'elementtype' | 'preallocated' ;

SIZE_ATTRIBUTE : 'dereferenceable' | 'dereferenceable_or_null' ;

LIST_ATTRIBUTE : 'captures' | 'initializes' | 'nofpclass' ;

FUNCTION_LIST_ATTRIBUTE : 'memory' | 'allockind' | 'allocsize' | 'vscale_range' ;

FUNCTION_ATTRIBUTE
    : 'alwaysinline' | 'argmemonly' | 'builtin' | 'convergent' | 'disable_sanitizer_instrumentation'
    | 'fn_ret_thunk_extern' | 'hot' | 'inaccessiblememonly' | 'inaccessiblemem_or_argmemonly' | 'inlinehint'
    | 'jumptable' | 'mustprogress' | 'naked' | 'nobuiltin' | 'nocallback' | 'nocf_check' | 'nocreateundeforpoison'
    | 'nodivergencesource' | 'noduplicate' | 'noimplicitfloat' | 'nomerge' | 'nonlazybind' | 'noprofile' | 'norecurse'
    | 'noredzone' | 'nosanitize_bounds' | 'nosanitize_coverage' | 'nosync' | 'null_pointer_is_valid' | 'optdebug'
    | 'optforfuzzing' | 'optnone' | 'presplitcoroutine' | 'returns_twice' | 'safestack' | 'sanitize_' [a-z_]+
    | 'shadowcallstack' | 'skipprofile' | 'speculatable' | 'speculative_load_hardening' | 'ssp' | 'sspreq'
    | 'sspstrong' | 'strictfp'
    ;

OTHER_TYPE : 'token' | 'x86_mmx' | 'x86_amx' ;

INTEGER_TYPE : 'i' [1-9] [0-9]* ;

ENUMERATOR : [A-Z] [a-zA-Z0-9_]* ;

// Before WORD, which matches as much.
HEX_INTEGER : [us] '0x' [0-9a-fA-F]+ ;

WORD : [a-z_] [a-zA-Z0-9_]* ;

// Of a block or of a field.
LABEL : ([-a-zA-Z$._0-9]+ | STRING) ':' ;

LOCAL : '%' [a-z] [a-z0-9]* ;
OTHER_LOCAL : '%' NAME ;
GLOBAL : '@' [a-z] [a-z0-9]* ;
OTHER_GLOBAL : '@' NAME ;
COMDAT : '$' NAME ;
GROUP : '#' [0-9]+ ;
RECORD : '#dbg_' [a-z_]+ ;
SUMMARY : '^' [0-9]+ ;
METADATA_NUMBER : '!' [0-9]+ ;
METADATA_NAME : '!' [-a-zA-Z$._\\] [-a-zA-Z$._\\0-9]* ;

INTEGER : '-'? [0-9]+ ;

FLOAT : [-+]? [0-9]+ '.' [0-9]* ([eE] [-+]? [0-9]+)? | 'f'? '0x' [KLMHR]? [0-9a-fA-F]+ ;

STRING : '"' ~'"'* '"' ;

WHITE_SPACE : [ \t\r\n]+ -> skip ;

COMMENT : (';' ~[\r\n]* | '/*' (~'*' | '*'+ ~[*/])* '*'+ '/') -> skip ;

fragment NAME : [-a-zA-Z$._] [-a-zA-Z$._0-9]* | [0-9]+ | STRING ;
