// Package shape makes a result smaller: to the parts that the config selects,
// and to the size that a model is shown. It works on the JSON text, so that
// it needs little memory beside the result itself.
package shape

import (
	"bytes"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/schema"
)

// Select returns the selected part of a JSON value.
func Select(value []byte, selection schema.Selection) []byte {
	// No selection is longer than the whole, so the output never has to grow.
	s := selector{in: rawjson.NewCursor(value), out: make([]byte, 0, len(value))}
	s.value(selection)
	if len(s.out) < cap(s.out)/2 {
		return bytes.Clone(s.out)
	}
	return s.out
}

// selector copies what is selected in one pass.
type selector struct {
	in  *rawjson.Cursor
	out []byte
}

func (s *selector) value(selection schema.Selection) {
	isPartial := len(selection) > 0
	switch {
	case isPartial && s.in.Peek() == '[':
		s.array(selection)
	case isPartial && s.in.Peek() == '{':
		s.object(selection)
	default:
		s.out = s.in.Take().Append(s.out)
	}
}

func (s *selector) array(selection schema.Selection) {
	s.out = append(s.out, '[')
	for range s.in.Items() {
		s.out = separate(s.out)
		s.value(selection)
	}
	s.out = append(s.out, ']')
}

func (s *selector) object(selection schema.Selection) {
	s.out = append(s.out, '{')
	for key := range s.in.Keys() {
		inner, selected := selection[string(key.Name())]
		if !selected {
			s.in.Take()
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
