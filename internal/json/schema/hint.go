package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// A schema from a vendor's spec has two readings. As it stands, it is the
// tidiest one: every union has its tag, and a value fits one branch. Go types,
// mocks and output schemas need that. But a server takes more, and arguments
// must not be refused for what is only our tidying.
//
// Hints are keywords of our own that hold the difference. [Relax] gives the
// reading for arguments, and [WithoutHints] the other. Manifests store hints,
// so their names must never change.
const (
	// OtherwiseHint stands beside a union. It is one more branch, for the values whose tag names none of the others.
	OtherwiseHint = "toolc:otherwise"
	// OptionalHint lists the names in the schema's own required that arguments may leave out, such as a tag.
	OptionalHint = "toolc:optional"
	// RestoredHint holds further properties: those that a base calls readOnly, but its heir requires.
	RestoredHint = "toolc:restored"
	// ToleratedHint lists the readOnly properties that were taken out of a
	// closed object. No model is shown them, but one that sends them is not refused.
	ToleratedHint = "toolc:tolerated"
)

// IsHint reports whether a keyword is one of the hints.
func IsHint(keyword string) bool {
	switch keyword {
	case OtherwiseHint, OptionalHint, RestoredHint, ToleratedHint:
		return true
	}
	return false
}

// WithoutHints returns a schema as it stands, in standard keywords only.
func WithoutHints(s *tree.Node) *tree.Node {
	return s.Map(func(keyword string, value *tree.Node) *tree.Node {
		if IsHint(keyword) {
			return nil
		}
		return mapKeyword(keyword, value, func(_ string, sub *tree.Node) *tree.Node { return WithoutHints(sub) })
	})
}

// Relax returns a vendor's schema as arguments are held to it. Each oneOf
// becomes an anyOf, because real specs tell branches apart by format or not at
// all, and the hints take effect. Only [ToleratedHint] remains, for the validator.
func Relax(s *tree.Node) *tree.Node {
	s = Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		// What is looser as a test can be stricter as a whole.
		if keyword == "not" || keyword == "if" {
			return WithoutHints(sub)
		}
		return Relax(sub)
	})
	s = withOtherwise(s)
	s = withAtLeastOne(s)
	s = withoutOptional(s)
	return WithProperties(s.Without(RestoredHint), s.Get(RestoredHint).Entries())
}

// withOtherwise makes a union's [OtherwiseHint] its last branch.
func withOtherwise(s *tree.Node) *tree.Node {
	otherwise := s.Get(OtherwiseHint)
	if otherwise == nil {
		return s
	}
	s = s.Without(OtherwiseHint)
	if !s.Has("oneOf", "anyOf") {
		return s
	}
	return withListed(s, unionKeyword(s), otherwise)
}

// withAtLeastOne makes a schema's own oneOf an anyOf.
func withAtLeastOne(s *tree.Node) *tree.Node {
	if !s.Has("oneOf") {
		return s
	}
	if second := s.Get("anyOf"); second != nil {
		parts := append(slices.Clip(s.Get("allOf").List()), AnyOf(second.Items...))
		s = s.Without("anyOf").Set("allOf", tree.NewArray(parts...))
	}
	s = s.Copy()
	i := slices.IndexFunc(s.Members, func(m tree.Member) bool { return m.Key == "oneOf" })
	s.Members[i].Key = "anyOf"
	return s
}

func withoutOptional(s *tree.Node) *tree.Node {
	optional := s.Get(OptionalHint)
	if optional == nil {
		return s
	}
	isOptional := func(name *tree.Node) bool { return tree.Contains(optional.Items, name) }
	required := slices.DeleteFunc(slices.Clone(s.Get("required").List()), isOptional)
	if len(required) == 0 {
		return s.Without(OptionalHint, "required")
	}
	return s.Without(OptionalHint).Set("required", tree.NewArray(required...))
}

// WithProperties returns a schema that also lists the properties which it does not list yet.
func WithProperties(s *tree.Node, further []tree.Member) *tree.Node {
	if len(further) == 0 {
		return s
	}
	listed := Properties(s)
	all := tree.NewObject()
	all.Members = slices.Clip(s.Get("properties").Entries())
	for _, m := range further {
		if !listed.Has(m.Key) {
			all.Add(m.Key, m.Value)
		}
	}
	return s.With("properties", all)
}
