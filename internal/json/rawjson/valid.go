package rawjson

import (
	"bytes"
	"strings"
)

// deepest is how deeply encoding/json lets arrays and objects nest.
const deepest = 10000

// Valid gives the same answer as json.Valid, several times sooner.
func Valid(text []byte) bool {
	c := Cursor{text: text}
	if !c.passValue(0) {
		return false
	}
	c.Peek()
	return c.at == len(text)
}

// passValue moves past a value inside so many others. Like each pass method, it reports whether that is valid.
func (c *Cursor) passValue(depth int) bool {
	switch c.Peek() {
	case '"':
		return c.passString()
	case '[':
		return depth < deepest && c.passArray(depth+1)
	case '{':
		return depth < deepest && c.passObject(depth+1)
	case 't':
		return c.passWord("true")
	case 'f':
		return c.passWord("false")
	case 'n':
		return c.passWord("null")
	}
	return c.passNumber()
}

func (c *Cursor) passArray(depth int) bool {
	c.at++
	if c.skip(']') {
		return true
	}
	for c.passValue(depth) {
		if !c.skip(',') {
			return c.skip(']')
		}
	}
	return false
}

func (c *Cursor) passObject(depth int) bool {
	c.at++
	if c.skip('}') {
		return true
	}
	for c.passKey() && c.passValue(depth) {
		if !c.skip(',') {
			return c.skip('}')
		}
	}
	return false
}

func (c *Cursor) passKey() bool { return c.Peek() == '"' && c.passString() && c.skip(':') }

func (c *Cursor) passString() bool {
	c.at++
	for {
		c.at += ordinaryLength(c.text[c.at:])
		switch {
		case c.at == len(c.text):
			return false
		case c.text[c.at] == '"':
			c.at++
			return true
		case !c.passEscape():
			return false
		}
	}
}

// isOrdinary is set for each byte that stands for itself in a string.
var isOrdinary = func() (set [256]bool) {
	for b := range set {
		set[b] = b >= ' ' && b != '"' && b != '\\'
	}
	return set
}()

// ordinaryLength counts the ordinary bytes that a text starts with.
func ordinaryLength(text []byte) int {
	for i, b := range text {
		if !isOrdinary[b] {
			return i
		}
	}
	return len(text)
}

func (c *Cursor) passEscape() bool {
	if !c.passWord(`\u`) {
		return c.passAny(`\`) && c.passAny(`"\/bfnrt`)
	}
	for range 4 {
		if !c.passAny("0123456789abcdefABCDEF") {
			return false
		}
	}
	return true
}

func (c *Cursor) passNumber() bool {
	c.passAny("-")
	if !c.passAny("0") && !c.passDigits() {
		return false
	}
	if c.passAny(".") && !c.passDigits() {
		return false
	}
	if !c.passAny("eE") {
		return true
	}
	c.passAny("+-")
	return c.passDigits()
}

func (c *Cursor) passDigits() bool {
	start := c.at
	for c.at < len(c.text) && '0' <= c.text[c.at] && c.text[c.at] <= '9' {
		c.at++
	}
	return c.at > start
}

// passAny moves past the next byte if it is one of those in set.
func (c *Cursor) passAny(set string) bool {
	found := c.at < len(c.text) && strings.IndexByte(set, c.text[c.at]) >= 0
	if found {
		c.at++
	}
	return found
}

func (c *Cursor) passWord(word string) bool {
	found := bytes.HasPrefix(c.text[c.at:], []byte(word))
	if found {
		c.at += len(word)
	}
	return found
}
