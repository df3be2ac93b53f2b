name: Java
grammars: [Java.g4]
start: compilation_unit
extensions: [java]
predicates: {rare: unknown, adjacent: adjacent}
minimal:
  expression: '0'
  literal: '0'
  number: '0'
  type: int
  primitive_type: int
  identifier: a
  IDENTIFIER: a
  statement: ';'
  statement_expression: a()
  modifier: final
  assignment_operator: '='
