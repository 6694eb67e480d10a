package replay

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// plainCache does what a fairCache should, in the most obvious way.
type plainCache struct {
	size int
	// entries is in the order of addition, and so are their keys.
	entries   []plainEntry
	lastAdded map[string]int
}

type plainEntry struct {
	owner     string
	key, size int
}

func (c *plainCache) held() (byOwner map[string]int, total int) {
	byOwner = map[string]int{}
	for _, entry := range c.entries {
		byOwner[entry.owner] += entry.size
		total += entry.size
	}
	return byOwner, total
}

func (c *plainCache) add(entry plainEntry) {
	c.entries = append(c.entries, entry)
	c.lastAdded[entry.owner] = entry.key
	for {
		held, total := c.held()
		if total <= c.size {
			return
		}
		heaviest := slices.MaxFunc(slices.Collect(maps.Keys(held)), func(a, b string) int {
			return cmp.Or(cmp.Compare(held[a], held[b]), cmp.Compare(c.lastAdded[b], c.lastAdded[a]))
		})
		oldest := slices.IndexFunc(c.entries, func(e plainEntry) bool { return e.owner == heaviest })
		c.entries = slices.Delete(c.entries, oldest, oldest+1)
	}
}

func TestTheFairCacheKeepsWhatAPlainOneWould(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			size := 1 + random.IntN(100)
			owners := 1 + random.IntN(12)
			largest := 1 + random.IntN(30)
			fair := newFairCache[int, int](size)
			plain := &plainCache{size: size, lastAdded: map[string]int{}}
			for key := range 300 {
				entry := plainEntry{owner: fmt.Sprint(random.IntN(owners)), key: key, size: 1 + random.IntN(largest)}
				fair.add(entry.owner, key, -key, entry.size)
				plain.add(entry)
				checkSame(t, fair, plain)
			}
		})
	}
}

func checkSame(t *testing.T, fair *fairCache[int, int], plain *plainCache) {
	t.Helper()
	for _, entry := range plain.entries {
		value, kept := fair.get(entry.key)
		if !kept || value != -entry.key {
			t.Fatalf("%+v has the value %d and is kept: %t", entry, value, kept)
		}
	}
	held, total := plain.held()
	if len(fair.entries) != len(plain.entries) || fair.room != plain.size-total {
		t.Fatalf("got %d entries and room for %d, want %+v", len(fair.entries), fair.room, plain.entries)
	}
	// An owner who holds nothing must be forgotten, or the cache would grow with every new caller.
	if len(fair.owners) != len(held) || len(fair.heaviest) != len(held) {
		t.Fatalf("got %d owners and %d in the heap, want %d", len(fair.owners), len(fair.heaviest), len(held))
	}
}

func TestAnOwnerWithinItsShareLosesNothing(t *testing.T) {
	const size = 1200
	for seed := range uint64(30) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			flooders := 1 + random.IntN(5)
			cache := newFairCache[int, bool](size)
			shareLeft := size / (flooders + 1)
			var modest []int
			for key := range 2000 {
				entrySize := 1 + random.IntN(50)
				if random.IntN(20) > 0 || entrySize > shareLeft {
					cache.add(fmt.Sprint(random.IntN(flooders)), key, true, entrySize)
					continue
				}
				cache.add("modest", key, true, entrySize)
				modest = append(modest, key)
				shareLeft -= entrySize
			}
			for _, key := range modest {
				if _, kept := cache.get(key); !kept {
					t.Errorf("the entry %d of %v was pushed out", key, modest)
				}
			}
		})
	}
}
