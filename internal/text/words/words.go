// Package words splits identifiers and prose into words.
package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Split returns the words of a name in lower case, whatever its convention:
// "getHTTPResponse_v2" gives get, http, response, v2.
func Split(name string) []string { return slices.Collect(All(name)) }

// Key returns a name without its case and punctuation, so that "issues/list-comments" and "IssuesListComments" agree.
func Key(name string) string { return strings.Join(Split(name), "") }

// All gives the words of Split one at a time.
func All(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := name; ; {
			var word string
			word, rest = cutWord(rest)
			if word == "" || !yield(strings.ToLower(word)) {
				return
			}
		}
	}
}

// cutWord returns the first word of text, or "" if it has none, and what follows that.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeftFunc(text, isSeparator)
	var previous rune
	for i, r := range text {
		if isSeparator(r) || i > 0 && unicode.IsUpper(r) && capitalStartsWord(previous, text[i+utf8.RuneLen(r):]) {
			return text[:i], text[i:]
		}
		previous = r
	}
	return text, ""
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// capitalStartsWord decides on a capital letter, given the letter or digit before it and the text after it.
func capitalStartsWord(before rune, after string) bool {
	if unicode.IsLower(before) {
		return true
	}
	// The last capital of a run starts the next word, as in "HTTPResponse",
	// unless only a plural's s follows, as in "listIDs".
	return startsInLowerCase(strings.TrimPrefix(after, "s"))
}

func startsInLowerCase(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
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
