package cli_test

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"github.com/toolc/toolc/internal/cli"
)

// feeds runs a command line with a standard input.
func (w workspace) feeds(want int, line, stdin string) (stdout, stderr string) {
	w.Helper()
	var out, errs strings.Builder
	if got := cli.Main(w.Context(), strings.Fields(line), strings.NewReader(stdin), &out, &errs); got != want {
		w.Errorf("toolc %s: got the exit code %d, want %d\n%s%s", line, got, want, &out, &errs)
	}
	return out.String(), errs.String()
}

// tillSpec has a read, a write and a key.
const tillSpec = `
openapi: 3.1.0
info: {title: Till}
paths:
  /payments:
    get: {operationId: payments, parameters: [{name: after, in: query}]}
    post: {operationId: pay}
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}
`

// tillWorkspace has two sources, whose tools have different names.
func tillWorkspace(t *testing.T) workspace {
	t.Setenv("TILL_KEY", "till-secret")
	return newWorkspace(t, map[string]string{
		"till.yaml": tillSpec,
		"bell.yaml": specOfPaths("/bell: {get: {operationId: bell}}"),
		"bad.yaml":  "{hello: world}",
	})
}

func TestExitCodes(t *testing.T) {
	for line, c := range map[string]struct {
		code int
		says string
	}{
		"--version":                         {code: 0, says: "toolc version"},
		"list till.yaml":                    {code: 0, says: "2 tools (1 with side effects)"},
		"search till.yaml pay --limit 1":    {code: 0, says: "pay"},
		"convert till.yaml --strict":        {code: 0, says: "--strict changes nothing"},
		"list bad.yaml":                     {code: 1, says: "bad.yaml"},
		"search till.yaml bananas":          {code: 1, says: "no tool matches"},
		"validate bad.yaml":                 {code: 1, says: `"valid": false`},
		"call agent-tools ADD {}":           {code: 1, says: `"effect": "none"`},
		"nonsense":                          {code: 2, says: "Run 'toolc --help' for usage."},
		"list":                              {code: 2, says: "usage: toolc list SOURCE"},
		"list till.yaml --nonsense":         {code: 2, says: "Run 'toolc list --help' for usage."},
		"list missing.yaml":                 {code: 2, says: "missing.yaml"},
		"validate missing.json":             {code: 2, says: "missing.json"},
		"search till.yaml pay --limit 0":    {code: 2, says: "at least 1"},
		"convert till.yaml --format opneai": {code: 2, says: `did you mean "openai"`},
	} {
		t.Run(line, func(t *testing.T) {
			w := tillWorkspace(t)
			stdout, stderr := w.exits(c.code, line)
			w.contains(stdout+stderr, c.says)
		})
	}
}

func TestOnlyTheFirstWarningsArePrintedUnlessAllAreAskedFor(t *testing.T) {
	var paths []string
	for _, name := range "abcdefghijkl" {
		paths = append(paths, strings.ReplaceAll(`"/N/{id}": {get: {operationId: N}}`, "N", string(name)))
	}
	w := newWorkspace(t, map[string]string{"api.yaml": specOfPaths(strings.Join(paths, ", "))})
	_, brief := w.exits(0, "list api.yaml")
	w.contains(brief, "and 2 more warnings")
	_, whole := w.exits(0, "list api.yaml --verbose")
	if strings.Count(whole, "\n") != len(paths) {
		t.Errorf("want a warning for each path, got:\n%s", whole)
	}
}

func TestABadSourceDateIsWrongUsage(t *testing.T) {
	w := tillWorkspace(t)
	t.Setenv("SOURCE_DATE_EPOCH", "yesterday")
	_, stderr := w.exits(2, "list till.yaml")
	w.contains(stderr, "SOURCE_DATE_EPOCH must be a number of seconds")
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, errors.New("the pipe is closed") }

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) {
	return 0, &fs.PathError{Op: "write", Path: "/dev/stdout", Err: syscall.ENOSPC}
}

func TestACallThatWasMadeNeverExitsAsWrongUsage(t *testing.T) {
	words := strings.Fields(`call agent-tools NOT {"x":true}`)
	if code := cli.Main(t.Context(), words, strings.NewReader(""), fullDisk{}, io.Discard); code != 1 {
		t.Errorf("got the exit code %d", code)
	}
}

func TestAnAnswerThatCannotBePrintedFailsTheCommand(t *testing.T) {
	for line, says := range map[string]string{
		`call agent-tools NOT {"x":true}`: "the call succeeded, but its result could not be printed",
		"call agent-tools NOT {}":         "the pipe is closed",
		"list agent-tools":                "the pipe is closed",
		"convert agent-tools":             "the pipe is closed",
		"search agent-tools add":          "the pipe is closed",
	} {
		t.Run(line, func(t *testing.T) {
			var stderr strings.Builder
			code := cli.Main(t.Context(), strings.Fields(line), strings.NewReader(""), closedPipe{}, &stderr)
			if code != 1 || !strings.Contains(stderr.String(), says) {
				t.Errorf("got the exit code %d and %q, want 1 and %q", code, &stderr, says)
			}
		})
	}
}
