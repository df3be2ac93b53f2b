name: Shell
grammars: [Shell.pest]
start: script
extensions: [sh, bash, ksh, bats]
includes:
  - {statement: '(?m)^[ \t]*(source|\.) +(?<name>[\w./-]+)[ \t]*$', files: [<$name>]}
minimal:
  command_name: ":"
  function_name: f
  variable_name: a
  file_name: a
  text: a
  quoted_text: a
  here_text: a
  operand_text: a
  close_substitution: ")"
  close_arithmetic: "))"
predicates:
  rare: unknown
# There is one scope, since a function sees the local variables of its callers. No use has a `kind`, which keeps
# generated text away from the input's own functions and from the paths in its variables.
names:
  occurrences:
    - define: statement > and_or > pipeline:first:last > command:first:last > function_definition > function_name
      namespace: function
      kind: function
      owner: statement
      value: and_or > pipeline > command > function_definition > compound_command
    - {define: function_name, namespace: function, kind: function}
    - {use: command_name, namespace: function}
    - define: statement > and_or > pipeline:first:last > command:first:last > simple_command > assignment:first:last
        > variable_name
      kind: variable
      owner: statement
    - define: declaration:not(_:has('export')) > declared > (assignment | declared_name) > variable_name
      kind: variable
      owner: declared
    - define:
        - (assignment | declared_name | for_clause | coprocess) > variable_name
        - expression > arithmetic_variable:before('=') > variable_name
        - call:has(command_name:is(/read|mapfile|readarray/)) > argument:not(_:after(/-[a-z]*[Ccdinptu]/)) > word
          > text:first:last:is(/[A-Za-z_]\w*/)
        - call:has(command_name:is('getopts')) > argument:nth(3) > word > text:first:last
        - call:has(command_name:is('printf')) > argument:after('-v') > word > text:first:last:is(/\w+/)
      kind: variable
    - use: variable_name
    - use: call:has(command_name:is('unset')) > argument > word > text:first:last:is(/\w+/)
      namespace: [value, function]
    - use: call:has(command_name:is('trap')) > argument:nth(2) > word > text:first:last:is(/\w+/)
      namespace: function
rewrites:
  - {rule: expansion, from: "${<$variable_name>}", to: $<$variable_name>}
  - {rule: expansion, from: "${<$special_parameter>}", to: $<$special_parameter>}
  - {rule: word, from: '"<$quoted_text>"', to: <$quoted_text>, at: '/"\w+"/'}
  - {rule: assignment, from: <$variable_name>+=<$word>, to: <$variable_name>=<$word>}
  - {rule: assignment, from: <$variable_name>=(<$word>), to: <$variable_name>=<$word>}
  - rule: function_definition
    from: function <$function_name>() <$compound_command>
    to: <$function_name>() <$compound_command>
  - rule: compound_command
    from:
      - if <$block1> then <$block2> fi
      - if <$block1> then <block> else <$block2> fi
      - while <$block1> do <$block2> done
      - until <$block1> do <$block2> done
    to: "{ <$block1> <$block2> }"
  - rule: if_clause
    from: if <block> then <block> elif <$block1> then <$block2> fi
    to: if <$block1> then <$block2> fi
  - rule: if_clause
    from: if <block> then <block> elif <$block1> then <$block2> <$else_clause> fi
    to: if <$block1> then <$block2> <$else_clause> fi
  - rule: compound_command
    from: for <$variable_name> in <$word> <for_separator> do <$block> done
    to: "{ <$variable_name>=<$word>; <$block> }"
punctuation:
  angles: []
