package upstream

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

// longestExplanation is how much of a failed answer's body goes into the error.
const longestExplanation = 2000

// IsEmpty reports whether the answer has no content.
func (r *Response) IsEmpty() bool {
	return len(r.Body) == 0 || httpsyntax.IsJSON(r.Media()) && len(bytes.TrimSpace(r.Body)) == 0
}

// Media returns the answer's media type without its parameters.
func (r *Response) Media() string {
	media, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(media))
}

// Value returns the answer as a result: JSON unchanged, text as a string,
// binary as {mime, size, base64}, and nothing as {status}. Servers mislabel
// JSON, so what the spec expects counts too.
func (r *Response) Value(expected model.Answer) json.RawMessage {
	if r.IsEmpty() {
		return fmt.Appendf(nil, `{"status":%d}`, r.Status)
	}
	media := r.Media()
	if httpsyntax.IsJSON(media) && json.Valid(r.Body) && utf8.Valid(r.Body) {
		return bytes.TrimSpace(r.Body)
	}
	labelled := (httpsyntax.IsJSON(media) || httpsyntax.IsText(media)) && r.isDecodable()
	if labelled || utf8.Valid(r.Body) && bytes.IndexByte(r.Body, 0) < 0 {
		text := r.text()
		value := []byte(strings.TrimSpace(text))
		structured := len(value) > 0 && (value[0] == '{' || value[0] == '[')
		if (httpsyntax.IsJSON(media) || structured && expected == "") && json.Valid(value) {
			return value
		}
		if labelled || !httpsyntax.IsBinary(media) && expected != model.AnswerBinary {
			return tree.AppendString(nil, text)
		}
	}
	return BinaryValue(media, r.Body)
}

// BinaryValue returns content that is not text as a result.
func BinaryValue(media string, content []byte) json.RawMessage {
	return tree.NewObject().AddText("mime", cmp.Or(media, "application/octet-stream")).Add("size", tree.NewInt(len(content))).
		Add("base64", tree.NewString(base64.StdEncoding.EncodeToString(content))).JSON()
}

func (r *Response) charset() string {
	_, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return strings.ToLower(params["charset"])
}

// isDecodable is false for text in a charset such as Shift_JIS, which is passed on as bytes so that nothing is lost.
func (r *Response) isDecodable() bool {
	return slices.Contains([]string{"", "utf-8", "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "iso-8859-1", "latin1", "windows-1252"}, r.charset())
}

// text returns the body in UTF-8.
func (r *Response) text() string {
	if strings.HasPrefix(r.charset(), "utf-16") || bytes.HasPrefix(r.Body, []byte("\xff\xfe")) || bytes.HasPrefix(r.Body, []byte("\xfe\xff")) {
		text, _ := charset.Decode(r.Body)
		return text
	}
	text, _ := charset.Mend(r.Body)
	return strings.TrimPrefix(text, "\ufeff")
}

// Explanation returns what a failed answer says, on one line and of bounded length.
func (r *Response) Explanation() string {
	switch {
	case r.Status/100 == 3 && r.Header.Get("Location") != "":
		location, _, _ := strings.Cut(r.call.redact(r.Header.Get("Location")), "?")
		return "the request was not repeated at " + phrase.Clip(location, 200) + "; if the API has moved, change the base URL"
	case len(bytes.TrimSpace(r.Body)) == 0:
		return cmp.Or(http.StatusText(r.Status), "no explanation")
	case httpsyntax.IsBinary(r.Media()) && !utf8.Valid(r.Body):
		return fmt.Sprintf("%d bytes of %s", len(r.Body), r.Media())
	}
	start := Response{Header: r.Header, Body: r.Body[:min(len(r.Body), 16*longestExplanation)]}
	return phrase.Clip(strings.Join(strings.Fields(start.text()), " "), longestExplanation)
}
