name: JavaScript
grammars: [JavaScriptLexer.g4, JavaScriptParser.g4]
start: program
extensions: [js, mjs, cjs, jsx]
includes:
  - statement: '\b(import|export)\s*((\{[^}]*\}|\*)\s*from\s*)?["''](?<name>\.[^"'']+)["''];?'
    files: [<$name>, <$name>.js, <$name>.ts, <$name>/index.js, <$name>/index.ts]
minimal:
  expression: "0"
  identifier: a
  IDENTIFIER: a
  UNICODE_IDENTIFIER: é
  TEMPLATE_TEXT: a
  JSX_NAME: a
  JSX_IDENTIFIER: A
  JSX_UNUSUAL_NAME: a-b
  JSX_TEXT: a
repeated: {jsx_element: jsx_tag_name}
predicates:
  rare: unknown
  # JSX and the forms of the newest editions, which most tools under test reject.
  newest: tolerated
  lineBreak: line-break
  sameLine: no-line-break
  adjacent: adjacent
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  atTop:
    parent: [program]
  mayDeclare:
    inside: [program, block, switch_case, statement 'for']
    not-inside: [statement 'for' ')', statement 'if', statement 'while', statement 'do', statement 'with',
      statement ':']
  inFunction:
    inside: [function_declaration, function_expression, arrow_function, method]
    not-inside: [class_member]
  inLoop:
    inside: [statement 'for', statement 'while', statement 'do']
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inLoopOrSwitch:
    inside: [statement 'for', statement 'while', statement 'do', switch_case]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inAsync:
    inside: [function_declaration 'async' block, function_expression 'async' block, arrow_function 'async' '=>',
      method 'async' block]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inGenerator:
    parent: [expression_list, arguments, array, declarator, property]
    inside: [function_declaration '*' block, function_expression '*' block, method '*' block]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inClass:
    inside: [class_member]
    not-inside: [object, object_pattern]
  firstDefault:
    inside: [statement 'switch']
    not-inside: [statement 'switch' switch_case.'default']
  inArguments:
    parent: [arguments, array]
  asValue:
    parent: [arguments, array, declarator, property, parameter, pattern_element]
words:
  IDENTIFIER: [undefined, console, Object, Array, String, Number, Math, JSON, Promise, Error, Date, Map, Set, Symbol,
    RegExp, Boolean, Function, "NaN", "Infinity", arguments, parseInt, parseFloat, isNaN, isFinite, globalThis,
    TypeError, RangeError, BigInt, WeakMap, WeakSet, Reflect, Proxy, ArrayBuffer, Uint8Array, Float64Array, DataView,
    encodeURIComponent, decodeURIComponent, Intl]
  member_name: [length, prototype, constructor, toString, valueOf, name, call, apply, bind, push, pop, slice, splice,
    concat, join, indexOf, includes, map, filter, reduce, forEach, sort, keys, values, entries, get, set, has, then,
    catch, replace, split, charAt, substring, test, hasOwnProperty, assign, defineProperty, log, __proto__]
names:
  scopes:
    # The body of a named function expression is a scope of its own, so that its variables hide that name.
    function: [function_declaration, function_expression, arrow_function, method, class_member > block,
      "function_expression > block:past(identifier)"]
    block: ["(statement | catch_clause | finally_clause) > block", "statement:has(FOR | SWITCH)", catch_clause,
      class_expression]
    class: class_body
    label: statement:has(COLON)
  outside: [method > property_name, "statement > expression_list:past(SWITCH)"]
  roots:
    - export_declaration > (function_declaration | class_declaration | variable_declaration > declarator) > identifier
    - property_name > ('constructor' | 'toString' | 'valueOf' | 'toJSON' | 'then' | 'next')
  occurrences:
    - define: statement > identifier:first
      namespace: label
    - use: statement > identifier
      namespace: label
    # Members
    - define: (class_member | method) > property_name > PRIVATE_NAME
      namespace: private
      owner: [class_body > class_member, property]
      into: class
    - use: PRIVATE_NAME
      namespace: private
    - define: (class_member | property | method) > property_name > (identifier | reserved_word)
      namespace: member
      owner: [class_body > class_member, property]
      value: expression
      visible: anywhere
    - define: jsx_attribute > jsx_name
      namespace: member
      owner: jsx_attribute
      visible: anywhere
    - use: ["(member_name | property_name) > (identifier | reserved_word)", jsx_member_name]
      namespace: member
      visible: anywhere
    # Modules. `new.target`, `import.meta` and the names that other modules use mean nothing here.
    - define: [import_clause > identifier, "import_clause > specifiers > specifier > export_name:last"]
      kind: variable
      owner: [specifier, import_clause]
    - use: export_list:not(export_list:has(FROM)) > specifiers > specifier > export_name:first
    - ignore: [export_name, "expression > identifier:after(DOT)"]
    # Variables
    - define: variable_declaration:has('var') > declarator > identifier
      kind: variable
      owner: declarator
      value: expression
      into: function
    - define: >-
        (variable_declaration | loop_variable):has('var') >
        (declarator | binding | array_pattern | object_pattern | pattern_element | pattern_property)* > identifier
      kind: variable
      into: function
    - define: parameter > (binding | array_pattern | object_pattern | pattern_element | pattern_property)+ > identifier
      kind: variable
      again: shadows
    - define: arrow_function > identifier
      kind: variable
    - define: (declarator | resource) > identifier
      kind: variable
      owner: [declarator, resource]
      value: expression
    - define: [pattern_property > identifier, pattern_property > pattern_element > binding > identifier]
      kind: variable
      owner: pattern_property
    - define: [binding > identifier, "loop_variable > identifier:after(using_keyword)"]
      kind: variable
    # Functions and classes are variables too.
    - define: (function_declaration | class_declaration | decorated_class) > identifier
      kind: variable
      owner: [function_declaration, class_declaration, decorated_class]
      into: [block, function]
    - define: (function_expression | class_expression) > identifier
      kind: variable
    - ignore: jsx_variable:is('this')
    - use: jsx_variable
    - use: identifier
      kind: variable
  kinds:
    variable: {declare: var <$name>;}
