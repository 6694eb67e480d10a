package filter_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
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
	tests := []struct{ hint, kept, basis string }{
		{hint: "", kept: "abcde", basis: "Kept all operations."},
		{hint: "Read only", kept: "ad", basis: "Kept the read-only operations."},
		{hint: "people and /orders", kept: "abde", basis: "Kept all operations under People, /orders."},
		{hint: "/users", kept: "ab", basis: "Kept all operations under /users."},
		{hint: `only the "back office" operations.`, kept: "c", basis: "Kept all operations under Back Office."},
		{hint: "operations", kept: "d", basis: "Kept all operations under Operations."},
		{hint: "read-only operations", kept: "ad", basis: "Kept the read-only operations."},
		{hint: "not operations", kept: "abce", basis: "Kept all operations except those under Operations."},
		{hint: "read-only, not sales", kept: "a", basis: "Kept the read-only operations except those under Sales."},
		{hint: "everything except read-only", kept: "bce", basis: "Kept all operations except the read-only ones."},
		{
			hint:  "without /users/ and SALES",
			kept:  "ce",
			basis: "Kept all operations except those under /users/, Sales.",
		},
		{
			hint:  "people, sales, /users, /orders",
			kept:  "abde",
			basis: "Kept all operations under People, Sales, /users and 1 more.",
		},
	}
	for _, test := range tests {
		t.Run(test.hint, func(t *testing.T) {
			f, err := filter.FromHint(test.hint, tools)
			if err != nil {
				t.Fatal(err)
			}
			if got := kept(f, tools); got != test.kept || f.Basis != test.basis {
				t.Errorf("kept %s with the basis %q; want %s and %q", got, f.Basis, test.kept, test.basis)
			}
		})
	}
}

func TestATagWinsOverItsFirstWord(t *testing.T) {
	tools := testkit.Catalog(t, testkit.Spec(`paths:
  /a: {get: {operationId: a, tags: [Not for sale. Ask us]}, put: {operationId: b}}`)).Tools
	f, err := filter.FromHint("not for sale ask us", tools)
	if err != nil {
		t.Fatal(err)
	}
	// The tag is not quoted, because the basis must be one sentence.
	if got := kept(f, tools); got != "a" || f.Basis != "Kept all operations under 1 tags or paths." {
		t.Errorf("kept %s with the basis %q", got, f.Basis)
	}
}

func TestUnclearHintsAreRefusedWithTheTags(t *testing.T) {
	tools := testkit.Catalog(t, spec).Tools
	messages := map[string]string{
		"raed-only":               `did you mean "read-only"?`,
		"peeple":                  `did you mean "People"?`,
		"xyzzy":                   `"xyzzy" means nothing here;`,
		"read":                    "means nothing",
		"/user":                   "no path starts with",
		"people except":           "nothing follows",
		"except sales, read-only": "put it first",
	}
	for hint, want := range messages {
		t.Run(hint, func(t *testing.T) {
			_, err := filter.FromHint(hint, tools)
			message, _ := errors.AsType[filter.HintError](err)
			if !strings.Contains(message.Error(), want) || !strings.Contains(message.Error(), `"Back Office"`) {
				t.Errorf("got %v, want %s and the tags", err, want)
			}
		})
	}
}

func words(texts ...string) []config.Word {
	var list []config.Word
	for _, text := range texts {
		list = append(list, config.Word{Text: text, Place: diag.Place{File: "toolc.yaml"}})
	}
	return list
}

func TestConfig(t *testing.T) {
	type selector = config.Selector
	tools := testkit.Catalog(t, spec).Tools
	names := func(t *model.Tool) []string { return []string{t.Name, "old_" + t.Name} }
	tests := []struct {
		name             string
		include, exclude selector
		kept, fault      string
	}{
		{name: "nothing said", kept: "abcde"},
		{name: "subjects add up", include: selector{Tags: words("sales"), Names: words("a")}, kept: "ad"},
		{name: "methods narrow", include: selector{Tags: words("People"), Methods: words("post", "PUT")}, kept: "b"},
		{name: "read-only narrows", include: selector{Paths: words("/orders"), ReadOnly: true}, kept: "d"},
		{name: "a path has what is below it", include: selector{Paths: words("/users-admin/")}, kept: "c"},
		{name: "wildcards", include: selector{Paths: words("/users*"), Names: words("old?e")}, kept: "abce"},
		{name: "exclusions add up", exclude: selector{Methods: words("DELETE"), Tags: words("People")}, kept: "de"},
		{name: "exclude wins", include: selector{Tags: words("People")}, exclude: selector{ReadOnly: true}, kept: "b"},
		{
			name:    "mistyped tag",
			exclude: selector{Tags: words("Peeple")},
			kept:    "abcde",
			fault:   `toolc.yaml: no tool has the tag "Peeple"; did you mean "People"?`,
		},
		{
			name:    "mistyped method",
			include: selector{Methods: words("DELTE")},
			fault:   `toolc.yaml: no tool has the method "DELTE"; did you mean "DELETE"?`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var faults diag.List
			f := filter.FromConfig(test.include, test.exclude, tools, names, &faults)
			if got := kept(f, tools); got != test.kept {
				t.Errorf("kept %q, want %q", got, test.kept)
			}
			if got := faults.Error(); got != test.fault {
				t.Errorf("got the faults %q, want %q", got, test.fault)
			}
		})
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
