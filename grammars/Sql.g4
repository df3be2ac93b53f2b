// SQL in the dialect of SQLite. The commands of its shell, such as `.mode csv`, are skipped like comments.
// The routines of PostgreSQL, MySQL, Oracle and SQL Server are parsed too, with their blocks and little else.
//
// {rare}? marks what is parsed but not generated: forms that are merely tolerated, name files, or need a certain schema
// or build. The other predicates name the contexts in sql.yaml, outside which a form is not generated.
grammar Sql;

options { caseInsensitive = true; }

script    : statement* EOF ;
statement : explain? command (';' | {rare}? EOF | {dialect}? delimiter) | {rare}? ';'
          | {dialect}? procedural_statement ;
explain   : EXPLAIN (QUERY PLAN)? ;

command
    : select | insert | update | delete
    | create_table | create_index | create_view | create_trigger | create_virtual_table | alter_table | drop
    | begin | commit | rollback | savepoint | release
    | pragma | analyze | reindex | vacuum
    | {rare}? attach // generated scripts should name no files
    | {rare}? detach
    ;

// Queries

select
    : with_clause? query (compound_operator query)* ({noValues}? order_by_clause)? ({noValues}? limit_clause)?
    ;

compound_operator : UNION ALL? | INTERSECT | EXCEPT ;

query
    : SELECT (DISTINCT | ALL)? result_column (',' result_column)*
      from_clause? where_clause? group_by_clause? having_clause? window_clause?
    | values
    ;

values        : VALUES row (',' row)* ;
row           : '(' expression (',' expression)* ')' ;
result_column : expression alias?? | '*' | identifier '.' '*' ;

// An alias is tried last wherever it is optional, since a keyword such as LEFT or WINDOW could pass for one.
alias : AS? identifier ;

with_clause  : WITH RECURSIVE? common_table (',' common_table)* ;
common_table : identifier column_list? AS (NOT? MATERIALIZED)? '(' select ')' ;

from_clause     : FROM table join* ;
where_clause    : WHERE expression ;
group_by_clause : GROUP BY expression (',' expression)* ;
having_clause   : HAVING expression ;
order_by_clause : ORDER BY ordering_term (',' ordering_term)* ;
ordering_term   : expression direction? (NULLS (FIRST | LAST))? ;
direction       : ASC | DESC ;
limit_clause    : LIMIT expression ((OFFSET | ',') expression)? ;

table
    : qualified_name alias?? index_hint?
    | qualified_name arguments alias??
    | '(' select ')' alias??
    | '(' table join* ')' alias??
    ;

index_hint      : INDEXED BY identifier | NOT INDEXED ;
join            : join_operator table join_constraint? ;
join_constraint : ON expression | USING column_list ;

join_operator
    : ','
    | ((LEFT | RIGHT | FULL) OUTER? | INNER | CROSS)? JOIN
    | {rare}? (NATURAL | LEFT | RIGHT | FULL | OUTER | INNER | CROSS)+ JOIN
    ;

// Windows

window_clause : WINDOW named_window (',' named_window)* ;
named_window  : identifier AS window ;
window        : '(' ({rare}? identifier)?? partition_clause? order_by_clause? frame? ')' ;

partition_clause : PARTITION BY expression (',' expression)* ;

frame           : (ROWS | RANGE | GROUPS) (BETWEEN frame_start AND frame_end | frame_start) frame_exclusion? ;
frame_start     : UNBOUNDED PRECEDING | CURRENT ROW | expression PRECEDING | {rare}? expression FOLLOWING ;
frame_end       : UNBOUNDED FOLLOWING | CURRENT ROW | expression FOLLOWING | {rare}? expression PRECEDING ;
frame_exclusion : EXCLUDE (NO OTHERS | CURRENT ROW | GROUP | TIES) ;

// Changes to rows

insert
    : with_clause? (INSERT (OR resolution)? | REPLACE) INTO target column_list?
      (values upsert* | select ({rare}? upsert)* | DEFAULT VALUES) returning_clause?
    ;

