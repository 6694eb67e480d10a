package provider_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
)

const tools = `catalog: 1
schemas:
  Node:
    type: object
    required: [label]
    properties: {label: {type: [string, "null"]}, kids: {type: array, items: {$ref: "#/schemas/Node"}}}
  Base: {type: object, properties: {note: {type: string, maxLength: 30}}}
tools:
  - name: recursive
    description: A tree.
    input:
      required: [root]
      properties: {root: {$ref: "#/schemas/Node"}, depth: {type: integer, minimum: 1, default: 3}}
  - name: unions
    description: Unions.
    input:
      properties:
        "filter[kind]": {enum: [a, b]}
        either: {type: [string, integer]}
        shape:
          oneOf:
            - {type: object, required: [kind], properties: {kind: {const: dot}, size: {type: number}}}
            - allOf:
                - $ref: "#/schemas/Base"
                - {required: [kind, size], properties: {kind: {const: box}, size: {type: [number, "null"]}}}
  - {name: erases, description: Null erases., input: {properties: {note: {type: [string, "null"]}}}}
  - {name: free, description: Free-form., input: {properties: {map: {type: object}, list: {type: array}}}}
  - name: root
    description: A union at the root.
    input: {properties: {a: {type: string}, b: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}
`

func named(t *testing.T, name string) provider.Format {
	t.Helper()
	format, err := provider.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return format
}

// taking returns a tool called f whose input is a schema in normal form, which may have $defs.
func taking(input string) *model.Tool {
	s := tree.MustParse(input)
	catalog := &model.Catalog{Defs: schema.DefsOf(s)}
	return &model.Tool{Catalog: catalog, Name: "f", Description: "Does it.", Input: s.Without("$defs")}
}

// exported is what a format makes of the first of some tools.
type exported struct {
	schema   *tree.Node
	strict   bool
	warnings []string
}

func export(t *testing.T, format string, tools ...*model.Tool) exported {
	definitions, warnings := named(t, format).Export(tools)
	first := cmp.Or(definitions.At("0", "function"), definitions.At("0"))
	return exported{
		schema:   cmp.Or(first.Get("parameters"), first.Get("input_schema"), first.Get("parametersJsonSchema")),
		strict:   first.Get("strict").IsTrue(),
		warnings: warnings,
	}
}

