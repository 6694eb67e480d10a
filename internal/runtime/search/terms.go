package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/words"
)

// stopWords is English grammar, not any API's vocabulary.
var stopWords = words.Set(`
	a about all also am an and any are as at be been but by can could did do does for from had has have he her him
	his how i if in into is it its just me more most my of on or our please s she should so some such t than that
	the their them then there these they this those to us was we were what when where which who whom whose why
	will with would you your`)

// looseHyphen matches a prefix that some write with a hyphen and others without.
var looseHyphen = regexp.MustCompile(`(?i)\b(re|un|de|e)-(\pL)`)

// split returns the words of a text in lower case.
func split(text string) []string {
	if strings.Contains(text, "-") {
		text = looseHyphen.ReplaceAllString(text, "$1$2")
	}
	return words.Split(text)
}

// terms returns the stems of the words that carry meaning.
func terms(text string) []string {
	var out []string
	for _, word := range split(text) {
		if !stopWords[word] {
			out = append(out, stem(word))
		}
	}
	return out
}

func stems(list []string) []string {
	out := make([]string, len(list))
	for i, word := range list {
		out[i] = stem(word)
	}
	return out
}

// root returns what a term shares with the words that are derived from it: "deploy" for "deployment",
// "review" for "reviewer". They mean less nearly the same than the forms that share a stem.
func root(term string) string {
	const shortestRoot = 4
	if before, found := strings.CutSuffix(term, "script"); found {
		return before + "scrib"
	}
	for _, suffix := range []string{"ment", "ator", "rant", "ant", "er", "or", "ee", "at", "al"} {
		if before, found := strings.CutSuffix(term, suffix); found && len(before) >= shortestRoot {
			return before
		}
	}
	return term
}

func distinct(terms []string) []string { return slices.Compact(slices.Sorted(slices.Values(terms))) }

// endings lists what stem strips, each with the shortest root that it may leave, so that "station" stays.
var endings = []struct {
	suffix       string
	shortestRoot int
}{
	{suffix: "ation", shortestRoot: 5},
	{suffix: "ing", shortestRoot: 3},
	{suffix: "ion", shortestRoot: 5},
	{suffix: "ed", shortestRoot: 3},
	{suffix: "e", shortestRoot: 3},
}

// stem strips the common English endings, so that "recommend",
// "recommended" and "recommendations" meet.
func stem(word string) string {
	word = words.Singular(word)
	for _, ending := range endings {
		root, found := strings.CutSuffix(word, ending.suffix)
		if !found || len(root) < ending.shortestRoot {
			continue
		}
		if ending.suffix == "e" {
			return root
		}
		return undoubled(root)
	}
	return word
}

// undoubled removes the letter that an ending doubled, as in "starred". Words such as "add" and "call" have their own.
func undoubled(root string) string {
	last := len(root) - 1
	isDoubled := root[last] == root[last-1]
	isPartOfWord := len(root) <= len("add") || strings.ContainsRune("lsz", rune(root[last]))
	if isDoubled && !isPartOfWord {
		return root[:last]
	}
	return root
}
