package search_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/search"
)

// garage lists each DELETE first, so that it would win a tie.
const garage = `paths:
  /repairs/{id}:
    delete: {operationId: deleteRepair}
    patch:
      operationId: updateRepair
      requestBody:
        content:
          application/json:
            schema: {properties: {data: {properties: {title: {type: string}, state: {enum: [open, closed]}}}}}
    get: {operationId: getRepair}
  /repairs/{id}/parts: {get: {operationId: listRepairParts}}
  /repairs/{id}/lock:
    delete: {operationId: op1, summary: Unlock a repair}
    put: {operationId: op2, summary: Lock a repair}
  /repairs/{id}/comments: {post: {operationId: createRepairComment}}
  /repairs/{id}/labels/{label}: {delete: {operationId: removeLabel}}
  /repairs/{id}/pins: {delete: {operationId: removePin}, post: {operationId: addPin}}
  /repairs: {post: {operationId: createRepair}, get: {operationId: listRepairs}}
  /repairs/search: {get: {operationId: searchRepairs}}
  /customers/{id}/tax_ids: {get: {operationId: GetCustomersIdTaxIds}}
  /customers/{id}:
    post: {operationId: PostCustomersId, description: Updates the customer.}
  /customers:
    get: {operationId: GetCustomers}
    post: {operationId: PostCustomers}
  /customers/{id}/wipe: {post: {operationId: op3, summary: Erase a customer}}
  /payouts: {post: {operationId: PostPayouts}}
  /users/me: {get: {operationId: op4}}
  /users/{id}: {get: {operationId: op5}}
  /caches: {delete: {operationId: deleteCaches}}
  /v2/{id}: {delete: {operationId: op6, summary: Tyre Delete}, get: {operationId: op7, summary: Tyre View}}
`

func TestTheFirstHit(t *testing.T) {
	index := search.New(toolsOf(t, garage))
	wanted := map[string]string{
		"get one repair":                  "get_repair",
		"show recent repairs":             "list_repairs",
		"which repairs exist":             "list_repairs",
		"find a repair":                   "search_repairs",
		"open a repair":                   "create_repair",
		"edit a repair":                   "update_repair",
		"close a repair":                  "update_repair",
		"rename a repair":                 "update_repair",
		"delete a repair":                 "delete_repair",
		"how do I get rid of a repair?":   "delete_repair",
		"repair delete":                   "delete_repair",
		"deletes caches":                  "delete_caches",
		"deleting a repair":               "delete_repair",
		"lock a repair":                   "op2",
		"unlock a repair":                 "op1",
		"unpin a repair":                  "remove_pin",
		"comment on a repair":             "create_repair_comment",
		"take a label off a repair":       "remove_label",
		"parts of a repair":               "list_repair_parts",
		"list customers":                  "get_customers",
		"list clients":                    "get_customers",
		"add a customer":                  "post_customers",
		"change a customer's address":     "post_customers_id",
		"please remove this customer":     "op3",
		"pay out":                         "post_payouts",
		"who am I":                        "op4",
		"delete_caches":                   "delete_caches",
		"don't delete the repair, get it": "get_repair",
	}
	for query, want := range wanted {
		t.Run(query, func(t *testing.T) {
			if hits := index.Search(query, 3); len(hits) == 0 || hits[0].Tool.Name != want {
				t.Errorf("got %q, want %s first", found(index, query, 3), want)
			}
		})
	}
}

func TestNothingDestructiveComesFirstUnasked(t *testing.T) {
	index := search.New(toolsOf(t, garage))
	destructive := []string{"delete_repair", "op1", "remove_label", "remove_pin", "op3", "delete_caches", "op6"}
	queries := []string{
		"repair", "repair label", "get the label of a repair", "change a label", "show deleted repairs",
		"erased customers", "list caches", "what is in the cache", "tyre", "caches",
	}
	for _, query := range queries {
		t.Run(query, func(t *testing.T) {
			hits := index.Search(query, 1, destructive)
			if len(hits) > 0 && slices.Contains(destructive, hits[0].Tool.Name) {
				t.Errorf("got %s", hits[0].Tool.Name)
			}
		})
	}
}

