package nested

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Route works out how the runtime gets supplied values to their places, and
// completes the steps of their records. It is called once, between the last
// change and [Input.Finish].
//
// A caller must not escape a value by leaving out the object that holds it, or
// by giving null there. So that object is always sent, unless it lies in an
// array or in only some branches of a union.
func (in *Input) Route(records []model.Nested) error {
	var supplied []model.Nested
	for _, record := range records {
		if record.Supplied != "" {
			supplied = append(supplied, record)
		}
	}
	for _, record := range supplied {
		if err := in.markAlwaysSent(record); err != nil {
			return err
		}
	}
	// The branches are only final now.
	for _, record := range supplied {
		for i, f := range in.forks(record.Names()) {
			record.Path[i].When = in.branchesOf(f)
		}
	}
	return nil
}

// fork is the objects at one step of a path, as far as the steps before it have kept to the way.
type fork struct {
	level
	// onward has those of them in which the rest of the path can be followed.
	onward level
}

func (f fork) hasDeadEnds() bool { return len(f.onward.objects) < len(f.objects) }

func (in *Input) forks(path []string) []fork {
	forks := make([]fork, len(path))
	schemas := []*tree.Node{in.Root}
	for i, name := range path {
		f := fork{level: in.levelOf(schemas...)}
		for _, flat := range f.objects {
			if member := memberOf(flat, name); member != nil && in.leads(member, path[i+1:]) {
				f.onward.objects = append(f.onward.objects, flat)
			}
		}
		forks[i] = f
		schemas = f.onward.members(name)
	}
	return forks
}

// leads reports whether a path can be followed in some value of a schema.
func (in *Input) leads(s *tree.Node, path []string) bool {
	schemas := []*tree.Node{s}
	for _, name := range path {
		schemas = in.levelOf(schemas...).members(name)
	}
	return len(schemas) > 0
}

// markAlwaysSent goes from the innermost object outwards, as far as each is sure to hold the next.
func (in *Input) markAlwaysSent(record model.Nested) error {
	path := record.Names()
	forks := in.forks(path)
	for i := len(path) - 1; i > 0; i-- {
		if forks[i].hasArrays || forks[i].hasDeadEnds() {
			break
		}
		record.Path[i-1].Always = true
		if err := in.alwaysSend(path, i-1); err != nil {
			return err
		}
	}
	return nil
}

// alwaysSend makes the value at one step of a path an object. The caller has to give it if an empty one would not do.
func (in *Input) alwaysSend(path []string, step int) error {
	name, rest := path[step], path[step+1:]
	mustBeGiven := slices.ContainsFunc(in.forks(path)[step].onward.members(name), in.demandsMembers)
	send := func(s *tree.Node) (*tree.Node, error) {
		member := ownMember(in.Defs.Flatten(s), name)
		if member == nil || !in.leads(member, rest) {
			return s, nil
		}
		if property := s.At("properties", name); property.Is(tree.Object) {
			s = withProperty(s, name, in.onlyObjects(property))
		}
		if mustBeGiven {
			return withRequired(s, name), nil
		}
		return asAlwaysSent(s, name), nil
	}
	return in.apply(&editor{path: path[:step+1], change: send, removes: true})
}

// demandsMembers reports whether the empty object fits no alternative of a schema.
func (in *Input) demandsMembers(s *tree.Node) bool {
	takesEmpty := func(flat *tree.Node) bool {
		fewest, _ := flat.Get("minProperties").Int()
		return fewest == 0 && len(flat.Get("required").List()) == 0
	}
	return !slices.ContainsFunc(in.levelOf(s).objects, takesEmpty)
}

// onlyObjects returns a schema without the null or the scalars that it allows besides objects.
func (in *Input) onlyObjects(s *tree.Node) *tree.Node {
	if in.Defs.Types(s) == schema.Object && in.Defs.Flatten(s).Has("type") {
		return s
	}
	narrowed := schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		isBranch := keyword == "anyOf" || keyword == "oneOf"
		types := in.Defs.Types(sub)
		switch {
		case isBranch && !types.Has(schema.Object):
			return nil
		case (isBranch || keyword == "allOf") && types != schema.Object && types != schema.AnyType:
			return in.onlyObjects(sub)
		}
		return sub
	})
	return narrowed.With("type", tree.NewString("object"))
}

// branchesOf returns the schema of the objects that lead onward, or nil if they all do.
func (in *Input) branchesOf(f fork) *tree.Node {
	if !f.hasDeadEnds() {
		return nil
	}
	if len(f.onward.objects) == 0 {
		return tree.NewBool(false)
	}
	branches := slices.Clone(f.onward.objects)
	// A caller must not escape the value with an object that is meant for such a branch, but has a fault
	// and so passes for another that allows any property.
	for _, name := range f.telltales() {
		branches = append(branches, tree.NewObject().Add("required", tree.NewStrings([]string{name})))
	}
	return schema.Rewrite(in.withoutTaken(schema.AnyOf(branches...)), withoutWords)
}

// telltales returns the properties that a caller may set, and that only the objects which lead onward list.
func (f fork) telltales() []string {
	leadsOnward := func(flat *tree.Node) bool { return slices.Contains(f.onward.objects, flat) }
	deadEnds := slices.DeleteFunc(slices.Clone(f.objects), leadsOnward)
	if !slices.ContainsFunc(deadEnds, lacksTag) {
		// An object with such a tag is plainly of that branch.
		return nil
	}
	var names []string
	for _, name := range f.onward.names() {
		hasName := func(flat *tree.Node) bool { return lists(flat, name) }
		isSettable := func(flat *tree.Node) bool { return hasName(flat) && flat.At("properties", name) != taken }
		isTelltale := slices.ContainsFunc(f.onward.objects, isSettable) && !slices.ContainsFunc(deadEnds, hasName)
		if isTelltale && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func lacksTag(flat *tree.Node) bool {
	isTag := func(name string) bool { return flat.At("properties", name).Has("const", "enum") }
	return !slices.ContainsFunc(flat.Get("required").Strings(), isTag)
}

// withoutWords keeps a copy of a schema small that only the runtime reads.
func withoutWords(s *tree.Node) *tree.Node { return s.Without("description", "title", "examples") }
