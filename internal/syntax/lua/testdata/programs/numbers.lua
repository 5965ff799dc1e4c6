each [==[
1 // 0
1 % 0
1.0 // 0, -1 // 0.0, 0 / 0, 1 % 0.0
math.mininteger // -1, math.mininteger % -1, -math.mininteger, math.maxinteger + 1, math.maxinteger * 2
7 // 2, -7 // 2, 7 // -2, 7 % -2, -7 % 2, 7.5 // 2, -7.5 % 2, 7.5 % -2, -0.0, 0.0 * -1
5 % math.huge, -5 % math.huge, 5 % -math.huge, math.huge % 2
2 ^ 2, 2 ^ -1, 2 ^ 0.5, -2 ^ 2, 2 ^ 3 ^ 2, 0 ^ 0, (-8) ^ (1 / 3), (-2) ^ 3
("%.17g %.17g %.17g %.17g %.17g"):format(10 ^ -5, 1.1 ^ 10, 10 ^ 25, 10 ^ 308, 0.9 ^ -77)
1e15, 1e14, 123456789012345.0, 1e100, 1e-5, 0.0001, 0.1 + 0.2, 1 / 3, 2 ^ 53, 2 ^ 63, -2 ^ 63, 1e308 * 10, 5e-324
9223372036854775807, 9223372036854775808, -9223372036854775808, 0xffffffffffffffff, 0x1ffffffffffffffff
0x.8, 0x1p4, 0xA.8p1, 0X1P-1, 1e+2, .5, 5., 3e0, 0x10, 1E400
math.maxinteger < 2 ^ 63, math.maxinteger + 0.0 == 2 ^ 63, math.maxinteger == 2 ^ 63, math.mininteger == -2 ^ 63
(1 << 53) + 1 > 2 ^ 53, (1 << 53) + 1 == 2 ^ 53, 2 ^ 53 < (1 << 53) + 1, 1 == 1.0, 0.0 == -0.0, 1 < 0 / 0, 1 >= 0 / 0
1 << 63, 1 << 64, 1 << -1, -1 >> 1, -1 >> 64, 2 >> -1, 1 << math.mininteger, ~0, 5 ~ 3, 5 & 3.0, 5 | 2
1.5 | 1
local x = 1.5 return 1 | x
2 ^ 63 | 0
"3" | 4
"a" | 1
"10" + 1, "10" / 2, "0x10" + 0, "1e1" + 0, " 5 " * 2, -"2", "2" ^ 2, "7" // 2, "7" % "4", 10 .. 20, 1.0 .. ""
"a" + 1
1 + "a"
{} + "1"
"1" + {}
-"a"
"1" == 1, "1" < "2", "a" < "B", "" < "a", "a\0b" < "a\0c", "a" <= "a"
1 < "2"
tonumber("0x"), tonumber("1e"), tonumber(""), tonumber(" "), tonumber("1 2"), tonumber("inf"), tonumber("nan"), tonumber("1_0"), tonumber("."), tonumber("- 1")
tonumber("+1"), tonumber("-0x10"), tonumber("\t1.5\n"), tonumber("1\0"), tonumber("0x1p"), tonumber("0x.p1"), tonumber("1e1000"), tonumber("-9223372036854775808"), tonumber("0b1")
tonumber("10", 2), tonumber("zz", 36), tonumber("ZZ", 36), tonumber("8", 8), tonumber(" -ff ", 16), tonumber("", 10), tonumber("1.5", 10), tonumber(nil), tonumber({})
tonumber()
tonumber(10, 10)
tonumber("1", 1)
math.floor(-3.5), math.ceil(-3.5), math.floor(1e100), math.floor(5), math.ceil("2.5"), math.floor(-0.0), math.abs(math.mininteger), math.abs(-0.0), math.abs("-3")
math.floor("x")
math.fmod(7, -2), math.fmod(-7, 2), math.fmod(7.5, 2), math.fmod(1, 0.0), math.fmod(math.mininteger, -1)
math.fmod(1, 0)
math.modf(3.7)
math.modf(-3.7)
math.modf(5)
math.modf(-1 / 0)
math.max(1, 2.5, 2), math.min(1, 1.0), math.max(1.0, 1), math.min(3)
math.max()
math.max(1, "2")
math.max("a")
math.tointeger(3.0), math.tointeger(3.5), math.tointeger("8"), math.tointeger({}), math.tointeger(2 ^ 63)
math.type(1), math.type(1.0), math.type("1"), math.ult(1, -1), math.pi, math.huge, -math.huge
math.sqrt(2), math.exp(1), math.sin(1), math.cos(1), math.tan(1), math.asin(1), math.acos(0), math.atan(1), math.atan(1, -1), math.deg(math.pi), math.rad(180)
math.log(8, 2), math.log(1000, 10) == 3, math.log(0.001, 10) == -3, math.log(81, 3), math.log(0), math.log(2)
math.pow(2, 10), math.ldexp(1, 4), math.log10(100), math.cosh(0), math.frexp(8)
math.randomseed(42) return math.random(100), math.random(-5, 5), math.random(), math.random(0), math.random(math.mininteger, math.maxinteger), math.random(7, 7)
math.randomseed(1, 2) return math.random(1000), math.random(1000)
math.random(2, 1)
math.random(-1)
math.random(1, 2, 3)
local r = {} for i = 1, 3 do r[#r + 1] = i end for i = 3, 1, -1 do r[#r + 1] = i end for i = 1, 0 do r[#r + 1] = i end return table.concat(r, " ")
local r = {} for i = 1, 2, 0.5 do r[#r + 1] = i end for i = 1.0, 2 do r[#r + 1] = i end for i = 1, 2.9 do r[#r + 1] = i end return table.concat(r, " ")
local n = 0 for i = math.maxinteger - 1, math.huge do n = n + 1 end for i = math.mininteger + 1, -math.huge, -1 do n = n + 1 end return n
local n = 0 for i = 1, 0 / 0 do n = n + 1 end for i = 1, 3 do i = 10 n = n + 1 end return n
for i = 1, 2, 0 do end
for i = "a", 2 do end
for i = 1, {} do end
for i = 1, 2, nil do end
local r = {} for i = "1", "2" do r[#r + 1] = i end for i = 1, "2" do r[#r + 1] = i end return table.concat(r, " ")
]==]
