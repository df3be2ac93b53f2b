name: Lua
grammars: [Lua.g4]
start: chunk
extensions: [lua]
includes:
  - statement: '\brequire\s*(\(\s*)?["''][\w.]*?(?<name>\w+)["''](\s*\))?'
    files: [<$name>.lua, <$name>/init.lua]
    to: "(function()\n<$content>\nend)()"
minimal:
  expression: "0"
  statement: a=0
  identifier: a
  IDENTIFIER: a
predicates:
  rare: unknown
  # Forms of the newest editions, which most tools under test reject.
  newest: tolerated
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  adjacent: adjacent
  sameLine: no-line-break
  lineBreak: line-break
  inLoop:
    inside: [for_statement, while_statement, repeat_statement]
    not-inside: [function_definition, expression 'function']
  inVararg:
    inside: [chunk, function_definition parameters.'...', expression 'function' parameters.'...']
    not-inside: [function_definition, expression 'function']
words:
  IDENTIFIER: [print, pairs, ipairs, type, tostring, tonumber, string, table, math, error, assert, pcall, select,
    setmetatable, getmetatable, next, rawget, rawset, rawequal, rawlen, xpcall, coroutine, utf8, unpack,
    collectgarbage, _G, _ENV, _VERSION]
names:
  scopes:
    function: [function_definition, expression:has(parameters)]
    # The condition after `until` sees the locals of the loop.
    block: [block:not((chunk | repeat_statement) > block), for_statement, repeat_statement]
  outside: for_statement > expression
  roots: /__\w+/
  occurrences:
    # Fields
    - define: field > identifier
      namespace: member
      owner: field
      value: expression
      visible: anywhere
    - define: function_definition > identifier:after('.' | ':'):before(parameters)
      namespace: member
      owner: function_definition
      visible: anywhere
    - define: assignment > variable:first:before('=') > identifier:after('.')
      namespace: member
      owner: assignment
      value: expression
      visible: anywhere
    - define: variable > identifier:after('.')
      namespace: member
      visible: anywhere
    - use: identifier:after('.' | ':')
      namespace: member
      visible: anywhere

    # Labels
    - define: statement > identifier:after('::')
      namespace: label
      owner: statement
    - use: statement > identifier
      namespace: label

    # Variables
    - define: _:has(local_name:before('='):not(_:after(','))) > local_name > identifier:first
      kind: variable
      owner: [local_declaration, global_declaration]
      value: expression
      visible: after-owner
      again: shadows
    - define: _:has('=') > local_name > identifier:first
      kind: variable
      owner: [local_declaration, global_declaration]
      visible: after-owner
      again: shadows
    - define: local_name > identifier:first
      kind: variable
      owner: local_name
      visible: after-name
      again: shadows
    - define: (parameters | for_statement) > identifier
      kind: variable
      visible: after-name
      again: shadows
    - define: function_definition > identifier:after('function':nth(2))
      kind: function
      owner: function_definition
      visible: after-name
      again: shadows
    # At the top, what is assigned belongs to the file, be it local or global. Further in, that cannot be told.
    - define: chunk > block > statement > function_definition > identifier:before(parameters)
      kind: function
      owner: function_definition
    - define: chunk > block > statement > assignment > variable:first:before('=') > identifier
      kind: variable
      owner: assignment
      value: expression
    - define: chunk > block > statement > assignment > variable > identifier
      kind: variable
    - use: (prefix_expression | variable | function_definition) > identifier
      kind: [variable, function]
rewrites:
  # Plainer ways to bind a name. A list of blocks stands for one that may be empty.
  - {rule: statement, from: local <$local_name...> = <$expression...>, to: <$local_name...>=<$expression...>}
  - rule: statement
    from: local <$local_name1>, <$local_name2...> = <$expression1>, <$expression2...>
    to: [local <$local_name1>=<$expression1>, local <$local_name2...>=<$expression2...>]
  - rule: statement
    from: <$variable1>, <$variable2...> = <$expression1>, <$expression2...>
    to: [<$variable1>=<$expression1>, <$variable2...>=<$expression2...>]
  - rule: statement
    from: local function <$identifier> <parameters> <block...> end
    to: local <$identifier>
  - {rule: statement, from: function <$identifier> <parameters> <block...> end, to: <$identifier>=0}
  - rule: statement
    from:
      - local function <$identifier> <$parameters> <$block...> end
      - function <identifier>.<$identifier> <$parameters> <$block...> end
      - function <identifier>:<$identifier> <$parameters> <$block...> end
      - <$identifier> = function <$parameters> <$block...> end
    to: function <$identifier><$parameters><$block...> end
  - rule: statement
    from: local <$identifier> = function <$parameters> <$block...> end
    to: local function <$identifier><$parameters><$block...> end

  # An expression is no statement, so it cannot be hoisted out of one.
  - rule: statement
    from:
      - <variable...> = <$prefix_expression> <$arguments>
      - local <local_name...> = <$prefix_expression> <$arguments>
    to: <$prefix_expression><$arguments>
  - rule: statement
    from:
      - <variable...> = <$prefix_expression>:<$identifier> <$arguments>
      - local <local_name...> = <$prefix_expression>:<$identifier> <$arguments>
    to: <$prefix_expression>:<$identifier><$arguments>
  - rule: block
    from: <$statement...> return <$prefix_expression> <$arguments>
    to: <$statement...> <$prefix_expression><$arguments>
  - rule: statement
    from:
      - <prefix_expression>(<$expression>)
      - if <$expression> then end
      - while <$expression> do end
      - repeat until <$expression>
      - for <identifier...> in <$expression> do end
    to: a=<$expression>

  # Plainer control flow
  - rule: statement
    from:
      - while <$expression> do <$block> end
      - if <$expression> then <block...> else <$block> end
      - if <expression> then <block...> elseif <$expression> then <$block> end
    to: if <$expression> then <$block> end
  - rule: statement
    from:
      - for <$identifier...> = <$expression>, <expression...> do <$block> end
      - for <$identifier...> in <$expression> do <$block> end
    to: do <$identifier...>=<$expression> <$block> end
