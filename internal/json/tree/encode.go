package tree

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// Append appends the node as compact JSON, with no HTML escapes.
func (n *Node) Append(out []byte) []byte {
	switch {
	case n == nil || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == String:
		return AppendString(out, n.Text)
	case n.Kind == Array:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.Append(out)
		}
		return append(out, ']')
	case n.Kind == Object:
		out = append(out, '{')
		for i, m := range n.Members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.Append(append(AppendString(out, m.Key), ':'))
		}
		return append(out, '}')
	}
	return append(out, n.Text...)
}

// JSON returns the node as compact JSON.
func (n *Node) JSON() []byte { return n.Append(nil) }

// String returns the node as compact JSON.
func (n *Node) String() string { return string(n.JSON()) }

// MarshalJSON implements json.Marshaler.
func (n *Node) MarshalJSON() ([]byte, error) { return n.JSON(), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := ParseBytes(data)
	if err == nil {
		*n = *parsed
	}
	return err
}

// AppendString appends s as a JSON string, escaped as RFC 8785 asks.
func AppendString(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	start := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
				i += size - 1
				continue
			}
		} else if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out, start = append(out, s[start:i]...), i+1
		switch short := bytes.IndexByte([]byte("\"\\\b\f\n\r\t"), c); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = utf8.AppendRune(out, utf8.RuneError)
		}
	}
	return append(append(out, s[start:]...), '"')
}

// lineWidth is about the widest that AppendPretty lets a value be on one line.
const lineWidth = 100

// deepestIndent keeps indentation from growing a deep value's text quadratically.
const deepestIndent = 24

// Pretty returns the node as a file for people to read and diff.
func (n *Node) Pretty() []byte { return append(n.AppendPretty(nil, 0), '\n') }

// AppendPretty appends the node indented to depth. A short value stays on one
// line, and where it breaks depends on nothing outside it.
func (n *Node) AppendPretty(out []byte, depth int) []byte {
	if !n.Is(Array) && !n.Is(Object) {
		return n.Append(out)
	}
	broken := depth < deepestIndent && n.SizeUpTo(lineWidth) > lineWidth
	separate := func(i int) {
		if i > 0 {
			out = append(out, ',')
		}
		if broken {
			out = AppendIndent(out, depth+1)
		} else if i > 0 {
			out = append(out, ' ')
		}
	}
	brackets := "{}"
	if n.Kind == Array {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for i, item := range n.Items {
		separate(i)
		out = item.AppendPretty(out, depth+1)
	}
	for i, m := range n.Members {
		separate(i)
		out = m.Value.AppendPretty(append(AppendString(out, m.Key), ':', ' '), depth+1)
	}
	if broken {
		out = AppendIndent(out, depth)
	}
	return append(out, brackets[1])
}

// AppendIndent starts a new line at depth.
func AppendIndent(out []byte, depth int) []byte {
	out = append(out, '\n')
	for range depth {
		out = append(out, ' ', ' ')
	}
	return out
}

// SizeUpTo returns the size of the node's compact JSON, less its escapes. It
// stops counting soon after limit.
func (n *Node) SizeUpTo(limit int) int {
	switch {
	case n == nil || n.Kind == Null:
		return len("null")
	case n.Kind == String:
		return len(n.Text) + 2
	case n.Kind != Array && n.Kind != Object:
		return len(n.Text)
	}
	size := 1
	for i := 0; i < len(n.Items) && size <= limit; i++ {
		size += n.Items[i].SizeUpTo(limit-size) + 1
	}
	for i := 0; i < len(n.Members) && size <= limit; i++ {
		size += len(n.Members[i].Key) + n.Members[i].Value.SizeUpTo(limit-size) + 4
	}
	return max(size, 2)
}

// Any returns the value as encoding/json would decode it with UseNumber.
func (n *Node) Any() any {
	switch {
	case n.Is(Bool):
		return n.Text == "true"
	case n.Is(Number):
		return json.Number(n.Text)
	case n.Is(String):
		return n.Text
	case n.Is(Array):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Any()
		}
		return items
	case n.Is(Object):
		members := make(map[string]any, len(n.Members))
		for _, m := range n.Members {
			members[m.Key] = m.Value.Any()
		}
		return members
	}
	return nil
}

// Marshal is json.Marshal without HTML escapes.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// From returns the JSON form of a Go value.
func From(v any) (*Node, error) {
	data, err := Marshal(v)
	if err != nil {
		return nil, err
	}
	return ParseBytes(data)
}

// MustFrom is From for types of the program's own, which always marshal.
func MustFrom(v any) *Node {
	n, err := From(v)
	if err != nil {
		panic(err)
	}
	return n
}
