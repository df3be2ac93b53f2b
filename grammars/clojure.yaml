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
