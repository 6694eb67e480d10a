package compile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// curate is the third stage. It returns the selected operations that can be tools.
func (c *compiler) curate(s selection) []*candidate {
	// A mistake in the entry of a tool that is filtered out should show now, and not when the tool is let in.
	for _, o := range s.filteredOut {
		if o.changes != nil && c.complete(o) {
			c.applyChanges(o)
		}
	}
	var tools []*candidate
	for _, o := range s.kept {
		if c.complete(o) {
			c.applyChanges(o)
			tools = append(tools, o)
		}
	}
	return tools
}

// complete reads the rest of an operation, and reports whether it can be a tool.
func (c *compiler) complete(o *candidate) bool {
	if o.Complete == nil {
		return true
	}
	err := o.Complete()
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

// applyChanges applies the config's changes, if it has any, to a tool's arguments and answer.
func (c *compiler) applyChanges(o *candidate) {
	if o.changes == nil {
		return
	}
	u := &curator{
		tool:      o.model(),
		defs:      o.Catalog.Defs,
		key:       o.changes.Key.Text,
		faults:    &c.faults,
		arguments: schema.Properties(o.Input),
		hidden:    map[string]diag.Place{},
	}
	u.reword(o.changes.Arguments)
	u.allowSlashes(o.changes.AllowSlash)
	u.hide(o.changes.Hide)
	u.fix(o.changes.Fixed)
	u.bind(o.changes.Bound)
	u.rebuildInput()
	u.selectPaths(o.changes.Select)
}

// curator changes one tool.
type curator struct {
	tool *model.Tool
	defs *schema.Defs
	// key is what the config calls the tool.
	key    string
	faults *diag.List
	// arguments has the schema of each argument, hidden ones included.
	arguments schema.Index
	// hidden maps each argument that is taken from a model to the place in the config that does so.
	hidden map[string]diag.Place
	// supplied lists the hidden arguments that every call still sends: the fixed and the bound.
	supplied []string
}

func (u *curator) fail(at config.Word, format string, args ...any) {
	u.faults.Add(diag.Error, at.Place, format, args...)
}

// argument returns the schema of the named argument, or nil after reporting that there is none.
func (u *curator) argument(name config.Word) *tree.Node {
	s := u.arguments.Get(name.Text)
	if s == nil {
		known := u.tool.Input.Get("properties").Keys()
		u.fail(name, "%s has no argument %q; %s", u.key, name.Text, suggest.Hint(name.Text, known))
	}
	return s
}

// reword gives arguments new descriptions.
func (u *curator) reword(descriptions []config.Setting) {
	reworded := map[string]*tree.Node{}
	for _, description := range descriptions {
		if s := u.argument(description.Word); s.Is(tree.Object) {
			reworded[description.Text] = s.With("description", description.Value)
		}
	}
	if len(reworded) == 0 {
		return
	}
	replace := func(name string, s *tree.Node) *tree.Node { return cmp.Or(reworded[name], s) }
	properties := u.tool.Input.Get("properties").Map(replace)
	u.tool.Input = u.tool.Input.With("properties", properties)
	u.arguments = schema.IndexOf(properties)
}

func (u *curator) allowSlashes(names []config.Word) {
	params := u.tool.Plan().Params
	for _, name := range names {
		i := slices.IndexFunc(params, func(p model.Param) bool { return p.In == model.InPath && p.Arg == name.Text })
		if i < 0 {
			hint := suggest.Hint(name.Text, pathArguments(params))
			u.fail(name, "%s has no path parameter %q; %s", u.key, name.Text, hint)
			continue
		}
		u.tool.HTTP.Params[i].AllowSlash = true
	}
}

func pathArguments(params []model.Param) []string {
	var names []string
	for _, p := range params {
		if p.In == model.InPath {
			names = append(names, p.Arg)
		}
	}
	return names
}

// selectPaths narrows what a model is shown of the answer.
func (u *curator) selectPaths(paths []config.Word) {
	t := u.tool
	for _, path := range paths {
		if u.checkPath(path) {
			t.Select = append(t.Select, path.Text)
		}
	}
	if len(paths) > 0 {
		t.Returns = "The answer's " + strings.Join(t.Select, ", ") + "."
	}
}

// checkPath reports whether the answer can have a path, as far as its schema says what there is.
func (u *curator) checkPath(path config.Word) bool {
	if u.tool.Answer != model.AnswerJSON {
		u.fail(path, "%s does not answer with JSON, so there is nothing to select", u.key)
		return false
	}
	s := u.tool.Output
	for _, step := range schema.SelectSteps(path.Text) {
		s = u.defs.ThroughArrays(s)
		names, mayHaveOthers := u.members(s)
		if !mayHaveOthers && !slices.Contains(names, step) {
			u.fail(path, "the answer of %s has no %q in %q; %s", u.key, step, path.Text, suggest.Hint(step, names))
			return false
		}
		s = u.defs.Part(s, tree.Object, step)
	}
	return true
}

// members returns the properties that a schema lists, and whether a path may name one that it does not list.
func (u *curator) members(s *tree.Node) (names []string, mayHaveOthers bool) {
	isOpen := false
	for _, flat := range u.defs.Alternatives(s) {
		names = append(names, flat.Get("properties").Keys()...)
		isOpen = isOpen || schema.IsOpen(flat)
	}
	isContainer := u.defs.Types(s).Has(schema.Object | schema.Array)
	return names, isContainer && (isOpen || len(names) == 0)
}
