package document

import "strings"

// blankExtensions overwrites the comments and trailing commas that editors
// allow in JSON with spaces, so that positions stay true.
func blankExtensions(text string) string {
	const none = -1
	out := []byte(text)
	// comma is where the latest token stands, if that is a comma.
	comma := none
	for i := 0; i < len(text); {
		if length := commentLength(text[i:]); length > 0 {
			blank(out[i : i+length])
			i += length
			continue
		}
		length := 1
		switch text[i] {
		case ' ', '\t', '\n':
		case ',':
			comma = i
		case '}', ']':
			if comma != none {
				out[comma] = ' '
			}
			comma = none
		case '"':
			length = stringLength(text[i:])
			comma = none
		default:
			comma = none
		}
		i += length
	}
	return string(out)
}

// commentLength returns the length of the comment that text starts with, or 0.
func commentLength(text string) int {
	var closer string
	switch {
	case text[0] == '#' || strings.HasPrefix(text, "//"):
		closer = "\n"
	case strings.HasPrefix(text, "/*"):
		closer = "*/"
	default:
		return 0
	}
	_, rest, _ := strings.Cut(text[1:], closer)
	return len(text) - len(rest)
}

// stringLength returns the length of the quoted string that text starts with.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// blank overwrites all but the line ends.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
