name: TOML
grammars: [TomlLexer.g4, TomlParser.g4]
start: document
extensions: [toml]
minimal:
  value: "0"
  BARE_KEY: a
predicates:
  rare: unknown
  lineBreak: line-break
  sameLine: no-line-break
