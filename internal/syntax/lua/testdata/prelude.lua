-- Runs before each program, in bpc and in lua5.4.
local function show(v)
  if type(v) == "string" then return (("%q"):format(v):gsub("[\n\128-\255]", function(c) return c == "\n" and "n" or "\\" .. c:byte() end)) end
  if v ~= v then return "nan" end -- its sign depends on the processor
  if type(v) == "table" or type(v) == "function" or type(v) == "userdata" then return type(v) end
  return tostring(v)
end

-- try prints a piece of code, and the values or the error that it gives.
function try(code)
  local fn, problem = load("return " .. code, "=x")
  if not fn then fn, problem = load(code, "=x") end
  local results = fn and table.pack(pcall(fn)) or { "syntax", problem, n = 2 }
  for i = 1, results.n do results[i] = show(results[i]) end
  print(code:gsub("\n", " ") .. "  -->  " .. table.concat(results, " ", results[1] == "true" and 2 or 1))
end

-- each tries every line of a text.
function each(text)
  for line in text:gmatch("[^\n]+") do try(line) end
end
