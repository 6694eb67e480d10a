package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// wireCase is a file of testdata/wire: a spec, the tools that it must give, and calls with the requests that they make.
type wireCase struct {
	// name is the file's, and pkg is that of the package which is generated from its spec.
	name, pkg string
	spec      string
	tools     []string
	calls     []*tree.Node
}

func readWireCases(t *testing.T) []wireCase {
	paths, err := filepath.Glob("testdata/wire/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatal("found no cases:", err)
	}
	var cases []wireCase
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := tree.MustParse(string(data))
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		cases = append(cases, wireCase{
			name:  name,
			pkg:   "api" + strings.ReplaceAll(name, "-", ""),
			spec:  file.Get("spec").String(),
			tools: file.Get("tools").Strings(),
			calls: file.Get("calls").Items,
		})
	}
	return cases
}

func run(t *testing.T, stdin string, args ...string) (output string, code int) {
	var stdout, stderr bytes.Buffer
	code = cli.Main(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return stdout.String() + stderr.String(), code
}

// TestWireCases makes each case's calls from the command and from the typed bindings.
func TestWireCases(t *testing.T) {
	cases := readWireCases(t)
	module := buildDriver(t, cases)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var tools []string
			for _, tool := range testkit.Catalog(t, c.spec).Tools {
				tools = append(tools, tool.Name)
			}
			slices.Sort(tools)
			slices.Sort(c.tools)
			if !slices.Equal(tools, c.tools) {
				t.Errorf("the tools are %v, want %v", tools, c.tools)
			}
			for _, call := range c.calls {
				t.Run("command", func(t *testing.T) { checkCommand(t, module.Join(c.pkg), call) })
				if !call.Has("rejected", "untyped") {
					t.Run("typed", func(t *testing.T) { checkTyped(t, module.Join(driverProgram), c, call) })
				}
			}
		})
	}
}

func checkCommand(t *testing.T, generated string, call *tree.Node) {
	args := call.Get("args").String()
	wantedOutput := call.Get("outputContains").Strings()
	wantedRequests := 1
	if call.Has("rejected") {
		wantedOutput = []string{"tools.input.invalid"}
		wantedRequests = 0
	}
	upstream := expectRequests(t, call, wantedRequests)
	output, code := run(t, "", "call", generated, call.Get("tool").Text, args, "--base-url", upstream)
	if failed := code != 0; failed != call.Has("rejected", "fails") {
		t.Errorf("%s: exit %d: %s", args, code, output)
	}
	for _, text := range wantedOutput {
		if !strings.Contains(output, text) {
			t.Errorf("%s: the output lacks %q: %s", args, text, output)
		}
	}
}

func checkTyped(t *testing.T, driver string, c wireCase, call *tree.Node) {
	args := call.Get("args").String()
	upstream := expectRequests(t, call, 1)
	input, err := exec.CommandContext(t.Context(), driver, c.pkg, upstream, call.Get("tool").Text, args).Output()
	if failed := err != nil; failed != call.Has("fails") {
		t.Errorf("%s: %v", args, err)
	}
	// For a parameter, null is absence, so that case's Input does not give it back.
	if c.name != "query-null-omitted" {
		testkit.SameJSON(t, input, args)
	}
}

// expectRequests starts a server that gives a call's response, and returns its URL.
// By the end of the test it must have had the call's request so many times.
func expectRequests(t *testing.T, call *tree.Node, want int) string {
	var requests atomic.Int32
	t.Cleanup(func() {
		if got := int(requests.Load()); got != want {
			t.Errorf("%s: %d requests were sent, want %d", call.Get("args"), got, want)
		}
	})
	response := call.Get("response")
	status, stated := response.Get("status").Int()
	if !stated {
		status = http.StatusOK
	}
	return testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		checkRequest(t, r, call.Get("request"))
		w.Header().Set("Content-Type", response.Get("type").Str())
		for _, header := range response.Get("headers").Entries() {
			w.Header().Set(header.Key, header.Value.Text)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, response.Get("body").Str())
	})
}

// valuesOf reads an array of [name, value] pairs.
func valuesOf(pairs *tree.Node) url.Values {
	values := url.Values{}
	for _, pair := range pairs.List() {
		values.Add(pair.Items[0].Text, pair.Items[1].Text)
	}
	return values
}

func checkRequest(t *testing.T, r *http.Request, want *tree.Node) {
	sameRoute := r.Method == want.Get("method").Str() && r.URL.EscapedPath() == want.Get("path").Str()
	if !sameRoute || !reflect.DeepEqual(r.URL.Query(), valuesOf(want.Get("query"))) {
		t.Errorf("got %s %s, want %s", r.Method, r.RequestURI, want)
	}
	for _, header := range want.Get("headers").Entries() {
		got := r.Header.Get(header.Key)
		if header.Key == "content-type" {
			got, _, _ = mime.ParseMediaType(got)
		}
		if got != header.Value.Text {
			t.Errorf("the header %s is %q, want %s", header.Key, got, header.Value)
		}
	}
	if want.Has("parts") {
		checkParts(t, r, want.Get("parts").Items)
	} else {
		checkBody(t, r, want)
	}
}

func checkBody(t *testing.T, r *http.Request, want *tree.Node) {
	body, _ := io.ReadAll(r.Body)
	switch {
	case want.Has("json"):
		testkit.SameJSON(t, body, want.Get("json").String())
	case want.Has("form"):
		form, _ := url.ParseQuery(string(body))
		if !reflect.DeepEqual(form, valuesOf(want.Get("form"))) {
			t.Errorf("got the form %q, want %s", body, want.Get("form"))
		}
	case string(body) != want.Get("text").Str():
		t.Errorf("got the body %q, want %q", body, want.Get("text").Str())
	}
}

// checkParts compares only what a case states about each part.
func checkParts(t *testing.T, r *http.Request, wanted []*tree.Node) {
	parts, err := readParts(r)
	if err != nil || len(parts) != len(wanted) {
		t.Errorf("got the parts %q and %v, want %s", parts, err, wanted)
		return
	}
	for i, part := range parts {
		for _, stated := range wanted[i].Members {
			if part[stated.Key] != stated.Value.Text {
				t.Errorf("got the part %q, want %s", part, wanted[i])
			}
		}
	}
}

// readParts describes each part of a multipart body under the keys that the cases use.
func readParts(r *http.Request) ([]map[string]string, error) {
	_, parameters, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	reader := multipart.NewReader(r.Body, parameters["boundary"])
	var parts []map[string]string
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts, nil
		}
		if err != nil {
			return nil, err
		}
		content, _ := io.ReadAll(part)
		parts = append(parts, map[string]string{
			"name":     part.FormName(),
			"filename": part.FileName(),
			"type":     part.Header.Get("Content-Type"),
			"text":     string(content),
		})
	}
}
