// Package draft is what a source's reader hands to the compiler: a catalog
// whose tools are outlined, with what only the compiler needs to know of them.
package draft

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
)

// Catalog is a source that has been read far enough to select and name its
// tools. The rest is read only for the tools that are selected, so a fault in
// another one costs nothing.
type Catalog struct {
	// Model has no Tools until the compiler has selected them.
	Model *model.Catalog
	Tools []*Tool
	// DefNames lists every definition that was read, whether a tool leads to it or not.
	DefNames []string
	// Finish completes the catalog once its model has its Tools. It may be nil.
	Finish func()
}

// Tool is a tool whose arguments and answer may not have been read yet.
type Tool struct {
	// Tool has the name that the source would like, the route, the tags and the side effects.
	*model.Tool
	// Key is the operationId, or the name of a tool that is not from OpenAPI. It may be empty.
	Key string
	// Place is where the source defines the tool.
	Place diag.Place
	// Doc is the source's whole text about the tool, for its comment in Go.
	Doc string
	// Withheld is set if the source asks that this not be a tool.
	Withheld bool
	// Complete reads the rest, and may be nil. Its error says why the operation cannot be a tool.
	Complete func() error
}
