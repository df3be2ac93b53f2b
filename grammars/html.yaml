name: HTML
grammars: [Html.g4]
start: document
extensions: [html, htm]
predicates: {rare: unknown}
islands: {SCRIPT_TEXT: javascript.yaml, STYLE_TEXT: css.yaml}
repeated:
  element: name
  block: BLOCK_NAME
  list: LIST_NAME
  cell: CELL_NAME
  row_group: row_group_name
  option: OPTION_NAME
minimal:
  TEXT: a
  ATTRIBUTE_NAME: a
  INLINE_NAME: b
  BLOCK_NAME: div
  SCRIPT_TEXT: '0'
  STYLE_TEXT: 'a{}'
