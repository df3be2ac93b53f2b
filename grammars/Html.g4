// HTML. As in a browser, every text is a document.
//
// The parser cannot compare tag names, so the lexer sorts them into classes that nest alike. An element takes all the
// children that it may have, and then an end tag of its class if one follows. An end tag that no open element takes is
// a stray. The first attempt therefore always succeeds, and unclosed tags cost no backtracking.
//
// {rare}? marks tag soup, which is parsed but not generated. {anywhere}? only keeps a form out of minimal strings.
grammar Html;

options { caseInsensitive = true; }

// Documents

document: (content | {rare}? stray_end_tag)* ({rare}? unfinished_tag)? EOF;

content: phrasing | block | paragraph | {rare}? part | {rare}? stray_inline_end_tag;

// What a paragraph can hold: anything else ends it.
phrasing: text | element | void_element | reference | comment | script | style | textarea | {rare}? declaration;

// What ends an open element of its own kind.
part: item | cell | row | row_group | option | option_group | section;

// Elements

element
    : OPEN name attribute*
      (CLOSE (phrasing | {rare}? (block | paragraph | part))* (END_OPEN name CLOSE | {rare}?) | {rare}? EMPTY_CLOSE)
    ;

void_element: OPEN VOID_NAME attribute* (CLOSE | EMPTY_CLOSE);

block
    : OPEN BLOCK_NAME attribute* (CLOSE content* (END_OPEN BLOCK_NAME CLOSE | {rare}?) | {rare}? EMPTY_CLOSE)
    | list
    | table
    | OPEN HR attribute* (CLOSE | EMPTY_CLOSE)
    ;

list: OPEN LIST_NAME attribute* (CLOSE (item | {rare}? content)* (END_OPEN LIST_NAME CLOSE | {rare}?) | {rare}? EMPTY_CLOSE);
table: OPEN TABLE attribute* (CLOSE (row | row_group | {rare}? content)* (END_OPEN TABLE CLOSE | {rare}?) | {rare}? EMPTY_CLOSE);

// Elements whose end tags are optional

paragraph: OPEN P attribute* (CLOSE phrasing* (END_OPEN P CLOSE | {anywhere}?) | {rare}? EMPTY_CLOSE);
item: OPEN item_name attribute* (CLOSE flow* (END_OPEN item_name CLOSE)? | {rare}? EMPTY_CLOSE);
cell: OPEN CELL_NAME attribute* (CLOSE (flow | {rare}? item)* (END_OPEN CELL_NAME CLOSE)? | {rare}? EMPTY_CLOSE);
row: OPEN TR attribute* (CLOSE (cell | {rare}? flow)* (END_OPEN TR CLOSE)? | {rare}? EMPTY_CLOSE);

row_group
    : OPEN row_group_name attribute*
      (CLOSE (row | {rare}? (cell | flow))* (END_OPEN row_group_name CLOSE)? | {rare}? EMPTY_CLOSE)
    ;

option: OPEN OPTION_NAME attribute* (CLOSE phrasing* (END_OPEN OPTION_NAME CLOSE)? | {rare}? EMPTY_CLOSE);
option_group: OPEN OPTGROUP attribute* (CLOSE (option | phrasing)* (END_OPEN OPTGROUP CLOSE)? | {rare}? EMPTY_CLOSE);

section
    : OPEN HEAD attribute* (CLOSE phrasing* (END_OPEN HEAD CLOSE)? | {rare}? EMPTY_CLOSE)
    | OPEN BODY attribute* (CLOSE content* (END_OPEN BODY CLOSE)? | {rare}? EMPTY_CLOSE)
    | OPEN HTML attribute* (CLOSE content* (END_OPEN HTML CLOSE)? | {rare}? EMPTY_CLOSE)
    ;

// Content without the parts, which end an item or a cell.
flow: phrasing | block | paragraph | {rare}? stray_inline_end_tag;

// Elements that hold raw text. Only an unfinished end tag splits it into several tokens.

script: OPEN SCRIPT attribute* (CLOSE SCRIPT_TEXT? ({rare}? SCRIPT_TEXT)* (SCRIPT_END | {rare}?) | {rare}? EMPTY_CLOSE);
style: OPEN STYLE attribute* (CLOSE STYLE_TEXT? ({rare}? STYLE_TEXT)* (STYLE_END | {rare}?) | {rare}? EMPTY_CLOSE);
textarea: OPEN TEXTAREA attribute* (CLOSE RAW_TEXT* (TEXTAREA_END | {rare}?) | {rare}? EMPTY_CLOSE);

// Tag soup

stray_inline_end_tag: END_OPEN (name | P | VOID_NAME | HR) CLOSE;
stray_end_tag: END_OPEN structure_name CLOSE;
unfinished_tag: (OPEN | END_OPEN) ((name | P | VOID_NAME | HR | SCRIPT | STYLE | TEXTAREA | structure_name) attribute*)?;

