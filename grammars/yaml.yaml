name: YAML
grammars: [Yaml.pest]
start: stream
extensions: [yaml, yml]
minimal:
  plain: a
  plain_key: a
  flow_plain: a
  anchor_name: a
  # As short as `?` and `-`, or nearly, and plainer.
  mapping: "a:"
  entry: "a:"
  mapping_value: " a"
  item_value: " a"
  explicit_value: " a"
