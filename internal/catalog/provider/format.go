// Package provider speaks the tool formats of model providers, both ways:
// definitions out, calls in, replies out.
package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

type api string

const (
	openAIChat      api = "openai"
	openAIResponses api = "openai-responses"
	anthropic       api = "anthropic"
	gemini          api = "gemini"
	interactions    api = "gemini-interactions"
)

// StrictSuffix ends the name of a format's strict form.
const StrictSuffix = "-strict"

// Format is one provider's format.
type Format struct {
	api    api
	strict bool
}

// Names lists the formats.
func Names() []string {
	return []string{
		"openai", "openai-strict", "openai-responses", "openai-responses-strict", "anthropic", "anthropic-strict", "gemini", "gemini-interactions",
	}
}

// Named returns the dialect of a format.
func Named(format string) (Format, error) {
	if !slices.Contains(Names(), format) {
		return Format{}, fmt.Errorf("there is no format called %q; %s", format, suggest.Hint(format, Names()))
	}
	name, strict := strings.CutSuffix(format, StrictSuffix)
	return Format{api(name), strict}, nil
}

// mostTools is how many tools OpenAI's Chat API takes, and the lower of the figures that Google gives.
const mostTools = 128

// Export returns the array of tool definitions, and where they pass the provider's limits.
func (d Format) Export(tools []*model.Tool) (definitions *tree.Node, warnings []string) {
	definitions = tree.NewArray()
	loose := map[string][]string{}
	var reasons []string
	var spent usage
	for _, t := range tools {
		parameters, used, reason := d.parameters(t)
		if d.api == anthropic && d.strict && reason == "" {
			if total := spent.plus(used); total.fitsAnthropic() {
				spent = total
			} else {
				parameters, reason = d.plain(t), "a request may have 20 strict tools, with 24 optional and 16 union-typed parameters among them"
			}
		}
		if reason != "" {
			if loose[reason] == nil {
				reasons = append(reasons, reason)
			}
			loose[reason] = append(loose[reason], t.Name)
		}
		definitions.Items = append(definitions.Items, d.definition(t, parameters, d.strict && reason == ""))
	}
	for _, reason := range reasons {
		warnings = append(warnings, fmt.Sprintf("not strict, because %s: %s", reason, strings.Join(loose[reason], ", ")))
	}
	if len(tools) > mostTools && d.api != anthropic {
		warnings = append(warnings, fmt.Sprintf("%d tools are more than the %d that %s is known to take in one request; filter the catalog or use search mode", len(tools), mostTools, d.api))
	}
	return definitions, warnings
}

func (d Format) definition(t *model.Tool, parameters *tree.Node, strict bool) *tree.Node {
	out := tree.NewObject()
	if d.api == openAIResponses || d.api == interactions {
		out.AddText("type", "function")
	}
	key := map[api]string{anthropic: "input_schema", gemini: "parametersJsonSchema"}[d.api]
	if key == "" {
		key = "parameters"
	}
	out.AddText("name", t.Name).AddText("description", t.Description).Add(key, parameters)
	// Responses tries strict mode unless it is told not to.
	if d.strict || d.api == openAIResponses {
		out.Add("strict", tree.NewBool(strict))
	}
	if d.api == openAIChat {
		return tree.NewObject().AddText("type", "function").Add("function", out)
	}
	return out
}

// MCP returns a tool as MCP lists it. A tool made from OpenAPI has no
// outputSchema, because clients throw away an answer that departs from one.
func MCP(t *model.Tool) *tree.Node {
	annotations := tree.NewObject().Add("readOnlyHint", tree.NewBool(t.ReadOnly()))
	if !t.ReadOnly() {
		annotations.Add("destructiveHint", tree.NewBool(t.Destructive())).Add("idempotentHint", tree.NewBool(t.Idempotent()))
	}
	if !t.OpenWorld() {
		annotations.Add("openWorldHint", tree.NewBool(false))
	}
	out := tree.NewObject().AddText("name", t.Name)
	if !strings.HasPrefix(t.Description, t.Title) && t.Title != t.Name {
		out.AddText("title", t.Title)
	}
	out.AddText("description", t.Description).Add("inputSchema", t.InputSchema())
	if t.HTTP == nil && t.ResultSchema() != nil {
		out.Add("outputSchema", t.WrappedOutputSchema())
	}
	return out.Add("annotations", annotations)
}
