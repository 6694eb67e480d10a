package quickfmt

import (
	"bytes"
	"go/token"
	"strconv"
	"strings"
	"unicode/utf8"
)

// row is a struct's field or a constant. gofmt puts its three cells in columns.
type row struct {
	// comment is the lines above it.
	comment   string
	name, typ string
	// last is the field's tag, or the constant's value with its "=".
	last string
}

// appendTable appends a struct whose fields all have tags, or a list of
// constants that all have types. It reports whether the code is one of those.
func (f *Formatter) appendTable(out []byte, code string) (_ []byte, ok bool) {
	opening, body, _ := strings.Cut(code, "\n")
	var closing string
	var readRow func(line string) (row, bool)
	name := structName(opening)
	switch {
	case name != "":
		opening, closing, readRow = "type "+name+" struct {", "}", f.readField
	case opening == "const (":
		closing, readRow = ")", readConstant
	default:
		return nil, false
	}

	f.rows = f.rows[:0]
	for body != closing {
		comment, rest := cutComment(body)
		line, rest, _ := strings.Cut(rest, "\n")
		r, ok := readRow(line)
		if !ok || !isSettled(comment) {
			return nil, false
		}
		r.comment = comment
		f.rows = append(f.rows, r)
		body = rest
	}
	out = append(out, opening...)
	out = append(out, '\n')
	out = appendRows(out, f.rows)
	return append(out, closing...), len(f.rows) > 0
}

// structName returns the name in the first line of a struct's declaration, or "" for any other line.
func structName(line string) string {
	name, isType := strings.CutPrefix(line, "type ")
	name, isStruct := strings.CutSuffix(name, " struct{")
	if !isType || !isStruct || !token.IsIdentifier(name) {
		return ""
	}
	return name
}

// readField reads a line such as "Tags [] string `json:"tags"`".
func (f *Formatter) readField(line string) (row, bool) {
	name, rest, _ := strings.Cut(line, " ")
	typ, _, _ := strings.Cut(rest, " `")
	tag := strings.TrimPrefix(rest[len(typ):], " ")
	if !token.IsIdentifier(name) || !isString(tag) {
		return row{}, false
	}
	typ = f.formatType(typ)
	return row{name: name, typ: typ, last: tag}, typ != ""
}

// formatType returns "" for a type that is not plain.
func (f *Formatter) formatType(typ string) string {
	// A shape is a declaration, and this start of one can be followed only by a type.
	const start = "type _ []"
	var room [128]byte
	declaration, _ := f.appendByShape(room[:0], start+typ)
	return string(bytes.TrimPrefix(declaration, []byte(start)))
}

// readConstant reads a line such as `ColorRed Color = "red"`.
func readConstant(line string) (row, bool) {
	name, rest, _ := strings.Cut(line, " ")
	typ, assignment, _ := strings.Cut(rest, " ")
	value, isAssigned := strings.CutPrefix(assignment, "= ")
	ok := token.IsIdentifier(name) && token.IsIdentifier(typ) && isAssigned && (isString(value) || isInteger(value))
	return row{name: name, typ: typ, last: assignment}, ok
}

func isString(text string) bool {
	literal, err := strconv.QuotedPrefix(text)
	return err == nil && literal == text && text[0] != '\''
}

func isInteger(text string) bool {
	n, err := strconv.Atoi(text)
	return err == nil && strconv.Itoa(n) == text
}

// appendRows aligns each run of rows by itself. A comment starts a new run.
func appendRows(out []byte, rows []row) []byte {
	for len(rows) > 0 {
		end := 1
		for end < len(rows) && rows[end].comment == "" {
			end++
		}
		out = appendRun(out, rows[:end])
		rows = rows[end:]
	}
	return out
}

func appendRun(out []byte, run []row) []byte {
	for line := range strings.Lines(run[0].comment) {
		out = append(out, '\t')
		out = append(out, line...)
	}
	var nameWidth, typeWidth int
	for _, r := range run {
		nameWidth = max(nameWidth, utf8.RuneCountInString(r.name))
		typeWidth = max(typeWidth, utf8.RuneCountInString(r.typ))
	}
	for _, r := range run {
		out = append(out, '\t')
		out = appendCell(out, r.name, nameWidth)
		out = appendCell(out, r.typ, typeWidth)
		out = append(out, r.last...)
		out = append(out, '\n')
	}
	return out
}

// appendCell pads a cell to the width of its column, and one space more.
func appendCell(out []byte, cell string, width int) []byte {
	out = append(out, cell...)
	for range width + 1 - utf8.RuneCountInString(cell) {
		out = append(out, ' ')
	}
	return out
}
