name: SQL
grammars: [Sql.g4]
start: script
extensions: [sql]
minimal:
  command: SELECT 0
  query: SELECT 0
  result_column: "0"
  expression: "0"
  literal: "0"
  type: INT
  simple_statement: 'NULL'
  phrase: "0"
  identifier: a
  IDENTIFIER: a
  NUMBER: "0"
predicates:
  rare: unknown
  # Forms that SQLite does not have.
  dialect: tolerated
  adjacent: adjacent
  lineBreak: line-break
  noLineBreak: no-line-break
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  noValues:
    inside: [select]
    not-inside: [select query.values]
  inTrigger:
    inside: [trigger_statement]
  outsideTrigger:
    not-inside: [create_trigger]
words:
  IDENTIFIER: [count, sum, avg, min, max, coalesce, ifnull, nullif, length, lower, upper, substr, trim, abs, round,
    instr, typeof, date, time, datetime, strftime, group_concat, total, hex, quote, printf, iif, json, json_extract,
    row_number, rank, lag]
  type: [INTEGER, TEXT, REAL, BLOB, NUMERIC, INT, VARCHAR, CHAR, BOOLEAN, DATE, DATETIME, TIMESTAMP, BIGINT, SMALLINT,
    DECIMAL, FLOAT, DOUBLE, CLOB, ANY]
names:
  fold-case: true
  marks: "\"`[]'"
  scopes:
    query: [select, insert, update, delete]
    routine: [create_routine, "declaration:has(block)"]
    block: block
  occurrences:
    - use: ["qualified_name > identifier:before('.')", "column:has(identifier:nth(5)) > identifier:first"]
      namespace: schema
    - define: (create_table | create_virtual_table | create_view) > qualified_name > identifier
      namespace: table
      kind: table
      owner: [statement, routine_statement, batch_statement]
      value: command > create_view > select
      visible: anywhere
    - define: alter_table > identifier:after('to'):not(_:past(identifier))
      namespace: table
      kind: table
      visible: anywhere
    - define: common_table > identifier
      namespace: table
      kind: table
      owner: common_table
      value: select
    - define: [table > alias > identifier, target > identifier]
      namespace: alias
      kind: alias
      owner: alias
    # Which table has a column is not known here, so columns go by their spelling.
    - define: [column_definition > identifier, module_argument > identifier:first:last]
      namespace: column
      kind: column
      owner: [column_definition, module_argument]
      visible: anywhere
    - define: result_column > alias > identifier
      namespace: column
      owner: result_column
      value: expression
      visible: anywhere
    - define: ["(common_table | create_view) > column_list > identifier", "alter_table > identifier:after('to')"]
      namespace: column
      kind: column
      visible: anywhere
    - define: named_window > identifier
      namespace: window
      kind: window
      owner: named_window
      value: window
    # Indexes, triggers and constraints act without being named again, so they have no owner.
    - define: create_index > qualified_name > identifier
      namespace: index
      kind: index
      visible: anywhere
    - define: (create_trigger | create_row_trigger | create_batch_trigger) > qualified_name:not(_:after('on')) > _
      namespace: trigger
      visible: anywhere
    - define: constraint_name > identifier
      namespace: constraint
      visible: anywhere
    - define: savepoint > identifier
      namespace: savepoint
      kind: savepoint
    - define: create_routine > qualified_name > identifier
      namespace: routine
      owner: statement
      visible: anywhere
    - define: "declaration > leading_word:not('cursor' | 'type' | 'subtype' | 'pragma' | 'function' | 'procedure')"
      owner: declaration
    - define: declaration > block_phrase:nth(2):after('cursor' | 'type' | 'subtype') > phrase > IDENTIFIER
      owner: declaration
    - define: routine_statement > phrase:after('declare'):not('continue' | 'exit' | 'undo') > IDENTIFIER
      owner: routine_statement
    - define: ["routine_statement > phrase:after(','):past('declare'):not(_:past('for')) > IDENTIFIER",
        "loop_statement > block_phrase:after('for') > phrase > IDENTIFIER"]
    # A parameter comes before its type, and after its direction.
    - define: "create_routine > phrase:after(qualified_name) > argument >
        (_:first | _:nth(2):after('in' | 'out' | 'inout')):not(_:last | 'out' | 'inout') > phrase > IDENTIFIER"
    - define: label > identifier
      namespace: label
    - use: (window | over_clause) > identifier
      namespace: window
      kind: window
    - use: index_hint > identifier
      namespace: index
      kind: index
    - use: (release | rollback) > identifier
      namespace: savepoint
      kind: savepoint
    - use: ["expression > identifier", "qualified_name:before(arguments) > identifier"]
      namespace: [routine, table]
    - use: (drop | analyze | reindex | procedural_statement) > qualified_name > identifier
      namespace: [table, index, trigger, routine]
    - use: pragma_value > identifier
      namespace: [table, index]
    - use: ["qualified_name:not(pragma > _) > identifier", create_index > identifier,
        "references > identifier"]
      namespace: table
      kind: table
    - use: ["column > identifier:before('.')", result_column > identifier]
      namespace: [alias, table, value, label]
      kind: [alias, table]
    - use: (column | column_list | assignment | trigger_event | alter_table) > identifier
      namespace: [value, column]
      kind: column
    - use: (phrase | leading_word | end_label) > (IDENTIFIER | QUOTED_IDENTIFIER)
      namespace: [value, label, alias, table, column, routine, index, trigger, constraint]
  kinds:
    table:
      declare: CREATE TABLE <$name>(a);
