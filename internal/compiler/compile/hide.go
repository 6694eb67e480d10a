package compile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// hide takes away optional arguments.
func (u *curator) hide(names []config.Word) {
	required := schema.Required(u.tool.Input)
	for _, name := range names {
		s := u.takeFromModel(name)
		if s != nil && required.Has(name.Text) {
			u.fail(name, "%s cannot do without %q; give it a value under fixed, or list it under bound",
				u.key, name.Text)
		}
	}
}

// fix takes away arguments that every call then sends with the config's values.
func (u *curator) fix(settings []config.Setting) {
	for _, fixed := range settings {
		s := u.takeFromModel(fixed.Word)
		if s == nil {
			continue
		}
		faults, err := validate.Once(u.defs, s, fixed.Value)
		if err != nil {
			faults = []validate.Fault{{Message: err.Error()}}
		}
		for _, fault := range faults {
			u.fail(fixed.Word, "the fixed value of %s%s %s", fixed.Text, fault.Path, fault.Message)
		}
		u.tool.Fixed = cmp.Or(u.tool.Fixed, tree.NewObject()).With(fixed.Text, fixed.Value)
		u.supplied = append(u.supplied, fixed.Text)
	}
}

// bind takes away arguments that the program then supplies.
func (u *curator) bind(names []config.Word) {
	bound := tree.NewObject()
	for _, name := range names {
		bound.Add(name.Text, u.takeFromModel(name))
	}
	if len(bound.Members) == 0 {
		return
	}
	u.supplied = append(u.supplied, bound.Keys()...)
	// A tool from a generated directory may have bound arguments already.
	bound.Members = append(bound.Members, u.tool.Bound.Get("properties").Entries()...)
	u.tool.Bound = schema.OfType("object").Add("properties", bound)
}

// takeFromModel marks an argument as hidden. It returns the argument's schema, or nil after reporting a fault.
func (u *curator) takeFromModel(name config.Word) *tree.Node {
	if first, twice := u.hidden[name.Text]; twice {
		u.fail(name, "%q is already hidden, fixed or bound at %s; keep one of them", name.Text, first)
		return nil
	}
	u.hidden[name.Text] = name.Place
	if u.tool.Input.Has("anyOf", "oneOf", "allOf", "not", "if", "dependentSchemas") {
		u.fail(name, "the input of %s has a condition at its root, which hiding %q would break; "+
			"change its schema instead", u.key, name.Text)
	}
	if u.isAlsoInBody(name.Text) {
		u.fail(name, "%s also has %s.%s, which a model could still set; "+
			"exclude the tool, or check that value in middleware", u.key, u.tool.Plan().Body.Arg, name.Text)
	}
	return u.argument(name)
}

// isAlsoInBody reports whether a body that is one argument has a property of
// this name. When a vendor adds a parameter "id", the body's "id" moves to
// "body.id", and hiding "id" would no longer keep it from a model.
func (u *curator) isAlsoInBody(name string) bool {
	body := u.tool.Plan().Body
	if body == nil || body.Arg == "" || body.Arg == name {
		return false
	}
	hasProperty := func(flat *tree.Node) bool { return flat.At("properties", name) != nil }
	return slices.ContainsFunc(u.defs.Alternatives(u.arguments.Get(body.Arg)), hasProperty)
}

// rebuildInput takes the hidden arguments out of the input schema and of the tool's examples.
func (u *curator) rebuildInput() {
	t := u.tool
	if !t.Input.Has("properties") {
		return
	}
	input := t.Input.Copy()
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

	t.Input = input
	for i := range t.Examples {
		t.Examples[i].Input = u.visibleMembers(t.Examples[i].Input)
	}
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

func (u *curator) isHidden(name string) bool {
	_, hidden := u.hidden[name]
	return hidden
}

// visibleMembers returns an object less the members that are named after hidden arguments.
func (u *curator) visibleMembers(object *tree.Node) *tree.Node {
	return object.Map(func(name string, value *tree.Node) *tree.Node {
		if u.isHidden(name) {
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
		if !u.isHidden(name) && !seen[name] {
			visible = append(visible, name)
		}
		seen[name] = true
	}
	if len(visible) == 0 {
		return nil
	}
	return tree.NewStrings(visible)
}
