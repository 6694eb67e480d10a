package filter_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var spec = testkit.Spec(`paths:
  /users: {get: {operationId: a, tags: [People]}, post: {operationId: b, tags: [People]}}
  /users-admin/{id}: {delete: {operationId: c, tags: [Back Office]}}
  /orders: {get: {operationId: d, tags: [Sales, Operations]}, head: {operationId: e, x-openai-isConsequential: true}}
`)

func kept(f *filter.Filter, tools []*model.Tool) (names string) {
	for _, t := range tools {
		if f.Keeps(t) {
			names += t.Name
		}
	}
	return names
}

func TestHints(t *testing.T) {
	tools := testkit.Catalog(t, spec).Tools
	for hint, want := range map[string]string{
		"": "abcde", "Read only": "ad", "people and /orders": "abde", "/users": "ab", `only the "back office" operations.`: "c",
		"operations": "d", "read-only, not sales": "a", "everything except read-only": "bce", "without /users/ and SALES": "ce",
	} {
		if f, err := filter.FromHint(hint, tools); err != nil || kept(f, tools) != want {
			t.Errorf("%q: want %s (%v)", hint, want, err)
		}
	}
	for hint, want := range map[string]string{
		"raed-only": `did you mean "read-only"?`, "/user": "no path starts with", "people except": "nothing follows", "except sales, read-only": "put it first", "read": "means nothing",
	} {
		if _, err := filter.FromHint(hint, tools); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"Back Office"`) {
			t.Errorf("%q: got %v, want %s and the tags", hint, err, want)
		}
	}
}

func FuzzHint(f *testing.F) {
	tools := testkit.Catalog(f, spec).Tools
	for _, seed := range []string{"people, sales and /users except back office", "/*? (not) 'sales'", "read only"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, hint string) {
		// Whatever follows, read-only at the start must never let a write through.
		chosen, err := filter.FromHint("read-only "+hint, tools)
		if err == nil && (strings.ContainsAny(kept(chosen, tools), "bce") || len(strings.Fields(chosen.Basis)) > 30) {
			t.Fatalf("kept %s: %s", kept(chosen, tools), chosen.Basis)
		}
	})
}
