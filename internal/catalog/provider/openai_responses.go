package provider

import (
	"cmp"

	"github.com/toolc/toolc/internal/json/tree"
)

// openAIResponses is OpenAI's Responses API.
var openAIResponses = api{
	name:        "openai-responses",
	mostTools:   mostOpenAITools,
	strict:      &openAIStrict,
	adaptSchema: withItemsThroughout,

	define: func(d definition) *tree.Node {
		// This API tries strict mode unless it is told not to.
		strict := cmp.Or(d.strict, tree.NewBool(false))
		return d.addTo(typed("function"), "parameters").Add("strict", strict)
	},

	readCall: func(n *tree.Node) *Call {
		if !hasType(n, "function_call") {
			return nil
		}
		return newCall(n.Get("call_id"), n.Get("name"), n.Get("arguments"))
	},

	writeResult: func(c *Call) *tree.Node {
		return typed("function_call_output").
			AddText("call_id", c.ID).
			Add("output", tree.NewString(c.Text))
	},
}
