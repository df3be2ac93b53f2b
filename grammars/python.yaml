name: Python
grammars: [PythonLexer.g4, PythonParser.g4]
start: module
extensions: [py, pyi]
indentation: {newline: NEWLINE, indent: INDENT, dedent: DEDENT}
includes:
  - statement: '(?m)^from +[\w.]*?(?<name>\w+) +import +(\([^)]*\)|.*)'
    files: [<$name>.py, <$name>/__init__.py]
minimal:
  expression: "0"
  statement: "0\n"
  identifier: a
  IDENTIFIER: a
predicates:
  rare: unknown
  # Forms of the newest editions, which most tools under test reject.
  newest: tolerated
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
names:
  scopes:
    function: [function_definition, expression:has(LAMBDA)]
    class: class_definition
    comprehension: [comprehension, arguments:has(for_clause)]
    # Around the definition, since annotations and the methods of a class see type parameters too.
    generic: [statement:has(_ > type_parameters), simple_statement:has(type_parameters)]
  private: class
  outside:
    - decorator
    - (function_definition | class_definition) > (type_parameters | arguments)
    - (function_definition | parameter | lambda_parameter) > expression
    - for_clause:after(expression) > expression:after(IN)
  roots: /__\w+__/
  occurrences:
    # Attributes. What a class defines is one of them, since it is mostly reached through an object.
    - use: target:before(DOT | subscripts) > identifier:after(DOT)
      namespace: member
      visible: anywhere
    - define:
        - assignment:has((expression | expression_list):nth(3)) > target > identifier:after(DOT)
        - class_definition > _:not(function_definition)+ > assignment > target > identifier:first
      namespace: member
      owner: assignment
      value: expression:after(ASSIGN)
      visible: anywhere
    - define: class_definition > _:not(function_definition)+ > (function_definition | class_definition) > identifier
      namespace: member
      owner: [function_definition, class_definition]
      visible: anywhere
    - use:
        - (expression | pattern) > identifier:after(DOT)
        - simple_statement > (target | target_list)+ > identifier:after(DOT)
        - argument_pattern > identifier
      namespace: member
      visible: anywhere
    - define: target > identifier:after(DOT)
      namespace: member
      visible: anywhere

    # Variables
    - define: ["expression > identifier:before(WALRUS)", "expression:before(WALRUS) > identifier"]
      kind: variable
      into: [function, class, file]
    - use: class_definition > _:not(function_definition > block | comprehension)+ > expression > identifier
      namespace: [value, member]
      kind: [variable, function, class]
    - use:
        - expression > identifier
        - target:before(DOT | subscripts) > identifier
        - simple_statement > (target | target_list)+ > identifier
        - pattern > identifier:before(DOT | OPEN_PARENTHESIS)
      kind: [variable, function, class]
    - define: assignment:has((expression | expression_list):nth(3)) > target > identifier
      kind: variable
      owner: assignment
      value: expression:after(ASSIGN)
    - define:
        - (target | parameter | lambda_parameter | except_clause | entry_pattern) > identifier
        - pattern > identifier:not('_')
      kind: variable
    - define: function_definition > identifier
      kind: function
      owner: function_definition
      into: [function, class, file]
    - define: class_definition > identifier
      kind: class
      owner: class_definition
      into: [function, class, file]
    - define:
        - (imported_module | imported_name) > identifier:last
        - imported_module > module_name:last > identifier:first
      kind: variable
      owner: [imported_module, imported_name]
    - define: simple_statement > identifier:after(TYPE)
      kind: class
      owner: simple_statement
      value: expression
      into: [function, class, file]
    - define: type_parameter > identifier
      kind: class
      owner: type_parameter
    - outer: simple_statement:has(GLOBAL) > identifier
      into: file
    - outer: simple_statement:has(NONLOCAL) > identifier
  kinds:
    variable: {declare: "<$name> = 0\n"}
rewrites:
  # Plainer ways to bind a name
  - rule: assignment
    from:
      - <$target> <assignment_operator> <$expression>
      - "<$target>: <expression> = <$expression>"
      - <$target>, <target...> = <$expression>, <expression...>
      - <target...>, <$target> = <expression...>, <$expression>
    to: <$target>=<$expression>
  - rule: statement
    from: ["def <$identifier>(<parameter...>): <block>", "class <$identifier>: <block>"]
    to: "<$identifier>=0\n"
  - rule: statement
    from: "def <$identifier>(<$parameter...>): return <$expression>\n"
    to: "<$identifier>=lambda <$parameter...>:<$expression>\n"
  - rule: statement
    from:
      - "for <$target> in <$expression>: <$simple_statements>"
      - "with <$expression> as <$target>: <$simple_statements>"
    to: <$target>=<$expression>;<$simple_statements>
  - rule: simple_statement
    from: from <$module_name> import <$identifier>
    to: [import <$identifier>, import <$module_name>, <$identifier>=0]
  - {rule: simple_statement, from: nonlocal <$identifier...>, to: global <$identifier...>}

  # Plainer control flow
  - rule: statement
    from:
      - "while <$expression>: <$block>"
      - "for <target> in <$expression>: <$block>"
      - "with <$expression>: <$block>"
      - "match <$expression>:\n case <pattern>: <$block>"
      - "if <$expression>: <block>else: <$block>"
      - "if <expression>: <block>elif <$expression>: <$block>"
    to: if <$expression>:<$block>
  - {rule: except_clause, from: "except <expression>: <$block>", to: "except:<$block>"}
  - rule: expression
    from: <$expression1> if <$expression2> else <$expression3>
    to: [<$expression2> and <$expression1>, <$expression2> or <$expression3>, <$expression1> or <$expression3>]
  - {rule: expression, from: yield from <$expression>, to: yield <$expression>}

  # One element for a comprehension
  - {rule: expression, from: "[<$expression> <for_clause...>]", to: "[<$expression>]"}
  - {rule: expression, from: "{<$expression> <for_clause...>}", to: "{<$expression>}"}
  - rule: expression
    from: "{<$expression1>: <$expression2> <for_clause...>}"
    to: "{<$expression1>:<$expression2>}"
  - {rule: arguments, from: (<$expression> <for_clause...>), to: (<$expression>)}
