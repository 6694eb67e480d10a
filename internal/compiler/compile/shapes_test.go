package compile_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/json/schema"
)

func TestARuleInsideABodyLeavesOnlyItsUsualShape(t *testing.T) {
	const body = `requestBody: {content: {
		application/merge-patch+json: {schema: {required: [size], properties: {size: {}, owner: {}}}},
		application/json-patch+json: {schema: {type: array}}}}`
	var (
		merged = paths(`/a: {patch: {operationId: edit, parameters: [{name: page, in: query}], ` + body + `}}`)
		nested = paths(`/a: {patch: {operationId: edit, parameters: [{name: size, in: query}], ` + body + `}}`)
	)
	tests := []struct {
		name, source, tools, arguments, required string
		takesList                                bool
	}{
		{"a property", merged, "edit: {hide: [owner]}", "[page size content_type]", "[size]", false},
		{"a parameter", merged, "edit: {hide: [page]}", "[size owner body content_type]", "[]", true},
		{"a pinned parameter", merged, "'*': {bound: [page]}", "[size owner content_type]", "[size]", false},
		{"the media type", merged, "edit: {hide: [content_type]}", "[page size owner body]", "[]", true},
		{"a nested property", nested, "edit: {hide: [body.owner]}", "[size body content_type]", "[body]", false},
		{"beside a nested body", nested, "edit: {hide: [content_type]}", "[size body]", "[body]", true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := run{source: test.source, keys: "tools: {" + test.tools + "}"}.mustCompile(t).Catalog.Tools[0]
			properties := tool.Input.Get("properties")
			arguments := fmt.Sprint(properties.Keys())
			required := fmt.Sprint(tool.Input.Get("required").Strings())
			whole := properties.Get("body")
			takesList := whole != nil && tool.Catalog.Defs.Types(whole).Has(schema.Array)
			if arguments != test.arguments || required != test.required || takesList != test.takesList {
				t.Errorf("got %s", tool.Input)
			}
		})
	}
}
