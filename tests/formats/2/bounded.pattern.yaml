pattern: |
  <string>: <number ≥ 256>
format: 2
evidence:
  tried: 12
  valid: 12
  failing: 12
  nearby-failing: 5
  nearby-matched: 5
input:
  name: input.txt
  encoding: bytes
  text: |
    {"": 256}
near-misses:
  forms:
  - |
    0
  - |
    {}
  - |
    {"":0}
  - |
    {"_": 0}
  - |
    {"_": {}}
  - |
    {"_": []}
  - |
    {"_": ""}
  - |
    {"":[256]}
  - |
    {"_": true}
  - |
    {"_": null}
  - |
    {"_": false}
  places:
  - |
    {"_": [256]}
  bounds:
  - |
    {"_": 255}
examples:
- |
  {"": 256}
- |
  {"":0,"_": 256}
- |
  {"_": 256,"":0}
- |
  [{"_": 256}]
- |
  {"":{"_": 256}}
- |
  [0,{"_": 256}]
- |
  {"g8": 256}
- |
  {"kw_2": 256}
- |
  {"_": 256}
- |
  {"_": 257}
- |
  {"_": 17179869440}
- |
  [{"_": 24803134}]
- |
  {"":{"1": 256}}
- |
  [{"_": 257}]
- |
  {"kw_2": 256,"":0}
- |
  {"":{"": 256}}
- |
  {"":{"_": 257}}
- |
  {"":{"_": 62649}}
- |
  [0,{"1": 256}]
- |
  {"kw_2": 62649}
- |
  {"1": 256}
- |
  {"_": 168119366}
- |
  {"": 810}
- |
  {"": 25316050,"":0}
- |
  {"":0,"2f_": 439}
- |
  {"7__h": 188498481}
- |
  {"0_4": 256,"":0}
- |
  [0,{"_": 243926}]
language:
  name: grammar
  start: start
  files:
  - name: grammar.pest
    text: |
      start  = { SOI ~ value ~ EOI }
      value  = { object | array | string | number | "true" | "false" | "null" }
      object = { "{" ~ pairs? ~ "}" }
      pairs  = { pair ~ ("," ~ pairs)? }
      pair   = { string ~ ":" ~ value }
      array  = { "[" ~ values? ~ "]" }
      values = { value ~ ("," ~ values)? }
      string = @{ "\"" ~ (ASCII_ALPHA_LOWER | ASCII_DIGIT | "_")* ~ "\"" }
      number = @{ "0" | ASCII_NONZERO_DIGIT ~ ASCII_DIGIT* }

      WHITESPACE = _{ " " | "\n" }
