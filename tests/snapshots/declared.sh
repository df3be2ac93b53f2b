# shellcheck shell=sh
# Stands in for a compiler: every name must be declared, and the failure needs a product, a sum and a certain argument.
tr '\n' ' ' <"$1" | sed 's/"[^"]*"//g' | awk '
  !/\*/ || !/\+=/ || !/777\)/ { exit 1 }
  {
    text = $0
    while (match(text, /(var|,) *[a-z]+ *=|var +[a-z]+|function +[a-z]+ *\([^)]*\)/)) {
      declarations = declarations " " substr(text, RSTART, RLENGTH)
      text = substr(text, RSTART + RLENGTH)
    }
    count = split(declarations " var function if for return", words, /[^a-z]+/)
    for (i = 1; i <= count; i++) declared[words[i]] = 1
    count = split($0, words, /[^a-z]+/)
    for (i = 1; i <= count; i++) if (!(words[i] in declared)) exit 125
  }
  END { if (!NR) exit 1 }'
