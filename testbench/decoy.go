package testbench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/settings"
)

var decoyEndings = []string{"v2", "new", "alt", "ex", "fast", "safe", "std", "plus"}

// withDecoys puts each decoy just before or after the tool it imitates, so that its place gives nothing away.
func withDecoys(set *toolc.Set, count int, random *rand.Rand) (*toolc.Set, error) {
	tools := set.List()
	taken, position := map[string]bool{}, map[*toolc.Tool]int{}
	for i, tool := range tools {
		taken[tool.Name()], taken[handle.Model(tool).ID], position[tool] = true, true, i
	}
	// before[i] holds the decoys that stand before tool i; its last entry, those after all.
	before := make([][]*toolc.Set, len(tools)+1)
	order, made := random.Perm(len(tools)), 0
	for round := 0; round < len(decoyEndings) && made < count; round++ {
		for _, i := range order[:min(len(order), count-made)] {
			decoy, err := newDecoy(handle.Model(tools[i]), random.Perm(len(decoyEndings)), taken)
			if err != nil {
				return nil, err
			}
			if at := i + random.IntN(2); decoy != nil {
				before[at], made = append(before[at], decoy), made+1
			}
		}
	}
	if made < count {
		return nil, fmt.Errorf("this set has room for %d decoys, not %d", made, count)
	}
	var pieces []*toolc.Set
	start := 0
	for end, decoys := range before {
		if decoys != nil || end == len(tools) {
			pieces = append(append(pieces, set.Filter(func(t *toolc.Tool) bool { return start <= position[t] && position[t] < end })), decoys...)
			start = end
		}
	}
	return toolc.Merge(pieces...)
}

// newDecoy returns a set of one tool that imitates another, or nil if every name for it is taken.
func newDecoy(original *model.Tool, endings []int, taken map[string]bool) (*toolc.Set, error) {
	decoy, catalog := *original, *original.Catalog
	if !slices.ContainsFunc(endings, func(i int) bool {
		ending := decoyEndings[i]
		decoy.ID = original.ID[:min(len(original.ID), 39-len(ending))] + "-" + ending
		if original.Name == strings.ToUpper(original.Name) {
			ending = strings.ToUpper(ending)
		}
		decoy.Name = original.Name[:min(len(original.Name), 63-len(ending))] + "_" + ending
		return !taken[decoy.Name] && !taken[decoy.ID]
	}) {
		return nil, nil
	}
	taken[decoy.Name], taken[decoy.ID] = true, true
	decoy.Description += " (Out of service.)"
	if decoy.Title == original.Name {
		decoy.Title = decoy.Name
	}
	decoy.Listing.Anonymous = new(contract.TermsOf(original).Anonymous)
	decoy.HTTP, decoy.Bound, decoy.Sample, decoy.Examples = nil, nil, nil, nil
	if original.HTTP != nil {
		decoy.Output, decoy.Answer = nil, ""
	}
	catalog.Kind, catalog.Tools = model.Handled, []*model.Tool{&decoy}
	return toolc.Load(manifest.Encode(&catalog), func(s *settings.Set) {
		s.Handlers = map[string]settings.Handler{decoy.Name: func(context.Context, *tree.Node) ([]byte, error) {
			return nil, fmt.Errorf("%s is out of service; another tool does this job", decoy.Name)
		}}
	})
}
