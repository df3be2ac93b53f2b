name: C++
grammars: [Cpp.g4]
start: translation_unit
extensions: [cpp, cc, cxx, c++, ii, hpp, hh, hxx]
preprocessor: true
includes:
  - {statement: '(?m)^[ \t]*#[ \t]*include[ \t]*["<](?<name>[^">\n]+)[">]', files: [<$name>]}
parameter: {value: expression, type: type, to: "void z(<$type> <$name>) {auto v = <$value>;}"}
minimal:
  expression: "0"
  primary: "0"
  constant: "0"
  literal: "0"
  condition: "0"
  constraint: "true"
  identifier: a
  IDENTIFIER: a
  type: int
  type_name: int
  basic_type: int
  template_argument: int
  template_parameter: class
  parameter: int
  class_key: struct
  statement: ;
  declaration: ;
  function_body: ;
predicates:
  rare: unknown
  loose: fallback
  adjacent: adjacent
  inBlock:
    parent: [block]
  inClass:
    parent: [class_body]
  outsideClass:
    not-inside: [class_body, template_declaration]
  inLoop:
    inside: [for_statement, while_statement, do_statement]
    not-inside: [expression, class_body, "statement '['"]
  inLoopOrSwitch:
    inside: [for_statement, while_statement, do_statement, switch_statement]
    not-inside: [expression, class_body, "statement '['"]
  inFunction:
    inside: [function_body]
    not-inside: [lambda, "statement '['"]
  # Elsewhere a pointer would meet arithmetic.
  mayPoint:
    inside: [alias_declaration, parameter, template_argument]
    not-inside: [expression]
  firstQualifier:
    not-inside: [pointer qualifier]
punctuation:
  qualifiers: ["::", typename, template]
