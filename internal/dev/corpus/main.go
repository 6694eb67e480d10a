// Corpus generates every spec under some folders in memory, and reports how
// many convert, how many operations become tools, how many of their schemas
// compile, and how many packages type-check. Run it with "make corpus".
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/dev/typecheck"
)

func main() {
	every := flag.Int("every", 1, "take every Nth spec")
	offset := flag.Int("offset", 0, "start from this spec")
	mocks := flag.Bool("mocks", false, "also check each mock answer against its response schema")
	flag.Parse()
	if *every < 1 || *offset < 0 {
		stop(errors.New("-every must be at least 1, and -offset at least 0"))
	}

	ctx := context.Background()
	specs, err := findSpecs(flag.Args())
	if err != nil {
		stop(err)
	}
	checker, err := typecheck.New(ctx)
	if err != nil {
		stop(err)
	}
	e := examiner{checker: checker, checksMocks: *mocks, report: &report{out: os.Stdout}}
	inParallel(sample(specs, *offset, *every), func(spec string) { e.examine(ctx, spec) })
	e.report.summarise()
	if !e.report.passes() {
		os.Exit(1)
	}
}

// stop ends a run that could not be made, with another exit code than that of one which found faults.
func stop(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(2)
}

func findSpecs(roots []string) ([]string, error) {
	var specs []string
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && isSpec(entry) {
				specs = append(specs, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// isSpec passes over files such as _index.json, in which a collection describes itself.
func isSpec(entry fs.DirEntry) bool {
	extension := filepath.Ext(entry.Name())
	isDocument := extension == ".json" || extension == ".yaml"
	return isDocument && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "_")
}

func sample(specs []string, offset, every int) []string {
	var taken []string
	for i := offset; i < len(specs); i += every {
		taken = append(taken, specs[i])
	}
	return taken
}

func inParallel(specs []string, examine func(spec string)) {
	queue := make(chan string)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for spec := range queue {
				examine(spec)
			}
		})
	}
	for _, spec := range specs {
		queue <- spec
	}
	close(queue)
	workers.Wait()
}
