# TypeScript with JSX, where `<T>x` starts an element and is no cast.
name: TSX
grammars: [typescript.yaml]
extensions: [tsx]
rules:
  # The type arguments of a tag are one token, since the lexer cannot tell which `>` returns to the tag.
  VALUE_TAG_START: |
    {typeExpected}? ANGLES -> type(JSX_TYPE_ARGUMENTS)
    | '<' -> type(TAG_START), pushMode(TAG)
  fragment ANGLES: |
    '<' (~[<>] | '=>' | ANGLES)* '>'
  jsx_element: |
    TAG_START jsx_tag_name ({rare}? JSX_TYPE_ARGUMENTS)? jsx_attribute*
    (TAG_SLASH | TAG_END jsx_child* CLOSING_TAG_START jsx_tag_name) ELEMENT_END
    | TAG_START TAG_END jsx_child* CLOSING_TAG_START ELEMENT_END
predicates:
  # An element takes no member access or call without parentheses.
  jsx:
    parent: [expression_list, arguments, array, declarator, property, jsx_child, jsx_value]
  angleCast: never
  # An arrow function needs `<T,>` or a constraint here.
  angleTypes: unknown