// Only some builds of SQLite take ORDER BY and LIMIT in these two.
update
    : with_clause? UPDATE (OR resolution)? target ({outsideTrigger}? index_hint)? set_clause from_clause? where_clause?
      returning_clause? ({rare}? order_by_clause)? ({rare}? limit_clause)?
    ;

delete
    : with_clause? DELETE FROM target ({outsideTrigger}? index_hint)? where_clause?
      returning_clause? ({rare}? order_by_clause)? ({rare}? limit_clause)?
    ;

target           : qualified_name ({outsideTrigger}? AS identifier)? ;
resolution       : ROLLBACK | ABORT | FAIL | IGNORE | REPLACE ;
upsert           : ON CONFLICT (indexed_columns where_clause?)? DO (NOTHING | UPDATE set_clause where_clause?) ;
set_clause       : SET assignment (',' assignment)* ;
assignment       : (identifier | {rare}? column_list) ('=' | {rare}? '==') expression ;
returning_clause : RETURNING result_column (',' result_column)* ;

// Tables

create_table
    : CREATE temporary? TABLE if_not_exists? qualified_name
      ( '(' column_definition (',' column_definition)* (',' table_constraint)* ({rare}? unseparated_constraints)? ')'
        (table_option (',' table_option)*)?
      | AS select
      )
    ;

// SQLite lets the commas between table constraints be left out.
unseparated_constraints : table_constraint (','? table_constraint)* ;

temporary     : TEMP | TEMPORARY ;
if_not_exists : IF NOT EXISTS ;
table_option  : WITHOUT ROWID | STRICT ;

// The type is as short as it can be, since GENERATED ALWAYS could pass for a part of it.
column_definition : identifier type?? column_constraint* ;
type              : identifier identifier*? ('(' signed_number (',' signed_number)? ')')? ;

column_constraint
    : constraint_name?
      ( PRIMARY KEY direction? conflict_clause? AUTOINCREMENT?
      | NOT? NULL conflict_clause?
      | UNIQUE conflict_clause?
      | CHECK '(' expression ')'
      | DEFAULT default_value
      | COLLATE collation
      | references
      | (GENERATED ALWAYS)? AS '(' expression ')' (STORED | VIRTUAL)?
      )
    | {rare}? deferrable
    | {rare}? constraint_name
    ;

table_constraint
    : constraint_name?
      ( PRIMARY KEY indexed_columns conflict_clause?
      | UNIQUE indexed_columns conflict_clause?
      | CHECK '(' expression ')' conflict_clause?
      | FOREIGN KEY column_list references
      | PRIMARY KEY '(' indexed_column AUTOINCREMENT ')' conflict_clause?
      )
    | {rare}? constraint_name
    ;

constraint_name : CONSTRAINT identifier ;
conflict_clause : ON CONFLICT resolution ;
default_value   : unary_sign? literal | '(' expression ')' | {rare}? identifier ;
references      : REFERENCES identifier column_list? reference_rule* deferrable? ;
reference_rule  : ON (DELETE | UPDATE | {rare}? INSERT) action | MATCH identifier ;
action          : SET (NULL | DEFAULT) | CASCADE | RESTRICT | NO ACTION ;
deferrable      : NOT? DEFERRABLE (INITIALLY (DEFERRED | IMMEDIATE))? ;

alter_table
    : ALTER TABLE qualified_name
      ( RENAME TO identifier
      | RENAME COLUMN? identifier TO identifier
      | ADD COLUMN? column_definition
      | DROP COLUMN? identifier
      )
    ;

// A module's argument is any text with balanced parentheses.
create_virtual_table
    : CREATE VIRTUAL TABLE if_not_exists? qualified_name USING identifier
      ('(' module_argument (',' module_argument)* ')')?
    ;

module_argument : identifier ('=' literal)? | {rare}? module_text* ;
module_text     : ~('(' | ')' | ',' | ';') | '(' (module_text | ',')* ')' ;

// Indexes, views and triggers

