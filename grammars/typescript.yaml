# TypeScript 5.9, as what it changes in JavaScript. The predicates mean what they do in JavaScriptParser.g4, and the
# names and rewrites of javascript.yaml hold here too.
name: TypeScript
grammars: [javascript.yaml]
extensions: [ts, mts, cts]
rules:
  # Tokens. These are also read as single signs, since `>` closes type arguments and `<` opens them.
  GREATER_EQUAL: "'>=' {operatorExpected}?"
  SHIFT_LEFT: "'<<' {operatorExpected}?"
  SHIFT_RIGHT: "'>>' {operatorExpected}?"
  UNSIGNED_SHIFT: "'>>>' {operatorExpected}?"
  SHIFT_RIGHT_ASSIGN: "'>>=' {operatorExpected}?"
  UNSIGNED_SHIFT_ASSIGN: "'>>>=' {operatorExpected}?"
  # The parser tries binary operators before calls. The order of these two readings makes `f<T>(x)` a call all the same.
  LESS: "'<' {typeExpected}?"
  LESS_THAN: "'<'"

  # Statements
  statement: |
    block
    | variable_declaration (';' | {rare}? {lineBreak}?)
    | function_declaration
    | {mayDeclare}? class_declaration
    | {mayDeclare}? type_alias
    | {mayDeclare}? interface_declaration
    | {mayDeclare}? enum_declaration
    | {atTop}? namespace_declaration
    | {rare}? ambient_declaration
    | {atTop}? import_declaration (';' | {rare}? {lineBreak}?)
    | {rare}? import_alias
    | {atTop}? export_declaration
    | {rare}? decorated_class
    | expression_list (';' | {rare}? {lineBreak}?)
    | 'if' '(' expression_list ')' statement ('else' statement)?
    | 'for' '(' (variable_declaration | expression_list | {rare}? using_declaration)? ';' expression_list? ';'
      expression_list? ')' statement
    | 'for' ({inAsync}? 'await')? '(' loop_variable ('in' expression_list | 'of' expression) ')' statement
    | 'while' '(' expression_list ')' statement
    | 'do' statement 'while' '(' expression_list ')' (';' | {rare}?)
    | 'switch' '(' expression_list ')' '{' switch_case* '}'
    | 'try' block (catch_clause finally_clause? | finally_clause)
    | 'throw' {sameLine}? expression_list (';' | {rare}? {lineBreak}?)
    | {inFunction}? 'return' ({sameLine}? expression_list)? (';' | {rare}? {lineBreak}?)
    | {inLoopOrSwitch}? ('break' | {inLoop}? 'continue') ({rare}? {sameLine}? identifier)?
      (';' | {rare}? {lineBreak}?)
    | {rare}? 'with' '(' expression_list ')' statement
    | 'debugger' (';' | {rare}? {lineBreak}?)
    | identifier ':' statement
    | ';'
    | {rare}? using_declaration (';' | {lineBreak}?)
    | {unknownSyntax}? unknown_line
  catch_clause: |
    'catch' ('(' binding ({rare}? ':' type)? ')' | {anywhere}?) block
  declarator: |
    identifier ({rare}? '!')? (':' type)? ('=' expression)?
    | (array_pattern | object_pattern) (':' type)? '=' expression
  resource: |
    identifier (':' type)? '=' expression

  # Declarations of types
  type_alias: |
    'type' {sameLine}? identifier type_parameters? '=' type (';' | {rare}? {lineBreak}?)
  interface_declaration: |
    'interface' {sameLine}? identifier type_parameters? ('extends' supertype (',' supertype)*)? object_type
  supertype: type_name ({rare}? type_arguments)?
  enum_declaration: |
    'const'? 'enum' identifier '{' (enum_member (',' enum_member)* ','?)? '}'
  enum_member: |
    (identifier | {rare}? property_name) ('=' (number | {rare}? expression))?
  namespace_declaration: |
    ('namespace' | {rare}? 'module') {sameLine}? identifier ('.' member_name)* block
    | {rare}? 'module' {sameLine}? string (block | ';' | {lineBreak}?)
    | {rare}? 'global' block
  ambient_declaration: |
    'declare' {sameLine}? (
        variable_declaration (';' | {lineBreak}?) | function_declaration | class_declaration | type_alias
        | interface_declaration | enum_declaration | namespace_declaration
    )

  # Functions and classes. Overloads, and what is abstract or ambient, have no body.
  function_declaration: |
    ({mayDeclare}? 'async' {sameLine}?)? 'function' ({mayDeclare}? '*')? identifier type_parameters? parameters
    (':' type)? (block | {rare}? (';' | {lineBreak}?))
  function_expression: |
    ('async' {sameLine}?)? 'function' '*'? identifier? type_parameters? parameters (':' type)? block
  arrow_function: |
    ('async' {sameLine}?)? (identifier | ({angleTypes}? type_parameters)? parameters (':' type)?) {sameLine}? '=>'
    (block | expression)
  parameter: |
    ({rare}? modifier)* ({rare}? '...')? (binding | {rare}? 'this') ({rare}? '?')? (':' type)?
    ({outsideTypes}? '=' expression)?
  class_declaration: |
    ('abstract' {sameLine}?)? 'class' identifier type_parameters? superclass? implements_clause? class_body
  class_expression: |
    'class' identifier?? type_parameters? superclass? implements_clause? class_body
  decorated_class: |
    (decorator+ ('export' 'default'?)? | 'export' decorator+ | 'export' 'default' decorator*) 'declare'? 'abstract'?
    'class' identifier?? type_parameters? superclass? implements_clause? class_body
  superclass: |
    'extends' (identifier | {rare}? expression) ({rare}? type_arguments)?
  implements_clause: |
    'implements' supertype (',' supertype)*
  class_member: |
    accessibility? 'static'? ({rare}? modifier)* (
        method
        | {anywhere}? property_name ('?' | {rare}? '!')? (':' type)? ('=' expression)? (';' | {rare}? {lineBreak}?)
        | {rare}? (method_signature | index_signature) (';' | {lineBreak}?)
    )
    | 'static' block
    | {anywhere}? ';'
    | {unknownSyntax}? unknown_member
  accessibility: |
    'public' | 'protected' | 'private'
  modifier: |
    ('readonly' | 'abstract' | 'override' | 'declare' | 'accessor' | 'static' | accessibility) {sameLine}? | decorator
  decorator: |
    '@' (identifier | '(' expression_list ')') ('.' member_name | type_arguments? arguments | '!')*
  method: |
    ('async' {sameLine}?)? '*'? property_name ({rare}? '?')? type_parameters? parameters (':' type)? block
    | 'get' property_name '(' ')' (':' type)? block
    | 'set' property_name '(' parameter ({rare}? ',')? ')' block

  # Modules
  import_declaration: |
    'import' ('type'? import_clause ({rare}? ',' import_clause)? 'from')? string ({rare}? import_attributes)?
  # `require('a')` is an expression here.
  import_alias: |
    'export'? 'import' 'type'? identifier '=' expression (';' | {lineBreak}?)
  export_declaration: |
    'export' 'default'? (function_declaration | class_declaration | interface_declaration)
    | 'export' (type_alias | enum_declaration | namespace_declaration | {rare}? ambient_declaration)
    | 'export' 'default' (function_expression | class_expression)
    | 'export' (
        variable_declaration | 'default' expression | 'type'? export_list
        | {rare}? ('=' expression | 'as' 'namespace' export_name | 'default' 'async'? 'function' call_signature)
    ) (';' | {rare}? {lineBreak}?)
  specifier: |
    ({rare}? 'type')?? export_name ('as' export_name)?

  # Expressions
  expression: |
    expression '.' member_name
    | expression '[' expression_list ']'
    | 'new' identifier ({rare}? type_arguments)? arguments
    | {rare}? 'new' '.' identifier
    | {rare}? 'new' expression
    | expression ({rare}? type_arguments)? arguments
    | expression '?' {adjacent}? '.' (member_name | '[' expression_list ']' | ({rare}? type_arguments)? arguments)
    | expression ({rare}? type_arguments)? template
    | expression {sameLine}? '!'
    // Type arguments without a call, as in `f<T>;`, only where no comparison fits.
    | expression {rare}? LESS_THAN type (',' type)* '>'
    | expression {rare}? {sameLine}? update_operator
    | {rare}? update_operator expression
    | unary_operator expression
    | {inAsync}? 'await' expression
    | <assoc=right> expression '**' expression
    | expression multiplicative_operator expression
    | expression additive_operator expression
    | expression shift_operator expression
    | expression relational_operator expression
    | expression {rare}? {sameLine}? ('as' | 'satisfies') (type | 'const')
    | expression equality_operator expression
    | expression '&' expression
    | expression '^' expression
    | expression '|' expression
    | expression '&&' expression
    | expression '||' expression
    | expression '??' expression
    | <assoc=right> expression ('?' expression ':' | {rare}? assignment_operator) expression
    | {inGenerator}? 'yield' ({sameLine}? '*'? expression)?
    | {inArguments}? '...' expression
    | {asValue}? function_expression
    | {asValue}? class_expression
    | {asValue}? object
    | identifier
    | {asValue}? arrow_function
    | '(' expression_list ')'
    | '(' enclosed_expression ')'
    // As an enclosed expression, this is only generated: an operator after the type could be read as a part of it.
    | '(' expression ('as' | 'satisfies') type ')'
    | number
    | string
    | array
    | template
    | {rare}? regular_expression
    | 'this'
    | 'null'
    | 'true'
    | 'false'
    | {rare}? 'super'
    | {rare}? 'import' (arguments | '.' identifier)
    | {rare}? PRIVATE_NAME 'in' expression
    | {rare}? decorator+ class_expression
    | {jsx}? jsx_element
    // It comes after the arrow function, which starts alike, and so takes all the operators to its right.
    | {angleCast}? '<' (type | 'const') '>' expression
  relational_operator: LESS_THAN | '>' | '<=' | '>=' | 'instanceof' | 'in'

  # Types
  type: |
    type {sameLine}? '[' ']'
    | type {rare}? {sameLine}? '[' type ']'
    | ('keyof' | {rare}? ('readonly' | 'unique')) type
    | type '&' type
    | type '|' type
    | <assoc=right> type {sameLine}? 'extends' type '?' type ':' type
    | {rare}? ('|' | '&') type
    | predefined_type
    | {rare}? infer_type
    | type_name ({rare}? {sameLine}? type_arguments)?
    | literal_type
    | mapped_type
    | object_type
    | tuple_type
    | {wholeType}? function_type
    | '(' type ')'
    | '(' function_type ')'
    | type_query
    | {rare}? template_type
    | {rare}? import_type ({sameLine}? type_arguments)?
    | {rare}? 'this'
    | {rare}? type_predicate
  predefined_type: |
    'any' | 'unknown' | 'never' | 'void' | 'undefined' | 'null' | 'boolean' | 'number' | 'string' | 'symbol' | 'bigint'
    | 'object'
  type_name: identifier ({rare}? '.' member_name)*
  literal_type: string | '-'? number | 'true' | 'false'
  infer_type: |
    'infer' identifier ('extends' type)?
  type_query: |
    'typeof' (identifier | {rare}? ('this' | import_type)) ({rare}? '.' member_name)*
    ({rare}? {sameLine}? type_arguments)?
  import_type: |
    'import' arguments ('.' member_name)*
  type_predicate: |
    'asserts' {sameLine}? (identifier | 'this') ('is' type)? | (identifier | 'this') {sameLine}? 'is' type
  function_type: ('abstract'? 'new')? type_parameters? parameters '=>' type
  template_type: BACKTICK (TEMPLATE_TEXT | SUBSTITUTION_START type '}' | TEMPLATE_SIGN)* BACKTICK
  tuple_type: |
    '[' (tuple_element (',' tuple_element)* ','?)? ']'
  tuple_element: ({rare}? '...')? ({rare}? member_name '?'? ':' '...'?)? type ({rare}? '?')?
  mapped_type: |
    // The parser reads any type after `in`. Those that are generated there are keys.
    '{' (('+' | '-')? 'readonly')? '[' identifier 'in' ({rare}? type | literal_keys | 'keyof' object_type)
    ({rare}? 'as' type)? ']' (('+' | '-')? '?')? (':' type)? (';' | {rare}? ',')? '}'
  literal_keys: string ('|' string)*
  object_type: |
    '{' type_member* '}'
  type_member: |
    (
        'readonly'? property_name '?'? (':' type | {rare}?)
        | 'new'? call_signature
        | method_signature
        | {rare}? 'readonly'? index_signature
    ) (';' | {rare}? (',' | {lineBreak}?))
    | {unknownSyntax}? unknown_member
  call_signature: type_parameters? parameters (':' type)?
  method_signature: ({rare}? ('get' | 'set' | 'async'))? ({rare}? '*')? property_name '?'? call_signature
  index_signature: |
    '[' parameter ','? ']' (':' type)?
  type_parameters: |
    '<' type_parameter (',' type_parameter)* ','? '>'
  type_parameter: ({rare}? ('const' | 'in' | 'out'))* identifier ('extends' type)? ({rare}? '=' type)?
  type_arguments: |
    '<' type (',' type)* '>'

  # No word of TypeScript's own is reserved.
  identifier: |
    IDENTIFIER
    | {rare}? (
        UNICODE_IDENTIFIER
        | 'as' | 'assert' | 'async' | 'await' | 'from' | 'get' | 'let' | 'of' | 'set' | 'static' | 'yield'
        | 'abstract' | 'any' | 'asserts' | 'bigint' | 'boolean' | 'declare' | 'global' | 'implements' | 'infer'
        | 'interface' | 'is' | 'keyof' | 'module' | 'namespace' | 'never' | 'number' | 'object' | 'out' | 'override'
        | 'private' | 'protected' | 'public' | 'readonly' | 'satisfies' | 'string' | 'symbol' | 'type' | 'undefined'
        | 'unique' | 'unknown'
    )

  # What is not understood runs to the end of its line, brackets aside. It starts with nothing that goes on with the
  # statement around it, nor with a token that has another reading, which would then not be tried.
  unknown_line: |
    (
        ~('case' | 'default' | 'else' | 'catch' | 'finally' | ';' | '(' | ')' | '[' | ']' | '{' | '}' | BACKTICK
          | TAG_START | '<' | REGULAR_EXPRESSION | 'accessor' | 'defer' | 'source' | 'using')
        | unknown_group
    ) ({sameLine}? unknown_part)* (';' | {lineBreak}?)
  # It starts with no keyword of a statement, or else generated declarations would be put among members.
  unknown_member: |
    (IDENTIFIER | PRIVATE_NAME | modifier | 'async' | 'get' | 'set' | unknown_group) ({sameLine}? unknown_part)*
    (';' | {lineBreak}?)
  unknown_part: ~(';' | '(' | ')' | '[' | ']' | '{' | '}' | BACKTICK | TAG_START) | unknown_group
  unknown_group: |
    '(' (unknown_part | ';')* ')' | '[' (unknown_part | ';')* ']' | '{' (unknown_part | ';')* '}' | template
