package testbench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/option"
)

// The longest name that providers take, and the longest id that the contract does.
const (
	longestName = 64
	longestID   = 40
)

var decoyEndings = []string{"v2", "new", "alt", "ex", "fast", "safe", "std", "plus"}

// withDecoys puts each decoy just before or after the tool that it imitates, so that its place gives nothing away.
func withDecoys(set *toolc.Set, count int, random *rand.Rand) (*toolc.Set, error) {
	tools := handle.Models(set.List())
	taken := map[string]bool{}
	for _, tool := range tools {
		taken[tool.Name] = true
		taken[tool.ID] = true
	}

	// gaps[i] holds the decoys that stand before tool i. The last gap is after all of them.
	gaps := make([][]*toolc.Set, len(tools)+1)
	order := random.Perm(len(tools))
	made := 0
	for range decoyEndings {
		for _, i := range order[:min(len(order), count-made)] {
			imitation := imitate(tools[i], random.Perm(len(decoyEndings)), taken)
			gap := i + random.IntN(2)
			if imitation == nil {
				continue
			}
			decoy, err := loadDecoy(imitation)
			if err != nil {
				return nil, err
			}
			gaps[gap] = append(gaps[gap], decoy)
			made++
		}
	}
	if made < count {
		return nil, fmt.Errorf("this set has room for %d decoys, not %d", made, count)
	}
	return interleave(set, gaps)
}

// interleave returns the set with the decoys in its gaps.
func interleave(set *toolc.Set, gaps [][]*toolc.Set) (*toolc.Set, error) {
	position := map[*toolc.Tool]int{}
	for i, tool := range set.List() {
		position[tool] = i
	}
	var pieces []*toolc.Set
	start := 0
	for end, decoys := range gaps {
		if decoys == nil && end < len(gaps)-1 {
			continue
		}
		stretch := set.Filter(func(t *toolc.Tool) bool { return start <= position[t] && position[t] < end })
		pieces = append(pieces, stretch)
		pieces = append(pieces, decoys...)
		start = end
	}
	return toolc.Merge(pieces...)
}

// imitate returns a tool that looks like the original, under the first of the
// endings that gives it a free name. It returns nil if none does.
func imitate(original *model.Tool, endings []int, taken map[string]bool) *model.Tool {
	for _, i := range endings {
		name, id := decoyNames(original, decoyEndings[i])
		if !taken[name] && !taken[id] {
			taken[name] = true
			taken[id] = true
			return imitationCalled(original, name, id)
		}
	}
	return nil
}

func decoyNames(original *model.Tool, ending string) (name, id string) {
	id = withEnding(original.ID, "-"+ending, longestID)
	if original.Name == strings.ToUpper(original.Name) {
		ending = strings.ToUpper(ending)
	}
	return withEnding(original.Name, "_"+ending, longestName), id
}

func withEnding(stem, ending string, longest int) string {
	return stem[:min(len(stem), longest-len(ending))] + ending
}

func imitationCalled(original *model.Tool, name, id string) *model.Tool {
	decoy := *original
	decoy.Name, decoy.ID = name, id
	decoy.Description += " (Out of service.)"
	if decoy.Title == original.Name {
		decoy.Title = name
	}
	// A decoy is written in Go, but needs a token wherever its original does.
	decoy.Listing.Anonymous = new(contract.TermsOf(original).Anonymous)
	// Hints that differed would give it away.
	decoy.Hints = model.Hints{
		Destructive: new(original.Destructive()),
		Idempotent:  new(original.Idempotent()),
		OpenWorld:   new(original.OpenWorld()),
	}
	decoy.HTTP, decoy.Bound, decoy.Sample, decoy.Examples = nil, nil, nil, nil
	if original.IsUpstream() {
		decoy.Output, decoy.Answer = nil, model.AnswerJSON
	}

	catalog := *original.Catalog
	catalog.Kind = model.Handled
	catalog.Tools = []*model.Tool{&decoy}
	decoy.Catalog = &catalog
	return &decoy
}

// loadDecoy returns a set of one tool that always fails.
func loadDecoy(decoy *model.Tool) (*toolc.Set, error) {
	fail := func(context.Context, *tree.Node) ([]byte, error) {
		return nil, toolc.NoEffect(fmt.Errorf("%s is out of service; another tool does this job", decoy.Name))
	}
	return option.Load(decoy.Catalog.Contents(), option.Handlers(map[string]execute.Handler{decoy.Name: fail}))
}
