package wire

import (
	"encoding/base64"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// BodyValue returns the body that the arguments make, under its names on the
// wire, or nil if there is none to send.
func BodyValue(plan *model.HTTP, args *tree.Node) *tree.Node {
	given := givenBody(plan, args)
	if !given.Is(tree.Object) || len(plan.Body.Fields) == 0 {
		return given
	}
	value := tree.NewObject()
	for _, m := range given.Members {
		if field, sent := fieldFor(plan.Body, m.Key); sent {
			value.Add(field.WireName(), m.Value)
		}
	}
	return value
}

// givenBody returns the body under the names that the caller used.
func givenBody(plan *model.HTTP, args *tree.Node) *tree.Node {
	given := args.Get(plan.Body.Arg)
	if plan.Body.Arg == "" {
		given = args.Map(func(key string, value *tree.Node) *tree.Node {
			if plan.HasParam(key) {
				return nil
			}
			return value
		})
		if len(given.Members) == 0 {
			given = nil
		}
	}
	if given == nil && plan.Body.Always {
		given = tree.NewObject()
	}
	for _, f := range plan.Body.Fields {
		if f.Default != nil && given.Is(tree.Object) && !given.Has(f.Arg) {
			given = given.With(f.Arg, f.Default)
		}
	}
	return given
}

// fieldFor returns the plan for a member of the body. One that only names a file is not sent.
func fieldFor(body *model.Body, key string) (field model.Field, sent bool) {
	for _, f := range body.Fields {
		if f.Arg == key {
			return f, true
		}
		if f.FilenameArg == key && key != "" {
			return f, false
		}
	}
	return model.Field{Slot: model.Slot{Arg: key}, File: body.OnlyFiles}, true
}

func (b *builder) body() {
	plan := b.plan.Body
	given := givenBody(b.plan, b.args)
	if given == nil || given.Is(tree.Null) && plan.Encoding != model.EncodeJSON {
		return
	}
	media, body := plan.Media, []byte{}
	switch {
	case plan.Encoding == model.EncodeJSON:
		body = BodyValue(b.plan, b.args).JSON()
	case plan.Encoding == model.EncodeJSONLines && given.Is(tree.Array):
		for _, item := range given.Items {
			body = append(item.Append(body), '\n')
		}
	case plan.Encoding == model.EncodeBinary:
		body = b.decodeFile(given, plan.Arg)
	case plan.Encoding == model.EncodeMultipart:
		media, body = b.multipart(given)
	case plan.Encoding == model.EncodeForm && given.Is(tree.Object):
		body = append(body, b.form(given)...)
	default:
		body = append(body, text(given)...)
	}
	b.request.Body = body
	b.request.Header.Set("Content-Type", media)
}

func (b *builder) form(given *tree.Node) string {
	var out []string
	for _, m := range flatten(given) {
		field, _ := fieldFor(b.plan.Body, m.Key)
		if field.Style == "" {
			usual := formSlot(m.Key, m.Value)
			field.Style, field.Explode = usual.Style, usual.Explode
		}
		out = append(out, pairs(field.Slot, m.Value, escapeQuery)...)
	}
	return strings.Join(out, "&")
}

// decodeFile accepts base64 in either alphabet, padded or not.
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
