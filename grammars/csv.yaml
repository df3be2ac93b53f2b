name: CSV
grammars: [Csv.pest]
start: csv
extensions: [csv]
rewrites:
  - {rule: comma_field, from: '"<$quoted_text>"', to: <$quoted_text>}
  - {rule: semicolon_field, from: '"<$quoted_text>"', to: <$quoted_text>}
  - {rule: tab_field, from: '"<$quoted_text>"', to: <$quoted_text>}
  - {rule: bar_field, from: '"<$quoted_text>"', to: <$quoted_text>}
