package pageplan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// odd has names from which nothing can be inferred.
func odd(extension string) operation {
	return operation{
		query:  []string{"at", text, "n", number},
		answer: object("found", records, "lost", records, "onward", text),
		more:   extension,
	}
}

func TestExtensions(t *testing.T) {
	const inputs = "inputs: [{name: at, in: parameters, type: cursor}, {name: n, in: parameters, type: limit}]"
	checkPlans(t, []planTest{
		{
			"Speakeasy's cursor",
			odd("x-speakeasy-pagination: {type: cursor, " + inputs +
				", outputs: {results: $.found, nextCursor: $.onward}}"),
			`{"style":"cursor","records":["found"],"argument":["at"],"size":["n"],"next":["onward"]}`,
		},
		{
			"Speakeasy's cursor in the last record",
			odd("x-speakeasy-pagination: {type: cursor, " + inputs + `, outputs: {nextCursor: "$.found[-1].id"}}`),
			`{"style":"last","records":["found"],"argument":["at"],"size":["n"],"next":["id"]}`,
		},
		{
			"Speakeasy's page number",
			odd("x-speakeasy-pagination: {type: offsetLimit, inputs: [{name: n, type: page}], " +
				"outputs: {results: $.lost}}"),
			`{"style":"page","records":["lost"],"argument":["n"]}`,
		},
		{
			"Fern's cursor",
			odd("x-fern-pagination: {cursor: $request.at, next_cursor: $response.onward, results: $response.found}"),
			`{"style":"cursor","records":["found"],"argument":["at"],"next":["onward"]}`,
		},
		{
			"Fern's offset with a step",
			odd("x-fern-pagination: {offset: $request.at, step: $request.n, results: $response.found}"),
			`{"style":"offset","records":["found"],"argument":["at"],"size":["n"]}`,
		},
		{
			"Azure's link",
			odd("x-ms-pageable: {nextLinkName: onward, itemName: found}"),
			`{"style":"url","records":["found"],"next":["onward"],"urlArgument":"next_page"}`,
		},
		{name: "Azure's single page", operation: odd("x-ms-pageable: {nextLinkName: null, itemName: found}")},
	})

	t.Run("Fern's plan for the whole spec", func(t *testing.T) {
		const root = "\nx-fern-pagination: {next_uri: $response.onward, results: $response.found}"
		plan := testkit.Catalog(t, odd("x-fern-pagination: true").spec()+root).Tools[0].Paging()
		if plan == nil || plan.Style != model.PageByURL {
			t.Errorf("got %+v", plan)
		}
	})
	t.Run("one that cannot be followed is named", func(t *testing.T) {
		const extension = "x-fern-pagination: {cursor: $request.att, next_cursor: $response.onward}"
		result := testkit.Compiled(t, odd(extension).spec())
		if result.Catalog.Tools[0].Paging() != nil || len(result.Diagnostics) != 1 ||
			!strings.Contains(result.Diagnostics[0].Message, `no argument "att"`) {
			t.Errorf("got %v", result.Diagnostics)
		}
	})
}

// configured compiles an operation with what toolc.yaml has under tools.
func configured(t *testing.T, o operation, tools string) (*model.Tool, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), config.FileName)
	content := "{version: 1, catalogs: [{source: api.yaml, out: api, tools: {" + tools + "}}]}"
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	catalogs, err := config.Load(t.Context(), path)
	if err != nil {
		return nil, err
	}
	result, err := testkit.Compile(o.spec(), config.Catalog{Tools: catalogs[0].Tools}, nil)
	if err != nil {
		return nil, err
	}
	return result.Catalog.Tools[0], nil
}

func TestTheConfig(t *testing.T) {
	const cursor = "pagination: {style: cursor, argument: at, next: onward, records: found}"
	numbered := operation{query: []string{"page", number, "limit", number}, answer: records}
	tests := []struct {
		name string
		operation
		tools, want string
	}{
		{
			"sets a plan", odd(""), "list: {" + cursor + "}",
			`{"style":"cursor","records":["found"],"argument":["at"],"next":["onward"]}`,
		},
		{"turns one off", numbered, "list: {pagination: false}", `{"style":"off"}`},
		{"lets a tool's own entry win", odd(""), "'*': {" + cursor + "}, list: {pagination: false}", `{"style":"off"}`},
		{
			"has what it leaves out inferred", numbered, "list: {pagination: {style: page, argument: page, first: 0}}",
			`{"style":"page","argument":["page"],"size":["limit"],"first":0}`,
		},
		{"takes a plan away with its argument", numbered, "list: {hide: [page]}", "null"},
		{"may fix the size", numbered, "list: {fixed: {limit: 5}}", `{"style":"page","argument":["page"]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool, err := configured(t, test.operation, test.tools)
			if err != nil {
				t.Fatal(err)
			}
			testkit.SameJSON(t, tree.MustFrom(tool.HTTP.Paging).JSON(), test.want)
		})
	}
}

func TestMistakesInTheConfig(t *testing.T) {
	tests := []struct{ name, entry, want string }{
		{"true", "list: {pagination: true}", "must be false"},
		{"an unknown style", "list: {pagination: {style: scroll}}", "cursor"},
		{"no argument", "list: {pagination: {style: page}}", "needs the argument"},
		{"no cursor", "list: {pagination: {style: cursor, argument: at}}", "needs next"},
		{"a mistyped argument", "list: {pagination: {style: page, argument: att}}", `no argument "att"`},
		{"a mistyped path", "list: {pagination: {style: link, records: foundd}}", `did you mean "found"`},
		{"JSONPath", "list: {pagination: {style: url, next: $.onward, records: found}}", "leave out the $"},
		{"an index", "list: {pagination: {style: url, next: 'found[-1].id', records: found}}", "into an array"},
		{"a record's field", "list: {pagination: {style: url, next: found.id, records: found}}", "into an array"},
		{"two lists", "list: {pagination: {style: link}}", "which array"},
		{"records that are no list", "list: {pagination: {style: link, records: onward}}", "must be an array"},
		{
			"a hidden argument", "list: {hide: [n], pagination: {style: page, argument: n, records: found}}",
			`no argument "n"`,
		},
		{"a glob that fits nothing", "'*': {pagination: {style: page, argument: p}}", "no tool that matches"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := configured(t, odd(""), test.entry)
			if err == nil || !strings.Contains(err.Error(), test.want) ||
				!strings.Contains(err.Error(), "toolc.yaml:1:") {
				t.Errorf("got %v, want a place and %q", err, test.want)
			}
		})
	}
}
