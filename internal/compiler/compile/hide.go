package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// takeArguments applies the rules that hide, fix and bind.
func (u *curator) takeArguments() {
	t := u.tool
	// A tool from a generated directory may have nested, fixed and bound arguments already.
	earlier := len(t.Nested)
	bound := tree.NewObject()
	required := schema.Required(u.input.Root)
	taking := slices.DeleteFunc(slices.Clone(u.targets), u.takesNothing)
	for _, target := range taking {
		s := u.schemaAt(target.path)
		switch {
		case target.action == fix:
			u.fix(target, s)
		case target.action == bind:
			bound.Add(target.suppliedAs(), s)
		case !target.isNested() && required.Has(target.path[0]):
			u.refuseAsRequired(target)
		}
	}
	if len(bound.Members) > 0 {
		bound.Members = append(bound.Members, t.Bound.Get("properties").Entries()...)
		t.Bound = schema.OfType("object").Add("properties", bound)
	}

	var lastNested *target
	for _, target := range taking {
		if target.isNested() {
			u.takeNested(target)
			lastNested = target
		} else {
			u.takeTopLevel(target)
		}
	}
	if lastNested != nil {
		u.checkEdit(lastNested, u.input.Route(t.Nested[earlier:]))
		u.input.Finish()
	}
	u.rebuildInput()
	for i, example := range t.Examples {
		t.Examples[i].Input = t.WithoutNested(u.visibleMembers(example.Input))
	}
}

func (u *curator) schemaAt(path []string) *tree.Node {
	if len(path) == 1 {
		return u.arguments.Get(path[0])
	}
	return u.input.Find(path).Schema
}

// suppliedAs returns the key of a fixed or bound value. A program binds a nested one by the name that the config uses.
func (t *target) suppliedAs() string {
	if t.isNested() {
		return t.Text
	}
	return t.path[0]
}

func (u *curator) fix(t *target, s *tree.Node) {
	for _, fault := range u.faultsOf(t.Value, s) {
		where := ""
		if t.isGlob() {
			where = "in " + u.key + ", "
		}
		u.refuseAsUnfit(t, "%sthe fixed value of %s%s %s", where, t.Text, fault.Path, fault.Message)
	}
	u.tool.Fixed = cmp.Or(u.tool.Fixed, tree.NewObject()).With(t.suppliedAs(), t.Value)
}

func (u *curator) faultsOf(value, s *tree.Node) []validate.Fault {
	defs, s := u.tool.Catalog.ForArguments(s)
	faults, err := validate.Once(defs, s, value)
	if err != nil {
		return []validate.Fault{{Message: err.Error()}}
	}
	return faults
}

// refuseAsUnfit is refuse for a change that the tool's schema rules out. A glob that meets only such tools is mistaken.
func (u *curator) refuseAsUnfit(t *target, format string, args ...any) {
	t.unfit = cmp.Or(t.unfit, fmt.Sprintf(format, args...))
	u.refuse(t.rule, format, args...)
}

func (u *curator) refuseAsRequired(t *target) {
	u.refuseAsUnfit(t, "%s cannot do without %q; give it a value under fixed, or list it under bound", u.key, t.Text)
}

func (u *curator) takeTopLevel(t *target) {
	if u.input.Root.Has("anyOf", "oneOf", "allOf", "not", "if", "dependentSchemas") {
		u.refuse(t.rule, "the input of %s has a condition at its root, which hiding %q would break; "+
			"change its schema instead", u.key, t.Text)
	}
	u.hidden[t.path[0]] = true
	if t.action.supplies() {
		u.supplied = append(u.supplied, t.path[0])
	}
}

// rebuildInput takes the hidden top-level arguments out of the input schema.
func (u *curator) rebuildInput() {
	if !u.input.Root.Has("properties") {
		return
	}
	input := u.input.Root.Copy()
	input.Set("properties", u.visibleMembers(input.Get("properties")))

	// What depends on an argument that is always sent is always required.
	required := input.Get("required").Strings()
	dependencies := input.Get("dependentRequired")
	for _, name := range u.supplied {
		required = append(required, dependencies.Get(name).Strings()...)
	}
	input.Set("required", u.visibleNames(required))
	visibleNeeds := func(_ string, needs *tree.Node) *tree.Node { return u.visibleNames(needs.Strings()) }
	input.Set("dependentRequired", u.visibleMembers(dependencies).Map(visibleNeeds))

	for _, keyword := range []string{"minProperties", "maxProperties"} {
		if count, ok := input.Get(keyword).Int(); ok {
			input.Set(keyword, tree.NewInt(max(0, count-len(u.supplied))))
		}
	}
	u.forbidHiddenNames(input)
	u.input.Root = input
}

// forbidHiddenNames keeps an input that takes any further property from taking a hidden argument as one.
func (u *curator) forbidHiddenNames(input *tree.Node) {
	if len(u.hidden) == 0 || input.Get("additionalProperties").IsFalse() {
		return
	}
	names := tree.NewStrings(slices.Sorted(maps.Keys(u.hidden)))
	notHidden := tree.NewObject().Add("not", tree.NewObject().Add("enum", names))
	input.Set("propertyNames", schema.Both(input.Get("propertyNames"), notHidden))
}

// visibleMembers returns an object less the members that are named after hidden arguments.
func (u *curator) visibleMembers(object *tree.Node) *tree.Node {
	return object.Map(func(name string, value *tree.Node) *tree.Node {
		if u.hidden[name] {
			return nil
		}
		return value
	})
}

// visibleNames returns an array of the names that are not hidden, each once, or nil if there are none.
func (u *curator) visibleNames(names []string) *tree.Node {
	var visible []string
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if !u.hidden[name] && !seen[name] {
			visible = append(visible, name)
		}
		seen[name] = true
	}
	if len(visible) == 0 {
		return nil
	}
	return tree.NewStrings(visible)
}
