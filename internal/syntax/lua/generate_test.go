package lua_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generators each write one line of Lua that the prelude's `try` can run.
var generators = map[string]func(*generator) string{
	"arithmetic": func(g *generator) string { return g.arithmetic(3) },
	"formats":    (*generator).format,
	"patterns":   (*generator).match,
	"statements": (*generator).program,
	"lists":      (*generator).listWork,
}

func generated(generate func(*generator) string, seed uint64, lines int) string {
	g := &generator{random: rand.NewPCG(seed, 0)}
	return "each [====[\n" + g.repeat(lines, "\n", func() string { return generate(g) }) + "\n]====]"
}

type generator struct {
	random *rand.PCG
	labels int
}

func (g *generator) below(n int) int { return int(g.random.Uint64() % uint64(n)) }

// pick returns one of some words.
func (g *generator) pick(words string) string {
	list := strings.Fields(words)
	return list[g.below(len(list))]
}

func (g *generator) repeat(n int, separator string, part func() string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

const (
	// Zero is computed: lua5.4 compiles x - 0 as x + -0, which loses the sign of -0.0.
	integers = "#{} 1 2 3 7 -1 -5 63 64 255 1000000 9007199254740993 math.maxinteger math.mininteger"
	floats   = "0.0 -0.0 0.5 1.0 -2.5 3.0 0.1 1e-7 99999.95 123456.789 1e15 1e100 2^53 2^63 -2^63 math.huge -math.huge"
)

func (g *generator) arithmetic(depth int) string {
	switch choice := g.below(12); {
	case depth == 0 || choice == 0:
		return "(" + g.pick(integers+" "+integers+" "+floats+` "10" "0x10" "2.5"`) + ")"
	case choice == 1:
		return g.pick("- ~ math.floor math.ceil math.abs math.tointeger") + "(" + g.arithmetic(depth-1) + ")"
	case choice == 2:
		return "(" + g.arithmetic(depth-1) + " " + g.pick("< <= == ~= > >=") + " " + g.arithmetic(depth-1) + " and 1 or 0)"
	case choice == 3:
		return "(" + g.arithmetic(0) + " " + g.pick("& | ~ << >>") + " " + g.arithmetic(0) + ")"
	case choice == 4:
		return "(" + g.arithmetic(depth-1) + " ^ " + g.pick("2 3 -1 -4 11") + ")"
	case choice == 5:
		return g.arithmetic(depth-1) + " " + g.pick("+ - *") + " " + g.arithmetic(depth-1)
	}
	return "(" + g.arithmetic(depth-1) + " " + g.pick("+ - * / // %") + " " + g.arithmetic(depth-1) + ")"
}

func (g *generator) format() string {
	spec := g.repeat(g.below(3), "", func() string { return g.pick("- + # 0 _") }) + g.pick(", , 1 8 20") + g.pick(", , . .0 .1 .3 .17")
	verb, operands := g.pick("d i o x X e E f g G g s"), integers
	if !strings.ContainsAny(verb, "dioxX") {
		operands += " " + floats + " " + floats
	}
	return fmt.Sprintf(`("%%%s%s"):format(%s)`, strings.NewReplacer(",", "", "_", " ").Replace(spec), verb, g.pick(operands))
}

func (g *generator) pattern(depth int) string {
	return g.repeat(1+g.below(3), "", func() string {
		switch choice := g.below(10); {
		case choice == 0:
			return g.pick("() %b() %f[%w] %f[^a] %1 $ ^ ( ) [ %")
		case choice < 3 && depth > 0:
			return "(" + g.pattern(depth-1) + ")"
		}
		return g.pick("a b . . %a %d %w %W %p %u %L %. [ab] [^a] [a-c1] [%d(] [^%a-]") + strings.Trim(g.pick(", , , * + - ?"), ",")
	})
}

func (g *generator) match() string {
	subject := g.repeat(g.below(12), "", func() string { return g.pick("a a a b b c A 1 2 ( ) . -") })
	pattern := strings.Trim(g.pick(", , , ^"), ",") + g.pattern(2)
	switch g.below(4) {
	case 0:
		return fmt.Sprintf("(%q):find(%q, %d)", subject, pattern, g.below(9)-3)
	case 1:
		return fmt.Sprintf("(%q):match(%q)", subject, pattern)
	case 2:
		return fmt.Sprintf("(%q):gsub(%q, %s)", subject, pattern, g.pick(`"<%0>" "%1" "" {a=1} string.upper`))
	}
	return fmt.Sprintf(`local s = "" for m in (%q):gmatch(%q) do s = s .. m .. "," end return s`, subject, pattern)
}

func (g *generator) listWork() string {
	numbers := func(n int) string { return g.repeat(n, ", ", func() string { return fmt.Sprint(g.below(40)) }) }
	work := g.repeat(1+g.below(5), " ", func() string {
		a, b := g.below(5), g.below(5)
		return []string{
			fmt.Sprintf("table.insert(t, %d)", a),
			fmt.Sprintf("table.insert(t, #t // %d + 1, %d)", a+1, b),
			fmt.Sprintf("table.remove(t, #t // %d + 1)", a+1),
			"table.remove(t)",
			fmt.Sprintf("table.move(t, 1, #t // 2, #t // %d + 1)", a+1),
			fmt.Sprintf("table.sort(t, function(a, b) return a %% %d < b %% %[1]d end)", a+2),
			fmt.Sprintf("t = { table.unpack(t, %d) }", a+1),
		}[g.below(7)]
	})
	holes := g.repeat(g.below(9), ", ", func() string { return g.pick("1 1 nil") })
	return fmt.Sprintf(`local t = { %s } %s return table.concat(t, " "), #{ %s }`, numbers(g.below(14)), work, holes)
}

// program juggles three variables through scopes, closures, jumps and errors, and logs what it sees.
func (g *generator) program() string {
	g.labels = 0
	return `local a, b, c, log, fs = 1, 2, 3, {}, {} ` + g.block(2+g.below(8)/7, false) +
		` for _, f in ipairs(fs) do log[#log + 1] = f() end return a, b, c, table.concat(log, " ")`
}

func (g *generator) term() string {
	return fmt.Sprintf("(%s %s %s) %% 97", g.pick("a b c"), g.pick("+ - *"), g.pick("a b c 1 5"))
}

func (g *generator) block(depth int, inLoop bool) string {
	return g.repeat(1+g.below(3), " ", func() string { return g.statement(depth, inLoop) })
}

func (g *generator) statement(depth int, inLoop bool) string {
	name, other := g.pick("a b c"), g.pick("a b c")
	switch choice := g.below(5 + 8*min(depth, 1)); choice {
	case 0:
		return fmt.Sprintf("local %s = %s", name, g.term())
	case 1:
		return fmt.Sprintf("%s, %s = %s, %s", name, other, g.term(), name)
	case 2:
		return fmt.Sprintf("fs[#fs + 1] = function() %s = %s return %[1]s end", name, g.term())
	case 3:
		if inLoop {
			return fmt.Sprintf("if %s %% 2 == 0 then break end", name)
		}
		return "log[#log + 1] = " + g.term()
	case 4:
		return fmt.Sprintf("local _ <close> = setmetatable({}, { __close = function() log[#log + 1] = -%s end })", name)
	case 5:
		return fmt.Sprintf("if %s < %s then %s else %s end", name, other, g.block(depth-1, inLoop), g.block(depth-1, inLoop))
	case 6:
		return fmt.Sprintf("for %s = 1, %s %% 3 do %s end", name, other, g.block(depth-1, true))
	case 7:
		return fmt.Sprintf("for _, %s in ipairs({ a, b }) do %s end", name, g.block(depth-1, true))
	case 8:
		return fmt.Sprintf("do local n = 0 repeat n = n + 1 %s until n > %s %% 3 end", g.block(depth-1, true), name)
	case 9:
		g.labels++
		label := g.labels
		// The goto skips no declaration: lua5.4 5.4.4 then forgets to close what it leaves.
		return fmt.Sprintf("do do %s if %s > 20 then goto l%d end end do %s end ::l%[3]d:: end", g.block(depth-1, inLoop), name, label, g.block(depth-1, inLoop))
	case 10:
		return fmt.Sprintf("%s = select(2, pcall(function() %s error(%s) end))", name, g.block(depth-1, false), g.term())
	default:
		return fmt.Sprintf("%s, %s = (function(%s, ...) %s return %s, ... end)(b, c, a)", name, other, g.pick("a b c"), g.block(depth-1, false), g.term())
	}
}
