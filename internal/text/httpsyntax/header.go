// Package httpsyntax knows the parts of HTTP's syntax that both the reader of
// a spec and the sender of a request need: headers, media types and path templates.
package httpsyntax

import "strings"

// ValidHeaderName reports whether text is a token, as the name of a header or a method must be.
func ValidHeaderName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isTokenCharacter(r) })
}

func isTokenCharacter(r rune) bool {
	isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return isAlphanumeric || strings.ContainsRune("!#$%&'*+-.^_`|~", r)
}

// ValidHeaderValue reports whether text can stand in a header, which rules out
// line breaks and other control characters.
func ValidHeaderValue(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f })
}
