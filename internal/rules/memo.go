package rules

// A memo keeps answers about what many agents share, so that a rule stays linear. The zero value is ready.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, find func() V) V {
	value, ok := (*m)[key]
	if !ok {
		value = find()
		if *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}
