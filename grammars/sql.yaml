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
