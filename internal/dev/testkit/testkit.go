// Package testkit has what the tests of several packages share.
package testkit

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/option"
)

// Compile compiles the text of a source, as a catalog called "test". section may be nil.
func Compile(source string, spec config.Catalog, section *lock.Section) (*compile.Result, error) {
	spec.Source, spec.Name = "-", "test"
	env := compile.Env{Stdin: strings.NewReader(source), Now: time.Unix(1, 0)}
	return compile.Catalog(context.Background(), &spec, section, env)
}

// Compiled is Compile for a source that must be good.
func Compiled(t testing.TB, source string) *compile.Result {
	t.Helper()
	result, err := Compile(source, config.Catalog{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Catalog returns the catalog of a source that must be good.
func Catalog(t testing.TB, source string) *model.Catalog {
	t.Helper()
	return Compiled(t, source).Catalog
}

// Set returns the tools of a source.
func Set(t testing.TB, source string, options ...toolc.Option) *toolc.Set {
	t.Helper()
	set, err := toolc.Load(manifest.Encode(Catalog(t, source)), options...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// Handle is the option that runs one tool of a catalog YAML with a function.
func Handle(name string, handler execute.Handler) toolc.Option {
	return option.Handlers(map[string]execute.Handler{name: handler})
}

// Spec returns an OpenAPI 3.1 spec with the given top-level YAML.
func Spec(rest string) string { return "openapi: 3.1.0\ninfo: {title: Test, version: '1'}\n" + rest }

// BodySpec returns a spec whose one tool, "send", posts a JSON body of this schema. schemas is its components.
func BodySpec(schema, schemas string) string {
	body := "{required: true, content: {application/json: {schema: " + schema + "}}}"
	paths := "paths: {/send: {post: {operationId: send, requestBody: " + body + "}}}\n"
	return Spec(paths + "components: {schemas: {" + schemas + "}}\n")
}

// Server serves on loopback until the test ends, and returns its URL.
func Server(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Failure returns the error of a call that must fail with the code.
func Failure(t testing.TB, err error, code string) toolc.Error {
	t.Helper()
	failure, ok := errors.AsType[*toolc.Error](err)
	if !ok || failure.Code != code {
		t.Fatalf("got the error %v, want %s", err, code)
	}
	return *failure
}

// SameJSON fails the test unless the two texts are equal as JSON.
func SameJSON[Text string | ~[]byte](t testing.TB, got Text, want string) {
	t.Helper()
	parsed, err := tree.Parse(string(got), tree.ParseOptions{})
	if err != nil || !tree.Equal(parsed, tree.MustParse(want)) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Allocated returns how many bytes the whole program allocates while work runs.
// A test that uses it must not run in parallel with others.
func Allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(min(after.TotalAlloc-before.TotalAlloc, math.MaxInt32))
}
