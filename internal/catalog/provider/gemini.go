package provider

import (
	"cmp"

	"github.com/toolc/toolc/internal/json/tree"
)

// mostGeminiTools is the lower of the figures that Google gives.
const mostGeminiTools = 128

// gemini is Gemini's generateContent API.
var gemini = api{
	name:           "gemini",
	mostTools:      mostGeminiTools,
	adaptSchema:    inGeminiSubset,
	userMessageKey: "parts",

	define: func(d definition) *tree.Node {
		return d.addTo(tree.NewObject(), "parametersJsonSchema")
	},

	readCall: func(n *tree.Node) *Call {
		// A call comes inside a part, whose key the SDKs spell in two ways, or on its own.
		call := cmp.Or(n.Get("functionCall"), n.Get("function_call"), n)
		return newCall(call.Get("id"), call.Get("name"), call.Get("args"))
	},

	writeResult: func(c *Call) *tree.Node {
		key := "output"
		if c.Failed {
			key = "error"
		}
		// The result goes as text, because Gemini takes a "$ref" key in it for a pointer to an attachment.
		response := tree.NewObject().Add(key, tree.NewString(c.Text))
		result := tree.NewObject().AddText("id", c.ID).AddText("name", c.Name).Add("response", response)
		return tree.NewObject().Add("functionResponse", result)
	},
}