rewrites:
  # Operators and calls. A space precedes a dot, which would otherwise join a number.
  - {rule: expression, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1>=<$expression2>}
  - rule: expression
    from: "<$expression1> ? <$expression2> : <$expression3>"
    to: [<$expression1>&&<$expression2>, <$expression1>||<$expression3>]
  - {rule: equality_operator, from: "===", to: ==}
  - {rule: equality_operator, from: "!==", to: "!="}
  - {rule: expression, from: ["true", "!0"], to: "1"}
  - {rule: expression, from: <$expression>?.<$member_name>, to: <$expression> .<$member_name>}
  - {rule: expression, from: "<$expression>?.[<$expression_list>]", to: "<$expression>[<$expression_list>]"}
  - {rule: expression, from: <$expression>?.<$arguments>, to: <$expression><$arguments>}
  - {rule: expression, from: new <$identifier> <$arguments>, to: [new <$identifier>, <$identifier><$arguments>]}
  - rule: expression
    from:
      - <$expression1> .call(<expression>, <$expression2...>)
      - <$expression1> .apply(<expression>, [<$expression2...>])
      - <$expression1>(...[<$expression2...>])
    to: <$expression1>(<$expression2...>)
  - {rule: expression, from: <$expression1> .call(<expression>), to: <$expression1>()}
  # A callback is called at once.
  - {rule: expression, from: <expression>(<$function_expression>), to: (<$function_expression>)()}
  - {rule: expression, from: <expression>(<$arrow_function>), to: (<$arrow_function>)()}
  # Functions
  - {rule: expression, from: function <$parameters> <$block>, to: <$parameters>=><$block>}
  - rule: expression
    from:
      - function <$parameters> { return <$expression>; }
      - function <$parameters> { return <$expression> }
    to: <$parameters>=><$expression>
  - rule: arrow_function
    from: ["<$parameters> => { return <$expression>; }", "<$parameters> => { return <$expression> }"]
    to: <$parameters>=><$expression>
  - rule: arrow_function
    from: ["<$identifier> => { return <$expression>; }", "<$identifier> => { return <$expression> }"]
    to: <$identifier>=><$expression>
  - {rule: arrow_function, from: (<$identifier>) => <$expression>, to: <$identifier>=><$expression>}
  - {rule: arrow_function, from: (<$identifier>) => <$block>, to: <$identifier>=><$block>}
  - rule: statement
    from:
      - (function (<$binding>) { <$statement...> })(<$expression>);
      - (function (<$binding>) { <$statement...> }(<$expression>));
      - "!function (<$binding>) { <$statement...> }(<$expression>);"
      - ((<$binding>) => { <$statement...> })(<$expression>);
      - for (<declaration_keyword> <$binding> of [<$expression>]) { <$statement...> }
    to: "{var <$binding>=<$expression>;<$statement...>}"
  - rule: statement
    from: (function (<$binding1>, <$binding2>) { <$statement...> })(<$expression1>, <$expression2>);
    to: "{var <$binding1>=<$expression1>,<$binding2>=<$expression2>;<$statement...>}"
  - rule: statement
    from:
      - <declaration_keyword> <$identifier> = function <$parameters> <$block>;
      - <declaration_keyword> <$identifier> = <$parameters> => <$block>;
      - class <$identifier> { <property_name> <$parameters> <$block> }
    to: function <$identifier><$parameters><$block>
  - rule: statement
    from: <declaration_keyword> <$identifier> = class <$class_body>;
    to: class <$identifier><$class_body>
  # Declarations that keep a name defined
  - rule: statement
    from:
      - function <$identifier> <parameters> <block>
      - class <$identifier> <class_body>
      - import <$identifier> from <string>;
      - import * as <$identifier> from <string>;
    to: var <$identifier>;
  - {rule: statement, from: "import { <$specifier...> } from <string>;", to: var <$specifier...>;}
  - rule: statement
    from: function <$identifier> (<$parameter...>) { <$statement...> }
    to: "{var <$parameter...>;<$statement...>}"
  - {rule: declaration_keyword, from: const, to: [let, var]}
  - {rule: statement, from: <using_keyword> <$resource...>;, to: let <$resource...>;}
  - {rule: statement, from: <declaration_keyword> <$identifier> = <$expression>;, to: <$identifier>=<$expression>;}
  - rule: declarator
    from: "{ <$property_name>: <$identifier> } = <$expression>"
    to: <$identifier>=<$expression> .<$property_name>
  - rule: declarator
    from:
      - "[<$identifier>] = [<$expression>]"
      - "[<$identifier>] = <$expression>"
      - "{ <$identifier> } = <$expression>"
    to: <$identifier>=<$expression>
  # Members
  - {rule: property, from: "<$identifier>: <$identifier>", to: <$identifier>}
  - rule: property
    from: ["<$property_name>: function <$parameters> <$block>", "<$property_name>: <$parameters> => <$block>"]
    to: <$property_name><$parameters><$block>
  - {rule: property, from: "get <$property_name>() { return <$expression>; }", to: "<$property_name>:<$expression>"}
  - {rule: method, from: get <$property_name>() <$block>, to: <$property_name>()<$block>}
  - {rule: method, from: set <$property_name>(<$parameter>) <$block>, to: <$property_name>(<$parameter>)<$block>}
  - {rule: class_member, from: accessor <$property_name> = <$expression>;, to: <$property_name>=<$expression>;}
  # Control flow
  - rule: statement
    from: [return <$expression_list>;, throw <$expression_list>;]
    to: <$expression_list>;
  - rule: statement
    from:
      - while (<$expression_list>) <$statement>
      - do <$statement> while (<$expression_list>);
      - for (; <$expression_list>;) <$statement>
      - if (<$expression_list>) <statement> else <$statement>
    to: if(<$expression_list>)<$statement>
  - rule: statement
    from: [if (<$expression_list>) <$statement>, with (<$expression_list>) <$statement>]
    to: "{<$expression_list>;<$statement>}"
  - rule: statement
    from: if (<expression_list>) <$statement1> else <$statement2>
    to: "{<$statement1> <$statement2>}"
  - rule: statement
    from:
      - for (<$variable_declaration>; <expression_list>; <expression_list>) <$statement>
      - for (<$variable_declaration>; <expression_list>;) <$statement>
      - for (<$variable_declaration>;;) <$statement>
    to: "{<$variable_declaration>;<$statement>}"
  - rule: statement
    from:
      - for (<$loop_variable> of <$expression>) <$statement>
      - for (<$loop_variable> in <$expression>) <$statement>
    to: "{<$loop_variable>=<$expression>;<$statement>}"
  - rule: statement
    from:
      - "switch (<$expression_list>) { case <expression_list>: <$statement...> }"
      - "switch (<$expression_list>) { default: <$statement...> }"
    to: "{<$expression_list>;<$statement...>}"
  - rule: statement
    from:
      - try { <$statement1...> } catch (<binding>) { <$statement2...> }
      - try { <$statement1...> } catch { <$statement2...> }
      - try { <$statement1...> } finally { <$statement2...> }
    to: "{<$statement1...> <$statement2...>}"
  # JSX, whose tags change together
  - rule: jsx_element
    from: <<$jsx_tag_name> <$jsx_attribute...>><$jsx_child...></<$jsx_tag_name>>
    to:
      - <<$jsx_tag_name> <$jsx_attribute...>/>
      - <><$jsx_child...></>
      - <a <$jsx_attribute...>><$jsx_child...></a>
  - {rule: jsx_value, from: "{<$string>}", to: <$string>}
