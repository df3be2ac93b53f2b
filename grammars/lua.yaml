name: Lua
grammars: [Lua.g4]
start: chunk
extensions: [lua]
predicates: {rare: unknown}
minimal:
  expression: "0"
  statement: a=0
  identifier: a
  IDENTIFIER: a
