package cli_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const depotSpec = `
openapi: 3.1.0
info: {title: Depot}
paths:
  /tail: {get: {operationId: tail}}
  /fail: {get: {operationId: fail}}
  /broken: {get: {operationId: broken}}
  /raw: {put: {operationId: raw, requestBody: {content: {application/octet-stream: {}}}}}
  /note:
    post:
      operationId: note
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                tags: {type: array, items: {type: string}}
                blob: {type: string, format: byte}
`

// depot returns a workspace, and the start of a command line that calls an API which echoes each body.
func depot(t *testing.T) (w workspace, call string) {
	url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/tail":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "event: up\nid: 7\ndata: {\"a\":\ndata: 1}\n\ndata: hi\n\n")
		case "/fail":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "event: error\ndata: overloaded\n\ndata: 2\n\n")
		case "/broken":
			w.Header().Set("Content-Type", "application/x-ndjson")
			w.Header().Set("Content-Length", "99")
			fmt.Fprint(w, "1\n")
		default:
			body, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "text/plain")
			_, _ = w.Write(body)
		}
	})
	w = newWorkspace(t, map[string]string{
		"depot.yaml": depotSpec,
		"data.bin":   "\x00\xff",
		"text.txt":   "\ufeff12",
		"tags.json":  `["a"]`,
	})
	return w, "call --base-url " + url + " depot.yaml "
}

func TestCallWithStreamsAndFiles(t *testing.T) {
	for line, c := range map[string]struct {
		stdin, stdout, stderr string
		code                  int
	}{
		"tail --stream": {stdout: "{\"a\":1}\n\"hi\"\n"},
		"tail --event-names": {
			stdout: `{"event":"up","id":"7","data":{"a":1}}` + "\n" + `{"event":"","id":"7","data":"hi"}` + "\n",
		},
		"fail --stream": {code: 1, stdout: "\"overloaded\"\n2\n", stderr: `an event named error: "overloaded"`},

		"broken --stream":                 {code: 1, stdout: "1\n", stderr: "tools.upstream.failed"},
		"broken -o -":                     {code: 1, stdout: "1\n", stderr: "tools.upstream.failed"},
		"raw --file body=data.bin -o -":   {stdout: "\x00\xff"},
		"raw --file body=- -o -":          {stdin: "piped", stdout: "piped"},
		"note --file text=text.txt -o -":  {stdout: `{"text":"12"}`},
		"note --file tags=tags.json -o -": {stdout: `{"tags":["a"]}`},
		"note --file blob=data.bin -o -":  {stdout: `{"blob":"AP8="}`},

		"note --file tags=depot.yaml":            {code: 2, stderr: "depot.yaml must hold JSON"},
		"note --file text=missing":               {code: 2, stderr: "--file text: open missing"},
		"note --file text.txt":                   {code: 2, stderr: "--file takes NAME=FILE"},
		"note - --file text=-":                   {code: 2, stderr: "stdin can be read only once"},
		`note {"text":"a"} --file text=text.txt`: {code: 2, stderr: "given more than once"},
		"tail -o missing/out":                    {code: 2, stderr: "--output: open missing"},
		"tail --stream -o out":                   {code: 2, stderr: "output"},
	} {
		t.Run(line, func(t *testing.T) {
			w, call := depot(t)
			stdout, stderr := w.feeds(c.code, call+line, c.stdin)
			if stdout != c.stdout {
				t.Errorf("got %q, want %q", stdout, c.stdout)
			}
			w.contains(stderr, c.stderr)
		})
	}
}

func TestAnOutputFileIsReplacedOnlyByAWholeAnswer(t *testing.T) {
	w, call := depot(t)
	w.write("out", "earlier")
	before := w.everything()
	w.exits(1, call+"broken --output out")
	described, _ := w.exits(0, call+"raw --file body=data.bin --output out --dry-run")
	w.contains(described, "(an upload of 2 bytes)")
	if !maps.Equal(w.everything(), before) {
		t.Errorf("the files have changed to %v", w.everything())
	}

	summary, _ := w.exits(0, call+"raw --file body=data.bin --output out")
	testkit.SameJSON(t, summary, `{"mime": "text/plain", "size": 2}`)
	if w.read("out") != "\x00\xff" || len(w.everything()) != len(before) {
		t.Errorf("the files are %q", w.everything())
	}
}

func TestAnOutputFileThatIsStdoutIsAppendedTo(t *testing.T) {
	w, call := depot(t)
	w.write("log", "earlier ")
	stdout, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	words := strings.Fields(call + "raw --file body=- --output log")
	code := cli.Main(t.Context(), words, strings.NewReader("later"), stdout, io.Discard)
	if code != 0 || w.read("log") != "earlier later" {
		t.Errorf("got the exit code %d and %q", code, w.read("log"))
	}
}
