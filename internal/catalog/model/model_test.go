package model_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

func request(method string) *model.HTTP { return &model.HTTP{Method: method, Path: "/things"} }

// catalogWith returns a catalog whose definitions are the members of a JSON object.
func catalogWith(definitions string) *model.Catalog {
	return &model.Catalog{Defs: schema.NewDefs(tree.MustParse(definitions).Get)}
}

func TestMethods(t *testing.T) {
	tests := []struct {
		method           string
		safe, idempotent bool
	}{
		{method: "GET", safe: true, idempotent: true},
		{method: "QUERY", safe: true, idempotent: true},
		{method: "PUT", idempotent: true},
		{method: "DELETE", idempotent: true},
		{method: "POST"},
		{method: "PATCH"},
	}
	for _, test := range tests {
		t.Run(test.method, func(t *testing.T) {
			safe, idempotent := model.IsSafe(test.method), model.IsIdempotent(test.method)
			if safe != test.safe || idempotent != test.idempotent {
				t.Errorf("safe: %v, idempotent: %v", safe, idempotent)
			}
		})
	}
}

func TestEffects(t *testing.T) {
	type effects struct{ readOnly, destructive, idempotent, openWorld bool }
	const writes = "Writes."
	tests := []struct {
		name string
		tool model.Tool
		want effects
	}{
		{name: "a handler that reads", want: effects{readOnly: true, idempotent: true}},
		{name: "a handler that writes", tool: model.Tool{SideEffects: writes}, want: effects{destructive: true}},
		{
			name: "a handler that reaches out",
			tool: model.Tool{Listing: model.Listing{Egress: true}},
			want: effects{readOnly: true, idempotent: true, openWorld: true},
		},
		{
			name: "PUT",
			tool: model.Tool{HTTP: request("PUT"), SideEffects: writes},
			want: effects{destructive: true, idempotent: true, openWorld: true},
		},
		{
			name: "GET with side effects",
			tool: model.Tool{HTTP: request("GET"), SideEffects: writes},
			want: effects{destructive: true, openWorld: true},
		},
		{
			name: "hints win",
			tool: model.Tool{
				HTTP:        request("POST"),
				SideEffects: writes,
				Hints:       model.Hints{Destructive: new(false), Idempotent: new(true), OpenWorld: new(false)},
			},
			want: effects{idempotent: true},
		},
		{
			name: "what reads destroys nothing",
			tool: model.Tool{Hints: model.Hints{Destructive: new(true)}},
			want: effects{readOnly: true, idempotent: true},
		},
		{name: "a placeholder", tool: *model.Placeholder("lost", nil), want: effects{destructive: true}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := effects{
				readOnly:    test.tool.ReadOnly(),
				destructive: test.tool.Destructive(),
				idempotent:  test.tool.Idempotent(),
				openWorld:   test.tool.OpenWorld(),
			}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestBothKindsOfToolAnswerAlike(t *testing.T) {
	catalog := &model.Catalog{Server: "https://api.example"}
	rules := schema.OfType("object")
	upload := &model.HTTP{Method: "PUT", Path: "/f", Server: "https://up.example", Body: &model.Body{Rules: rules}}
	tests := []struct {
		name, route, server string
		plan                *model.HTTP
		rules               *tree.Node
	}{
		{name: "handler", route: "POST /api/v1/tools/it/run", server: catalog.Server},
		{name: "request", plan: request("GET"), route: "GET /things", server: catalog.Server},
		{name: "request with a body and a server", plan: upload, route: "PUT /f", server: upload.Server, rules: rules},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := model.Tool{Catalog: catalog, ID: "it", HTTP: test.plan}
			if method, path := tool.Route(); method+" "+path != test.route {
				t.Errorf("the route is %s %s", method, path)
			}
			if tool.Server() != test.server {
				t.Errorf("the server is %s", tool.Server())
			}
			if tool.BodyRules() != test.rules || !slices.Contains(tool.Schemas(), test.rules) {
				t.Errorf("the body's rules are %s, among the schemas %s", tool.BodyRules(), tool.Schemas())
			}
		})
	}
}

func TestListing(t *testing.T) {
	tests := []struct {
		name     string
		listing  model.Listing
		runnable bool
		timeout  time.Duration
	}{
		{name: "nothing stated", runnable: true, timeout: model.DefaultTimeout},
		{name: "no API", listing: model.Listing{NoAPI: true}, timeout: model.DefaultTimeout},
		{name: "uploads", listing: model.Listing{Files: tree.NewObject()}, timeout: model.DefaultTimeout},
		{
			name:    "a job with a time limit",
			listing: model.Listing{Execution: model.ExecutionJob, Limits: model.Limits{TimeoutMs: 3_600_000}},
			timeout: time.Hour,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := model.Tool{Listing: test.listing}
			if tool.Runnable() != test.runnable || tool.Timeout() != test.timeout {
				t.Errorf("runnable: %v, within %v", tool.Runnable(), tool.Timeout())
			}
		})
	}
}

