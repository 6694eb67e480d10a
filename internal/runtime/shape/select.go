// Package shape makes a result smaller: to the parts that the config selects,
// and to the size that a model is shown. It works on the JSON text, so that
// it needs little memory beside the result itself.
package shape

import (
	"bytes"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Select returns the selected part of a JSON value. matched is false if the
// value has objects, and none of them has anything that is selected.
func Select(value []byte, selection schema.Selection) (selected []byte, matched bool) {
	// No selection is longer than the whole, so the output never has to grow.
	s := selector{in: rawjson.NewCursor(value), out: make([]byte, 0, len(value))}
	s.value(selection)
	if len(s.out) < cap(s.out)/2 {
		s.out = bytes.Clone(s.out)
	}
	return s.out, s.found || !s.skipped
}

// NoMatch words the warning for a value in which a selection has matched
// nothing. It names what the value has, which is what the config should select from.
func NoMatch(value []byte, paths []string) string {
	return "The config selects " + phrase.Quoted(paths, mostNames) + ", and the answer has none of that" + has(value)
}

// SelectForCaller is Select for paths that a caller gave, with a warning of those that match nothing, or "".
// If none matches, the value stays whole: the call may be a write, which cannot be made again to see its answer.
func SelectForCaller(value []byte, paths []string) (selected []byte, warning string) {
	var missed []string
	for _, path := range paths {
		if _, matched := Select(value, schema.Select([]string{path})); !matched {
			missed = append(missed, path)
		}
	}
	if len(missed) == len(paths) {
		return value, "Nothing in the answer matches select, so it is given whole."
	}
	selected, _ = Select(value, schema.Select(paths))
	if missed != nil {
		warning = "Nothing in the answer matches " + phrase.Quoted(missed, mostNames) + has(value)
	}
	return selected, warning
}

// mostNames is how many paths or members a warning names.
const mostNames = 20

// has ends a warning with the members of a value, or of its first item.
func has(value []byte) string {
	in := rawjson.NewCursor(value)
	if in.Peek() == '[' {
		for range in.Items() {
			break
		}
	}
	var names []string
	for key := range in.Keys() {
		in.Take()
		names = append(names, phrase.Clip(string(key.Name()), 60))
		if len(names) == mostNames {
			break
		}
	}
	if names == nil {
		return "."
	}
	return "; it has " + phrase.Quoted(names, mostNames) + "."
}

// selector copies what is selected in one pass.
type selector struct {
	in  *rawjson.Cursor
	out []byte
	// found is set once a path has led to a value, and skipped once a member has been left out.
	found, skipped bool
}

func (s *selector) value(selection schema.Selection) {
	isPartial := len(selection) > 0
	switch {
	case isPartial && s.in.Peek() == '[':
		s.array(selection)
	case isPartial && s.in.Peek() == '{':
		s.object(selection)
	default:
		s.found = true
		s.out = s.in.Take().Append(s.out)
	}
}

func (s *selector) array(selection schema.Selection) {
	s.out = append(s.out, '[')
	for range s.in.Items() {
		s.out = separate(s.out)
		s.value(selection)
	}
	// An empty list is a true answer: there are no records to select from.
	s.found = s.found || s.out[len(s.out)-1] == '['
	s.out = append(s.out, ']')
}

func (s *selector) object(selection schema.Selection) {
	s.out = append(s.out, '{')
	for key := range s.in.Keys() {
		inner, selected := selection[string(key.Name())]
		if !selected {
			s.in.Take()
			s.skipped = true
			continue
		}
		s.out = appendKey(s.out, key)
		s.value(inner)
	}
	s.out = append(s.out, '}')
}

// separate appends a comma, unless the array or object has only just been opened.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func appendKey(out []byte, key rawjson.Key) []byte {
	out = append(separate(out), key...)
	return append(out, ':')
}
