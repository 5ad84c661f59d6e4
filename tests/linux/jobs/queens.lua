-- Solves eight queens with coroutines, churns the collector, and keeps the answers in a file.
local function place(rows, row)
  if row > 8 then return coroutine.yield(table.concat(rows)) end
  for column = 1, 8 do
    local free = true
    for above = 1, row - 1 do
      local gap = math.abs(rows[above] - column)
      free = free and gap ~= 0 and gap ~= row - above
    end
    if free then rows[row] = column; place(rows, row + 1) end
  end
end

local name = os.tmpname()
local file = assert(io.open(name, "w"))
for answer in coroutine.wrap(function() place({}, 1) end) do file:write(answer, "\n") end
file:close()
local answers = {}
for line in io.lines(name) do answers[#answers + 1] = line end
print(#answers, answers[1], answers[#answers], io.popen("wc -l < " .. name):read("n"))
print(os.remove(name), os.execute("exit 3"))

local kept = {}
for i = 1, 20000 do kept[i % 100 + 1] = string.rep("x", i % 3000) end
print(#table.concat(kept), string.format("%.12f", math.exp(1) ^ math.pi))
local function endless() return 1 + endless() end
print((pcall(endless)))
