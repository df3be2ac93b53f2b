name: SQL
grammars: [Sql.g4]
start: script
extensions: [sql]
predicates: {rare: unknown}
minimal:
  command: SELECT 0
  query: SELECT 0
  result_column: "0"
  expression: "0"
  literal: "0"
  type: INT
  identifier: a
  IDENTIFIER: a
  NUMBER: "0"
