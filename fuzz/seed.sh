#!/usr/bin/env bash
# Fills fuzz/corpus with seeds for each target, from the files of this repository.
set -euo pipefail
cd "$(dirname "$0")/.."
to=fuzz/corpus
mkdir -p $to/{antlr,pest,language,pattern,model,journal,ledger,protocol,parser,reduction,session}

# Copies the small files with names like $2 to the target $1.
seed() {
  find corpus grammars tests crates -name "$2" -size -12k | while read -r file; do cp "$file" "$to/$1/${file//\//-}"; done
}
seed antlr '*.g4'
seed pest '*.pest'
seed pattern '*.pattern.yaml'
# shellcheck disable=SC2016
printf 'format: 2\nlanguage: json\npattern: |\n  [..., <A>, <$value1>]\n  not in: [<_>]\n  where A = <NUMBER 3 to 7>\n    | [<... <A> ...>]\n' >$to/pattern/by-hand
seed model '*.model.yaml'
seed journal '*.journal'
seed ledger ledger.json
cp grammars/*.yaml $to/language

printf '%s\0%s' 'a = { PUSH("x"+) ~ b{1,3} ~ (PEEK[0..1] | POP_ALL | DROP) } b = @{ !"\u{41}" ~ ^"y"? ~ ANY }' 'xyzx' >$to/pest/stack
printf '%s\0%s' "grammar G; e : e '+' e | A B? | ~A EOF ; A : [a-z]+? {p}? -> pushMode(M) ; mode M;
  B : '(' (B | ~[()])* ')' -> popMode ; C : . -> more ;" 'a(b)+c' >$to/antlr/modes
printf 'ddset-worker %s\n' \
  '{"setup":{"program":{"command":["eA=="]},"memory_limit":1,"is_verbose":false}}' \
  '{"run":{"entries":[{"path":"YQ==","mode":16877,"bytes":""},{"path":"YS9i","mode":33188,"bytes":null}],"wants_output":true}}' \
  '{"hello":{"version":"0.1.0","host":"h"}}' '{"output":"eA=="}' '{"done":{}}' '{"broken":"why"}' >$to/protocol/messages

printf '#define F(x, ...) g(#x, \\\n x ## 1)\n#if A\nF(a, (b))\n#else\n#endif\n' >$to/reduction/macros
printf '\0\0\1\10\3abc\3def' >$to/reduction/records
gzip -n <corpus/bugs/double-parens/input.txt >$to/reduction/packed

# The first line of an input names its language.
for file in corpus/samples/*/* corpus/bugs/double-parens/input.txt; do
  language=$(basename "$(dirname "$file")")
  { echo "${language/double-parens/expr}"; head -c 1500 "$file"; } >"$to/parser/${file//\//-}"
  head -c 100 "$to/parser/${file//\//-}" >"$to/session/${file//\//-}"
done
