each [==[
x = = 1
x = 1 +
x
x.y
f() = 1
local 1
local x <fixed> = 1
local x <const> = 1 x = 2
local x <const> = 1 local function f() x = 2 end
local x <close>, y <close> = 1, 2
if x then
if x y
for i do end
for i = 1 do end
while true do end end
function f( end
function f(..., a) end
function f() return ... end
function a:b.c() end
return 1 x = 2
return;;
break
x = function() break end
goto nowhere
goto a local x ::a:: x = 1
goto a local x ::a:: ; ::b::
do ::a:: end goto a
::a:: ::a::
::a:: do ::a:: end
do ::a:: end ::a::
repeat goto a local x ::a:: until x
::a:: x = function() goto a end
x = { 1 2 }
x = { a = }
x = { end = 1 }
x = (1
x = a[1
x = a:b
x = "abc
x = [[abc
x = 1 --[[ abc
x = 1 --[==x not long
x = "\q"
(load([[x = "\256"]]))
x = 1e
x = 0x
x = 1..2
x = 3a
x = @
x = 1 != 2
;;; return
]==]
try("if x then\n\nx = { 1,\n2 )")
try("x = 'a\nb'")
local function limit(code) print((load(code)) ~= nil) end
limit(("local a "):rep(200))
limit(("local a "):rep(201))
limit(("local a "):rep(196) .. "for i = 1, 2 do end")
limit(("local a "):rep(197) .. "for i = 1, 2 do end")
limit("return " .. ("("):rep(180) .. "1" .. (")"):rep(180))
limit("return " .. ("("):rep(200) .. "1" .. (")"):rep(200))
limit("return " .. ("{"):rep(200) .. ("}"):rep(200))
limit("return 1" .. (" .. 1"):rep(200))
limit("return 1" .. (" + 1"):rep(5000))
limit("f(1" .. (", 1"):rep(240) .. ")")
limit("f(1" .. (", 1"):rep(260) .. ")")
