package stdlib

import "math"

// A sorter is a quicksort with the median of three. It makes the comparisons that
// Lua's does, since their order decides where equal items end up, and so the Blueprint.
type sorter struct {
	list
	order value
}

func tableSort(a args) []value {
	s := sorter{listArg(a, 1), a.Get(2)}
	if n := s.len(); n > 1 {
		if n >= math.MaxInt32 {
			a.Bad(1, "array too big")
		}
		if !s.order.IsNil() && !s.order.IsFunction() {
			a.Expected(2, "function")
		}
		s.sort(1, n)
	}
	return nil
}

func (s sorter) less(a, b value) bool {
	if s.order.IsNil() {
		return s.in.Less(a, b)
	}
	return s.in.Call1(s.order, a, b).Truthy()
}

func (s sorter) swap(i, j int64) {
	a, b := s.get(i), s.get(j)
	s.set(i, b)
	s.set(j, a)
}

// arrange swaps two items if the second is less, and reports whether it did.
func (s sorter) arrange(i, j int64) bool {
	swapped := s.less(s.get(j), s.get(i))
	if swapped {
		s.swap(i, j)
	}
	return swapped
}

func (s sorter) sort(low, high int64) {
	for low < high {
		s.arrange(low, high)
		if high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low == 2 {
			return
		}
		// Recursing only into the smaller side bounds the depth.
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

func (s sorter) partition(low, middle, high int64) int64 {
	pivot := s.get(middle)
	s.swap(middle, high-1)
	for i, j := low, high-1; ; s.swap(i, j) {
		for i++; s.less(s.get(i), pivot); i++ {
			s.inRange(i < high-1)
		}
		for j--; s.less(pivot, s.get(j)); j-- {
			s.inRange(j >= i)
		}
		if j < i {
			s.swap(high-1, i)
			return i
		}
	}
}

func (s sorter) inRange(ok bool) {
	if !ok {
		s.in.Errorf("invalid order function for sorting")
	}
}
