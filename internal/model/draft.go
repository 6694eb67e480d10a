package model

// Draft is a source that has been read as far as the outline of its tools:
// enough to select and name them. The rest is read only for those selected, so
// a fault in the others costs nothing.
type Draft struct {
	Catalog  *Catalog
	Outlines []*Outline
	// Finish completes the catalog once its Tools are set. It may be nil.
	Finish func()
}

// Outline is a tool before its arguments and answer are read.
type Outline struct {
	// Tool has the name that the source would like, its route, tags and side effects.
	*Tool
	// Key is the operationId, or the name of a tool that is not from OpenAPI. It may be empty.
	Key string
	// Withheld is set if the source asks that this not be a tool.
	Withheld bool
	// Complete reads the rest, and may be nil. Its error says why the operation cannot be a tool.
	Complete func() error
}
