pattern: '<string>: <number ≥ 256>'
format: 1
evidence:
  tried: 5
  valid: 5
  failing: 5
input:
  name: input.txt
  encoding: bytes
  text: |
    {"": 256}
context:
  start: 1
  end: 8
  rule: pair
  failing:
  - '{◊}'
  - '{"s":null,◊,"z":"i2"}'
  - '{"69j":null,"":"t__0_x",◊,"__":[null]}'
  - '{"1w":"1",◊}'
  - '{"":3,◊}'
  - '{◊,"":""}'
  - '{◊,"u4_":false,"":9}'
  - '{"":null,◊}'
  - '{◊,"w02":false}'
  - '{"_wdg":false,"":false,"0":"",◊}'
  - '{◊,"":null}'
  - '{◊,"4":5}'
  - '{"3":false,◊}'
  - '{◊,"z_u":""}'
holes:
- start: 1
  end: 3
  rule: string
  failing:
  - '"h"'
  - '"dk"'
  - '"_u4_"'
  - '"c_c9"'
  - '"f"'
  - '"___"'
  - '"8"'
- start: 5
  end: 8
  rule: number
  bounds:
    of: value
    least: 256
  failing:
  - '2327936343'
  - '947'
  - '7373'
  - '200576593'
  - '14647023648'
  - '266'
  - '260'
near-misses:
- start: 1
  end: 8
  passes: |
    {"4_2d":true}
- start: 5
  end: 8
  passes: |
    {"": 0}
language:
  name: grammar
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
