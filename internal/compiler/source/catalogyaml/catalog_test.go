package catalogyaml_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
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
	testkit.SameJSON(t, contract.Embedded(testkit.Catalog(t, everyField).Tools[0], "https://tools.example").JSON(), `{
		"id": "to-pdf", "family": "docs", "name": "Print", "summary": "Print a page.", "keywords": ["print"],
		"status": "unavailable", "statusReason": "The printer is away.", "execution": "job", "api": true,
		"run": {"method": "POST", "path": "/api/v1/tools/to-pdf/run", "job": {"type": "doc.print", "operation": "print"}, "legacy": ["GET /print"]},
		"input": {"type": "object", "properties": {"url": {"type": "string", "maxLength": 99}}, "additionalProperties": false},
		"files": {"min": 0, "max": 1, "accept": ["text/*"], "maxBytes": 9}, "examples": [{"title": "Home", "input": {"url": "home"}}],
		"output": {"kind": "file", "mime": ["application/pdf"]}, "limits": {"timeoutMs": 5, "maxPages": 3, "perTargetPerMinute": 4},
		"auth": {"anonymous": false, "capability": "tools.net.probe"}, "quotaClass": "tools-print", "cost": 7, "egress": true,
		"hosts": ["print.tools.example"], "docs": "https://tools.example/print"}`)
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for edit, want := range map[[2]string]string{
		{"catalog: 1", "catalog: 2"}:                                     "1:10: this file has format 2",
		{"cost:", "cots:"}:                                               `25:5: tools[0].cots is not a known key; did you mean "cost"?`,
		{"cost: 7", "cost: 7\n    cost: 8"}:                              `26:5: the key "cost" is repeated`,
		{"maxLength", "maxLenght"}:                                       `6:31: "maxLenght" is not a JSON Schema keyword; did you mean "maxLength"?`,
		{"type: string", "type: strng"}:                                  `6:23: "strng" is not a type`,
		{"maxLength: 99", `pattern: "("`}:                                "6:40: the pattern",
		{"#/schemas/Url", "#/schemas/Uri"}:                               `18:38: $ref "#/schemas/Uri" leads nowhere`,
		{"url: home", "url: 1"}:                                          "21:38: examples[0].input.url must be a string, got 1",
		{"min: 0", "min: 2"}:                                             "19:13: files.min must not be above files.max",
		{"egress: true", "egress: false"}:                                "26:5: egress must be true",
		{"statusReason", "returns"}:                                      "9:5: statusReason is required",
		{"target: url", "target: uri"}:                                   `27:13: toPDF has no argument "uri"`,
		{"{family: docs", "{family: doc"}:                                `7:20: the family "doc" is not under families; did you mean "docs"?`,
		{"[later]", "[to-pdf]"}:                                          `4:11: the id "to-pdf" is already used at stdin:9:11`,
		{"pdf2: to-pdf", "pdf2: pdf"}:                                    `5:17: no tool has the id "pdf"`,
		{"input: {prop", "input: {type: string, prop"}:                   "18:12: a tool's input must be an object",
		{"tools:\n", "tools:\n  - {name: toPDF, description: Twice.}\n"}: `10:11: the name "toPDF" is already used at stdin:9:12`,
	} {
		if _, err := testkit.Compile(strings.Replace(everyField, edit[0], edit[1], 1), config.Catalog{}, nil); err == nil || !strings.Contains(err.Error(), "stdin:"+want) {
			t.Errorf("%q: got %v, want %s", edit[1], err, want)
		}
	}
}

func TestBareSchema(t *testing.T) {
	tool := testkit.Catalog(t, `{"title": "Book table", "properties": {"next": {"$ref": "#"}}}`).Tools[0]
	if method, path := tool.Route(); tool.Name != "book_table" || method+" "+path != "POST /api/v1/tools/book-table/run" || tool.ReadOnly() || !tool.InputSchema().Has("$defs") {
		t.Errorf("got %s", tool.CatalogEntry())
	}
}

func FuzzCatalog(f *testing.F) {
	f.Add(everyField)
	f.Add("catalog: 1\ntools: [{name: a, description: b, output: {schema: {$defs: {x: {items: {$ref: '#/$defs/x'}}}, $ref: '#/$defs/x'}}, examples: [{input: {}, output: []}]}]")
	f.Fuzz(func(t *testing.T, text string) {
		result, err := testkit.Compile(text, config.Catalog{}, nil)
		if err != nil {
			return
		}
		if faults := contract.CheckList(contract.List(result.Catalog.Tools, contract.DefaultBase, result.Catalog.UpdatedAt)); faults != nil {
			t.Fatal("an accepted catalog breaks the contract:", faults)
		}
	})
}
