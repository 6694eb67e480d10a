package upstream

import (
	"bytes"
	"encoding/json"
	"iter"
	"mime"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

func (r *Response) charset() string {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return strings.ToLower(parameters["charset"])
}

// isDecodable is false for text in a charset such as Shift_JIS, which is passed on as bytes so that nothing is lost.
func (r *Response) isDecodable() bool {
	switch r.charset() {
	case "", "utf-8", "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "iso-8859-1", "latin1", "windows-1252":
		return true
	}
	return false
}

// narrow returns the body, or the start of it, without a byte order mark. It
// converts UTF-16 and UTF-32, and leaves any other text where it is, since an answer may be large.
func (r *Response) narrow(body []byte) []byte {
	hasWideMark := bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
	label := r.charset()
	// JSON never holds a zero byte, so zeros in it can only be those of a wide encoding that nothing declares.
	mayBeWide := hasWideMark || strings.HasPrefix(label, "utf-16") || httpsyntax.IsJSON(r.Media())
	if mayBeWide {
		if text, isWide := charset.DecodeWide(body, label); isWide {
			return []byte(text)
		}
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}

// decode returns the body, or the start of it, in UTF-8.
func (r *Response) decode(body []byte) []byte { return mended(r.narrow(body)) }

// mended returns text in UTF-8, where each byte that was not is read as Windows-1252.
func mended(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	converted, _ := charset.Mend(text)
	return []byte(converted)
}

// textValue returns text as a JSON string, mended. It measures first, so that a large text is copied only once.
func textValue(text []byte) json.RawMessage {
	size := len(`""`)
	for piece := range escaped(text) {
		size += len(piece)
	}
	value := append(make([]byte, 0, size), '"')
	for piece := range escaped(text) {
		value = append(value, piece...)
	}
	return append(value, '"')
}

// escaped yields the pieces of a JSON string's content: runs of the text, and the spellings of the bytes between them.
func escaped(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		spellings := byteSpellings()
		start := 0
		for at := 0; at < len(text); {
			_, size := utf8.DecodeRune(text[at:])
			spelling := spellings[text[at]]
			if size == 1 && len(spelling) > 1 {
				if !yield(text[start:at]) || !yield(spelling) {
					return
				}
				start = at + 1
			}
			at += size
		}
		yield(text[start:])
	}
}

// byteSpellings holds how a JSON string spells each byte that is a character by itself: a as a, " as \", E9 as é.
var byteSpellings = sync.OnceValue(func() *[256][]byte {
	var spellings [256][]byte
	for b := range spellings {
		quoted := tree.AppendString(nil, string(mended([]byte{byte(b)})))
		spellings[b] = quoted[1 : len(quoted)-1]
	}
	return &spellings
})
