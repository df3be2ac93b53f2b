pattern: |
  ((<expr>))
  not: ((<sign> <term> <op> <expr>) ...)
  not: ((+(<expr>) ...) ...)
format: 2
evidence:
  tried: 10
  valid: 10
  failing: 8
  nearby-failing: 3
  nearby-matched: 3
  passing-matched: 5
input:
  name: input
  encoding: bytes
  text: ((2))
near-misses:
  forms:
  - b
  - (b)
  - b+k
  - (0)
  - (+0)
  - +(0)
  - (b+0)
  - b+(0)
  - ((0)+c)
  - ((0)+0)
  - ((+(7)))
  - (((0)/rh))
  - b+(((0)+8))
  - ((+(00-1)*6))
  - (((0)*r/6.078))
  - (((0)++enmheauu+xme))
  - ((0+c+8+++0*t--(qbtf)))
  places:
  - (+(0))
  - (b+(0))
daring:
  exchanges: 5
  expr: 4
  gaps: 1
examples:
- ((2))
- ((0))+c
- b+((0))
- +((0))
- ((b))
- ((0))
- ((7/rh))
- ((b+d))
- ((-ftn))
- ((1.998754))
- ((65.9))
- ((0+c))
- ((b+0))
- ((b+k))
- (((0)))
- ((+c))
- ((-c))
- b+((65.9))
- b+((0+55))
- b+(((0)))
- b+((b))
- +((b+k))
- ((m))
- +((1.998754))
- +((m))
- ((b+k))+c
- ((65.9+04))
- b+((0*l))
- ((0-1/55.71))
- ((0-t))
- b+((65.9/+v/+9.5))
language:
  name: expr
  start: start
  files:
  - name: expr.pest
    text: |
      // Arithmetic expressions: the running example of "Abstracting Failure-Inducing Inputs".

      start = { SOI ~ expr ~ EOI }
      expr  = { term ~ (op ~ expr)? }
      term  = _{ number | var | sign ~ term | "(" ~ expr ~ ")" }
      op    = { "+" | "-" | "*" | "/" }
      sign  = { "+" | "-" }

      number = @{ ASCII_DIGIT+ ~ ("." ~ ASCII_DIGIT+)? }
      var    = @{ ASCII_ALPHA_LOWER+ }

      WHITESPACE = _{ " " | "\t" | NEWLINE }
