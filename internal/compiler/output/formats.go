package output

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

// The formats that are not a provider's.
const (
	FormatCatalog  = "catalog"
	FormatToolList = "tool-list"
	FormatMCP      = "mcp"
)

// Formats lists every format.
func Formats() []string {
	return slices.Concat([]string{FormatCatalog, FormatToolList, FormatMCP}, provider.Names())
}

// Render returns a catalog in a format, with a warning for each of the format's limits that it passes.
func Render(result *compile.Result, format string) (document *tree.Node, warnings []string, err error) {
	c := result.Catalog
	switch format {
	case FormatCatalog:
		tools := eachTool(c, (*model.Tool).CatalogEntry)
		return catalogDocument{tools: tools, excluded: result.Excluded, basis: result.Basis}.node(), nil, nil
	case FormatToolList:
		return contract.List(c.Tools, cmp.Or(c.PublicURL, contract.DefaultBase), c.UpdatedAt), nil, nil
	case FormatMCP:
		return tree.NewObject().Add("tools", eachTool(c, provider.MCP)), nil, nil
	}
	providerFormat, err := provider.Named(format)
	if err != nil {
		return nil, nil, err
	}
	document, warnings = providerFormat.Export(c.Tools)
	return document, warnings, nil
}

func eachTool(c *model.Catalog, render func(*model.Tool) *tree.Node) *tree.Node {
	list := tree.NewArray()
	for _, t := range c.Tools {
		list.Items = append(list.Items, render(t))
	}
	return list
}

// InvalidCatalog returns the catalog format's answer for a source that cannot be read.
func InvalidCatalog(reason string) *tree.Node {
	const basis = "The source could not be read, so there are no tools."
	return catalogDocument{fault: reason, tools: tree.NewArray(), basis: basis}.node()
}

// catalogDocument is the catalog format.
type catalogDocument struct {
	// fault is empty for a valid source.
	fault    string
	tools    *tree.Node
	excluded int
	basis    string
}

func (d catalogDocument) node() *tree.Node {
	return tree.NewObject().
		Add("valid_spec", tree.NewBool(d.fault == "")).
		Add("validation_error", tree.NewString(d.fault)).
		Add("tool_catalog", d.tools).
		Add("excluded_count", tree.NewInt(d.excluded)).
		AddText("decision_basis", d.basis)
}
