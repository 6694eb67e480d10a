package document

import (
	"fmt"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// CheckShape holds a file in one of toolc's own formats to that format's JSON
// Schema, and records each fault at its place. versionKey numbers the format.
func (d *Document) CheckShape(editorSchema, versionKey string) {
	if version, ok := d.Root.Get(versionKey).Int(); ok && version > 1 {
		d.Fail(d.Root.Get(versionKey), "this file has format %d, but this toolc reads format 1; upgrade toolc", version)
		return
	}
	for _, duplicate := range d.Duplicates {
		d.Diagnostics.Add(diag.Error, duplicate.Place, "the key %q is repeated; give it once", duplicate.Key)
	}
	const url = "urn:toolc:format"
	for _, fault := range validate.MustCompileDocuments(url, map[string]*tree.Node{url: tree.MustParse(editorSchema)}).Check(d.Root) {
		d.FailAt(d.Root, fault)
	}
}

// FailAt records a fault whose path starts from a node. It stands at the key of
// the deepest part of the path that the file has.
func (d *Document) FailAt(from *tree.Node, fault validate.Fault) {
	place, name := d.Place(from), ""
	for _, step := range tree.Steps(fault.Path) {
		next := from.At(step)
		if from.Is(tree.Array) {
			if name += fmt.Sprintf("[%s]", step); next != nil {
				place = d.Place(next)
			}
		} else if name += "." + step; next != nil {
			place = d.KeyPlace(from, step)
		}
		from = next
	}
	if name = strings.TrimPrefix(name, "."); name == "" {
		name = "the value"
	}
	d.Diagnostics.Add(diag.Error, place, "%s %s", name, strings.Replace(fault.Message, "known name", "known key", 1))
}