create_index    : CREATE UNIQUE? INDEX if_not_exists? qualified_name ON identifier indexed_columns where_clause? ;
indexed_columns : '(' indexed_column (',' indexed_column)* ')' ;
indexed_column  : expression direction? ;

create_view : CREATE temporary? VIEW if_not_exists? qualified_name column_list? AS select ;

create_trigger
    : CREATE temporary? TRIGGER if_not_exists? qualified_name trigger_time? trigger_event ON qualified_name
      (FOR EACH ROW)? (WHEN expression)? BEGIN trigger_statement+ END
    ;

trigger_time      : BEFORE | AFTER | INSTEAD OF ;
trigger_event     : DELETE | INSERT | UPDATE (OF identifier (',' identifier)*)? ;
trigger_statement : (select | insert | update | delete) ';' ;

drop : DROP (TABLE | INDEX | VIEW | TRIGGER) (IF EXISTS)? qualified_name ;

// Transactions and upkeep

begin       : BEGIN (DEFERRED | IMMEDIATE | EXCLUSIVE)? transaction? ;
commit      : (COMMIT | END) transaction? ;
rollback    : ROLLBACK transaction? (TO SAVEPOINT? identifier)? ;
transaction : TRANSACTION identifier? ;
savepoint   : SAVEPOINT identifier ;
release     : RELEASE SAVEPOINT? identifier ;

pragma       : PRAGMA qualified_name (('=' | {rare}? '==') pragma_value | '(' pragma_value ')')? ;
pragma_value : signed_number | string | identifier | ON | DELETE | DEFAULT ;

analyze : ANALYZE qualified_name? ;
reindex : REINDEX qualified_name? ;
vacuum  : VACUUM ({rare}? identifier)? ({rare}? INTO expression)? ;
attach  : ATTACH DATABASE? expression AS expression (KEY expression)? ;
detach  : DETACH DATABASE? expression ;

// Expressions

expression
    : literal
    | CAST '(' expression AS (type | {rare}? /* empty */) ')'
    | CASE expression? when_clause+ (ELSE expression)? END
    | {inTrigger}? RAISE '(' (IGNORE | (ROLLBACK | ABORT | FAIL) ',' expression) ')'
    | column
    | identifier arguments filter_clause? over_clause?
    | '(' select ')'
    | '(' expression ')'
    | {rare}? '(' expression ',' expression (',' expression)* ')'
    | EXISTS '(' select ')'
    | {rare}? PARAMETER
    | {dialect}? DOLLAR_PARAMETER
    | unary_operator expression
    | expression COLLATE collation
    | expression concatenation_operator expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression bitwise_operator expression
    | expression relational_operator expression
    | expression equality_operator expression
    | expression NOT? LIKE expression ESCAPE expression
    | expression NOT? match_operator expression
    | expression NOT? BETWEEN lower_bound AND expression
    | expression NOT? IN set
    | expression null_test
    | NOT expression
    | expression AND expression
    | expression OR expression
    ;

unary_operator          : '-' | '+' | '~' ;
concatenation_operator  : '||' | '->' | '->>' ;
multiplicative_operator : '*' | '/' | '%' ;
additive_operator       : '+' | '-' ;
bitwise_operator        : '&' | '|' | '<<' | '>>' ;
relational_operator     : '<' | '<=' | '>' | '>=' ;
equality_operator       : '=' | '==' | '!=' | '<>' | IS NOT? (DISTINCT FROM)? ;
match_operator          : LIKE | GLOB | REGEXP | MATCH ;
null_test               : ISNULL | NOTNULL | NOT NULL ;

// The simple bounds come first because an expression would take the AND after it for its own.
lower_bound : literal | column | '(' expression ')' | {rare}? expression ;

set           : '(' (select | expression (',' expression)*)? ')' | qualified_name arguments? ;
when_clause   : WHEN expression THEN expression ;
filter_clause : FILTER '(' where_clause ')' ;
over_clause   : OVER (window | identifier) ;
collation     : identifier ;

