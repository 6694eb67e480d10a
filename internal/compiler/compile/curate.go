package compile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/suggest"
)

// matchChanges ties each entry under tools to its operation, and applies what selection depends on.
func (c *compiler) matchChanges(all []*candidate) {
	for i := range c.spec.Tools {
		changes := &c.spec.Tools[i]
		key := changes.Key
		at := slices.IndexFunc(all, func(o *candidate) bool { return o.base == key.Text })
		if at < 0 {
			at = slices.IndexFunc(all, func(o *candidate) bool { return c.spec.Prefix+o.base == key.Text })
		}
		if at < 0 {
			names := make([]string, len(all))
			for i, o := range all {
				names[i] = o.base
			}
			c.faults.Add(diag.Error, key.Place, "there is no tool called %q; %s", key.Text, suggest.Hint(key.Text, names))
			continue
		}
		o := all[at]
		if o.changes != nil {
			c.faults.Add(diag.Error, key.Place, "%s is already changed at %s; join the two entries", o.base, o.changes.Key.Place)
		}
		o.changes, o.Title = changes, cmp.Or(changes.Title, o.Title)
		if changes.Description != "" {
			o.Description, o.Doc, o.Listing.Summary = changes.Description, changes.Description, ""
		}
		if changes.SideEffects != nil {
			o.SideEffects, o.Hints = *changes.SideEffects, model.Hints{OpenWorld: o.Hints.OpenWorld}
		}
	}
}

// curate applies the changes to a tool's arguments and answer.
func (c *compiler) curate(t *model.Tool, changes *config.Tool) {
	u := curator{tool: t, key: changes.Key.Text, faults: &c.faults, properties: t.Input.Get("properties"), hidden: map[string]diag.Place{}}
	for _, reworded := range changes.Arguments {
		if s := u.argument(reworded.Word); s.Is(tree.Object) {
			u.properties = u.properties.With(reworded.Text, s.With("description", reworded.Value))
		}
	}
	for _, name := range changes.AllowSlash {
		u.allowSlash(name)
	}
	for _, name := range changes.Hide {
		if u.hide(name) != nil && schema.Requires(t.Input, name.Text) {
			u.fail(name, "%s cannot do without %q; give it a value under fixed, or list it under bound", u.key, name.Text)
		}
	}
	for _, fixed := range changes.Fixed {
		u.fix(fixed)
	}
	bound := tree.NewObject()
	for _, name := range changes.Bound {
		bound.Add(name.Text, u.hide(name))
	}
	if len(bound.Members) > 0 {
		for _, earlier := range t.Bound.Get("properties").Entries() {
			bound.Add(earlier.Key, earlier.Value)
		}
		t.Bound = schema.OfType("object").Add("properties", bound)
	}
	u.rebuildInput()
	for _, path := range changes.Select {
		u.selectPath(path)
	}
}

type curator struct {
	tool       *model.Tool
	key        string
	faults     *diag.List
	properties *tree.Node
	hidden     map[string]diag.Place
}

func (u *curator) fail(at config.Word, format string, args ...any) {
	u.faults.Add(diag.Error, at.Place, format, args...)
}

// argument returns the schema of the named argument, or nil after reporting that there is none.
func (u *curator) argument(name config.Word) *tree.Node {
	s := u.properties.Get(name.Text)
	if s == nil {
		u.fail(name, "%s has no argument %q; %s", u.key, name.Text, suggest.Hint(name.Text, u.properties.Keys()))
	}
	return s
}

func (u *curator) hide(name config.Word) *tree.Node {
	if first, twice := u.hidden[name.Text]; twice {
		u.fail(name, "%q is already hidden, fixed or bound at %s; keep one of them", name.Text, first)
		return nil
	}
	u.hidden[name.Text] = name.Place
	input, defs := u.tool.Input, u.tool.Catalog.Defs
	if input.Has("anyOf", "oneOf", "allOf", "not", "if", "dependentSchemas") {
		u.fail(name, "the input of %s has a condition at its root, which hiding %q would break; change its schema instead", u.key, name.Text)
	}
	// A vendor's new parameter can push a property of the same name down into the body, and back into a model's reach.
	if body := cmp.Or(u.tool.HTTP, &model.HTTP{}).Body; body != nil && body.Arg != "" && body.Arg != name.Text &&
		slices.ContainsFunc(defs.Alternatives(input.At("properties", body.Arg)), func(flat *tree.Node) bool { return flat.At("properties", name.Text) != nil }) {
		u.fail(name, "%s also has %s.%s, which a model could still set; exclude the tool, or check that value in middleware", u.key, body.Arg, name.Text)
	}
	return u.argument(name)
}

