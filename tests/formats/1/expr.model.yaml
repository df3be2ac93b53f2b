format: 1
language: expr
files: 1
mandatory:
  'expr: (op expr)?':
  - expr
  - op
  'expr: term (op expr)?':
  - (op expr)?
  - term
  'term: "(" expr ")"':
  - '"("'
  - '")"'
  - expr
contexts:
  '"("':
  - '"(" in term'
  '")"':
  - '")" in term'
  '"*"':
  - op in expr
  '"+"':
  - op in expr
  '"-"':
  - op in expr
  (op expr)?:
  - (op expr)? in expr
  expr:
  - expr in expr
  - expr in term
  number:
  - expr in expr
  - term in expr
  term:
  - term in expr
  var:
  - term in expr
