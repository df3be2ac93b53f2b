name: Python
grammars: [PythonLexer.g4, PythonParser.g4]
start: module
extensions: [py, pyi]
indentation: {newline: NEWLINE, indent: INDENT, dedent: DEDENT}
minimal:
  expression: "0"
  statement: "0\n"
  identifier: a
  IDENTIFIER: a
predicates:
  rare: unknown
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  atModuleLevel:
    not-inside: [function_definition, class_definition]
  inFunction:
    inside: [function_definition]
    not-inside: [class_definition, except_clause '*']
  inLoop:
    inside: [for_statement, while_statement]
    not-inside: [function_definition, class_definition, for_statement else_clause, while_statement else_clause,
      except_clause '*']
  inAsync:
    inside: [function_definition 'async' block]
    not-inside: [function_definition, class_definition, expression 'lambda', simple_statement 'type']
  mayYield:
    parent: [simple_statement, assignment '=', expression '(']
    inside: [function_definition block]
    not-inside: [function_definition, class_definition, comprehension, simple_statement 'assert',
      simple_statement 'raise', simple_statement 'return', simple_statement 'type', expression 'not',
      expression 'lambda', expression ':=']
  asValue:
    parent: [simple_statement, assignment '=', argument, parameter, list, tuple, set, if_statement, elif_clause,
      while_statement]
  inDisplay:
    parent: [list, set, argument]
    not-inside: [argument '=']
  inCall:
    parent: [expression]
  unpacks:
    parent: [target_list, for_statement, for_clause, with_item]
  laterTarget:
    parent: ["target_list ','"]
    not-inside: [target_list target.'*']
  firstStar:
    inside: [function_definition, lambda_parameters]
    not-inside: [function_definition parameter.'*', lambda_parameters lambda_parameter.'*']
  groupsOnly:
    inside: [try_statement, try_statement except_clause.'except' except_clause.'*']
    not-inside: [try_statement except_clause.'except']
  inPattern:
    parent: ["pattern '['", argument_pattern, entry_pattern]
  inSequence:
    parent: ["pattern '['"]
  wholePattern:
    parent: [case_clause, "pattern '['", pattern '(', argument_pattern, entry_pattern]
words:
  IDENTIFIER: [len, print, str, int, range, isinstance, list, dict, set, tuple, float, bool, super, getattr, setattr,
    hasattr, enumerate, zip, sorted, min, max, sum, any, all, map, filter, repr, abs, round, iter, next, reversed,
    bytes, object, ord, chr, hash, format, frozenset, callable]
