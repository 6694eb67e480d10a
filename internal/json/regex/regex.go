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

// Pattern is a compiled pattern, safe for concurrent use.
type Pattern struct {
	source       string
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile uses Go's linear-time engine where it reads the pattern as
// ECMAScript does, and a backtracking one otherwise.
func Compile(source string, timeout time.Duration) (*Pattern, error) {
	// Go's \s is ASCII only, and it takes "[]" and "[^]" for the start of a class.
	differs := strings.Contains(source, `\s`) || strings.Contains(source, `\S`) || strings.Contains(source, "[]") || strings.Contains(source, "[^]")
	linear, err := regexp.Compile(source)
	if err == nil && !differs {
		return &Pattern{source: source, linear: linear}, nil
	}
	p, err := CompileFlags(source, "", timeout)
	if err != nil && linear != nil {
		return &Pattern{source: source, linear: linear}, nil
	}
	return p, err
}

// CompileFlags always uses the backtracking engine. flags holds any of i, m and s.
func CompileFlags(source, flags string, timeout time.Duration) (*Pattern, error) {
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	for flag, option := range map[string]regexp2.RegexOptions{"i": regexp2.IgnoreCase, "s": regexp2.Singleline} {
		if strings.Contains(flags, flag) {
			options |= option
		}
	}
	if strings.Contains(source, `\p{`) || strings.Contains(source, `\P{`) {
		options |= regexp2.Unicode
	}
	re, err := regexp2.Compile(forBacktracker(source, flags), options)
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
		return nil, errors.New(reason)
	}
	re.MatchTimeout = timeout
	return &Pattern{source: source, backtracking: re}, nil
}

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
		if span := p.linear.FindStringIndex(text); span != nil {
			return text[span[0]:span[1]], true, nil
		}
		return "", false, nil
	}
	m, err := p.backtracking.FindStringMatch(text)
	if err != nil {
		return "", false, fmt.Errorf("%w of %v", ErrTimeout, p.backtracking.MatchTimeout)
	}
	if m == nil {
		return "", false, nil
	}
	return m.String(), true, nil
}
