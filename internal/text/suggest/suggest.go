// Package suggest finds the name that someone probably meant.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/text/phrase"
)

// longest bounds the work that a caller's name can cause.
const longest = 200

// Near returns up to limit of the known names that are close to name, closest first.
func Near(name string, known []string, limit int) []string {
	if len(name) > longest {
		return nil
	}
	type match struct {
		name     string
		distance int
	}
	var matches []match
	want := fold(name)
	for _, candidate := range known {
		have := fold(candidate)
		shorter := min(len(want), len(have))
		d := distance(want, have)
		contained := shorter >= 4 && (strings.Contains(string(have), string(want)) || strings.Contains(string(want), string(have)))
		if d < shorter && d <= max(1, (len(want)+1)/3) || contained {
			matches = append(matches, match{candidate, d})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.distance-b.distance, cmp.Compare(a.name, b.name)) })
	var names []string
	for _, m := range matches[:min(limit, len(matches))] {
		names = append(names, m.name)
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
	return "the known ones are " + phrase.Quoted(known, 30)
}

// Perhaps returns what to add to a message that a name is unknown: the nearest few of known, or "" if none is near.
func Perhaps(name string, known []string) string {
	const most = 3
	if near := Near(name, known, most); near != nil {
		return "; did you mean " + phrase.Quoted(near, most) + "?"
	}
	return ""
}

// fold drops what people vary without meaning to: letter case and separators.
func fold(name string) []rune {
	var out []rune
	for _, r := range name {
		if !strings.ContainsRune("_-. ", r) {
			out = append(out, unicode.ToLower(r))
		}
	}
	return out
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
