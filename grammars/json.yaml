name: JSON
grammars: [Json.g4]
start: document
extensions: [json]
minimal:
  value: "0"
