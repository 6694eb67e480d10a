package cli_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

var pagedSpec = testkit.Spec(`paths: {/notes: {get: {
  operationId: notes,
  parameters: [{name: offset, in: query, schema: {type: integer}}],
  responses: {200: {description: OK, content: {application/json: {schema: {type: array}}}}}}}}`)

func TestCallAll(t *testing.T) {
	tests := []struct {
		name string
		// pages maps an offset to its answer. Any other is refused.
		pages          map[string]string
		code           int
		stdout, stderr string
	}{
		{
			name:   "prints one array",
			pages:  map[string]string{"": `[{"a": 1}, 2]`, "2": `[3]`, "3": `[]`},
			stdout: "[\n{\"a\":1},\n2,\n3\n]\n",
		},
		{name: "of no records too", pages: map[string]string{"": `[]`}, stdout: "[]\n"},
		{
			name:  "says that it is incomplete",
			pages: map[string]string{"": `[1]`},
			code:  1, stdout: "[\n1\n]\n", stderr: "the array is incomplete; after 1 record",
		},
		{name: "prints the error alone if the first page fails", code: 1, stdout: `"code": "tools.upstream.failed"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := newWorkspace(t, map[string]string{"notes.yaml": pagedSpec})
			url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
				page, found := test.pages[r.URL.Query().Get("offset")]
				if !found {
					w.WriteHeader(http.StatusForbidden)
				}
				fmt.Fprint(w, page)
			})
			stdout, stderr := w.exits(test.code, "call notes.yaml notes --all --base-url "+url)
			w.contains(stdout, test.stdout)
			w.contains(stderr, test.stderr)
		})
	}
}

func TestAllWithStreamIsWrongUsage(t *testing.T) {
	w := newWorkspace(t, map[string]string{"notes.yaml": pagedSpec})
	_, stderr := w.exits(2, "call notes.yaml notes --all --stream --mock")
	w.contains(stderr, "--help' for usage")
}

func TestListShowsHowAToolPages(t *testing.T) {
	w := newWorkspace(t, map[string]string{"notes.yaml": pagedSpec})
	stdout, _ := w.exits(0, "list notes.yaml")
	w.contains(stdout, "PAGES   SIDE EFFECTS")
	w.contains(stdout, "offset  none")
}