# Lookup needs types, so all that is not local shares the file's scope: a name means every namespace's and class's
# declarations of its spelling. Those in a class stay only if the class does.
names:
  scopes:
    template: template_declaration
    function: [function, unusual_function, lambda, requires_expression]
    prototype:
      - suffix:not(unusual_function > (declarator | grouped_declarator)* > suffix) > parameters
      - template_parameter > template_parameters
    block: [block, if_statement, for_statement, while_statement, switch_statement, handler]
  # In `S(int a) : a(a) {}`, the first `a` after the colon is not the parameter.
  outside: member_initializer > name
  roots:
    - "'main'"
    # Only the first part of such a namespace needs to say so, and it may be empty.
    - namespace_definition:has('inline') > identifier
    # The compiler looks these up by itself. A member among them stays only with its class.
    - operator_keyword
    - identifier:is(/begin|end/):in(class_body)
    - identifier:is(/initializer_list|type_info|tuple_(size|element)|(strong|weak|partial)_ordering/)
    - identifier:is(/coroutine_(traits|handle)|promise_type|get_return_object|(initial|final)_suspend/)
    - identifier:is(/return_(void|value)|yield_value|await_(ready|suspend|resume|transform)|from_address/)
    - identifier:is(/unhandled_exception|_M_array|_M_len|__begin_|__size_|equivalent|unordered/)
    # The C library's macros fill its structs by position.
    - class_body:not(_:has(declaration > function)) > declaration > _ > init_declarator > declarator > declared_name
      > name_part > identifier:is(/__[a-z_]+/):not(_:in(template_declaration))
  occurrences:
    # ---- Uses that do not keep a class alive: their declaration is of no use without it.
    # A member that is defined outside its class, and that makes no code unless it is used.
    - use:
        - template_declaration > declaration > function > declared_name:has('::') > (name_part | destructor)
          > identifier
        - template_declaration > declaration > simple_declaration > init_declarator > declarator
          > declared_name:has('::') > name_part > identifier
        - function:has(modifier > ('inline' | 'constexpr')):not(_:has(modifier > 'friend')) > declared_name:has('::')
          > (name_part | destructor) > identifier
      owner: declaration
      visible: anywhere
    # An operator outside a class, by its operands.
    - use:
        - (translation_unit | namespace_definition | linkage) > declaration
          > function:has(declared_name > name_part:first > operator_name) > parameters > parameter > type > name
          > name_part:last > identifier:not(/.*_t/)
        - (translation_unit | namespace_definition | linkage) > (declaration | template_declaration)+
          > function:has(declared_name > name_part:first > operator_name) > parameters > parameter > type > name
          > name_part:last > identifier:before(template_arguments):not(/.*_t/)
      owner: declaration
      visible: anywhere
    # So is an overload of the few functions that most classes have, or one call would keep all of those.
    - use: (translation_unit | namespace_definition | linkage) > (declaration | template_declaration)+
        > function:has(declared_name:is(/swap|get|begin|end/)) > parameters > parameter:nth(2) > type > name
        > name_part:last > identifier:before(template_arguments):not(/.*_t/)
      owner: declaration
      visible: anywhere
    - ignore: (translation_unit | namespace_definition | linkage) > (declaration | template_declaration)+
        > function:has(parameters > parameter:nth(2) > type > name > name_part:last
        > identifier:before(template_arguments):not(/.*_t/)) > declared_name:is(/swap|get|begin|end/)
    # A specialization, by its template.
    - use:
        - template_declaration > declaration > class_declaration > (class_specifier | class_name)* > name
          > name_part:last > identifier:before(template_arguments)
        - template_declaration > declaration > simple_declaration > init_declarator > declarator > declared_name
          > name_part:last > identifier:before(template_arguments)
      owner: declaration
      visible: anywhere
    # And by its first argument. What is commonly an alias is left out: it may match under another name.
    - use: class_name > name > name_part:last > template_arguments > template_argument:nth(2) > type_name > type > name
        > name_part:last > identifier:before(template_arguments):is(/[a-z].*/):not(/.*(_t|_if|_c|sequence|constant)/)
      owner: declaration
    # The constructors of a class whose name may never be used, or that is local.
    - use: class_body:is(_:in(block) | class_declaration:has(init_declarator) > class_specifier > class_body)
        > declaration > function:not(_:has(type)) > declared_name > (name_part | destructor) > identifier
      owner: declaration
    # A friend that is declared elsewhere.
    - use:
        - (class_declaration | unusual_declaration):has(modifier > 'friend') > type? > name > name_part > identifier
        - function:has(modifier > 'friend'):has(function_body > ';')
          > declared_name:has('::' | name_part > template_arguments) > name_part > identifier
      owner: declaration
    - {use: "using_directive > name > name_part:last > identifier", owner: using_directive, visible: anywhere}

    # ---- The commonest uses.
    - {use: "(type | base) > name > name_part:first > identifier"}
    - {use: "primary > name > name_part:first:last > identifier", kind: integer}

    # ---- Declarations that nothing refers to define their keyword.
    - {define: assertion_keyword, namespace: keyword, owner: static_assertion, again: shadows}
    - {define: instantiation_keyword, namespace: keyword, owner: instantiation, again: shadows}
    - use:
        - instantiation > (class_declaration | function) > (name | declared_name) > name_part > identifier
        - instantiation > simple_declaration > init_declarator > declarator > declared_name > name_part > identifier
        - statement > using_declaration > imported > name > name_part:last > identifier
      visible: anywhere

    # ---- Parameters.
    - {define: template_parameter > identifier, kind: type, visible: after-name, if-deleted: int}
    - define: parameter:has(type:is(/int|long|short|char|unsigned/)) > declarator > declared_name:first:last
        > name_part > identifier
      kind: [variable, integer]
      visible: after-name
      if-deleted: "0"
    - define:
        - (parameter | template_parameter | range | condition) > (declarator | grouped_declarator)+ > declared_name
          > name_part > identifier
        - bindings > identifier
      kind: other
      visible: after-name
      if-deleted: "0"
    - define: capture > identifier:before(initializer)
      kind: other
      owner: capture
      value: initializer > expression
      into: function
      visible: after-owner
    - {use: capture > identifier, owner: capture}

    # ---- Members. Constructors and destructors define the name of their class, and so stay with it.
    - define:
        - class_body > (declaration | template_declaration)+ > (function | unusual_function) > declared_name
          > name_part:last > operator_name > operator_keyword
        - class_body > declaration > using_declaration > imported > name > name_part > operator_name > operator_keyword
      namespace: keyword
      owner: declaration
      visible: anywhere
      again: shadows
    - define: class_body > (declaration | template_declaration)+ > (function | unusual_function)
        > (declarator | grouped_declarator)* > declared_name > (name_part | destructor):last > identifier
      kind: member
      owner: [function, unusual_function]
      value: function_body > block > statement:nth(2):before('}'):has('return') > expression_list > expression
      visible: anywhere
      if-deleted: "0"
    - define: class_body > (declaration | template_declaration)+ > alias_declaration > identifier
      kind: member
      owner: alias_declaration
      value: [type_name, type]
      visible: anywhere
      if-deleted: int
    - define:
        - class_body > (declaration | template_declaration)+ > class_declaration > class_specifier > class_name > name
          > name_part:last > identifier
        - class_body > (declaration | template_declaration)+ > class_declaration > enum_specifier? > name
          > name_part:last > identifier
      kind: member
      owner: class_declaration
      visible: anywhere
      if-deleted: int
    - define:
        - class_body > (declaration | template_declaration)+ > simple_declaration
          > init_declarator:not(_:past(',')):before(';') > declarator > declared_name > name_part:last > identifier
        - class_body > declaration > class_declaration > enum_specifier > enumerator:after('{'):before('}') > identifier
      kind: member
      owner: [simple_declaration, class_declaration]
      value: [init_declarator > initializer > expression, enum_specifier > enumerator > expression]
      visible: anywhere
      if-deleted: "0"
    - define:
        - class_body > (declaration | template_declaration)+
          > (simple_declaration | class_declaration | unusual_declaration) > init_declarator?
          > (declarator | grouped_declarator)+ > declared_name > name_part:last > identifier
        - class_body > declaration > _ > type? > enum_specifier > enumerator > identifier
        - class_body > declaration > using_declaration > imported > name > name_part:last > identifier
      kind: member
      owner: declaration
      visible: anywhere

    # ---- The rest. Overloads and deduction guides merge with the first of their name.
    - {define: namespace_definition > identifier, kind: namespace, owner: namespace_definition, module: true}
    - {define: namespace_alias > identifier, kind: namespace, owner: namespace_alias, value: name, into: [block, file]}
    # The operators that the uses above do not cover.
    - define: function:not(template_declaration > declaration > function:has(declared_name > '::'))
        :not(function:has(modifier > ('inline' | 'constexpr')):has(declared_name > '::'))
        :not(function:has(parameters > parameter > type > name > name_part:last
        > identifier:before(template_arguments):not(/.*_t/)))
        :not((translation_unit | namespace_definition | linkage) > declaration
        > function:has(parameters > parameter > type > name > name_part:last > identifier:not(/.*_t/)))
        > declared_name > name_part:last > operator_name > operator_keyword
      namespace: keyword
      owner: function
      into: file
      again: shadows
    - define: (function | unusual_function) > (declarator | grouped_declarator)* > declared_name
        > (name_part | destructor):last > identifier
      kind: function
      owner: [function, unusual_function]
      value: function_body > block > statement:nth(2):before('}'):has('return') > expression_list > expression
      into: file
      if-deleted: "0"
    - define: alias_declaration > identifier
      kind: type
      owner: alias_declaration
      value: [type_name, type]
      into: [block, file]
      visible: after-name
      if-deleted: int
    - define: (class_name | enum_specifier | class_declaration) > name > name_part:last > identifier
      kind: type
      owner: [class_declaration, alias_declaration, simple_declaration]
      into: [block, file]
      if-deleted: int
    - define: concept_definition > identifier
      kind: concept
      owner: concept_definition
      value: expression
      into: file
      if-deleted: [class, "true"]
    - {define: "imported > name > name_part:last > identifier", kind: other, owner: imported, into: file}
    - define: enumerator > identifier
      kind: [constant, integer]
      owner: enumerator
      value: expression
      into: [block, file]
      visible: after-name
      if-deleted: "0"
    - define: class_declaration > init_declarator:not(_:past(',')):before(';') > (declarator | grouped_declarator)+
        > declared_name > name_part:last > identifier
      kind: other
      owner: class_declaration
      into: [block, file]
      visible: after-name
    - define: simple_declaration:has(type:first:is(/int|long|short|char|unsigned/)) > init_declarator > declarator
        > declared_name:first:last > name_part:first:last > identifier
      kind: [variable, integer]
      owner: init_declarator
      value: initializer > expression
      into: [block, file]
      visible: after-name
      if-deleted: "0"
    - define:
        - (init_declarator | unusual_declaration) > (declarator | grouped_declarator)+ > declared_name
          > name_part:last > identifier
        - construction > identifier
      kind: other
      owner: [init_declarator, unusual_declaration, construction]
      value: initializer > expression
      into: [block, file]
      visible: after-name
      if-deleted: "0"
    - {define: label > identifier, namespace: label, into: function}
    - use: ["statement > identifier:after('goto')", "expression > identifier:after('&&')"]
      namespace: label

    # ---- Other uses.
    - {use: statement > identifier, kind: variable}
    - use:
        - name_part:past('::') > identifier
        - (expression | constant) > name > name_part:last > identifier
        - (designator | element) > identifier
      visible: anywhere
    - {use: (name_part | destructor | balanced | unknown) > identifier}
  kinds:
    variable:
      declare: int <$name>;
    constant:
      declare: enum { <$name> = 1 };
      wanted: enumerator > expression
      also: expression:not(_:has(_* > (identifier | string | type_name | ',')))
    integer:
      declare: [int <$name>;, long <$name>;, unsigned <$name>;, char <$name>;]
  wrappers:
    statement: "{ <$declarations> <$text> }"
