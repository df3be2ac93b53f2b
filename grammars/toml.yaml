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
rewrites:
  - {rule: header, from: "[[<$key>]]", to: "[<$key>]"}
  - {rule: entry, from: "<$key> = {<$entry>}", to: <$key>.<$entry>}
  - {rule: document, from: "[<$key>]\n<$entry>", to: <$key>.<$entry>}
punctuation:
  quotes: "\"'"
  radixes: {"0x": 16, "0o": 8, "0b": 2}
