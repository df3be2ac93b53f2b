name: C
grammars: [C.g4]
start: translation_unit
extensions: [c, h, i]
preprocessor: true
includes:
  - {statement: '(?m)^[ \t]*#[ \t]*include[ \t]*["<](?<name>[^">\n]+)[">]', files: [<$name>]}
parameter: {value: expression, type: specifiers, to: "void z(<$type> <$name>) {<$value>;}"}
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
  # Forms of the newest editions, which most tools under test reject.
  newest: tolerated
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
    - use: ["expression > identifier:after('.' | '->')", designator > identifier, element > identifier]
      namespace: member
      kind: member
      visible: anywhere
    - use: ["statement > identifier:after('goto')", "expression > identifier:after('&&')"]
      namespace: label
    - {define: label > identifier, namespace: label, into: function}
    - define: (struct_specifier | enum_specifier):has('{') > identifier
      namespace: tag
      owner: [declaration, unusual_declaration]
    - {use: (struct_specifier | enum_specifier) > identifier, namespace: tag}
    - define: enumerator > identifier
      kind: [constant, integer, number]
      owner: enumerator
      value: expression
      visible: after-name
    - define: member_declarator > (declarator | grouped_declarator)+ > identifier
      namespace: member
      kind: member
      owner: member_declarator
      visible: anywhere
    - define: parameter:has(specifiers:is(/int|long|short|char|unsigned/)) > declarator > identifier:first:last
      kind: [variable, integer, number]
    - {define: parameter > (declarator | grouped_declarator)+ > identifier, kind: other}
    - define: function_definition > (declarator | grouped_declarator)+ > identifier
      kind: other
      owner: function_definition
      visible: after-name
    # Declarations differ only in their kind. Generated text uses those whose type is plain to see.
    - define: declaration:has(specifiers:is(/int|long|short|char|unsigned/)) > init_declarator > declarator
        > identifier:first:last
      kind: [variable, integer, number]
      owner: init_declarator
      value: initializer
      visible: after-name
    - define: declaration:has(specifiers:is('int')) > init_declarator > declarator > identifier:first:before('()')
      kind: function
      owner: init_declarator
      visible: after-name
    - define: declaration:has(specifiers:is('int')) > init_declarator > declarator > identifier:first:before(/\[\d*\]/)
      kind: array
      owner: init_declarator
      visible: after-name
    - define: declaration:has(specifiers > struct_specifier) > init_declarator > declarator > identifier:first:last
      kind: struct
      owner: init_declarator
      visible: after-name
    - define: declaration:has(specifiers > struct_specifier) > init_declarator > declarator > identifier:nth(2):last
      kind: struct pointer
      owner: init_declarator
      visible: after-name
    - define: (init_declarator | unusual_declarator) > (declarator | grouped_declarator)+ > identifier
      kind: other
      owner: [init_declarator, unusual_declarator]
      value: initializer
      visible: after-name
    - {use: statement > identifier, kind: variable}
    - {use: expression > identifier, kind: integer}
    - {use: specifiers > identifier}
  kinds:
    function:
      declare: int <$name>();
      wanted: expression > expression:before(arguments)
    array:
      declare: int <$name>[9];
      wanted: expression > expression:before('[')
      also: expression:has(string)
    struct:
      declare: struct { int m; } <$name>;
      wanted: expression > expression:before('.')
    struct pointer:
      declare: struct { int m; } *<$name>;
      wanted: expression > expression:before('->')
    variable:
      declare: int <$name>;
    constant:
      declare: enum { <$name> = 1 };
      wanted:
        - (label | enumerator) > expression
        - (declaration:has(specifiers > modifier > ('static' | 'extern')) | external_declaration > declaration)
          > init_declarator > (initializer | initializer_list | element)+ > expression
      also: expression:not(_:has(_* > (identifier | string | block | initializer_list | ',')))
    integer:
      declare: [int <$name>;, long <$name>;, unsigned <$name>;, char <$name>;]
      wanted:
        - expression:has('%' | '&' | '|' | '^' | '~' | shift_operator) > expression
        - expression > expression_list:after('[') > expression
        - switch_statement > expression_list > expression
        - suffix > expression
        - statement > expression:after(/(%|<<|>>|&|\^|\|)=/)
      also: expression:not(_:has(_* > (FLOATING | string | block | type_name)))
    number:
      declare: [int <$name>;, long <$name>;]
      wanted: ["expression:has('*' | '/' | '+' | '-') > expression", "statement > expression:after(assignment_operator)"]
      also: expression:not(_:has(_* > (string | block | abstract_declarator | struct_specifier)))
  wrappers:
    statement: "{ <$declarations> <$text> }"
rewrites:
  - {rule: expression, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1> = <$expression2>}
  - rule: expression
    from: "<$expression1> ? <$expression_list> : <$expression2>"
    to: [<$expression1> && <$expression_list>, <$expression1> || <$expression2>]
  - {rule: expression, from: "<$expression>[<expression_list>]", to: "*<$expression>"}
  - rule: statement
    from: ["while (<$expression_list>) <$statement>", "do <$statement> while (<$expression_list>);"]
    to: if (<$expression_list>) <$statement>
  - rule: statement
    from: for (<expression_list>; <$expression_list>; <expression_list>) <$statement>
    to: if (<$expression_list>) <$statement>
  - rule: statement
    from: [if (<$expression_list>) <$statement>, switch (<$expression_list>) <$statement>]
    to: "{ <$expression_list>; <$statement> }"
  - rule: statement
    from: if (<expression_list>) <$statement1> else <$statement2>
    to: "{ <$statement1> <$statement2> }"
  # A variable is declared where it is first set.
  - rule: block
    from: "{ <$statement1...> <$specifiers> <$identifier>; <$identifier> = <$expression>; <$statement2...> }"
    to: "{ <$statement1...> <$specifiers> <$identifier> = <$expression>; <$statement2...> }"
  - rule: block
    from: "{ <$statement1...> <$specifiers> <$identifier>; for (<$identifier> = <$expression>; <$expression_list1...>;
      <$expression_list2...>) <$statement> <$statement2...> }"
    to: "{ <$statement1...> for (<$specifiers> <$identifier> = <$expression>; <$expression_list1...>;
      <$expression_list2...>) <$statement> <$statement2...> }"
  # A function loses its result.
  - rule: function_definition
    from: <$modifier...> <basic_type...> <$declarator><$parameters> { <$statement...> return <$expression_list>; }
    to:
      - <$modifier...> void <$declarator><$parameters> { <$statement...> }
      - <$modifier...> void <$declarator><$parameters> { <$statement...> <$expression_list>; }
  # What was stored is returned instead.
  - rule: block
    from: "{ <$statement...> <expression> = <$expression>; return <expression_list>; }"
    to: "{ <$statement...> return <$expression>; }"
  - rule: block
    from: "{ <$statement...> <$expression_list>; return <expression_list>; }"
    to: "{ <$statement...> return <$expression_list>; }"
  - rule: block
    from: "{ <$statement...> <specifiers> <declarator> = <$expression>; return <expression_list>; }"
    to: "{ <$statement...> return <$expression>; }"
