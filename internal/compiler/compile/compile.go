// Package compile turns a source into a catalog: read, select, curate, name.
package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/draft"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/compiler/filter"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/text/phrase"
)

// Env is what a compilation needs from outside.
type Env struct {
	Stdin io.Reader
	// Builtin gives a fresh copy of the catalog inside the command.
	Builtin func() (*model.Catalog, error)
	// Now is the time that changes are stamped with. Pinned says that it was
	// given to us, as SOURCE_DATE_EPOCH, and is to be used exactly.
	Now    time.Time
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
	// Diagnostics holds the warnings, and the operations that were left out.
	Diagnostics diag.List
}

type compiler struct {
	spec *config.Catalog
	env  Env
	doc  *document.Document
	// namesAreOurs is set for OpenAPI, whose names toolc chooses. Other sources state theirs.
	namesAreOurs bool
	faults       diag.List
}

// candidate is an operation on its way to being a tool.
type candidate struct {
	*draft.Tool
	// base is its name before the config's changes, which is what the config calls it.
	base    string
	changes *config.Tool
	// locked holds the lock's entries for this operation.
	locked []*lock.Entry
	entry  *lock.Entry
}

func (o *candidate) model() *model.Tool { return o.Tool.Tool }

// Catalog compiles a source. If section is not nil, names are kept as it has
// them, and it is brought up to date.
func Catalog(ctx context.Context, spec *config.Catalog, section *lock.Section, env Env) (*Result, error) {
	c := &compiler{spec: spec, env: env}
	outlined, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	catalog, remembered := outlined.Model, cmp.Or(section, &lock.Section{})
	catalog.Name, catalog.PublicURL = cmp.Or(spec.Name, catalog.Name), cmp.Or(spec.PublicURL, catalog.PublicURL)
	catalog.MaxSchemaBytes = cmp.Or(spec.MaxSchemaBytes, catalog.MaxSchemaBytes)

	all := c.candidates(outlined.Tools, remembered)
	c.matchChanges(all)
	selected, basis, err := c.choose(all)
	if err != nil {
		return nil, err
	}
	result := &Result{Catalog: catalog, Excluded: len(all) - len(selected), Basis: basis}
	selected = slices.DeleteFunc(selected, func(o *candidate) bool { return !c.complete(o) })
	c.name(selected, remembered)
	used := map[string]bool{}
	for _, o := range selected {
		catalog.Tools, used[o.Family] = append(catalog.Tools, o.model()), true
	}
	maps.DeleteFunc(catalog.Families, func(id, _ string) bool { return !used[id] })
	if outlined.Finish != nil {
		outlined.Finish()
	}
	result.Bindings = &emit.Catalog{Model: catalog, DefNames: outlined.DefNames}
	for _, o := range selected {
		result.Bindings.Tools = append(result.Bindings.Tools, &emit.Tool{Tool: o.model(), GoName: o.entry.GoName, Doc: o.Doc})
	}
	c.checkBudget(catalog)
	c.warnOfCuts(catalog)
	if c.doc != nil {
		c.faults = append(c.faults, c.doc.Diagnostics...)
	}
	if err := c.faults.Err(); err != nil {
		return nil, err
	}
	if section != nil {
		c.stamp(catalog, selected, section)
	} else if catalog.UpdatedAt == "" {
		catalog.UpdatedAt = env.Now.UTC().Format(model.TimeLayout)
	}
	result.Diagnostics = c.faults
	return result, nil
}

func (c *compiler) choose(all []*candidate) (selected []*candidate, basis string, err error) {
	tools, byTool := make([]*model.Tool, len(all)), map[*model.Tool]*candidate{}
	for i, o := range all {
		tools[i], byTool[o.model()] = o.model(), o
	}
	names := func(t *model.Tool) []string { return c.aliases(byTool[t]) }
	configured := filter.FromConfig(c.spec.Include, c.spec.Exclude, tools, names, &c.faults)
	hinted, err := filter.FromHint(c.spec.Hint, tools)
	if err != nil {
		return nil, "", err
	}
	withheld := 0
	for _, o := range all {
		// Naming a tool outright overrules a spec that withholds it.
		named := slices.ContainsFunc(c.spec.Include.Names, func(w config.Word) bool { return slices.Contains(c.aliases(o), w.Text) })
		switch {
		case o.Withheld && !named:
			withheld++
		case configured.Keeps(o.model()) && hinted.Keeps(o.model()):
			selected = append(selected, o)
		case o.changes != nil:
			c.complete(o) // so that a mistake in its entry shows now, not when it is let in
		}
	}
	if basis = hinted.Basis; withheld > 0 {
		basis = strings.TrimSuffix(basis, ".") + fmt.Sprintf(", less %d withheld.", withheld)
	}
	return selected, basis, nil
}

// aliases returns what the config can call an operation.
func (c *compiler) aliases(o *candidate) []string {
	names := []string{o.base, c.spec.Prefix + o.base}
	if o.changes != nil && o.changes.Name.Text != "" {
		names = append(names, o.changes.Name.Text, c.spec.Prefix+o.changes.Name.Text)
	}
	return names
}

// complete reads the rest of an operation, and reports whether it can be a tool.
func (c *compiler) complete(o *candidate) bool {
	if o.Complete != nil {
		if err := o.Complete(); err != nil {
			d, ok := errors.AsType[diag.Diagnostic](err)
			if !ok {
				d = diag.Errorf(o.Place, "%v", err)
			}
			method, path := o.Route()
			c.faults.Add(diag.LeftOut, d.Place, "%s %s: %s", method, path, d.Message)
			return false
		}
	}
	if o.changes != nil {
		c.curate(o.model(), o.changes)
	}
	return true
}

func (c *compiler) checkBudget(catalog *model.Catalog) {
	if c.spec.MaxTokens == 0 {
		return
	}
	if total, heaviest := Weigh(catalog.Tools); total > c.spec.MaxTokens {
		c.faults.Add(diag.Error, c.spec.MaxTokensPlace, "%s is about %d tokens, over maxTokens (%d); the heaviest tools are %s; exclude tools, hide arguments or raise the budget",
			catalog.Name, total, c.spec.MaxTokens, heaviest)
	}
}

func (c *compiler) warnOfCuts(catalog *model.Catalog) {
	var cut []string
	for _, t := range catalog.Tools {
		if c.doc != nil && t.InputIsCut() {
			cut = append(cut, t.Name)
		}
	}
	if cut != nil {
		c.faults.Add(diag.Warning, c.doc.Place(nil), "the arguments of %s lead to too many definitions to show, so the furthest are shown by type alone; "+
			"calls are still validated in full; to show more, raise --max-schema-bytes (maxSchemaBytes in toolc.yaml)", phrase.List(cut, 5))
	}
}

// Weigh returns the estimated tokens of all the tools, and names the heaviest few.
func Weigh(tools []*model.Tool) (total int, heaviest string) {
	tokens := make(map[*model.Tool]int, len(tools))
	for _, t := range tools {
		tokens[t] = t.Tokens()
		total += tokens[t]
	}
	var names []string
	for _, t := range slices.SortedStableFunc(slices.Values(tools), func(a, b *model.Tool) int { return tokens[b] - tokens[a] })[:min(5, len(tools))] {
		names = append(names, fmt.Sprintf("%s (%d)", t.Name, tokens[t]))
	}
	return total, phrase.List(names, len(names))
}