arguments
    : '(' ((DISTINCT | {anywhere}? ALL)? expression (',' expression)* ({rare}? order_by_clause)? | '*')? ')'
    ;

literal       : number | string | BLOB | NULL | TRUE | FALSE | CURRENT_DATE | CURRENT_TIME | CURRENT_TIMESTAMP ;
number        : NUMBER ;
string        : STRING ;
signed_number : unary_sign? number ;
unary_sign    : '+' | '-' ;

// Names

column         : (({rare}? identifier '.')? identifier '.')? identifier ;
column_list    : '(' identifier (',' identifier)* ')' ;
qualified_name : ({rare}? identifier '.')? identifier ;
identifier     : IDENTIFIER | (QUOTED_IDENTIFIER | {rare}? STRING | {rare}? unreserved_keyword) ;

unreserved_keyword
    : ABORT | ACTION | AFTER | ALWAYS | ANALYZE | ASC | ATTACH | BEFORE | BEGIN | BY | CASCADE | CAST | COLUMN
    | CONFLICT | CROSS | CURRENT | CURRENT_DATE | CURRENT_TIME | CURRENT_TIMESTAMP | DATABASE | DEFERRED | DESC | DETACH
    | DO | EACH | END | EXCLUDE | EXCLUSIVE | EXPLAIN | FAIL | FALSE | FILTER | FIRST | FOLLOWING | FOR | FULL
    | GENERATED | GLOB | GROUPS | IF | IGNORE | IMMEDIATE | INDEXED | INITIALLY | INNER | INSTEAD | KEY | LAST | LEFT
    | LIKE | MATCH | MATERIALIZED | NATURAL | NO | NULLS | OF | OFFSET | OTHERS | OUTER | OVER | PARTITION | PLAN
    | PRAGMA | PRECEDING | QUERY | RAISE | RANGE | RECURSIVE | REGEXP | REINDEX | RELEASE | RENAME | REPLACE | RESTRICT
    | RIGHT | ROLLBACK | ROW | ROWID | ROWS | SAVEPOINT | STORED | STRICT | TEMP | TEMPORARY | TIES | TRIGGER | TRUE
    | UNBOUNDED | VACUUM | VIEW | VIRTUAL | WINDOW | WITH | WITHOUT
    | DECLARE | ELSIF | END_AND_DOLLARS | EXCEPTION | GO | LOOP | REPEAT | UNTIL | WHILE
    ;

// Routines

procedural_statement
    : (create_routine | create_row_trigger | create_batch_trigger | create_package | anonymous_block) routine_end
    | (ALTER | DROP) (FUNCTION | PROCEDURE | PACKAGE | EVENT) (IF EXISTS)? qualified_name phrase*? routine_end
    | DELIMITER (';' | delimiter | '|' | OTHER)
    | GO
    | batch_control ';'?
    | DECLARE PARAMETER phrase+? (';' | {lineBreak}?)
    ;

// MySQL's client takes any delimiter, and these are the usual ones. A `/` runs a block in Oracle's.
delimiter   : DOLLARS | '/' {adjacent}? '/' | {lineBreak}? GO ;
routine_end : delimiter | ';' (delimiter | '/')? | '/' | '|' | OTHER | {lineBreak}? ;

create_routine
    : (CREATE routine_modifier* | ALTER) (FUNCTION | PROCEDURE | EVENT) if_not_exists? qualified_name
      (phrase*? routine_body | phrase+? routine_tail)
    ;

create_row_trigger
    : CREATE routine_modifier* TRIGGER if_not_exists? qualified_name trigger_time row_event (OR row_event)*
      ON qualified_name (phrase*? compound | phrase+? routine_tail)
    ;

create_batch_trigger
    : (CREATE routine_modifier* | ALTER) TRIGGER qualified_name ON phrase+? AS batch_statement+
    ;

create_package
    : CREATE routine_modifier* PACKAGE phrase+? (AS | IS) declaration* (BEGIN routine_statement* handlers?)? block_end
    ;

