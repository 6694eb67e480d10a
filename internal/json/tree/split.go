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
	rest, opened := cutToken(data, "{")
	if !opened {
		return nil, errNotObject
	}
	var members []RawMember
	for !isClosingBrace(rest) {
		key, afterKey, ok := cutKey(rest)
		if !ok {
			return nil, errNotObject
		}
		end := valueEnd(afterKey)
		members = append(members, RawMember{Key: key, Value: bytes.TrimSpace(afterKey[:end])})
		rest, _ = cutToken(afterKey[end:], ",")
	}
	return members, nil
}

func trimSpace(data []byte) []byte { return bytes.TrimLeft(data, " \t\r\n") }

// cutToken removes leading space, and then the token if it comes next.
func cutToken(data []byte, token string) (rest []byte, found bool) {
	return bytes.CutPrefix(trimSpace(data), []byte(token))
}

// isClosingBrace reports whether nothing is left but the end of the object.
func isClosingBrace(data []byte) bool {
	rest, closed := cutToken(data, "}")
	return closed && len(trimSpace(rest)) == 0
}

// cutKey reads a member's key and the colon after it.
func cutKey(data []byte) (key string, rest []byte, ok bool) {
	data = trimSpace(data)
	if !bytes.HasPrefix(data, []byte(`"`)) {
		return "", nil, false
	}
	end := stringEnd(data, 0)
	rest, hasColon := cutToken(data[end:], ":")
	if !hasColon {
		return "", nil, false
	}
	key, err := unquote(data[:end])
	return key, rest, err == nil
}

func unquote(quoted []byte) (string, error) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1]), nil
	}
	var text string
	err := json.Unmarshal(quoted, &text)
	return text, err
}

// stringEnd returns the index after the string that opens at start.
func stringEnd(data []byte, start int) int {
	for i := start + 1; ; i++ {
		next := bytes.IndexByte(data[i:], '"')
		if next < 0 {
			return len(data)
		}
		i += next
		// A quote is escaped if an odd number of backslashes stands before it.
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
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}
