// XML 1.0, with the internal subset of a document type declaration.
// The parser does not compare the names of a start tag and its end tag.
// {rare}? marks what is parsed but not generated: forms that need a declaration or a certain spelling.
grammar Xml;

// Documents

document: declaration? miscellany* (doctype miscellany*)? element miscellany* EOF;
declaration: DECLARATION;
miscellany: SPACE | comment | instruction;

// Elements

element: OPEN {adjacent}? name attribute* (EMPTY_CLOSE | CLOSE content* END_OPEN {adjacent}? name CLOSE);
attribute: name EQUALS string;
content: text | element | reference | comment | cdata | instruction;

name: NAME | {rare}? QUALIFIED_NAME;
string: STRING | {rare}? STRING_WITH_REFERENCES;
text: TEXT | SPACE;
reference: PREDEFINED_REFERENCE | {rare}? REFERENCE;
comment: COMMENT;
cdata: CDATA;
instruction: INSTRUCTION;

// Document types

doctype: DOCTYPE dtd_name external_id? internal_subset? DTD_CLOSE;
internal_subset: '[' markup_declaration* ']';
external_id: 'SYSTEM' literal | {rare}? 'PUBLIC' literal literal?;

markup_declaration
    : element_declaration
    | attribute_list
    | entity_declaration
    | notation_declaration
    | comment
    | instruction
    | {rare}? PARAMETER_REFERENCE
    ;

element_declaration: '<!ELEMENT' dtd_name ('EMPTY' | 'ANY' | mixed_content | group) DTD_CLOSE;
mixed_content: '(' '#PCDATA' (('|' dtd_name)+ ')' {adjacent}? '*' | ')' ({adjacent}? '*')?);
group: '(' particle ((',' particle)* | ('|' particle)+) ')' ({adjacent}? occurrence)?;
particle: dtd_name ({adjacent}? occurrence)? | group;
occurrence: '?' | '*' | '+';

attribute_list: '<!ATTLIST' dtd_name attribute_definition* DTD_CLOSE;
attribute_definition: dtd_name attribute_type ('#REQUIRED' | '#IMPLIED' | '#FIXED'? literal);
attribute_type: TYPE | 'NOTATION'? '(' choice ('|' choice)* ')';
choice: dtd_name | {rare}? NAME_TOKEN;

entity_declaration: '<!ENTITY' '%'? dtd_name (literal | external_id ({rare}? 'NDATA' dtd_name)?) DTD_CLOSE;
notation_declaration: '<!NOTATION' dtd_name external_id DTD_CLOSE;

dtd_name: DTD_NAME | (TYPE | 'SYSTEM' | 'PUBLIC' | 'EMPTY' | 'ANY' | 'NOTATION' | 'NDATA');
literal: PLAIN_LITERAL | {rare}? LITERAL;

// Tokens between tags. White space is text here, so it is not skipped.

DECLARATION: '<?xml' S+ 'version' EQ VERSION (S+ 'encoding' EQ ENCODING)? (S+ 'standalone' EQ STANDALONE)? S* '?>';
INSTRUCTION: '<?' ANY_NAME (S (~'?' | '?'+ ~[?>])* '?'*)? '?>';
COMMENT: '<!--' ('-'? ~'-')* '-->';
CDATA: '<![CDATA[' .*? ']]>';
DOCTYPE: '<!DOCTYPE' S -> pushMode(DTD);
END_OPEN: '</' -> pushMode(TAG);
OPEN: '<' -> pushMode(TAG);
PREDEFINED_REFERENCE: '&' ('lt' | 'gt' | 'amp' | 'quot' | 'apos') ';';
REFERENCE: '&' (ANY_NAME | '#' [0-9]+ | '#x' [0-9a-fA-F]+) ';';
SPACE: S+;
TEXT: ~[<&]+;

fragment S: [ \t\r\n];
fragment EQ: S* '=' S*;
fragment VERSION: '"1.' [0-9]+ '"' | '\'1.' [0-9]+ '\'';
fragment ENCODING: '"' [a-zA-Z] [a-zA-Z0-9._-]* '"' | '\'' [a-zA-Z] [a-zA-Z0-9._-]* '\'';
fragment STANDALONE: '"yes"' | '"no"' | '\'yes\'' | '\'no\'';
fragment ANY_NAME: (NAME_START | ':') (NAME_PART | ':')*;
fragment NAME_START: [a-zA-Z_\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFFFD\u{10000}-\u{EFFFF}];
fragment NAME_PART: NAME_START | [0-9.\u00B7\u0300-\u036F\u203F\u2040-];

mode TAG;

CLOSE: '>' -> popMode;
EMPTY_CLOSE: '/>' -> popMode;
EQUALS: '=';
NAME: NAME_START NAME_PART*;
QUALIFIED_NAME: ANY_NAME;
STRING: '"' (~[<&"] | PREDEFINED_REFERENCE)* '"' | '\'' (~[<&'] | PREDEFINED_REFERENCE)* '\'';
STRING_WITH_REFERENCES: '"' (~[<&"] | REFERENCE)* '"' | '\'' (~[<&'] | REFERENCE)* '\'';
// No rule takes this token. It makes ddset write the space that XML demands between attributes.
UNSPACED_ATTRIBUTE: STRING_WITH_REFERENCES (NAME_START | ':');
TAG_SPACE: S+ -> skip;

mode DTD;

ELEMENT: '<!ELEMENT' -> pushMode(DTD);
ATTLIST: '<!ATTLIST' -> pushMode(DTD);
ENTITY: '<!ENTITY' -> pushMode(DTD);
NOTATION_OPEN: '<!NOTATION' -> pushMode(DTD);
DTD_CLOSE: '>' -> popMode;
DTD_COMMENT: COMMENT -> type(COMMENT);
DTD_INSTRUCTION: INSTRUCTION -> type(INSTRUCTION);

SYSTEM: 'SYSTEM';
PUBLIC: 'PUBLIC';
EMPTY: 'EMPTY';
ANY: 'ANY';
NOTATION: 'NOTATION';
NDATA: 'NDATA';
PCDATA: '#PCDATA';
REQUIRED: '#REQUIRED';
IMPLIED: '#IMPLIED';
FIXED: '#FIXED';
TYPE: 'CDATA' | 'ID' | 'IDREF' | 'IDREFS' | 'ENTITY' | 'ENTITIES' | 'NMTOKEN' | 'NMTOKENS';

LEFT_BRACKET: '[';
RIGHT_BRACKET: ']';
LEFT_PARENTHESIS: '(';
RIGHT_PARENTHESIS: ')';
BAR: '|';
COMMA: ',';
QUESTION: '?';
STAR: '*';
PLUS: '+';
PERCENT: '%';

PARAMETER_REFERENCE: '%' ANY_NAME ';';
DTD_NAME: ANY_NAME;
NAME_TOKEN: (NAME_PART | ':')+;
// What is valid as an address, as an entity's value and as an attribute's default alike.
PLAIN_LITERAL: '"' [a-zA-Z0-9./]* '"';
LITERAL: '"' ~'"'* '"' | '\'' ~'\''* '\'';
// Like UNSPACED_ATTRIBUTE, for the spaces that declarations demand.
UNSPACED_DECLARATION
    : (ANY_NAME | '#FIXED') ["'(#]
    | (LITERAL | ')' | '%' | '<!ELEMENT' | '<!ATTLIST' | '<!ENTITY' | '<!NOTATION') (NAME_START | [:"'#%])
    ;
DTD_SPACE: S+ -> skip;