minimal:
  type: any
  type_member: a;
predicates:
  unknownSyntax: fallback
  # These three differ in TSX.
  jsx: never
  angleCast: unknown
  angleTypes: always
  outsideTypes:
    not-inside: [type, call_signature]
  # A function type needs parentheses inside another type.
  wholeType:
    parent: [type_alias, declarator, parameter, class_member, type_member, type_arguments, tuple_element]
words:
  # Those of JavaScript, less `undefined`, which is a keyword here.
  IDENTIFIER: [console, Object, Array, String, Number, Math, JSON, Promise, Error, Date, Map, Set, Symbol, RegExp,
    Boolean, Function, "NaN", "Infinity", arguments, parseInt, parseFloat, isNaN, isFinite, globalThis, TypeError,
    RangeError, BigInt, WeakMap, WeakSet, Reflect, Proxy, ArrayBuffer, Uint8Array, Float64Array, DataView, Intl]
  type_name: [Array, Promise, Record, Partial, Required, Readonly, Pick, Omit, Exclude, Extract, NonNullable,
    ReturnType, Parameters, InstanceType, Awaited, ReadonlyArray, Function, Object, Error, Map, Set, Iterable]
punctuation:
  qualifiers: ["."]
names:
  # A namespace opens no scope, so that `N.a` finds `a` by its spelling.
  scopes:
    signature: [type_alias, interface_declaration, class_declaration, decorated_class, function_type, call_signature,
      index_signature, mapped_type]
    conditional: type:has(EXTENDS)
  occurrences:
    # Types. Classes, enumerations, namespaces and imports are values, among which a type is looked for next.
    - define: type_alias > identifier
      namespace: type
      kind: type
      owner: type_alias
      value: type
      into: [block, function]
      if-deleted: any
    - define: interface_declaration > identifier
      namespace: type
      kind: type
      owner: interface_declaration
      into: [block, function]
      if-deleted: [any, "{}"]
    - define: (type_parameter | mapped_type) > identifier
      namespace: type
      kind: type
    - define: infer_type > identifier
      namespace: type
      kind: type
      into: conditional
    - use: supertype > type_name > identifier
      namespace: [type, value]
      kind: type
      owner: supertype
    - use: type_name > identifier
      namespace: [type, value]
      kind: type
    # Values
    - define: (class_declaration | decorated_class) > identifier
      kind: variable
      owner: [class_declaration, decorated_class]
      into: [block, function]
      if-deleted: [any, Object]
    - define: function_declaration > identifier
      kind: variable
      owner: function_declaration
      into: [block, function]
      if-deleted: "0"
    - define: enum_declaration > identifier
      kind: variable
      owner: enum_declaration
      into: [block, function]
      if-deleted: any
    - define: namespace_declaration > identifier
      owner: namespace_declaration
      module: true
    - define: import_alias > identifier
      kind: variable
      owner: import_alias
      value: expression
    - use: superclass > identifier
      kind: variable
      owner: superclass
    - use: export_list:not(export_list:has(FROM)) > specifiers > specifier > export_name:not(_:after(AS))
      namespace: [value, type]
      owner: specifier
    # Members
    - define: (type_member | method_signature) > property_name > (identifier | reserved_word)
      namespace: member
      owner: [type_member, class_member]
      visible: anywhere
    - define: enum_member > identifier
      namespace: member
      owner: enum_member
      value: [number, expression]
      visible: anywhere
    - use: enum_member > expression+ > identifier
      namespace: [value, member]
      kind: variable
    - ignore: [tuple_element > member_name, import_type > member_name]
    - use: (type_name | namespace_declaration) > member_name > identifier
      namespace: [type, value, member]
      visible: anywhere
    - use: >-
        (type_query > member_name | expression > member_name:past(expression:has(identifier))) > identifier
      namespace: [member, value]
      visible: anywhere
  kinds:
    type: {declare: "interface <$name> {}"}
