--[[ A queue with a limit,
     as a class. ]]
local Queue = {}
Queue.__index = Queue

function Queue.new(limit, ...)
  local self = setmetatable({ items = { ... }, ["limit"] = limit or 0x10; first = 1 }, Queue)
  return self
end

function Queue:push(value)
  if #self.items >= self.limit then
    return nil, "full"
  elseif value == nil then
    error 'no value'
  else
    self.items[#self.items + 1] = value
  end
  return true
end

function Queue:each()
  local index = self.first - 1
  return function()
    index = index + 1 -- one past the last gives nil
    return self.items[index]
  end
end

local queue = Queue.new(4, "a", "b")
queue:push { 1.5e3, -2 ^ 2 }
for item in queue:each() do
  print(("item: %s\n"):format(item))
end

return Queue
