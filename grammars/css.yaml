name: CSS
grammars: [Css.g4]
start: stylesheet
extensions: [css]
predicates: {rare: unknown, adjacent: adjacent}
minimal:
  IDENTIFIER: a
  NUMBER: '0'
  term: '0'
  value: '0'
  declaration: 'a:0'
  simple_selector: a
  selector: a
