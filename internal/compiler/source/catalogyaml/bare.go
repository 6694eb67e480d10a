package catalogyaml

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/normalize"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

// DetectSchema reports whether a document is a JSON Schema, and not just a file that names one.
func DetectSchema(root *tree.Node) bool {
	return root.Get("properties").Is(tree.Object) || root.Has("type") && schema.Declared(root.Get("type")) != 0 ||
		strings.Contains(root.Get("$schema").Str(), "//json-schema.org/") || root.Has("allOf", "anyOf", "oneOf") || root.Has("$ref") && root.Has("$defs", "definitions")
}

// ReadSchema makes one tool of a bare JSON Schema, named after its title or else its file.
func ReadSchema(doc *document.Document, catalogName, fileName string) (*draft.Catalog, error) {
	root := doc.Root
	schemas := normalize.New(doc, normalize.Modern, cmp.Or(root.Get("$defs"), root.Get("definitions")))
	s, err := schemas.Schema(root)
	if err != nil {
		return nil, err
	}
	title := prose.Line(root.Get("title").Str())
	wanted := naming.Operation(cmp.Or(naming.Snake(title), naming.Snake(fileName), "tool"), "run", "")
	name := naming.SnakeCase.Assign([]naming.Request{{Wanted: wanted}}, map[string]bool{})[0]
	family := naming.Family(catalogName)
	c := &model.Catalog{Name: catalogName, Kind: model.Handled, Title: title, Defs: schemas.Defs, Families: map[string]string{family: prose.Title(family)}}
	t := &model.Tool{
		Name: name, ID: naming.ID(name), Title: phrase.Clip(cmp.Or(title, prose.Title(name)), 80), Family: family, Catalog: c,
		Returns: "What its handler returns; the schema does not say.",
		// Nothing is known about what it does, so it must not pass for read-only.
		SideEffects: "Whatever its handler does; the schema does not say.",
	}
	t.Description = cmp.Or(prose.Sentence(root.Get("description").Str(), 300), prose.Stop(t.Title))
	s = schemas.ForInput(s).Without("title", "description")
	if t.Input = asArguments(c.Defs, s); t.Input == nil {
		t.Input = noArguments().Set("properties", tree.NewObject().Add("value", s)).Add("required", tree.NewStrings([]string{"value"}))
	}
	outlined := &draft.Tool{Tool: t, Key: name, Place: doc.Place(root), Doc: root.Get("description").Str()}
	return &draft.Catalog{Model: c, Tools: []*draft.Tool{outlined}, DefNames: schemas.Names}, nil
}
