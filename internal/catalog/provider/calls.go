package provider

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Call is one tool call of a model, and in time its outcome.
type Call struct {
	ID, Name string
	// Arguments may not be JSON: OpenAI passes on whatever the model wrote.
	Arguments []byte

	Text   string
	Failed bool
}

// Calls finds the tool calls in a provider's response, message or list of calls.
func (d Format) Calls(output *tree.Node) []*Call {
	if call := d.call(output); call != nil {
		return []*Call{call}
	}
	// Only the first of several candidates is ever answered.
	inner := output.List()
	for _, way := range [][]string{{"choices", "0"}, {"candidates", "0"}, {"message"}, {"tool_calls"}, {"output"}, {"content"}, {"parts"}, {"steps"}, {"outputs"}} {
		if next := output.At(way...); next != nil && !next.IsScalar() {
			inner = append(slices.Clip(inner), next)
		}
	}
	var calls []*Call
	for _, next := range inner {
		calls = append(calls, d.Calls(next)...)
	}
	// An interaction's steps include the calls that were answered in earlier turns.
	return slices.DeleteFunc(calls, func(c *Call) bool {
		return c.ID != "" && slices.ContainsFunc(output.List(), func(step *tree.Node) bool {
			kind := step.Get("type").Str()
			return (kind == "function_result" || kind == "function_call_output") && step.Get("call_id").Str() == c.ID
		})
	})
}

func (d Format) call(n *tree.Node) *Call {
	kind, id, function := n.Get("type").Str(), n.Get("id"), n
	var arguments *tree.Node
	switch {
	case d.api == openAIChat && n.At("function", "name").Str() != "":
		function = n.Get("function")
		arguments = function.Get("arguments")
	case d.api == openAIResponses && kind == "function_call":
		id, arguments = n.Get("call_id"), n.Get("arguments")
	case d.api == interactions && kind == "function_call":
		arguments = n.Get("arguments")
	case d.api == anthropic && kind == "tool_use":
		arguments = n.Get("input")
	case d.api == gemini && n.Has("functionCall", "function_call", "name"):
		function = cmp.Or(n.Get("functionCall"), n.Get("function_call"), n)
		id, arguments = function.Get("id"), function.Get("args")
	default:
		return nil
	}
	call := &Call{ID: id.Str(), Name: function.Get("name").Str(), Arguments: arguments.JSON()}
	if call.Name == "" {
		return nil
	}
	if arguments.Is(tree.String) {
		call.Arguments = []byte(arguments.Text)
	}
	return call
}

// Reply returns the array of messages or items that answer the calls.
func (d Format) Reply(calls []*Call) *tree.Node {
	items := tree.NewArray()
	for _, c := range calls {
		item, text := tree.NewObject(), tree.NewString(c.Text)
		var failed *tree.Node
		if c.Failed {
			failed = tree.NewBool(true)
		}
		switch d.api {
		case openAIChat:
			item.AddText("role", "tool").AddText("tool_call_id", c.ID).Add("content", text)
		case openAIResponses:
			item.AddText("type", "function_call_output").AddText("call_id", c.ID).Add("output", text)
		case anthropic:
			item.AddText("type", "tool_result").AddText("tool_use_id", c.ID).
				Add("content", tree.NewArray(tree.NewObject().AddText("type", "text").Add("text", text))).Add("is_error", failed)
		case gemini:
			// The result goes as text, because Gemini takes a "$ref" key in it for a pointer to an attachment.
			key := map[bool]string{false: "output", true: "error"}[c.Failed]
			item.Add("functionResponse", tree.NewObject().AddText("id", c.ID).AddText("name", c.Name).Add("response", tree.NewObject().Add(key, text)))
		case interactions:
			item.AddText("type", "function_result").AddText("call_id", c.ID).AddText("name", c.Name).Add("result", text).Add("is_error", failed)
		}
		items.Items = append(items.Items, item)
	}
	if key := map[api]string{anthropic: "content", gemini: "parts"}[d.api]; key != "" && len(calls) > 0 {
		return tree.NewArray(tree.NewObject().AddText("role", "user").Add(key, items))
	}
	return items
}

// Restore undoes what the format changed about a tool's arguments. What it
// cannot read it leaves for validation to refuse.
func (d Format) Restore(t *model.Tool, arguments []byte) []byte {
	repeated := false
	args, err := tree.Parse(string(arguments), tree.ParseOptions{OnDuplicate: func(string, tree.Pos) { repeated = true }})
	if err != nil || repeated || !args.Is(tree.Object) {
		return arguments
	}
	restored := args
	if names := safeNames(plainRoot(t.InputSchema())); names != nil {
		original := map[string]string{}
		for name, safe := range names {
			if !args.Has(name) {
				original[safe] = name
			}
		}
		restored = renameKeys(args, original)
	}
	if d.strict && d.api != anthropic && holdsNull(args) {
		if _, _, reason := d.parameters(t); reason == "" {
			restored = withoutFillers(t.Catalog.Defs, t.Input, restored)
		}
	}
	if restored == args {
		return arguments
	}
	return restored.JSON()
}

func holdsNull(value *tree.Node) bool {
	return value.Holds(func(n *tree.Node) bool { return n.Is(tree.Null) })
}

// withoutFillers removes the nulls by which OpenAI's strict mode says "not given".
func withoutFillers(defs *schema.Defs, s, value *tree.Node) *tree.Node {
	if s == nil || !holdsNull(value) {
		return value
	}
	flat := meant(defs, defs.Alternatives(s), value)
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		part := flat.At("properties", key)
		if value.Is(tree.Array) {
			return withoutFillers(defs, defs.Part(s, tree.Array, key), child)
		}
		if child.Is(tree.Null) && !schema.Requires(flat, key) && defs.Part(s, tree.Object, key) != nil {
			return nil
		}
		return withoutFillers(defs, part, child)
	})
}

// meant returns the alternative that an object was written for. Strict mode
// sends exactly that one's properties, with null only where it allows them.
func meant(defs *schema.Defs, alternatives []*tree.Node, value *tree.Node) *tree.Node {
	misfit := func(flat *tree.Node) int {
		misses := len(flat.Get("properties").Entries())
		for _, m := range value.Members {
			part := flat.At("properties", m.Key)
			allowed := schema.Values(defs.Flatten(part))
			switch filler := m.Value.Is(tree.Null) && !schema.Requires(flat, m.Key); {
			case part == nil:
				misses++
			case filler || defs.Types(part).Has(schema.TypeOf(m.Value)) && (allowed == nil || tree.Contains(allowed, m.Value)):
				misses--
			}
		}
		if !defs.Types(flat).Has(schema.TypeOf(value)) {
			misses += 1 << 20
		}
		return misses
	}
	return slices.MinFunc(alternatives, func(a, b *tree.Node) int { return misfit(a) - misfit(b) })
}
