package toolc

import (
	"encoding/json"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
)

// A Tool describes one tool of a [Set].
type Tool struct {
	toolHandle
}

// toolHandle gives the embedded field an unexported name.
type toolHandle = handle.Tool

func newTool(entry *model.Entry) *Tool { return &Tool{toolHandle: handle.New(entry)} }

// Name returns what a model calls the tool by.
func (t *Tool) Name() string { return handle.Entry(t).Name() }

// Catalog returns the name of the catalog that the tool is from.
func (t *Tool) Catalog() string { return handle.Model(t).Catalog.Name }

// Description returns what a model is told about the tool.
func (t *Tool) Description() string { return handle.Model(t).Description }

// Tags returns the spec's tags for the tool, or the family of a tool written in Go.
func (t *Tool) Tags() []string { return slices.Clone(handle.Model(t).Tags) }

// Route returns the upstream's method and path template. For a tool written
// in Go, they are those of its route in the REST registry.
func (t *Tool) Route() (method, path string) { return handle.Model(t).Route() }

// ReadOnly reports whether a call changes nothing.
func (t *Tool) ReadOnly() bool { return handle.Model(t).ReadOnly() }

// SideEffects says what a call changes. It is "none" for a tool that only reads.
func (t *Tool) SideEffects() string { return handle.Model(t).Effects() }

// InputSchema returns the JSON Schema (2020-12) of the arguments. It stands alone.
func (t *Tool) InputSchema() json.RawMessage { return handle.Model(t).InputSchema().JSON() }

// OutputSchema returns the JSON Schema of a result's value, or nil if the
// source gives none. An upstream's answers are not held to it.
func (t *Tool) OutputSchema() json.RawMessage {
	schema := handle.Model(t).OutputSchema()
	if schema == nil {
		return nil
	}
	return schema.JSON()
}