func TestInputSchema(t *testing.T) {
	const (
		input     = `{"properties": {"a": {"$ref": "#/$defs/A"}, "b": {"title": "B", "writeOnly": true}}}`
		described = `{"title": "A", "description": "An a.", "examples": [1]}`
	)
	tests := []struct {
		name, want string
		plan       *model.HTTP
	}{
		{
			name: "a handler's is shown as written",
			want: `{"properties": {"a": ` + described + `, "b": {"title": "B", "writeOnly": true}}}`,
		},
		{
			name: "a vendor's loses what costs tokens",
			plan: request("GET"),
			want: `{"properties": {"a": {"description": "An a."}, "b": {"title": "B"}}}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			catalog := catalogWith(`{"A": ` + described + `}`)
			tool := model.Tool{Catalog: catalog, Input: tree.MustParse(input), HTTP: test.plan}
			testkit.SameJSON(t, tool.InputSchema().JSON(), test.want)
			if tool.InputIsCut() {
				t.Error("the schema counts as cut")
			}
		})
	}
}

func TestBriefDescriptions(t *testing.T) {
	tests := []struct{ name, schema, want string }{
		{"two sentences", `{"description": "The [id](x), e.g. 7. It is long."}`, "The id, e.g. 7."},
		{"two paragraphs", `{"description": "The id\n\nit is long"}`, "The id."},
		{"no full stop is added for nothing", `{"description": "the id"}`, "the id"},
		{"an exception", `{"description": "Ours. Whole."}`, "Ours. Whole."},
		{"a file", `{"description": "A logo. In base64.", "contentMediaType": "image/png"}`, "A logo. In base64."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tool := model.Tool{
				Catalog: catalogWith(`{"A": ` + test.schema + `}`),
				Input:   tree.MustParse(`{"properties": {"description": {"items": {"$ref": "#/$defs/A"}}}}`),
				Brief:   model.Brief{On: true, Except: []string{"Ours. Whole."}},
			}
			got := tool.InputSchema().At("properties", "description", "items", "description").Str()
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestALargeInputSchemaIsCut(t *testing.T) {
	catalog := catalogWith(`{"A": {"type": "string", "pattern": "` + strings.Repeat("a", 1000) + `"}}`)
	catalog.MaxSchemaBytes = 100
	tool := model.Tool{Catalog: catalog, Input: tree.MustParse(`{"properties": {"a": {"$ref": "#/$defs/A"}}}`)}
	if shown := tool.InputSchema(); !tool.InputIsCut() || len(shown.JSON()) > 200 {
		t.Errorf("cut: %v, to %s", tool.InputIsCut(), shown)
	}
}

func TestOutputSchemas(t *testing.T) {
	output := tree.MustParse(`{"type": "object", "properties": {"a": {}, "b": {}}}`)
	tests := []struct {
		name, wantType      string
		tool                model.Tool
		properties, wrapped []string
	}{
		{
			name:       "JSON",
			tool:       model.Tool{Output: output},
			wantType:   "object",
			properties: []string{"a", "b"},
			wrapped:    []string{"a", "b"},
		},
		{
			name:       "selected",
			tool:       model.Tool{Output: output, Select: []string{"b"}},
			wantType:   "object",
			properties: []string{"b"},
			wrapped:    []string{"b"},
		},
		{name: "text", tool: model.Tool{Answer: model.AnswerText}, wantType: "string", wrapped: []string{"value"}},
		{
			name:       "binary",
			tool:       model.Tool{Answer: model.AnswerBinary},
			wantType:   "object",
			properties: []string{"mime", "size", "base64"},
			wrapped:    []string{"mime", "size", "base64"},
		},
		{
			name:       "empty",
			tool:       model.Tool{Answer: model.AnswerEmpty},
			wantType:   "object",
			properties: []string{"status"},
			wrapped:    []string{"status"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.tool.Catalog = catalogWith(`{}`)
			plain := test.tool.OutputSchema()
			properties := plain.Get("properties").Keys()
			if plain.Get("type").Str() != test.wantType || !slices.Equal(properties, test.properties) {
				t.Errorf("got %s", plain)
			}
			wrapped := test.tool.WrappedOutputSchema()
			if !slices.Equal(wrapped.Get("properties").Keys(), test.wrapped) {
				t.Errorf("wrapped, got %s", wrapped)
			}
		})
	}
}

func TestCatalogEntryAndTokens(t *testing.T) {
	tool := model.Tool{
		Catalog:     catalogWith(`{}`),
		Name:        "list",
		Description: "Lists things.",
		Returns:     "Things.",
		Input:       schema.OfType("object"),
		HTTP:        request("GET"),
	}
	testkit.SameJSON(t, tool.CatalogEntry().JSON(), `{"name": "list", "description": "Lists things.", "method": "GET",
		"path": "/things", "parameters": {"type": "object"}, "returns": "Things.", "side_effects": "none"}`)
	// Its definition has 76 bytes.
	if got := tool.Tokens(); got != 19 {
		t.Errorf("got %d tokens", got)
	}
}

func TestAnEntryIsDecodedOnceWhenFirstUsed(t *testing.T) {
	damage := errors.New("damaged")
	placeholder := model.Placeholder("a", nil)
	decodings := 0
	entry := model.NewEntry("a", func() (*model.Tool, error) {
		decodings++
		return placeholder, damage
	})
	if entry.Name() != "a" || decodings != 0 {
		t.Fatalf("got the name %q after %d decodings", entry.Name(), decodings)
	}
	_, err := entry.Decode()
	if entry.Tool() != placeholder || !errors.Is(err, damage) || decodings != 1 {
		t.Errorf("got %v after %d decodings", err, decodings)
	}
}

func TestContentsHoldTheCatalogsOwnTools(t *testing.T) {
	catalog := &model.Catalog{Tools: []*model.Tool{{Name: "b"}, {Name: "a"}}}
	entries := catalog.Contents().Entries
	same := slices.EqualFunc(entries, catalog.Tools, func(entry *model.Entry, tool *model.Tool) bool {
		return entry.Name() == tool.Name && entry.Tool() == tool
	})
	if !same {
		t.Errorf("got %v", entries)
	}
}
