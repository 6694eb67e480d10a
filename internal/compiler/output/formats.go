// Package output makes the files of a generated directory in memory, and then
// writes them or compares them with what is there.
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

// Render returns a catalog in a format, and where it passes that format's limits.
func Render(result *compile.Result, format string) (document *tree.Node, warnings []string, err error) {
	c := result.Catalog
	each := func(render func(*model.Tool) *tree.Node) *tree.Node {
		list := tree.NewArray()
		for _, t := range c.Tools {
			list.Items = append(list.Items, render(t))
		}
		return list
	}
	switch format {
	case FormatCatalog:
		return catalogObject("", each((*model.Tool).CatalogEntry), result.Excluded, result.Basis), nil, nil
	case FormatToolList:
		return contract.List(c.Tools, cmp.Or(c.PublicURL, contract.DefaultBase), c.UpdatedAt), nil, nil
	case FormatMCP:
		return tree.NewObject().Add("tools", each(provider.MCP)), nil, nil
	}
	d, err := provider.Named(format)
	if err != nil {
		return nil, nil, err
	}
	document, warnings = d.Export(c.Tools)
	return document, warnings, nil
}

// InvalidCatalog returns the catalog format's answer for a source that cannot be read.
func InvalidCatalog(reason string) *tree.Node {
	return catalogObject(reason, tree.NewArray(), 0, "The source could not be read, so there are no tools.")
}

func catalogObject(fault string, tools *tree.Node, excluded int, basis string) *tree.Node {
	return tree.NewObject().Add("valid_spec", tree.NewBool(fault == "")).Add("validation_error", tree.NewString(fault)).
		Add("tool_catalog", tools).Add("excluded_count", tree.NewInt(excluded)).AddText("decision_basis", basis)
}
