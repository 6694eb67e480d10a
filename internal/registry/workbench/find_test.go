package workbench_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/registry/workbench"
)

func TestFind(t *testing.T) {
	// No tool's name can be this long, so the manifest must keep the operationId.
	long := "reports/" + strings.Repeat("very-", 20) + "long"
	catalog := testkit.Catalog(t, testkit.Spec(`paths:
  /a: {get: {operationId: pets/list-all}}
  /b/{id}: {get: {operationId: pets/list, parameters: [{name: id, in: path, required: true}]}}
  /c: {get: {operationId: other}}
  /d: {get: {operationId: `+long+`}}
`))
	contents, err := manifest.Open(manifest.Encode(catalog))
	if err != nil {
		t.Fatal(err)
	}
	var tools []*model.Tool
	for _, entry := range contents.Entries {
		tools = append(tools, entry.Tool())
	}
	for query, want := range map[string]string{
		"pets/list":   "pets-list pets-list-all other",
		"PetsListAll": "pets-list-all other",
		"pets":        "other pets-list-all pets-list",
		"GET /b/{id}": "pets-list other",
		long:          tools[3].ID + " other",
		"?":           "other",
	} {
		t.Run(query, func(t *testing.T) {
			if got := strings.Join(workbench.Find(query, tools, tools[2:3]), " "); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
