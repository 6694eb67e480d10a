package lru_test

import (
	"testing"

	"github.com/toolc/toolc/internal/runtime/lru"
)

func TestForgetsWhatWasUsedLongestAgo(t *testing.T) {
	cache := lru.New[string, int](10)
	cache.Add("a", 1, 4)
	cache.Add("b", 2, 4)
	if got := cache.Add("a", 9, 4); got != 1 {
		t.Errorf("Add replaced a value with %d", got)
	}
	cache.Add("c", 3, 4)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true} {
		if _, ok := cache.Get(key); ok != want {
			t.Errorf("has %s: got %v", key, ok)
		}
	}
}