structure_name
    : BLOCK_NAME | LIST_NAME | TABLE | item_name | CELL_NAME | TR | row_group_name | OPTION_NAME | OPTGROUP
    | HEAD | BODY | HTML
    ;

// Attributes and leaves

attribute: attribute_name (EQUALS (attribute_value | {rare}?))?;
attribute_name: ATTRIBUTE_NAME | {rare}? ODD_ATTRIBUTE_NAME;
attribute_value: STRING | {rare}? UNQUOTED_VALUE;

name: INLINE_NAME | {rare}? NAME;
item_name: LI | {rare}? DEFINITION_NAME;
row_group_name: ROW_GROUP_NAME | {rare}? TABLE_HEADING_NAME;
text: TEXT | {rare}? AMPERSAND | {rare}? OPEN NOT_A_NAME | {rare}? END_OPEN NOT_A_NAME;
reference: COMMON_REFERENCE | {rare}? REFERENCE;
comment: COMMENT;
declaration: DOCTYPE | CDATA | BOGUS_COMMENT;

// Tokens between tags. White space is text here, so it is not skipped.

COMMENT: '<!--' ('>' | '->' | .*? ('-->' | '--!>'));
DOCTYPE: '<!doctype' ~'>'* '>';
CDATA: '<![cdata[' .*? ']]>';
BOGUS_COMMENT: ('<?' | '<!' '-'? ~[>-]) ~'>'* '>'? | '<!>' | '<!--' ('-'? ~'-' | '--'+ ~[>!-])* EOF;
END_OPEN: '</' -> mode(END_NAME);
OPEN: '<' -> mode(START_NAME);
COMMON_REFERENCE: '&' ('lt' | 'gt' | 'amp' | 'quot' | 'nbsp') ';';
REFERENCE: '&' '#'? [a-z0-9]+ ';';
AMPERSAND: '&';
TEXT: ~[<&]+;

fragment S: [ \t\r\n\f];

// A name sets the mode that follows the tag, and the tag's `>` returns to it.
mode START_NAME;

SCRIPT: 'script' -> mode(IN_SCRIPT), pushMode(TAG);
STYLE: 'style' -> mode(IN_STYLE), pushMode(TAG);
TEXTAREA: 'textarea' -> mode(IN_TEXTAREA), pushMode(TAG);
P: 'p' -> mode(DEFAULT_MODE), pushMode(TAG);
HR: 'hr' -> mode(DEFAULT_MODE), pushMode(TAG);
LI: 'li' -> mode(DEFAULT_MODE), pushMode(TAG);
TABLE: 'table' -> mode(DEFAULT_MODE), pushMode(TAG);
TR: 'tr' -> mode(DEFAULT_MODE), pushMode(TAG);
OPTGROUP: 'optgroup' -> mode(DEFAULT_MODE), pushMode(TAG);
HEAD: 'head' -> mode(DEFAULT_MODE), pushMode(TAG);
BODY: 'body' -> mode(DEFAULT_MODE), pushMode(TAG);
HTML: 'html' -> mode(DEFAULT_MODE), pushMode(TAG);
LIST_NAME: ('ul' | 'ol') -> mode(DEFAULT_MODE), pushMode(TAG);
DEFINITION_NAME: ('dt' | 'dd') -> mode(DEFAULT_MODE), pushMode(TAG);
CELL_NAME: ('td' | 'th') -> mode(DEFAULT_MODE), pushMode(TAG);
ROW_GROUP_NAME: ('tbody' | 'thead' | 'tfoot') -> mode(DEFAULT_MODE), pushMode(TAG);
TABLE_HEADING_NAME: ('caption' | 'colgroup') -> mode(DEFAULT_MODE), pushMode(TAG);
OPTION_NAME: ('option' | 'rt' | 'rp') -> mode(DEFAULT_MODE), pushMode(TAG);
VOID_NAME
    : ('br' | 'img' | 'wbr' | 'area' | 'base' | 'basefont' | 'bgsound' | 'col' | 'embed' | 'frame'
      | 'input' | 'keygen' | 'link' | 'meta' | 'param' | 'source' | 'track')
      -> mode(DEFAULT_MODE), pushMode(TAG)
    ;
BLOCK_NAME
    : ('div' | 'nav' | 'address' | 'article' | 'aside' | 'blockquote' | 'center' | 'details' | 'dialog'
      | 'dir' | 'dl' | 'fieldset' | 'figcaption' | 'figure' | 'footer' | 'form' | 'h1' | 'h2' | 'h3'
      | 'h4' | 'h5' | 'h6' | 'header' | 'hgroup' | 'main' | 'menu' | 'pre' | 'search' | 'section'
      | 'summary')
      -> mode(DEFAULT_MODE), pushMode(TAG)
    ;