rewrites:
  - rule: expression
    from: <$expression1> BETWEEN <$lower_bound> AND <$expression2>
    to: [<$expression1> > <$lower_bound>, <$expression1> < <$expression2>, <$expression1> = <$lower_bound>]
  - rule: expression
    from: [<$expression1> IN (<$expression2>), <$expression1> <match_operator> <$expression2>,
      CASE <$expression1> WHEN <$expression2> THEN <expression> END]
    to: <$expression1> = <$expression2>
  - {rule: expression, from: <$expression> IN (<$select>), to: <$expression> = (<$select>)}
  - {rule: expression, from: CASE WHEN <$expression1> THEN <$expression2> END, to: <$expression1> AND <$expression2>}
  - {rule: query, from: VALUES (<$expression...>), to: SELECT <$expression...>}
  # A condition that matters becomes the result.
  - rule: query
    from: SELECT <result_column...> <$from_clause...> WHERE <$expression>
    to: SELECT <$expression> <$from_clause...>
  - rule: command
    from: [UPDATE <$target> <set_clause> WHERE <$expression>, DELETE FROM <$target> WHERE <$expression>,
      UPDATE <$target> SET <identifier> = <$expression>]
    to: SELECT <$expression> FROM <$target>
  - rule: select
    from: WITH <$identifier> AS (<$select>) SELECT <$result_column...> FROM <$identifier> <$join...> <$where_clause...>
    to: SELECT <$result_column...> FROM (<$select>) <$identifier> <$join...> <$where_clause...>
  - rule: insert
    from: INSERT OR REPLACE INTO <$target> <$column_list...> <$values>
    to: REPLACE INTO <$target> <$column_list...> <$values>
  - {rule: insert, from: INSERT INTO <$target> <column_list...> <values>, to: INSERT INTO <$target> DEFAULT VALUES}
  - {rule: column_constraint, from: PRIMARY KEY, to: UNIQUE}
  - rule: create_table
    from: CREATE TABLE <$qualified_name> (<$identifier> <$type...>, PRIMARY KEY (<$identifier>)) <$table_option...>
    to: CREATE TABLE <$qualified_name> (<$identifier> <$type...> PRIMARY KEY) <$table_option...>
  # A constraint on the last column moves into it.
  - rule: create_table
    from: CREATE TABLE <$qualified_name> (<$column_definition...>, <$identifier> <$type...>, UNIQUE (<$identifier>))
    to: CREATE TABLE <$qualified_name> (<$column_definition...>, <$identifier> <$type...> UNIQUE)
  - rule: create_table
    from: CREATE TABLE <$qualified_name> (<$identifier> <$type...>, UNIQUE (<$identifier>))
    to: CREATE TABLE <$qualified_name> (<$identifier> <$type...> UNIQUE)
  # A table takes in the statement after it: its only row, or its index.
  - rule: script
    from: <$statement1...> CREATE TABLE <$identifier1> (<$identifier2> <type...>);
      INSERT INTO <$identifier1> VALUES (<$expression>); <$statement2...>
    to: <$statement1...> CREATE TABLE <$identifier1> AS SELECT <$expression> <$identifier2>; <$statement2...>
  - rule: script
    from: ["<$statement1...> CREATE TABLE <$identifier> (<$column_definition...>);
        CREATE INDEX <identifier> ON <$identifier> <$indexed_columns>; <$statement2...>",
      "<$statement1...> CREATE TABLE <$identifier> (<$column_definition...>);
        CREATE UNIQUE INDEX <identifier> ON <$identifier> <$indexed_columns>; <$statement2...>"]
    to: <$statement1...> CREATE TABLE <$identifier> (<$column_definition...>, UNIQUE <$indexed_columns>);
      <$statement2...>
  - rule: compound
    from: [WHILE <$condition> LOOP <$routine_statement...> END LOOP,
      WHILE <$condition> DO <$routine_statement...> END WHILE,
      CASE WHEN <$condition> THEN <$routine_statement...> END CASE,
      IF <condition> THEN <routine_statement...> ELSIF <$condition> THEN <$routine_statement...> END IF]
    to: IF <$condition> THEN <$routine_statement...> END IF
