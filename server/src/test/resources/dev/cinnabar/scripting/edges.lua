-- Calls the library function that ARGV names with every short list of edge values, and returns a line for each call.
local target = ARGV[2] and _G[ARGV[1]][ARGV[2]] or _G[ARGV[1]]
local edges = {
  'nil', 'false', '0', '1', '-1', '2', '2.5', '-300.75', '300', '2^31', '2^53', '1e300', '1/0', '0/0', '""', '"10"',
  '"a\\0B\\200"', '"(%w)(.?)"', '"%5.1f%s"', '">hc2"', '"[1,{\\"a\\":null}]"', '{}', '{3, 1, 2}', '{"a", nil, k = 1.5}', 'type',
}
-- These would take gigabytes or billions of steps.
local huge = {['2^31'] = true, ['2^53'] = true}
local skipsHuge = target == table.insert or target == string.rep

local function show(value, depth)
  local kind = type(value)
  if kind == 'table' and depth < 3 then
    local parts = {}
    for k, v in pairs(value) do parts[#parts + 1] = show(k, depth + 1) .. '=' .. show(v, depth + 1) end
    return '{' .. table.concat(parts, ',') .. '}'
  elseif kind == 'string' then
    return string.format('%q', (value:gsub(': 0x%x+', '')))
  end
  return value ~= value and 'NaN' or (kind == 'number' or kind == 'boolean') and tostring(value) or kind
end

local lines = {}
local function record(list, first, ...)
  local parts = {list, '->'}
  for i = 1, select('#', ...) do parts[i + 2] = show(select(i, ...), 0) end
  lines[#lines + 1] = table.concat(parts, ' ') .. (type(first) == 'table' and ' leaving ' .. show(first, 0) or '')
end
local function try(list)
  local function call(...) record(list, (...), pcall(target, ...)) end
  call(loadstring('return ' .. list)())
end

-- Redis's pcall reads below its stack when it has no argument.
if target ~= pcall then try('') end
for i, a in ipairs(edges) do
  try(a)
  for j, b in ipairs(edges) do
    if not (skipsHuge and huge[b]) then
      try(a .. ', ' .. b)
      for k = 1 + (i + j) % 3, #edges, 3 do try(a .. ', ' .. b .. ', ' .. edges[k]) end
    end
  end
end
return lines
