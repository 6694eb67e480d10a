package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestCallSaysWhatWentUnusedOrUnseen(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SECRET", "hush-hush")
	files := map[string]string{
		"api.yaml": testkit.Spec(`
paths:
  /a: {get: {operationId: a, parameters: [{name: owner, in: query}], security: [{key: []}, {sudo: []}]}}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: Key}
    sudo: {type: apiKey, in: header, name: Sudo}
`),
		"toolc.yaml": "version: 1\n" +
			"catalogs: [{source: api.yaml, out: api, tools: {a: {bound: [owner], select: [id]}}}]",
	}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if code := cli.Main(t.Context(), []string{"generate"}, nil, io.Discard, t.Output()); code != 0 {
		t.Fatalf("generate exited with %d", code)
	}

	tests := []struct{ name, flags, location, answer, want string }{
		{name: "nothing", flags: "--auth key=SECRET", answer: `{"id":1}`},
		{name: "a bind", flags: "--bind onwer=me", answer: `{"id":1}`, want: "warning: --bind onwer binds nothing"},
		{
			name: "a credential", flags: "--auth key=SECRET --auth sudo=SECRET", answer: `{"id":1}`,
			want: "warning: the credential for sudo is not sent with a,",
		},
		{name: "a selection", answer: `{"key":1}`, want: `warning: The config selects "id", and the answer has none`},
		{name: "a header", location: "/b", answer: `{"id":1}`, want: "Location: /b"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			url := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
				if test.location != "" {
					w.Header().Set("Location", test.location)
				}
				fmt.Fprint(w, test.answer)
			})
			args := strings.Fields("call api a --bind owner=me --base-url " + url + " " + test.flags)
			var stderr strings.Builder
			code := cli.Main(t.Context(), args, nil, io.Discard, &stderr)
			said := stderr.String()
			if code != 0 || !strings.HasPrefix(said, test.want) || (said == "") != (test.want == "") {
				t.Errorf("exit %d, and %q; want %q", code, said, test.want)
			}
		})
	}
}
