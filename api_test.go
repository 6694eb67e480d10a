package toolc_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/runtime/version"
)

var update = flag.Bool("update", false, "rewrite api.txt")

// publicPackages returns those whose exports a release keeps for good, by their path in the module.
func publicPackages(t *testing.T) []string {
	// The shop is only an example, and the templates are files for toolc's own use.
	unlisted := []string{"internal", "generated/shop", "templates"}
	var paths []string
	for _, path := range goList(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...") {
		if !isUnder(fromRoot(path), unlisted) {
			paths = append(paths, strings.TrimPrefix(path, version.Module))
		}
	}
	return paths
}

func TestAPIListing(t *testing.T) {
	listing := listAPI(t)
	if *update {
		if err := os.WriteFile("api.txt", []byte(listing), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(stored), "\r\n", "\n") != listing {
		t.Error("the exported API has changed; if that is meant, run make api. Nothing that was released may go.")
	}
}

func listAPI(t *testing.T) string {
	compiled := importCompiled(t)
	var sections []string
	for _, path := range publicPackages(t) {
		pkg, err := compiled.Import(version.Module + path)
		if err != nil {
			t.Fatal(err)
		}
		var section strings.Builder
		fmt.Fprintf(&section, "# %s\n", pkg.Path())
		for _, name := range pkg.Scope().Names() {
			listExported(&section, pkg.Scope().Lookup(name))
		}
		sections = append(sections, section.String())
	}
	return strings.Join(sections, "\n")
}

// importCompiled returns an importer that reads the compiler's own export data.
func importCompiled(t *testing.T) types.Importer {
	args := []string{"-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}"}
	for _, path := range publicPackages(t) {
		args = append(args, "."+path)
	}
	exportFiles := map[string]string{}
	for _, line := range goList(t, args...) {
		path, file, _ := strings.Cut(line, "=")
		exportFiles[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) }
	return importer.ForCompiler(token.NewFileSet(), "gc", open)
}

func listExported(w io.Writer, object types.Object) {
	if !object.Exported() {
		return
	}
	switch object := object.(type) {
	case *types.Const:
		fmt.Fprintf(w, "const %s = %s\n", object.Name(), object.Val())
	case *types.TypeName:
		listType(w, object)
	default:
		fmt.Fprintln(w, types.ObjectString(object, seenFrom(object)))
	}
}

// listType lists a type with its exported fields and methods.
func listType(w io.Writer, name *types.TypeName) {
	if structure, isStruct := name.Type().Underlying().(*types.Struct); isStruct {
		fmt.Fprintf(w, "type %s struct\n", name.Name())
		for field := range structure.Fields() {
			if field.Exported() {
				fmt.Fprintf(w, "\t%s %s\n", field.Name(), types.TypeString(field.Type(), seenFrom(name)))
			}
		}
	} else {
		fmt.Fprintln(w, types.ObjectString(name, seenFrom(name)))
	}
	for method := range name.Type().(*types.Named).Methods() {
		listExported(w, method)
	}
}

// seenFrom names other packages as the source of an object's own package does.
func seenFrom(object types.Object) types.Qualifier {
	return func(other *types.Package) string {
		if other == object.Pkg() {
			return ""
		}
		return other.Name()
	}
}
