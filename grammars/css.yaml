name: CSS
grammars: [Css.g4]
start: stylesheet
extensions: [css]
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
