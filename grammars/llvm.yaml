name: LLVM IR
grammars: [Llvm.g4]
start: module
extensions: [ll]
minimal:
  # It fits any type. Rewrites put numbers.
  value: undef
  integer: "0"
  INTEGER: "0"
  size: "1"
  # One type can seldom change alone, so a shorter one would only cost a test run at each `i32` and `i64`.
  type: i32
  integer_type: i32
  INTEGER_TYPE: i24
  operand: i32 0
  argument: i32 0
  parameter: i32
  local: "%a"
  global: "@a"
  label: "a:"
  # Not `unreachable`, which would split the block, and is worse than deleting the statement.
  statement: "%a = add i32 0, 0"
  terminator: unreachable
  operation: add i32 0, 0
  body: "{unreachable}"
  metadata: "!{}"
  metadata_node: "!{}"
  detail: "null"
  RECORD: "#dbg_assign"
  modifier: weak
  property: cold
  attribute: inreg
  flag: nsw
  attachment: ", align 1"
  operator: or
  comparison: icmp eq
  cast: bitcast
predicates:
  rare: unknown
  other: fallback
  sameLine: no-line-break
  firstModifier:
    not-inside: [variable modifier, function_definition modifier, invocation]
  inMemory:
    parent: [variable]
  # What an operation or a vector takes.
  mayBeInteger:
    not-inside: [operation operator.float_operator, "operation comparison.'fcmp'"]
  mayBeFloat:
    not-inside: [operation operator.integer_operator, "operation comparison.'icmp'"]
  mayBeVector:
    not-inside: [type '<' size]
  mayBeAny:
    not-inside: [type '<' size, operation operator, operation comparison]
  isInteger:
    inside: [operand type.integer_type, operation type.integer_type, variable type.integer_type,
      argument type.integer_type]
    not-inside: [operand, operation, variable, argument, effect]
repeated: {typed_operation: type, effect: type}
punctuation:
  sigils: "%@!#$"
  quotes: '"'
names:
  scopes:
    function: [function_definition, function_declaration]
  marks: "%@!#$:"
  occurrences:
    - {use: type > local, namespace: type}
    # A phi's entry goes with its block.
    - {use: incoming > local, owner: incoming}
    - {use: [value > local, target > local]}
    - {use: token > local, namespace: [value, type]}
    # A result may be replaced by an operand that has its type.
    - define: statement:has(operation) > result > local
      owner: statement
      value:
        - operation:has(operator) > value:has(local)
        - operation:has(operator) > value
        - operation > incoming > value
        - operation:has('freeze' | 'fneg' | 'insertvalue' | 'insertelement' | 'getelementptr') > operand > value
        - operation:has('select') > operand:last > value
      if-deleted: [undef, "0"]
      numbered: true
    - {define: [result > local, parameter > local], numbered: true}
    - {define: label, owner: statement, numbered: true}
    - {define: type_definition > local, namespace: type, owner: entity, value: type_definition > type, if-deleted: i8,
       numbered: true}
    - {define: (function_definition | function_declaration | variable | alias) > global, namespace: global,
       owner: entity, if-deleted: undef, numbered: true}
    # A bare `comdat` means the one with the name of its function or variable, so the two are one binding.
    - {define: comdat_definition > COMDAT, namespace: global, owner: entity}
    - {use: comdat > COMDAT, namespace: global, owner: [attachment, property]}
    # Calls that only describe the code go with what they call.
    - {use: 'invocation > value > global:is(/@llvm\.(dbg|lifetime|experimental\.noalias)\..*/)', namespace: global,
       owner: statement}
    - {use: global, namespace: global}
    - {define: attribute_group > GROUP, namespace: group, owner: entity}
    - {use: property > GROUP, namespace: group, owner: property}
    - {use: GROUP, namespace: group}
    - define: metadata_definition > METADATA_NUMBER
      namespace: metadata
      owner: entity
      value: metadata_definition:not(_:has('distinct')) > metadata_node
    - use: annotation > metadata_reference
      namespace: metadata
      owner: [attachment, property, function_declaration > annotation]
    - {use: debug_record > metadata > metadata_reference, namespace: metadata, owner: statement}
    - {use: metadata_reference, namespace: metadata}
    - {ignore: field > LABEL}
