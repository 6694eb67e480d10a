// Package typecheck checks generated Go in memory, for tests and the corpus
// run. It is some ten times quicker than the compiler.
package typecheck

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/toolc/toolc/internal/runtime/version"
)

// Checker knows where the compiled runtime is. It is safe for concurrent use.
type Checker struct {
	exports map[string]string
}

// New compiles the packages that generated code imports. It must run inside toolc's module.
func New(ctx context.Context) (*Checker, error) {
	listed, err := exec.CommandContext(ctx, "go", "list", "-export", "-deps", "-f", "{{.ImportPath}}={{.Export}}", version.Module+"/bind", "embed").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	c := &Checker{exports: map[string]string{}}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), "=")
		c.exports[path] = file
	}
	return c, nil
}

// Check returns the first way in which the Go files among these are not gofmt-clean or do not type-check.
func (c *Checker) Check(files map[string][]byte) error {
	positions := token.NewFileSet()
	var parsed []*ast.File
	for name, source := range files {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
			return fmt.Errorf("%s is not as gofmt would write it", name)
		}
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		parsed = append(parsed, file)
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(c.exports[path]) })}
	_, err := config.Check("generated", positions, parsed, nil)
	return err
}
