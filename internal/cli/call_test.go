package cli_test

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestArgumentsOnStandardInput(t *testing.T) {
	const arguments = `{"x":true}`
	utf16 := "\xff\xfe" + strings.Join(strings.Split(arguments, ""), "\x00") + "\x00"
	for name, c := range map[string]struct {
		stdin string
		limit int
		code  int
		says  string
	}{
		"at the limit":         {stdin: arguments, limit: len(arguments), says: "false"},
		"in UTF-16":            {stdin: utf16, limit: len(arguments), says: "false"},
		"above the limit":      {stdin: arguments, limit: 1, code: 1, says: "tools.input.too_large"},
		"with the default one": {stdin: arguments, limit: 0, says: "false"},
		"with the highest one": {stdin: arguments, limit: math.MaxInt, says: "false"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, nil)
			stdout, _ := w.feeds(c.code, fmt.Sprint("call agent-tools NOT - --max-argument-bytes ", c.limit), c.stdin)
			w.contains(stdout, c.says)
		})
	}
}

func TestCallPrintsTheResultAloneAndNotesBesideIt(t *testing.T) {
	w := tillWorkspace(t)
	url := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Link", `</payments?after=p7>; rel=next`)
		w.Header().Set("Retry-After", "3")
		fmt.Fprintf(w, `[%t,%q]`, r.Header.Get("X-Key") == "till-secret", r.Header.Get("X-Shop"))
	})
	stdout, stderr := w.exits(0, "call till.yaml payments --auth key=TILL_KEY --header X-Shop:north --base-url "+url)
	if stdout != `[true,"north"]`+"\n" {
		t.Errorf("got %q", stdout)
	}
	w.contains(stderr, "next page: {\"after\":\"p7\"}\nRetry-After: 3s\n")
}

func TestAFailedWritePrintsItsEffect(t *testing.T) {
	w := tillWorkspace(t)
	url := testkit.Server(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	stdout, _ := w.exits(1, "call till.yaml pay --auth key=TILL_KEY --base-url "+url)
	w.contains(stdout, `"effect": "possible"`)
}

func TestValuesAreReadWithTheDefaultLimitToo(t *testing.T) {
	w := newWorkspace(t, map[string]string{"values.json": `{"BETA": {"mine": 9}}`})
	stdout, _ := w.exits(0, `call agent-tools GET_BETA {"key":"mine"} --values values.json --max-spec-bytes 0`)
	w.contains(stdout, "9")
}

func TestWrongUsageOfTheCommandsThatRunTools(t *testing.T) {
	for line, says := range map[string]string{
		"call - pay - --mock":                                "cannot both be stdin",
		"mcp - --mock":                                       "stdin carries MCP",
		"mcp till.yaml till.yaml --mock":                     `both called "till"`,
		"mcp till.yaml --mock --values bad.yaml":             "--values is for the source agent-tools",
		"mcp till.yaml --mock --retries -1":                  "must not be negative",
		"mcp till.yaml --mock --error-rate 2":                "from 0 to 1",
		"mcp till.yaml --mock --base-url=":                   "--base-url takes URL",
		"mcp till.yaml --mock --header s3cr3t":               "--header takes 'NAME: VALUE'",
		"mcp till.yaml --mock --bind s3cr3t":                 "--bind takes NAME=VALUE",
		"mcp till.yaml --mock --auth s3cr3t":                 "--auth takes SCHEME=ENV_VAR",
		"mcp till.yaml --mock --auth key=s3cr3t":             "give its name, not the secret",
		"mcp till.yaml bell.yaml --mock --header X-A:s3cr3t": "--header must name its catalog",
		"mcp till.yaml bell.yaml --mock --auth till=s3cr3t":  "--auth must name its catalog",
		"serve till.yaml --mock --quota nope=1":              "no tool is in the quota class",
		"serve till.yaml --mock --addr nowhere":              "choose another --addr",
	} {
		t.Run(line, func(t *testing.T) {
			w := tillWorkspace(t)
			_, stderr := w.exits(2, line)
			w.contains(stderr, says)
			if strings.Contains(stderr, "s3cr3t") {
				t.Errorf("the error repeats a value: %s", stderr)
			}
		})
	}
}
