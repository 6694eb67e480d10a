// Package handle lets toolc's own packages read the model behind a
// *toolc.Tool, which offers its users only a few methods.
//
// A toolc.Tool embeds a [Tool] under an unexported name. That gives it the
// method which [Holder] asks for, and no package but this one can call it.
package handle

import "github.com/toolc/toolc/internal/catalog/model"

// Tool holds a tool's entry in its catalog.
type Tool struct {
	entry *model.Entry
	// describe is nil for a name that is no tool.
	describe Describer
}

// New returns the handle of an entry.
func New(entry *model.Entry) Tool { return Tool{entry: entry} }

func (t Tool) held() Tool { return t }

// Holder is a *toolc.Tool, which this package cannot import.
type Holder interface {
	held() Tool
}

// Entry returns a tool's entry, which also knows whether the tool could be decoded.
func Entry(tool Holder) *model.Entry { return tool.held().entry }

// Model returns a tool's model. It is shared, so the caller must not change it.
func Model(tool Holder) *model.Tool { return Entry(tool).Tool() }

// Models returns the model of each tool.
func Models[T Holder](tools []T) []*model.Tool {
	models := make([]*model.Tool, len(tools))
	for i, tool := range tools {
		models[i] = Model(tool)
	}
	return models
}
