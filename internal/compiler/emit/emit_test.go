package emit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/dev/typecheck"
)

func TestTypes(t *testing.T) {
	checker, err := typecheck.New(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const a, b = `{$ref: '#/components/schemas/A'}`, `{$ref: '#/components/schemas/B'}`
	var diamonds string
	for i := range 40 {
		diamonds += fmt.Sprintf(`, S%d: {allOf: [{$ref: '#/components/schemas/S%d'}, {properties: {p%[1]d: {$ref: '#/components/schemas/S%[2]d'}}}]}`, i, i+1)
	}
	for _, c := range []struct {
		value, schemas string
		want           []string
	}{
		{`{type: [string, integer]}`, "", []string{"V StringOrInteger", "Integer *int64", "func StringOrIntegerFromString(v string)"}},
		{`{anyOf: [` + a + `, ` + b + `]}`, `A: {properties: {x: {}}}, B: {properties: {y: {}}}`, []string{"bind.Raw", "AsB() (B, error)"}},
		{`{properties: {x: {type: string}}, additionalProperties: {type: number}}`, "", []string{"AdditionalProperties map[string]float64", "MarshalJSON"}},
		{`{properties: {"a,b": {type: boolean}, "": {type: boolean}, MarshalJSON: {type: boolean}}}`, "", []string{`toolc:"optional:a,b"`, "MarshalJSON2 *bool"}},
		{`{type: integer, enum: [-1, 1]}`, "", []string{"SendVMinus1 SendV = -1"}},
		{`{type: [array, "null"], items: {type: [string, "null"]}}`, "", []string{"V toolc.Nullable[[]*string]"}},
		{a, `A: {required: [next], properties: {next: ` + b + `}}, B: {required: [back], properties: {back: ` + a + `}}`, []string{"Next B", "Back *A"}},
		{a, `A: {type: array, items: ` + a + `}`, []string{"type A []A"}},
		{a, `A: {properties: {x: {allOf: [` + a + `, {properties: {x: {properties: {y: {}}}}}]}}}`, []string{"X *AX"}},
		{`{$ref: '#/components/schemas/Client'}`, `Client: {properties: {x: {}}}, Unused: {properties: {x: {}}}`, []string{"type Client2 struct", "!Unused"}},
		{`{allOf: [` + a + `, {required: [z]}]}`, `A: {properties: {x: {}}}`, []string{"Z any"}},
		{`{properties: {k: {}}, if: {required: [k]}, then: {properties: {x: {type: string}}}}`, "", []string{"X *string"}},
		{`{allOf: [{oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]}, {oneOf: [{properties: {c: {}}}, {properties: {d: {}}}]}]}`, "", []string{"A toolc.Null", "D toolc.Null"}},
		{`{$ref: '#/components/schemas/S0'}`, `S40: {properties: {end: {enum: [x]}}}` + diamonds, []string{"type S40End string", "!S39End"}},
		{`{type: string, description: "*/ func init() {}\n\n+build ignore\n\n\0\uFEFF//go:embed x"}`, "", []string{"// */ func init() {}", "!// +build"}},
	} {
		code, err := emit.Go(testkit.Compiled(t, testkit.BodySpec("{required: [v], properties: {v: "+c.value+"}}", c.schemas)).Bindings, emit.Options{Package: "test", Header: "Test."})
		if err == nil {
			err = checker.Check(code.Files)
		}
		if err != nil {
			t.Errorf("%s: %v", c.value, err)
			continue
		}
		source := strings.Join(strings.Fields(string(code.Files["tools.gen.go"])+string(code.Files["types.gen.go"])), " ")
		for _, want := range c.want {
			if text, absent := strings.CutPrefix(want, "!"); strings.Contains(source, text) == absent {
				t.Errorf("%s: want %q in %.2000s", c.value, want, source)
			}
		}
	}
}
