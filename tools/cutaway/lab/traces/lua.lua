-- Recorded as lua.rep: tables, strings and closures, with the collector at work.
local function tree(depth)
  if depth == 0 then return {} end
  return {left = tree(depth - 1), right = tree(depth - 1)}
end
local function count(node)
  return 1 + (node.left and count(node.left) + count(node.right) or 0)
end

local kept, nodes = tree(8), 0
for _ = 1, 6 do nodes = nodes + count(tree(7)) end
print(count(kept), nodes)

local seen, words = {}, {}
for i = 1, 1500 do
  local word = string.rep(string.char(97 + i % 26), 1 + i * 7 % 61) .. i % 40
  if not seen[word] then words[#words + 1] = word end
  seen[word] = function() return i end
end
table.sort(words)
print(#words, words[100], seen[words[100]](), #table.concat(words, " "))
