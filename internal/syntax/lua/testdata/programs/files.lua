each [==[
io.open("poem.txt"):read("a")
io.open("poem.txt", "rb"):read("n", "n", "l", "L", 3, 0, "*l", "l", "a", 0)
local f = io.open("poem.txt") return f:seek("set", 3), f:read(2), f:seek(), f:seek("end"), f:read("a"), f:read(1), f:close(), io.type(f), tostring(f)
local r = {} for line in io.lines("poem.txt") do r[#r + 1] = line end return table.concat(r, "|")
local r = {} for line in io.open("poem.txt"):lines("L") do r[#r + 1] = line end return table.concat(r, "|")
local kept do local f <close> = io.open("poem.txt") kept = f end return io.type(kept), io.type(io.stdout), io.type(1)
local f = io.open("poem.txt") f:close() return f:read()
io.open("poem.txt"):write("x")
io.open("missing.txt")
io.lines("missing.txt")
io.open("poem.txt", "x")
io.write("a", 1, "\n") == io.stdout
require("lib.names").first, require("lib.names") == require("lib.names"), require("lib").loads
dofile("lib/names.lua").first, loadfile("lib/init.lua", "t", { count = 7 })().loads
package.path = "./lib/?.lua;" .. package.path return require("names").first
(pcall(require, "missing")), (loadfile("missing.lua")), (pcall(dofile, "missing.lua"))
]==]