routine_modifier : OR (REPLACE | ALTER) | CONSTRAINT | IDENTIFIER ('=' account)? ;
account          : identifier ('(' ')' | PARAMETER | OTHER identifier)? ;
row_event        : trigger_event | IDENTIFIER ;
routine_tail     : ';' | delimiter | EOF ;

// The parser keeps to the longest reading that fits what it has begun, so a DOLLAR_STRING needs its own alternative.
anonymous_block
    : DO phrase*? dollar_body phrase*? routine_tail
    | DO phrase*? DOLLAR_STRING phrase*? routine_tail
    | block
    ;

routine_body
    : AS dollar_body phrase*? routine_tail
    | AS DOLLAR_STRING phrase*? routine_tail
    | (AS | IS) declaration* block
    | AS batch_statement+
    | compound
    ;

// The tags are not compared. A body in another language is one DOLLAR_STRING.
dollar_body
    : (DOLLARS | DOLLAR_TAG) (block | simple_statement (';' simple_statement)*)? ';'? (DOLLARS | DOLLAR_TAG)
    | (DOLLARS | DOLLAR_TAG) block
    ;

// Blocks of PL/pgSQL, PL/SQL and MySQL

routine_statement
    : (compound | simple_statement | (leading_word | leading_keyword) block_phrase+ | DECLARE phrase+? compound?) ';'
    ;

compound : block | if_statement | case_statement | loop_statement ;

block     : label? (DECLARE declaration*)? BEGIN (NOT? ATOMIC)? routine_statement* handlers? block_end ;
block_end : END end_label? | END_AND_DOLLARS ;
label     : '<<' identifier '>>' | identifier ':' ;
end_label : {noLineBreak}? (IDENTIFIER | QUOTED_IDENTIFIER) ;
handlers  : EXCEPTION when_branch+ ;

declaration
    : (DECLARE? leading_word block_phrase* | (FUNCTION | PROCEDURE) phrase+? (AS | IS) declaration* block) ';'
    ;

if_statement   : IF condition THEN routine_statement* elsif_branch* else_branch? END IF ;
case_statement : CASE condition?? when_branch+ else_branch? END CASE ;
elsif_branch   : ELSIF condition THEN routine_statement* ;
when_branch    : WHEN condition THEN routine_statement* ;
else_branch    : ELSE routine_statement* ;
condition      : expression | block_phrase+? ;

loop_statement
    : label?
      ( (WHILE condition | (FOR | FOREACH) block_phrase+?)? LOOP routine_statement* END LOOP
      | WHILE condition DO routine_statement* END WHILE
      | FOR phrase+? DO routine_statement* END FOR
      | REPEAT routine_statement* UNTIL condition END REPEAT
      )
      end_label?
    ;

simple_statement
    : select | insert | update | delete | create_table | create_index | create_view | alter_table | drop
    | (SET? (column | PARAMETER) (':=' | '=') | RETURN) expression
    | (leading_word | leading_keyword | PARAMETER | '(' phrase* ')') phrase*?
    ;

// Blocks of T-SQL, where a statement needs no semicolon

batch_statement
    : batch_control ';'?
    | simple_statement (';' | {lineBreak}?)
    | (BEGIN (TRANSACTION | TRAN) | DECLARE) phrase*? (';' | {lineBreak}?)
    | (leading_word | leading_keyword | DECLARE) phrase*
    | ';' {adjacent}? batch_statement
    ;

batch_control
    : IF condition batch_statement (ELSE batch_statement)?
    | WHILE condition batch_statement
    | BEGIN TRY batch_statement* END TRY BEGIN CATCH batch_statement* END CATCH
    | BEGIN batch_statement+ END
    ;

// What is left of other dialects: any tokens that balance, but none that opens or closes a block

phrase
    : '(' (argument (',' argument)*)? ')'
    | CASE (block_phrase | ELSE)* END
    | IF (NOT? EXISTS | '(' argument (',' argument)* ')')
    | '.' (BEGIN | END | GO | LOOP)
    | ~( '(' | ')' | ';' | BEGIN | CASE | ELSE | END | END_AND_DOLLARS | GO | IF | LOOP | WHILE
       | DOLLARS | DOLLAR_PARAMETER | DOLLAR_STRING | DOLLAR_TAG )
    ;