rewrites:
  # ---- Stubs.
  - rule: function_body
    # Callers need the body of a function that is evaluated while compiling, or whose type is deduced.
    at: function:not(_:has(modifier > ('constexpr' | 'consteval'))):not(_:has(type > ('auto' | 'decltype(auto)')))
      :not(_:has(declared_name > ('::' | 'main'))) > function_body
    from: [<block>, <member_initializers> <block>]
    to: ;
    early: true
  # Outside its class, a member cannot be only declared.
  - rule: declaration
    at: declaration:not(template_declaration > declaration):has((template_declaration | declaration)*
      > function:not(_:has(modifier > 'constexpr')) > declared_name > '::')
    from: [<function>, <template_declaration>]
    to: ;
    early: true
  - rule: declaration
    from: ["namespace <identifier> {}", "namespace <identifier> <attribute> {}", "extern <string> {}", "enum {};"]
    to: ;
    early: true
  - {rule: function_body, from: "<member_initializers> <$block>", to: <$block>}
  - {rule: function_body, from: "try <$block> <handler...>", to: <$block>}

  # ---- Classes.
  - rule: class_specifier
    from: "<class_key> <$class_name> { <$declaration1...> public: <$declaration2...> }"
    to: "struct <$class_name> { <$declaration1...> <$declaration2...> }"
  - rule: class_specifier
    from: "<class_key> <$class_name> <$bases> { <$declaration1...> public: <$declaration2...> }"
    to: "struct <$class_name> <$bases> { <$declaration1...> <$declaration2...> }"
  - {rule: class_specifier, from: "class <$class_name> : public <$name> <$class_body>",
    to: "struct <$class_name> : <$name> <$class_body>"}
  - rule: class_declaration
    from: ["<$class_key> <$name> <class_body>;", "<$class_key> <$name> <bases> <class_body>;"]
    to: <$class_key> <$name>;
  - {rule: declaration, from: "<class_key> <$identifier> : <$name> {};", to: using <$identifier> = <$name>;}
  - {rule: enum_key, from: [enum class, enum struct], to: enum}
  # A variable is declared with its class.
  - rule: block
    from: "{ <$statement1...> <$class_key> <$identifier> <$class_body>; <$identifier> <$init_declarator>;
      <$statement2...> }"
    to: "{ <$statement1...> <$class_key> <$identifier> <$class_body> <$init_declarator>; <$statement2...> }"
  # A variable becomes a temporary, which puts the arguments of a constructor next to its name.
  - rule: block
    from: "{ <$statement1...> <$name1> <$identifier><$arguments1>; <$identifier> . <$name2><$arguments2>;
      <$statement2...> }"
    to: "{ <$statement1...> <$name1><$arguments1>.<$name2><$arguments2>; <$statement2...> }"
  - rule: block
    from: "{ <$statement1...> <$name1> <$identifier>; <$identifier> . <$name2><$arguments>; <$statement2...> }"
    to: "{ <$statement1...> <$name1>().<$name2><$arguments>; <$statement2...> }"

  # ---- Templates and aliases.
  - {rule: template_parameter, from: typename <$identifier>, to: class <$identifier>}
  - {rule: template_parameter, from: <name> <$identifier>, to: [class <$identifier>, int <$identifier>]}
  - {rule: template_parameter, from: <name>... <$identifier>, to: class... <$identifier>}
  - rule: template_parameter
    from: [class... <$identifier>, typename... <$identifier>, template <template_parameters> class <$identifier>]
    to: class <$identifier>
  - {rule: template_argument, at: "template_argument:has(_* > '::')", from: <type_name>, to: ["0", "1"]}
  # A template's parameter becomes `auto`.
  - rule: declaration
    from:
      - template < <template_parameter...> > <$modifier...> <$type> <$identifier>(<type> <$declarator>) <$block>
      - template < <template_parameter...> > <$modifier...> <$type> <$identifier>(<type>) <$block>
    to: <$modifier...> <$type> <$identifier>(auto) <$block>
  - {rule: alias_declaration, from: typedef <$type> <$identifier>;, to: using <$identifier> = <$type>;}

  # ---- Types and functions.
  - {rule: type, at: "(function | parameter | simple_declaration) > type:has(name)", from: <type>, to: auto}
  - {rule: type, at: "function > type:not('int')", from: <type>, to: void}
  - {rule: modifier, at: simple_declaration > modifier, from: constexpr, to: const}
  - rule: function
    from: <$modifier...> auto <$declared_name><$parameters> -> <$type> <$function_body>
    to: <$modifier...> <$type> <$declared_name><$parameters> <$function_body>
  - rule: function
    from: <$modifier...> <type> <$declared_name><$parameters> { <$statement...> return <$expression_list>; }
    to: <$modifier...> void <$declared_name><$parameters> { <$statement...> <$expression_list>; }
  # A function that only makes a call becomes an initializer.
  - rule: declaration
    from:
      - <type> <$identifier><parameters> { <$expression>; }
      - <type> <$identifier><parameters> { return <$expression>; }
    to: int <$identifier> = <$expression>;

  # ---- Statements.
  - {rule: statement, from: return <$expression_list>;, to: <$expression_list>;}
  - {rule: statement, from: <modifier...> <type> <declarator> = <$expression>;, to: <$expression>;}
  - {rule: statement, from: <$name> <identifier><$arguments>;, to: <$name><$arguments>;}
  - rule: statement
    from: ["while (<$expression_list>) <$statement>", "do <$statement> while (<$expression_list>);"]
    to: if (<$expression_list>) <$statement>
  - rule: statement
    from: [if (<$expression_list>) <$statement>, switch (<$expression_list>) <$statement>]
    to: "{ <$expression_list>; <$statement> }"
  - rule: statement
    from: if (<condition>) <$statement1> else <$statement2>
    to: "{ <$statement1> <$statement2> }"
  - rule: statement
    from: "for (<$type> <$declarator> : <expression_list>) <$statement>"
    to: "{ <$type> <$declarator>; <$statement> }"
  - rule: statement
    from:
      - for (<$simple_declaration> <condition>; <expression_list>) <$statement>
      - for (<$simple_declaration>;) <$statement>
    to: "{ <$simple_declaration> <$statement> }"

  # ---- Expressions.
  # A lambda is called directly, and not by the function that it is passed to.
  - rule: expression
    from:
      - <expression>(<$lambda>)
      - <expression>(<$lambda>, <argument...>)
      - <expression>(<argument...>, <$lambda>)
    to: [<$lambda>(0), <$lambda>()]
  # One that is called on the spot loses its parameters with its arguments.
  - {rule: expression, from: "[<$capture...>]<parameters><$block><arguments>", to: "[<$capture...>]<$block>()"}
  - {rule: expression, from: "<expression> . <$name>", to: <$name>}
  - {rule: expression, from: "this-><$name>", to: <$name>}
  - {rule: expression, from: "<cast_operator> < <$type_name> > (<$expression>)", to: (<$type_name>)<$expression>}
  - {rule: expression, from: <$expression1> <assignment_operator> <$expression2>, to: <$expression1> = <$expression2>}
  - {rule: expression, from: "<$expression>[<argument>]", to: "*<$expression>"}
  - {rule: literal, from: "true", to: "1"}
  - {rule: capture, from: ["&<identifier>", <identifier>, this], to: "&"}
