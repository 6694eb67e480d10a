// Package quickfmt formats generated Go exactly as gofmt does, in a fraction of its time.
//
// Bindings repeat a few dozen shapes thousands of times, with other names in them.
// So go/format lays out each shape once, and the names are filled in. The rows of a
// struct or a list of constants are then aligned here, and comments are copied.
//
// That covers only plain code, as jennifer writes it. Wherever there is any
// doubt about the result, the whole fragment goes to go/format instead.
package quickfmt

import (
	"bytes"
	"go/format"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Formatter remembers the shapes that it has met. The zero value is ready for use.
type Formatter struct {
	// layouts holds the layout of each shape, which is nil for one that is not plain.
	layouts map[string]layout
	// The rest is room that one declaration after another uses.
	shape []byte
	names []string
	rows  []row
}

// Append appends a list of declarations, formatted and without empty lines around them.
func (f *Formatter) Append(out []byte, fragment string) ([]byte, error) {
	if formatted, ok := f.appendPlain(out, fragment); ok {
		return formatted, nil
	}
	formatted, err := gofmt(fragment)
	return append(out, formatted...), err
}

func gofmt(fragment string) ([]byte, error) {
	// gofmt takes a comment on the first line of a fragment for no part of the
	// doc comment below it, and would drop the break before the second paragraph.
	formatted, err := format.Source([]byte("\n" + fragment))
	return bytes.Trim(formatted, "\n"), err
}

// appendPlain is Append for plain declarations with an empty line between each two. It reports whether they are such.
func (f *Formatter) appendPlain(out []byte, fragment string) (_ []byte, ok bool) {
	if !isPrintable(fragment) {
		return nil, false
	}
	separator := ""
	for declaration := range strings.SplitSeq(fragment, "\n\n") {
		declaration = strings.Trim(declaration, "\n")
		if declaration == "" {
			continue
		}
		out, ok = f.appendDeclaration(append(out, separator...), declaration)
		if !ok {
			return nil, false
		}
		separator = "\n\n"
	}
	return out, ok
}

func (f *Formatter) appendDeclaration(out []byte, declaration string) (_ []byte, ok bool) {
	comment, code := cutComment(declaration)
	if !isSettled(comment) {
		return nil, false
	}
	out = append(out, comment...)
	if table, ok := f.appendTable(out, code); ok {
		return table, true
	}
	return f.appendByShape(out, code)
}

// isPrintable reports whether text has nothing unseen in it but spaces and line feeds.
func isPrintable(text string) bool {
	for _, r := range text {
		isPlainASCII := ' ' <= r && r <= '~' || r == '\n'
		if !isPlainASCII && (r == utf8.RuneError || !unicode.IsPrint(r)) {
			return false
		}
	}
	return true
}
