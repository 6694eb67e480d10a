// Package emit writes a catalog's typed Go bindings. They are declarations and
// one-line methods; all behaviour stays in the runtime.
//
// It works in three steps. A typer decides the Go type of each schema, a namer
// gives out the identifiers, and only then is any code written.
package emit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
)

// The files of the bindings.
const (
	clientFile  = "client.gen.go"
	toolsFile   = "tools.gen.go"
	typesFile   = "types.gen.go"
	pagesFile   = "pages.gen.go"
	streamsFile = "streams.gen.go"
	gettersFile = "getters.gen.go"
	jobsFile    = "jobs.gen.go"
)

// FileNames lists every file that the bindings of a catalog can have.
func FileNames() []string {
	return []string{clientFile, toolsFile, typesFile, pagesFile, streamsFile, gettersFile, jobsFile}
}

// Catalog is a catalog with what its Go code needs besides.
type Catalog struct {
	Model *model.Catalog
	Tools []*Tool
	// DefNames lists every definition of the source, since a type that several
	// of them inherit is named after the one that declares it.
	DefNames []string
	// Frozen is set for a catalog that was read from a manifest.
	Frozen bool
	// HeldMethods lists the Go names that the lock keeps for tools, also for those that are gone.
	HeldMethods []string
	// Style is the config's go block.
	Style config.Go
}

// Tool is a tool with the name and the comment of its method.
type Tool struct {
	*model.Tool
	GoName string
	Doc    string
	// Locked is set if the last run generated the method, so that programs may call it.
	Locked bool
}

// Options says what to emit besides the catalog.
type Options struct {
	Package string
	// Header is the line that marks a file as generated.
	Header string
	// GoNames is what the lock has from the last run.
	GoNames map[string]string
}

// Package is the Go source of a catalog.
type Package struct {
	// Files holds the source by file name. A file that would be empty is left out.
	Files map[string][]byte
	// GoNames is what the lock should keep for the next run.
	GoNames map[string]string
	// Diagnostics says where the go block does not fit the catalog. Such a rule is not applied.
	Diagnostics diag.List
}

// Go returns the bindings of a catalog whose tools have their Go names.
func Go(c *Catalog, options Options) (*Package, error) {
	d := chooseDesign(c, options.GoNames)
	var faults diag.List
	goNames := assignNames(d, options.GoNames, &faults)
	d.warnOfIdleFormats(&faults)

	files := []*file{
		d.clientFile(c.Model, options),
		d.toolsFile(options),
		d.typesFile(options),
		d.pagesFile(options),
		d.streamsFile(options),
		d.gettersFile(options),
		d.jobsFile(options),
	}
	sources := map[string][]byte{}
	for _, f := range files {
		source, err := f.source()
		if err != nil {
			// The error quotes the whole declaration, which can be very long.
			return nil, fmt.Errorf("%s is not valid Go, which is a fault in toolc: %.300s", f.name, err.Error())
		}
		if source != nil {
			sources[f.name] = source
		}
	}
	return &Package{Files: sources, GoNames: goNames, Diagnostics: faults}, nil
}

// design is all that the bindings declare.
type design struct {
	// methods are in the order of the catalog.
	methods []*method
	// decls are in the order of their keys.
	decls []*decl
	// heldMethods lists names that no companion may have.
	heldMethods []string
	style       config.Go
	// formatsMet lists the formats that some scalar has.
	formatsMet []string
	// labels holds what the lock is to keep of the variants' labels.
	labels map[string]string
	jobs   jobDesign
}

// method is a tool as Go sees it.
type method struct {
	tool *Tool
	// constant is the identifier of the constant that holds the tool's name.
	constant string
	in, out  *goType
	// wrapped is the struct around out that has a field for each answer, or nil.
	wrapped *goType
	// failures lists the bodies of errors, and unheld those of successes that the Output has no place for.
	failures, unheld []otherBody
	// companions lists its further methods. all is the one that reads every page, or nil.
	companions []*companion
	all        *companion
	// stream is the one that reads the events, which have the type event, or nil.
	stream *companion
	event  *goType
}

// chooseDesign returns the design that keeps the names in the lock.
//
// The first release named a frozen catalog's inherited types after whichever
// heir it met first: CatSize, where the source gives PetSize. A lock that holds
// such names goes on being served that way.
func chooseDesign(c *Catalog, locked map[string]string) *design {
	d := newDesign(c, c.DefNames, locked)
	if !c.Frozen || len(locked) == 0 {
		return d
	}
	if byHeirs := newDesign(c, nil, locked); byHeirs.lockedTypes(locked) > d.lockedTypes(locked) {
		return byHeirs
	}
	return d
}

// lockedTypes counts the types that the lock has a name for.
func (d *design) lockedTypes(locked map[string]string) int {
	count := 0
	for _, declared := range d.decls {
		if locked[declared.key] != "" {
			count++
		}
	}
	return count
}

// newDesign decides every type. The properties of the definitions in defNames
// get types that are named after those definitions.
func newDesign(c *Catalog, defNames []string, locked map[string]string) *design {
	d := &design{heldMethods: c.HeldMethods, style: c.Style}
	for _, tool := range c.Tools {
		if tool.Runnable() {
			d.methods = append(d.methods, &method{tool: tool})
		}
	}
	t := newTyper(c, defNames, locked)
	for _, m := range d.methodsByName() {
		m.in = t.inputType(m.tool)
		m.out = t.outputType(m.tool)
		if m.tool.Paging() != nil {
			m.all = m.addCompanion("All")
		}
	}
	d.jobs = t.typeJobs(c.Tools)
	t.addStreams(d.methodsByName())
	t.addRestoredFields()
	for _, m := range d.methodsByName() {
		t.addOtherBodies(m)
	}
	d.formatsMet = slices.Sorted(maps.Keys(t.formatsMet))
	d.labels = t.labels
	d.decls = slices.SortedFunc(maps.Values(t.decls), func(a, b *decl) int { return cmp.Compare(a.key, b.key) })
	breakCycles(d.decls)
	markHoldersOfAny(d.decls)
	return d
}

// methodsByName gives the order for whatever goes to the first comer, so that a vendor's reordering changes nothing.
func (d *design) methodsByName() []*method {
	byName := func(a, b *method) int { return cmp.Compare(a.tool.GoName, b.tool.GoName) }
	return slices.SortedFunc(slices.Values(d.methods), byName)
}
