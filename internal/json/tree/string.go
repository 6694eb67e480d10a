package tree

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The escapes of two characters: a backslash and a letter of escapeLetters
// stand for the byte at the same index of escapedBytes.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

const unicodeEscapeLength = len(`\u0000`)

// AppendString appends s as a JSON string, escaped as RFC 8785 asks.
func AppendString(out []byte, s string) []byte {
	out = append(out, '"')
	// Runs of bytes that need no escape are appended at once, and start is where the current one began.
	start := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if isPlain[c] {
			continue
		}
		if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
			i += size - 1
			continue
		}
		out = append(out, s[start:i]...)
		out = appendEscape(out, c)
		start = i + 1
	}
	out = append(out, s[start:]...)
	return append(out, '"')
}

// appendEscape writes a quote, a backslash, a control character, or a byte that is not UTF-8.
func appendEscape(out []byte, c byte) []byte {
	const hex = "0123456789abcdef"
	if i := strings.IndexByte(escapedBytes, c); i >= 0 {
		return append(out, '\\', escapeLetters[i])
	}
	if c < ' ' {
		return append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
	}
	return utf8.AppendRune(out, utf8.RuneError)
}

// string reads a quoted string. Like encoding/json, it turns bad UTF-8 and
// lone surrogates into U+FFFD.
func (p *parser) string() string {
	p.at++
	// Most strings are a piece of the text. One that differs is gathered in
	// rebuilt, which then holds everything before start.
	var rebuilt []byte
	start := p.at
	for p.at < len(p.text) && p.err == nil {
		c := p.text[p.at]
		switch {
		case c == '"':
			tail := p.text[start:p.at]
			p.at++
			if rebuilt == nil {
				return tail
			}
			return string(append(rebuilt, tail...))
		case c == '\\':
			rebuilt = append(rebuilt, p.text[start:p.at]...)
			rebuilt = utf8.AppendRune(rebuilt, p.escape())
			start = p.at
		case c < ' ':
			p.fail("a string holds a line break or control character that must be escaped")
		case c < utf8.RuneSelf:
			p.at += plainLength(p.text[p.at:])
		default:
			_, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				rebuilt = append(rebuilt, p.text[start:p.at]...)
				rebuilt = utf8.AppendRune(rebuilt, utf8.RuneError)
				start = p.at + 1
			}
			p.at += size
			p.columnZero += size - 1
		}
	}
	p.unexpected(`the closing '"'`)
	return ""
}

// isPlain is set for each byte of ASCII that stands for itself in a string.
var isPlain = func() (set [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		set[c] = c != '"' && c != '\\'
	}
	return set
}()

// plainLength counts the plain bytes that a text starts with.
func plainLength(text string) int {
	for i := range len(text) {
		if !isPlain[text[i]] {
			return i
		}
	}
	return len(text)
}

// escape reads an escape, or the two that spell a surrogate pair.
func (p *parser) escape() rune {
	rest := p.text[p.at:]
	if len(rest) > 1 {
		if i := strings.IndexByte(escapeLetters, rest[1]); i >= 0 {
			p.at += len(`\n`)
			return rune(escapedBytes[i])
		}
	}
	r, ok := unicodeEscape(rest)
	if !ok {
		p.fail(`a string holds an unknown escape; write a backslash as \\`)
		return utf8.RuneError
	}
	p.at += unicodeEscapeLength
	if low, ok := unicodeEscape(p.text[p.at:]); ok {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			p.at += unicodeEscapeLength
			return pair
		}
	}
	return r
}

// unicodeEscape reads the \uXXXX that text starts with.
func unicodeEscape(text string) (rune, bool) {
	if len(text) < unicodeEscapeLength || !strings.HasPrefix(text, `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(text[len(`\u`):unicodeEscapeLength], 16, 16)
	return rune(code), err == nil
}
