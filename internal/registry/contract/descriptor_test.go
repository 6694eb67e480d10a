package contract_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
)

const base = "https://tools.example"

// plainTool returns a tool written in Go that states nothing about its listing.
func plainTool() *model.Tool {
	return &model.Tool{
		Catalog:     &model.Catalog{Defs: schema.DefsOf(nil), Families: map[string]string{"math": "Mathematics"}},
		ID:          "add",
		Family:      "math",
		Title:       "Add",
		Description: "Adds\nnumbers. It is exact.",
		Input:       schema.OfType("object"),
	}
}

func TestListedHasTheDefaults(t *testing.T) {
	listed := contract.Listed(plainTool(), base)
	want := tree.MustParse(`{
		"id": "add", "family": "math", "name": "Add", "summary": "Adds numbers.",
		"status": "stable", "execution": "sync", "api": true,
		"run": {"method": "POST", "path": "/api/v1/tools/add/run", "job": null},
		"input": {"$ref": "https://tools.example/api/v1/tools/add/schema#/$defs/input"},
		"files": null,
		"output": {"kind": "json", "schema": {"$ref": "https://tools.example/api/v1/tools/add/schema#/$defs/output"}},
		"limits": {"timeoutMs": 30000},
		"auth": {"anonymous": true, "capability": "tools.tool.run"},
		"quotaClass": "tools-run", "cost": 1, "egress": false, "hosts": [],
		"docs": "https://tools.example/tool/add"
	}`)
	if listed.String() != want.String() {
		t.Errorf("got  %s\nwant %s", listed, want)
	}
	if faults := contract.CheckTool(listed); faults != nil {
		t.Error(faults)
	}
}

func TestDescriptorsShowWhatIsStated(t *testing.T) {
	tests := []struct {
		name   string
		change func(*model.Tool)
		// want holds the members of the descriptor that are to be compared.
		want string
	}{
		{
			name:   "no API",
			change: func(t *model.Tool) { t.Listing.NoAPI = true },
			want:   `{"api": false, "run": null, "input": null}`,
		},
		{
			name:   "text",
			change: func(t *model.Tool) { t.Answer = model.AnswerText },
			want:   `{"output": {"kind": "text"}}`,
		},
		{
			name: "a file with data",
			change: func(t *model.Tool) {
				t.Output = schema.OfType("object")
				t.Listing = model.Listing{OutputKind: "file", OutputMIME: []string{"image/png"}}
			},
			want: `{"output": {"kind": "file", "schema": {"type": "object"}, "mime": ["image/png"]}}`,
		},
		{
			name:   "examples without their output",
			change: func(t *model.Tool) { t.Examples = []model.Example{{Input: tree.NewObject(), Output: "1"}} },
			want:   `{"examples": [{"input": {}}]}`,
		},
		{
			name:   "too long a time limit",
			change: func(t *model.Tool) { t.Listing.Limits = model.Limits{TimeoutMs: 4_000_000, MaxPages: 2} },
			want:   `{"limits": {"timeoutMs": 3600000, "maxPages": 2}}`,
		},
		{
			name:   "too long a sentence",
			change: func(t *model.Tool) { t.Description = strings.Repeat("x", 201) },
			want:   `{"summary": "` + strings.Repeat("x", 199) + `…"}`,
		},
		{
			name: "words of its own",
			change: func(t *model.Tool) {
				t.Listing = model.Listing{Summary: "Sums.", Keywords: []string{"plus"}, Docs: "https://docs.example"}
			},
			want: `{"summary": "Sums.", "keywords": ["plus"], "docs": "https://docs.example"}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := plainTool()
			test.change(tool)
			got := contract.Embedded(tool, base)
			for _, m := range tree.MustParse(test.want).Members {
				if !tree.Equal(got.Get(m.Key), m.Value) {
					t.Errorf("%s is %s, want %s", m.Key, got.Get(m.Key), m.Value)
				}
			}
		})
	}
}

func TestDocsAreAlwaysHTTPS(t *testing.T) {
	got := contract.Listed(plainTool(), "http://127.0.0.1:8080").Get("docs").Str()
	if got != "https://localhost/tool/add" {
		t.Errorf("got %s", got)
	}
}

func TestSchemaDocumentMovesItsRefs(t *testing.T) {
	tool := plainTool()
	tool.Input = tree.MustParse(`{"type": "object", "properties": {"list": {"$ref": "#/$defs/List"}}}`)
	tool.Catalog.Defs = schema.DefsOf(tree.MustParse(`{"$defs": {"List": {"items": {"$ref": "#/$defs/List"}}}}`))
	document := contract.SchemaDocument(tool, base)
	if id := document.Get("$id").Str(); id != base+"/api/v1/tools/add/schema" {
		t.Errorf("the id is %s", id)
	}
	ref := document.At("$defs", "input", "properties", "list", "$ref").Str()
	if target := document.At(tree.Steps(strings.TrimPrefix(ref, "#"))...); !target.Has("items") {
		t.Errorf("%q leads nowhere in %s", ref, document)
	}

	tool.Listing.NoAPI = true
	if input := contract.SchemaDocument(tool, base).At("$defs", "input"); !input.IsFalse() {
		t.Errorf("a tool without an API takes %s", input)
	}
}

func TestListCountsFamiliesInOrderOfAppearance(t *testing.T) {
	other := plainTool()
	other.Family = "algebra"
	list := contract.List([]*model.Tool{plainTool(), other, plainTool()}, base, "then")
	testkit.SameJSON(t, list.Without("tools").JSON(), `{"count": 3, "updated_at": "then", "families": [
		{"id": "math", "name": "Mathematics", "count": 2},
		{"id": "algebra", "name": "algebra", "count": 1}
	]}`)
}

func TestWhoMayRunAToolAnonymously(t *testing.T) {
	tests := []struct {
		name string
		tool model.Tool
		want bool
	}{
		{name: "a handler that reads", want: true},
		{name: "a handler that writes", tool: model.Tool{SideEffects: "Writes."}},
		{name: "a request that reads", tool: model.Tool{HTTP: &model.HTTP{Method: "GET"}}},
		{name: "a probe", tool: model.Tool{Listing: model.Listing{Capability: contract.CapabilityProbe}}},
		{name: "closed by its source", tool: model.Tool{Listing: model.Listing{Anonymous: new(false)}}},
		{
			name: "opened by its source",
			tool: model.Tool{SideEffects: "Writes.", Listing: model.Listing{Anonymous: new(true)}},
			want: true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := contract.TermsOf(&test.tool).Anonymous; got != test.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
