name: Java
grammars: [Java.g4]
start: compilation_unit
extensions: [java]
parameter: {value: expression, type: type, to: "class Z {void z(<$type> <$name>) {var v = <$value>;}}"}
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
  # Forms of the newest editions, which most tools under test reject.
  newest: tolerated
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
names:
  scopes:
    class: [class_declaration, interface_declaration, enum_declaration, record_declaration, annotation_declaration]
    method: [method_declaration, constructor_declaration, "expression:has(lambda_parameters)"]
    # An `if` opens none, since the variables of its patterns may outlive it.
    block: [block, switch_block, switch_rule, catch_clause, "statement:has('for' | resources)"]
  roots: "'main'"
  occurrences:
    - ignore: ["identifier:is('_')", "class_type:is('var')"]
    - define: (class_declaration | interface_declaration | enum_declaration | record_declaration) > identifier
      namespace: type
      kind: class
      owner: type_declaration
      visible: anywhere
    - define: annotation_declaration > identifier
      namespace: type
      owner: type_declaration
      visible: anywhere
    - define: "import_declaration:not(_:has('static' | 'module' | '*')) > qualified_name > identifier:last"
      namespace: type
      kind: class
      owner: import_declaration
    - define: package_declaration > qualified_name > identifier
      namespace: package
    - define: type_parameter > identifier
      namespace: type
      kind: class
      owner: type_parameter
    - define: method_declaration > identifier
      namespace: method
      kind: method
      owner: method_declaration
      visible: anywhere
    - define: field_declaration > declarator > identifier
      namespace: field
      kind: variable
      owner: declarator
      value: expression
      visible: anywhere
    - define: enum_constant > identifier
      namespace: field
      owner: enum_constant
      visible: anywhere
    # A record's component is both a field and a method.
    - define: record_declaration > parameters > parameter > identifier
      namespace: component
      kind: variable
      visible: anywhere
    - use: ["parameter:has('this') > identifier", constructor_declaration > identifier]
      namespace: type
    - define: declarator > identifier
      kind: variable
      owner: declarator
      value: expression
      visible: after-name
    - define: resource > identifier
      kind: variable
      owner: resource
      value: expression
      visible: after-name
    - define: ["(parameter | lambda_parameters | catch_clause | pattern) > identifier",
        "statement:has('for') > identifier"]
      kind: variable
      visible: after-name
      again: shadows
    - define: statement > identifier:first
      namespace: label
      visible: after-name
      again: shadows
    - use: statement > identifier
      namespace: label
    - use: "class_type > identifier:not(_:past('.')):not(_:before('.'))"
      namespace: type
      kind: class
    - use: [class_type > identifier, annotation > qualified_name > identifier]
      namespace: type
    - use: (expression | statement_expression) > identifier:first:before(arguments)
      namespace: [method, component]
      kind: method
    - use: ["identifier:before(arguments)", "expression > identifier:past('::')", element_pair > identifier]
      namespace: [method, component]
      visible: anywhere
    - use: (expression | variable) > identifier:after('.')
      namespace: [field, component, type]
      visible: anywhere
    - use: (expression | variable) > identifier
      namespace: [value, field, component, type]
      kind: variable
    - use: import_declaration:has('static') > qualified_name > identifier
      namespace: [type, method, field]
    - use: (import_declaration | qualified_name) > identifier
      namespace: package
  kinds:
    variable:
      declare: int <$name> = 0;
    method:
      declare: static int <$name>(Object... a) { return 0; }
    class:
      declare: class <$name> {}
rewrites:
  # The minimal expression is a number, which cannot stand for a reference or a truth value.
  - rule: expression
    from: [<identifier> <arguments>, <expression> . <identifier> <arguments>, <expression> . <identifier>]
    to: ["null", "true"]
  - rule: expression
    from: [new <class_type> <arguments> <class_body...>, new <class_type> <> <arguments> <class_body...>,
      <lambda_parameters> -> <block>, <lambda_parameters> -> <expression>, "<expression>::<identifier>",
      "<expression>[<expression>]", (<type>) <expression>]
    to: "null"
  - rule: expression
    from: [<expression> <relational_operator> <expression>, <expression> <equality_operator> <expression>,
      <expression> instanceof <type>, <expression> instanceof <pattern>]
    to: ["true", "false"]
  - {rule: expression, from: new <$class_type> <arguments> <class_body...>, to: (<$class_type>) null}
  - {rule: expression, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1> = <$expression2>}
  - rule: expression
    from: <$expression> instanceof <$type> <identifier>
    to: <$expression> instanceof <$type>
  - rule: expression
    from: ["<$lambda_parameters> -> { return <$expression>; }", "<$lambda_parameters> -> { <$expression>; }"]
    to: <$lambda_parameters> -> <$expression>
  - {rule: lambda_parameters, from: [(<type> <$identifier>), (<$identifier>)], to: <$identifier>}
  - {rule: class_type, from: [<identifier>, <identifier> <type_arguments>], to: Object}
  - {rule: variable_declaration, from: <type> <$identifier> = <$expression>, to: var <$identifier> = <$expression>}
  - rule: statement
    from: ["while (<$expression>) <$statement>", "do <$statement> while (<$expression>);",
      "for (; <$expression>;) <$statement>"]
    to: if (<$expression>) <$statement>
  # These keep the variable that the body needs.
  - rule: statement
    from: for (<$variable_declaration>; <expression...>; <statement_expressions...>) <$statement>
    to: "{ <$variable_declaration>; <$statement> }"
  - rule: statement
    from: "for (<variable_modifier...> <$type> <$identifier> : <expression>) <$statement>"
    to: ["{ <$type> <$identifier> = null; <$statement> }", "{ <$type> <$identifier> = 0; <$statement> }"]
  - rule: statement
    from: try (<$resource>) { <$statement...> } <catch_clause...> <finally_clause...>
    to: "{ <$resource>; <$statement...> }"
  - rule: block
    from: "{ <$statement1...> <$type> <$identifier>; <$identifier> = <$expression>; <$statement2...> }"
    to: "{ <$statement1...> <$type> <$identifier> = <$expression>; <$statement2...> }"
  # A result and its type can only go together.
  - rule: method_declaration
    from: <$modifier...> <type> <$identifier> <$parameters> { <$statement...> return <$expression>; }
    to: ["<$modifier...> void <$identifier> <$parameters> { <$statement...> }",
      "<$modifier...> void <$identifier> <$parameters> { <$statement...> <$expression>; }"]
