name: JavaScript
grammars: [JavaScriptLexer.g4, JavaScriptParser.g4]
start: program
extensions: [js, mjs, cjs, jsx]
minimal:
  expression: "0"
  identifier: a
  IDENTIFIER: a
  UNICODE_IDENTIFIER: é
  TEMPLATE_TEXT: a
  JSX_NAME: a
  JSX_IDENTIFIER: A
  JSX_UNUSUAL_NAME: a-b
  JSX_TEXT: a
repeated: {jsx_element: jsx_tag_name}
predicates:
  rare: unknown
  lineBreak: line-break
  sameLine: no-line-break
  adjacent: adjacent
  # Generated anywhere, but kept out of minimal strings.
  anywhere: {}
  atTop:
    parent: [program]
  mayDeclare:
    inside: [program, block, switch_case, statement 'for']
    not-inside: [statement 'for' ')', statement 'if', statement 'while', statement 'do', statement 'with',
      statement ':']
  inFunction:
    inside: [function_declaration, function_expression, arrow_function, method]
    not-inside: [class_member]
  inLoop:
    inside: [statement 'for', statement 'while', statement 'do']
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inLoopOrSwitch:
    inside: [statement 'for', statement 'while', statement 'do', switch_case]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inAsync:
    inside: [function_declaration 'async' block, function_expression 'async' block, arrow_function 'async' '=>',
      method 'async' block]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inGenerator:
    parent: [expression_list, arguments, array, declarator, property]
    inside: [function_declaration '*' block, function_expression '*' block, method '*' block]
    not-inside: [function_declaration, function_expression, arrow_function, method, class_member]
  inClass:
    inside: [class_member]
    not-inside: [object, object_pattern]
  firstDefault:
    inside: [statement 'switch']
    not-inside: [statement 'switch' switch_case.'default']
  inArguments:
    parent: [arguments, array]
  asValue:
    parent: [arguments, array, declarator, property, parameter, pattern_element]
  inJsx:
    inside: [jsx_element]
words:
  IDENTIFIER: [undefined, console, Object, Array, String, Number, Math, JSON, Promise, Error, Date, Map, Set, Symbol,
    RegExp, Boolean, Function, "NaN", "Infinity", arguments, parseInt, parseFloat, isNaN, isFinite, globalThis,
    TypeError, RangeError, BigInt, WeakMap, WeakSet, Reflect, Proxy, ArrayBuffer, Uint8Array, Float64Array, DataView,
    encodeURIComponent, decodeURIComponent, Intl]
  member_name: [length, prototype, constructor, toString, valueOf, name, call, apply, bind, push, pop, slice, splice,
    concat, join, indexOf, includes, map, filter, reduce, forEach, sort, keys, values, entries, get, set, has, then,
    catch, replace, split, charAt, substring, test, hasOwnProperty, assign, defineProperty, log, __proto__]
