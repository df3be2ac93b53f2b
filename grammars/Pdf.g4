// The object structure of PDF (ISO 32000, clauses 7.2 to 7.5). Stream data is not decoded, and no offset, length or
// count is checked.
grammar Pdf;

// File structure

// Each revision after the first is an incremental update, or the main part of a linearized file.
document : HEADER revision (END_OF_FILE revision)*? END_OF_FILE? EOF ;

// Readers rebuild a missing table, so a reducer may drop it together with the offsets that it would spoil.
revision : indirect_object* cross_reference_table? trailer? cross_reference_offset? ;

indirect_object : INTEGER INTEGER 'obj' (object | stream | {rare}? /* empty */) 'endobj' ;
stream          : dictionary STREAM_DATA ;

cross_reference_table   : 'xref' cross_reference_section* ;
cross_reference_section : INTEGER INTEGER cross_reference_entry* ;
cross_reference_entry   : CROSS_REFERENCE_ENTRY | {rare}? INTEGER INTEGER ('n' | 'f') ;
cross_reference_offset  : 'startxref' INTEGER ;
trailer                 : 'trailer' dictionary ;

// Objects

object : name | reference | number | dictionary | array | string | boolean | 'null' ;

dictionary : '<<' entry* '>>' ;
entry      : name object ;
array      : '[' object* ']' ;
reference  : INTEGER INTEGER 'R' ;
name       : NAME | {rare}? EMPTY_NAME ;
number     : INTEGER | SIGNED_INTEGER | REAL ;
string     : LITERAL_STRING | HEXADECIMAL_STRING ;
boolean    : 'true' | 'false' ;

// Tokens

// These two own their line break: other text on the line would make a comment of them.
HEADER      : '%PDF-' [0-9] '.' [0-9] ' '* LINE_BREAK ;
END_OF_FILE : '%%EOF' ' '* LINE_BREAK? ;

STREAM_DATA : 'stream' ' '* LINE_BREAK .*? 'endstream' ;

CROSS_REFERENCE_ENTRY : FIVE_DIGITS FIVE_DIGITS ' ' FIVE_DIGITS ' ' [nf] ;

INTEGER        : [0-9]+ ;
SIGNED_INTEGER : [+\-] [0-9]+ ;
REAL           : [+\-]? ([0-9]+ '.' [0-9]* | '.' [0-9]+) ;

NAME               : '/' ([a-zA-Z0-9] | ~[\u0000\t\n\f\r ()<>[\]{}/%])+ ;
EMPTY_NAME         : '/' ;
LITERAL_STRING     : '(' (~[()\\] | '\\' . | LITERAL_STRING)* ')' ;
HEXADECIMAL_STRING : '<' [0-9a-fA-F \t\n\f\r]* '>' ;

WHITE_SPACE : [ \t\n\f\r\u0000]+ -> skip ;
COMMENT     : '%' ~[\r\n]* -> skip ;

fragment LINE_BREAK  : '\n' | '\r' '\n'? ;
fragment FIVE_DIGITS : [0-9] [0-9] [0-9] [0-9] [0-9] ;
