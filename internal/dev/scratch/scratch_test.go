package scratch_test

import (
	"testing"

	"github.com/toolc/toolc/internal/dev/scratch"
)

func TestAModuleDependsOnThisCheckout(t *testing.T) {
	module, err := scratch.New(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := module.Write("a/b/b.go", "package b\n\nimport _ \"github.com/toolc/toolc\"\n"); err != nil {
		t.Fatal(err)
	}
	// Listing a package fails unless everything that it imports can be found.
	list := module.Go(t.Context(), "list", "-deps", "-f", "{{if .Match}}{{.ImportPath}}{{end}}", "./...")
	output, err := list.Output()
	if want := scratch.Path + "/a/b\n"; err != nil || string(output) != want {
		t.Errorf("got %q, %v; want %q", output, err, want)
	}
}
