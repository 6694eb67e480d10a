package provider

import "github.com/toolc/toolc/internal/json/tree"

// anthropic is Anthropic's Messages API.
var anthropic = api{
	name:           "anthropic",
	strict:         &anthropicStrict,
	adaptSchema:    func(root *tree.Node) *tree.Node { return root },
	userMessageKey: "content",
	takesExamples:  true,
	searchTool:     `{"type":"tool_search_tool_bm25_20251119","name":"tool_search_tool_bm25"}`,

	define: func(d definition) *tree.Node {
		return d.addTo(tree.NewObject(), "input_schema").
			Add("strict", d.strict).
			Add("input_examples", d.examples).
			Add("defer_loading", trueOrAbsent(d.deferred))
	},

	readCall: func(n *tree.Node) *Call {
		if !hasType(n, "tool_use") {
			return nil
		}
		return newCall(n.Get("id"), n.Get("name"), n.Get("input"))
	},

	writeResult: func(c *Call) *tree.Node {
		block := typed("text").Add("text", tree.NewString(c.Text))
		return typed("tool_result").
			AddText("tool_use_id", c.ID).
			Add("content", tree.NewArray(block)).
			Add("is_error", trueOrAbsent(c.Failed))
	},
}

var anthropicStrict = strictMode{
	requestLimit: &usage{tools: 20, optional: 24, unions: 16},
	// A list of types beside an enum is reported to fail the whole request.
	splitsEnums: true,

	allowsKeyword: func(keyword string, value *tree.Node) bool {
		switch keyword {
		case "default":
			return true
		case "format":
			return value.Text == "uri"
		case "minItems":
			return value.Text == "0" || value.Text == "1"
		}
		return false
	},
}