INLINE_NAME
    : ('b' | 'i' | 'u' | 'em' | 'sub' | 'sup' | 'code' | 'span' | 'small' | 'strong')
      -> mode(DEFAULT_MODE), pushMode(TAG)
    ;
NAME: [a-z] ~[ \t\r\n\f/>]* -> mode(DEFAULT_MODE), pushMode(TAG);
// Empty in `<<b>`, where the second `<` opens a tag.
NOT_A_NAME: ~[a-z<]? -> mode(DEFAULT_MODE);

mode END_NAME;

END_P_TAG: P -> type(P), mode(END_TAG);
END_HR_TAG: HR -> type(HR), mode(END_TAG);
END_LI_TAG: LI -> type(LI), mode(END_TAG);
END_TABLE_TAG: TABLE -> type(TABLE), mode(END_TAG);
END_TR_TAG: TR -> type(TR), mode(END_TAG);
END_OPTGROUP_TAG: OPTGROUP -> type(OPTGROUP), mode(END_TAG);
END_HEAD_TAG: HEAD -> type(HEAD), mode(END_TAG);
END_BODY_TAG: BODY -> type(BODY), mode(END_TAG);
END_HTML_TAG: HTML -> type(HTML), mode(END_TAG);
END_LIST_TAG: LIST_NAME -> type(LIST_NAME), mode(END_TAG);
END_DEFINITION_TAG: DEFINITION_NAME -> type(DEFINITION_NAME), mode(END_TAG);
END_CELL_TAG: CELL_NAME -> type(CELL_NAME), mode(END_TAG);
END_ROW_GROUP_TAG: ROW_GROUP_NAME -> type(ROW_GROUP_NAME), mode(END_TAG);
END_TABLE_HEADING_TAG: TABLE_HEADING_NAME -> type(TABLE_HEADING_NAME), mode(END_TAG);
END_OPTION_TAG: OPTION_NAME -> type(OPTION_NAME), mode(END_TAG);
END_VOID_TAG: VOID_NAME -> type(VOID_NAME), mode(END_TAG);
END_BLOCK_TAG: BLOCK_NAME -> type(BLOCK_NAME), mode(END_TAG);
END_INLINE_TAG: INLINE_NAME -> type(INLINE_NAME), mode(END_TAG);
END_OTHER_TAG: NAME -> type(NAME), mode(END_TAG);
END_NOT_A_NAME: ~[a-z] -> type(NOT_A_NAME), mode(DEFAULT_MODE);

mode END_TAG;

END_CLOSE: '>' -> type(CLOSE), mode(DEFAULT_MODE);
END_TAG_REST: ~'>'+ -> skip;

mode TAG;

CLOSE: '>' -> popMode;
EMPTY_CLOSE: '/>' -> popMode, mode(DEFAULT_MODE);
EQUALS: '=' -> mode(VALUE);
ATTRIBUTE_NAME: [a-z] [a-z0-9-]*;
ODD_ATTRIBUTE_NAME: ~[ \t\r\n\f/>=]+;
TAG_SPACE: S+ -> skip;
SLASH: '/' -> skip;

mode VALUE;

STRING: ('"' ~'"'* '"' | '\'' ~'\''* '\'') -> mode(TAG);
UNQUOTED_VALUE: (~[ \t\r\n\f>"'] ~[ \t\r\n\f>]* | ["']) -> mode(TAG);
VALUE_CLOSE: '>' -> type(CLOSE), popMode;
VALUE_SPACE: S+ -> skip;

// Raw text runs up to its end tag. A lexer cannot look ahead, so the rules spell out how a `<` can fail to start one.
mode IN_SCRIPT;

SCRIPT_END: '</script' (S* | '/') '>' -> mode(DEFAULT_MODE);
SCRIPT_TEXT
    : (~'<' | '<'+ (~[</] | '/' (~[<s] | 's' (~[<c] | 'c' (~[<r] | 'r' (~[<i] | 'i' (~[<p] | 'p' (~[<t]
      | 't' [a-z0-9-]))))))))+
    | '<'
    ;

mode IN_STYLE;

STYLE_END: '</style' (S* | '/') '>' -> mode(DEFAULT_MODE);
STYLE_TEXT
    : (~'<' | '<'+ (~[</] | '/' (~[<s] | 's' (~[<t] | 't' (~[<y] | 'y' (~[<l] | 'l' (~[<e] | 'e' [a-z0-9-])))))))+
    | '<'
    ;

mode IN_TEXTAREA;

TEXTAREA_END: '</textarea' (S* | '/') '>' -> mode(DEFAULT_MODE);
RAW_TEXT
    : (~'<' | '<'+ (~[</] | '/' (~[<t] | 't' (~[<e] | 'e' (~[<x] | 'x' (~[<t] | 't' (~[<a] | 'a' (~[<r] | 'r' (~[<e]
      | 'e' (~[<a] | 'a' [a-z0-9-]))))))))))+
    | '<'
    ;
