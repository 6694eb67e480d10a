package search_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/search"
)

const pottery = `paths:
  /kilns: {get: {operationId: listKilns}}
  /lookup/kilns:
    get: {operationId: lookUp, parameters: [{name: text, in: query, required: true, schema: {type: string}}]}
  /kilns/{id}/firings: {get: {operationId: history}}
  /firings/{firing_id}/temperatures: {get: {operationId: readings, summary: Temperatures recorded}}
  /glazes: {get: {operationId: listGlazes}}
`

const library = `paths:
  /loans/{loan_id}: {delete: {operationId: giveBack}}
  /loans: {post: {operationId: borrow}}
  /books/{book_id}/reviews: {get: {operationId: opinions}}
  /shelf:
    get:
      operationId: browse
      tags: [Discovery]
      parameters: [{name: order, in: query, schema: {enum: [newest, oldest]}}]
      responses:
        200:
          content:
            application/json:
              schema: {properties: {page: {properties: {items: {items: {$ref: "#/components/schemas/Book"}}}}}}
components: {schemas: {Book: {properties: {id: {type: string}, publisher: {type: string}}}}}
`

func toolsOf(t *testing.T, spec string) []*model.Tool {
	return testkit.Catalog(t, testkit.Spec(spec)).Tools
}

// found returns each hit's name, followed by what it supplies.
func found(index *search.Index, query string, limit int) []string {
	var hits []string
	for _, hit := range index.Search(query, limit) {
		hits = append(hits, strings.TrimSpace(hit.Tool.Name+" "+hit.Supplies))
	}
	return hits
}

func TestSearch(t *testing.T) {
	tests := []struct {
		name, spec, query string
		want              []string
	}{
		{
			name:  "hits bring their suppliers, and theirs",
			spec:  pottery,
			query: "which temperature was recorded",
			want:  []string{"readings", "history firing_id for readings", "list_kilns id for history"},
		},
		{
			name:  "a named thing is looked up by text",
			spec:  pottery,
			query: "temperatures recorded in Big Bertha",
			want:  []string{"readings", "look_up id for history", "history firing_id for readings"},
		},
		{name: "a name in quotes", spec: pottery, query: `"bertha"`, want: []string{"look_up"}},
		{name: "a tool's own name", spec: pottery, query: "LIST_GLAZES", want: []string{"list_glazes", "list_kilns"}},
		{name: "only grammar", spec: pottery, query: "the of and"},
		{name: "past the longest query", spec: pottery, query: strings.Repeat("a ", 2000) + "glazes"},
		{name: "by tag", spec: library, query: "discovery", want: []string{"browse"}},
		{name: "by a value of an enum", spec: library, query: "newest", want: []string{"browse"}},
		{name: "by a property of the answer", spec: library, query: "publishers", want: []string{"browse"}},
		{
			name:  "a listed type supplies its ids",
			spec:  library,
			query: "reviews",
			want:  []string{"opinions", "browse book_id for opinions"},
		},
		{
			name:  "what creates a thing supplies its id",
			spec:  library,
			query: "give back",
			want:  []string{"give_back", "borrow loan_id for give_back"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := found(search.New(toolsOf(t, test.spec)), test.query, 3); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestLimit(t *testing.T) {
	index := search.New(toolsOf(t, pottery))
	for limit, want := range map[int]int{-1: 0, 0: 0, 1: 1, 100: 2} {
		if got := len(index.Search("list", limit)); got != want {
			t.Errorf("a limit of %d gave %d hits, want %d", limit, got, want)
		}
	}
}

func TestAnEmptyIndexFindsNothing(t *testing.T) {
	if got := found(search.New(nil), `find "Bertha"`, 3); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestOneCatalogSuppliesNothingToAnother(t *testing.T) {
	needing := toolsOf(t, `paths: {"/kilns/{id}/firings": {get: {operationId: history}}}`)
	listing := toolsOf(t, `paths: {/kilns: {get: {operationId: listKilns}}}`)
	got := found(search.New(slices.Concat(needing, listing)), "history", 3)
	if !slices.Equal(got, []string{"history"}) {
		t.Errorf("got %q", got)
	}
}

func TestDescribe(t *testing.T) {
	upstream := toolsOf(t, `paths: {"/kilns/{id}": {delete: {operationId: scrap, description: Scraps a kiln.}}}`)
	handled := testkit.Catalog(t, `{catalog: 1, tools: [{name: ping, description: Answers.}]}`).Tools
	got := search.Describe([]search.Hit{{Tool: upstream[0]}, {Tool: handled[0], Supplies: "id for scrap"}})
	testkit.SameJSON(t, got.JSON(), `[
		{"name": "scrap", "description": "Scraps a kiln.", "method": "DELETE", "path": "/kilns/{id}",
			"required": ["id"], "read_only": false},
		{"name": "ping", "description": "Answers.", "read_only": true, "supplies": "id for scrap"}
	]`)
}

func TestMetaTools(t *testing.T) {
	for name, readOnly := range map[string]bool{"read-only set": true, "set with writes": false} {
		t.Run(name, func(t *testing.T) {
			catalog := search.MetaTools(42, readOnly)
			var ids []string
			for _, tool := range catalog.Tools {
				ids = append(ids, tool.ID)
				if _, err := validate.CompileForeign(tool.InputSchema()); err != nil {
					t.Errorf("%s: %v", tool.Name, err)
				}
				if want := readOnly || tool.Name != search.CallTool; tool.ReadOnly() != want {
					t.Errorf("%s is read-only: %v", tool.Name, tool.ReadOnly())
				}
			}
			if !slices.Equal(ids, []string{"search-tools", "describe-tool", "call-tool"}) {
				t.Errorf("got %q", ids)
			}
			if description := catalog.Tools[0].Description; !strings.Contains(description, "42 tools") {
				t.Errorf("got %q", description)
			}
		})
	}
}
