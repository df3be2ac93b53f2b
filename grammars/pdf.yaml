name: PDF
grammars: [Pdf.g4]
start: document
extensions: [pdf]
predicates: {rare: unknown}
minimal:
  object: "0"
  NAME: /a
  INTEGER: "0"
  HEADER: "%PDF-1.7\n"
  END_OF_FILE: "%%EOF\n"
  STREAM_DATA: "stream\nendstream"
names:
  # Readers find these objects by their offsets.
  roots: "indirect_object:has(stream? > object? > dictionary > entry >
    (name:is('/Linearized') | object:is('/XRef' | '/ObjStm'))) > INTEGER"
  occurrences:
    - define: indirect_object > INTEGER:first
      namespace: object
      kind: object
      owner: indirect_object
    - use: reference > INTEGER:first
      namespace: object
      kind: object
