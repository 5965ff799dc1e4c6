package pattern

// classEnd returns the end of the character, escape or set at p.
func (m *Matcher) classEnd(p int) int {
	pattern := m.Pattern
	switch pattern[p] {
	case '%':
		if p+1 == len(pattern) {
			m.Host.Errorf("malformed pattern (ends with '%%')")
		}
		return p + 2
	case '[':
		first := p + 1
		if first < len(pattern) && pattern[first] == '^' {
			first++
		}
		for i := first; i < len(pattern); i++ {
			if pattern[i] == '%' {
				i++
			} else if pattern[i] == ']' && i > first {
				m.Host.Spend((i - p) / 4)
				return i + 1
			}
		}
		m.Host.Spend(len(pattern) / 4)
		m.Host.Errorf("malformed pattern (missing ']')")
	}
	return p + 1
}

// accepts reports whether the subject's byte at s is one of a class.
func (m *Matcher) accepts(class string, s int) bool {
	m.Host.Spend(1 + len(class)/4)
	if s >= len(m.Subject) {
		return false
	}
	switch c := m.Subject[s]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(class[1], c)
	case '[':
		return inSet(class, c)
	default:
		return class[0] == c
	}
}

func inSet(set string, c byte) bool {
	set = set[1 : len(set)-1]
	wanted := set[0] != '^'
	if !wanted {
		set = set[1:]
	}
	for set != "" {
		width, found := 1, set[0] == c
		if len(set) > 1 && set[0] == '%' {
			width, found = 2, inClass(set[1], c)
		} else if len(set) > 2 && set[1] == '-' {
			width, found = 3, set[0] <= c && c <= set[2]
		}
		if found {
			return wanted
		}
		set = set[width:]
	}
	return !wanted
}

// inClass reports whether c is in the class %letter of the C locale.
func inClass(letter, c byte) bool {
	lower, upper, digit := 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9'
	visible := '!' <= c && c <= '~'
	var found bool
	switch letter | 0x20 {
	case 'a':
		found = lower || upper
	case 'c':
		found = c < ' ' || c == 0x7F
	case 'd':
		found = digit
	case 'g':
		found = visible
	case 'l':
		found = lower
	case 'p':
		found = visible && !lower && !upper && !digit
	case 's':
		found = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		found = upper
	case 'w':
		found = lower || upper || digit
	case 'x':
		found = digit || 'a' <= c|0x20 && c|0x20 <= 'f'
	case 'z':
		found = c == 0
	default:
		return letter == c
	}
	return found == (letter >= 'a')
}
