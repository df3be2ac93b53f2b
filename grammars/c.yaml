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
names:
  scopes:
    function: [function_definition, "statement:has(parameters):has(block)"]
    prototype: suffix > parameters
    block: [block, for_statement]
  roots: "'main'"
  occurrences:
    - use: ["expression > identifier:after('.' | '->')", designator > identifier, "element > identifier"]
      namespace: member
      visible: anywhere
    - use: ["statement > identifier:after('goto')", "expression > identifier:after('&&')"]
      namespace: label
    - define: label > identifier
      namespace: label
      into: function
    - define: "(struct_specifier | enum_specifier):has('{') > identifier"
      namespace: tag
      owner: [declaration, unusual_declaration]
    - use: (struct_specifier | enum_specifier) > identifier
      namespace: tag
    - define: enumerator > identifier
      owner: enumerator
      value: expression
      visible: after-name
    - define: member_declarator > (declarator | grouped_declarator)+ > identifier
      namespace: member
      owner: member_declarator
      visible: anywhere
    - define: parameter > (declarator | grouped_declarator)+ > identifier
    - define: function_definition > (declarator | grouped_declarator)+ > identifier
      owner: function_definition
      visible: after-name
    - define: (init_declarator | unusual_declarator) > (declarator | grouped_declarator)+ > identifier
      owner: [init_declarator, unusual_declarator]
      value: initializer
      visible: after-name
    - use: (expression | specifiers | statement) > identifier
rewrites:
  - {rule: expression, from: "<$expression1> <assignment_operator> <$expression2>", to: <$expression1> = <$expression2>}
  - rule: statement
    from: ["while (<$expression_list>) <$statement>", "do <$statement> while (<$expression_list>);"]
    to: if (<$expression_list>) <$statement>
