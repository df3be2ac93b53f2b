name: Rust
grammars: [Rust.g4]
start: source_file
extensions: [rs]
includes:
  - {statement: '\bmod\s+(?<name>\w+)\s*;', files: [<$name>.rs, <$name>/mod.rs], to: "mod <$name> {\n<$content>\n}"}
  - {statement: '\binclude!\("(?<name>[^"]+)"\);', files: [<$name>]}
macros: {case: macro_rule, call: macro_invocation, repeat: repetition_operator}
parameter: {value: expression, type: type, to: "fn z(<$name>: <$type>) {let v = <$value>;}"}
minimal:
  expression: "0"
  literal: "0"
  type: u8
  generic_argument: u8
  bound: Copy
  bounds: Copy
  pattern: _
  identifier: a
  IDENTIFIER: a
  statement: ;
  item: fn a(){}
  parameter: "_:u8"
  closure_parameter: _
  block_expression: "{}"
  function_body: "{}"
  assignment_operator: "="
predicates:
  rare: unknown
  fallback: fallback
  adjacent: adjacent
  lineBreak: line-break
  atTop:
    parent: [source_file]
  freeItem:
    inside: [source_file, module, block]
    not-inside: [trait, implementation, extern_block]
  inItem:
    inside: [item]
  inFunction:
    inside: [function block]
    not-inside: [item, type]
  inLoop:
    inside: [block_expression 'loop', block_expression 'while' block, block_expression 'for' block]
    not-inside: [item, type, closure]
