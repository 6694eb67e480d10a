package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func goAPI(t *testing.T, source string) *emit.API {
	t.Helper()
	result := testkit.Compiled(t, source)
	code, err := emit.Go(result.Bindings, emit.Options{Package: "test"})
	if err != nil {
		t.Fatal(err)
	}
	api, err := emit.ReadAPI(code.Files, result.Catalog)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func TestGoChanges(t *testing.T) {
	shop := testkit.Spec(`paths:
  /ping: {get: {operationId: ping}}
  /orders:
    get:
      operationId: find
      parameters: [{name: q, in: query, required: true, schema: {type: string, maxLength: 5}}]
      responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}}
components:
  schemas:
    Order:
      properties:
        total: {type: integer}
        state: {enum: [open, paid]}
        lines: {$ref: "#/components/schemas/Lines"}
        payer: {oneOf: [{type: string}, {type: boolean}, {properties: {id: {}}}]}
    Lines: {type: array, items: {type: number}}`)
	const options = "...toolc.CallOption"
	const own = "{catalog: 1, tools: [{name: a, description: First.}]}"
	tests := []struct {
		name, source, old, now string
		want                   []string
	}{
		{name: "a constraint", source: shop, old: "maxLength: 5", now: "maxLength: 1"},
		{name: "a new constant", source: shop, old: "[open, paid]", now: "[open, paid, void]"},
		{name: "a new field", source: shop, old: "total:", now: "sum: {}\n        total:"},
		{name: "a new tool", source: shop, old: "/ping: {", now: "/ping: {put: {}, "},
		{
			name: "an argument becomes optional", source: shop, old: "required: true", now: "required: false",
			want: []string{"find: the field FindInput.Q changed from string to *string"},
		},
		{
			name: "a number is widened", source: shop, old: "type: integer", now: "type: number",
			want: []string{"find: the field Order.Total changed from *int64 to *float64"},
		},
		{
			name: "a field is renamed", source: shop, old: "total:", now: "sum:",
			want: []string{"find: the field Order.Total no longer exists"},
		},
		{
			name: "a value goes", source: shop, old: "[open, paid]", now: "[open]",
			want: []string{"find: the constant OrderStatePaid no longer exists"},
		},
		{
			name: "an enum goes with its constants", source: shop, old: "enum: [open, paid]", now: "type: string",
			want: []string{
				"find: the field Order.State changed from *OrderState to *string",
				"find: the type OrderState no longer exists",
			},
		},
		{
			name: "a variant goes", source: shop, old: "{type: boolean}, ", now: "",
			want: []string{
				"find: the field OrderPayer.Boolean no longer exists",
				"find: the function OrderPayerFromBoolean no longer exists",
			},
		},
		{
			name: "a list's items change", source: shop, old: "items: {type: number}", now: "items: {}",
			want: []string{"find: the type Lines changed from []float64 to []any"},
		},
		{
			name: "a definition is renamed", source: shop, old: "Lines", now: "Rows",
			want: []string{
				"find: the type Lines no longer exists",
				"find: the field Order.Lines changed from Lines to Rows",
			},
		},
		{
			name: "a type takes a constant's name", source: shop,
			old: "total: {type: integer}", now: "total: {type: integer}\n        state_open: {properties: {a: {}}}",
			want: []string{"find: the constant OrderStateOpen is now a type"},
		},
		{
			name: "an answer gets a type", source: shop, old: "ping}", now: "ping, responses: {204: {}}}",
			want: []string{"ping: the method Client.Ping changed " +
				"from func(context.Context, PingInput, " + options + ") (json.RawMessage, error) " +
				"to func(context.Context, PingInput, " + options + ") (struct{}, error)"},
		},
		{
			name: "a tool goes", source: shop, old: "/ping: {get: {operationId: ping}}", now: "",
			want: []string{
				"ping: the constant ToolPing no longer exists",
				"ping: the type PingInput no longer exists",
				"ping: the method Client.Ping no longer exists",
			},
		},
		{
			name: "a handler is needed", source: own, old: "}]", now: "}, {name: b, description: Second.}]",
			want: []string{"b: the handler method Handler.B is new, and every Handler must have it"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			before, after := goAPI(t, test.source), goAPI(t, edited(t, test.source, test.old, test.now))
			for _, c := range diff.GoChanges(before, after) {
				got = append(got, c.Tool+": "+c.Message)
				if c.Kind != diff.Go {
					t.Errorf("got the kind %s", c.Kind)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(test.want, "\n"))
			}
		})
	}
}
