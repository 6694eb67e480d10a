package provider_test

import (
	"fmt"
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
  Node: {type: object, required: [label], properties: {label: {type: [string, "null"]}, kids: {type: array, items: {$ref: "#/schemas/Node"}}}}
  Base: {type: object, properties: {note: {type: string, maxLength: 30}}}
tools:
  - name: recursive
    description: A tree.
    input: {required: [root], properties: {root: {$ref: "#/schemas/Node"}, depth: {type: integer, minimum: 1, default: 3}}}
  - name: unions
    description: Unions.
    input:
      properties:
        "filter[kind]": {enum: [a, b]}
        either: {type: [string, integer]}
        shape:
          oneOf:
            - {type: object, required: [kind], properties: {kind: {const: dot}, size: {type: number}}}
            - allOf: [{$ref: "#/schemas/Base"}, {required: [kind, size], properties: {kind: {const: box}, size: {type: [number, "null"]}}}]
  - {name: erases, description: Null erases., input: {properties: {note: {type: [string, "null"]}}}}
  - {name: free, description: Free-form., input: {properties: {map: {type: object}, list: {type: array}}}}
  - {name: root, description: A union at the root., input: {properties: {a: {type: string}, b: {type: string}}, anyOf: [{required: [a]}, {required: [b]}]}}
`

// express writes arguments as a model held to the shown schema would: under its names, with null for what it requires but is not given.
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

// outputs holds a call in each provider's response: %s is the tool's name, and then its arguments.
var outputs = map[string]string{
	"openai":              `{"choices":[{"message":{"tool_calls":[{"id":"1","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`,
	"openai-responses":    `{"output":[{"type":"reasoning"},{"type":"function_call","id":"x","call_id":"1","name":%q,"arguments":%q}]}`,
	"anthropic":           `{"content":[{"type":"text","text":"Hm."},{"type":"tool_use","id":"1","name":%q,"input":%s}]}`,
	"gemini":              `{"candidates":[{"content":{"parts":[{"text":"Hm."},{"functionCall":{"id":"1","name":%q,"args":%s}}]}}]}`,
	"gemini-interactions": `{"steps":[{"type":"function_call","id":"0","name":"done"},{"type":"function_result","call_id":"0"},{"type":"function_call","id":"1","name":%q,"arguments":%s}]}`,
}

func export(format string, tools ...*model.Tool) (d provider.Format, first, shown *tree.Node, warnings []string) {
	d, _ = provider.Named(format)
	definitions, warnings := d.Export(tools)
	if first = definitions.At("0"); first.Has("function") {
		first = first.Get("function")
	}
	for _, key := range []string{"parameters", "input_schema", "parametersJsonSchema"} {
		if first.Has(key) {
			shown = first.Get(key)
		}
	}
	return d, first, shown, warnings
}

func TestValidArgumentsSurviveEveryFormat(t *testing.T) {
	catalog := testkit.Catalog(t, tools)
	for _, format := range provider.Names() {
		for _, tool := range catalog.Tools {
			d, _, shown, _ := export(format, tool)
			theirs, err := validate.CompileForeign(shown)
			if err != nil || shown.Get("type").Str() != "object" || shown.Has("anyOf", "oneOf", "allOf") {
				t.Fatal(format, shown, err)
			}
			for seed := range uint64(40) {
				args := mock.Value(catalog.Defs, tool.Input, mock.Style{Seed: seed, OptionalDepth: 3, Texts: testkit.Texts()})
				written := express(schema.DefsOf(shown), shown, tree.MustParse(strings.Replace(args.String(), "filter[kind]", "filter_kind", 1)))
				if faults := theirs.Check(written); faults != nil {
					t.Fatalf("%s %s: %s cannot be expressed: %v", format, tool.Name, args, faults)
				}
				calls := d.Calls(tree.MustParse(fmt.Sprintf(outputs[strings.TrimSuffix(format, provider.StrictSuffix)], tool.Name, written.String())))
				if len(calls) != 1 || calls[0].ID != "1" || calls[0].Name != tool.Name {
					t.Fatal(format, calls)
				}
				testkit.SameJSON(t, d.Restore(tool, calls[0].Arguments), args.String())
			}
		}
	}
}

func TestToolsThatCannotBeStrictAreNamed(t *testing.T) {
	all := testkit.Catalog(t, tools).Tools
	for format, loose := range map[string]string{"openai-strict": "erases free", "openai-responses-strict": "erases free", "anthropic-strict": "recursive free"} {
		for _, tool := range all {
			_, definition, _, warnings := export(format, tool)
			if want := !strings.Contains(loose, tool.Name); definition.Get("strict").IsTrue() != want || want == strings.Contains(strings.Join(warnings, ""), ": "+tool.Name) {
				t.Errorf("%s: %s, %v", format, definition, warnings)
			}
		}
	}
	var many []*model.Tool
	for range 129 {
		many = append(many, all[4])
	}
	for format, want := range map[string]string{"openai": "129 tools", "gemini": "129 tools", "anthropic-strict": "20 strict tools"} {
		if _, _, _, warnings := export(format, many...); len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("%s: %.200v", format, warnings)
		}
	}
}

func TestReplies(t *testing.T) {
	for format, want := range map[string]string{
		"openai":              `[{"role":"tool","tool_call_id":"1","content":"no"}]`,
		"openai-responses":    `[{"type":"function_call_output","call_id":"1","output":"no"}]`,
		"anthropic":           `[{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":[{"type":"text","text":"no"}],"is_error":true}]}]`,
		"gemini":              `[{"role":"user","parts":[{"functionResponse":{"id":"1","name":"f","response":{"error":"no"}}}]}]`,
		"gemini-interactions": `[{"type":"function_result","call_id":"1","name":"f","result":"no","is_error":true}]`,
	} {
		d, _ := provider.Named(format)
		testkit.SameJSON(t, d.Reply([]*provider.Call{{ID: "1", Name: "f", Text: "no", Failed: true}}).JSON(), want)
	}
}
