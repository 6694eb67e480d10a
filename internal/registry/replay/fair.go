package replay

import (
	"container/heap"
	"container/list"
)

// A fairCache is a cache of bounded size whose entries have owners. When it is
// full, it forgets the oldest entry of the owner who holds the most. It is not safe for concurrent use.
type fairCache[K comparable, V any] struct {
	room    int
	entries map[K]fairEntry[V]
	owners  map[string]*owner
	// heaviest is a heap of the same owners.
	heaviest ownerHeap
	// additions counts the entries ever added, and so orders them by age.
	additions int64
}

type fairEntry[V any] struct {
	value V
	size  int
}

type owner struct {
	name string
	held int
	// keys lists the keys of the owner's entries, oldest first.
	keys list.List
	// lastAdded is the count of additions at the owner's latest one.
	lastAdded int64
	// index is the owner's place in the heap.
	index int
}

func newFairCache[K comparable, V any](size int) *fairCache[K, V] {
	return &fairCache[K, V]{room: size, entries: map[K]fairEntry[V]{}, owners: map[string]*owner{}}
}

func (c *fairCache[K, V]) get(key K) (value V, ok bool) {
	entry, ok := c.entries[key]
	return entry.value, ok
}

// add stores a value under a key that the cache does not have.
func (c *fairCache[K, V]) add(ownerName string, key K, value V, size int) {
	holder := c.owners[ownerName]
	if holder == nil {
		holder = &owner{name: ownerName}
		c.owners[ownerName] = holder
		heap.Push(&c.heaviest, holder)
	}
	c.entries[key] = fairEntry[V]{value: value, size: size}
	c.additions++
	holder.lastAdded = c.additions
	holder.keys.PushBack(key)
	c.charge(holder, size)
	for c.room < 0 {
		c.evictFrom(c.heaviest[0])
	}
}

func (c *fairCache[K, V]) evictFrom(holder *owner) {
	oldest := holder.keys.Remove(holder.keys.Front()).(K)
	c.charge(holder, -c.entries[oldest].size)
	delete(c.entries, oldest)
	if holder.keys.Len() == 0 {
		heap.Remove(&c.heaviest, holder.index)
		delete(c.owners, holder.name)
	}
}

func (c *fairCache[K, V]) charge(holder *owner, size int) {
	c.room -= size
	holder.held += size
	heap.Fix(&c.heaviest, holder.index)
}

// ownerHeap has the owner who holds the most on top. Among equals, that is the one who has been idle longest.
type ownerHeap []*owner

func (h ownerHeap) Len() int { return len(h) }

func (h ownerHeap) Less(i, j int) bool {
	if h[i].held != h[j].held {
		return h[i].held > h[j].held
	}
	return h[i].lastAdded < h[j].lastAdded
}

func (h ownerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *ownerHeap) Push(value any) {
	added := value.(*owner)
	added.index = len(*h)
	*h = append(*h, added)
}

func (h *ownerHeap) Pop() any {
	last := len(*h) - 1
	removed := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	return removed
}
