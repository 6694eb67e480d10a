package main

import (
	"context"
	"fmt"
	"time"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/output"
	"github.com/toolc/toolc/internal/dev/typecheck"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/mock"
)

// examiner puts specs through every check. It is safe for concurrent use.
type examiner struct {
	checker     *typecheck.Checker
	checksMocks bool
	report      *report
}

func (e examiner) examine(ctx context.Context, path string) {
	r := e.report
	start := time.Now()
	files, leftOut, err := generate(ctx, path)
	r.record(&r.specs, path, err)
	if err != nil {
		return
	}
	r.recordTime(path, time.Since(start))
	for _, operation := range leftOut {
		r.record(&r.operations, "operation", operation)
	}
	r.record(&r.packages, path, e.checker.Check(files))

	// What is checked is what a program would load, not what is still in memory.
	catalog, err := manifest.Decode(files[manifest.FileName])
	if err != nil {
		r.record(&r.schemas, path, err)
		return
	}
	outcomes := schemaOutcomes{}
	for _, t := range catalog.Tools {
		subject := path + " " + t.Name
		r.record(&r.operations, subject, nil)
		r.record(&r.schemas, subject, outcomes.compile(t))
		if plan := t.Paging(); plan != nil {
			r.recordPlan(plan)
		}
		if e.checksMocks && t.Output != nil {
			r.record(&r.mocks, subject, checkMock(t))
		}
	}
}

// generate returns the files of a spec's package, and the operations that did not become tools.
func generate(ctx context.Context, path string) (files map[string][]byte, leftOut diag.List, err error) {
	spec := &config.Catalog{Source: path, Name: "api", Package: "api", Exports: []string{output.FormatCatalog}}
	section := &lock.Section{}
	result, err := compile.Catalog(ctx, spec, section, compile.Env{Now: time.Now()})
	if err != nil {
		return nil, nil, err
	}
	directory, err := output.Build(result, spec, section)
	if err != nil {
		return nil, nil, err
	}
	return directory.Files, result.Diagnostics.Of(diag.LeftOut), nil
}

// schemaOutcomes holds the result of compiling each schema, by its text, since many tools of an API share one.
type schemaOutcomes map[string]error

func (s schemaOutcomes) compile(t *model.Tool) error {
	shown := t.InputSchema()
	text := shown.String()
	if _, seen := s[text]; !seen {
		_, s[text] = validate.CompileForeign(shown)
	}
	return s[text]
}

func checkMock(t *model.Tool) error {
	faults, err := validate.Once(t.Catalog.Defs, t.Output, mock.Answer(t))
	if faults != nil {
		return fmt.Errorf("the mock answer's %s %s", faults[0].Path, faults[0].Message)
	}
	return err
}
