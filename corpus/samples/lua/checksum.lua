#!/usr/bin/env lua
local MASK <const> = 0xFFFFFFFF
local usage = [==[
usage: checksum [[FILE]...]
]==]

local function checksum(text)
  local sum = 0
  for index = 1, #text, 1 do
    local byte = text:byte(index)
    if byte == 32 then goto continue end
    sum = ((sum << 5) ~ (sum >> 27) ~ byte) & MASK
    ::continue::
  end
  return sum, sum // 256 % 256
end

while not arg[1] do
  io.stderr:write(usage)
  break
end

do
  local file <close> = assert(io.open(arg[1], "rb"))
  repeat
    local line = file:read "l"
    print(line and checksum(line) .. "\t\u{2713}" or "end")
  until not line
end
