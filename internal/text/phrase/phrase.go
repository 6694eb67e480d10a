// Package phrase words the lists, counts and excerpts that messages are made of.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
)

// List joins up to limit items with commas, and counts the rest: "a, b and 3 more".
func List(items []string, limit int) string {
	return ListOf(items, limit, func(item string) string { return item })
}

// Quoted is List with each name in quotes.
func Quoted(names []string, limit int) string {
	return ListOf(names, limit, strconv.Quote)
}

// ListOf is List for items that have to be worded. It words only those that it shows.
func ListOf[T any](items []T, limit int, word func(T) string) string {
	shown := make([]string, min(limit, len(items)))
	for i := range shown {
		shown[i] = word(items[i])
	}
	list := strings.Join(shown, ", ")
	if len(shown) == len(items) {
		return list
	}
	return fmt.Sprintf("%s and %d more", list, len(items)-len(shown))
}

// Count words a number of things: "1 tool", "2 tools".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Clip shortens text to at most limit characters, and ends it with "…" if it was longer.
func Clip(text string, limit int) string {
	characters := 0
	lastKept := 0 // This is where the character starts that the ellipsis replaces.
	for offset := range text {
		characters++
		if characters > limit {
			return text[:lastKept] + "…"
		}
		lastKept = offset
	}
	return text
}