rewrites:
  # ---- Stubs, and what only describes the code
  - rule: entity
    from: define <modifier...> <$type> <$global><$parameters> <property...> <body>
    to: declare <$type> <$global><$parameters>
    early: true
  # An alias needs a definition.
  - {rule: body, from: "{ <statement...> }", to: "{ unreachable }", early: true}
  - rule: statement
    at: statement:not(_:has(operation > ordering))
    from: <$result...> <$operation> <attachment...>
    to: <$result...> <$operation>
    early: true
  - {rule: statement, from: <$result...> <$terminator> <attachment...>, to: <$result...> <$terminator>, early: true}
  - rule: function_definition
    at: function_definition:not(_:has(property > 'personality'))
    from: define <modifier...> <$type> <$global><$parameters> <property...> <$body>
    to: define <$type> <$global><$parameters> <$body>
    early: true
  - rule: function_declaration
    from: declare <annotation...> <modifier...> <$type> <$global><$parameters> <property...>
    to: declare <$type> <$global><$parameters>
    early: true
  - rule: invocation
    from: <modifier...> <$type> <$value><$arguments> <property...>
    to: <$type> <$value><$arguments>
    early: true
  - {rule: parameter, from: <$type> <attribute...> <$local...>, to: <$type> <$local...>, early: true}
  - {rule: argument, from: <$type> <attribute...> <$value>, to: <$type> <$value>, early: true}

  # ---- Variables and operands
  - rule: variable
    from: <$global> = <modifier...> <storage> <$type> <value> <attachment...>
    to: [<$global> = external global <$type>, <$global> = global i1 0]
  - rule: variable
    from: <$global> = external <modifier...> <storage> <type> <attachment...>
    to: <$global> = global i1 0
  # 0 often folds the instruction away, where 1 does not.
  - rule: value
    at: (operand | argument | operation | variable):has(type > integer_type) > value
    from: [<local>, undef, poison, zeroinitializer, <constant_expression>]
    to: ["0", "1"]
  - {rule: value, at: "operation:has(type > integer_type) > incoming > value", from: <local>, to: "0"}
  - rule: value
    at: (operand | argument | operation):not(_:has(type > integer_type)) > value
    from: [<local>, <global>]
    to: undef
    grows: true
  - rule: value
    from: [c<STRING>, "[<operand...>]", "{<operand...>}", "<{<operand...>}>", < <operand...> >, <constant_expression>]
    to: undef

  # ---- Control flow. The minimal terminator is `unreachable`.
  - {rule: terminator, from: "br <operand>, <$target1>, <$target2>", to: [br <$target1>, br <$target2>]}
  - rule: terminator
    from:
      - switch <operand>, <$target> [<switch_case...>]
      - switch <operand>, <target> [<switch_case...> <operand>, <$target> <switch_case...>]
      - indirectbr <operand>, [<$target>]
    to: br <$target>
  # Unlike `unreachable`, a return keeps the code before it alive.
  - rule: terminator
    at: terminator:not('unreachable'):in(function_definition:has(type:is('void')))
    from: [br <target>, "br <operand>, <target>, <target>", "switch <operand>, <target> [<switch_case...>]",
      resume <operand>]
    to: ret void
  - rule: function_definition
    at: function_definition:not(_:has(type:is('void')))
    from:
      - define <$modifier...> <$type> <$global><$parameters> <$property...> { <$statement1...> br <target>
        <$statement2...> }
      - define <$modifier...> <$type> <$global><$parameters> <$property...> { <$statement1...> br <operand>, <target>,
        <target> <$statement2...> }
    to: |-
      define <$modifier...> <$type> <$global><$parameters> <$property...> { <$statement1...>
        ret <$type> undef
      <$statement2...> }
  # A function starts at a later block.
  - {rule: body, from: "{ <statement...> <$label> <$statement...> }", to: "{ <$label> <$statement...> }"}
  # The block of the normal result mostly comes next.
  - rule: body
    from:
      - "{ <$statement1...> <$result...> invoke <$invocation> to <target> unwind <target> <label> <$statement2...> }"
      - "{ <$statement1...> <$result...> callbr <$invocation> to <target> <targets> <label> <$statement2...> }"
    to: |-
      { <$statement1...>
        <$result...> call <$invocation>
        <$statement2...> }
  - rule: body
    from: "{ <$statement1...> <$result...> invoke <$invocation> to <$target> unwind <target> <$statement2...> }"
    to: |-
      { <$statement1...>
        <$result...> call <$invocation>
        br <$target>
      <$statement2...> }

  # ---- Instructions. `freeze` stands for a copy, which no longer depends on the blocks, and can then be inlined.
  - rule: operation
    from:
      - phi <flag...> <$type> [<$value>, <local>]
      - phi <flag...> <$type> [<$value>, <local>], <incoming...>
      - phi <flag...> <$type> <incoming...>, [<$value>, <local>]
      - select <flag...> <operand>, <$type> <$value>, <operand>
      - select <flag...> <operand>, <operand>, <$type> <$value>
      - <operator> <flag...> <$type> <value>, <$value>
      - call <flag...> <modifier...> <$type> <value>(<$type> <$value>)
      - call <flag...> <modifier...> <$type> <value>(<$type> <$value>, <argument...>)
    to: freeze <$type> <$value>
  # A load takes what was stored.
  - rule: body
    from: "{ <$statement1...> store <$type> <$value>, <$operand> <$statement2...> <$result> load <$type>, <$operand>
      <$statement3...> }"
    to:
      - |-
        { <$statement1...>
          <$statement2...>
          <$result> freeze <$type> <$value>
          <$statement3...> }
      - |-
        { <$statement1...>
          store <$type> <$value>, <$operand>
          <$statement2...>
          <$result> freeze <$type> <$value>
          <$statement3...> }

  # ---- A function loses its result, or ends early with what an instruction uses.
  - rule: function_definition
    from: define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement1...> ret <operand>
      <$statement2...> }
    to: |-
      define <$modifier...> void <$global><$parameters> <$property...> { <$statement1...>
        ret void
      <$statement2...> }
  - rule: function_definition
    from:
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> store <flag...> <$type>
        <$local>, <operand> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> <cast> <flag...>
        <$type> <$local> to <type> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> <operator>
        <flag...> <$type> <$local>, <value> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> <operator>
        <flag...> <$type> <value>, <$local> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> <comparison>
        <$type> <$local>, <value> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> load <flag...>
        <type>, <$type> <$local> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> select <flag...>
        <$type> <$local>, <operand>, <operand> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> insertvalue
        <operand>, <$type> <$local>, <integer...> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> extractvalue
        <$type> <$local>, <integer...> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result> extractelement
        <$type> <$local>, <operand> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result...> call <type>
        <value>(<$type> <$local>) <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> <result...> call <type>
        <value>(<argument...>, <$type> <$local>) <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <$statement...> br <$type> <$local>,
        <target>, <target> <statement...> }
      # These also drop the blocks before it, which may branch to those after it.
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...>
        store <flag...> <$type> <$local>, <operand> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...>
        <result> <cast> <flag...> <$type> <$local> to <type> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...>
        <result> <operator> <flag...> <$type> <$local>, <value> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...>
        <result> <comparison> <$type> <$local>, <value> <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...>
        <result...> call <type> <value>(<$type> <$local>) <statement...> }
      - define <$modifier...> <type> <$global><$parameters> <$property...> { <statement...> <label> <$statement...> br
        <$type> <$local>, <target>, <target> <statement...> }
    to: |-
      define <$modifier...> <$type> <$global><$parameters> <$property...> { <$statement...>
        ret <$type> <$local>
      }

  # ---- A result becomes a parameter. The second form is for a function that has none, or needs none of the others.
  - rule: function_definition
    from:
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = load
        <flag...> <$type1>, <operand> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = <operator>
        <flag...> <$type1> <value>, <value> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = <cast>
        <flag...> <operand> to <$type1> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = call
        <flag...> <modifier...> <$type1> <value><arguments> <property...> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = phi
        <flag...> <$type1> <incoming...> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = select
        <flag...> <operand>, <$type1> <value>, <operand> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = freeze
        <$type1> <value> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        insertvalue <$type1> <value>, <operand>, <integer...> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        insertelement <$type1> <value>, <operand>, <operand> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        extractelement < <size> x <$type1> > <value>, <operand> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        shufflevector <$type1> <value>, <operand>, <operand> <$statement2...> }
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        getelementptr <flag...> <type>, <$type1> <value>, <operand...> <$statement2...> }
    to:
      - |-
        define <$modifier...> <$type> <$global>(<$type1> <$local>, <$parameter...>) <$property...> { <$statement1...>
          <$statement2...> }
      - |-
        define <$modifier...> <$type> <$global>(<$type1> <$local>) <$property...> { <$statement1...>
          <$statement2...> }
  - rule: function_definition
    from:
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> =
        <comparison> <type> <value>, <value> <$statement2...> }
    to:
      - |-
        define <$modifier...> <$type> <$global>(i1 <$local>, <$parameter...>) <$property...> { <$statement1...>
          <$statement2...> }
      - |-
        define <$modifier...> <$type> <$global>(i1 <$local>) <$property...> { <$statement1...>
          <$statement2...> }
  - rule: function_definition
    from:
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = alloca
        <$type1> <$statement2...> }
    to:
      - |-
        define <$modifier...> <$type> <$global>(<$type1>* <$local>, <$parameter...>) <$property...> { <$statement1...>
          <$statement2...> }
      - |-
        define <$modifier...> <$type> <$global>(<$type1>* <$local>) <$property...> { <$statement1...>
          <$statement2...> }
  - rule: function_definition
    from:
      - define <$modifier...> <$type> <$global>(<$parameter...>) <$property...> { <$statement1...> <$local> = alloca
        <type> <$statement2...> }
    to:
      - |-
        define <$modifier...> <$type> <$global>(ptr <$local>, <$parameter...>) <$property...> { <$statement1...>
          <$statement2...> }
      - |-
        define <$modifier...> <$type> <$global>(ptr <$local>) <$property...> { <$statement1...>
          <$statement2...> }