// Outside a block, the quote that closes a body could pass for the start of a string.
block_phrase : phrase | DOLLAR_STRING ;

argument : expression | select | (block_phrase | BEGIN | END | GO | LOOP)+? ;

leading_word
    : IDENTIFIER | QUOTED_IDENTIFIER | PRAGMA | ACTION | COLUMN | CURRENT | FILTER | FIRST | KEY | LAST | MATCH | PLAN
    | QUERY | RANGE | ROW | ROWID | ROWS | TEMP
    ;

leading_keyword
    : ALTER | ANALYZE | COMMIT | CREATE | DELETE | DO | DROP | EXPLAIN | INSERT | NULL | RAISE | REINDEX | RELEASE
    | RENAME | REPLACE | ROLLBACK | SAVEPOINT | SELECT | SET | TABLE | UPDATE | VACUUM | VALUES | WITH
    ;

// Tokens between statements, the only place where a dot starts a command of the shell

SHELL_COMMAND   : [.#\\] ~[\r\n]* -> skip ;
LEADING_SPACE   : (SPACE | COMMENT) -> skip ;
STATEMENT_START : -> skip, mode(IN_STATEMENT) ;

// Tokens in a statement

mode IN_STATEMENT;

SEMICOLON : ';' -> mode(DEFAULT_MODE) ;

OPEN : '(' ;  CLOSE : ')' ;  COMMA : ',' ;  DOT : '.' ;  PLUS : '+' ;  MINUS : '-' ;  STAR : '*' ;  SLASH : '/' ;
PERCENT : '%' ;  TILDE : '~' ;  AMPERSAND : '&' ;  BAR : '|' ;  SHIFT_LEFT : '<<' ;  SHIFT_RIGHT : '>>' ;
CONCATENATE : '||' ;  ARROW : '->' ;  LONG_ARROW : '->>' ;  EQUAL : '=' ;  DOUBLE_EQUAL : '==' ;  NOT_EQUAL : '!=' ;
LESS_GREATER : '<>' ;  LESS : '<' ;  LESS_EQUAL : '<=' ;  GREATER : '>' ;  GREATER_EQUAL : '>=' ;
COLON : ':' ;  DOUBLE_COLON : '::' ;  ASSIGN : ':=' ;

ABORT : 'ABORT' ;  ACTION : 'ACTION' ;  ADD : 'ADD' ;  AFTER : 'AFTER' ;  ALL : 'ALL' ;  ALTER : 'ALTER' ;
ALWAYS : 'ALWAYS' ;  ANALYZE : 'ANALYZE' ;  AND : 'AND' ;  AS : 'AS' ;  ASC : 'ASC' ;  ATTACH : 'ATTACH' ;
AUTOINCREMENT : 'AUTOINCREMENT' ;  BEFORE : 'BEFORE' ;  BEGIN : 'BEGIN' ;  BETWEEN : 'BETWEEN' ;  BY : 'BY' ;
CASCADE : 'CASCADE' ;  CASE : 'CASE' ;  CAST : 'CAST' ;  CHECK : 'CHECK' ;  COLLATE : 'COLLATE' ;  COLUMN : 'COLUMN' ;
COMMIT : 'COMMIT' ;  CONFLICT : 'CONFLICT' ;  CONSTRAINT : 'CONSTRAINT' ;  CREATE : 'CREATE' ;  CROSS : 'CROSS' ;
CURRENT : 'CURRENT' ;  CURRENT_DATE : 'CURRENT_DATE' ;  CURRENT_TIME : 'CURRENT_TIME' ;
CURRENT_TIMESTAMP : 'CURRENT_TIMESTAMP' ;  DATABASE : 'DATABASE' ;  DEFAULT : 'DEFAULT' ;  DEFERRABLE : 'DEFERRABLE' ;
DEFERRED : 'DEFERRED' ;  DELETE : 'DELETE' ;  DESC : 'DESC' ;  DETACH : 'DETACH' ;  DISTINCT : 'DISTINCT' ;  DO : 'DO' ;
DROP : 'DROP' ;  EACH : 'EACH' ;  ELSE : 'ELSE' ;  END : 'END' ;  ESCAPE : 'ESCAPE' ;  EXCEPT : 'EXCEPT' ;
EXCLUDE : 'EXCLUDE' ;  EXCLUSIVE : 'EXCLUSIVE' ;  EXISTS : 'EXISTS' ;  EXPLAIN : 'EXPLAIN' ;  FAIL : 'FAIL' ;
FALSE : 'FALSE' ;  FILTER : 'FILTER' ;  FIRST : 'FIRST' ;  FOLLOWING : 'FOLLOWING' ;  FOR : 'FOR' ;
FOREIGN : 'FOREIGN' ;  FROM : 'FROM' ;  FULL : 'FULL' ;  GENERATED : 'GENERATED' ;  GLOB : 'GLOB' ;  GROUP : 'GROUP' ;
GROUPS : 'GROUPS' ;  HAVING : 'HAVING' ;  IF : 'IF' ;  IGNORE : 'IGNORE' ;  IMMEDIATE : 'IMMEDIATE' ;  IN : 'IN' ;
INDEX : 'INDEX' ;  INDEXED : 'INDEXED' ;  INITIALLY : 'INITIALLY' ;  INNER : 'INNER' ;  INSERT : 'INSERT' ;
INSTEAD : 'INSTEAD' ;  INTERSECT : 'INTERSECT' ;  INTO : 'INTO' ;  IS : 'IS' ;  ISNULL : 'ISNULL' ;  JOIN : 'JOIN' ;
KEY : 'KEY' ;  LAST : 'LAST' ;  LEFT : 'LEFT' ;  LIKE : 'LIKE' ;  LIMIT : 'LIMIT' ;  MATCH : 'MATCH' ;
MATERIALIZED : 'MATERIALIZED' ;  NATURAL : 'NATURAL' ;  NO : 'NO' ;  NOT : 'NOT' ;  NOTHING : 'NOTHING' ;
NOTNULL : 'NOTNULL' ;  NULL : 'NULL' ;  NULLS : 'NULLS' ;  OF : 'OF' ;  OFFSET : 'OFFSET' ;  ON : 'ON' ;  OR : 'OR' ;
ORDER : 'ORDER' ;  OTHERS : 'OTHERS' ;  OUTER : 'OUTER' ;  OVER : 'OVER' ;  PARTITION : 'PARTITION' ;  PLAN : 'PLAN' ;
PRAGMA : 'PRAGMA' ;  PRECEDING : 'PRECEDING' ;  PRIMARY : 'PRIMARY' ;  QUERY : 'QUERY' ;  RAISE : 'RAISE' ;
RANGE : 'RANGE' ;  RECURSIVE : 'RECURSIVE' ;  REFERENCES : 'REFERENCES' ;  REGEXP : 'REGEXP' ;  REINDEX : 'REINDEX' ;
RELEASE : 'RELEASE' ;  RENAME : 'RENAME' ;  REPLACE : 'REPLACE' ;  RESTRICT : 'RESTRICT' ;  RETURNING : 'RETURNING' ;
RIGHT : 'RIGHT' ;  ROLLBACK : 'ROLLBACK' ;  ROW : 'ROW' ;  ROWID : 'ROWID' ;  ROWS : 'ROWS' ;  SAVEPOINT : 'SAVEPOINT' ;
SELECT : 'SELECT' ;  SET : 'SET' ;  STORED : 'STORED' ;  STRICT : 'STRICT' ;  TABLE : 'TABLE' ;  TEMP : 'TEMP' ;
TEMPORARY : 'TEMPORARY' ;  THEN : 'THEN' ;  TIES : 'TIES' ;  TO : 'TO' ;  TRANSACTION : 'TRANSACTION' ;
TRIGGER : 'TRIGGER' ;  TRUE : 'TRUE' ;  UNBOUNDED : 'UNBOUNDED' ;  UNION : 'UNION' ;  UNIQUE : 'UNIQUE' ;
UPDATE : 'UPDATE' ;  USING : 'USING' ;  VACUUM : 'VACUUM' ;  VALUES : 'VALUES' ;  VIEW : 'VIEW' ;  VIRTUAL : 'VIRTUAL' ;
WHEN : 'WHEN' ;  WHERE : 'WHERE' ;  WINDOW : 'WINDOW' ;  WITH : 'WITH' ;  WITHOUT : 'WITHOUT' ;

DECLARE : 'DECLARE' ;  ELSIF : 'ELSIF' | 'ELSEIF' ;  EXCEPTION : 'EXCEPTION' ;  GO : 'GO' ;  LOOP : 'LOOP' ;
REPEAT : 'REPEAT' ;  UNTIL : 'UNTIL' ;  WHILE : 'WHILE' ;

// {foreign}? offers the parser a second reading, so that SQLite's names, strings and parameters stay what they are.
ATOMIC : {foreign}? 'ATOMIC' ;  CATCH : {foreign}? 'CATCH' ;  DELIMITER : {foreign}? 'DELIMITER' ;
EVENT : {foreign}? 'EVENT' ;  FOREACH : {foreign}? 'FOREACH' ;  FUNCTION : {foreign}? 'FUNCTION' ;
PACKAGE : {foreign}? 'PACKAGE' ;  PROCEDURE : {foreign}? 'PROC' 'EDURE'? ;  RETURN : {foreign}? 'RETURN' ;
TRAN : {foreign}? 'TRAN' ;  TRY : {foreign}? 'TRY' ;

DOLLAR_PARAMETER : {foreign}? '$' [a-z0-9_]* [$\u0080-\u{10FFFF}] NAME_CHARACTER* ('::' NAME_CHARACTER+)* ;
DOLLARS          : '$$' ;
DOLLAR_TAG       : TAG ;
DOLLAR_STRING    : {foreign}? ('$$' .*? '$$' | TAG .*? TAG) ;
BACKSLASH_STRING : {foreign}? '\'' (~['\\] | '\'\'' | '\\' ~'\'')* '\\\'' (~['\\] | '\'\'' | '\\' .)* '\'' ;

// A name may have dollars, so these would be one.
END_AND_DOLLARS : 'END' ('$' | '$$' | TAG) ;

NUMBER : (DIGITS ('.' DIGITS?)? | '.' DIGITS) ('e' [+\-]? DIGITS)? | '0x' [0-9a-f]+ ;
STRING : '\'' (~'\'' | '\'\'')* '\'' ;
BLOB   : 'x\'' ([0-9a-f] [0-9a-f])* '\'' ;

IDENTIFIER        : [a-z_\u0080-\u{10FFFF}] NAME_CHARACTER* ;
QUOTED_IDENTIFIER : '"' (~'"' | '""')* '"' | '`' (~'`' | '``')* '`' | '[' ~']'* ']' ;
PARAMETER         : '?' [0-9]* | (({foreign}? ':' | '@') NAME_CHARACTER+ | '$' [a-z0-9_]+) ('::' NAME_CHARACTER+)* ;

WHITE_SPACE   : SPACE -> skip ;
INNER_COMMENT : COMMENT -> skip ;
HASH_COMMENT  : SPACE? '\n' [ \t]* '#' [ #] ~'\n'* -> skip ;

OTHER : [!#$@\\\]^{}] ;

fragment DIGITS         : [0-9]+ ;
fragment NAME_CHARACTER : [a-z0-9_$\u0080-\u{10FFFF}] ;
fragment TAG            : '$' [a-z_] [a-z0-9_]* '$' ;
fragment SPACE          : [ \t\n\f\r]+ ;
fragment COMMENT        : '--' ~'\n'* | '/*' (~'*' | '*'+ ~[*/])* ('*'+ '/' | '*'* EOF) ;
