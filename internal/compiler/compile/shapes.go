package compile

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// keepUsualShape takes away the other shapes of a body that a rule reaches
// into. A JSON Patch, for one, could set any property that the rule has taken.
func (u *curator) keepUsualShape() {
	body := u.tool.Plan().Body
	if body == nil || !body.Widened && body.WholeArg == "" {
		return
	}
	namesWhole := func(t *target) bool { return body.WholeArg != "" && t.path[0] == body.WholeArg }
	taking := slices.DeleteFunc(slices.Clone(u.targets), func(t *target) bool { return !t.action.takes() })
	if slices.ContainsFunc(taking, namesWhole) || !slices.ContainsFunc(taking, u.reachesIntoBody) {
		return
	}
	input := u.input.Root
	properties := input.Get("properties")
	if body.Widened {
		properties = properties.With(body.Arg, properties.At(body.Arg, "anyOf", "0"))
	} else {
		properties = properties.Without(body.WholeArg)
	}
	body.Widened = false
	body.WholeArg = ""
	if body.Always && body.Upload == nil && body.Needs != nil {
		required := slices.Concat(input.Get("required").Strings(), body.Needs)
		input = input.With("required", tree.NewStrings(required))
		body.Needs = nil
	}
	u.input.Root = input.With("properties", properties)
	u.arguments = schema.IndexOf(properties)
}

func (u *curator) reachesIntoBody(t *target) bool {
	plan := u.tool.Plan()
	argument := t.path[0]
	switch {
	case plan.Body.Arg != "":
		return t.isNested() && argument == plan.Body.Arg
	case plan.HasParam(argument):
		// What a glob pins must not be given in the body either.
		return t.isGlob() && t.action.supplies()
	}
	return argument != plan.Body.MediaArg
}
