package nested

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// taken stands for a property that has been taken away, until [Input.Finish].
// It is the schema false, and is known by its address. It is never changed.
var taken = tree.NewBool(false)

// Describe gives a listed property a new description.
func (in *Input) Describe(path []string, description *tree.Node) error {
	name := path[len(path)-1]
	describe := func(s *tree.Node) (*tree.Node, error) {
		property := s.At("properties", name)
		if !property.Is(tree.Object) {
			return s, nil
		}
		return withProperty(s, name, property.With("description", description)), nil
	}
	return in.apply(&editor{path: path, change: describe})
}

// Hide takes away a property that is then never sent. The branches of a union
// that require it go too, and dropped counts them.
func (in *Input) Hide(path []string) (dropped int, err error) {
	name := path[len(path)-1]
	hide := func(s *tree.Node) (*tree.Node, error) {
		if schema.Requires(s, name) {
			return nil, ErrRequired
		}
		return withoutProperty(s, name), nil
	}
	e := &editor{path: path, change: hide, removes: true}
	err = in.apply(e)
	return e.dropped, err
}

// Supply takes away a property whose value is added after validation. fits
// reports whether that value fits a schema. The branches of a union that it does not fit go too.
func (in *Input) Supply(path []string, fits func(s *tree.Node) bool) error {
	name := path[len(path)-1]
	supply := func(s *tree.Node) (*tree.Node, error) {
		if property := s.At("properties", name); property.Is(tree.Object) && !fits(property) {
			return nil, ErrMisfit
		}
		if memberOf(in.Defs.Flatten(s), name) != nil {
			s = withRoomForOne(s)
		}
		return withoutProperty(asAlwaysSent(s, name), name), nil
	}
	return in.apply(&editor{path: path, change: supply, removes: true, supplies: true})
}

func withoutProperty(s *tree.Node, name string) *tree.Node {
	if !lists(s, name) {
		return s
	}
	return withProperty(s, name, taken)
}

// withRoomForOne adjusts the limits on an object's size for a member that is added to it.
func withRoomForOne(s *tree.Node) *tree.Node {
	for _, keyword := range []string{"minProperties", "maxProperties"} {
		if count, ok := s.Get(keyword).Int(); ok {
			s = s.With(keyword, tree.NewInt(max(0, count-1)))
		}
	}
	return s
}

// asAlwaysSent returns an object's schema for a caller who need not give a member, since it is sent in any case.
func asAlwaysSent(s *tree.Node, name string) *tree.Node {
	s = withRequired(s, s.At("dependentRequired", name).Strings()...)
	return s.Map(func(keyword string, value *tree.Node) *tree.Node {
		switch keyword {
		case "required":
			return listWithout(value, name)
		case "dependentRequired":
			withoutName := func(_ string, needs *tree.Node) *tree.Node { return listWithout(needs, name) }
			return value.Without(name).Map(withoutName)
		}
		return value
	})
}

// listWithout returns a list of names less one, or nil if that was the last.
func listWithout(list *tree.Node, name string) *tree.Node {
	if !slices.Contains(list.Strings(), name) {
		return list
	}
	others := slices.DeleteFunc(list.Strings(), func(other string) bool { return other == name })
	if len(others) == 0 {
		return nil
	}
	return tree.NewStrings(others)
}

func withRequired(s *tree.Node, names ...string) *tree.Node {
	if len(names) == 0 {
		return s
	}
	all := slices.Concat(s.Get("required").List(), tree.NewStrings(names).Items)
	return s.With("required", tree.NewArray(schema.Distinct(all)...))
}

// Finish completes the input once every property has been taken.
func (in *Input) Finish() { in.Root = in.withoutTaken(in.Root) }

func (in *Input) withoutTaken(s *tree.Node) *tree.Node {
	return schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		if sub == taken {
			return nil
		}
		// An object that lists nothing would read as free-form. A part of an allOf cannot speak for the whole.
		if (keyword == "properties" || keyword == "items") && in.hasNothingLeft(sub) {
			sub = sub.With("additionalProperties", tree.NewBool(false))
		}
		return in.withoutTaken(sub)
	})
}

// hasNothingLeft reports whether all that an object is meant to hold has been taken.
func (in *Input) hasNothingLeft(s *tree.Node) bool {
	flat := in.Defs.Flatten(s)
	properties := flat.Get("properties").Entries()
	isLeft := func(m tree.Member) bool { return m.Value != taken }
	mayHaveOthers := schema.IsOpen(flat) || flat.Has("anyOf", "oneOf", "allOf", "if", "required", "minProperties")
	return len(properties) > 0 && !mayHaveOthers && !slices.ContainsFunc(properties, isLeft)
}
