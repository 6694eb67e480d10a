package filter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

var (
	negations = []string{"except", "exclude", "excluding", "without", "not"}
	fillers   = strings.Fields(`a all an and any api apis but endpoint endpoints everything for from in include including just of only
		operation operations or path paths please plus route routes tag tagged tags the tool tools under with &`)
)

// HintError means that a hint has a word that could mean anything.
type HintError string

func (e HintError) Error() string { return string(e) }

// clause is the part of a hint before its first negation, or the part after.
type clause struct {
	tests []test
	// shown names what the tests look for.
	shown    []string
	readOnly bool
	// fillerTags are the tags that are also filler words. They count only if nothing else is named.
	fillerTags []string
}

func (c *clause) addTag(tag string) {
	c.tests = append(c.tests, func(t *model.Tool) bool {
		return slices.ContainsFunc(t.Tags, func(own string) bool { return slices.Equal(tokens(own), tokens(tag)) })
	})
	c.shown = append(c.shown, tag)
}

// tokens splits at spaces and commas, and drops the punctuation around each word.
func tokens(text string) []string {
	var out []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }) {
		if word = strings.TrimRight(strings.Trim(word, "\"'`“”‘’()"), ".:!"); word != "" {
			out = append(out, word)
		}
	}
	return out
}

// FromHint returns the filter for words such as "read-only issues except /admin".
func FromHint(hint string, tools []*model.Tool) (*Filter, error) {
	tags := known(tools, tagsOf)
	var keep, drop clause
	current := &keep
	for words := tokens(hint); len(words) > 0; {
		word := words[0]
		tag, length := longestTag(words, tags)
		switch {
		case word == "read-only" || word == "readonly" || word == "read_only":
			current.readOnly, length = true, 1
		case word == "read" && len(words) > 1 && words[1] == "only":
			current.readOnly, length = true, 2
		case length <= 1 && slices.Contains(negations, word):
			current, length = &drop, 1
		case length <= 1 && slices.Contains(fillers, word):
			if length = 1; tag != "" {
				current.fillerTags = append(current.fillerTags, tag)
			}
		case length > 0:
			current.addTag(tag)
		case word[0] == '/':
			below := glob(word, pathOf, true)
			if length = 1; !slices.ContainsFunc(tools, below) {
				return nil, hintError(tags, "no path starts with %q", word)
			}
			current.tests, current.shown = append(current.tests, below), append(current.shown, word)
		default:
			if near := suggest.Near(word, append([]string{"read-only"}, tags...), 1); near != nil {
				return nil, hintError(tags, "%q means nothing here (did you mean %q?)", word, near[0])
			}
			return nil, hintError(tags, "%q means nothing here", word)
		}
		words = words[length:]
	}
	for _, c := range []*clause{&keep, &drop} {
		if c.tests == nil && c.fillerTags != nil && (c == &drop || current == &keep && !keep.readOnly) {
			c.addTag(c.fillerTags[0])
		}
	}
	switch {
	case current == &drop && drop.tests == nil && !drop.readOnly:
		return nil, hintError(tags, "nothing follows the word that takes away")
	case drop.readOnly && drop.tests != nil:
		// Read to the letter, this would leave the writes and nothing else.
		return nil, hintError(tags, "read-only stands among what is taken away; put it first")
	}
	return newHintFilter(keep, drop), nil
}

func longestTag(words, tags []string) (tag string, length int) {
	for _, candidate := range tags {
		if own := tokens(candidate); len(own) > length && len(own) <= len(words) && slices.Equal(own, words[:len(own)]) {
			tag, length = candidate, len(own)
		}
	}
	return tag, length
}

func hintError(tags []string, format string, args ...any) error {
	listed := "there are no tags"
	if len(tags) > 0 {
		listed = "the tags are " + phrase.Quoted(tags, 200)
	}
	return HintError("--filter: " + fmt.Sprintf(format, args...) + "; use read-only, tags, paths that start with / and except; " + listed)
}

func newHintFilter(keep, drop clause) *Filter {
	f := &Filter{wanted: keep.tests, unwanted: drop.tests, Basis: "Kept all operations"}
	// The basis may have thirty words, however many the hint had.
	some := func(shown []string) string {
		if listed := phrase.List(shown, 3); len(strings.Fields(listed)) <= 9 && !strings.Contains(listed, ". ") {
			return listed
		}
		return fmt.Sprintf("%d tags or paths", len(shown))
	}
	if keep.readOnly {
		f.needed, f.Basis = []test{readOnly}, "Kept the read-only operations"
	}
	if keep.shown != nil {
		f.Basis += " under " + some(keep.shown)
	}
	if drop.readOnly {
		f.unwanted, f.Basis = []test{readOnly}, f.Basis+" except the read-only ones"
	} else if drop.shown != nil {
		f.Basis += " except those under " + some(drop.shown)
	}
	f.Basis += "."
	return f
}
