package tree

import (
	"bytes"
	"encoding/json"
	"errors"
)

// RawMember is an object's member whose value has not been parsed.
type RawMember struct {
	Key   string
	Value []byte
}

var errNotObject = errors.New("not a whole JSON object")

// Split finds the members of a JSON object without reading their values, which
// is some ten times quicker than parsing. A fault inside a value shows only
// when that value is parsed.
func Split(data []byte) ([]RawMember, error) {
	rest, ok := bytes.CutPrefix(trimSpace(data), []byte("{"))
	var members []RawMember
	for rest = trimSpace(rest); ok && len(rest) > 0; {
		if rest[0] == '}' && len(trimSpace(rest[1:])) == 0 {
			return members, nil
		}
		if rest[0] != '"' {
			break
		}
		end := stringEnd(rest, 0)
		var m RawMember
		if key := rest[:end]; end > 1 && bytes.IndexByte(key, '\\') < 0 {
			m.Key = string(key[1 : end-1])
		} else if json.Unmarshal(key, &m.Key) != nil {
			break
		}
		rest, ok = bytes.CutPrefix(trimSpace(rest[end:]), []byte(":"))
		end = valueEnd(rest)
		m.Value = bytes.TrimSpace(rest[:end])
		members = append(members, m)
		rest = trimSpace(bytes.TrimPrefix(rest[end:], []byte(",")))
	}
	return nil, errNotObject
}

func trimSpace(data []byte) []byte { return bytes.TrimLeft(data, " \t\r\n") }

// stringEnd returns the index after the string that opens at start.
func stringEnd(data []byte, start int) int {
	for i := start + 1; ; i++ {
		next := bytes.IndexByte(data[i:], '"')
		if next < 0 {
			return len(data)
		}
		i += next
		escaped := false
		for j := i - 1; data[j] == '\\'; j-- {
			escaped = !escaped
		}
		if !escaped {
			return i + 1
		}
	}
}

// valueEnd returns the index of the ',' or '}' that ends a member's value.
func valueEnd(data []byte) int {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return i
			}
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}
