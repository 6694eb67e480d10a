package wire

import "strings"

// These are the characters that each place may hold besides the unreserved ones.
const (
	reservedInSegment = ":@!$&'()*+,;="
	reservedInPath    = "/" + reservedInSegment
	reservedInQuery   = "/?:@!$'()*+,;="
	// reservedInValue serves allowReserved. It lacks "&", ";", "#" and "+", with which
	// a value could add a parameter, end the query or change its own meaning.
	reservedInValue = ":/?[]@!$'()*,="
	// cookieOctets lets tokens in base64 pass unchanged.
	cookieOctets = "!#$&'()*+/:<=>?@[]^`{|}"
)

// escaper makes text safe for one place in a request.
type escaper func(text string) string

func unescaped(text string) string          { return text }
func escapeQuery(text string) string        { return escape(text, "") }
func escapeReserved(text string) string     { return escapeOnce(text, reservedInValue) }
func escapeLiteralPath(text string) string  { return escapeOnce(text, reservedInPath) }
func escapeLiteralQuery(text string) string { return escapeOnce(text, reservedInQuery) }

// escape percent-encodes every byte but RFC 3986's unreserved ones and those in keep.
func escape(text, keep string) string {
	const hex = "0123456789ABCDEF"
	// Most text needs no change, so out stays nil until a byte does.
	var out []byte
	for i := range len(text) {
		c := text[i]
		if isUnreserved(c) || strings.IndexByte(keep, c) >= 0 {
			if out != nil {
				out = append(out, c)
			}
			continue
		}
		if out == nil {
			out = []byte(text[:i])
		}
		out = append(out, '%', hex[c>>4], hex[c&0xf])
	}
	if out == nil {
		return text
	}
	return string(out)
}

func isUnreserved(c byte) bool {
	isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	return isAlphanumeric || c == '-' || c == '.' || c == '_' || c == '~'
}

// escapeOnce is escape for text in which percent-encoding may already stand: "%20 5%" gives "%20%205%25".
func escapeOnce(text, keep string) string {
	first, rest, hasPercent := strings.Cut(text, "%")
	if !hasPercent {
		return escape(text, keep)
	}
	var out strings.Builder
	out.WriteString(escape(first, keep))
	for afterPercent := range strings.SplitSeq(rest, "%") {
		if startsWithHexByte(afterPercent) {
			out.WriteString("%")
		} else {
			out.WriteString("%25")
		}
		out.WriteString(escape(afterPercent, keep))
	}
	return out.String()
}

func startsWithHexByte(text string) bool {
	return len(text) >= 2 && strings.Trim(text[:2], "0123456789ABCDEFabcdef") == ""
}
