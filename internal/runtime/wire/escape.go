package wire

import "strings"

// escape percent-encodes every byte but RFC 3986's unreserved ones and those in keep.
func escape(text, keep string) string {
	const hex = "0123456789ABCDEF"
	var out []byte
	for i := range len(text) {
		c := text[i]
		plain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
			strings.IndexByte("-._~", c) >= 0 || strings.IndexByte(keep, c) >= 0
		switch {
		case !plain && out == nil:
			out = append([]byte(text[:i]), '%', hex[c>>4], hex[c&15])
		case !plain:
			out = append(out, '%', hex[c>>4], hex[c&15])
		case out != nil:
			out = append(out, c)
		}
	}
	if out == nil {
		return text
	}
	return string(out)
}

// escapeOnce is escape for text in which percent-encoding may already stand.
func escapeOnce(text, keep string) string {
	const hex = "0123456789ABCDEFabcdef"
	pieces := strings.Split(text, "%")
	out := []string{escape(pieces[0], keep)}
	for _, piece := range pieces[1:] {
		percent := "%25"
		if len(piece) >= 2 && strings.Trim(piece[:2], hex) == "" {
			percent = "%"
		}
		out = append(out, percent, escape(piece, keep))
	}
	return strings.Join(out, "")
}

func escapeQuery(text string) string { return escape(text, "") }

// escapeReserved serves allowReserved. It still encodes "&", ";", "#" and "+", with
// which a value could add a parameter, end the query or change its own meaning.
func escapeReserved(text string) string { return escapeOnce(text, ":/?[]@!$'()*,=") }

func escapeLiteralPath(text string) string { return escapeOnce(text, "/:@!$&'()*+,;=") }

func escapeLiteralQuery(text string) string { return escapeOnce(text, "/?:@!$'()*+,;=") }

// cookieOctets is what a cookie can hold besides the unreserved characters and "%". Tokens pass unchanged.
const cookieOctets = "!#$&'()*+/:<=>?@[]^`{|}"
