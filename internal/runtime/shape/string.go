package shape

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/json/tree"
)

// text appends the start of something that cannot be cut as JSON, as a string.
func (c *cutter) text(text []byte, room int) {
	// No more than room bytes can be kept, so the rest is only counted.
	end := min(room, len(text))
	for end < len(text) && end < room+utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end++
	}
	quoted := tree.AppendString(nil, string(text[:end]))
	if len(quoted) <= room {
		c.out = append(c.out, quoted...)
		return
	}
	c.string(quoted, utf8.RuneCount(text[end:]), room)
}

// string appends the start of a JSON string, which is given with its quotes.
// omitted counts the characters that have already been left off its end.
func (c *cutter) string(quoted []byte, omitted, room int) {
	content := quoted[1 : len(quoted)-1]
	if len(c.path) > 0 && c.path[len(c.path)-1] == "base64" {
		c.note("is empty in place of %d characters, since a part of a file is of no use", len(content)+omitted)
		c.out = append(c.out, `""`...)
		return
	}

	// A position is an offset in the content, with the number of characters before it.
	type position struct{ offset, characters int }
	var at, end, lineEnd position
	for at.offset < len(content) {
		character := content[at.offset:][:characterWidth(content[at.offset:])]
		at = position{offset: at.offset + len(character), characters: at.characters + 1}
		if at.offset > room-len(`"…"`) {
			continue
		}
		end = at
		if string(character) == `\n` {
			lineEnd = at
		}
	}
	// A line is the record of a CSV file or a log, so a part of one is dropped unless that costs much.
	if lineEnd.offset > end.offset/2 {
		end = lineEnd
	}
	c.note("has the first %d of %d characters", end.characters, at.characters+omitted)
	c.out = append(c.out, quoted[:1+end.offset]...)
	c.out = append(c.out, `…"`...)
}

// characterWidth returns how many bytes spell the first character of a JSON string's content.
func characterWidth(content []byte) int {
	const escapeWidth = len(`\u0000`)
	if content[0] != '\\' {
		_, width := utf8.DecodeRune(content)
		return width
	}
	if content[1] != 'u' {
		return len(`\n`)
	}
	// A character beyond U+FFFF is two escapes, which must stay together.
	if utf16.DecodeRune(escapedRune(content), escapedRune(content[escapeWidth:])) != utf8.RuneError {
		return 2 * escapeWidth
	}
	return escapeWidth
}

// escapedRune returns the code of the \uXXXX that content starts with, or 0.
func escapedRune(content []byte) rune {
	if len(content) < len(`\u0000`) || content[0] != '\\' || content[1] != 'u' {
		return 0
	}
	code, _ := strconv.ParseUint(string(content[2:6]), 16, 16)
	return rune(code)
}
