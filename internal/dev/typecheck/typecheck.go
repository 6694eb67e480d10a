// Package typecheck checks generated Go in memory, for tests and the corpus
// run. It is some ten times quicker than the compiler.
package typecheck

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/runtime/version"
)

// Checker knows where the compiled runtime is. It is safe for concurrent use.
type Checker struct {
	// exportFiles maps the path of each package to the file that the compiler wrote for it.
	exportFiles map[string]string
}

// New compiles the packages that generated code imports. It must run inside toolc's module.
func New(ctx context.Context) (*Checker, error) {
	args := []string{"list", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}", version.Module + "/bind", "embed"}
	listed, err := exec.CommandContext(ctx, "go", args...).Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	c := &Checker{exportFiles: map[string]string{}}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		c.exportFiles[path] = file
	}
	return c, nil
}

// Check returns the first way in which the Go files among these are not gofmt-clean or do not type-check.
func (c *Checker) Check(files map[string][]byte) error {
	positions := token.NewFileSet()
	var parsed []*ast.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		file, err := parseFormatted(positions, name, files[name])
		if err != nil {
			return err
		}
		parsed = append(parsed, file)
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", c.openExports)}
	_, err := config.Check("generated", positions, parsed, nil)
	return err
}

func parseFormatted(positions *token.FileSet, name string, source []byte) (*ast.File, error) {
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	formatted, err := format.Source(source)
	if err != nil || !bytes.Equal(formatted, source) {
		return nil, fmt.Errorf("%s is not as gofmt would write it", name)
	}
	return file, nil
}

func (c *Checker) openExports(path string) (io.ReadCloser, error) {
	file, known := c.exportFiles[path]
	if !known {
		return nil, errors.New("the runtime does not link this package")
	}
	return os.Open(file)
}
