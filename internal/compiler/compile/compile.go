// Package compile turns a source into a catalog, in five stages:
//
//	read     outline the source's operations, and match them with the lock and the config
//	select   keep those that the filters let through
//	curate   read the rest of each, and change its arguments and answer as the config asks
//	name     give each its name, its id and its Go name
//	stamp    record in the lock what has changed, and when
//
// A fault in the config does not stop the stages before stamp, so that one run reports every fault.
package compile

import (
	"context"
	"io"
	"maps"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/overlay"
	"github.com/toolc/toolc/internal/text/words"
)

// Env is what a compilation needs from outside.
type Env struct {
	Stdin io.Reader
	// Builtin gives a fresh copy of the catalog inside the command.
	Builtin func() (*model.Catalog, error)
	// Now is the time that changes are stamped with.
	Now time.Time
	// Pinned says that Now was given, as SOURCE_DATE_EPOCH, and is to be used exactly.
	Pinned bool
}

// Result is a catalog and what was learnt in making it.
type Result struct {
	Catalog *model.Catalog
	// Bindings is the same catalog with what its Go code needs besides.
	Bindings *emit.Catalog
	// Excluded counts the operations that a filter or the spec itself took away.
	Excluded int
	// Basis says in one sentence how the tools were chosen.
	Basis string
	// Reach has a line for each rule under a glob, which says how many tools it applies to.
	Reach []string
	// Diagnostics holds the warnings, and the operations that were left out.
	Diagnostics diag.List
}

// Catalog compiles a source. If section is not nil, names are kept as it has
// them, and it is brought up to date.
func Catalog(ctx context.Context, spec *config.Catalog, section *lock.Section, env Env) (*Result, error) {
	c := &compiler{spec: spec, env: env, section: section}
	all, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	selection, err := c.selectFrom(all)
	if err != nil {
		return nil, err
	}
	tools := c.curate(selection)
	c.name(tools)
	catalog := c.assemble(tools)
	if err := c.check(catalog); err != nil {
		return nil, err
	}
	c.stamp(catalog, tools)

	return &Result{
		Catalog:     catalog,
		Bindings:    c.bindings(tools),
		Excluded:    len(all) - len(selection.kept),
		Basis:       selection.basis,
		Reach:       c.reach(),
		Diagnostics: c.faults,
	}, nil
}

// compiler holds what the stages of one compilation share.
type compiler struct {
	spec *config.Catalog
	env  Env
	// section is nil if there is no lock.
	section *lock.Section
	faults  diag.List

	// The read stage sets the rest.
	draft *draft.Catalog
	// doc is nil for a generated directory and for the built-in catalog.
	doc *document.Document
	// overlaid is set if doc is.
	overlaid *overlay.Result
	// namesAreOurs is set for OpenAPI, whose names toolc chooses. Other sources state theirs.
	namesAreOurs bool
	// frozen is set for a source that was compiled before.
	frozen bool
	// globs lists the entries under tools whose keys are patterns.
	globs []*glob
}

// candidate is an operation on its way to being a tool.
type candidate struct {
	*draft.Tool
	// base is its name before the config's changes, which is what the config calls it.
	base string
	// changes is its own entry under tools in the config, or nil, and globs are the others that match it.
	changes *config.Tool
	globs   []*glob
	// unreadable is why the rest of it could not be read, once that has been tried.
	unreadable error
	// locked holds the lock's entries for this operation: one for each name that it has had.
	locked []*lock.Entry
	// entry holds the names that the name stage gives it.
	entry *lock.Entry
	// hadMethod is set if the last run generated a method of its Go name.
	hadMethod bool
}

func (o *candidate) model() *model.Tool { return o.Tool.Tool }

// newName returns the name that the config gives the tool. Its text is empty if the config gives none.
func (o *candidate) newName() config.Word {
	if o.changes == nil {
		return config.Word{}
	}
	return o.changes.Name
}

func (c *compiler) fail(at diag.Place, format string, args ...any) {
	c.faults.Add(diag.Error, at, format, args...)
}

// assemble puts the finished tools in their catalog, and drops the families that none of them is in.
func (c *compiler) assemble(tools []*candidate) *model.Catalog {
	catalog := c.draft.Model
	usedFamilies := map[string]bool{}
	for _, o := range tools {
		if c.namesAreOurs && words.Key(o.Key) != words.Key(o.Name) {
			o.OperationID = o.Key
		}
		catalog.Tools = append(catalog.Tools, o.model())
		usedFamilies[o.Family] = true
	}
	maps.DeleteFunc(catalog.Families, func(id, _ string) bool { return !usedFamilies[id] })
	if c.draft.Finish != nil {
		c.draft.Finish()
	}
	return catalog
}

func (c *compiler) bindings(tools []*candidate) *emit.Catalog {
	bindings := &emit.Catalog{Model: c.draft.Model, DefNames: c.draft.DefNames, Frozen: c.frozen, Style: c.spec.Go}
	for _, o := range tools {
		tool := &emit.Tool{Tool: o.model(), GoName: o.entry.GoName, Doc: o.Doc, Locked: o.hadMethod}
		bindings.Tools = append(bindings.Tools, tool)
	}
	for _, e := range c.heldEntries() {
		bindings.HeldMethods = append(bindings.HeldMethods, e.GoName)
	}
	return bindings
}
