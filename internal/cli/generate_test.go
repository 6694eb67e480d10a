package cli_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/cli"
)

// workspace is a working directory of a test's own, with a home beside it.
type workspace struct {
	*testing.T
	// root holds both.
	root string
}

func newWorkspace(t *testing.T, files map[string]string) workspace {
	w := workspace{T: t, root: t.TempDir()}
	home := filepath.Join(w.root, "home")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
	t.Setenv("LocalAppData", filepath.Join(home, "cache"))
	for _, folder := range []string{home, filepath.Join(w.root, "work")} {
		if err := os.Mkdir(folder, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(w.root, "work"))
	for path, text := range files {
		w.write(path, text)
	}
	return w
}

func (w workspace) write(path, text string) {
	w.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
}

func (w workspace) read(path string) string {
	w.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		w.Fatal(err)
	}
	return string(data)
}

func (w workspace) remove(path string) {
	w.Helper()
	if err := os.RemoveAll(path); err != nil {
		w.Fatal(err)
	}
}

// everything maps each path under the root to the text of its file. A folder has none.
func (w workspace) everything() map[string]string {
	all := map[string]string{}
	err := filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		all[path] = ""
		if err == nil && !entry.IsDir() {
			all[path] = w.read(path)
		}
		return err
	})
	if err != nil {
		w.Fatal(err)
	}
	return all
}

// exits runs a command line, and wants this exit code.
func (w workspace) exits(want int, line string) (stdout, stderr string) {
	w.Helper()
	var out, errs strings.Builder
	if got := cli.Main(w.Context(), strings.Fields(line), strings.NewReader(""), &out, &errs); got != want {
		w.Errorf("toolc %s: got the exit code %d, want %d\n%s%s", line, got, want, &out, &errs)
	}
	return out.String(), errs.String()
}

func (w workspace) contains(text, want string) {
	w.Helper()
	if !strings.Contains(text, want) {
		w.Errorf("want %q in\n%s", want, text)
	}
}

func specOfPaths(paths string) string {
	return "{openapi: 3.1.0, info: {title: API}, paths: {" + paths + "}}"
}

func configOfCatalogs(catalogs string) string { return "{version: 1, catalogs: [" + catalogs + "]}" }

func TestRunsAtOnceKeepEveryCatalogInTheLock(t *testing.T) {
	const runs = 8
	w := newWorkspace(t, nil)
	for i := range runs {
		w.write(fmt.Sprint(i, ".json"), specOfPaths(fmt.Sprintf("/a: {get: {operationId: tool%d}}", i)))
		w.write(fmt.Sprint(i, ".yaml"), configOfCatalogs(fmt.Sprintf("{source: %d.json, out: gen%[1]d}", i)))
	}
	var running sync.WaitGroup
	for i := range runs {
		running.Go(func() { w.exits(0, fmt.Sprintf("generate -c %d.yaml", i)) })
	}
	running.Wait()
	for i := range runs {
		w.contains(w.read("toolc.lock"), fmt.Sprintf("\ntool tool%d ", i))
		w.exits(0, fmt.Sprintf("check -c %d.yaml", i))
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3*runs+1 {
		t.Errorf("want only the inputs, the outputs and the lock, got %v", entries)
	}
}

func TestRunsAtOnceLeaveASharedDirectoryWhole(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a.json":     specOfPaths("/a: {get: {}}"),
		"b.json":     specOfPaths("/b: {get: {}}"),
		"toolc.yaml": configOfCatalogs("{source: a.json, out: gen, exports: [mcp]}"),
	})
	// The two have different locks, so they share only the directory.
	for range 5 {
		var running sync.WaitGroup
		running.Go(func() { w.exits(0, "generate") })
		running.Go(func() { w.exits(0, "generate b.json --out gen") })
		running.Wait()

		last := "b.json --out gen"
		if strings.Contains(w.read("gen/manifest.json"), "mcp.json") {
			last = ""
		}
		w.exits(0, "check "+last)
	}
}

func TestGenerateGoesOnWhereNothingCanBeReserved(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.json": specOfPaths("/a: {get: {}}"), "file": ""})
	file, _ := filepath.Abs("file")
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "TMPDIR", "TMP"} {
		t.Setenv(variable, file)
	}
	stdout, stderr := w.exits(0, "generate a.json --out gen")
	w.contains(stdout, "gen: 1 tool, about ")
	w.contains(stderr, "warning: other runs of toolc generate cannot be kept out")
}

func TestCheckWritesNothing(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a.json": specOfPaths("/a: {get: {}}")})
	before := w.everything()
	stdout, _ := w.exits(1, "check a.json --out gen")
	w.contains(stdout, "missing: "+filepath.Join("gen", "toolc.lock")+"\n")
	if after := w.everything(); !maps.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
}

func TestOneBadCatalogStopsAllAndEveryFaultIsReported(t *testing.T) {
	w := newWorkspace(t, map[string]string{
		"a.json": specOfPaths("/a: {get: {}}"),
		"toolc.yaml": configOfCatalogs("{source: a.json, out: one, tools: {x: {}}}, {source: a.json, out: good}, " +
			"{source: a.json, out: two, tools: {y: {}}}"),
	})
	_, stderr := w.exits(1, "generate")
	w.contains(stderr, `there is no tool called "x"`)
	w.contains(stderr, `there is no tool called "y"`)
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("something was written: %v", entries)
	}
}

func TestWrongUsageOfGenerate(t *testing.T) {
	tests := []struct{ name, line, want string }{
		{"no config", "generate", "there is no toolc.yaml"},
		{"a source's flag without one", "generate --filter read-only", "--filter goes with a SOURCE"},
		{"no directory", "generate a.json", "a SOURCE needs --out DIR"},
		{"a source and a config", "generate a.json --out gen -c x.yaml", "and no --config"},
		{"a keyword for a package", "check a.json --out gen --package func", `try "funcapi"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w := newWorkspace(t, nil)
			_, stderr := w.exits(2, test.line)
			w.contains(stderr, test.want)
		})
	}
}
