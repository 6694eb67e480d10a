package lru_test

import (
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/runtime/lru"
)

type cache = lru.Cache[rune, int]

func TestForgetsWhatWasUsedLongestAgo(t *testing.T) {
	tests := []struct {
		name string
		// use is given a cache of size 10 to which a and then b were added, each of size 4.
		use func(*cache)
		// added is the size of c, which is added last.
		added int
		kept  string
	}{
		{name: "exactly full", use: func(*cache) {}, added: 2, kept: "abc"},
		{name: "the oldest goes", use: func(*cache) {}, added: 4, kept: "bc"},
		{name: "getting is a use", use: func(c *cache) { c.Get('a') }, added: 4, kept: "ac"},
		{name: "adding again is a use", use: func(c *cache) { c.Add('a', 9, 4) }, added: 4, kept: "ac"},
		{name: "several go for a large one", use: func(*cache) {}, added: 10, kept: "c"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := lru.New[rune, int](10)
			c.Add('a', 1, 4)
			c.Add('b', 2, 4)
			test.use(c)
			c.Add('c', 3, test.added)
			kept := ""
			for _, key := range "abc" {
				if _, ok := c.Get(key); ok {
					kept += string(key)
				}
			}
			if kept != test.kept {
				t.Errorf("kept %q, want %q", kept, test.kept)
			}
		})
	}
}

func TestAValueLargerThanTheCacheIsReturnedButNotKept(t *testing.T) {
	c := lru.New[rune, int](10)
	if got := c.Add('a', 1, 11); got != 1 {
		t.Errorf("Add gave %d", got)
	}
	if _, kept := c.Get('a'); kept {
		t.Error("the value was kept")
	}
}

func TestEveryAdderGetsTheFirstValue(t *testing.T) {
	c := lru.New[rune, int](10)
	got := make([]int, 16)
	var adders sync.WaitGroup
	for i := range got {
		adders.Go(func() { got[i] = c.Add('a', i, 1) })
	}
	adders.Wait()
	want, _ := c.Get('a')
	for i := range got {
		if got[i] != want {
			t.Errorf("adder %d got %d, but the cache has %d", i, got[i], want)
		}
	}
}
