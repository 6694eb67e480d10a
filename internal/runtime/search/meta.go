package search

import (
	"fmt"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// The names of the tools of search mode.
const (
	SearchTools  = "search_tools"
	DescribeTool = "describe_tool"
	CallTool     = "call_tool"
)

// DefaultLimit is how many hits a search gives unless it is told otherwise.
const DefaultLimit = 10

// MetaTools returns the three tools that stand for a catalog of count tools.
func MetaTools(count int, readOnly bool) *model.Catalog {
	c := &model.Catalog{
		Name: "search", Kind: model.Handled, UpdatedAt: "1970-01-01T00:00:00.000Z",
		Defs: schema.DefsOf(nil), Families: map[string]string{"search": "Search"},
	}
	add := func(name, title, description, returns, properties string, required ...string) *model.Tool {
		t := &model.Tool{
			Name: name, ID: strings.ReplaceAll(name, "_", "-"), Title: title, Description: description, Returns: returns, Family: "search", Catalog: c,
			Input: schema.OfType("object").Add("properties", tree.MustParse(properties)).
				Add("required", tree.NewStrings(required)).Add("additionalProperties", tree.NewBool(false)),
		}
		c.Tools = append(c.Tools, t)
		return t
	}
	const name = `"name":{"type":"string","description":"A name that search_tools gave."}`
	add(SearchTools, "Search tools",
		fmt.Sprintf("Find which of %d tools can do a task. Start here. The hits include the tools that supply the ids which others need.", count),
		"The best tools, each with its name, description and required arguments.",
		`{"query":{"type":"string","description":"The task, in plain words.","maxLength":2000},`+
			`"limit":{"type":"integer","minimum":1,"maximum":50,"description":"How many hits to give; 10 if left out."}}`, "query")
	add(DescribeTool, "Describe a tool", "Get a tool's argument schema, what it returns and what it changes. Do this before its first call.",
		"The tool's full definition.", `{`+name+`}`, "name")
	call := add(CallTool, "Call a tool", "Call a tool that search_tools found.", "What that tool returns.",
		`{`+name+`,"arguments":{"type":"object","description":"The tool's arguments, as describe_tool shows them."}}`, "name")
	if call.Hints.OpenWorld = new(true); !readOnly {
		call.SideEffects = "Those of the tool that is called."
	}
	return c
}

// Describe returns hits as an array of short descriptions.
func Describe(hits []Hit) *tree.Node {
	out := tree.NewArray()
	for _, hit := range hits {
		t := hit.Tool
		item := tree.NewObject().AddText("name", t.Name).AddText("description", t.Description)
		if t.HTTP != nil {
			item.AddText("method", t.HTTP.Method).AddText("path", t.HTTP.Path)
		}
		item.Add("required", t.Input.Get("required")).Add("read_only", tree.NewBool(t.ReadOnly())).AddText("supplies", hit.Supplies)
		out.Items = append(out.Items, item)
	}
	return out
}
