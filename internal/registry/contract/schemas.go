package contract

import (
	"embed"
	"sync"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

//go:embed schemas/*.json
var schemaFiles embed.FS

// Validator returns the validator for one of the contract's schemas, such as "run-request".
func Validator(name string) *validate.Validator {
	return compile(readSchema(name + ".v1.json"))
}

// compile returns the validator for the first of some schemas. They take the place of the files that have their ids.
func compile(schemas ...*tree.Node) *validate.Validator {
	// The schemas refer to each other by their ids, so each is given all of them.
	documents := map[string]*tree.Node{}
	files, _ := schemaFiles.ReadDir("schemas")
	for _, file := range files {
		document := readSchema(file.Name())
		documents[document.Get("$id").Text] = document
	}
	for _, document := range schemas {
		documents[document.Get("$id").Text] = document
	}
	return validate.MustCompileDocuments(schemas[0].Get("$id").Text, documents)
}

// readSchema panics for a file that is not embedded, which only toolc's own code can ask for.
func readSchema(file string) *tree.Node {
	text, err := schemaFiles.ReadFile("schemas/" + file)
	if err != nil {
		panic(err)
	}
	return tree.MustParse(string(text))
}

var (
	listValidator = sync.OnceValue(func() *validate.Validator { return Validator("tool-list") })
	toolValidator = sync.OnceValue(func() *validate.Validator { return Validator("tool") })
)