names:
  scopes:
    item: [function, structure, enumeration, trait, implementation, type_alias, constant]
    block: block
    pattern: [closure, match_arm, if_expression, "block_expression:has('for' | 'while')", "macro_argument:has(pattern)"]
    binder: ["(where_predicate | bound | type):has(binder)"]
    macro: macro_rule
  outside: "block_expression > expression:after('in')"
  roots: "'main'"
  # Modules open no scope: items and members go by their spelling, since paths pass through imports and types.
  occurrences:
    - ignore: ["identifier:is('self' | 'Self' | 'super' | 'crate' | '$crate')", "lifetime:is('''static' | '''_')"]
    - {define: "matcher > METAVARIABLE:before(':')", namespace: metavariable}
    - {use: [METAVARIABLE, "identifier:has(METAVARIABLE)"], namespace: metavariable}

    - {define: generic_parameter > lifetime, namespace: lifetime, owner: generic_parameter, if-deleted: "'static"}
    - {define: label > lifetime, namespace: label, owner: label, into: item}
    - {use: expression > lifetime, namespace: label}
    - {use: lifetime, namespace: [lifetime, label]}
    - define: generic_parameter > identifier:after('const')
      namespace: item
      owner: generic_parameter
      if-deleted: "0"
    - {define: generic_parameter > identifier, namespace: item, kind: type, owner: generic_parameter, if-deleted: u8}

    # What implements a member of a trait goes with it, and stays if the trait is foreign.
    - use: implementation:has(implemented_trait) > item_list > item > (function | constant | type_alias) > identifier
      namespace: member
      owner: item
      visible: anywhere
    - define: (trait | implementation) > item_list > item > (function | constant | type_alias) > identifier
      namespace: member
      owner: item
      visible: anywhere
    - define: function > identifier
      namespace: item
      kind: other
      owner: item
      value: function > function_body > block
      into: block
      if-deleted: loop{}
    # Constants and aliases differ only in their kind. Generated text uses those that are plain to see.
    - define: constant:has(expression:is('true' | 'false')) > identifier
      namespace: item
      kind: condition
      owner: item
      value: constant > expression
      into: block
    - define: constant:has(expression > literal > INTEGER) > identifier
      namespace: item
      kind: constant
      owner: item
      value: constant > expression
      into: block
    - define: constant > identifier
      namespace: item
      kind: other
      owner: item
      value: constant > expression
      into: block
      if-deleted: ["0", "loop{}"]
    - define: type_alias:has(type:is(/[ui]\d+/)) > identifier
      namespace: item
      kind: type
      owner: item
      value: type_alias > type
      into: block
    - define: type_alias > identifier
      namespace: item
      kind: other
      owner: item
      value: type_alias > type
      into: block
      if-deleted: u8
    - define: (structure | enumeration) > identifier
      namespace: item
      kind: type
      owner: item
      into: block
      if-deleted: [u8, ()]
    - {define: trait > identifier, namespace: item, kind: trait, owner: item, into: block, if-deleted: Sized}
    - {define: module > identifier, namespace: item, kind: other, owner: item, into: block, module: true}
    - {define: macro_definition > identifier, namespace: macro, owner: item, into: file}
    - {define: variant > identifier, namespace: item, kind: other, owner: variant, into: block}
    - {define: field > identifier, namespace: field, kind: other, owner: field, visible: anywhere}

    # An import merges with the item of its name, if the file has one, and goes with the module that it names.
    - {use: import_declaration > import_tree > qualifier > identifier, namespace: item, owner: item}
    - {use: (import_tree | extern_crate) > identifier:before(alias), namespace: [item, macro]}
    # These traits are imported for their methods, so they only look unused.
    - {define: 'import_tree > identifier:is(/Read|Write|BufRead|FromStr|\w+Ext/)', namespace: item, into: file}
    - {define: import_declaration > import_tree > alias? > identifier, namespace: item, owner: item, into: file}
    - {define: import_tree > alias? > identifier, namespace: item, owner: import_tree, into: file}
    - {define: extern_crate > alias? > identifier, namespace: item, into: file}

    # By convention, a capital marks a constant or a variant.
    - {use: "pattern > identifier:is(/[A-Z].*/):first:last", namespace: item}
    - define: let_statement > pattern > identifier:last
      kind: variable
      owner: let_statement
      value: expression
      visible: after-owner
      again: shadows
      if-deleted: ["0", "loop{}"]
    - define: (let_statement | expression) > (pattern | field_pattern)+ > identifier:is(pattern > _)
      owner: [let_statement, "expression:has('let')"]
      visible: after-owner
    - {define: pattern > identifier}

    # `S { a }` names a field and a variable at once. The uses of such a variable count for the field.
    - use: (field_value | field_pattern) > identifier:before(':')
      namespace: field
      owner: [field_value, field_pattern]
    - {use: field_value > identifier, namespace: [value, field], owner: field_value}
    - {use: field_pattern > identifier, namespace: field}
    - use: ["expression > identifier:before(arguments | '::')", constraint > identifier]
      namespace: member
    - {use: expression > identifier, namespace: field}
    - {use: "path:before('!') > identifier", namespace: [macro, item]}
    # An implementation goes with its type or its trait, unless that trait is used without being named.
    - use: implemented_trait > type_path
        > identifier:is(/Debug|Display|Error|Hash|FromStr|Future|(Deref|Index)(Mut)?|Neg|(Add|Sub|Mul|Div)(Assign)?/)
      namespace: item
    - use: implementation > (type | implemented_trait) > type_path > identifier
      namespace: item
      owner: item
    - {use: "(path | type_path) > identifier:after(qualifier:is(/[a-z_0-9]+::/))", namespace: [item, member]}
    - {use: "(path | type_path) > identifier:after(qualifier | '::')", namespace: [member, item]}
    - {use: qualifier > identifier, namespace: [item, member]}
    - {use: "type_path > identifier:is(/[uif](\\d+|size)|bool|char|str/)", namespace: item}
    - {use: bound > type_path > identifier, namespace: item, kind: trait}
    - {use: type_path > identifier, namespace: item, kind: type}
    - {use: expression > path > identifier, namespace: [value, item, field], kind: constant}
    - {use: token_tree > identifier:after('.' | '::'), namespace: [member, field, item]}
    - {use: identifier, namespace: [value, item, macro, member, field]}
  kinds:
    constant:
      declare: "const <$name>: usize = 1;"
      wanted:
        - expression:has(multiplicative_operator | additive_operator | shift_operator) > expression
        - expression:has('&' | '|' | '^' | comparison_operator | unary_operator:is('!')) > expression
        - expression:has('[':first) > expression
        - (type | constant) > expression
      also: expression:not(_:has(_* > (comparison_operator | closure | block | unary_operator:not('!') | '&&' | '||'
        | 'true' | 'false' | '[' | ',' | 'return' | 'break' | 'continue' | '()'))):not('()')
    condition:
      declare: "const <$name>: bool = true;"
      wanted: (if_expression | block_expression:has('while') | expression:has('&&' | '||')) > expression
      also: ["expression:has(comparison_operator | '&&' | '||')", "expression:is('true' | 'false')"]
    type:
      declare: [type <$name> = u8;, "struct <$name> {}"]
    trait:
      declare: trait <$name> {}
  wrappers:
    expression: "({ <$declarations> <$text> })"
    statement: "{ <$declarations> <$text> }"
