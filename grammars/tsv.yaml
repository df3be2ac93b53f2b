name: TSV
grammars: [Csv.pest]
start: tsv
extensions: [tsv, tab]
rewrites:
  - {rule: tab_field, from: '"<$quoted_text>"', to: <$quoted_text>}
