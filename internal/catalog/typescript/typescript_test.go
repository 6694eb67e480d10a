package typescript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/typescript"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// declared returns the declaration of a tool whose answer has a schema.
func declared(t *testing.T, answer, schemas string) string {
	const format = `{catalog: 1, schemas: {%s}, tools: [{name: f, description: F., output: {schema: %s}}]}`
	source := fmt.Sprintf(format, schemas, answer)
	return typescript.Tool(testkit.Catalog(t, source).Tools[0])
}

func TestTypes(t *testing.T) {
	tests := []struct{ name, schema, want string }{
		{"scalars", `{type: [string, integer, "null"]}`, `string | number | null`},
		{"a large integer", `{type: integer, format: int64}`, `number | bigint`},
		{"an enum", `{enum: [a, "it's", 1, 9007199254740993]}`, `'a' | "it's" | 1 | 9007199254740993n`},
		{"an array of a union", `{type: array, items: {enum: [a, b]}}`, `('a' | 'b')[]`},
		{"a tuple", `{type: array, prefixItems: [{type: string}], items: false}`, `[string]`},
		{"a map", `{type: object, additionalProperties: {type: boolean}}`, `{[key: string]: boolean}`},
		{"anything", `{anyOf: [{type: string}, {}]}`, `any`},
		{
			"an object", `{type: object, required: [a], properties: {a: {type: string}, b-c: {type: number}}}`,
			`{a: string; 'b-c'?: number}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := declared(t, test.schema, ""); !strings.Contains(got, "f(args?: {}): Promise<"+test.want+">;") {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestADefinitionIsNamedOnceAndHidesNoBuiltIn(t *testing.T) {
	got := declared(t, `{$ref: "#/schemas/Promise"}`,
		`Promise: {type: object, properties: {next: {$ref: "#/schemas/Promise"}}}`)
	want := "declare const tools: {\n/** F. */\nf(args?: {}): Promise<Promise2>;\n};\n" +
		"type Promise2 = {next?: Promise2};\n"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestTextStaysInItsComment(t *testing.T) {
	tools := testkit.Catalog(t, `{catalog: 1, tools: [{name: new,
		description: "Ends */ here.", sideEffects: Adds.,
		input: {required: [n], properties: {n: {type: integer, minimum: 1, description: "A\ncount */"}}}}]}`).Tools
	want := `export declare const tools: {
/** Ends *\/ here. Side effects: Adds. */
'new'(args: {/** A count *\/ @minimum 1 */ n: number}): Promise<any>;
};
`
	if got := typescript.Catalog(tools); got != want {
		t.Errorf("got %s", got)
	}
}

func TestOneToolIsKeptSmall(t *testing.T) {
	// Each type leads to ten more.
	var schemas []string
	for i := range 500 {
		var properties []string
		for j := range 10 {
			properties = append(properties, fmt.Sprintf(`p%d: {$ref: "#/schemas/T%d"}`, j, (10*i+j+1)%500))
		}
		members := strings.Join(properties, ", ")
		schemas = append(schemas, fmt.Sprintf("T%d: {type: object, properties: {%s}}", i, members))
	}
	got := declared(t, `{$ref: "#/schemas/T0"}`, strings.Join(schemas, ", "))
	if len(got) > 7000 || !strings.Contains(got, "type T1 = {p0?: object;") {
		t.Errorf("got %d bytes: %.500s", len(got), got)
	}
}

func TestAToolThatPagesHasAll(t *testing.T) {
	tools := testkit.Catalog(t, testkit.Spec(`paths:
  /pets:
    get:
      operationId: pets
      parameters: [{name: cursor, in: query, schema: {type: string}}]
      responses:
        200:
          content:
            application/json:
              schema:
                properties:
                  next_cursor: {type: string}
                  data: {type: array, items: {properties: {id: {type: string}}}}
`)).Tools
	got := typescript.Tool(tools[0])
	wanted := []string{"all(args?: PetsArgs): Promise<{id?: string}[]>", "type PetsArgs = {cursor?: string};"}
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}
