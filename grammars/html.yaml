name: HTML
grammars: [Html.g4]
start: document
extensions: [html, htm]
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
predicates:
  rare: unknown
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
words:
  name: [a, span, b, i, strong, em, button, label, select, code, small, title, svg, canvas, video, audio, iframe,
    noscript, template, object, u, s, sub, sup, abbr, cite, q, mark, time, kbd, font, math, ruby, picture, slot]
  BLOCK_NAME: [div, h1, h2, h3, form, section, header, footer, nav, main, article, aside, pre, blockquote, figure, dl,
    fieldset, details, summary, dialog, address, h4, h5, h6]
  VOID_NAME: [br, img, input, meta, link, source, area, base, col, embed, track, wbr]
names:
  marks: "\"'#"
  occurrences:
    # Scripts and styles may use an id too, so its element does not go with it.
    - define: attribute > attribute_value:past(/(?i)id/)
      owner: attribute
    - define: "_:has(/(?i)a|map/:nth(2)) > attribute > attribute_value:past(/(?i)name/)"
      owner: attribute
    - use: ["attribute > attribute_value:past(/(?i)(xlink:)?href|usemap/):is(/.?#.+/)",
        "attribute > attribute_value:not(/.*\\s.*/):past(/(?i)for|form|list|headers|popovertarget|commandfor/)",
        "attribute > attribute_value:not(/.*\\s.*/):past(/(?i)aria-(labelledby|describedby|controls|owns|details)/)"]
