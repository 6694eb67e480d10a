package lock

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
)

const header = "# Written by toolc generate. Commit it: it keeps names and times steady.\n"

// Encode returns the lock's text, sorted so that a change is a small diff.
func (l Lock) Encode() []byte {
	out := fmt.Appendf(nil, "%sversion %d\n", header, format)
	for _, catalog := range slices.Sorted(maps.Keys(l)) {
		out = append(out, '\n')
		out = appendLine(out, "catalog", catalog)
		out = l[catalog].append(out)
	}
	return out
}

func (s *Section) append(out []byte) []byte {
	if s.Source != "" {
		out = appendLine(out, "source", s.Source)
	}
	if len(s.Files) > 0 {
		out = appendLine(out, "files", s.Files...)
	}
	byName := func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) }
	for _, e := range slices.SortedFunc(slices.Values(s.Tools), byName) {
		out = e.append(out)
	}
	for _, place := range slices.Sorted(maps.Keys(s.GoNames)) {
		// A Go name is never quoted, even if it is not ASCII.
		out = appendLine(out, "go "+s.GoNames[place], place)
	}
	return out
}

func (e *Entry) append(out []byte) []byte {
	kind := "tool "
	if e.Gone {
		kind = "gone "
	}
	out = append(out, kind+e.Name...)
	changed := e.Changed.UTC().Format(model.TimeLayout)
	for _, a := range e.attributes(&changed) {
		if *a.value != "" {
			out = append(out, " "+a.key+"="+quote(*a.value)...)
		}
	}
	return append(out, '\n')
}

// appendLine writes start as it is, and then each field in quotes if it needs them.
func appendLine(out []byte, start string, fields ...string) []byte {
	out = append(out, start...)
	for _, field := range fields {
		out = append(out, ' ')
		out = append(out, quote(field)...)
	}
	return append(out, '\n')
}

func quote(text string) string {
	needsQuotes := func(r rune) bool { return r <= ' ' || r == '"' || r > '~' }
	if text == "" || strings.ContainsFunc(text, needsQuotes) {
		return strconv.Quote(text)
	}
	return text
}
