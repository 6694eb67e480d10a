package upstream

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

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
	text := r.secrets.mask(r.opening())
	if len(r.Body) > r.openingSize() || r.Unread != nil {
		// The text stops short of the answer's end, perhaps in the middle of a secret that no pattern now matches.
		text = r.secrets.withoutUnfinished(text) + " …"
	}
	return phrase.Clip(strings.Join(strings.Fields(text), " "), longestExplanation)
}

func (r *Response) explainRedirect() string {
	location, _, _ := strings.Cut(r.secrets.mask(r.Header.Get("Location")), "?")
	location = phrase.Clip(location, 200)
	if r.Status == http.StatusFound || r.Status == http.StatusSeeOther {
		return "it pointed to " + location + ", which does not show that the request was carried out; " +
			"if that is a page to sign in, check the credentials, and if the API has moved, change the base URL"
	}
	return "the request was not repeated at " + location + "; if the API has moved, change the base URL"
}

func (r *Response) openingSize() int {
	return openingBytes + widestCharacter*r.secrets.longestSpelling()
}

// opening returns the start of the body as text, with its secrets still in it.
func (r *Response) opening() string {
	return r.readable(r.Body[:min(len(r.Body), r.openingSize())])
}

// readable decodes a failed answer, so that its secrets can be found. In UTF-16
// or UTF-32 that nothing declares, they would hide behind the zero bytes between their letters.
func (r *Response) readable(body []byte) string {
	return strings.ReplaceAll(r.decode(body), "\x00", "")
}

// SafeBody returns the body for a caller to keep. That of a failure has its
// secrets masked, and is then in UTF-8 if it was in UTF-16 or UTF-32.
func (r *Response) SafeBody() []byte {
	if r.Succeeded() || len(r.secrets.values) == 0 {
		return r.Body
	}
	text := r.secrets.mask(string(r.Body))
	isPlain := utf8.ValidString(text) && !strings.Contains(text, "\x00")
	if !isPlain {
		decoded := r.readable([]byte(text))
		if masked := r.secrets.mask(decoded); masked != decoded {
			text = masked
		}
	}
	if r.Unread != nil {
		text = r.secrets.withoutUnfinished(text)
	}
	return []byte(text)
}