func (u *curator) fix(fixed config.Setting) {
	s := u.hide(fixed.Word)
	if s == nil {
		return
	}
	faults, err := validate.Once(u.tool.Catalog.Defs, s, fixed.Value)
	if err != nil {
		faults = []validate.Fault{{Message: err.Error()}}
	}
	for _, fault := range faults {
		u.fail(fixed.Word, "the fixed value of %s%s %s", fixed.Text, fault.Path, fault.Message)
	}
	u.tool.Fixed = cmp.Or(u.tool.Fixed, tree.NewObject()).With(fixed.Text, fixed.Value)
}

func (u *curator) allowSlash(name config.Word) {
	var inPath []string
	for i, p := range cmp.Or(u.tool.HTTP, &model.HTTP{}).Params {
		if p.In == model.InPath && p.Arg == name.Text {
			u.tool.HTTP.Params[i].AllowSlash = true
			return
		} else if p.In == model.InPath {
			inPath = append(inPath, p.Arg)
		}
	}
	u.fail(name, "%s has no path parameter %q; %s", u.key, name.Text, suggest.Hint(name.Text, inPath))
}

// rebuildInput takes the hidden arguments out of the input schema and of the tool's examples.
func (u *curator) rebuildInput() {
	t := u.tool
	if u.properties == nil {
		return
	}
	hidden := slices.Sorted(maps.Keys(u.hidden))
	visible := func(names []string) *tree.Node {
		var kept []string
		for _, name := range names {
			if !slices.Contains(hidden, name) && !slices.Contains(kept, name) {
				kept = append(kept, name)
			}
		}
		if kept == nil {
			return nil
		}
		return tree.NewStrings(kept)
	}
	// What depends on an argument that is always sent is always required.
	required := t.Input.Get("required").Strings()
	for _, name := range slices.Concat(t.Fixed.Keys(), t.Bound.Get("properties").Keys()) {
		required = append(required, t.Input.At("dependentRequired", name).Strings()...)
	}
	input := t.Input.With("properties", u.properties.Without(hidden...)).Set("required", visible(required))
	for _, keyword := range []string{"minProperties", "maxProperties"} {
		if count, ok := input.Get(keyword).Int(); ok {
			input.Set(keyword, tree.NewInt(max(0, count-len(t.Fixed.Keys())-len(t.Bound.Get("properties").Keys()))))
		}
	}
	if dependent := input.Get("dependentRequired"); dependent != nil {
		input.Set("dependentRequired", dependent.Without(hidden...).Map(func(_ string, needs *tree.Node) *tree.Node { return visible(needs.Strings()) }))
	}
	if len(hidden) > 0 && !input.Get("additionalProperties").IsFalse() {
		input.Set("propertyNames", tree.NewObject().Add("not", tree.NewObject().Add("enum", tree.NewStrings(hidden))))
	}
	t.Input = input
	for i := range t.Examples {
		t.Examples[i].Input = t.Examples[i].Input.Without(hidden...)
	}
}

// selectPath checks a path against the answer's schema, as far as that says what there is.
func (u *curator) selectPath(path config.Word) {
	t, defs := u.tool, u.tool.Catalog.Defs
	if t.Answer != "" {
		u.fail(path, "%s does not answer with JSON, so there is nothing to select", u.key)
		return
	}
	s := t.Output
	for _, step := range schema.SelectSteps(path.Text) {
		s = defs.ThroughArrays(s)
		var names []string
		open := false
		for _, flat := range defs.Alternatives(s) {
			names, open = append(names, flat.Get("properties").Keys()...), open || schema.IsOpen(flat)
		}
		if !slices.Contains(names, step) && (names != nil && !open || !defs.Types(s).Has(schema.Object|schema.Array)) {
			u.fail(path, "the answer of %s has no %q in %q; %s", u.key, step, path.Text, suggest.Hint(step, names))
			return
		}
		s = defs.Part(s, tree.Object, step)
	}
	t.Select = append(t.Select, path.Text)
	t.Returns = "The answer's " + strings.Join(t.Select, ", ") + "."
}