rewrites:
  # A body that fits any result type
  - rule: block
    at: (function_declaration | function_expression | arrow_function | method) > block:after(type)
    from: "{ <statement...> }"
    to: "{throw 0}"
    early: true
  # Values that only have to be of their type
  - rule: statement
    at: (program | namespace_declaration > block) > statement
    from: "<declaration_keyword> <$identifier>: <$type> = <expression>;"
    to: "declare var <$identifier>:<$type>;"
  - rule: declarator
    from: ["<$identifier> = <expression> as <$type>", "<$identifier> = (<expression> as <$type>)"]
    to: "<$identifier>:<$type>"
  - rule: statement
    from: "declare <declaration_keyword> <$identifier>: <$type>;"
    to: "var <$identifier>:<$type>;"
  - rule: statement
    from: "function <$identifier> <parameters>: <$type> <block>"
    to: "var <$identifier>:<$type>;"
  # A type stays where the checker sees it, without what held it.
  - rule: statement
    from:
      - type <$identifier> = <$type>;
      - "interface <$identifier> { <property_name>: <$type>; }"
      - "class <$identifier> { <property_name>: <$type>; }"
      - "function <$identifier> (<binding>: <$type>) <block>"
    to: "var <$identifier>:<$type>;"
  - rule: statement
    from:
      - "interface <$identifier> { <property_name>: <$type>; }"
      - "interface <$identifier> { <property_name>: <$type> }"
      - interface <$identifier> extends <$type> {}
    to: type <$identifier>=<$type>;
  - rule: statement
    from:
      - "interface <$identifier> <$type_parameters> { <property_name>: <$type>; }"
      - "interface <$identifier> <$type_parameters> { <property_name>: <$type> }"
      - "class <$identifier> <$type_parameters> { <property_name>: <$type>; }"
      - "function <$identifier> <$type_parameters> (<binding>: <$type>) <block>"
      - "function <$identifier> <$type_parameters> <parameters>: <$type> <block>"
    to: type <$identifier><$type_parameters>=<$type>;
  # One kind of declaration for another
  - rule: statement
    from: ["interface <$identifier> <object_type>", "enum <$identifier> { <enum_member...> }"]
    to: type <$identifier>=0;
  - rule: statement
    from: ["interface <$identifier> <$object_type>", "type <$identifier> = <$object_type>;"]
    to: class <$identifier><$object_type>
  - rule: statement
    from:
      - interface <$identifier> <$type_parameters> <$object_type>
      - type <$identifier> <$type_parameters> = <$object_type>;
    to: class <$identifier><$type_parameters><$object_type>
  - rule: statement
    from: ["enum <$identifier> { <enum_member...> }", "namespace <$identifier> <block>"]
    to: var <$identifier>;
  # A method becomes a function.
  - rule: statement
    from: class <$identifier> <$type_parameters> { <property_name> <$parameters> <$block> }
    to: function <$identifier><$type_parameters><$parameters><$block>
  - rule: statement
    from:
      - class <$identifier> { <property_name> <$type_parameters> <$parameters> <$block> }
      - <declaration_keyword> <$identifier> = <$type_parameters> <$parameters> => <$block>;
    to: function <$identifier><$type_parameters><$parameters><$block>
  - rule: statement
    from: "class <$identifier> { <property_name> <$parameters>: <$type> <$block> }"
    to: "function <$identifier><$parameters>:<$type><$block>"
  - rule: statement
    from: class <$identifier> { async <property_name> <$parameters> <$block> }
    to: async function <$identifier><$parameters><$block>
  # Members
  - rule: class_member
    from: ["constructor(<modifier...> <$identifier>: <$type>) {}", "get <$identifier>(): <$type> <block>"]
    to: "<$identifier>:<$type>;"
  - rule: type_member
    from: ["<$property_name> <parameters>: <$type>;", "<$property_name> <parameters>: <$type>"]
    to: "<$property_name>:<$type>;"
  - rule: type_member
    from: ["<$property_name>: <$parameters> => <$type>;", "<$property_name>: <$parameters> => <$type>"]
    to: "<$property_name><$parameters>:<$type>;"
  # Types
  - {rule: type, from: [Array<<$type>>, ReadonlyArray<<$type>>], to: ["<$type>[]", "[<$type>]"]}
  - {rule: type, from: <predefined_type>, to: "0"}
  - rule: type
    from: ["Record<<type>, <$type>>", "{ [<identifier> in <type>]: <$type> }", "{ [<parameter>]: <$type> }"]
    to: "{a:<$type>}"
  - rule: type
    from: ["{ <property_name>: <$type> }", "{ <property_name>: <$type>; }", "<parameters> => <$type>"]
    to: <$type>[]
  - rule: type
    from: "<type> extends <type> ? <$type1> : <$type2>"
    to: <$type1>|<$type2>
  - {rule: type, from: "[<$type>][0]", to: <$type>}
