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

// prefix returns what a message of this severity starts with. An error needs no word.
func (s Severity) prefix() string {
	switch s {
	case Warning:
		return "warning: "
	case LeftOut:
		return "left out: "
	}
	return ""
}

// Place is a position in a named file. Without a line, it is the file as a whole.
type Place struct {
	File string
	tree.Pos
}

// String returns the place as editors read it: file:line:column.
func (p Place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, max(p.Column, 1))
}

func (p Place) compare(other Place) int {
	return cmp.Or(
		cmp.Compare(p.File, other.File),
		cmp.Compare(p.Line, other.Line),
		cmp.Compare(p.Column, other.Column),
	)
}

// Diagnostic is one fault. Its message ends with the remedy, where there is one.
type Diagnostic struct {
	Place    Place
	Severity Severity
	Message  string
	// Prominent is set for a warning that the user can act on, which must not be lost among a vendor's thousands.
	Prominent bool
}

// Errorf returns a diagnostic of severity Error.
func Errorf(at Place, format string, args ...any) Diagnostic {
	return Diagnostic{Place: at, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Error returns the diagnostic on one line, with nothing in it that a terminal would obey.
func (d Diagnostic) Error() string {
	text := d.Severity.prefix() + d.Message
	if d.Place.File != "" {
		text = d.Place.String() + ": " + text
	}
	return Printable(text)
}

// Printable replaces control characters with spaces. Messages quote a vendor's
// text, which could otherwise move the cursor or fake a line of output.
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
	*l = append(*l, Diagnostic{Place: at, Severity: severity, Message: fmt.Sprintf(format, args...)})
}

// WarnOfConfig adds a warning about the config, which must not be lost among those about a vendor's spec.
func (l *List) WarnOfConfig(at Place, format string, args ...any) {
	*l = append(*l, Diagnostic{Place: at, Severity: Warning, Message: fmt.Sprintf(format, args...), Prominent: true})
}

// Of returns the diagnostics of one severity, in file order. A fault in a part
// that several operations share is found several times, and is listed once.
func (l List) Of(severity Severity) List {
	var chosen List
	for _, d := range l {
		if d.Severity == severity {
			chosen = append(chosen, d)
		}
	}
	slices.SortFunc(chosen, func(a, b Diagnostic) int {
		return cmp.Or(a.Place.compare(b.Place), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(chosen)
}

// Err returns the errors among the diagnostics, or nil.
func (l List) Err() error {
	if errs := l.Of(Error); len(errs) > 0 {
		return errs
	}
	return nil
}

// Error returns the diagnostics, one a line.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}
