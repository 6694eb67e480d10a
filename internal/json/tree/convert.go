package tree

import (
	"bytes"
	"encoding/json"
)

// MarshalJSON implements json.Marshaler.
func (n *Node) MarshalJSON() ([]byte, error) { return n.JSON(), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := ParseBytes(data)
	if err != nil {
		return err
	}
	*n = *parsed
	return nil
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
