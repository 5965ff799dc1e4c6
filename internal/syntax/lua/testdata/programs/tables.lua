each [==[
#{ 1, nil, 3 }, #{ nil, 2 }, #{ 1, 2, nil }, #{ 1, nil, 3, nil }, #{ nil, nil }, #{ 1, nil, nil, 4 }, #{ n = 1 }, #{ [1] = 1, [2] = 2 }, #{ [2] = 2 }, #{ 1, [2] = 2, [3] = 3 }
local t = { [1] = "key", "item", [2] = "two" } return t[1], t[2], #t
local t = {} t[3] = 3 t[2] = 2 t[1] = 1 return #t, table.concat(t)
local t = { [1.0] = "a", [2 ^ 53] = "b", [1.5] = "c", [true] = "d" } return t[1], t[1 << 53], t[1.5], t[true], t[false], t[nil], t[0 / 0], math.type((next({ [2.0] = 1 })))
local t = {} t[nil] = 1
local t = {} t[0 / 0] = 1
{ [nil] = 1 }
local function f() return 1, 2, 3 end return #{ f() }, #{ f(), f() }, #{ (f()) }, #{ f(), nil }, #{ f(), x = 1 }
local t = {} for i = 1, 100 do t["k" .. i] = i end local n = 0 for k, v in pairs(t) do t[k] = nil n = n + v end return n, next(t)
local t = {} for i = 1, 1000 do t["k" .. i] = i t["k" .. i - 5] = nil end local n = 0 for _, v in pairs(t) do n = n + v end return n, t.k1000, t.k995
local t = { 1, 2, 3, a = 1 } local n = 0 for k in pairs(t) do t[k] = nil n = n + 1 end return n, #t
next({}), next({ 5 }), next({ 5 }, 1)
next({}, "x")
local n = 0 for _ in ipairs({ 1, 2, nil, 4 }) do n = n + 1 end return n
for _ in pairs(nil) do end
for _ in ipairs(nil) do end
ipairs()
for _ in {} do end
for _ in nil do end
local t = { 1, 2 } table.insert(t, 3) table.insert(t, 1, 0) table.insert(t, 5, 4) table.insert(t, 3, "x") return table.concat(t, ",")
table.insert({}, 3, 1)
table.insert({}, 0, 1)
table.insert({})
table.insert({}, 1, 2, 3)
table.insert(nil, 1)
local t = { 1, 2, 3, 4 } return table.remove(t), table.remove(t, 1), table.remove(t, 3), #t, t[1], t[2], table.remove({}), table.remove({}, 0)
(pcall(table.remove, { 1 }, 5))
table.concat({ 1, 2.5, "x" }, ", "), table.concat({}, "x"), table.concat({ 1, 2, 3 }, "", 2), table.concat({ 1, 2, 3 }, "-", 3, 2)
table.concat({ 1, {} })
table.concat({ 1 }, "", 1, 2)
table.unpack({ 1, 2, 3 }, 2)
table.unpack({ 1, 2 }, 0, 3)
table.unpack({}, 1, 1e7)
table.unpack({}, math.mininteger, math.maxinteger)
table.unpack({}, math.maxinteger, math.maxinteger)
table.pack().n, table.pack(nil, nil).n, #table.pack(1, nil, 3)
table.concat(table.move({ 1, 2, 3 }, 1, 3, 2)), table.concat(table.move({ 1, 2, 3 }, 2, 3, 1)), table.concat(table.move({ 1, 2 }, 1, 2, 2, { 9 }))
table.move({}, 1, math.maxinteger, 2)
local t = { 5, 2, 8, 1, 9, 3 } table.sort(t) local u = { "b", "a", "C" } table.sort(u, function(a, b) return a > b end) return table.concat(t), table.concat(u)
local t = {} for i = 1, 90 do t[i] = i end table.sort(t, function(a, b) return a * 7 % 5 < b * 7 % 5 end) return table.concat(t, " ")
table.sort({ 1, "a" })
table.sort({ {}, {} })
table.sort({ 1, 2, 3, 4, 5 }, function() return true end)
table.sort({ 1, 2 }, 3)
select("#"), select("#", nil, nil), select(-1, 1, 2, 3), select(2, "a", "b", "c")
select(5, 1)
select(0)
select(-2, 1)
rawlen({ 1, 2 }), rawlen("abc"), rawequal("a", "a"), rawequal({}, {}), rawequal(1, 1.0), rawget({ 5 }, 1), rawset({}, 1, 2)[1]
rawlen(5)
local base = { x = 1 } local t = setmetatable({}, { __index = setmetatable({}, { __index = base }) }) return t.x, t.y, rawget(t, "x")
local log = {} local t = setmetatable({ a = 1 }, { __newindex = function(_, k, v) log[#log + 1] = k .. v end }) t.a = 2 t.b = 3 return t.a, t.b, log[1], #log
local store = {} local t = setmetatable({}, { __newindex = store }) t.a = 1 return t.a, store.a
local t = {} setmetatable(t, { __index = t }) return t.x
local t = {} setmetatable(t, { __newindex = t }) t.x = 1
local m = {} for _, n in ipairs({ "add", "sub", "mul", "div", "mod", "pow", "idiv", "band", "bor", "bxor", "shl", "shr", "concat", "unm", "bnot", "len" }) do m["__" .. n] = function(a, b) return n .. type(a):sub(1, 1) .. type(b):sub(1, 1) end end local t = setmetatable({}, m) return t + 1, 1 - t, t * t, "2" / t, t % 1, t ^ 1, t // 1, t & 1, 1.5 | t, t ~ 1, t << 1, t >> 1, "a" .. "b" .. t, t .. 1 .. 2, -t, ~t, #t
local m = { __eq = function() return 1 end, __lt = function(a, b) return a == 1 end } local a, b = setmetatable({}, m), setmetatable({}, m) return a == b, a ~= b, a == {}, a == 1, 1 < a, a < 1, a > 1, a <= b
local t = setmetatable({}, { __call = function(self, a, b) return a, b end }) return t(1, 2), setmetatable({}, { __call = t })(3), pcall(t, 4)
local t = setmetatable({}, { __len = function() return 3 end, __index = function(_, i) if i <= 3 then return i * 2 end end }) local n = 0 for _, v in ipairs(t) do n = n + v end return n, table.concat(t, ","), table.unpack(t)
for k, v in pairs(setmetatable({}, { __pairs = function() return next, { a = 1 } end })) do return k, v end
getmetatable(setmetatable({}, { __metatable = "locked" })), getmetatable({}), getmetatable("").__index == string, getmetatable(1)
setmetatable(setmetatable({}, { __metatable = 1 }), {})
setmetatable({}, 1)
setmetatable({})
tostring(setmetatable({}, { __tostring = function() return {} end }))
tostring(setmetatable({}, { __name = "Thing" })):match("^Thing: 0x%x+$") ~= nil, tostring(print):match("^function: ") ~= nil, tostring(nil), tostring(true)
setmetatable({}, { __name = "Thing" }) + 1
string.shout = function(s) return s .. "!" end return ("a"):shout(), ("a").x, ("a")[1]
]==]
