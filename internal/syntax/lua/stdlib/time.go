package stdlib

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// openTime returns the part of `os` that tells the time. The zone is always UTC,
// so that an editor and CI agree, and os.clock counts steps.
func openTime(in *interp.Interp) *interp.Table {
	return newLibrary(in, functions{
		"clock":    func(a args) []value { return a.Return(interp.Float(float64(a.Steps()) / interp.MaxSteps)) },
		"date":     osDate,
		"difftime": func(a args) []value { return a.Return(interp.Float(float64(a.Int(1)) - float64(a.Int(2)))) },
		"time":     osTime,
	})
}

func osTime(a args) []value {
	a.Spend(10)
	if a.Get(1).IsNil() {
		return a.Return(interp.Int(time.Now().Unix()))
	}
	fields := a.Table(1).Value()
	field := func(name string, otherwise int) int {
		v := a.Index(fields, interp.String(name))
		n, ok := a.ToInt(v)
		switch {
		case ok && (n > math.MaxInt32 || n < math.MinInt32):
			a.Errorf("field '%s' is out-of-bound", name)
		case ok:
			return int(n)
		case !v.IsNil():
			a.Errorf("field '%s' is not an integer", name)
		case otherwise < 0:
			a.Errorf("field '%s' missing in date table", name)
		}
		return otherwise
	}
	t := time.Date(field("year", -1), time.Month(field("month", -1)), field("day", -1),
		field("hour", 12), field("min", 0), field("sec", 0), 0, time.UTC)
	return a.Return(interp.Int(setDate(a, fields, t).Unix()))
}

func setDate(a args, fields value, t time.Time) time.Time {
	numbers := []int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.YearDay(), int(t.Weekday()) + 1}
	for i, name := range strings.Fields("year month day hour min sec yday wday") {
		a.SetIndex(fields, interp.String(name), interp.Int(numbers[i]))
	}
	a.SetIndex(fields, interp.String("isdst"), interp.Bool(false))
	return t
}

func osDate(a args) []value {
	format, universal := strings.CutPrefix(a.OptString(1, "%c"), "!")
	seconds := a.OptInt(2, time.Now().Unix())
	if seconds > 1<<55 || seconds < -1<<55 {
		a.Errorf("date result cannot be represented in this installation")
	}
	t := time.Unix(seconds, 0).UTC()
	if universal {
		t = t.In(time.FixedZone("GMT", 0))
	}
	if format == "*t" {
		fields := a.NewTable(0, 9).Value()
		setDate(a, fields, t)
		return a.Return(fields)
	}
	out := a.NewBuffer()
	for {
		text, rest, found := strings.Cut(format, "%")
		out.Add(text)
		if !found {
			return a.Return(out.Value())
		}
		a.Spend(20)
		format = rest
		if len(rest) > 1 && (rest[0] == 'E' && strings.ContainsAny(rest[1:2], "cCxXyY") ||
			rest[0] == 'O' && strings.ContainsAny(rest[1:2], "deHImMSuUVwWy")) {
			format = rest[1:]
		}
		text = datePart(t, format[:min(1, len(format))])
		if text == "" {
			a.Bad(1, "invalid conversion specifier '%"+rest+"'")
		}
		out.Add(text)
		format = format[1:]
	}
}

// layouts has the conversions of strftime, in the C locale, that Go's layouts can spell.
var layouts = map[string]string{
	"a": "Mon", "A": "Monday", "b": "Jan", "B": "January", "c": time.ANSIC, "d": "02", "D": "01/02/06", "e": "_2",
	"F": time.DateOnly, "h": "Jan", "H": "15", "I": "03", "j": "002", "m": "01", "M": "04", "n": "\n", "p": "PM",
	"r": "03:04:05 PM", "R": "15:04", "S": "05", "t": "\t", "T": time.TimeOnly, "x": "01/02/06", "X": time.TimeOnly,
	"y": "06", "Y": "2006", "z": "-0700", "Z": "MST", "%": "%",
}

// datePart returns "" for an unknown conversion.
func datePart(t time.Time, conversion string) string {
	year, week := t.ISOWeek()
	sinceSunday := int(t.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	switch conversion {
	case "C":
		return fmt.Sprintf("%02d", t.Year()/100)
	case "g":
		return fmt.Sprintf("%02d", year%100)
	case "G":
		return fmt.Sprint(year)
	case "u":
		return fmt.Sprint(sinceMonday + 1)
	case "U":
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceSunday)/7)
	case "V":
		return fmt.Sprintf("%02d", week)
	case "w":
		return fmt.Sprint(sinceSunday)
	case "W":
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceMonday)/7)
	}
	return t.Format(layouts[conversion])
}
