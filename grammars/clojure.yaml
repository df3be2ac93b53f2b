name: Clojure
grammars: [Clojure.g4]
start: file
extensions: [clj, cljs, cljc, edn]
predicates: {rare: unknown}
minimal:
  form: '0'
  number: '0'
  symbol: a
  SYMBOL: a
  keyword: ':a'
  character: '\a'
  metadata: '^:a'
