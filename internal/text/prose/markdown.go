package prose

import "strings"

// Markdown keeps a spec's words from being read as Markdown or HTML, and leaves the rest readable.
func Markdown(text string) string {
	text = Line(text)
	var out strings.Builder
	out.Grow(len(text))
	for i := range len(text) {
		if text[i] == '<' {
			out.WriteString("&lt;")
			continue
		}
		if isMarkup(text, i) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// isMarkup reports whether Markdown could give the byte at i a meaning where it stands.
func isMarkup(text string, i int) bool {
	switch text[i] {
	case '\\', '`', '*', '[', ']', '|', '~':
		return true
	case '_':
		// Inside a word, as in user_id, it starts no emphasis.
		return !isAlphanumericAt(text, i-1) || !isAlphanumericAt(text, i+1)
	case '&':
		// Only an entity, such as &amp; or &#38;, is read.
		return isAlphanumericAt(text, i+1) || strings.HasPrefix(text[i:], "&#")
	case '#', '>', '-', '+', '=':
		return i == 0
	}
	return false
}

func isAlphanumericAt(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// CodeSpan puts text between more backticks than it has in a row.
func CodeSpan(text string) string {
	// Cleaning comes first, because it can join two runs of backticks.
	text = strings.ReplaceAll(Clean(text), "\n", " ")
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		// The spaces keep a backtick at either end from joining the fence.
		text = " " + text + " "
	}
	return fence + text + fence
}