func TestNames(t *testing.T) {
	want := []string{
		"openai", "openai-strict", "openai-responses", "openai-responses-strict",
		"anthropic", "anthropic-strict", "gemini", "gemini-interactions",
	}
	if got := provider.Names(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for name, hint := range map[string]string{"antropic": `"anthropic"`, "gemini-strict": `"gemini"`} {
		_, err := provider.Named(name)
		if err == nil || !strings.Contains(err.Error(), "did you mean "+hint) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDefinitions(t *testing.T) {
	const (
		input  = `{"type":"object","properties":{},"required":[],"additionalProperties":false}`
		common = `"name":"f","description":"Does it."`
		usual  = common + `,"parameters":` + input
	)
	definitions := map[string]string{
		"openai":                  `{"type":"function","function":{` + usual + `}}`,
		"openai-strict":           `{"type":"function","function":{` + usual + `,"strict":true}}`,
		"openai-responses":        `{"type":"function",` + usual + `,"strict":false}`,
		"openai-responses-strict": `{"type":"function",` + usual + `,"strict":true}`,
		"anthropic":               `{` + common + `,"input_schema":` + input + `}`,
		"anthropic-strict":        `{` + common + `,"input_schema":` + input + `,"strict":true}`,
		"gemini":                  `{` + common + `,"parametersJsonSchema":` + input + `}`,
		"gemini-interactions":     `{"type":"function",` + usual + `}`,
	}
	for _, format := range provider.Names() {
		t.Run(format, func(t *testing.T) {
			got, warnings := named(t, format).Export([]*model.Tool{taking(input)})
			if want := "[" + definitions[format] + "]"; got.String() != want || warnings != nil {
				t.Errorf("got  %s, %q\nwant %s", got, warnings, want)
			}
		})
	}
}

// express writes arguments as a model held to the shown schema would: with null for what it requires but is not given.
func express(defs *schema.Defs, shown, value *tree.Node) *tree.Node {
	for _, flat := range defs.Alternatives(shown) {
		written := value.Map(func(key string, child *tree.Node) *tree.Node {
			return express(defs, defs.Part(flat, value.Kind, key), child)
		}).Copy()
		for _, name := range flat.Get("required").Strings() {
			if written.Is(tree.Object) && !written.Has(name) {
				written.Add(name, tree.NewNull())
			}
		}
		if faults, _ := validate.Once(defs, flat.Without("$defs"), written); faults == nil {
			return written
		}
	}
	return value
}

func TestValidArgumentsSurviveEveryFormat(t *testing.T) {
	catalog := testkit.Catalog(t, tools)
	for _, format := range provider.Names() {
		for _, tool := range catalog.Tools {
			t.Run(format+" "+tool.Name, func(t *testing.T) { checkArgumentsSurvive(t, format, tool) })
		}
	}
}

func checkArgumentsSurvive(t *testing.T, formatName string, tool *model.Tool) {
	shown := export(t, formatName, tool).schema
	theirs, err := validate.CompileForeign(shown)
	if err != nil || shown.Get("type").Str() != "object" || shown.Has("anyOf", "oneOf", "allOf") {
		t.Fatal(shown, err)
	}
	format := named(t, formatName)
	response := responses[strings.TrimSuffix(formatName, provider.StrictSuffix)]
	for seed := range uint64(40) {
		style := mock.Style{Seed: seed, OptionalDepth: 3, Texts: testkit.Texts()}
		args := mock.Value(tool.Catalog.Defs, tool.Input, style)
		underSafeNames := tree.MustParse(strings.Replace(args.String(), "filter[kind]", "filter_kind", 1))
		written := express(schema.DefsOf(shown), shown, underSafeNames)
		if faults := theirs.Check(written); faults != nil {
			t.Fatalf("%s cannot be expressed: %v", args, faults)
		}
		calls := format.Calls(tree.MustParse(fmt.Sprintf(response, tool.Name, written.String())))
		if len(calls) != 1 || calls[0].ID != "1" || calls[0].Name != tool.Name {
			t.Fatal(calls)
		}
		testkit.SameJSON(t, format.Restore(tool, calls[0].Arguments), args.String())
	}
}

func TestToolsThatCannotBeStrictAreNamed(t *testing.T) {
	all := testkit.Catalog(t, tools).Tools
	looseTools := map[string][]string{
		"openai-strict":           {"erases", "free"},
		"openai-responses-strict": {"erases", "free"},
		"anthropic-strict":        {"recursive", "free"},
	}
	for format, loose := range looseTools {
		for _, tool := range all {
			t.Run(format+" "+tool.Name, func(t *testing.T) {
				got := export(t, format, tool)
				isLoose := slices.Contains(loose, tool.Name)
				isNamed := strings.Contains(strings.Join(got.warnings, ""), ": "+tool.Name)
				if got.strict == isLoose || isNamed != isLoose {
					t.Errorf("got %+v", got)
				}
			})
		}
	}
}

func TestLimitsOfARequest(t *testing.T) {
	const (
		oneRequired = `{"type":"object","properties":{"a":{"type":"string"}},"required":["a"]}`
		twoOptional = `{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}}}`
		oneUnion    = `{"type":"object","properties":{"a":{"type":["string","integer"]}},"required":["a"]}`
		strictLimit = "20 strict tools, with 24 optional and 16 union-typed parameters among them: f"
	)
	tests := []struct {
		name, format, input, warning string
		most                         int
	}{
		{name: "OpenAI's tools", format: "openai", input: twoOptional, most: 128, warning: "129 tools"},
		{name: "Gemini's tools", format: "gemini", input: twoOptional, most: 128, warning: "129 tools"},
		{name: "strict tools", format: "anthropic-strict", input: oneRequired, most: 20, warning: strictLimit},
		{name: "optional parameters", format: "anthropic-strict", input: twoOptional, most: 12, warning: strictLimit},
		{name: "unions", format: "anthropic-strict", input: oneUnion, most: 16, warning: strictLimit},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			many := slices.Repeat([]*model.Tool{taking(test.input)}, test.most+1)
			if warnings := export(t, test.format, many[1:]...).warnings; warnings != nil {
				t.Errorf("at the limit: %q", warnings)
			}
			warnings := export(t, test.format, many...).warnings
			if len(warnings) != 1 || !strings.Contains(warnings[0], test.warning) {
				t.Errorf("past the limit: %q", warnings)
			}
		})
	}
}

func TestMCP(t *testing.T) {
	const common = `"name":"f","description":"Does it.","inputSchema":{"type":"object"}`
	output := tree.MustParse(`{"type":"object"}`)
	tests := []struct {
		name, want string
		change     func(*model.Tool)
	}{
		{
			name:   "a handler has an output schema",
			change: func(tool *model.Tool) { tool.Output, tool.Title = output, "Does" },
			want:   `"outputSchema":{"type":"object"},"annotations":{"readOnlyHint":true,"openWorldHint":false}`,
		},
		{
			name: "a request has none",
			change: func(tool *model.Tool) {
				tool.Output, tool.Title, tool.SideEffects = output, "Put", "Writes."
				tool.HTTP = &model.HTTP{Method: "PUT"}
			},
			want: `"title":"Put","annotations":{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := taking(`{"type":"object"}`)
			test.change(tool)
			testkit.SameJSON(t, provider.MCP(tool).JSON(), "{"+common+","+test.want+"}")
		})
	}
}
