-- Runs the source in ARGV[1], and writes its results or its error as one line of ASCII.
local function show(value, depth)
  local kind = type(value)
  if kind == 'string' then
    return '"' .. value:gsub('[%c\128-\255]', function(c) return '\\' .. c:byte() end) .. '"'
  elseif kind == 'table' and depth < 4 then
    local parts = {}
    for k, v in pairs(value) do parts[#parts + 1] = show(k, depth + 1) .. '=' .. show(v, depth + 1) end
    return '{' .. table.concat(parts, ',') .. '}'
  end
  return (kind == 'number' or kind == 'boolean') and tostring(value) or kind
end
local function showAll(...)
  local parts = {}
  for i = 1, select('#', ...) do parts[i] = show(select(i, ...), 0) end
  return table.concat(parts, ' ')
end
local chunk, problem = loadstring(ARGV[1], '=case')
return chunk and showAll(pcall(chunk)) or showAll(nil, problem)
