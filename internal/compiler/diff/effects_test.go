package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diff"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func operation(method, keys string) string {
	return testkit.Spec("paths: {/a: {" + method + ": {operationId: a, summary: A, " + keys + "}}}")
}

func TestEveryChangeOfMethod(t *testing.T) {
	methods := strings.Fields("get query head options trace post put patch delete")
	// With this answer, a HEAD differs from the others only in its method.
	const answer = "responses: {204: {description: Done.}}"
	tests := []struct {
		name string
		spec config.Catalog
		// safe lists the methods that a tool may change to.
		safe []string
	}{
		{name: "as the spec has it", safe: []string{"get", "query"}},
		{
			name: "declared to have no side effects",
			spec: config.Catalog{Tools: []config.Tool{{Key: config.Word{Text: "a"}, SideEffects: new("")}}},
			safe: []string{"get", "query", "post"},
		},
		{
			name: "declared to have side effects",
			spec: config.Catalog{Tools: []config.Tool{{Key: config.Word{Text: "a"}, SideEffects: new("Bills.")}}},
		},
	}
	for _, test := range tests {
		for _, from := range methods {
			t.Run(test.name+"/from "+from, func(t *testing.T) {
				before, err := testkit.Compile(operation(from, answer), test.spec, nil)
				if err != nil {
					t.Fatal(err)
				}
				for _, to := range methods {
					after, err := testkit.Compile(operation(to, answer), test.spec, nil)
					if err != nil {
						t.Fatal(err)
					}
					report := diff.Catalogs(before.Catalog, after.Catalog)
					if want := to != from && !slices.Contains(test.safe, to); report.Breaks != want {
						t.Errorf("to %s: want Breaks to be %t, got\n%s", to, want, report.Markdown())
					}
				}
			})
		}
	}
}

func TestAPatchThatBecameADelete(t *testing.T) {
	checkChanges(t, compare(t, operation("patch", ""), operation("delete", "")),
		"breaking: the method changed from PATCH to DELETE, so the same call does something else",
		`safe: the request changed from "PATCH /a" to "DELETE /a"`)
}

func TestChangesOfDeclaredEffects(t *testing.T) {
	const (
		harmless   = "x-speakeasy-mcp: {destructiveHint: false}"
		repeatable = "x-speakeasy-mcp: {idempotentHint: true}"
		readOnly   = "x-speakeasy-mcp: {readOnlyHint: true}"
		destroys   = "breaking: it may now overwrite or remove something"
		onlyOnce   = "breaking: a call is no longer safe to repeat"
	)
	tests := []struct{ name, method, old, now, want string }{
		{"destructive again", "post", harmless, "", destroys},
		{"consequential again", "post", "x-openai-isConsequential: false", "", destroys},
		{"not destructive", "post", "", harmless, "safe: it no longer overwrites or removes anything"},
		{"no longer idempotent", "post", repeatable, "", onlyOnce},
		{"a PUT that is not idempotent", "put", "", "x-speakeasy-mcp: {idempotentHint: false}", onlyOnce},
		{"idempotent", "post", "", repeatable, "safe: a call is now safe to repeat"},
		{"read-only", "post", "", readOnly, "safe: it no longer has side effects"},
		{"no longer read-only", "post", readOnly, "", "breaking: a read turned into a write: Creates or changes"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			report := compare(t, operation(test.method, test.old), operation(test.method, test.now))
			if len(report.Changes) != 1 {
				t.Fatalf("want one change, got\n%s", report.Markdown())
			}
			change := report.Changes[0]
			if got := string(change.Kind) + ": " + change.Message; !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
