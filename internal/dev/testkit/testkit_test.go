package testkit_test

import (
	"math/rand/v2"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

func TestValuesCoverEveryKindWithinTheirDepth(t *testing.T) {
	const depth = 2
	random := rand.New(rand.NewPCG(1, 2))
	kinds := map[tree.Kind]bool{}
	for range 100 {
		value := testkit.Value(random, depth)
		value.Walk(func(steps []string, n *tree.Node) {
			kinds[n.Kind] = true
			if len(steps) > depth {
				t.Fatalf("%s is too deep", value)
			}
		})
	}
	if len(kinds) != 6 {
		t.Errorf("got only %v", kinds)
	}
}

func TestAllocatedCountsGarbageToo(t *testing.T) {
	const size = 1 << 20
	var last []byte
	allocated := testkit.Allocated(func() {
		for range 3 {
			last = make([]byte, size)
		}
	})
	if allocated/len(last) != 3 {
		t.Errorf("got %d", allocated)
	}
}
