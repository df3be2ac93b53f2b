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
