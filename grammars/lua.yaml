name: Lua
grammars: [Lua.g4]
start: chunk
extensions: [lua]
minimal:
  expression: "0"
  statement: a=0
  identifier: a
  IDENTIFIER: a
predicates:
  rare: unknown
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  adjacent: adjacent
  sameLine: no-line-break
  lineBreak: line-break
  inLoop:
    inside: [for_statement, while_statement, repeat_statement]
    not-inside: [function_definition, expression 'function']
  inVararg:
    inside: [chunk, function_definition parameters.'...', expression 'function' parameters.'...']
    not-inside: [function_definition, expression 'function']
words:
  IDENTIFIER: [print, pairs, ipairs, type, tostring, tonumber, string, table, math, error, assert, pcall, select,
    setmetatable, getmetatable, next, rawget, rawset, rawequal, rawlen, xpcall, coroutine, utf8, unpack,
    collectgarbage, _G, _ENV, _VERSION]
