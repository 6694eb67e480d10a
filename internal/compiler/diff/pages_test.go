package diff_test

import (
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestChangesOfPaging(t *testing.T) {
	source := testkit.Spec(`paths: {/a: {get: {
	  operationId: list, x-fern-pagination: PLAN,
	  parameters: [{name: page, in: query, schema: {type: integer}}, {name: skip, in: query, schema: {type: integer}}],
	  responses: {200: {content: {application/json: {schema: {properties: {a: {type: array}, b: {type: array}}}}}}}}}}`)
	const numbered = "{offset: $request.page, results: $response.a}"
	tests := []struct{ name, old, now, want string }{
		{"the same plan", numbered, numbered, ""},
		{"a new plan", "false", numbered, "safe: it now pages by the page number page; records in a"},
		{"a lost plan", numbered, "false", "breaking: it no longer pages, so nothing reads all of its records"},
		{
			"other records", numbered, "{offset: $request.page, results: $response.b}",
			"breaking: its records are now others: it pages by the page number page; records in b",
		},
		{
			"another style", numbered, "{offset: $request.skip, results: $response.a}",
			`safe: how it pages changed from "by the page number page; records in a" ` +
				`to "by the offset skip; records in a"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := compare(t, edited(t, source, "PLAN", test.old), edited(t, source, "PLAN", test.now))
			checkChanges(t, report, lines(test.want)...)
		})
	}
}