func TestSuppliersFollowTheFirstThree(t *testing.T) {
	got := found(search.New(toolsOf(t, garage)), "delete a repair", 4)
	if got[0] != "delete_repair" || got[3] != "list_repairs id for delete_repair" {
		t.Errorf("got %q", got)
	}
}

func TestKeywordsNameEitherHalf(t *testing.T) {
	tools := toolsOf(t, garage)
	keywords := map[string][]string{"op3": {"offboard"}, "list_repairs": {"work orders"}}
	for _, tool := range tools {
		tool.Listing.Keywords = keywords[tool.Name]
	}
	index := search.New(tools)
	for query, want := range map[string]string{"offboard a customer": "op3", "show work orders": "list_repairs"} {
		if got := index.Search(query, 1)[0].Tool.Name; got != want {
			t.Errorf("%q gave %s, want %s", query, got, want)
		}
	}
}

func TestAFunctionIsFoundByItsVerb(t *testing.T) {
	index := search.New(testkit.Catalog(t, `{catalog: 1, tools: [
		{name: upper, description: Gives a string in upper case.},
		{name: replace, description: Replaces each occurrence in a string.},
		{name: get_note, description: Gets a note.},
		{name: list_notes, description: Lists the notes.}]}`).Tools)
	wanted := map[string]string{
		"replace text in a string": "replace", "show notes": "list_notes", "see a note": "get_note",
	}
	for query, want := range wanted {
		if got := index.Search(query, 1)[0].Tool.Name; got != want {
			t.Errorf("%q gave %s, want %s", query, got, want)
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range append(testkit.Texts(), "take off", "turn on", "who", "how to", "s s", "un", "someone") {
		f.Add(seed)
	}
	index := search.New(testkit.Catalog(f, testkit.Spec(garage)).Tools)
	f.Fuzz(func(t *testing.T, query string) {
		seen := map[*model.Tool]bool{}
		for _, hit := range index.Search(query, 50) {
			if seen[hit.Tool] {
				t.Errorf("%s is there twice", hit.Tool.Name)
			}
			seen[hit.Tool] = true
		}
	})
}

// manyTools returns 20,000 tools: five for each of 4,000 resources, whose names share words as a large API's do.
func manyTools(b *testing.B) []*model.Tool {
	nouns := strings.Fields(`user group device policy report message event file site team task plan role rule
		order invoice label channel member setting`)
	var spec strings.Builder
	spec.WriteString("paths:\n")
	for i := range 4000 {
		area, parent, noun := nouns[i/400], nouns[i/20%20], nouns[i%20]
		path := fmt.Sprintf("/%s/%ss/{%s_id}/%ss", area, parent, parent, noun)
		operation := func(verb string) string {
			const format = "{summary: %s a %s of a %s, description: Part of the %s service.}"
			return fmt.Sprintf(format, verb, noun, parent, area)
		}
		fmt.Fprintf(&spec, "  %q: {get: %s, post: %s}\n", path, operation("List"), operation("Create"))
		fmt.Fprintf(&spec, "  %q: {get: %s, patch: %s, delete: %s}\n",
			path+"/{id}", operation("Get"), operation("Update"), operation("Delete"))
	}
	return testkit.Catalog(b, testkit.Spec(spec.String())).Tools
}

func Benchmark20000Tools(b *testing.B) {
	tools := manyTools(b)
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			search.New(tools)
		}
	})
	index := search.New(tools)
	queries := []string{"list users", "rename a team's channel", "remove a member from a group on this site"}
	b.Run("query", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			index.Search(queries[i%len(queries)], search.DefaultLimit)
		}
	})
}

func TestAToolsOwnVerbAsksToDestroyOnlyItsOwnThing(t *testing.T) {
	index := search.New(toolsOf(t, `paths:
  /migrations/{id}: {delete: {operationId: stopMigration, summary: Stop a migration}}
  /servers/{id}/actions: {post: {operationId: act, summary: Start an action on a server}}
`))
	for query, want := range map[string]string{"stop a server": "act", "stop the migration": "stop_migration"} {
		if got := index.Search(query, 1)[0].Tool.Name; got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
