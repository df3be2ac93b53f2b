name: YAML
grammars: [Yaml.pest]
start: stream
extensions: [yaml, yml]
minimal:
  plain: a
  plain_key: a
  flow_plain: a
  anchor_name: a
