// Package regex matches ECMAScript patterns, the dialect of JSON Schema, within a time limit.
package regex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// DefaultTimeout is how long one match may take.
const DefaultTimeout = 250 * time.Millisecond

// ErrTimeout is the error of a match that ran past its limit.
var ErrTimeout = errors.New("the match ran past its time limit")

// Pattern is a compiled pattern, safe for concurrent use. It has exactly one of the two engines.
type Pattern struct {
	source       string
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile uses Go's linear-time engine where it reads the pattern as
// ECMAScript does, and a backtracking one otherwise.
func Compile(source string, timeout time.Duration) (*Pattern, error) {
	linear, err := regexp.Compile(source)
	if err != nil {
		return CompileFlags(source, "", timeout)
	}
	if goReadsDifferently(source) {
		// If the other engine cannot read the pattern, Go's reading is better than none.
		if faithful, err := CompileFlags(source, "", timeout); err == nil {
			return faithful, nil
		}
	}
	return &Pattern{source: source, linear: linear}, nil
}

// goReadsDifferently looks for \s, which in Go is only ASCII space, and for
// "[]" and "[^]", which Go takes for the start of a longer class.
func goReadsDifferently(source string) bool {
	return containsAny(source, `\s`, `\S`, "[]", "[^]")
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// CompileFlags always uses the backtracking engine. flags holds any of i, m and s.
func CompileFlags(source, flags string, timeout time.Duration) (*Pattern, error) {
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(flags, "i") {
		options |= regexp2.IgnoreCase
	}
	if strings.Contains(flags, "s") {
		options |= regexp2.Singleline
	}
	if containsAny(source, `\p{`, `\P{`) {
		options |= regexp2.Unicode
	}
	compiled, err := regexp2.Compile(forBacktracker(source, flags), options)
	if err != nil {
		return nil, reasonOf(err)
	}
	compiled.MatchTimeout = timeout
	return &Pattern{source: source, backtracking: compiled}, nil
}

// reasonOf strips the pattern from an error of regexp2, since it is the rewritten one and not the user's.
func reasonOf(err error) error {
	message := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
	reason, _, _ := strings.Cut(message, " in `")
	return errors.New(reason)
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }

// Match reports whether the pattern occurs anywhere in text.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	_, found, err := p.Find(text)
	return found, err
}

// Find returns the first match in text.
func (p *Pattern) Find(text string) (match string, found bool, err error) {
	if p.linear != nil {
		span := p.linear.FindStringIndex(text)
		if span == nil {
			return "", false, nil
		}
		return text[span[0]:span[1]], true, nil
	}
	first, err := p.backtracking.FindStringMatch(text)
	if err != nil {
		return "", false, fmt.Errorf("%w of %v", ErrTimeout, p.backtracking.MatchTimeout)
	}
	if first == nil {
		return "", false, nil
	}
	return first.String(), true, nil
}
