package wire

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"slices"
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
	// isItem is set for a part that is known by its position, and so has no name.
	isItem bool
}

func (b *builder) multipart(body payload) (media string, content []byte) {
	var parts []part
	if body.value.Is(tree.Array) {
		parts = b.itemParts(body)
	} else {
		parts = b.memberParts(body)
	}
	boundary := boundaryFor(parts)
	return body.plan.Media + "; boundary=" + boundary, writeParts(parts, boundary)
}

func (b *builder) memberParts(body payload) []part {
	fields := fieldsOf(body.plan)
	members := schema.IndexOf(body.value)
	given := partsOf(body.value)
	if body.plan.Ordered {
		sortByFields(given, body.plan.Fields)
	}
	var parts []part
	for _, m := range given {
		field, sent := fields.find(m.Key)
		switch {
		case !sent:
		case holdsFiles(field, m.Value):
			parts = append(parts, b.fileParts(field, m.Value, members.Get(field.FilenameArg))...)
		default:
			parts = append(parts, valueParts(field, m.Value)...)
		}
	}
	return parts
}

// sortByFields puts the members that have no field last.
func sortByFields(members []tree.Member, fields []model.Field) {
	ranks := make(map[string]int, len(fields))
	for i, field := range fields {
		ranks[field.Arg] = i - len(fields)
	}
	slices.SortStableFunc(members, func(a, b tree.Member) int { return cmp.Compare(ranks[a.Key], ranks[b.Key]) })
}

// itemParts returns a part for each item of a body that is a list, as in OpenAPI 3.2's multipart/mixed.
func (b *builder) itemParts(body payload) []part {
	fields := indexOf(body.plan.Fields, fieldArg)
	parts := make([]part, len(body.value.Items))
	for i, item := range body.value.Items {
		position := strconv.Itoa(i)
		field, found := fields.find(position)
		if !found {
			field, _ = fields.find(model.OtherItems)
		}
		if holdsFiles(field, item) {
			parts[i] = b.filePart(field, item, body.arg, position)
		} else {
			parts[i] = valuePart(field, item)
		}
		parts[i].isItem = true
	}
	return parts
}

// holdsFiles reports whether a field's value is a file or a list of them. Where
// it may be either, only base64 in its strictest form is taken for a file.
func holdsFiles(field model.Field, value *tree.Node) bool {
	if !field.OrValue {
		return field.File
	}
	isOther := func(m tree.Member) bool {
		_, err := base64.StdEncoding.Strict().DecodeString(m.Value.Text)
		return err != nil || m.Value.Text == "" || !m.Value.Is(tree.String)
	}
	return !value.Is(tree.Object) && !slices.ContainsFunc(partsOf(value), isOther)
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
	header := textproto.MIMEHeader{}
	if !p.isItem {
		header.Set("Content-Disposition", disposition)
	}
	if p.contentType != "" {
		header.Set("Content-Type", p.contentType)
	}
	return header
}

const (
	jsonMedia   = "application/json"
	binaryMedia = "application/octet-stream"
)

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
	text := textOf(asMarked(field, value))
	return part{name: field.WireName(), contentType: contentType, content: []byte(text)}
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
	contentSteps, nameSteps := b.stepsTo(field.Arg), b.stepsTo(field.FilenameArg)
	if !value.Is(tree.Array) {
		file := b.filePart(field, value, contentSteps...)
		file.filename = cmp.Or(b.filename(filenames, nameSteps...), b.ownName(file.content), field.Arg)
		return []part{file}
	}
	var parts []part
	for i, item := range value.Items {
		position := strconv.Itoa(i)
		name := b.filename(filenames.At(position), append(nameSteps, position)...)
		file := b.filePart(field, item, append(contentSteps, position)...)
		file.filename = cmp.Or(name, b.ownName(file.content), fmt.Sprintf("%s-%d", field.Arg, i+1))
		parts = append(parts, file)
	}
	return parts
}

func (b *builder) filename(given *tree.Node, steps ...string) string {
	if !httpsyntax.ValidHeaderValue(given.Str()) {
		b.refuse("names a file, so it must not hold a line break or control character", steps...)
	}
	return given.Str()
}

// filePart is given the steps that lead to the file's content in the arguments.
func (b *builder) filePart(field model.Field, value *tree.Node, steps ...string) part {
	file := part{
		name:        field.WireName(),
		contentType: cmp.Or(field.ContentType, binaryMedia),
		content:     b.decodeFile(value, steps...),
	}
	if field.Choices != "" {
		file.contentType = mediaOfFile(b.opening(file.content), strings.Split(field.Choices, ","), file.contentType)
	}
	return file
}
