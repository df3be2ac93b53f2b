pattern: '!(<unary> <op except "<=>"> <unary>)'
format: 1
evidence:
  tried: 5
  valid: 5
  failing: 5
input:
  name: input.txt
  encoding: bytes
  text: |
    !(2 + n)
context:
  start: 0
  end: 8
  rule: unary
  failing:
  - ◊
  - (n^^◊)*!n
  - '!!!(88163===039)!==!◊'
  - (◊)//25937
  - '!!!◊^66586'
  - '!◊'
  - ◊..20
  - '!(◊)'
  - (!dvv??(◊))
  - '!!◊'
  - '!!◊ ...za'
  - ◊|159
  - '!!!◊'
  - '!◊^!!156247'
holes:
- start: 2
  end: 3
  rule: unary
  failing:
  - '42'
  - f
  - (n)
  - '!!gip'
  - '8620'
  - dtk
  - (rcx*(!(n===(22))))
- start: 4
  end: 5
  rule: op
  except:
  - op/19
  failing:
  - '||'
  - '...'
  - '?:'
  - '&&'
  - <<
  - //
  - '**'
  - ^
  - '>>'
  - ..
  - '>'
  - ??
  - '!=='
  - '|>'
  - '&'
  - '-'
  - ==
  - /
  - ===
  - '>='
  - <
  - '%'
  - <=
  - '*'
  - ^^
  - '!='
  - '>>>'
  - '|'
- start: 6
  end: 7
  rule: unary
  failing:
  - jc
  - '22'
  - (0)
  - '!1'
  - '030363'
  - n
near-misses:
- start: 0
  end: 8
  passes: |
    j
- start: 1
  end: 8
  passes: |
    !(n)
- start: 2
  end: 7
  passes: |
    !(11)
language:
  name: grammar
  files:
  - name: grammar.g4
    text: |
      grammar Operators;

      start : expr EOF ;
      expr : unary (op unary)? ;
      unary : '!' unary | '(' expr ')' | VAR | NUMBER ;
      op
        : '+' | '-' | '*' | '/' | '%' | '**' | '//' | '<<' | '>>' | '>>>'
        | '<' | '<=' | '>' | '>=' | '==' | '!=' | '===' | '!==' | '<=>'
        | '&' | '|' | '^' | '&&' | '||' | '^^' | '??' | '?:' | '..' | '...' | '|>'
        ;

      VAR : [a-z]+ ;
      NUMBER : [0-9]+ ;
      WS : [ \n]+ -> skip ;
