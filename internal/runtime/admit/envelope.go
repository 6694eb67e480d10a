package admit

import (
	"bytes"
	"encoding/json"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// mostEnvelopeValues bounds what is parsed around a payload. No guard has been
// asked by then, since only the envelope says which tool's guards to ask.
const mostEnvelopeValues = 10_000

// unpack parts the payload from the arguments around it, and parses neither.
func (a *Admitter) unpack(text []byte) (envelope, payload []byte) {
	if !a.config.Lenient {
		return rawjson.Extract(text, a.config.Payload)
	}
	if object := objectIn(text); object != nil {
		text = object
	}
	return rawjson.ExtractFunc(text, a.config.Payload, objectIn)
}

// objectIn returns the text of the object that a value is, or that it spells as a string. Otherwise it returns nil.
func objectIn(value []byte) []byte {
	var spelt string
	if rawjson.NewCursor(value).Peek() == '"' && json.Unmarshal(value, &spelt) == nil {
		value = []byte(spelt)
	}
	return rawjson.Object(value)
}

// checkEnvelope refuses an envelope that would cost much to parse. Each value
// inside another follows one of three signs, which count in strings too because lenient mode may parse those.
func (a *Admitter) checkEnvelope(envelope []byte) error {
	values := 0
	for _, sign := range []string{",", "[", "{"} {
		values += bytes.Count(envelope, []byte(sign))
	}
	if values <= mostEnvelopeValues {
		return nil
	}
	message := "holds too many values; those for the tool belong in one object under /" + a.config.Payload
	return problem.Invalid(a.tool, []validate.Fault{{Message: message}})
}
