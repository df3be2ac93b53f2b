name: Shell
grammars: [Shell.pest]
start: script
extensions: [sh, bash, ksh, bats]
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
