package filter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
	"github.com/toolc/toolc/internal/text/words"
)

var (
	readOnlyWords = words.Set("read-only readonly read_only")
	negations     = words.Set("except exclude excluding without not")
	fillers       = words.Set(`
		a all an and any api apis but endpoint endpoints everything for from in include including just of only
		operation operations or path paths please plus route routes tag tagged tags the tool tools under with &`)
)

// HintError means that a hint has a word that could mean anything.
type HintError string

func (e HintError) Error() string { return string(e) }

// FromHint returns the filter for words such as "read-only issues except /admin".
func FromHint(hint string, tools []*model.Tool) (*Filter, error) {
	p := hintParser{tools: tools, tags: byTag.known(tools)}
	for rest := tokens(hint); len(rest) > 0; {
		read, err := p.next(rest)
		if err != nil {
			return nil, err
		}
		rest = rest[read:]
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	return filterOf(p.keep, p.drop), nil
}

// tokens splits at spaces and commas, and drops the punctuation around each word.
func tokens(text string) []string {
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' }
	var out []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		word = strings.Trim(word, "\"'`“”‘’()")
		word = strings.TrimRight(word, ".:!")
		if word != "" {
			out = append(out, word)
		}
	}
	return out
}

type hintParser struct {
	tools []*model.Tool
	tags  []string

	keep, drop clause
	// negated is set from the first negation on.
	negated bool
}

func (p *hintParser) current() *clause {
	if p.negated {
		return &p.drop
	}
	return &p.keep
}

// next reads the phrase that rest starts with, and returns how many words it has.
func (p *hintParser) next(rest []string) (read int, err error) {
	word := rest[0]
	tag, tagWords := p.longestTag(rest)
	switch {
	case readOnlyWords[word]:
		p.current().readOnly = true
	case word == "read" && len(rest) > 1 && rest[1] == "only":
		p.current().readOnly = true
		return 2, nil
	case tagWords > 1:
		// A tag such as "Not Found" wins over what its first word means alone.
		p.current().addTag(tag)
		return tagWords, nil
	case negations[word]:
		p.negated = true
	case fillers[word]:
		p.current().noteFiller(tag)
	case tagWords == 1:
		p.current().addTag(tag)
	case strings.HasPrefix(word, "/"):
		return 1, p.addPath(word)
	default:
		return 0, p.unknownWord(word)
	}
	return 1, nil
}

// longestTag returns the tag that rest starts with, and how many words it has, or 0.
func (p *hintParser) longestTag(rest []string) (tag string, length int) {
	for _, candidate := range p.tags {
		own := tokens(candidate)
		startsRest := len(own) <= len(rest) && slices.Equal(own, rest[:len(own)])
		if startsRest && len(own) > length {
			tag, length = candidate, len(own)
		}
	}
	return tag, length
}

func (p *hintParser) addPath(path string) error {
	below := byPath.matching(path)
	if !slices.ContainsFunc(p.tools, below) {
		return p.errorf("no path starts with %q", path)
	}
	p.current().add(path, below)
	return nil
}

func (p *hintParser) unknownWord(word string) error {
	near := suggest.Near(word, append([]string{"read-only"}, p.tags...), 1)
	if near == nil {
		return p.errorf("%q means nothing here", word)
	}
	return p.errorf("%q means nothing here (did you mean %q?)", word, near[0])
}

func (p *hintParser) finish() error {
	// In "read-only operations" and "operations except x" the word is filler, even if it is also a tag.
	if !p.negated && !p.keep.readOnly {
		p.keep.fallBackOnFiller()
	}
	p.drop.fallBackOnFiller()
	switch {
	case p.negated && p.drop.tests == nil && !p.drop.readOnly:
		return p.errorf("nothing follows the word that takes away")
	case p.drop.readOnly && p.drop.tests != nil:
		// Read to the letter, this would leave the writes and nothing else.
		return p.errorf("read-only stands among what is taken away; put it first")
	}
	return nil
}

func (p *hintParser) errorf(format string, args ...any) error {
	const mostListed = 200
	tags := "there are no tags"
	if len(p.tags) > 0 {
		tags = "the tags are " + phrase.Quoted(p.tags, mostListed)
	}
	fault := fmt.Sprintf(format, args...)
	return HintError("--filter: " + fault + "; use read-only, tags, paths that start with / and except; " + tags)
}

// clause is the part of a hint before its first negation, or the part after.
type clause struct {
	tests []test
	// subjects names what each test looks for.
	subjects []string
	readOnly bool
	// fillerTag is the first filler word that is also a tag. It counts only if nothing else is named.
	fillerTag string
}

func (c *clause) add(subject string, matches test) {
	c.subjects = append(c.subjects, subject)
	c.tests = append(c.tests, matches)
}

func (c *clause) addTag(tag string) {
	wanted := tokens(tag)
	isWanted := func(own string) bool { return slices.Equal(tokens(own), wanted) }
	c.add(tag, func(t *model.Tool) bool { return slices.ContainsFunc(t.Tags, isWanted) })
}

// noteFiller is given the tag that a filler word also is, or "".
func (c *clause) noteFiller(tag string) {
	if c.fillerTag == "" {
		c.fillerTag = tag
	}
}

func (c *clause) fallBackOnFiller() {
	if c.tests == nil && c.fillerTag != "" {
		c.addTag(c.fillerTag)
	}
}

// summary names the subjects, or only counts them, since a basis must be one sentence of at most thirty words.
func (c *clause) summary() string {
	const mostSubjects, mostWords = 3, 9
	listed := phrase.List(c.subjects, mostSubjects)
	if len(strings.Fields(listed)) > mostWords || strings.Contains(listed, ". ") {
		return fmt.Sprintf("%d tags or paths", len(c.subjects))
	}
	return listed
}

func filterOf(keep, drop clause) *Filter {
	f := &Filter{wanted: keep.tests, unwanted: drop.tests}
	basis := "Kept all operations"
	if keep.readOnly {
		f.needed = []test{readOnly}
		basis = "Kept the read-only operations"
	}
	if keep.tests != nil {
		basis += " under " + keep.summary()
	}
	switch {
	case drop.readOnly:
		f.unwanted = []test{readOnly}
		basis += " except the read-only ones"
	case drop.tests != nil:
		basis += " except those under " + drop.summary()
	}
	f.Basis = basis + "."
	return f
}
