// TOML 1.0 and 1.1.
//
// {rare}? marks what is parsed but not generated: the additions of 1.1, empty keys, and dates and escapes that may not
// exist.
parser grammar TomlParser;

options { tokenVocab = TomlLexer; }

// Entries and tables share a list, so that a table can give way to its entries.
document : (entry {lineBreak}? | table)* EOF ;

table : header {lineBreak}? (entry {lineBreak}?)* ;

header
    : OPEN_BRACKET {sameLine}? key {sameLine}? CLOSE_BRACKET
    | OPEN_BRACKETS {sameLine}? key {sameLine}? CLOSE_BRACKETS
    ;

entry : key {sameLine}? EQUALS value ;

key : simple_key ({sameLine}? DOT {sameLine}? simple_key)* ;

simple_key : BARE_KEY | STRING | {rare}? EMPTY_KEY | {rare}? LENIENT_STRING ;

value : string | INTEGER | FLOAT | BOOLEAN | date_time | array | inline_table ;

array : OPEN_ARRAY (value (COMMA value)* COMMA?)? CLOSE_ARRAY ;

inline_table : OPEN_BRACE (entry (COMMA entry)* ({rare}? COMMA)?)? CLOSE_BRACE ;

string : STRING | MULTILINE_STRING | {rare}? LENIENT_STRING | {rare}? LENIENT_MULTILINE_STRING ;

date_time : DATE_TIME | {rare}? LENIENT_DATE_TIME ;
