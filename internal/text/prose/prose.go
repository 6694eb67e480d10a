// Package prose makes plain sentences from the Markdown and HTML of a spec.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/words"
)

// Clean returns text with nothing in it but printable characters, tabs and line feeds.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || ' ' <= r && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || r == utf8.RuneError:
			return -1
		}
		return r
	}, text)
}

// Line returns text on one line.
func Line(text string) string {
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.Fields(Clean(text)), " ")
}

// isPlainLine spares most descriptions the work of being taken apart.
func isPlainLine(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return !strings.HasPrefix(text, " ") && !strings.HasSuffix(text, " ") && !strings.Contains(text, "  ")
}

// Title returns an identifier as words: "list_orders" gives "List orders".
func Title(name string) string { return Capital(strings.Join(words.Split(name), " ")) }

// Capital returns text with its first letter in upper case.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Repeats reports whether text has no word that is not in other, leaving aside
// articles and plurals: "Get a user" repeats "Gets the user by id".
func Repeats(text, other string) bool {
	known := map[string]bool{"a": true, "an": true, "the": true}
	for word := range words.All(other) {
		known[words.Singular(word)] = true
	}
	for word := range words.All(text) {
		if !known[words.Singular(word)] {
			return false
		}
	}
	return true
}
