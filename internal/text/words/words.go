// Package words splits identifiers and prose into words.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a name in lower case, whatever its convention:
// "getHTTPResponse_v2" gives get, http, response, v2.
func Split(name string) []string {
	var words []string
	runes := []rune(name)
	start := 0
	endWord := func(end int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			endWord(i)
			start = i + 1
		case i > start && unicode.IsUpper(r) && capitalStartsWord(runes, i):
			endWord(i)
			start = i
		}
	}
	endWord(len(runes))
	return words
}

// capitalStartsWord decides on a capital letter that has another letter or a digit before it.
func capitalStartsWord(runes []rune, i int) bool {
	isLower := func(at int) bool { return at < len(runes) && unicode.IsLower(runes[at]) }
	if isLower(i - 1) {
		return true
	}
	if !isLower(i + 1) {
		return false
	}
	// The last capital of a run starts the next word, as in "HTTPResponse",
	// unless only a plural's s follows, as in "listIDs".
	isPlural := runes[i+1] == 's' && !isLower(i+2)
	return !isPlural
}

// Singular undoes the regular English plurals of a lower-case word.
func Singular(word string) string {
	switch {
	case word == "people":
		return "person"
	case word == "children":
		return "child"
	case !looksPlural(word):
		return word
	case len(word) <= len("ties") || endsInAny(word, "movies", "cookies", "caches"):
		// The rules below would take too much from these.
		return strings.TrimSuffix(word, "s")
	case endsInAny(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsInAny(word, "sses", "xes", "ches", "shes", "tuses", "aliases"):
		return strings.TrimSuffix(word, "es")
	default:
		return strings.TrimSuffix(word, "s")
	}
}

func looksPlural(word string) bool {
	if len(word) < len("ids") || !strings.HasSuffix(word, "s") {
		return false
	}
	return !endsInAny(word, "ss", "us", "sis", "alias", "series", "species", "news", "dns", "sms")
}

func endsInAny(word string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}

// Set returns the words of a list that is separated by white space.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
