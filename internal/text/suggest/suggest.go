// Package suggest finds the name that someone probably meant.
package suggest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/text/phrase"
)

// longestName bounds the work that a caller's name can cause.
const longestName = 200

// Near returns up to limit of the known names that are close to name, closest first.
func Near(name string, known []string, limit int) []string {
	if len(name) > longestName {
		return nil
	}
	type match struct {
		name     string
		distance int
	}
	var matches []match
	m := newMatcher(name)
	for _, candidate := range known {
		if distance, isNear := m.measure(candidate); isNear {
			matches = append(matches, match{name: candidate, distance: distance})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	var names []string
	for _, nearest := range matches[:min(limit, len(matches))] {
		names = append(names, nearest.name)
	}
	return names
}

// Hint returns the end of a sentence about an unknown name: the nearest known
// one if there is one, and otherwise some of those known.
func Hint(name string, known []string) string {
	if near := Near(name, known, 1); near != nil {
		return fmt.Sprintf("did you mean %q?", near[0])
	}
	if len(known) == 0 {
		return "there are none"
	}
	const mostListed = 30
	return "the known ones are " + phrase.Quoted(known, mostListed)
}

// Perhaps returns what to add to a message that a name is unknown: the nearest few of known, or "" if none is near.
func Perhaps(name string, known []string) string {
	const most = 3
	if near := Near(name, known, most); near != nil {
		return "; did you mean " + phrase.Quoted(near, most) + "?"
	}
	return ""
}
