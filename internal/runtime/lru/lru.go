// Package lru is a cache of bounded size that forgets what was used longest ago.
package lru

import (
	"container/list"
	"sync"
)

// Cache is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu sync.Mutex
	// room is how much of the total size is not taken.
	room    int
	entries map[K]*list.Element
	// order holds the entries, with the one that was used last at the front.
	order list.List
}

type entry[K comparable, V any] struct {
	key   K
	value V
	size  int
}

// New returns a cache that holds entries up to a total size.
func New[K comparable, V any](size int) *Cache[K, V] {
	return &Cache[K, V]{room: size, entries: map[K]*list.Element{}}
}

// Get returns a key's value, if the cache still has it.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.get(key)
}

// Add stores a value unless the key has one, and returns the value that it then has.
func (c *Cache[K, V]) Add(key K, value V, size int) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if existing, ok := c.get(key); ok {
		return existing
	}
	c.entries[key] = c.order.PushFront(&entry[K, V]{key: key, value: value, size: size})
	c.room -= size
	for c.room < 0 {
		c.forgetOldest()
	}
	return value
}

func (c *Cache[K, V]) forgetOldest() {
	oldest := c.order.Remove(c.order.Back()).(*entry[K, V])
	delete(c.entries, oldest.key)
	c.room += oldest.size
}

func (c *Cache[K, V]) get(key K) (value V, ok bool) {
	element, ok := c.entries[key]
	if !ok {
		return value, false
	}
	c.order.MoveToFront(element)
	return element.Value.(*entry[K, V]).value, true
}
