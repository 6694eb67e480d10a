package upstream

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// longestExplanation is how many characters of a failed answer go into the error.
	longestExplanation = 2000
	// openingBytes is how much of the body is read for them. Much of an error page is white space.
	openingBytes = 16 * longestExplanation
	// widestCharacter is the size of any character in UTF-32.
	widestCharacter = 4
	// keptBytes is how much of a body an error keeps, and so how much may have to be masked.
	keptBytes = 1 << 20
)

// Explanation returns what a failed answer says: on one line, of bounded length, and without secrets.
func (r *Response) Explanation() string {
	switch {
	case r.Status/100 == 3 && r.Header.Get("Location") != "":
		return r.explainRedirect()
	case len(bytes.TrimSpace(r.Body)) == 0:
		return cmp.Or(http.StatusText(r.Status), "no explanation")
	case httpsyntax.IsBinary(r.Media()) && !utf8.Valid(r.Body):
		return fmt.Sprintf("%d bytes of %s", len(r.Body), r.Media())
	}
	text := r.maskedText(r.Body[:min(len(r.Body), r.openingSize())])
	if len(r.Body) > r.openingSize() || r.Unread != nil {
		// The text stops short of the answer's end, perhaps in the middle of a secret that no pattern now matches.
		text = r.secrets.withoutUnfinished(text) + " …"
	}
	return phrase.Clip(strings.Join(strings.Fields(text), " "), longestExplanation)
}

func (r *Response) explainRedirect() string {
	// A query or a fragment may hold secrets that the request did not carry, such as #access_token=….
	location, _, _ := strings.Cut(r.secrets.mask(r.Header.Get("Location")), "?")
	location, _, _ = strings.Cut(location, "#")
	location = phrase.Clip(location, 200)
	if r.isUnclearRedirect() {
		return "it pointed to " + location + ", which does not show that the request was carried out; " +
			"if that is a page to sign in, check the credentials, and if the API has moved, change the base URL"
	}
	return "the request was not repeated at " + location + "; if the API has moved, change the base URL"
}

func (r *Response) openingSize() int {
	return openingBytes + widestCharacter*r.secrets.longestSpelling()
}

// maskedText returns the body, or the start of it, in UTF-8 and without secrets.
// Its bytes are masked before they are decoded too, in case its label or its mark is wrong.
func (r *Response) maskedText(body []byte) string {
	masked := r.secrets.mask(string(body))
	decoded := r.readable([]byte(masked))
	if decoded == masked {
		return masked
	}
	return r.secrets.mask(decoded)
}

// readable decodes a failed answer, so that its secrets can be found. In UTF-16
// or UTF-32 that nothing declares, they would hide behind the zero bytes between their letters.
func (r *Response) readable(body []byte) string {
	if bytes.IndexByte(body, 0) < 0 {
		return string(r.decode(body))
	}
	text, _ := charset.Decode(body)
	return strings.ReplaceAll(text, "\x00", "")
}

// SafeBody returns the body for a caller to keep. That of a failure has its
// secrets masked, and is then in UTF-8 if it was in UTF-16 or UTF-32.
func (r *Response) SafeBody() []byte {
	if r.Succeeded() || len(r.secrets.values) == 0 {
		return r.Body
	}
	return []byte(r.maskedBody(r.Body, r.Unread != nil))
}

// KeptBody returns as much of the body as an error keeps, masked as SafeBody masks a failure.
func (r *Response) KeptBody() (text string, isCut bool) {
	isCut = len(r.Body) > keptBytes || r.Unread != nil
	return r.maskedBody(r.Body[:min(len(r.Body), keptBytes)], isCut), isCut
}

// Masked returns a text that was taken from the answer, without the request's secrets.
func (r *Response) Masked(text string) string { return r.secrets.mask(text) }

// maskedBody returns the body, or the start of it, in its own encoding unless that would hide a secret.
func (r *Response) maskedBody(body []byte, isCut bool) string {
	if len(r.secrets.values) == 0 {
		return string(body)
	}
	text := r.secrets.mask(string(body))
	isPlain := utf8.ValidString(text) && !strings.Contains(text, "\x00")
	if !isPlain {
		decoded := r.readable([]byte(text))
		if masked := r.secrets.mask(decoded); masked != decoded {
			text = masked
		}
	}
	if isCut {
		text = r.secrets.withoutUnfinished(text)
	}
	return text
}
