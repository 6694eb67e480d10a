package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/scratch"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// driver calls a generated client's method by reflection, after checking that its Input gives the arguments back.
const driver = `package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/toolc/toolc"
%s)

var clients = map[string]func(toolc.Option) (any, error){
%s}

func main() {
	client, err := clients[os.Args[1]](toolc.WithBaseURL(os.Args[2]))
	for method, call := range reflect.ValueOf(client).Methods() {
		if err == nil && strings.EqualFold(method.Name, strings.ReplaceAll(os.Args[3], "_", "")) {
			input := reflect.New(call.Type().In(1))
			if err = json.Unmarshal([]byte(os.Args[4]), input.Interface()); err == nil {
				back, _ := json.Marshal(input.Interface())
				fmt.Print(string(back))
				err, _ = call.Call([]reflect.Value{reflect.ValueOf(context.Background()), input.Elem()})[1].Interface().(error)
			}
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}
`

func run(t *testing.T, stdin string, args ...string) (output string, code int) {
	var stdout, stderr bytes.Buffer
	code = cli.Main(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return stdout.String() + stderr.String(), code
}

// TestWireCases makes each case's calls from the command and from the typed bindings.
func TestWireCases(t *testing.T) {
	module, err := scratch.New(t.Context(), t.TempDir())
	paths, _ := filepath.Glob("testdata/wire/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatal(err)
	}
	cases, imports, clients := map[string]*tree.Node{}, "", ""
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		name := "api" + strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".json"), "-", "")
		cases[name] = tree.MustParse(string(data))
		if output, code := run(t, cases[name].Get("spec").String(), "generate", "-", "--out", module.Join(name)); code != 0 {
			t.Fatal(name, output)
		}
		imports += fmt.Sprintf("\t%q\n", scratch.Path+"/"+name)
		clients += fmt.Sprintf("\t%q: func(o toolc.Option) (any, error) { return %[1]s.New(o) },\n", name)
	}
	if err := module.Write("driver/main.go", fmt.Sprintf(driver, imports, clients)); err != nil {
		t.Fatal(err)
	}
	if output, err := module.Go(t.Context(), "build", "-trimpath", "-o", "driver.exe", "./driver").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var names []string
			for _, tool := range testkit.Catalog(t, c.Get("spec").String()).Tools {
				names = append(names, tool.Name)
			}
			if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(c.Get("tools").Strings()))) {
				t.Errorf("the tools are %v", names)
			}
			for _, call := range c.Get("calls").Items {
				checkCall(t, module, name, call)
			}
		})
	}
}

func checkCall(t *testing.T, module scratch.Module, name string, call *tree.Node) {
	requests := make(chan struct{}, 8)
	upstream := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		requests <- struct{}{}
		checkRequest(t, r, call.Get("request"))
		status, _ := cmp.Or(call.At("response", "status"), tree.NewInt(http.StatusOK)).Int()
		w.Header().Set("Content-Type", call.At("response", "type").Str())
		w.WriteHeader(status)
		fmt.Fprint(w, call.At("response", "body").Str())
	})
	tool, args, wanted := call.Get("tool").Text, call.Get("args"), 1
	output, code := run(t, "", "call", module.Join(name), tool, args.String(), "--base-url", upstream)
	if call.Has("rejected") {
		wanted, call = 0, call.With("outputContains", tree.NewStrings([]string{"tools.input.invalid"}))
	}
	if (code != 0) != call.Has("rejected", "fails") || slices.ContainsFunc(call.Get("outputContains").Strings(), func(text string) bool { return !strings.Contains(output, text) }) {
		t.Errorf("%s: exit %d: %s", args, code, output)
	}
	if !call.Has("rejected", "untyped") {
		wanted++
		back, err := exec.CommandContext(t.Context(), module.Join("driver.exe"), name, upstream, tool, args.String()).Output()
		if (err != nil) != call.Has("fails") {
			t.Errorf("%s, typed: %v", args, err)
		}
		if name != "apiquerynullomitted" { // for a parameter, null is absence
			testkit.SameJSON(t, back, args.String())
		}
	}
	if len(requests) != wanted {
		t.Errorf("%s: %d requests were sent, want %d", args, len(requests), wanted)
	}
}

func values(pairs *tree.Node) url.Values {
	out := url.Values{}
	for _, pair := range pairs.List() {
		out.Add(pair.Items[0].Text, pair.Items[1].Text)
	}
	return out
}

func checkRequest(t *testing.T, r *http.Request, want *tree.Node) {
	if r.Method != want.Get("method").Str() || r.URL.EscapedPath() != want.Get("path").Str() || !reflect.DeepEqual(r.URL.Query(), values(want.Get("query"))) {
		t.Errorf("got %s %s, want %s", r.Method, r.RequestURI, want)
	}
	for _, m := range want.Get("headers").Entries() {
		got := r.Header.Get(m.Key)
		if m.Key == "content-type" {
			got, _, _ = mime.ParseMediaType(got)
		}
		if got != m.Value.Text {
			t.Errorf("the header %s is %q, want %s", m.Key, got, m.Value)
		}
	}
	if want.Has("parts") {
		checkParts(t, r, want.Get("parts").Items)
		return
	}
	body, _ := io.ReadAll(r.Body)
	form, _ := url.ParseQuery(string(body))
	if want.Has("json") {
		testkit.SameJSON(t, body, want.Get("json").String())
	} else if want.Has("form") && !reflect.DeepEqual(form, values(want.Get("form"))) || !want.Has("form") && string(body) != want.Get("text").Str() {
		t.Errorf("got the body %q, want %s", body, want)
	}
}

func checkParts(t *testing.T, r *http.Request, wanted []*tree.Node) {
	reader, err := r.MultipartReader()
	for i := 0; err == nil; i++ {
		part, end := reader.NextPart()
		if end != nil || i == len(wanted) {
			if end == nil || i < len(wanted) {
				t.Errorf("the body does not have %d parts", len(wanted))
			}
			return
		}
		content, _ := io.ReadAll(part)
		got := map[string]string{"name": part.FormName(), "filename": part.FileName(), "type": part.Header.Get("Content-Type"), "text": string(content)}
		if slices.ContainsFunc(wanted[i].Members, func(m tree.Member) bool { return got[m.Key] != m.Value.Text }) {
			t.Errorf("got the part %q, want %s", got, wanted[i])
		}
	}
	t.Error(err)
}
