package cli_test

import (
	"maps"
	"os"
	"testing"
)

func TestWhatInitWrites(t *testing.T) {
	spec := specOfPaths("/a: {get: {}}")
	const withTool = "module example.com/a\n\ntool github.com/toolc/toolc/gen/toolc\n"
	for name, c := range map[string]struct {
		files      map[string]string
		source     string
		file, want string
	}{
		"a starter catalog":    {file: "tools.catalog.yaml", want: "name: greet"},
		"a file that is alone": {file: "generate.go", want: "//go:build generate\n\npackage main\n"},
		"a folder for the spec": {
			files:  map[string]string{"till.yaml": spec},
			source: "till.yaml",
			file:   "toolc.yaml",
			want:   "source: till.yaml\n    out: generated/till\n",
		},
		"a folder for a spec that is named after its format": {
			files:  map[string]string{"openapi.yaml": spec},
			source: "openapi.yaml",
			file:   "toolc.yaml",
			want:   "out: generated/api\n",
		},
		"a source that YAML would misread": {
			files:  map[string]string{"#1.yaml": spec},
			source: "#1.yaml",
			file:   "toolc.yaml",
			want:   `source: "#1.yaml"`,
		},
		"the folder's own package, beside its generate.go": {
			files: map[string]string{"generate.go": "package till\n", "go.mod": withTool},
			file:  "toolc_generate.go",
			want:  "package till\n\n//go:generate go tool toolc generate\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, c.files)
			stdout, _ := w.exits(0, "init "+c.source)
			w.contains(stdout, "wrote "+c.file)
			w.contains(w.read(c.file), c.want)
		})
	}
}

func TestAnInitThatFailsWritesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		files  map[string]string
		source string
		code   int
	}{
		"a config is here": {files: map[string]string{"toolc.yaml": "mine"}, code: 2},
		"a missing spec":   {source: "missing.yaml", code: 2},
		"standard input":   {source: "-", code: 2},
		"a bad spec":       {files: map[string]string{"bad.yaml": "{hello: world}"}, source: "bad.yaml", code: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, c.files)
			before := w.everything()
			w.exits(c.code, "init "+c.source)
			if after := w.everything(); !maps.Equal(before, after) {
				t.Errorf("got the files %v, want %v", after, before)
			}
		})
	}
}

func TestInitDoesNotWriteThroughALinkThatLeadsNowhere(t *testing.T) {
	w := newWorkspace(t, nil)
	if err := os.Symlink("elsewhere.yaml", "toolc.yaml"); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	_, stderr := w.exits(2, "init")
	w.contains(stderr, "toolc.yaml is already here")
}
