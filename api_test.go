package toolc_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/runtime/version"
)

var update = flag.Bool("update", false, "rewrite api.txt")

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestRuntimeLinksNoGenerator(t *testing.T) {
	allowed := []string{version.Module, "github.com/santhosh-tekuri/jsonschema/", "github.com/dlclark/regexp2", "golang.org/x/text/", "golang.org/x/time/"}
	for _, path := range goList(t, "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".", "./bind", "./generated/...", "./fixtures", "./testbench", "./serve") {
		known := false
		for _, prefix := range allowed {
			known = known || strings.HasPrefix(path, prefix)
		}
		if !known {
			t.Errorf("the runtime links %s", path)
		}
	}
}

func TestModuleCanBeInstalledByVersion(t *testing.T) {
	if mod, err := os.ReadFile("go.mod"); err != nil || strings.Contains(string(mod), "replace") {
		t.Error("go.mod must have no replace line", err)
	}
}

func TestAPIListing(t *testing.T) {
	exports := map[string]string{}
	for _, line := range goList(t, "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}", ".", "./bind", "./fixtures", "./serve/...", "./testbench") {
		path, file, _ := strings.Cut(line, "=")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var listing strings.Builder
	for _, path := range []string{"", "/bind", "/fixtures", "/serve", "/serve/mcpserve", "/testbench"} {
		pkg, err := compiled.Import(version.Module + path)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&listing, "\n# %s\n", pkg.Path())
		for _, name := range pkg.Scope().Names() {
			listExported(&listing, pkg.Scope().Lookup(name))
		}
	}
	want := listing.String()[1:]
	if *update {
		if err := os.WriteFile("api.txt", []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile("api.txt"); err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Error("the exported API has changed; if that is meant, run make api. Nothing that was released may go.", err)
	}
}

func listExported(w io.Writer, object types.Object) {
	short := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return p.Name()
	}
	named, isType := object.(*types.TypeName)
	constant, isConstant := object.(*types.Const)
	switch {
	case !object.Exported():
	case isConstant:
		fmt.Fprintf(w, "const %s = %s\n", object.Name(), constant.Val())
	case !isType:
		fmt.Fprintln(w, types.ObjectString(object, short))
	default:
		fields, isStruct := named.Type().Underlying().(*types.Struct)
		if !isStruct {
			fmt.Fprintln(w, types.ObjectString(object, short))
		} else {
			fmt.Fprintf(w, "type %s struct\n", object.Name())
			for field := range fields.Fields() {
				if field.Exported() {
					fmt.Fprintf(w, "\t%s %s\n", field.Name(), types.TypeString(field.Type(), short))
				}
			}
		}
		for method := range named.Type().(*types.Named).Methods() {
			listExported(w, method)
		}
	}
}
