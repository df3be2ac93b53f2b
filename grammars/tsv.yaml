name: TSV
grammars: [Csv.pest]
start: tsv
extensions: [tsv, tab]
