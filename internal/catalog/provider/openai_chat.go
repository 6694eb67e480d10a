package provider

import "github.com/toolc/toolc/internal/json/tree"

// mostOpenAITools is the limit that the Chat Completions API states.
const mostOpenAITools = 128

// openAIChat is OpenAI's Chat Completions API.
var openAIChat = api{
	name:        "openai",
	mostTools:   mostOpenAITools,
	strict:      &openAIStrict,
	adaptSchema: withItemsThroughout,

	define: func(d definition) *tree.Node {
		function := d.addTo(tree.NewObject(), "parameters").Add("strict", d.strict)
		return typed("function").Add("function", function)
	},

	readCall: func(n *tree.Node) *Call {
		function := n.Get("function")
		return newCall(n.Get("id"), function.Get("name"), function.Get("arguments"))
	},

	writeResult: func(c *Call) *tree.Node {
		return tree.NewObject().
			AddText("role", "tool").
			AddText("tool_call_id", c.ID).
			Add("content", tree.NewString(c.Text))
	},
}

// openAIStrict is the strict mode of both of OpenAI's APIs.
var openAIStrict = strictMode{
	keepsRefs:             true,
	requiresEveryProperty: true,

	allowsKeyword: func(keyword string, _ *tree.Node) bool {
		switch keyword {
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems":
			return true
		}
		return false
	},
}
