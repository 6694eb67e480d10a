package catalogyaml_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/source/catalogyaml"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

const everyField = `catalog: 1
publicUrl: https://tools.example
families: [{id: docs, name: Documents}]
planned: [later]
mirrors: {pdf2: to-pdf}
schemas: {Url: {type: string, maxLength: 99}}
defaults: {family: docs, limits: {timeoutMs: 5, maxPages: 2}}
tools:
  - name: toPDF
    title: Print
    description: Print a page. It takes a while.
    keywords: [print]
    status: unavailable
    statusReason: The printer is away.
    execution: job
    job: {type: doc.print, operation: print}
    legacy: [GET /print]
    input: {properties: {url: {$ref: "#/schemas/Url"}}}
    files: {min: 0, max: 1, accept: [text/*], maxBytes: 9}
    output: {kind: file, mime: [application/pdf]}
    examples: [{title: Home, input: {url: home}}]
    limits: {maxPages: 3, perTargetPerMinute: 4}
    auth: {anonymous: false, capability: tools.net.probe}
    quotaClass: tools-print
    cost: 7
    egress: true
    target: url
    hosts: [print.tools.example]
    docs: https://tools.example/print
`

func TestEveryDescriptorFieldCanBeSet(t *testing.T) {
	tool := testkit.Catalog(t, everyField).Tools[0]
	testkit.SameJSON(t, contract.Embedded(tool, "https://tools.example").JSON(), `{
		"id": "to-pdf", "family": "docs", "name": "Print", "summary": "Print a page.", "keywords": ["print"],
		"status": "unavailable", "statusReason": "The printer is away.", "execution": "job", "api": true,
		"run": {
			"method": "POST", "path": "/api/v1/tools/to-pdf/run",
			"job": {"type": "doc.print", "operation": "print"}, "legacy": ["GET /print"]},
		"input": {
			"type": "object", "properties": {"url": {"type": "string", "maxLength": 99}},
			"additionalProperties": false},
		"files": {"min": 0, "max": 1, "accept": ["text/*"], "maxBytes": 9},
		"examples": [{"title": "Home", "input": {"url": "home"}}],
		"output": {"kind": "file", "mime": ["application/pdf"]},
		"limits": {"timeoutMs": 5, "maxPages": 3, "perTargetPerMinute": 4},
		"auth": {"anonymous": false, "capability": "tools.net.probe"},
		"quotaClass": "tools-print", "cost": 7, "egress": true,
		"hosts": ["print.tools.example"], "docs": "https://tools.example/print"}`)
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	before := func(tool string) string { return "tools:\n  - {description: Twice., " + tool + "}\n" }
	tests := []struct{ name, old, edited, want string }{
		{"a newer format", "catalog: 1", "catalog: 2", "1:10: this file has format 2"},
		{"an unknown key", "cost:", "cots:", `25:5: tools[0].cots is not a known key; did you mean "cost"?`},
		{"a repeated key", "cost: 7", "cost: 7\n    cost: 8", `26:5: the key "cost" is repeated`},
		{
			"an unknown keyword", "maxLength", "maxLenght",
			`6:31: "maxLenght" is not a JSON Schema keyword; did you mean "maxLength"?`,
		},
		{"an unknown type", "type: string", "type: strng", `6:23: "strng" is not a type`},
		{"a broken pattern", "maxLength: 99", `pattern: "("`, "6:40: the pattern"},
		{"a broken $ref", "#/schemas/Url", "#/schemas/Uri", `18:38: $ref "#/schemas/Uri" leads nowhere`},
		{"a wrong example", "url: home", "url: 1", "21:38: examples[0].input.url must be a string, got 1"},
		{"too few files", "min: 0", "min: 2", "19:13: files.min must not be above files.max"},
		{"hosts without egress", "egress: true", "egress: false", "26:5: egress must be true"},
		{"no reason", "statusReason", "returns", "9:5: statusReason is required"},
		{"an unknown target", "target: url", "target: uri", `27:13: toPDF has no argument "uri"`},
		{
			"an unknown family", "{family: docs", "{family: doc",
			`7:20: the family "doc" is not under families; did you mean "docs"?`,
		},
		{"a planned id in use", "[later]", "[to-pdf]", `4:11: the id "to-pdf" is already used at stdin:9:11`},
		{"a mirror of nothing", "pdf2: to-pdf", "pdf2: pdf", `5:17: no tool has the id "pdf"`},
		{"a string as input", "input: {prop", "input: {type: string, prop", "18:12: a tool's input must be an object"},
		{
			"text that is no string", "kind: file, mime: [application/pdf]", "kind: text, schema: {type: integer}",
			"20:34: an output of kind text is a string",
		},
		{"a name twice", "tools:\n", before("name: toPDF"), `10:11: the name "toPDF" is already used at stdin:9:33`},
		{"an id twice", "tools:\n", before("name: to_pdf"), `10:11: the id "to-pdf" is already used`},
		{"a Go name twice", "tools:\n", before("name: to_pdf, id: b2"), `10:11: the Go name "ToPDF" is already used`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := testkit.Compile(strings.Replace(everyField, test.old, test.edited, 1), config.Catalog{}, nil)
			if err == nil || !strings.Contains(err.Error(), "stdin:"+test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

// toolWith returns the one tool of a catalog, which has the keys besides a name and a description.
func toolWith(t *testing.T, keys string) *model.Tool {
	t.Helper()
	return testkit.Catalog(t, "catalog: 1\ntools: [{name: run, description: Run., "+keys+"}]").Tools[0]
}

func TestEveryLimitIsRead(t *testing.T) {
	tool := toolWith(t, `limits: {timeoutMs: 1e3, maxDurationSec: 2, maxPixels: 3, maxPages: 4, maxInputBytes: 5.0}`)
	want := model.Limits{TimeoutMs: 1000, MaxDurationSec: 2, MaxPixels: 3, MaxPages: 4, MaxInputBytes: 5}
	if tool.Listing.Limits != want {
		t.Errorf("got %+v", tool.Listing.Limits)
	}
}

func TestAnInputIsClosedIfItListsEveryArgument(t *testing.T) {
	tests := []struct {
		name, input string
		closed      bool
	}{
		{name: "empty", input: `{}`, closed: true},
		{name: "listed", input: `{properties: {a: {}}, required: [a]}`, closed: true},
		{name: "merged from parts", input: `{allOf: [{properties: {a: {}}}, {required: [a]}]}`, closed: true},
		{name: "free-form", input: `{type: object}`},
		{name: "stated to be open", input: `{properties: {}, additionalProperties: true}`},
		{name: "requires another", input: `{properties: {a: {}}, required: [b]}`},
		{name: "with branches", input: `{properties: {}, anyOf: [{required: [a]}, {required: [b]}]}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if input := toolWith(t, "input: "+test.input).Input; schema.IsClosed(input) != test.closed {
				t.Errorf("got %s", input)
			}
		})
	}
}

func TestWhatAToolReturns(t *testing.T) {
	tests := []struct{ name, keys, want string }{
		{"stated", `returns: A verdict.`, "A verdict."},
		{"text", `output: {kind: text}`, "Text."},
		{"described", `output: {schema: {description: The sum. More.}}`, "The sum."},
		{"by its shape", `output: {schema: {properties: {sum: {}}}}`, "An object with sum."},
		{"unknown", `title: Run`, "Any JSON value."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := toolWith(t, test.keys).Returns; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestDetect(t *testing.T) {
	tests := []struct {
		name, text          string
		isCatalog, isSchema bool
	}{
		{name: "a catalog", text: `{"catalog": 1}`, isCatalog: true},
		{name: "one without its version", text: `{"tools": [{"name": "a"}]}`, isCatalog: true},
		{name: "a registry's listing", text: `{"tools": [{"name": "a"}], "count": 1}`},
		{name: "a type", text: `{"type": "string"}`, isSchema: true},
		{name: "a dialect", text: `{"$schema": "https://json-schema.org/draft/2020-12/schema"}`, isSchema: true},
		{name: "its own definition", text: `{"$ref": "#/$defs/a", "$defs": {}}`, isSchema: true},
		{name: "a package.json", text: `{"type": "module", "$schema": "https://schemas.example/package"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			root := tree.MustParse(test.text)
			isCatalog, isSchema := catalogyaml.Detect(root), catalogyaml.DetectSchema(root)
			if isCatalog != test.isCatalog || isSchema != test.isSchema {
				t.Errorf("as a catalog: %v; as a schema: %v", isCatalog, isSchema)
			}
		})
	}
}

func TestBareSchema(t *testing.T) {
	t.Run("an object", func(t *testing.T) {
		tool := testkit.Catalog(t, `{"title": "Book table", "properties": {"next": {"$ref": "#"}}}`).Tools[0]
		method, path := tool.Route()
		if tool.Name != "book_table" || method+" "+path != "POST /api/v1/tools/book-table/run" {
			t.Errorf("got %s at %s %s", tool.Name, method, path)
		}
		if tool.ReadOnly() || !tool.InputSchema().Has("$defs") {
			t.Errorf("got %s", tool.CatalogEntry())
		}
	})
	t.Run("any other value", func(t *testing.T) {
		tool := testkit.Catalog(t, `{"description": "Say it. Aloud.", "type": "string"}`).Tools[0]
		if tool.Description != "Say it." {
			t.Errorf("got the description %q", tool.Description)
		}
		testkit.SameJSON(t, tool.Input.JSON(), `{"type": "object", "properties": {"value": {"type": "string"}},
			"additionalProperties": false, "required": ["value"]}`)
	})
}

func FuzzCatalog(f *testing.F) {
	f.Add(everyField)
	f.Add(`catalog: 1
tools:
  - name: a
    description: b
    output: {schema: {$defs: {x: {items: {$ref: '#/$defs/x'}}}, $ref: '#/$defs/x'}}
    examples: [{input: {}, output: []}]`)
	f.Fuzz(func(t *testing.T, text string) {
		result, err := testkit.Compile(text, config.Catalog{}, nil)
		if err != nil {
			return
		}
		list := contract.List(result.Catalog.Tools, contract.DefaultBase, result.Catalog.UpdatedAt)
		if faults := contract.CheckList(list); faults != nil {
			t.Fatal("an accepted catalog breaks the contract:", faults)
		}
	})
}
