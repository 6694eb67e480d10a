package model

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// Nested is a place inside the arguments that a caller may not set, such as
// metadata.namespace. A tool's Input does not list it, but may be open there.
type Nested struct {
	// Path looks through arrays, so it can stand for many places in one call.
	Path []Step `json:"path"`
	// Supplied is the key of the tool's Fixed or Bound whose value goes there. It is empty if nothing does.
	Supplied string `json:"supplied,omitempty"`
	// ExactNames is set if the schema lists a name that only resembles one of
	// the path's, which shows that the API tells them apart.
	ExactNames bool `json:"exactNames,omitempty"`
}

// Step leads from an object to one of its members.
type Step struct {
	Name string `json:"name"`
	// Always makes the member an empty object if the caller gives none, so that the supplied value is still sent.
	Always bool `json:"always,omitempty"`
	// When is set where only some branches of a union have the rest of the
	// path. An object that does not fit this schema is of another, and gets no value.
	When *tree.Node `json:"when,omitempty"`
}

// Names returns the names of the path's steps.
func (n Nested) Names() []string {
	names := make([]string, len(n.Path))
	for i, step := range n.Path {
		names[i] = step.Name
	}
	return names
}

// HasBranches reports whether only some branches of a union get the supplied value.
func (n Nested) HasBranches() bool {
	return slices.ContainsFunc(n.Path, func(step Step) bool { return step.When != nil })
}

// Resembles reports whether an API may read a key as the name. Many ignore
// case, as encoding/json does, and a form's "owner[id]" is a part of "owner".
func Resembles(key, name string) bool {
	if strings.EqualFold(key, name) {
		return true
	}
	bracket := strings.IndexAny(key, "[]")
	return bracket > 0 && strings.EqualFold(key[:bracket], name)
}

// RemoveFrom returns the arguments without what they have at the path.
func (n Nested) RemoveFrom(args *tree.Node) *tree.Node { return without(args, n.Path) }

func without(value *tree.Node, path []Step) *tree.Node {
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		switch {
		case value.Is(tree.Array):
			return without(child, path)
		case key != path[0].Name:
			return child
		case len(path) > 1:
			return without(child, path[1:])
		}
		return nil
	})
}

// Refuses reports whether a path leads to, or into, one of the tool's nested places.
func (t *Tool) Refuses(path []string) bool {
	return slices.ContainsFunc(t.Nested, func(n Nested) bool {
		return len(n.Path) <= len(path) && slices.Equal(n.Names(), path[:len(n.Path)])
	})
}

// WithoutNested returns the arguments without any of the nested ones that a caller may not set.
func (t *Tool) WithoutNested(args *tree.Node) *tree.Node {
	for _, nested := range t.Nested {
		args = nested.RemoveFrom(args)
	}
	return args
}

// WithoutSupplied returns final arguments as the caller gave them, without the fixed and bound ones.
func (t *Tool) WithoutSupplied(args *tree.Node) *tree.Node {
	return t.WithoutNested(args).Without(t.SuppliedNames()...)
}
