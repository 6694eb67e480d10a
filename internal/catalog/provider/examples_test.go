package provider_test

import (
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestInputExamples(t *testing.T) {
	pets := testkit.Spec(`paths:
  /owners/{name}/pets:
    post:
      operationId: add_pet
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, example: ann}}
        - {name: X-Trace, in: header, schema: {type: string}, example: abc}
      requestBody:
        content:
          application/json:
            schema:
              required: [kind]
              properties: {id: {type: integer, readOnly: true}, kind: {enum: [cat, dog]}, age: {type: integer}}
            examples:
              unfit: {value: {kind: fish}}
              cat: {value: {id: 7, kind: cat, age: 3}}
              dog: {$ref: "#/components/examples/dog"}
components: {examples: {dog: {value: {kind: dog}}}}`)
	tests := []struct {
		name, source, want string
		changes            []config.Tool
	}{
		{
			name: "a spec's, where they fit", source: pets,
			want: `[{"name":"ann","kind":"cat","age":3},{"name":"ann","kind":"dog"}]`,
		},
		{
			name: "without what the config hides", source: pets,
			changes: []config.Tool{{
				Key:   config.Word{Text: "add_pet"},
				Bound: []config.Word{{Text: "name"}}, Hide: []config.Word{{Text: "age"}},
			}},
			want: `[{"kind":"cat"},{"kind":"dog"}]`,
		},
		{
			name: "none if a required argument has none", want: `null`,
			source: testkit.Spec(`paths: {"/a/{id}": {get: {parameters: [{name: q, in: query, example: x}]}}}`),
		},
		{
			name: "a body that is one argument", want: `[{"body":[1,2]}]`,
			source: testkit.BodySpec(`{type: array, items: {type: integer}, example: [1, 2]}`, ""),
		},
		{
			name: "a catalog's, under the names that are shown", want: `[{"filter_kind":"a"}]`,
			source: `{catalog: 1, tools: [{name: find, description: Finds., examples: [{input: {"filter[kind]": a}}],
				input: {properties: {"filter[kind]": {type: string}}}}]}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := testkit.Compile(test.source, config.Catalog{Tools: test.changes}, nil)
			if err != nil {
				t.Fatal(err)
			}
			stored, err := manifest.Decode(manifest.Encode(result.Catalog))
			if err != nil {
				t.Fatal(err)
			}
			for _, name := range []string{"anthropic", "anthropic-strict"} {
				format, _ := provider.Named(name)
				definitions, _ := format.Export(stored.Tools)
				testkit.SameJSON(t, definitions.At("0", "input_examples").JSON(), test.want)
			}
		})
	}
}
