// Package rawjson moves through JSON text without parsing it.
//
// A tree costs some fifty times the size of a text such as [1,1,1,…], so
// whatever handles an upstream's whole answer works on the text instead. The
// text should be valid; if it is not, the results mean nothing, but every call still ends.
package rawjson

import (
	"bytes"
	"encoding/json"
	"iter"
)

// A Cursor stands before a value in a JSON text.
type Cursor struct {
	text []byte
	at   int
}

// NewCursor returns a cursor at the start of a text.
func NewCursor(text []byte) *Cursor { return &Cursor{text: text} }

// Value is the text of one JSON value.
type Value struct {
	Text []byte
	// Size is the length of Text without the white space between its tokens.
	Size int
}

// Peek returns the first byte of the next token, or 0 at the end of the text.
func (c *Cursor) Peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if !isSpace(c.text[c.at]) {
			return c.text[c.at]
		}
	}
	return 0
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

// Take returns the next value, and moves past it.
func (c *Cursor) Take() Value {
	first := c.Peek()
	start := c.at
	spaces := 0
	switch first {
	case '"':
		c.skipString()
	case '[', '{':
		spaces = c.skipContainer()
	default:
		c.skipLiteral()
	}
	return Value{Text: c.text[start:c.at], Size: c.at - start - spaces}
}

func (c *Cursor) skipString() {
	for {
		next := bytes.IndexByte(c.text[c.at+1:], '"')
		if next < 0 {
			c.at = len(c.text)
			return
		}
		c.at += 1 + next
		if !c.isEscaped(c.at) {
			c.at++
			return
		}
	}
}

// isEscaped reports whether an odd number of backslashes stands before a quote inside a string.
func (c *Cursor) isEscaped(quote int) bool {
	before := quote - 1
	for c.text[before] == '\\' {
		before--
	}
	return (quote-before)%2 == 0
}

func (c *Cursor) skipContainer() (spaces int) {
	depth := 0
	for c.at < len(c.text) {
		switch c.text[c.at] {
		case '"':
			c.skipString()
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ' ', '\n', '\t', '\r':
			spaces++
		}
		c.at++
		if depth == 0 {
			break
		}
	}
	return spaces
}

func (c *Cursor) skipLiteral() {
	for ; c.at < len(c.text); c.at++ {
		b := c.text[c.at]
		if b == ',' || b == ']' || b == '}' || isSpace(b) {
			return
		}
	}
}

// skip moves past the next token if it is b.
func (c *Cursor) skip(b byte) bool {
	found := c.Peek() == b
	if found {
		c.at++
	}
	return found
}

// Items enters an array, and stops before each item with its index. The body
// of the loop must move past the item.
func (c *Cursor) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !c.skip('[') || c.skip(']') {
			return
		}
		for i := 0; yield(i); i++ {
			if !c.skip(',') {
				c.skip(']')
				return
			}
		}
	}
}

// Keys enters an object, and stops before each member's value with its key.
// The body of the loop must move past the value.
func (c *Cursor) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		if !c.skip('{') || c.skip('}') {
			return
		}
		for {
			key := Key(c.Take().Text)
			if !c.skip(':') || !yield(key) {
				return
			}
			if !c.skip(',') {
				c.skip('}')
				return
			}
		}
	}
}

// Key is the key of a member as it is written, with its quotes and escapes.
type Key []byte

// Name returns the key without its quotes and escapes. It is a slice of the key if it has no escapes.
func (k Key) Name() []byte {
	if len(k) >= len(`""`) && bytes.IndexByte(k, '\\') < 0 {
		return k[1 : len(k)-1]
	}
	var name string
	if json.Unmarshal(k, &name) != nil {
		return nil
	}
	return []byte(name)
}

// Append appends the value without the white space between its tokens.
func (v Value) Append(out []byte) []byte {
	if v.Size == len(v.Text) {
		return append(out, v.Text...)
	}
	compact := bytes.NewBuffer(out)
	if json.Compact(compact, v.Text) != nil {
		return append(out, v.Text...)
	}
	return compact.Bytes()
}
