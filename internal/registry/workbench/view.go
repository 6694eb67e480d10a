package workbench

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
)

// A View is a tool as one provider is sent it.
type View struct {
	// Format is what toolc convert calls the provider's format.
	Format     string   `json:"format"`
	Definition string   `json:"definition"`
	Warnings   []string `json:"warnings,omitempty"`
}

// ViewsOf returns a tool in each provider's format, and in MCP's.
func ViewsOf(tool *model.Tool) []View {
	var views []View
	for _, name := range provider.Names() {
		// Each of these names is that of a format.
		format, _ := provider.Named(name)
		definitions, warnings := format.Export([]*model.Tool{tool})
		views = append(views, View{Format: name, Definition: definitions.Items[0].String(), Warnings: warnings})
	}
	return append(views, View{Format: "mcp", Definition: provider.MCP(tool).String()})
}
