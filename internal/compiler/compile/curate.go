package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/nested"
	"github.com/toolc/toolc/internal/compiler/pageplan"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// curate is the third stage. It returns the selected operations that can be tools.
func (c *compiler) curate(s selection) []*candidate {
	// A mistake in the entry of a tool that is filtered out should show now, and not when the tool is let in.
	for _, o := range s.filteredOut {
		if o.changes != nil && c.complete(o) {
			newCurator(o, &c.faults).run()
		}
	}
	var tools []*candidate
	for _, o := range s.kept {
		if c.complete(o) && c.applyChanges(o) {
			pageplan.Settle(o.model())
			tools = append(tools, o)
		}
	}
	c.checkGlobs()
	return tools
}

// complete reads the rest of an operation, and reports whether it can be a tool.
func (c *compiler) complete(o *candidate) bool {
	err := o.readRest()
	if err == nil {
		return true
	}
	fault, isPlaced := errors.AsType[diag.Diagnostic](err)
	if !isPlaced {
		fault = diag.Errorf(o.Place, "%v", err)
	}
	method, path := o.Route()
	c.faults.Add(diag.LeftOut, fault.Place, "%s %s: %s", method, path, fault.Message)
	return false
}

// readRest reads an operation's arguments and answer, unless that has been done.
func (o *candidate) readRest() error {
	if o.Complete != nil {
		o.unreadable = o.Complete()
		o.Complete = nil
	}
	return o.unreadable
}

// applyChanges applies the config's changes to a selected tool, and reports whether the tool is kept.
func (c *compiler) applyChanges(o *candidate) bool {
	if o.changes == nil && len(o.globs) == 0 {
		return true
	}
	u := newCurator(o, &c.faults)
	u.run()
	for _, t := range u.targets {
		t.tally.tried++
		if t.unfit != "" {
			t.tally.unfit++
			t.tally.firstUnfit = cmp.Or(t.tally.firstUnfit, t.unfit)
		}
	}
	if u.leftOut != nil {
		c.faults = append(c.faults, *u.leftOut)
		return false
	}
	for _, t := range u.targets {
		t.tally.applied++
	}
	for _, g := range o.globs {
		g.finished++
	}
	return true
}

// curator changes one tool.
type curator struct {
	tool *model.Tool
	// key is what messages call the tool.
	key string
	// rules lists those of the globs in the config's order, and then those of the tool's own entry.
	rules  []*rule
	faults *diag.List

	// input holds the tool's schema while it is changed.
	input *nested.Input
	// arguments has the schema of each top-level argument, hidden ones included.
	arguments schema.Index
	// targets lists the rules that apply to the tool, and bySubject finds them.
	targets   []*target
	bySubject map[subject]*target
	// hidden holds the top-level arguments that are taken from a model.
	hidden map[string]bool
	// supplied lists those of them that every call still sends: the fixed and the bound.
	supplied []string
	// leftOut is the first reason for which a glob's rule cannot hold for the tool, or nil.
	leftOut *diag.Diagnostic
}

func newCurator(o *candidate, faults *diag.List) *curator {
	defs, relaxed := o.Catalog.ForArguments(o.Input)
	u := &curator{
		tool:      o.model(),
		key:       o.base,
		faults:    faults,
		input:     &nested.Input{Defs: defs, Root: relaxed},
		arguments: schema.Properties(o.Input),
		bySubject: map[subject]*target{},
		hidden:    map[string]bool{},
	}
	for _, g := range o.globs {
		u.rules = append(u.rules, g.rules...)
	}
	if o.changes != nil {
		u.key = o.changes.Key.Text
		u.rules = append(u.rules, rulesOf(o.changes)...)
	}
	return u
}

func (u *curator) run() {
	u.findTargets()
	// A change inside an argument must reach every branch that a call can take, so it is made to
	// the schema as arguments are held to it. Any other tool keeps the one that its Go types follow.
	if !slices.ContainsFunc(u.targets, (*target).isInsideAnArgument) {
		u.input.Root = u.tool.Input
	}
	u.keepUsualShape()
	u.reword()
	u.restrict()
	u.shorten()
	u.allowSlashes()
	u.takeArguments()
	u.checkWaysRound()
	u.selectPaths()
	u.tool.Input = u.input.Root
	u.paginate()
}

// refuse reports that a rule cannot hold for the tool. That is a mistake in the
// tool's own entry. A glob was not written for this one tool, which is left out instead.
func (u *curator) refuse(r *rule, format string, args ...any) {
	switch {
	case !r.isGlob():
		u.faults.Add(diag.Error, r.Place, format, args...)
	case u.leftOut == nil:
		u.leftOut = &diag.Diagnostic{Place: r.Place, Severity: diag.LeftOut, Message: fmt.Sprintf(format, args...)}
	}
}

// reword gives arguments new descriptions.
func (u *curator) reword() {
	reworded := map[string]*tree.Node{}
	for _, t := range u.targetsOf(describe) {
		if t.isNested() {
			u.checkEdit(t, u.input.Describe(t.path, t.Value))
		} else {
			reworded[t.path[0]] = t.Value
		}
	}
	properties := u.input.Root.Get("properties").Map(func(name string, s *tree.Node) *tree.Node {
		if reworded[name] == nil || !s.Is(tree.Object) {
			return s
		}
		return s.With("description", reworded[name])
	})
	u.input.Root = u.input.Root.With("properties", properties)
	u.arguments = schema.IndexOf(properties)
}

// restrict sets the capability that a caller needs. An entry that names one only
// for the other kind of tool leaves an earlier entry's in force, and so never opens a tool.
func (u *curator) restrict() {
	listing := &u.tool.Listing
	for _, r := range u.rules {
		switch {
		case r.action != restrict:
		case u.tool.ReadOnly():
			listing.Scope = cmp.Or(r.entry.Capability.Reads, listing.Scope)
		default:
			listing.Scope = cmp.Or(r.entry.Capability.Writes, listing.Scope)
		}
	}
}

// shorten says whether a model is shown only the first sentence about each argument. The config's own words stay whole.
func (u *curator) shorten() {
	t := u.tool
	if switched := u.bySubject[subject{action: shorten}]; switched != nil {
		t.Brief.On = *switched.entry.ShortArguments
	}
	if !t.Brief.On {
		t.Brief = model.Brief{}
		return
	}
	for _, description := range u.targetsOf(describe) {
		t.Brief.Except = append(t.Brief.Except, description.Value.Text)
	}
}

func (u *curator) allowSlashes() {
	for _, t := range u.targetsOf(allowSlash) {
		u.tool.HTTP.Params[u.pathParameter(t.Text)].AllowSlash = true
	}
}

// selectPaths narrows what a model is shown of the answer.
func (u *curator) selectPaths() {
	paths := u.targetsOf(selectPath)
	for _, path := range paths {
		u.tool.Select = append(u.tool.Select, path.Text)
	}
	if len(paths) > 0 {
		u.tool.Returns = "The answer's " + strings.Join(u.tool.Select, ", ") + "."
	}
}
