name: Python
grammars: [PythonLexer.g4, PythonParser.g4]
start: module
extensions: [py, pyi]
indentation: {newline: NEWLINE, indent: INDENT, dedent: DEDENT}
predicates: {rare: unknown}
minimal:
  expression: "0"
  statement: "0\n"
  identifier: a
  IDENTIFIER: a
