name: JavaScript
grammars: [JavaScript.g4]
start: program
extensions: [js, mjs, cjs]
minimal:
  expression: "0"
  identifier: a
  IDENTIFIER: a
  UNICODE_IDENTIFIER: é
  TEMPLATE_TEXT: a
predicates:
  rare: unknown
  lineBreak: line-break
  sameLine: no-line-break
  adjacent: adjacent
