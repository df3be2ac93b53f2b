name: Go
grammars: [Go.g4]
start: source_file
extensions: [go]
parameter: {value: expression, type: type, to: "func z(<$name> <$type>) {_ = <$value>}\n"}
minimal:
  expression: "0"
  expression_list: "0"
  number: "0"
  string: '""'
  identifier: a
  IDENTIFIER: a
  UNICODE_IDENTIFIER: é
  type: int
  basic_type: int
  constraint: any
  parameter: _ int
  type_parameter: _ any
  statement: ;
  simple_statement: _=0
  assignment: _=0
  import_path: '"os"'
  package_clause: package p;
predicates:
  rare: unknown
  fallback: fallback
  lineBreak: line-break
  sameLine: no-line-break
  adjacent: adjacent
  inLoop:
    inside: [for_statement]
    not-inside: [function_literal, statement 'func']
  inLoopOrSwitch:
    inside: [for_statement, switch_case, type_case, select_case]
    not-inside: [function_literal, statement 'func']
  firstDefault:
    inside: [switch_statement, select_statement]
    not-inside: [switch_statement switch_case.'default', select_statement select_case.'default']
  mayHaveResult:
    parent: [type, interface_element]
punctuation:
  angles: [["[", "]"]]
  qualifiers: [.]
  radixes: {"0x": 16, "0X": 16, "0b": 2, "0o": 8}
words:
  IDENTIFIER: [nil, "true", "false", len, make, new, append, panic, cap, copy, delete, recover, close, iota, min, max,
    clear, print, comparable, init, main]