punctuation:
  qualifiers: ["::"]
  quotes: '"'
  radixes: {"0x": 16, "0o": 8, "0b": 2}
rewrites:
  # Stubs. `loop{}` has every type.
  - rule: function_body
    at: trait > item_list > item > function > function_body
    from: <block>
    to: ;
    early: true
  - {rule: function_body, from: <block>, to: "{loop{}}", early: true}
  - rule: expression
    at: [(let_statement | block | arguments | field_value | match_arm | closure | constant) > expression]
    from: ["<expression>.<identifier><arguments>", <expression><arguments>, <macro_invocation>, <block_expression>,
      "<path> { <field_value...> }", "<expression>?", <closure>, <expression> as <type>]
    to: loop{}

  # A result and its type can only go together.
  - rule: function
    from: <$function_modifier...> fn <$identifier> <$generic_parameters...> <$parameters> <result> <$where_clause...>
      { <$statement...> <$expression...> }
    to:
      - <$function_modifier...> fn <$identifier><$generic_parameters...><$parameters><$where_clause...>{<$statement...>}
      - <$function_modifier...> fn <$identifier><$generic_parameters...><$parameters><$where_clause...>
        {<$statement...><$expression...>;}
  # A method becomes a function, with the generic parameters of its implementation or trait.
  - rule: item
    from: impl <$generic_parameters> <implemented_trait...> <type> <where_clause...> { <visibility...>
      <$function_modifier...> fn <$identifier> <$parameters> <$result...> <$where_clause...> <$function_body> }
    to: <$function_modifier...> fn <$identifier><$generic_parameters><$parameters><$result...>
      <$where_clause...><$function_body>
  - rule: item
    from: trait <identifier> <$generic_parameters> { <$function_modifier...> fn <$identifier> <$parameters> <$result...>
      <$where_clause...> <$block> }
    to: <$function_modifier...> fn <$identifier><$generic_parameters><$parameters><$result...>
      <$where_clause...><$block>
  # A local becomes a parameter, which needs no value.
  - rule: function
    from: "fn <$identifier> <$generic_parameters...> () <$result...> <$where_clause...>
      { let <$pattern>: <$type> = <expression>; <$statement...> <$expression1...> }"
    to: "fn <$identifier><$generic_parameters...>(<$pattern>:<$type>)<$result...> <$where_clause...>
      {<$statement...><$expression1...>}"
  # A bound moves from the `where` clause to its parameter.
  - rule: function
    from: "<$function_modifier...> fn <$identifier1> < <$identifier2> > <$parameters> <$result...>
      where <$identifier2>: <$bounds> <$function_body>"
    to: "<$function_modifier...> fn <$identifier1><<$identifier2>:<$bounds>><$parameters><$result...><$function_body>"

  # Simpler kinds of item.
  - rule: item
    from: ["enum <$identifier> <$generic_parameters...> { <variant...> }", "union <$identifier> { <field...> }",
      "struct <$identifier> <$generic_parameters...> { <field...> }", type <$identifier> = <type>;]
    to: struct <$identifier>;
  - rule: item
    from: ["struct <$identifier> <$generic_parameters...> { <identifier>: <$type> }",
      "enum <$identifier> <$generic_parameters...> { <identifier>(<$type>) }"]
    to: struct <$identifier><$generic_parameters...>(<$type>);
  # As an alias, a wrapper can be inlined.
  - rule: item
    from: ["struct <$identifier> <$generic_parameters...> (<$type>);"]
    to: type <$identifier><$generic_parameters...>=<$type>;
  - rule: item
    from: ["const <$identifier>: <type> = <$expression>;", "static <$identifier>: <type> = <$expression>;"]
    to: "fn <$identifier>(){<$expression>}"

  # Types and paths.
  - {rule: path, from: "< <$type> as <type_path> >::<$identifier>", to: "<$type>::<$identifier>"}
  - {rule: path, from: "< <$type> >::<$identifier>", to: "<$type>::<$identifier>"}
  - {rule: type_path, from: "< <$type> as <type_path> >::<$identifier>", to: "<$type>::<$identifier>"}
  - {rule: type, from: [<identifier><type_arguments>, "(<type>, <type...>)", dyn <bounds>, impl <bounds>], to: ()}
  - {rule: type, at: "generic_argument:in(block) > type", from: <type_path>, to: _}
  - {rule: type, from: [Box< <$type> >, "*const <$type>", "*mut <$type>", "&&<$type>"], to: "&<$type>"}
  - {rule: bound, from: <qualifier...><identifier><type_arguments...>, to: Sized}
  - {rule: parameter, from: ["&self", "&mut self"], to: self}

  # Statements.
  - rule: statement
    from: ["let <pattern> = <$expression>;", "let <pattern>: <type> = <$expression>;",
      "let <pattern> = <$expression> else <block>;"]
    to: <$expression>;
  - {rule: block, from: "{ <$statement...> <$expression>; }", to: "{<$statement...><$expression>}"}
  - {rule: block, from: "{ <$statement...> return <$expression>; }", to: "{<$statement...><$expression>}"}
  - rule: block
    from: "{ <$statement1...> { <$statement2...> } <$statement3...> <$expression...> }"
    to: "{<$statement1...><$statement2...><$statement3...><$expression...>}"
  # These keep the variables that the body needs.
  - rule: block_expression
    from: ["if let <$pattern> = <$expression1> { <$statement...> <$expression2...> }",
      "while let <$pattern> = <$expression1> { <$statement...> <$expression2...> }"]
    to: "{let <$pattern>=<$expression1>;<$statement...><$expression2...>}"
  - rule: block_expression
    from: ["match <$expression1> { <$pattern> => <$expression2>, }",
      "match <$expression1> { <$pattern> => <$expression2> }"]
    to: "{let <$pattern>=<$expression1>;<$expression2>}"
  - rule: block_expression
    from: ["if <$expression> <block>", "if <$expression> <block> else <block>", "while <$expression> <block>",
      "match <$expression> <match_arms>", "for <pattern> in <$expression> <block>"]
    to: "{<$expression>;}"
  - {rule: block_expression, from: ["while <expression> <$block>", "for <pattern> in <expression> <$block>"],
    to: loop<$block>}
  - rule: match_arms
    from: "{ <$match_arm...> <$pattern> => <$expression>, }"
    to: "{<$match_arm...><$pattern>=><$expression>}"

  # Expressions.
  - rule: expression
    at: (if_expression | guard) > expression
    from: [<expression> <comparison_operator> <expression>, <expression>.<identifier><arguments>,
      <expression><arguments>, let <pattern> = <expression>]
    to: "true"
  - {rule: expression, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1>=<$expression2>}
  - {rule: expression, from: "vec![<$macro_input>]", to: "[<$macro_input>]"}
  - {rule: expression, from: "<path>!(<$expression1>, <$expression2>)", to: "(<$expression1>,<$expression2>)"}
  - {rule: unary_operator, from: ["&&", "&raw const", "&raw mut"], to: "&"}
  - {rule: closure, from: "|<closure_parameter...>| <$expression>", to: "||<$expression>"}
  - {rule: closure, from: "|<$closure_parameter...>| <result> <$block>", to: "|<$closure_parameter...>|<$block>"}
  - {rule: pattern, from: ["<$path>(<pattern>, <pattern...>)"], to: <$path>(..)}
