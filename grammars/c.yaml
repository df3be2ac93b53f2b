name: C
grammars: [C.g4]
start: translation_unit
extensions: [c, h, i]
predicates: {rare: unknown}
minimal:
  expression: "0"
  number: "0"
  identifier: a
  IDENTIFIER: a
  specifiers: int
  type_name: int
  basic_type: int
  statement: ;
  declaration: int a;
  parameter: int a
  member: int a;
  initializer: "0"
  function_definition: int a(){}
