name: CSV
grammars: [Csv.pest]
start: csv
extensions: [csv]
