package emit_test

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// frozen returns a catalog as it is when read back from its manifest.
func frozen(t *testing.T, c *emit.Catalog) *emit.Catalog {
	t.Helper()
	return testkit.Compiled(t, string(manifest.Encode(c.Model))).Bindings
}

// declarations returns the code without its comments, for which a manifest has less text than a source.
func declarations(t *testing.T, code *emit.Package) string {
	t.Helper()
	var out strings.Builder
	for _, name := range emit.FileNames() {
		if code.Files[name] == nil {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, code.Files[name], 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		if err := printer.Fprint(&out, token.NewFileSet(), file); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestAFrozenCatalogGivesTheGoAPIOfItsSource(t *testing.T) {
	sources, err := filepath.Glob("testdata/*/source.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(sources, "../../../specs/agent-tools.catalog.yaml") {
		t.Run(path, func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c := testkit.Compiled(t, string(text)).Bindings
			want := declarations(t, emitGo(t, c, nil))
			if got := declarations(t, emitGo(t, frozen(t, c), nil)); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestAFrozenCatalogKeepsTheNamesOfItsLock(t *testing.T) {
	definitions := "Cat: {allOf: [" + ref("Pet") + ", {properties: {lives: {}}}]}, " +
		"Pet: {properties: {size: {enum: [small]}}}"
	c := frozen(t, argument(t, ref("Cat"), definitions))
	tests := []struct {
		name   string
		locked map[string]string
		want   string
	}{
		{"no lock", nil, "type PetSize string"},
		{"named after the parent", map[string]string{"#Cat": "Cat", "#Pet/size": "PetSize"}, "type PetSize string"},
		{"named after the heir", map[string]string{"#Cat": "Cat", "#Cat/size": "CatSize"}, "type CatSize string"},
		{"not named yet", map[string]string{"#Cat": "Cat"}, "type PetSize string"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := source(emitChecked(t, c, test.locked)); !strings.Contains(got, test.want) {
				t.Errorf("want %q in %s", test.want, got)
			}
		})
	}
}
