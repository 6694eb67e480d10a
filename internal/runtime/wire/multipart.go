package wire

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

type part struct {
	name, filename, contentType string
	content                     []byte
}

func (b *builder) multipart(given *tree.Node) (media string, body []byte) {
	var parts []part
	for _, m := range flatten(given) {
		if field, sent := fieldFor(b.plan.Body, m.Key); sent {
			parts = append(parts, b.parts(field, m.Value, given.Get(field.FilenameArg))...)
		}
	}
	// A boundary made from the content cannot occur in it, and makes a dry run repeatable.
	digest := sha256.New()
	for _, p := range parts {
		digest.Write(p.content)
	}
	var out bytes.Buffer
	w := multipart.NewWriter(&out)
	// The boundary is valid and the buffer takes every write, so nothing here can fail.
	_ = w.SetBoundary(hex.EncodeToString(digest.Sum(nil)[:20]))
	for _, p := range parts {
		content, _ := w.CreatePart(p.header())
		_, _ = content.Write(p.content)
	}
	_ = w.Close()
	return b.plan.Body.Media + "; boundary=" + w.Boundary(), out.Bytes()
}

func (p part) header() textproto.MIMEHeader {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A").Replace
	disposition := `form-data; name="` + quote(p.name) + `"`
	if p.filename != "" {
		disposition += `; filename="` + quote(p.filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.contentType != "" {
		header.Set("Content-Type", p.contentType)
	}
	return header
}

// parts returns the parts for one field: one, or one for each item of a list.
func (b *builder) parts(field model.Field, value, filenames *tree.Node) []part {
	name := field.WireName()
	switch {
	case field.File:
		return b.fileParts(field, value, filenames)
	case field.Style == model.StyleJSON:
		return []part{{name, "", cmp.Or(field.ContentType, "application/json"), value.JSON()}}
	case field.Style == model.StyleDeep:
		var parts []part
		value.Walk(func(steps []string, n *tree.Node) {
			if n.IsScalar() {
				key := name
				for _, step := range steps {
					key += "[" + step + "]"
				}
				parts = append(parts, part{key, "", "", []byte(text(n))})
			}
		})
		return parts
	case value.Is(tree.Array) && field.Style != "" && !field.Explode:
		return []part{{name, "", field.ContentType, []byte(expand(field.Slot, value, strings.Clone))}}
	}
	values := []tree.Member{{Value: value}}
	if value.Is(tree.Array) {
		values = flatten(value)
	}
	var parts []part
	for _, v := range values {
		contentType := field.ContentType
		if !v.Value.IsScalar() {
			contentType = cmp.Or(contentType, "application/json")
		}
		parts = append(parts, part{name, "", contentType, []byte(text(v.Value))})
	}
	return parts
}

func (b *builder) fileParts(field model.Field, value, filenames *tree.Node) []part {
	var at []string
	if b.plan.Body.Arg != "" {
		at = []string{b.plan.Body.Arg}
	}
	file := func(content, filename *tree.Node, madeUp string, index ...string) part {
		if !httpsyntax.ValidHeaderValue(filename.Str()) {
			b.refuse("names a file, so it must not hold a line break or control character", append(append(at, field.FilenameArg), index...)...)
		}
		return part{
			field.WireName(), cmp.Or(filename.Str(), madeUp), cmp.Or(field.ContentType, "application/octet-stream"),
			b.decodeFile(content, append(append(at, field.Arg), index...)...),
		}
	}
	if !value.Is(tree.Array) {
		return []part{file(value, filenames, field.Arg)}
	}
	var parts []part
	for i, item := range value.Items {
		index := strconv.Itoa(i)
		parts = append(parts, file(item, filenames.At(index), fmt.Sprintf("%s-%d", field.Arg, i+1), index))
	}
	return parts
}
