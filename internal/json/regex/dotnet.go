package regex

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	notLineEnd = `[^\n\r\u2028\u2029]`
	lineStart  = `(?<!` + notLineEnd + `)`
	lineEnd    = `(?!` + notLineEnd + `)`

	wordBefore     = `(?<=[A-Za-z0-9_])`
	wordAfter      = `(?=[A-Za-z0-9_])`
	noWordBefore   = `(?<![A-Za-z0-9_])`
	noWordAfter    = `(?![A-Za-z0-9_])`
	wordBoundary   = `(?:` + wordBefore + noWordAfter + `|` + noWordBefore + wordAfter + `)`
	noWordBoundary = `(?:` + wordBefore + wordAfter + `|` + noWordBefore + noWordAfter + `)`
)

var (
	surrogatePair  = regexp.MustCompile(`^\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	namedReference = regexp.MustCompile(`\\k<([\w$]+)>`)
)

// forBacktracker spells out what regexp2 reads as .NET does even in its
// ECMAScript mode: line ends, word boundaries, \A and \z, and the numbers of named groups.
func forBacktracker(source, flags string) string {
	r := dotnetRewriter{
		dotMatchesAll: strings.Contains(flags, "s"),
		multiline:     strings.Contains(flags, "m"),
		groupNumbers:  map[string]int{},
	}
	rewritten := rewrite(source, r.next)
	// A reference may come before its group, so references are numbered last.
	return namedReference.ReplaceAllStringFunc(rewritten, r.numberReference)
}

// dotnetRewriter holds what forBacktracker knows as it moves through a pattern.
type dotnetRewriter struct {
	dotMatchesAll, multiline bool

	inClass bool
	groups  int
	// groupNumbers is needed because .NET numbers named groups after all the others.
	groupNumbers map[string]int
}

func (r *dotnetRewriter) next(rest string) (token, replacement string) {
	if pair := surrogatePair.FindStringSubmatch(rest); pair != nil {
		return pair[0], joinSurrogates(pair[1], pair[2])
	}
	token = firstToken(rest)
	switch token {
	case `\A`, `\Z`, `\z`, `\G`, `\a`, `\e`:
		// In ECMAScript these are plain letters.
		return token, token[1:]
	case "[":
		if r.inClass {
			// In .NET a bracket inside a class can start a subtraction.
			return token, `\[`
		}
		r.inClass = true
	case "]":
		r.inClass = false
	}
	switch {
	case r.inClass:
		return token, token
	case token == "(":
		return r.openGroup(rest)
	default:
		return token, r.spellOut(token)
	}
}

func joinSurrogates(highHex, lowHex string) string {
	high, _ := strconv.ParseUint(highHex, 16, 16)
	low, _ := strconv.ParseUint(lowHex, 16, 16)
	return string(utf16.DecodeRune(rune(high), rune(low)))
}

// openGroup counts the groups that capture, and turns a named one into a plain one.
func (r *dotnetRewriter) openGroup(rest string) (opener, replacement string) {
	opener = groupOpener.FindString(rest)
	name, isNamed := groupName(opener)
	if opener != "(" && !isNamed {
		return opener, opener
	}
	r.groups++
	if isNamed {
		r.groupNumbers[name] = r.groups
	}
	return opener, "("
}

// spellOut rewrites a token that stands outside a class.
func (r *dotnetRewriter) spellOut(token string) string {
	switch {
	case token == `\b`:
		return wordBoundary
	case token == `\B`:
		return noWordBoundary
	case token == "." && !r.dotMatchesAll:
		return notLineEnd
	case token == "^" && r.multiline:
		return lineStart
	case token == "$" && r.multiline:
		return lineEnd
	}
	return token
}

// numberReference turns \k<year> into (?:\1). The group keeps a following digit out of the number.
func (r *dotnetRewriter) numberReference(reference string) string {
	name := reference[len(`\k<`) : len(reference)-len(">")]
	number, known := r.groupNumbers[name]
	if !known {
		return reference
	}
	return `(?:\` + strconv.Itoa(number) + ")"
}
