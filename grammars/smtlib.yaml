name: SMT-LIB
grammars: [SmtLib.g4]
start: script
extensions: [smt2, smt]
minimal:
  term: "0"
  boolean: "true"
  arithmetic: "0"
  bit_vector: "#x00"
  string: '""'
  regular_expression: re.all
  floating_point: (_ NaN 8 24)
  rounding_mode: RNE
  sort: Int
  symbol: a
  SYMBOL: a
  KEYWORD: ":a"
  command: (check-sat)
predicates:
  rare: unknown
  fallback: fallback
# A bracket after a name holds neither its arguments nor a group.
punctuation:
  indices: []
  angles: []
  bodies: []
  separator: ""
  quotes: '"'
  radixes: {"#x": 16, "#b": 2}
names:
  marks: "|"
  scopes:
    binder: ["_:has(bindings | variables)", match_case]
    definition: ["command:has(parameters | 'define-sort' | 'define-funs-rec')", datatype]
  # The bindings of one `let` do not see each other.
  outside: binding > term
  occurrences:
    - {ignore: "command > symbol:after('set-logic')"}
    # Sorts
    - define: command > symbol:after('define-sort')
      namespace: sort
      owner: command
      value: sort
      if-deleted: Int
    - define: command > symbol:after('declare-sort' | 'declare-sort-parameter' | 'declare-datatype')
      namespace: sort
      owner: command
      if-deleted: Int
    - {define: (datatype_head | old_datatype) > symbol, namespace: sort, into: file}
    - {define: ["command > symbol:past('(':nth(4) | '(':nth(3))", datatype > symbol], namespace: sort}
    - {use: sort > symbol, namespace: sort}
    - {define: constructor > symbol, kind: other, owner: constructor, into: file}
    - {define: selector > symbol, kind: other, owner: selector, into: file}
    # Constants differ only in their kind, and in what takes their place.
    - define: command:has(sort:is('Bool'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: boolean
      owner: command
      visible: after-name
      if-deleted: ["true", "false"]
    - define: command:has(sort:is('Int'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: integer
      owner: command
      visible: after-name
      if-deleted: "0"
    - define: command:has(sort:is('Real'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: other
      owner: command
      visible: after-name
      if-deleted: "0.0"
    - define: command:has(sort:is('String'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: string
      owner: command
      visible: after-name
      if-deleted: '""'
    - define: command:has(sort:is(/\(_ ?BitVec 8\)/):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: byte
      owner: command
      visible: after-name
      if-deleted: "#x00"
    - define: command:has(sort:is(/\(_ ?BitVec 1\)/):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: other
      owner: command
      visible: after-name
      if-deleted: "#b0"
    - define: command:has(sort:is(/\(_ ?BitVec 32\)/):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: other
      owner: command
      visible: after-name
      if-deleted: (_ bv0 32)
    - define: command:has(sort:is(/\(_ ?BitVec 64\)/):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: other
      owner: command
      visible: after-name
      if-deleted: (_ bv0 64)
    - define: command:has(sort:is('(Array Int Int)'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: array
      owner: command
      visible: after-name
    - define: command:has(sort:is('Float32'):before(')':last):after(symbol | ')':nth(5))) > symbol
      kind: float
      owner: command
      visible: after-name
    - define: command > symbol
      kind: other
      owner: command
      visible: after-name
      value: [term, boolean, arithmetic, string]
    - {define: function_head > symbol, kind: other, into: file}
    - {define: "attribute > symbol:after(':named')", kind: other, owner: attribute, into: file}
    # Bound names
    - {define: binding > symbol, kind: other, owner: binding, value: term}
    - {define: "variable:has(sort:is('Int')) > symbol", kind: integer}
    - {define: "variable:has(sort:is('Bool')) > symbol", kind: boolean}
    - {define: variable > symbol, kind: other}
    - {define: "match_case > symbol:past(symbol)", kind: other}
    - {use: boolean > symbol:first, kind: boolean}
    - {use: arithmetic > symbol, kind: integer}
    - {use: bit_vector > symbol, kind: byte}
    - {use: string > symbol, kind: string}
    - {use: array > symbol, kind: array}
    - {use: floating_point > symbol, kind: float}
    # The operands of `=` have one sort.
    - {use: "(term:after(term:has(bit_vector)) | term:before(term:has(bit_vector))) > unsorted > symbol", kind: byte}
    - {use: "(term:after(term:has(string)) | term:before(term:has(string))) > unsorted > symbol", kind: string}
    - {use: "(term:after(term:has(array)) | term:before(term:has(array))) > unsorted > symbol", kind: array}
    - {use: term > unsorted > symbol, kind: integer}
    - {use: atom > symbol, namespace: [value, sort]}
    - {use: [symbol, "(arithmetic | bit_vector | boolean) > /abs|div|mod|rem|concat|implies/"]}
  kinds:
    boolean: {declare: (declare-const <$name> Bool)}
    integer: {declare: (declare-const <$name> Int)}
    byte: {declare: (declare-const <$name> (_ BitVec 8))}
    string: {declare: (declare-const <$name> String)}
    array: {declare: (declare-const <$name> (Array Int Int))}
    float: {declare: (declare-const <$name> Float32)}
rewrites:
  # Commands
  - {rule: command, from: (declare-fun <$symbol> () <$sort>), to: (declare-const <$symbol> <$sort>)}
  - rule: command
    from: ["(define-fun <$symbol> () <$sort> <term>)", "(define-const <$symbol> <$sort> <term>)"]
    to: (declare-const <$symbol> <$sort>)
  - {rule: command, from: (define-fun <$symbol> () Bool <boolean>), to: (declare-const <$symbol> Bool)}
  - {rule: command, from: (define-fun <$symbol> () Int <arithmetic>), to: (declare-const <$symbol> Int)}
  - {rule: command, from: (define-fun <$symbol> () Real <arithmetic>), to: (declare-const <$symbol> Real)}
  - {rule: command, from: (define-fun <$symbol> () String <string>), to: (declare-const <$symbol> String)}
  # A defined function becomes an uninterpreted one.
  - rule: command
    from: (define-fun <$symbol> ((<symbol> <$sort1>)) <$sort2> <term>)
    to: (declare-fun <$symbol> (<$sort1>) <$sort2>)
  - rule: command
    from: (define-fun <$symbol> ((<symbol> <$sort1>) (<symbol> <$sort2>)) <$sort3> <term>)
    to: (declare-fun <$symbol> (<$sort1> <$sort2>) <$sort3>)
  - rule: command
    from: (define-fun <$symbol> ((<symbol> <$sort>)) Bool <boolean>)
    to: (declare-fun <$symbol> (<$sort>) Bool)
  - rule: command
    from: (define-fun <$symbol> ((<symbol> <$sort>)) Int <arithmetic>)
    to: (declare-fun <$symbol> (<$sort>) Int)
  - {rule: command, from: (define-fun-rec <$symbol> <$parameters> <$sort> <$term>),
    to: (define-fun <$symbol> <$parameters> <$sort> <$term>)}
  - {rule: command, from: (define-funs-rec ((<$symbol> <$parameters> <$sort>)) (<$term>)),
    to: (define-fun-rec <$symbol> <$parameters> <$sort> <$term>)}
  - {rule: command, from: (declare-datatypes ((<$symbol> <NUMERAL>)) (<$datatype>)),
    to: (declare-datatype <$symbol> <$datatype>)}
  - {rule: command, from: (declare-datatype <$symbol> <datatype>), to: (declare-sort <$symbol> 0)}
  # A datatype goes with its head.
  - rule: command
    from: (declare-datatypes (<$datatype_head1> <$datatype_head2...>) (<$datatype1> <$datatype2...>))
    at: command:has(datatype:after(datatype))
    to:
      - (declare-datatypes (<$datatype_head1>) (<$datatype1>))
      - (declare-datatypes (<$datatype_head2...>) (<$datatype2...>))
  - {rule: command, from: ["(check-sat-assuming (<boolean...>))", "(check-sat-using <s_expression>)"], to: (check-sat)}
  - {rule: command, from: (set-logic <symbol>), to: (set-logic ALL)}

  # Assertions
  - rule: script
    from: <$command1...> (assert <$boolean1>) (assert <$boolean2>) <$command2...>
    to: <$command1...> (assert (and <$boolean1> <$boolean2>)) <$command2...>
  - rule: script
    from: <$command1...> (assert (and <$boolean1> <$boolean2>)) <$command2...>
    to: <$command1...> (assert <$boolean1>) (assert <$boolean2>) <$command2...>
    grows: true
  # A bound variable becomes a constant.
  - rule: script
    from:
      - <$command1...> (assert (exists ((<$symbol> <$sort>)) <$boolean>)) <$command2...>
      - <$command1...> (assert (forall ((<$symbol> <$sort>)) <$boolean>)) <$command2...>
    to: <$command1...> (declare-const <$symbol> <$sort>) (assert <$boolean>) <$command2...>
  # An equation becomes a definition, which is then inlined.
  - rule: script
    from:
      - <$command1...> (declare-const <$symbol> <$sort>) <$command2...> (assert (= <$symbol> <$term>)) <$command3...>
      - <$command1...> (declare-const <$symbol> <$sort>) <$command2...> (assert (= <$term> <$symbol>)) <$command3...>
    to: <$command1...> <$command2...> (define-fun <$symbol> () <$sort> <$term>) <$command3...>

  # Annotations and empty binders
  - {rule: boolean, from: (! <$boolean> <attribute...>), to: <$boolean>, early: true}
  - {rule: boolean, from: (let () <$boolean>), to: <$boolean>, early: true}
  - {rule: unsorted, from: (let () <$unsorted>), to: <$unsorted>, early: true}

  # Constants other than the minimal ones. A width is not known, so the usual ones are tried.
  - rule: boolean
    from:
      - (<connective> <boolean...>)
      - (not <boolean>)
      - (<equality> <term> <term...>)
      - (<comparison> <arithmetic> <arithmetic...>)
      - (<bit_vector_relation> <bit_vector> <bit_vector>)
      - (<string_relation> <string> <string>)
      - <unsorted>
    at: boolean:not(command > boolean)
    to: "false"
  - {rule: arithmetic, from: ["(<sum_or_product> <arithmetic> <arithmetic...>)", <unsorted>], to: "1"}
  - rule: bit_vector
    from:
      - (<associative_operator> <bit_vector> <bit_vector...>)
      - (<bit_vector_operator> <bit_vector> <bit_vector>)
      - <unsorted>
    to: ["#x00000000", "#x0000000000000000"]
  - {rule: bit_vector, from: ["((_ extract <$NUMERAL> <$NUMERAL>) <bit_vector>)", "(_ bv0 1)"], to: "#b0"}

  # Flattening
  - rule: boolean
    from: (<$connective> <$boolean1...> (<$connective> <$boolean2...>) <$boolean3...>)
    to: (<$connective> <$boolean1...> <$boolean2...> <$boolean3...>)
  - rule: arithmetic
    from: (<$sum_or_product> <$arithmetic1...> (<$sum_or_product> <$arithmetic> <$arithmetic2...>) <$arithmetic3...>)
    to: (<$sum_or_product> <$arithmetic1...> <$arithmetic> <$arithmetic2...> <$arithmetic3...>)
  - rule: bit_vector
    from: (<$associative_operator> <$bit_vector1...> (<$associative_operator> <$bit_vector> <$bit_vector2...>)
      <$bit_vector3...>)
    to: (<$associative_operator> <$bit_vector1...> <$bit_vector> <$bit_vector2...> <$bit_vector3...>)
  - rule: string
    from: (str.++ <$string1...> (str.++ <$string> <$string2...>) <$string3...>)
    to: (str.++ <$string1...> <$string> <$string2...> <$string3...>)
  - rule: boolean
    from: (forall (<$variable1...>) (forall (<$variable2...>) <$boolean>))
    to: (forall (<$variable1...> <$variable2...>) <$boolean>)
  - rule: boolean
    from: (let (<$binding1...>) (let (<$binding2...>) <$boolean>))
    to: (let (<$binding1...> <$binding2...>) <$boolean>)

  # Negations and conditions
  - {rule: boolean, from: (not (not <$boolean>)), to: <$boolean>}
  - {rule: boolean, from: (not (= <$term1> <$term2>)), to: (distinct <$term1> <$term2>)}
  - {rule: boolean, from: (not (distinct <$term1> <$term2>)), to: (= <$term1> <$term2>)}
  - rule: boolean
    from: ["(not (>= <$arithmetic1> <$arithmetic2>))", "(not (<= <$arithmetic2> <$arithmetic1>))"]
    to: (< <$arithmetic1> <$arithmetic2>)
  - rule: boolean
    from: ["(not (> <$arithmetic1> <$arithmetic2>))", "(not (< <$arithmetic2> <$arithmetic1>))"]
    to: (<= <$arithmetic1> <$arithmetic2>)
  - {rule: boolean, from: (not (forall <$variables> <$boolean>)), to: (exists <$variables> <$boolean>)}
  - {rule: boolean, from: (or (not <$boolean1>) <$boolean2>), to: (=> <$boolean1> <$boolean2>)}
  - {rule: boolean, from: ["(=> <$boolean> <boolean>)", "(= <$boolean> false)", "(= false <$boolean>)"],
    to: (not <$boolean>)}
  - rule: boolean
    from: (ite <$boolean1> <$boolean2> <$boolean3>)
    to: ["(and <$boolean1> <$boolean2>)", "(or <$boolean1> <$boolean3>)"]
  - {rule: boolean, from: (= (bvcomp <$bit_vector1> <$bit_vector2>) <term>), to: (= <$bit_vector1> <$bit_vector2>)}
