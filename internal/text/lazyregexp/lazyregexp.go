// Package lazyregexp compiles a regular expression when it is first used. One in
// a package's variable would otherwise be compiled at each start of a program, needed or not.
package lazyregexp

import (
	"regexp"
	"sync"
)

// Regexp has those methods of [regexp.Regexp] that toolc uses.
type Regexp struct{ compiled func() *regexp.Regexp }

// New is for a pattern in the program's own source. If that is not valid, its first use panics.
func New(pattern string) *Regexp {
	return &Regexp{compiled: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// MatchString reports whether the text holds a match.
func (r *Regexp) MatchString(text string) bool { return r.compiled().MatchString(text) }

// FindStringSubmatch returns the first match and its groups, or nil.
func (r *Regexp) FindStringSubmatch(text string) []string {
	return r.compiled().FindStringSubmatch(text)
}

// FindAllStringSubmatch returns up to n matches, or all of them if n is negative.
func (r *Regexp) FindAllStringSubmatch(text string, n int) [][]string {
	return r.compiled().FindAllStringSubmatch(text, n)
}

// ReplaceAllString replaces each match by a template, in which $1 stands for the first group.
func (r *Regexp) ReplaceAllString(text, template string) string {
	return r.compiled().ReplaceAllString(text, template)
}

// ReplaceAllStringFunc replaces each match by what replace gives for it.
func (r *Regexp) ReplaceAllStringFunc(text string, replace func(string) string) string {
	return r.compiled().ReplaceAllStringFunc(text, replace)
}
