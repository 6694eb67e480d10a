// Package catalogyaml reads the sources whose tools are written in Go: catalog
// YAML, strictly, and a bare JSON Schema.
//
// Catalog YAML is first held to its own JSON Schema, so the code that reads it
// can rely on required keys being there and on the types of values.
package catalogyaml

import (
	"cmp"
	"errors"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
	"github.com/toolc/toolc/templates"
)

// Detect reports whether a document means to be catalog YAML, even if it lacks the catalog key.
func Detect(root *tree.Node) bool {
	listsTools := root.At("tools", "0").Has("name")
	// A registry's listing has tools too, and a count of them.
	isOtherFormat := root.Has("count", "openapi", "swagger")
	return root.Has("catalog") || listsTools && !isOtherFormat
}

type reader struct {
	doc     *document.Document
	root    *tree.Node
	catalog *model.Catalog
	schemas *normalize.Normalizer
	// claims holds where each name was first given.
	claims map[claim]diag.Place
}

// Read returns the catalog, or every fault of the file. name serves if the file gives none.
func Read(doc *document.Document, name string) (*draft.Catalog, error) {
	doc.CheckShape(templates.Text("catalog.schema.json"), "catalog")
	if err := doc.Diagnostics.Err(); err != nil {
		return nil, err
	}
	r := newReader(doc, name)
	r.readFamilies()
	// Reading every shared schema finds the faults in those that no tool uses, too.
	for _, shared := range r.root.Get("schemas").Entries() {
		r.schema(shared.Value)
	}
	tools := r.readTools()
	for _, id := range r.root.Get("planned").List() {
		r.claim(toolID, id.Text, id)
	}
	r.readMirrors(tools)
	return &draft.Catalog{Model: r.catalog, Tools: tools, DefNames: r.schemas.Names}, doc.Diagnostics.Err()
}

func newReader(doc *document.Document, name string) *reader {
	root := doc.Root
	schemas := normalize.New(doc, normalize.Strict, root.Get("schemas"))
	catalog := &model.Catalog{
		Name:      cmp.Or(root.Get("name").Str(), name),
		Kind:      model.Handled,
		Title:     root.Get("title").Str(),
		Defs:      schemas.Defs,
		Doubles:   root.Get("numbers").Str() == "double",
		PublicURL: strings.TrimRight(root.Get("publicUrl").Str(), "/"),
		Families:  map[string]string{},
		Planned:   root.Get("planned").Strings(),
	}
	return &reader{doc: doc, root: root, catalog: catalog, schemas: schemas, claims: map[claim]diag.Place{}}
}

func (r *reader) readFamilies() {
	for _, family := range r.root.Get("families").List() {
		id := family.Get("id")
		r.claim(familyID, id.Text, id)
		r.catalog.Families[id.Text] = family.Get("name").Text
	}
}

func (r *reader) readTools() []*draft.Tool {
	var tools []*draft.Tool
	for _, source := range r.root.Get("tools").Items {
		t := r.tool(withDefaults(source, r.root.Get("defaults")))
		tools = append(tools, &draft.Tool{Tool: t, Key: t.Name, Place: r.doc.Place(source), Doc: t.Description})
	}
	return tools
}

// withDefaults returns a tool with the defaults that it does not override. Limits and auth are filled key by key.
func withDefaults(tool, defaults *tree.Node) *tree.Node {
	merged := tool.Copy()
	for _, m := range defaults.Entries() {
		own := tool.Get(m.Key)
		switch {
		case own == nil:
			merged.Members = append(merged.Members, m)
		case m.Key == "limits" || m.Key == "auth":
			merged.Set(m.Key, withDefaults(own, m.Value))
		}
	}
	return merged
}

func (r *reader) readMirrors(tools []*draft.Tool) {
	mirrors := r.root.Get("mirrors").Entries()
	if len(mirrors) == 0 {
		return
	}
	var ids []string
	isTool := map[string]bool{}
	for _, t := range tools {
		ids = append(ids, t.ID)
		isTool[t.ID] = true
	}
	r.catalog.Mirrors = map[string]string{}
	for _, m := range mirrors {
		target := m.Value.Text
		r.claim(toolID, m.Key, m.Value)
		if !isTool[target] {
			r.doc.Fail(m.Value, "no tool has the id %q; %s", target, suggest.Hint(target, ids))
		}
		r.catalog.Mirrors[m.Key] = target
	}
}

// namespace is a kind of name that must be unique in a catalog, as messages call it.
type namespace string

const (
	familyID namespace = "family"
	toolName namespace = "name"
	toolID   namespace = "id"
	goName   namespace = "Go name"
)

type claim struct {
	namespace namespace
	name      string
}

// claim takes a name, and reports whether it was free. If it was not, that is a fault.
func (r *reader) claim(in namespace, name string, at *tree.Node) bool {
	key := claim{namespace: in, name: name}
	if first, taken := r.claims[key]; taken {
		r.doc.Fail(at, "the %s %q is already used at %s; choose another", in, name, first)
		return false
	}
	r.claims[key] = r.doc.Place(at)
	return true
}

// schema returns a schema in normal form, and records any fault in it.
func (r *reader) schema(source *tree.Node) *tree.Node {
	s, err := r.schemas.Schema(source)
	if fault, ok := errors.AsType[diag.Diagnostic](err); ok {
		r.doc.Diagnostics = append(r.doc.Diagnostics, fault)
	}
	return s
}
