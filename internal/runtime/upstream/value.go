package upstream

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Value returns the answer as a result: JSON unchanged, text as a string,
// binary as {mime, size, base64}, and nothing as {status}. Servers mislabel
// their answers, so what the spec expects counts too.
func (r *Response) Value(expected model.Answer) json.RawMessage {
	if r.IsEmpty() {
		return r.statusValue()
	}
	media := r.Media()
	labelledJSON := httpsyntax.IsJSON(media)
	if labelledJSON && rawjson.Valid(r.Body) && utf8.Valid(r.Body) {
		return bytes.TrimSpace(r.Body)
	}
	labelledText := (labelledJSON || httpsyntax.IsText(media)) && r.isDecodable()
	if !labelledText && !r.looksLikeText() {
		return BinaryValue(media, r.Body)
	}

	text := r.narrow(r.Body)
	trimmed := bytes.TrimSpace(text)
	looksLikeJSON := bytes.HasPrefix(trimmed, []byte("{")) || bytes.HasPrefix(trimmed, []byte("["))
	mayBeJSON := labelledJSON || looksLikeJSON && expected == model.AnswerJSON
	if mayBeJSON && rawjson.Valid(trimmed) {
		return mended(trimmed)
	}
	if !labelledText && (httpsyntax.IsBinary(media) || expected == model.AnswerBinary) {
		return BinaryValue(media, r.Body)
	}
	return textValue(text)
}

// ValueAs is Value for a typed call whose Output is a string or a file,
// whatever the answer turns out to be.
func (r *Response) ValueAs(form, expected model.Answer) json.RawMessage {
	if form == model.AnswerJSON || r.IsEmpty() {
		return r.Value(expected)
	}
	if form == model.AnswerBinary {
		return BinaryValue(r.Media(), r.Body)
	}
	value := r.Value(expected)
	switch {
	case value[0] == '"' || string(value) == "null":
		return value
	case utf8.Valid(r.Body):
		// Text that happens to be JSON is still the text that was asked for.
		return textValue(r.Body)
	}
	return BinaryValue(r.Media(), r.Body)
}

// statusValue stands for an answer without content, whose headers are then all that it says.
func (r *Response) statusValue() json.RawMessage {
	return tree.NewObject().Add("status", tree.NewInt(r.Status)).Add("headers", HeaderObject(r.ShownHeaders())).JSON()
}

func (r *Response) looksLikeText() bool {
	return utf8.Valid(r.Body) && bytes.IndexByte(r.Body, 0) < 0
}

// BinaryValue returns content that is not text as a result.
func BinaryValue(media string, content []byte) json.RawMessage {
	mime := tree.NewString(cmp.Or(media, "application/octet-stream"))
	start := fmt.Sprintf(`{"mime":%s,"size":%d,"base64":"`, mime, len(content))
	value := make([]byte, 0, len(start)+base64.StdEncoding.EncodedLen(len(content))+len(`"}`))
	value = append(value, start...)
	value = base64.StdEncoding.AppendEncode(value, content)
	return append(value, `"}`...)
}
