package provider

import (
	"github.com/toolc/toolc/internal/json/tree"
)

// apis lists the providers' APIs. Each is described in a file of its own.
var apis = []*api{&openAIChat, &openAIResponses, &anthropic, &gemini, &geminiInteractions}

// api holds everything in which one provider's API differs from the others.
type api struct {
	// name is the name of its format.
	name string
	// mostTools is how many tools a request is known to take, or 0 if there is no such limit.
	mostTools int
	// strict is nil for an API that has no strict mode.
	strict *strictMode
	// takesExamples is set if a definition may have examples of its arguments.
	takesExamples bool
	// searchTool is the definition, as JSON, of the provider's own tool that finds deferred ones. It may be "".
	searchTool string

	// adaptSchema rewrites a schema whose root is one object into what the API accepts.
	adaptSchema func(root *tree.Node) *tree.Node
	// define spells a tool's definition.
	define func(definition) *tree.Node
	// readCall returns the call that a part of a response is, or nil if it is something else.
	readCall func(*tree.Node) *Call
	// writeResult spells the outcome of a call.
	writeResult func(*Call) *tree.Node
	// userMessageKey is set if the results travel together in a user's message, under this key.
	userMessageKey string
}

// definition is what a provider is told of a tool.
type definition struct {
	name, description string
	parameters        *tree.Node
	// strict is nil in a format that is not strict, and false for a tool that cannot be.
	strict *tree.Node
	// examples is an array of arguments, or nil.
	examples *tree.Node
	// deferred keeps the definition out of the prompt until the provider's search finds it.
	deferred bool
}

// addTo adds the members that every API has to an object, and returns it.
func (d definition) addTo(object *tree.Node, parametersKey string) *tree.Node {
	return object.
		AddText("name", d.name).
		AddText("description", d.description).
		Add(parametersKey, d.parameters)
}

// typed returns an object with the type member by which most APIs tell their items apart.
func typed(kind string) *tree.Node { return tree.NewObject().AddText("type", kind) }

func hasType(n *tree.Node, kind string) bool { return n.Get("type").Str() == kind }

// trueOrAbsent returns the value of a flag that is left out when it is false.
func trueOrAbsent(flag bool) *tree.Node {
	if !flag {
		return nil
	}
	return tree.NewBool(true)
}
