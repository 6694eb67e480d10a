// Corpus generates every spec under some folders in memory, and reports how
// many convert, how many operations become tools, how many of their schemas
// compile, and how many packages type-check. Run it with "make corpus".
package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/dev/typecheck"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
)

// ratio counts how many of some things are right.
type ratio struct{ good, all int }

func (r *ratio) count(ok bool) {
	if r.all++; ok {
		r.good++
	}
}

func (r ratio) String() string {
	return fmt.Sprintf("%d of %d (%.3f%%)", r.good, r.all, 100*float64(r.good)/float64(max(1, r.all)))
}

type report struct {
	mu                                       sync.Mutex
	specs, operations, schemas, code, mocked ratio
	slowest                                  time.Duration
	slowestSpec                              string
}

// record counts one thing, and prints why if it failed.
func (r *report) record(into *ratio, subject string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if into.count(err == nil); err != nil {
		fmt.Printf("%s: %.400s\n", subject, diag.Printable(err.Error()))
	}
}

func main() {
	every := flag.Int("every", 1, "take every Nth spec")
	offset := flag.Int("offset", 0, "start from this spec")
	mocks := flag.Bool("mocks", false, "also check each mock answer against its response schema")
	flag.Parse()
	specs, err := find(flag.Args())
	var checker *typecheck.Checker
	if err == nil {
		checker, err = typecheck.New(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	r, queue := &report{}, make(chan string)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for spec := range queue {
				r.examine(spec, checker, *mocks)
			}
		})
	}
	for i := *offset; i < len(specs); i += *every {
		queue <- specs[i]
	}
	close(queue)
	workers.Wait()

	fmt.Printf("\nspecs converted:      %v\noperations as tools:  %v\nschemas that compile: %v\npackages type-check:  %v\n", r.specs, r.operations, r.schemas, r.code)
	if *mocks {
		fmt.Printf("mocks that fit:       %v\n", r.mocked)
	}
	fmt.Printf("slowest to generate:  %s, %.1f s\n", r.slowestSpec, r.slowest.Seconds())
	if r.specs.good < r.specs.all || r.schemas.good < r.schemas.all || r.code.good < r.code.all || r.operations.good*1000 < r.operations.all*999 {
		os.Exit(1)
	}
}

func find(roots []string) (specs []string, err error) {
	for i := 0; i < len(roots) && err == nil; i++ {
		err = filepath.WalkDir(roots[i], func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && slices.Contains([]string{".json", ".yaml"}, filepath.Ext(path)) && entry.Name()[0] != '_' {
				specs = append(specs, path)
			}
			return err
		})
	}
	return specs, err
}

func (r *report) examine(path string, checker *typecheck.Checker, mocks bool) {
	spec := &config.Catalog{Source: path, Name: "api", Package: "api", Exports: []string{output.FormatCatalog}}
	section, start := &lock.Section{}, time.Now()
	result, err := compile.Catalog(context.Background(), spec, section, compile.Env{Now: start})
	var directory *output.Directory
	if err == nil {
		directory, err = output.Build(result, spec, section)
	}
	if r.record(&r.specs, path, err); err != nil {
		return
	}
	r.mu.Lock()
	if took := time.Since(start); took > r.slowest {
		r.slowest, r.slowestSpec = took, path
	}
	r.mu.Unlock()
	for _, d := range result.Diagnostics.Of(diag.LeftOut) {
		r.record(&r.operations, "operation", d)
	}
	r.record(&r.code, path, checker.Check(directory.Files))

	// What is checked is what a program would load, not what is still in memory.
	catalog, err := manifest.Decode(directory.Files[manifest.FileName])
	if err != nil {
		r.record(&r.schemas, path, err)
		return
	}
	compiled := map[string]error{}
	for _, t := range catalog.Tools {
		r.record(&r.operations, path, nil)
		shown := t.InputSchema()
		text := shown.String()
		if _, seen := compiled[text]; !seen {
			_, compiled[text] = validate.CompileForeign(shown)
		}
		r.record(&r.schemas, path+" "+t.Name, compiled[text])
		if mocks && t.Output != nil {
			faults, err := validate.Once(catalog.Defs, t.Output, mock.Answer(t))
			if faults != nil {
				err = fmt.Errorf("the mock answer's %s %s", faults[0].Path, faults[0].Message)
			}
			r.record(&r.mocked, path+" "+t.Name, err)
		}
	}
}
