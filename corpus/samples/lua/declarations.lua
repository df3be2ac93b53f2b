# Lua skips this line, though it's no comment.
-- The declarations of Lua 5.5.
global <const> print, ipairs, math
global total, calls = 0, 0

local <const> floor, limit = math.floor, 100

global function add(scale, ...amounts)
  calls = calls + 1
  for index = 1, amounts.n do
    if amounts[index] > limit then goto skip end
    total = total + floor(amounts[index] * scale)
    ::skip::
  end
  return total, ...
end

do
  global <const> *
  local global = {count = function(...all) return #all end}
  print(global.count(add(2, 3, 4)), tostring(calls))
end
