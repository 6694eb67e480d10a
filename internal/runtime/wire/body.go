package wire

import (
	"encoding/base64"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// BodyValue returns the body that the arguments make, under its names on the
// wire, or nil if there is none to send.
func BodyValue(plan *model.HTTP, args *tree.Node) *tree.Node {
	return withWireNames(plan.Body, givenBody(plan, args))
}

// givenBody returns the body under the names that the caller used, or nil.
func givenBody(plan *model.HTTP, args *tree.Node) *tree.Node {
	var given *tree.Node
	if plan.Body.Arg != "" {
		given = args.Get(plan.Body.Arg)
	} else {
		given = withoutParams(plan, args)
	}
	if given == nil && plan.Body.Always {
		given = tree.NewObject()
	}
	if !given.Is(tree.Object) {
		return given
	}
	return withDefaults(plan.Body.Fields, withEchoes(plan.Body.Echoes, given, args))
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

// withoutParams returns the arguments that are properties of the body, or nil if there are none.
func withoutParams(plan *model.HTTP, args *tree.Node) *tree.Node {
	params := indexOf(plan.Params, paramArg)
	rest := args.Map(func(arg string, value *tree.Node) *tree.Node {
		if _, isParam := params.find(arg); isParam {
			return nil
		}
		return value
	})
	if len(rest.Entries()) == 0 {
		return nil
	}
	return rest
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

func (b *builder) body(given *tree.Node) (media string, content []byte) {
	plan := b.plan.Body
	switch {
	case plan.Encoding == model.EncodeJSON:
		return plan.Media, withWireNames(plan, given).JSON()
	case plan.Encoding == model.EncodeJSONLines && given.Is(tree.Array):
		return plan.Media, jsonLines(given.Items)
	case plan.Encoding == model.EncodeForm && given.Is(tree.Object):
		return plan.Media, []byte(form(plan, given))
	case plan.Encoding == model.EncodeBinary:
		return plan.Media, b.decodeFile(given, plan.Arg)
	case plan.Encoding == model.EncodeMultipart:
		return b.multipart(given)
	default:
		return plan.Media, []byte(textOf(given))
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
		written = append(written, pairs(slot, m.Value, escapeQuery)...)
	}
	return strings.Join(written, "&")
}

// decodeFile accepts base64 in either alphabet, padded or not. The steps lead to the value in the arguments.
func (b *builder) decodeFile(value *tree.Node, steps ...string) []byte {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(value.Text, "-_") {
		encoding = base64.RawURLEncoding
	}
	content, err := encoding.DecodeString(strings.TrimRight(value.Text, "=\r\n"))
	if err != nil || !value.Is(tree.String) {
		b.refuse("must be the file's content in base64", steps...)
	}
	return content
}
