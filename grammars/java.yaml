name: Java
grammars: [Java.g4]
start: compilation_unit
extensions: [java]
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
predicates:
  rare: unknown
  adjacent: adjacent
  inBlock:
    parent: [block]
  inLoop:
    inside: [statement 'for', statement 'while', statement 'do']
    not-inside: [class_body, member, method_declaration, expression]
  inLoopOrSwitch:
    inside: [statement 'for', statement 'while', statement 'do', statement 'switch']
    not-inside: [class_body, member, method_declaration, expression]
  inSwitchExpression:
    inside: [expression 'switch']
    not-inside: [class_body, member, method_declaration, expression]
  inInterface:
    parent: [interface_declaration]
  outsideRecord:
    not-inside: [record_declaration]
  firstFinal:
    not-inside: [parameter variable_modifier.'final', variable_declaration variable_modifier.'final',
      statement variable_modifier.'final', resource variable_modifier.'final', catch_clause variable_modifier.'final',
      pattern variable_modifier.'final']
  outsideList:
    not-inside: [class_types]
  ofMember:
    parent: [method_declaration, field_declaration]
  afterPattern:
    inside: [switch_label case_item.pattern]
    not-inside: [switch_label]
