// Package words splits identifiers and prose into words.
package words

import (
	"strings"
	"unicode"
)

// Split returns the words of a name in lower case, whatever its convention:
// "getHTTPResponse_v2" gives get, http, response, v2.
func Split(name string) []string {
	var out []string
	runes := []rune(name)
	lower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	start := 0
	flush := func(end int) {
		if end > start {
			out = append(out, strings.ToLower(string(runes[start:end])))
		}
		start = end
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			flush(i)
			start++
		case i == start || !unicode.IsUpper(r):
		case lower(i - 1):
			flush(i)
		// The last capital of a run starts the next word, unless only a plural's s follows: "listIDs".
		case lower(i+1) && (runes[i+1] != 's' || lower(i+2)):
			flush(i)
		}
	}
	flush(len(runes))
	return out
}

// Singular undoes the regular English plurals of a lower-case word.
func Singular(word string) string {
	ends := func(suffixes ...string) bool {
		for _, suffix := range suffixes {
			if strings.HasSuffix(word, suffix) {
				return true
			}
		}
		return false
	}
	switch {
	case word == "people":
		return "person"
	case word == "children":
		return "child"
	case len(word) < 3 || !ends("s") || ends("ss", "us", "sis", "alias", "series", "species", "news", "dns", "sms"):
		return word
	case ends("movies", "cookies", "caches") || len(word) <= 4:
		return word[:len(word)-1]
	case ends("ies"):
		return word[:len(word)-3] + "y"
	case ends("sses", "xes", "ches", "shes", "tuses", "aliases"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}

// Set returns the words of a list that is separated by white space.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
