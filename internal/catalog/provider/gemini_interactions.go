package provider

import "github.com/toolc/toolc/internal/json/tree"

// geminiInteractions is Gemini's Interactions API.
var geminiInteractions = api{
	name:        "gemini-interactions",
	mostTools:   mostGeminiTools,
	adaptSchema: withItemsThroughout,

	define: func(d definition) *tree.Node {
		return d.addTo(typed("function"), "parameters")
	},

	readCall: func(n *tree.Node) *Call {
		if !hasType(n, "function_call") {
			return nil
		}
		return newCall(n.Get("id"), n.Get("name"), n.Get("arguments"))
	},

	writeResult: func(c *Call) *tree.Node {
		return typed("function_result").
			AddText("call_id", c.ID).
			AddText("name", c.Name).
			Add("result", tree.NewString(c.Text)).
			Add("is_error", trueOrAbsent(c.Failed))
	},
}
