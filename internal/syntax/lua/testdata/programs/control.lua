each [==[
local a, b = 1, 2 a, b = b, a return a, b
local t, i = {}, 1 i, t[i] = i + 1, "x" return i, t[1], t[2]
local a, b, c = (function() return 1, 2 end)() local d, e = 1 local f = 1, 2 return a, b, c, d, e, f
local x = 1 local x = x + 1 do local x = 5 end return x
local fs = {} for i = 1, 3 do fs[i] = function() i = i + 1 return i end end return fs[1](), fs[1](), fs[2]()
local fs, i = {}, 0 while i < 2 do i = i + 1 local j = i fs[i] = function() return j end end return fs[1](), fs[2]()
local fs, i = {}, 1 ::top:: local j = i fs[i] = function() return j end i = i + 1 if i < 3 then goto top end return fs[1](), fs[2]()
local function counter() local n = 0 return function() n = n + 1 return n end, function() return n end end local up, get = counter() up() up() return get()
local a = 1 local function f() return function() a = a + 1 return a end end return f()(), a
local function f(a, ...) local b, c = ... return a, b, c, select("#", ...), (...), ... end return f(1, 2, nil, 4)
local function f(a, b, ...) return a, b, ... end return f(1)
local function f(a) local b return a, b end return f(1, 2, 3)
local function f(n, ...) if n == 0 then return ... end return f(n - 1, n, ...) end return f(4)
local function loop(n) if n == 0 then return "done" end return loop(n - 1) end return loop(300000)
local function depth(n) if n == 0 then return 0 end return 1 + depth(n - 1) end return depth(10000)
local t = { n = 1 } function t:add(k) self.n = self.n + k return self end t.u = {} function t.u.f() return 7 end return t:add(2):add(3).n, t.u.f()
nil or false, false or nil, 1 and 2, nil and 1, false or "x", not nil, not 0, 1 or error("x"), 1 < 2 == true, not 1 == 2, -2 ^ 2, 1 .. 2 == "12", 1 | 2 ~ 3 & 4 << 1
local i = 0 repeat local done = i > 1 i = i + 1 until done return i
local r = "" for i = 1, 3 do for j = 1, 3 do if j == 2 then goto continue end if i == 2 then break end if i == 3 and j == 3 then goto out end local s = i .. j r = r .. s .. " " ::continue:: end end ::out:: return r
local i = 0 repeat i = i + 1 if i < 3 then goto again end do return i end ::again:: until false
if false then return 1 elseif nil then return 2 elseif 0 then return 3 else return 4 end
local _ENV = { x = 5 } y = x return y
local function f(_ENV) return a end return f({ a = 1 })
local x <const> = 5 local t <const> = {} t.a = x return t.a
log = {} function closer(name) return setmetatable({}, { __close = function(_, e) log[#log + 1] = name .. ":" .. tostring(e) end }) end
log = {} do local a <close> = closer("a") local b <close> = closer("b") local c <close> = nil log[1] = "body" end return table.concat(log, " ")
log = {} local function f() local a <close> = closer("a") return (function() return #log, 2 end)() end return f(), log[1]
log = {} pcall(function() local a <close> = closer("a") error("x", 0) end) return log[1]
log = {} for i = 1, 2 do local a <close> = closer(i) if i == 1 then goto next end break ::next:: end return table.concat(log, " ")
log = {} local n = 0 do ::top:: local a <close> = closer(n) n = n + 1 if n < 3 then goto top end end return table.concat(log, " ")
log = {} for _ in next, { 1, 2 }, nil, closer("for") do break end return log[1]
log = {} local _, e = pcall(function() local a <close> = closer("a") local b <close> = setmetatable({}, { __close = function() error("second", 0) end }) error("first", 0) end) return e, log[1]
log = {} xpcall(function() local a <close> = closer("a") error("x", 0) end, function(e) return e .. "!" end) return log[1]
local x <close> = 1
pcall(error), select("#", pcall(error))
pcall(error, "plain")
select(2, pcall(error, { code = 1 })).code, pcall(error, 5)
error("here")
error("nowhere", 0)
error("", 0)
assert(false)
assert(nil, "message")
assert(false, 5)
assert(1, 2, 3)
assert()
pcall(pcall, error, "x")
pcall(5)
pcall()
xpcall(function(a) error(a, 0) end, function(e) return "handled " .. e end, "x")
xpcall(function() return pcall(error, "inner") end, function() return "outer" end)
xpcall(print)
missing.x = 1
missing()
local t = {} t.a.b.c = 1
local t = {} t.a()
local t = {} t:m()
local t = {} return t[1].x
local t, k = {}, "a" return t[k].x
local s = "a" s.x = 1
local u local function f() return u.x end return f()
local a = {} return a .. "x"
local a return "x" .. a .. "y"
local a = true return -a
local a return #a
local a = {} return a < 1
nil < nil
1 > {}
(nil)()
("x")()
{} & 1
load("return 1 + 1")(), load("return ...")(3), load("return x", "n", "t", { x = 4 })()
load("return x", "n", "t", nil)()
local parts, i = { "return ", "1", "0" }, 0 return load(function() i = i + 1 return parts[i] end)()
load("return 1", "n", "b")
load("x =")
load("error('a')", "name")()
load("error('a')", "@file.lua")()
load("error('a') -- a line that is too long to be shown whole")()
load()
type(nil), type(print), type(io.stdout), _VERSION, _G._G == _G, package.loaded.string == string, require("table") == table
type()
package.preload.m = function(...) return { ... } end return require("m")[1], require("m") == package.loaded.m
package.preload.none = function() end return require("none")
]==]
try("local function check(x)\n  error('bad', 2)\nend\n\ncheck(1)")
try("local t = {}\nlocal x = 1\nreturn t.a.b")
