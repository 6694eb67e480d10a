package main

import "testing"

func TestSteadyPercent(t *testing.T) {
	for name, c := range map[string]struct {
		live int64
		want int
	}{
		"an empty heap keeps the first pace":      {live: 0, want: firstPercent},
		"a small heap grows to the steady size":   {live: 10 << 20, want: 580},
		"a heap near that size still has room":    {live: 55 << 20, want: 27},
		"a huge heap grows at nearly usual speed": {live: 4000 << 20, want: 99},
	} {
		t.Run(name, func(t *testing.T) {
			if got := steadyPercent(c.live); got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}
}
