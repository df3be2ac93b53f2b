pattern: |-
  let <$name1> = <expr>;
  <$name1> /= 0;
format: 1
evidence:
  tried: 5
  valid: 5
  failing: 5
input:
  name: input.txt
  encoding: bytes
  text: |
    let a = 1;
    a /= 0;
holes:
- start: 0
  end: 0
  rule: start
  repetition: 1
  avoid:
  - new names
  - the input's names
  daring: 10
  failing:
  - let l4=0;
  - print 0+(0);
  - print ((8));
  - print 60061685-7;
  - print 9;
- start: 4
  end: 5
  rule: name
  link: 1
  failing:
  - v
  - n225
  - z
  - w9
  - s
  - w861
- start: 8
  end: 9
  rule: expr
  avoid:
  - new names
  - the input's names
  daring: 10
  failing:
  - '0'
  - 2723-25902
  - '55'
  - 0*1978
- start: 11
  end: 12
  rule: name
  link: 1
- start: 18
  end: 18
  rule: start
  repetition: 1
  avoid:
  - new names
  daring: 56
  failing:
  - a=22446;
  - a=4747;
  - let a=5;
  - a/=a+a;
  - a+=0;
  - print &a;
  - a/=&a;
near-misses:
- start: 0
  end: 18
  passes: ''
- start: 11
  end: 18
  passes: |
    let a = 1;
    let a=a;
- start: 13
  end: 15
  passes: |
    let a = 55;
    a = 0;
- start: 16
  end: 17
  passes: |
    let a = 1;
    a /= 8;
language:
  name: grammar
  files:
  - name: grammar.pest
    text: |
      start  = { SOI ~ stmt* ~ EOI }
      stmt   = { "let " ~ name ~ "=" ~ expr ~ ";" | "print " ~ expr ~ ";" | name ~ assign ~ expr ~ ";" }
      assign = { "=" | "+=" | "/=" }
      expr   = { term ~ (op ~ expr)? }
      term   = { name ~ "[" ~ expr ~ "]" | "&" ~ name | name | number | "(" ~ expr ~ ")" }
      op     = { "+" | "-" | "*" }
      name   = @{ ASCII_ALPHA_LOWER ~ ASCII_DIGIT* }
      number = @{ "0" | ASCII_NONZERO_DIGIT ~ ASCII_DIGIT* }

      WHITESPACE = _{ " " | "\n" }
