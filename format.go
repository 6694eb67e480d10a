package toolc

import (
	"encoding/json"

	"github.com/toolc/toolc/internal/catalog/provider"
)

// A Format is how a model provider's API spells tools, their calls and their results.
type Format string

// The formats. A strict one asks the provider to hold the model to the schema;
// a tool that cannot fit is exported with strict: false and named in a warning.
const (
	OpenAIChat            Format = "openai"
	OpenAIChatStrict      Format = "openai-strict"
	OpenAIResponses       Format = "openai-responses"
	OpenAIResponsesStrict Format = "openai-responses-strict"
	Anthropic             Format = "anthropic"
	AnthropicStrict       Format = "anthropic-strict"
	Gemini                Format = "gemini"
	GeminiInteractions    Format = "gemini-interactions"
)

// Export stores the set's tool definitions in tools, which is whatever
// json.Unmarshal can fill from a JSON array: a pointer to the slice that the
// provider's SDK takes, or a *json.RawMessage. The warnings say where the set
// passes the provider's limits.
//
// What a provider is shown may be looser than a tool's schema. Calls are always
// validated against the full one.
func (s *Set) Export(format Format, tools any) (warnings []string, err error) {
	return s.ExportWith(format, tools, ExportOptions{})
}

// ExportOptions are for what only Anthropic's formats have.
type ExportOptions struct {
	// Defer chooses the tools that get defer_loading, which stay out of the prompt until the model
	// searches for them. If it chooses any, Anthropic's search tool is added. With another format it is an error.
	Defer func(*Tool) bool
	// OmitExamples leaves out input_examples, which cost tokens.
	OmitExamples bool
}

// ExportWith is [Set.Export] with options.
func (s *Set) ExportWith(format Format, tools any, options ExportOptions) (warnings []string, err error) {
	spelling, err := provider.Named(string(format))
	if err == nil && options.Defer != nil {
		spelling, err = spelling.Deferring(func(name string) bool { return options.Defer(s.byName[name].tool) })
	}
	if err != nil {
		return nil, err
	}
	if options.OmitExamples {
		spelling = spelling.WithoutExamples()
	}
	definitions, warnings := spelling.Export(s.models())
	if err := clearArray(tools); err != nil {
		return warnings, err
	}
	return warnings, json.Unmarshal(definitions.JSON(), tools)
}
