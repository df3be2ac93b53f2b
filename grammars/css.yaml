name: CSS
grammars: [Css.g4]
start: stylesheet
extensions: [css]
includes:
  - {statement: '@import\s*(url\()?["''](?<name>[^"'']+)["'']\)?\s*;', files: [<$name>]}
minimal:
  IDENTIFIER: a
  NUMBER: '0'
  term: '0'
  value: '0'
  declaration: 'a:0'
  simple_selector: a
  selector: a
predicates:
  rare: unknown
  adjacent: adjacent
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  nested:
    inside: [block]
  relative:
    inside: [block]
    not-inside: [pseudo_selector]
  inFunction:
    inside: [function]
words:
  FUNCTION: [var(, calc(, rgb(, rgba(, hsl(, hsla(, linear-gradient(, radial-gradient(, conic-gradient(, translate(,
    translateX(, translateY(, translate3d(, scale(, rotate(, skew(, matrix(, min(, max(, clamp(, repeat(, minmax(,
    cubic-bezier(, steps(, attr(, env(, counter(, format(, blur(, drop-shadow(, hwb(, lab(, lch(, oklab(, oklch(,
    color(, color-mix(, image-set(, nth-child(, nth-of-type(]
  SELECTOR_FUNCTION: [not(, is(, where(, has(]
  property: [color, display, width, height, margin, padding, background, background-color, border, font-size,
    position, top, left, right, bottom, font-weight, font-family, font, line-height, text-align, content, opacity,
    overflow, z-index, transform, transition, animation, border-radius, box-shadow, flex, align-items,
    justify-content, gap, grid-template-columns, max-width, cursor, float, outline, background-image, filter]
names:
  # A custom property keeps its dashes when it is renamed.
  marks: "-\"'"
  occurrences:
    - define: declaration > CUSTOM_PROPERTY
      namespace: property
      owner: declaration
    - define: keyframes_rule > (identifier | string)
      namespace: keyframes
      owner: keyframes_rule
    - use: identifier > CUSTOM_PROPERTY
      namespace: [property, keyframes]
    # A custom property may hold the name of an animation.
    - use: "declaration:has(property:is(/(?i)(-[a-z]+-)?animation(-name)?/) | CUSTOM_PROPERTY) > value? > term >
        (identifier | string)"
      namespace: keyframes
rewrites:
  # The minimal term is a number, which cannot stand for a color.
  - {rule: term, from: <COLOR>, to: red}
  - rule: term
    at: "term:has(function > /(?i)(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color(-mix)?|var)\\(/)"
    from: <function>
    to: red
