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
predicates:
  rare: unknown
words:
  plain: ["true", "false", "null", "~", "0", "1", "-1", "1.0", "yes", "no", "on", "off", .inf, .nan, "0x1", "0o7",
    "1e3", "1:30", "2001-01-01", "="]
  plain_key: ["<<", "null", "~", "true", "on", "0"]
  tag: ["!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq", "!!binary", "!!set", "!!omap", "!!pairs",
    "!!timestamp"]
names:
  scopes:
    document: document
  occurrences:
    - define:
        - value > own_properties:before(separation) > properties > anchor > anchor_name
        - flow_node > flow_properties > anchor > anchor_name
      kind: anchor
      owner: [value, flow_node]
      value: [content, flow_content]
      visible: after-name
      again: shadows
    # A block collection is not inlined, since its lines would need other margins.
    - define: anchor > anchor_name
      kind: anchor
      owner: anchor
      visible: after-name
      again: shadows
    - use: alias > anchor_name
      kind: anchor
rewrites:
  - {rule: flow_content, from: '"<$double_text>"', to: <$double_text>}
  - {rule: flow_content, from: "'<$single_text>'", to: <$single_text>}
  - {rule: content, from: "<block_style>\n <$text>", to: <$text>}
  - {rule: content, from: "<block_style><chomping>\n <$text>", to: <$text>}
  - {rule: entry, from: "? <$content>\n:<$explicit_value>", to: "<$content>:<$explicit_value>"}
  # A space keeps the margin of the lines below.
  - {rule: root, from: "-<$compact>", to: " <$compact>"}
  - {rule: root, from: "{<$flow_entry>}", to: <$flow_entry>}
  - {rule: root, from: "[<$flow_entry>]", to: "- <$flow_entry>"}
