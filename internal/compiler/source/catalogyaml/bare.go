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

const (
	longestTitle       = 80
	longestDescription = 300
)

// DetectSchema reports whether a document is a JSON Schema, and not just a file
// that names one, as a tsconfig.json with a $schema does.
func DetectSchema(root *tree.Node) bool {
	namesDialect := strings.Contains(root.Get("$schema").Str(), "//json-schema.org/")
	namesType := root.Has("type") && schema.Declared(root.Get("type")) != 0
	hasSubschemas := root.Get("properties").Is(tree.Object) || root.Has("allOf", "anyOf", "oneOf")
	refersToOwnDefinition := root.Has("$ref") && root.Has("$defs", "definitions")
	return namesDialect || namesType || hasSubschemas || refersToOwnDefinition
}

// ReadSchema makes one tool of a bare JSON Schema, named after its title or else its file.
func ReadSchema(doc *document.Document, catalogName, fileName string) (*draft.Catalog, error) {
	root := doc.Root
	schemas := normalize.New(doc, normalize.Modern, cmp.Or(root.Get("$defs"), root.Get("definitions")))
	s, err := schemas.Schema(root)
	if err != nil {
		return nil, err
	}
	// The schema's words become the tool's, and would cost tokens twice if they stayed.
	s = schemas.ForInput(s).Without("title", "description")
	title := prose.Line(root.Get("title").Str())
	description := root.Get("description").Str()

	family := naming.Family(catalogName)
	catalog := &model.Catalog{
		Name:     catalogName,
		Kind:     model.Handled,
		Title:    title,
		Defs:     schemas.Defs,
		Families: map[string]string{family: prose.Title(family)},
	}
	name := schemaToolName(title, fileName)
	toolTitle := phrase.Clip(cmp.Or(title, prose.Title(name)), longestTitle)
	tool := &model.Tool{
		Catalog:     catalog,
		Name:        name,
		ID:          naming.ID(name),
		Family:      family,
		Title:       toolTitle,
		Description: cmp.Or(prose.Sentence(description, longestDescription), prose.Stop(toolTitle)),
		Returns:     "What its handler returns; the schema does not say.",
		// Nothing is known about what it does, so it must not pass for read-only.
		SideEffects: "Whatever its handler does; the schema does not say.",
		Input:       cmp.Or(asArguments(schemas.Defs, s), oneArgument("value", s)),
	}
	outlined := &draft.Tool{Tool: tool, Key: name, Place: doc.Place(root), Doc: description}
	return &draft.Catalog{Model: catalog, Tools: []*draft.Tool{outlined}, DefNames: schemas.Names}, nil
}

func schemaToolName(title, fileName string) string {
	words := cmp.Or(naming.Snake(title), naming.Snake(fileName), "tool")
	request := naming.Request{Wanted: naming.Operation(words, "run", "")}
	// Nothing can clash with it, but assigning also shortens a name that is too long.
	return naming.SnakeCase.Assign([]naming.Request{request}, map[string]bool{})[0]
}