names:
  marks: '"`'
  scopes:
    function: [function_declaration, method_declaration, function_literal]
    signature: (type | interface_element) > signature
    generic: type_spec
    # A function's body shares the scope of its parameters.
    block: ["(statement | if_statement | for_statement) > block", if_statement, for_statement, switch_statement,
      type_switch, switch_case, type_case, select_case]
  # In `switch x := x.(type)` the second `x` is another one.
  outside: type_switch > expression:not(_:past(';'))
  roots: function_declaration > ('main' | 'init')
  occurrences:
    - ignore: ["identifier:is('_')", package_clause]
    # Imports
    - {define: import_spec > identifier, kind: package, owner: import_spec, must-be-used: true}
    # The last element is not the name if it is a version, or no identifier.
    - define: import_spec > import_path:first > (STRING | RAW_STRING | BASE_NAME):is(/["`]?\w+["`]/):not(/v\d+"/)
      kind: package
      owner: import_spec
      must-be-used: true
    - ignore: import_path > _
    # Labels
    - {define: label > identifier, namespace: label, owner: statement, into: function, must-be-used: true}
    - {use: statement > identifier, namespace: label}
    # Fields and methods go by their spelling, since no types are known.
    - define: field > identifier_list > identifier:first:last
      namespace: member
      kind: member
      owner: field
      visible: anywhere
    - {define: field > identifier_list > identifier, namespace: member, owner: identifier, visible: anywhere}
    - define: [method_declaration > identifier, interface_element > identifier]
      namespace: member
      owner: [method_declaration, interface_element]
      visible: anywhere
      if-deleted: "0"
    - {ignore: "(type | embedded_field) > identifier:after('.')"}
    # An embedded field has the name of its type.
    - {use: "expression > identifier:after('.')", namespace: [member, type], kind: member, visible: anywhere}
    # A key names a field, unless the literal is plainly a map or an array.
    - use: expression:has(type:has('map' | '[')) > literal_value > element > key > expression > identifier:first
      owner: element
    - {use: key > expression > identifier:first, namespace: member, owner: element, visible: anywhere}
    # Types
    - {use: receiver_type > identifier, namespace: type, owner: method_declaration}
    - {define: receiver_type > identifier_list > identifier, namespace: type}
    - define: type_parameter > identifier_list > identifier:first:last
      namespace: type
      owner: type_parameter
      value: constraint
      if-deleted: int
    - {define: type_parameter > identifier_list > identifier, namespace: type}
    - define: top_declaration > declaration > type_spec > identifier
      namespace: type
      owner: type_spec
      value: type
      if-deleted: [int, any]
    - define: type_spec > identifier
      namespace: type
      owner: type_spec
      value: type
      visible: after-name
      if-deleted: [int, any]
    - {use: "(type | embedded_field) > identifier:before('.')"}
    - {use: (type | embedded_field) > identifier, namespace: type}
    # Functions. The value is the result of one that does nothing else.
    - define: function_declaration > identifier
      kind: other
      owner: function_declaration
      value: block > statement:nth(2):before('}'):has('return') > expression_list
      if-deleted: ["0", nil]
    - define: parameter:has(type:is('int')):not(parameter:has('...')) > identifier_list > identifier
      kind: [variable, integer]
    - {define: [parameter > identifier_list > identifier, receiver > identifier], kind: other}
    # Variables and constants of the package. Generated text uses those whose type is plain to see.
    - define: top_declaration > declaration > variable_spec:has(type:last:is('int'))
        > identifier_list > identifier:first:last
      kind: [variable, integer]
      owner: variable_spec
    - define: top_declaration > declaration > variable_spec:has(type:last:is('bool'))
        > identifier_list > identifier:first:last
      kind: boolean
      owner: variable_spec
    - define: top_declaration > declaration > variable_spec:has(type:last:is('[]int'))
        > identifier_list > identifier:first:last
      kind: slice
      owner: variable_spec
    - define: top_declaration > declaration > variable_spec:has(type:last:is('chan int'))
        > identifier_list > identifier:first:last
      kind: channel
      owner: variable_spec
    - define: top_declaration > declaration > variable_spec:has(type:last:is('struct{ m int }'))
        > identifier_list > identifier:first:last
      kind: struct
      owner: variable_spec
    - define: top_declaration > declaration > variable_spec:has(type:last:is('func(...any) int'))
        > identifier_list > identifier:first:last
      kind: function
      owner: variable_spec
    - define: top_declaration > declaration > constant_spec:has(expression_list:is(/\d+/))
        > identifier_list > identifier:first:last
      kind: [constant, integer]
      owner: constant_spec
      value: expression_list
    - define: top_declaration > declaration > (variable_spec | constant_spec) > identifier_list > identifier:first:last
      kind: other
      owner: [variable_spec, constant_spec]
      value: expression_list
    - define: top_declaration > declaration > (variable_spec | constant_spec) > identifier_list > identifier
      kind: other
    # Local ones
    - define: constant_spec:has(expression_list:is(/\d+/)) > identifier_list > identifier:first:last
      kind: [constant, integer]
      owner: constant_spec
      value: expression_list
      visible: after-owner
    - define: constant_spec > identifier_list > identifier:first:last
      kind: other
      owner: constant_spec
      value: expression_list
      visible: after-owner
    - {define: constant_spec > identifier_list > identifier, kind: other, visible: after-name}
    - define: (variable_spec | short_declaration) > identifier_list > identifier:first:last
      kind: other
      owner: [variable_spec, short_declaration]
      value: expression_list
      visible: after-owner
      must-be-used: true
      if-deleted: [_, "0"]
    - define: (variable_spec | short_declaration | range_clause) > identifier_list > identifier
      kind: other
      owner: [variable_spec, short_declaration, range_clause]
      visible: after-owner
      must-be-used: true
      blank: _
    - {define: type_switch > identifier, kind: other, owner: identifier, visible: after-name, must-be-used: true}
    # To set a variable is not to use it.
    - use: assignment > expression_list:first > expression:first:last > identifier:first
      kind: variable
      owner: assignment
    - {use: expression > identifier, namespace: [value, type], kind: integer}
  kinds:
    variable:
      declare: var <$name> int;
      wanted: ["assignment > expression_list:first > expression", "simple_statement > expression:before('++' | '--')"]
    function:
      declare: var <$name> func(...any) int;
      wanted: expression > expression:before(arguments)
    slice:
      declare: var <$name> []int;
      wanted: expression > expression:before('[')
    struct:
      declare: var <$name> struct{ m int };
      wanted: expression > expression:before('.')
    channel:
      declare: var <$name> chan int;
      wanted: simple_statement > expression:before('<-')
    constant:
      declare: const <$name> = 1;
      wanted: [type > expression, "expression > expression:after(multiplicative_operator:is('<<' | '>>'))"]
      also: expression:has(number)
    boolean:
      declare: var <$name> bool;
      wanted:
        - (if_statement | for_statement | for_clause) > expression
        - expression:has('&&' | '||' | '!') > expression
        - switch_statement:not(switch_statement:has(expression)) > switch_case > expression_list > expression
      also: expression:has(relational_operator | '&&' | '||' | '!')
    integer:
      declare: var <$name> int;
      wanted:
        - expression:has(multiplicative_operator | additive_operator | relational_operator | unary_operator)
          > expression
        - expression > expression:after('[' | '(')
        - (assignment | switch_case) > expression_list > expression
        - (simple_statement | switch_statement) > expression
      also: expression:not(expression:has(relational_operator | '&&' | '||' | '!'))
  wrappers:
    statement: "{ <$declarations> <$text> }"
rewrites:
  # A body that fits any result
  - rule: block
    at: block:after(signature:has(result))
    from: "{ <statement...> }"
    to: "{panic(0)}"
    early: true
  - {rule: block, at: "block:after(signature):not(block:after(signature:has(result)))", from: "{ <statement...> }",
    to: "{}", early: true}
  - {rule: end, from: ;, to: "\n"}

  # Declarations
  - {rule: import_declaration, from: import (<$import_spec>), to: import <$import_spec>}
  - {rule: declaration, from: var (<$variable_spec>), to: var <$variable_spec>}
  - {rule: declaration, from: const (<$constant_spec>), to: const <$constant_spec>}
  - {rule: declaration, from: type (<$type_spec>), to: type <$type_spec>}
  - rule: variable_spec
    from: <$identifier_list> <type> = <$expression_list>
    to: <$identifier_list>=<$expression_list>
  - rule: variable_spec
    from: ["<$identifier> = <$type> <literal_value>", "<$identifier> = make(<$type>)"]
    to: <$identifier> <$type>
  - rule: statement
    from: var <$identifier_list> = <$expression_list>
    to: <$identifier_list>:=<$expression_list>
  - rule: statement
    from: ["<$identifier> := <$type> <literal_value>", "<$identifier> := <$type>(<expression>)"]
    to: var <$identifier> <$type>
  - {rule: statement, from: "<$identifier> := &<$type> <literal_value>", to: var <$identifier> *<$type>}

  # Functions
  - {rule: parameters, from: (<identifier> <$type>), to: (<$type>)}
  - {rule: parameters, from: "(<identifier> <$type1>, <identifier> <$type2>)", to: "(<$type1>,<$type2>)"}
  - rule: top_declaration
    from: func (<$identifier1> <$receiver_type>) <$identifier2>(<$parameter...>) <$result...> <$block>
    to:
      - func <$identifier2>(<$parameter...>) <$result...> <$block>
      - func <$identifier2>(<$identifier1> <$receiver_type>,<$parameter...>) <$result...> <$block>
  # A generic method takes the type parameters of its type.
  - rule: source_file
    from: "<$package_clause><$import_declaration...><$top_declaration1...>
      type <$identifier1><$type_parameters><$type>\n<$top_declaration2...>
      func (<$identifier2> <$receiver_type>) <$identifier3>(<$parameter...>) <$result...> <$block>"
    to: "<$package_clause>\n<$import_declaration...>\n<$top_declaration1...>\n\
      type <$identifier1><$type_parameters><$type>\n<$top_declaration2...>\n\
      func <$identifier3><$type_parameters>(<$identifier2> <$receiver_type>,<$parameter...>) <$result...><$block>"
    grows: true
  # Results become parameters, and need no `return`.
  - rule: signature
    from: (<$parameter1...>) (<$parameter2...>)
    at: signature:has(parameters > parameter)
    to: (<$parameter1...>,<$parameter2...>)
  - {rule: signature, from: () <$parameters>, to: <$parameters>}
  - rule: function_declaration
    from:
      - func <$identifier><$type_parameters...><$parameters> <result> { <$statement...> return <$expression> }
    to:
      - func <$identifier><$type_parameters...><$parameters>{<$statement...>}
      - "func <$identifier><$type_parameters...><$parameters>{<$statement...>\n_=<$expression>}"
  - rule: function_declaration
    from:
      - func <$identifier><$type_parameters...><$parameters> <result> { <$statement...> return }
      - func <$identifier><$type_parameters...><$parameters> <result> { <$statement...> panic(0) }
    to: func <$identifier><$type_parameters...><$parameters>{<$statement...>}
  # A local variable becomes a parameter, which need not be used.
  - rule: function_declaration
    from: "func <$identifier><$type_parameters...>(<$parameter...>) <$result...> { var <$identifier_list> <$type>\n
      <$statement...> }"
    to: func <$identifier><$type_parameters...>(<$identifier_list> <$type>,<$parameter...>)
      <$result...>{<$statement...>}

  # Statements
  - {rule: assignment, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1>=<$expression2>}
  - rule: simple_statement
    from: <$identifier_list> := <$expression_list>
    to: <$identifier_list>=<$expression_list>
  - rule: simple_statement
    from:
      - <identifier> := <$expression>
      - <expression> <assignment_operator> <$expression>
      - <expression>(<$expression>)
    to: _=<$expression>
  - rule: simple_statement
    from: <$expression1>, <$expression2> = <$expression3>, <$expression4>
    to: [<$expression1>=<$expression3>, <$expression2>=<$expression4>]
  - rule: simple_statement
    from: <$identifier1>, <$identifier2> := <$expression1>, <$expression2>
    to: [<$identifier1>:=<$expression1>, <$identifier2>:=<$expression2>]
  - rule: expression
    at: assignment > expression_list:first > expression
    from: [<identifier>, <expression> .<identifier>, "<expression>[<expression>]", "*<expression>"]
    to: _
  - {rule: statement, from: return <$expression>, to: _=<$expression>}
  - {rule: statement, from: [go <$expression>, defer <$expression>], to: <$expression>}
  - rule: statement
    from: ["func() <$block>()", "go func() <$block>()", "defer func() <$block>()", "_ = func() <$block>"]
    to: <$block>
  - rule: statement
    from:
      - if <$simple_statement>; <expression> { <$statement...> }
      - for <$simple_statement>; <expression...>; <simple_statement...> { <$statement...> }
    to: "{<$simple_statement>\n<$statement...>}"
  - rule: statement
    from: ["if <$expression> <block>", "for range <$expression> <block>", "switch <$expression> { <switch_case...> }"]
    to: _=<$expression>
  - rule: statement
    from:
      - for <$expression> <$block>
      - for <simple_statement...>; <$expression>; <simple_statement...> <$block>
    to: if <$expression><$block>
  - rule: statement
    from: if <expression> { <$statement1...> } else { <$statement2...> }
    to: "{<$statement1...>\n<$statement2...>}"
  - rule: statement
    from: "switch { case <$expression>: <$statement...> }"
    to: if <$expression>{<$statement...>}
  - rule: statement
    from: "for <identifier>, <$identifier> := range <$expression> { <$statement...> }"
    to: "{<$identifier>:=<$expression>[0]\n<$statement...>}"
  - rule: statement
    from: "switch <$identifier> := <$expression> .(type) { case <$type>: <$statement...> }"
    to: "{<$identifier>:=<$expression> .(<$type>)\n<$statement...>}"
  - {rule: range_clause, from: "<identifier_list> := range <$expression>", to: range <$expression>}

  # Expressions and types
  # Where 0 has the wrong type
  - rule: expression
    at: (argument | element | expression_list:not(expression_list:first)) > expression
    from: [<expression><arguments>, <expression> .<identifier>, <type><literal_value>, "&<expression>",
      <function_literal>]
    to: nil
  - {rule: expression, at: (argument | element | expression_list) > expression, from: <expression><arguments>, to: '""'}
  - rule: expression
    at: "(if_statement | for_statement | for_clause) > expression:not(/\\w+/)"
    from: [<expression> <relational_operator> <expression>, <expression><arguments>, "!<expression>"]
    to: "true"
  - {rule: expression, from: "&<$type> <literal_value>", to: new(<$type>)}
  - {rule: expression, from: ["make(<$type>)", "make(<$type>, <argument...>)"], to: "<$type>{}"}
  - {rule: expression, from: "func() <result> { return <$expression> }()", to: <$expression>}
  - {rule: type, from: "interface{}", to: any}
  - {rule: type, from: "map[<type>]<$type>", to: "[]<$type>"}
  - {rule: constraint, from: "interface{ <$constraint> }", to: <$constraint>}
