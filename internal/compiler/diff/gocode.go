package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/compiler/emit"
)

// GoChanges returns what would stop Go code that uses the old bindings from
// compiling with the new. Each change is listed once, under the first tool that leads to it.
func GoChanges(before, after *emit.API) []Change {
	var changes []Change
	add := func(s *emit.Symbol, format string, args ...any) {
		message := fmt.Sprintf("the %s %s ", s.Kind, s.Name) + fmt.Sprintf(format, args...)
		changes = append(changes, Change{Tool: s.Tool, Kind: Go, Message: message})
	}
	for _, old := range before.Symbols {
		now := after.Lookup(old.Name)
		wentWithItsType := now == nil && old.Owner != "" && after.Lookup(old.Owner) == nil
		switch {
		case wentWithItsType:
		case now == nil:
			add(old, "no longer exists")
		case now.Kind != old.Kind:
			add(old, "is now a %s", now.Kind)
		case now.Type != old.Type:
			add(old, "changed from %s to %s", old.Type, now.Type)
		}
	}
	for _, now := range after.Symbols {
		isInOldInterface := now.Kind == emit.InterfaceMethod && before.Lookup(now.Owner) != nil
		if isInOldInterface && before.Lookup(now.Name) == nil {
			add(now, "is new, and every %s must have it", now.Owner)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Tool, b.Tool) })
	return changes
}
