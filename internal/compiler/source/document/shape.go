package document

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// CheckShape holds a file in one of toolc's own formats to that format's JSON
// Schema, and records each fault at its place. versionKey numbers the format.
func (d *Document) CheckShape(editorSchema, versionKey string) {
	// A newer format would show as many unknown keys, which would hide the remedy.
	stated := d.Root.Get(versionKey)
	if version, ok := stated.Int(); ok && version > 1 {
		d.Fail(stated, "this file has format %d, but this toolc reads format 1; upgrade toolc", version)
		return
	}
	for _, duplicate := range d.Duplicates {
		d.Diagnostics.Add(diag.Error, duplicate.Place, "the key %q is repeated; give it once", duplicate.Key)
	}
	const url = "urn:toolc:format"
	documents := map[string]*tree.Node{url: tree.MustParse(editorSchema)}
	for _, fault := range validate.MustCompileDocuments(url, documents).Check(d.Root) {
		d.FailAt(d.Root, fault)
	}
}

// FailAt records a fault whose path starts from a node. It stands at the key of
// the deepest part of the path that the file has.
func (d *Document) FailAt(from *tree.Node, fault validate.Fault) {
	place, path := d.describePath(from, tree.Steps(fault.Path))
	// The validator speaks to a model about names, but in a file they are keys.
	message := strings.Replace(fault.Message, "known name", "known key", 1)
	d.Diagnostics.Add(diag.Error, place, "%s %s", cmp.Or(path, "the value"), message)
}

// describePath returns the place that steps lead to, and the steps as people write them: tools[0].name.
func (d *Document) describePath(n *tree.Node, steps []string) (diag.Place, string) {
	place := d.Place(n)
	var path strings.Builder
	for _, step := range steps {
		isIndex := n.Is(tree.Array)
		if isIndex {
			path.WriteString("[" + step + "]")
		} else {
			path.WriteString("." + step)
		}
		next := d.At(n, step)
		switch {
		case next == nil:
		case isIndex:
			place = d.Place(next)
		default:
			place = d.KeyPlace(n, step)
		}
		n = next
	}
	return place, strings.TrimPrefix(path.String(), ".")
}
