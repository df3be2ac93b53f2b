# What the generic language knows of blocks that keywords close. Letter case does not matter.
#
# No list is needed for `endX` and `end X`, which close the nearest X, nor for `#endX`, which closes the nearest `#X`.
# A bare `end` below indented lines closes the line above them, whatever that says.

# Closers that do not spell out what they close.
closers:
  endcase: [casex, casez]
  endef: [define]
  endf: [function, func, fun]
  endfun: [function, func]
  endfunc: [function, fun]
  endfunction: [func, fun]
  endif: [ifdef, ifndef, ifeq, ifneq]
  endm: [macro]
  endsw: [switch]
  endw: [while]
  join: [fork]
  until: [repeat]

# Languages disagree on which words open a block. A text is read in the first style that pairs its keywords best.
#   closers       further closers, and the openers of a bare `end`
#   declarations  openers whose block a `begin` continues, and which a name follows
#   end-names     the word after `end` may name the opener
#   not-after     words after which only `begin` opens a block
#   line-ends     an opener, and what its line must end with
styles:
  # Shell
  - closers: {done: [for, select, until, while], esac: [case], fi: [if], od: [do]}
  # Julia, Lua, MATLAB, fish
  - closers:
      end: [abstract, begin, do, for, foreach, function, if, let, macro, module, primitive, quote, struct, switch, try,
            while]
    not-after: [else]
  # Ruby
  - closers: {end: [begin, case, class, def, do, for, if, module, unless, until, while]}
    not-after: [else]
  # Elixir
  - closers: {end: [do, fn]}
  # Pascal, Ada, VHDL, Verilog, PL/SQL
  - closers: {end: [begin, case, class, entity, package, record, try]}
    declarations: [architecture, body, constructor, declare, destructor, entity, function, package, procedure, program]
    end-names: true
  # Basic, Fortran
  - closers: {end: [function, module, program, subroutine], loop: [do], next: [for], wend: [while]}
    end-names: true
    not-after: [continue, do, else, exit, loop]
    line-ends: {if: [then, '&', _]}

# Openers only at the start of a statement or an expression. Elsewhere they qualify what precedes them.
leading: [for, foreach, if, select, switch, unless, until, while]
# Words that a statement follows at once.
before-body: [begin, do, else, loop, repeat, then, try]
# What ends a block's head, the surest first.
head-ends: [then, do, is, of, '=>']
# Words that start a further branch of any block.
branches: [after, begin, catch, contains, elif, elseif, elsif, ensure, except, exception, finally, otherwise, rescue,
           when]
# Those that do so only under these openers.
branches-under:
  case: [select, switch]
  else: [case, do, if, ifdef, ifeq, ifndef, ifneq, unless]
# What ends the label of a branch, and under which openers.
labels-under:
  ')': [case]
  ':': [case, casex, casez]
  '->': [do, fn]
# What starts a comment at the start of a line, and what also does so later in it.
comments: ['#', '--', '!', '%', "'", '"']
trailing-comments: ['#', '--']
