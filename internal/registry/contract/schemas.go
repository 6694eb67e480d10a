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
	// The schemas refer to each other by their ids, so each is given all of them.
	documents := map[string]*tree.Node{}
	files, _ := schemaFiles.ReadDir("schemas")
	for _, file := range files {
		document := readSchema(file.Name())
		documents[document.Get("$id").Text] = document
	}
	wanted := readSchema(name + ".v1.json")
	return validate.MustCompileDocuments(wanted.Get("$id").Text, documents)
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
