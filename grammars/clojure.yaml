name: Clojure
grammars: [Clojure.g4]
start: file
extensions: [clj, cljs, cljc, edn]
minimal:
  form: '0'
  number: '0'
  symbol: a
  SYMBOL: a
  keyword: ':a'
  character: '\a'
  metadata: '^:a'
predicates:
  rare: unknown
  inSyntaxQuote:
    parent: [list, vector]
    inside: [syntax_quote]
    not-inside: [unquote]
words:
  symbol: [def, fn, let, if, do, defn, quote, var, loop, recur, throw, try, when, cond, case, and, or, not, "->",
    "->>", for, doseq, if-let, when-let, letfn, defmacro, map, filter, reduce, apply, str, first, rest, conj, assoc,
    get, count, "=", "+", "-"]
# The opening bracket is the first child, so the head of a list is its second, and a vector binds at even positions.
names:
  # `Point.` constructs a `Point`.
  marks: .
  scopes:
    function:
      - list:has(/fn|defn-?|defmacro|defmethod|deftype|defrecord/:nth(2))
      # An arity, a method, or a function of `letfn`.
      - list:has(form:nth(2) > form* > vector)
      - list:has(/deftype|defrecord|defprotocol|reify|proxy|extend-(type|protocol)/:nth(2)) > form > list
      - form:nth(3):after('letfn') > vector > form > list
    block: list:has(/let|letfn|loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first)|catch|as->/:nth(2))
  # In `(let [a (f a)])` the second `a` is another one.
  outside:
    - form:nth(3):after(/let|loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first)/) > vector > form:nth(3)
    - list > form:nth(3):after('as->')
  roots: "'-main'"
  occurrences:
    - ignore: ["'&'", "list:has('ns':nth(2))", tagged_literal > symbol]
    - use: ['symbol:is(/\..+/)', "list:has('.':nth(2)) > form:nth(4) > symbol"]
      namespace: member
      visible: anywhere
    - define: list > form:nth(3):after(/def|defonce/) > form* > symbol
      kind: variable
      owner: list
      value: form:past(form:nth(3)):before(')')
      into: file
    - define:
        - list > form:nth(3):after(/defn-?|def(macro|multi|protocol|type|record|interface)/) > form* > symbol
        - list:has('defprotocol':nth(2)) > form > list > form:nth(2) > form* > symbol
      kind: function
      owner: list
      into: file
    - define: list > form:past('declare':nth(2)) > form* > symbol
      owner: list > form
      into: file
    - define: form:nth(3):after('letfn') > vector > form > list > form:nth(2) > symbol
      kind: function
      owner: list
    - define: list > form:nth(3):after('fn') > symbol
      kind: function
    # Defaults in a pattern and the dispatch value of a method bind nothing.
    - use:
        - entry > form:after(':or') > map > entry > form > symbol
        - list > form:nth(4):past('defmethod') > vector > form > symbol
    - define:
        - >-
          ( list > form:nth(3):after(/let|loop|for|doseq|dotimes|with-open|(if|when)-(let|some|first)/)
          | vector > form:after(':let')
          ) > vector > form:even > (form | vector | map | entry)* > symbol
        - list:has(/catch|as->/:nth(2)) > form:nth(4) > form* > symbol
      kind: variable
      visible: after-name
      again: shadows
    # Parameters are in the first vector of a function, an arity or a method.
    - define: >-
        ( list:has(/fn|defn-?|defmacro|defmethod|deftype|defrecord/:nth(2))
        | list:has(form:nth(2) > form* > vector)
        | list:has(/deftype|defrecord|defprotocol|reify|proxy|extend-(type|protocol)/:nth(2)) > form > list
        | form:nth(3):after('letfn') > vector > form > list
        ) > form:not(_:past(form:has(form* > vector):not(_:nth(4):past('defmethod'))))
        > form* > vector > (form | vector | map | entry)+ > symbol
      kind: variable
      again: shadows
    - use: list > form:nth(2) > symbol
    - use: symbol
      kind: [variable, function]
  kinds:
    variable: {declare: (def <$name> 0)}
  wrappers:
    form: (do <$declarations> <$text>)
rewrites:
  # Plainer definitions
  - {rule: form, from: "(<$symbol> <$form1...> (<$vector> <$form2...>))", at: "form:has(list > /fn|defn-?|defmacro/)",
    to: (<$symbol> <$form1...> <$vector> <$form2...>)}
  - {rule: form, from: ["(defn- <$form...>)", "(defmacro <$form...>)"], to: (defn <$form...>)}
  - {rule: form, from: (defn <symbol> <$form...>), to: (fn <$form...>)}
  - {rule: form, from: (defn <$symbol> <vector> <$form>), to: (def <$symbol> <$form>)}
  - {rule: form, from: "((fn [<$form1>] <$form2...>) <$form3>)", to: "(let [<$form1> <$form3>] <$form2...>)"}

  # Plainer control flow
  - rule: form
    from: (<symbol> <$vector> <$form...>)
    at: form:has(list > /loop|doseq|dotimes|with-open|(if|when)-(let|some|first)/:nth(2))
    to: (let <$vector> <$form...>)
  - {rule: form, from: ["(let <vector> <$form...>)", "(when <$form...>)", "(try <$form...>)"], to: (do <$form...>)}
  - {rule: form, from: ["(when <$form1> <$form2>)", "(cond <$form1> <$form2> <form...>)"], to: (if <$form1> <$form2>)}

  # Direct calls
  - {rule: form, from: (-> <$form1> (<$form2> <$form3...>)), to: (<$form2> <$form1> <$form3...>)}
  - {rule: form, from: (->> <$form1> (<$form2...>)), to: (<$form2...> <$form1>)}
  - {rule: form, from: ["(-> <$form1> <$form2>)", "(->> <$form1> <$form2>)"], to: (<$form2> <$form1>)}
  - {rule: form, from: "(apply <$form1...> [<$form2...>])", to: (<$form1...> <$form2...>)}
