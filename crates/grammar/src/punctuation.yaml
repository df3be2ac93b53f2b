# The punctuation of a language whose file does not say otherwise.
calls: [["(", ")"]]
indices: [["[", "]"]]
bodies: [["{", "}"]]
angles: [["<", ">"]]
separator: ","
terminator: ";"
qualifiers: []
quotes: "\"'`"
sigils: $
radixes: {"0x": 16, "0X": 16}
