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
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// part is one part of a multipart body.
type part struct {
	name, filename, contentType string
	content                     []byte
}

func (b *builder) multipart(given *tree.Node) (media string, content []byte) {
	fields := fieldsOf(b.plan.Body)
	members := schema.IndexOf(given)
	var parts []part
	for _, m := range partsOf(given) {
		field, sent := fields.find(m.Key)
		switch {
		case !sent:
		case field.File:
			parts = append(parts, b.fileParts(field, m.Value, members.Get(field.FilenameArg))...)
		default:
			parts = append(parts, valueParts(field, m.Value)...)
		}
	}
	boundary := boundaryFor(parts)
	return b.plan.Body.Media + "; boundary=" + boundary, writeParts(parts, boundary)
}

// boundaryFor makes a boundary from the content, so that it cannot occur in it and a dry run is repeatable.
func boundaryFor(parts []part) string {
	const boundaryBytes = 20
	digest := sha256.New()
	for _, p := range parts {
		digest.Write(p.content)
	}
	return hex.EncodeToString(digest.Sum(nil)[:boundaryBytes])
}

func writeParts(parts []part, boundary string) []byte {
	var out bytes.Buffer
	w := multipart.NewWriter(&out)
	// The boundary is valid and the buffer takes every write, so nothing here can fail.
	_ = w.SetBoundary(boundary)
	for _, p := range parts {
		content, _ := w.CreatePart(p.header())
		_, _ = content.Write(p.content)
	}
	_ = w.Close()
	return out.Bytes()
}

// inQuotes keeps a name from ending its quotes or its line.
var inQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")

func (p part) header() textproto.MIMEHeader {
	disposition := `form-data; name="` + inQuotes.Replace(p.name) + `"`
	if p.filename != "" {
		disposition += `; filename="` + inQuotes.Replace(p.filename) + `"`
	}
	header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
	if p.contentType != "" {
		header.Set("Content-Type", p.contentType)
	}
	return header
}

const jsonMedia = "application/json"

// valueParts returns the parts for a field that is no file.
func valueParts(field model.Field, value *tree.Node) []part {
	name := field.WireName()
	switch {
	case field.Style == model.StyleJSON:
		return []part{{name: name, contentType: cmp.Or(field.ContentType, jsonMedia), content: value.JSON()}}
	case field.Style == model.StyleDeep:
		return bracketedParts(name, value)
	case !value.Is(tree.Array):
		return []part{valuePart(field, value)}
	case field.Style != "" && !field.Explode:
		joined := expand(field.Slot, value, unescaped)
		return []part{{name: name, contentType: field.ContentType, content: []byte(joined)}}
	}
	var parts []part
	for _, item := range partsOf(value) {
		parts = append(parts, valuePart(field, item.Value))
	}
	return parts
}

func valuePart(field model.Field, value *tree.Node) part {
	contentType := field.ContentType
	if !value.IsScalar() {
		contentType = cmp.Or(contentType, jsonMedia)
	}
	return part{name: field.WireName(), contentType: contentType, content: []byte(textOf(value))}
}

// bracketedParts returns a part such as items[0][price] for each scalar in the value.
func bracketedParts(name string, value *tree.Node) []part {
	var parts []part
	value.Walk(func(steps []string, n *tree.Node) {
		if !n.IsScalar() {
			return
		}
		key := name
		if len(steps) > 0 {
			key += "[" + strings.Join(steps, "][") + "]"
		}
		parts = append(parts, part{name: key, content: []byte(textOf(n))})
	})
	return parts
}

// fileParts returns the part for a file, or one for each of a list of files.
// Servers take a part without a file name for a plain value, so a missing name is made up.
func (b *builder) fileParts(field model.Field, value, filenames *tree.Node) []part {
	if !value.Is(tree.Array) {
		file := b.filePart(field, value, filenames.Str())
		file.filename = cmp.Or(file.filename, field.Arg)
		return []part{file}
	}
	var parts []part
	for i, item := range value.Items {
		position := strconv.Itoa(i)
		file := b.filePart(field, item, filenames.At(position).Str(), position)
		file.filename = cmp.Or(file.filename, fmt.Sprintf("%s-%d", field.Arg, i+1))
		parts = append(parts, file)
	}
	return parts
}

// filePart is given the file's position if it is one of a list.
func (b *builder) filePart(field model.Field, content *tree.Node, filename string, position ...string) part {
	stepsTo := func(arg string) []string {
		if b.plan.Body.Arg == "" {
			return append([]string{arg}, position...)
		}
		return append([]string{b.plan.Body.Arg, arg}, position...)
	}
	if !httpsyntax.ValidHeaderValue(filename) {
		const message = "names a file, so it must not hold a line break or control character"
		b.refuse(message, stepsTo(field.FilenameArg)...)
	}
	return part{
		name:        field.WireName(),
		filename:    filename,
		contentType: cmp.Or(field.ContentType, "application/octet-stream"),
		content:     b.decodeFile(content, stepsTo(field.Arg)...),
	}
}
