package wire

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// givenBody returns the usual form of the body as the caller gave it, or nil.
func givenBody(plan *model.HTTP, args *tree.Node) *tree.Node {
	body := plan.Body
	if body.Arg != "" {
		return args.Get(body.Arg)
	}
	params := indexOf(plan.Params, paramArg)
	others := indexOf(body.OtherArgs(), itself)
	properties := args.Map(func(arg string, value *tree.Node) *tree.Node {
		_, isParam := params.find(arg)
		_, isOther := others.find(arg)
		if isParam || isOther || arg == body.MediaArg && arg != "" {
			return nil
		}
		return value
	})
	if len(properties.Entries()) == 0 {
		return nil
	}
	return properties
}

// withEchoes adds the parameters that a body repeats, unless it has a value of its own for them.
func withEchoes(echoes []model.Echo, given, args *tree.Node) *tree.Node {
	for _, echo := range echoes {
		value := args.Get(echo.Arg)
		own := given.Get(echo.WireName())
		hasOwn := own.IsScalar() || len(own.List()) > 0
		if value == nil || value.Is(tree.Null) || hasOwn {
			continue
		}
		if echo.InList && !value.Is(tree.Array) {
			value = tree.NewArray(value)
		}
		given = given.With(echo.WireName(), value)
	}
	return given
}

func withDefaults(fields []model.Field, given *tree.Node) *tree.Node {
	if len(fields) == 0 {
		return given
	}
	members := schema.IndexOf(given)
	filled := given
	for _, f := range fields {
		if f.Default == nil || members.Has(f.Arg) {
			continue
		}
		if filled == given {
			filled = given.Copy()
		}
		filled.Add(f.Arg, f.Default)
	}
	return filled
}

func withWireNames(body *model.Body, given *tree.Node) *tree.Node {
	if !given.Is(tree.Object) || len(body.Fields) == 0 {
		return given
	}
	fields := fieldsOf(body)
	renamed := tree.NewObject()
	for _, m := range given.Members {
		if field, sent := fields.find(m.Key); sent {
			renamed.Add(field.WireName(), m.Value)
		}
	}
	return renamed
}

// bodyFields finds the plan for each member of a body.
type bodyFields struct {
	byArg, byFilenameArg index[model.Field]
	onlyFiles            bool
}

func fieldsOf(body *model.Body) bodyFields {
	return bodyFields{
		byArg:         indexOf(body.Fields, fieldArg),
		byFilenameArg: indexOf(body.Fields, filenameArg),
		onlyFiles:     body.OnlyFiles,
	}
}

// find returns the plan for a member. One that only names a file is not sent.
func (f bodyFields) find(arg string) (field model.Field, sent bool) {
	if file, namesFile := f.byFilenameArg.find(arg); namesFile {
		return file, false
	}
	if planned, found := f.byArg.find(arg); found {
		return planned, true
	}
	return model.Field{Slot: model.Slot{Arg: arg}, File: f.onlyFiles}, true
}

// isSent is false for a body that was not given, and for null in an encoding that cannot say it.
func isSent(body *model.Body, given *tree.Node) bool {
	if given.Is(tree.Null) {
		return body.Encoding == model.EncodeJSON
	}
	return given != nil
}

func (b *builder) body(body payload) (media string, content []byte) {
	offer := b.chooseOffer(body)
	given := body.value
	switch {
	case offer.Encoding == model.EncodeJSON:
		return offer.Media, withWireNames(body.plan, given).JSON()
	case offer.Encoding == model.EncodeJSONLines && given.Is(tree.Array):
		return offer.Media, jsonLines(given.Items)
	case offer.Encoding == model.EncodeForm && given.Is(tree.Object):
		return offer.Media, []byte(form(body.plan, given))
	case offer.Encoding == model.EncodeBinary:
		return offer.Media, b.decodeFile(given, body.arg)
	case offer.Encoding == model.EncodeMultipart:
		return b.multipart(body)
	default:
		return offer.Media, []byte(textOf(given))
	}
}

func jsonLines(items []*tree.Node) []byte {
	lines := []byte{}
	for _, item := range items {
		lines = append(item.Append(lines), '\n')
	}
	return lines
}

func form(body *model.Body, given *tree.Node) string {
	fields := fieldsOf(body)
	var written []string
	for _, m := range partsOf(given) {
		field, _ := fields.find(m.Key)
		slot := field.Slot
		if slot.Style == "" {
			slot = withFormStyle(slot, m.Value)
		}
		written = append(written, pairs(slot, asMarked(field, m.Value), escapeQuery)...)
	}
	return strings.Join(written, "&")
}

// asMarked makes JSON text of a string whose field is marked as JSON. A string
// that holds an object, a list or a string in JSON is taken to be that text already.
func asMarked(field model.Field, value *tree.Node) *tree.Node {
	if !value.Is(tree.String) || !httpsyntax.IsJSON(httpsyntax.Essence(field.ContentType)) {
		return value
	}
	text := strings.TrimSpace(value.Text)
	if json.Valid([]byte(text)) && strings.ContainsAny(text[:1], `{["`) {
		return value
	}
	return tree.NewString(value.String())
}

// decodeFile refuses what is not base64. The steps lead to the value in the arguments.
func (b *builder) decodeFile(value *tree.Node, steps ...string) []byte {
	content, isBase64 := decodeBase64(value)
	if !isBase64 {
		b.refuse("must be the file's content in base64", steps...)
	}
	return content
}

// decodeBase64 accepts either alphabet, padded or not.
func decodeBase64(value *tree.Node) (content []byte, ok bool) {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(value.Text, "-_") {
		encoding = base64.RawURLEncoding
	}
	content, err := encoding.DecodeString(strings.TrimRight(value.Text, "=\r\n"))
	return content, err == nil && value.Is(tree.String)
}
