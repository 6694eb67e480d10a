// Package diag collects what is wrong with an input file, worded as a compiler would.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/json/tree"
)

// Severity says what a fault cost.
type Severity uint8

// The severities, mildest first.
const (
	// Warning means that something was repaired or dropped, and the tool was made.
	Warning Severity = iota
	// LeftOut means that one operation did not become a tool.
	LeftOut
	// Error means that there is no result.
	Error
)

// Place is a position in a named file.
type Place struct {
	File string
	tree.Pos
}

func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, max(p.Column, 1))
}

// Diagnostic is one fault. Its message ends with the remedy, where there is one.
type Diagnostic struct {
	Place    Place
	Severity Severity
	Message  string
}

// Errorf returns a diagnostic of severity Error.
func Errorf(at Place, format string, args ...any) Diagnostic {
	return Diagnostic{at, Error, fmt.Sprintf(format, args...)}
}

// Error returns the diagnostic on one line, with nothing in it that a terminal would obey.
func (d Diagnostic) Error() string {
	text := [...]string{"warning: ", "left out: ", ""}[d.Severity] + d.Message
	if d.Place.File != "" {
		text = d.Place.String() + ": " + text
	}
	return Printable(text)
}

// Printable replaces control characters with spaces.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// List gathers the diagnostics of one run. As an error, it stands for those of severity Error.
type List []Diagnostic

// Add records a diagnostic.
func (l *List) Add(severity Severity, at Place, format string, args ...any) {
	*l = append(*l, Diagnostic{at, severity, fmt.Sprintf(format, args...)})
}

// Of returns the diagnostics of one severity, in file order and without repeats.
func (l List) Of(severity Severity) List {
	out := slices.DeleteFunc(slices.Clone(l), func(d Diagnostic) bool { return d.Severity != severity })
	slices.SortFunc(out, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Line, b.Place.Line),
			cmp.Compare(a.Place.Column, b.Place.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(out)
}

// Err returns the errors among the diagnostics, or nil.
func (l List) Err() error {
	if errs := l.Of(Error); len(errs) > 0 {
		return errs
	}
	return nil
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}
