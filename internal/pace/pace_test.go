package pace

import "testing"

func TestALargeHeapGrowsAsUsual(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 800, 16: 800, 64: 300, 128: 100, 2000: 100} {
		if got := growth(megabytes<<20, 0); got != want {
			t.Errorf("at %d MB: %d%%, want %d%%", megabytes, got, want)
		}
	}
}

func TestALargeInputHasRoomToCompile(t *testing.T) {
	if got := growth(8<<20, 8<<20); got != 1500 {
		t.Errorf("got %d%%", got)
	}
}
