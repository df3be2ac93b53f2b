name: C
grammars: [C.g4]
start: translation_unit
extensions: [c, h, i]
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
predicates:
  rare: unknown
  inBlock:
    parent: [block]
  inFunction:
    inside: [block]
  inLoop:
    inside: [for_statement, while_statement, do_statement]
    not-inside: [expression]
  inLoopOrSwitch:
    inside: [for_statement, while_statement, do_statement, switch_statement]
    not-inside: [expression]
  inSwitch:
    inside: [switch_statement]
    not-inside: [expression]
  firstStorage:
    inside: [statement declaration]
    not-inside: [specifiers modifier.storage_class, declaration modifier.storage_class, member, parameter, type_name,
      for_statement]
  firstSuffix:
    not-inside: ["declarator suffix.'['", declarator suffix.parameters]
  mayVary:
    parent: [init_declarator, parameter]
    # Elsewhere the size of an array must be a constant.
    inside: [block, parameter]
