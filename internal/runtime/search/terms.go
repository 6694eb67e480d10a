package search

import (
	"strings"

	"github.com/toolc/toolc/internal/text/words"
)

// stopWords is English grammar, not any API's vocabulary.
var stopWords = words.Set(`a about all also am an and any are as at be been but by can could did do does for from had has have he her him
	his how i if in into is it its just me more most my of on or our please s she should so some such t than that the their them then there
	these they this those to us was we were what when where which who whom whose why will with would you your`)

// terms returns the stems of the words that carry meaning.
func terms(text string) []string {
	var out []string
	for _, word := range words.Split(text) {
		if !stopWords[word] {
			out = append(out, stem(word))
		}
	}
	return out
}

// stem strips the common English endings, so that "recommend",
// "recommended" and "recommendations" meet.
func stem(word string) string {
	word = words.Singular(word)
	for _, suffix := range []string{"ation", "ing", "ion", "ed", "e"} {
		root, found := strings.CutSuffix(word, suffix)
		if !found || len(root) < 3 || len(root) < 5 && strings.HasSuffix(suffix, "ion") {
			continue
		}
		if last := len(root) - 1; last > 2 && suffix != "e" && root[last] == root[last-1] && !strings.ContainsRune("lsz", rune(root[last])) {
			root = root[:last] // starred, star
		}
		return root
	}
	return word
}
