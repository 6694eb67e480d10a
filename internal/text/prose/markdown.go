package prose

import "strings"

// Markdown keeps a spec's words from being read as Markdown or HTML, and leaves the rest readable.
func Markdown(text string) string {
	text = Line(text)
	var out strings.Builder
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i] >= '0' && text[i] <= '9' || text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z')
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '<':
			out.WriteString("&lt;")
			continue
		case strings.IndexByte("\\`*[]|~", c) >= 0, c == '_' && (!isWord(i-1) || !isWord(i+1)), c == '&' && (isWord(i+1) || strings.HasPrefix(text[i:], "&#")),
			i == 0 && strings.IndexByte("#>-+=", c) >= 0:
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// CodeSpan puts text between more backticks than it has in a row.
func CodeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = strings.ReplaceAll(Clean(text), "\n", " "); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
