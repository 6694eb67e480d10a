package provider_test

import (
	"testing"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestAnthropicGetsNoListOfTypesBesideAnEnum(t *testing.T) {
	tests := []struct{ name, property, want string }{
		{
			name:     "a nullable enum",
			property: `{type: [string, "null"], enum: [a, b, null], description: D.}`,
			want:     `{"description":"D.","anyOf":[{"type":"string","enum":["a","b"]},{"type":"null"}]}`,
		},
		{
			name:     "an enum of several types",
			property: `{enum: [a, 1]}`,
			want:     `{"anyOf":[{"type":"string","enum":["a"]},{"type":"integer","enum":[1]}]}`,
		},
		{name: "a plain enum", property: `{enum: [a]}`, want: `{"type":"string","enum":["a"]}`},
		{name: "nullable text", property: `{type: [string, "null"]}`, want: `{"type":["string","null"]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := testkit.Catalog(t, testkit.BodySpec("{required: [v], properties: {v: "+test.property+"}}", ""))
			format, err := provider.Named("anthropic-strict")
			if err != nil {
				t.Fatal(err)
			}
			definitions, warnings := format.Export(catalog.Tools)
			if warnings != nil {
				t.Fatal(warnings)
			}
			testkit.SameJSON(t, definitions.At("0", "input_schema", "properties", "v").JSON(), test.want)
		})
	}
}
