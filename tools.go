// Package toolc is the runtime behind the tools that the toolc command generates.
//
// A [Set] holds tools. [Set.Call] takes a model's raw arguments, validates them
// against the tool's schema, runs the tool and gives a [Result], or an [*Error]
// that the model can act on. Typed bindings, REST and MCP all go through it.
//
// Get a Set from the Tools method of a generated client, or from [Load].
package toolc

//go:generate go run -tags bootstrap ./gen/toolc generate

import (
	"fmt"
	"slices"
	"sync"

	manifestfile "github.com/toolc/toolc/internal/catalog/manifest"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/search"
)

// A Set is a list of tools with what it takes to call them. It never changes
// and is safe for concurrent use; Filter, Wrap and Merge give new sets.
type Set struct {
	members []member
	byName  map[string]member
	// middleware sees the calls that name no tool of the set.
	middleware []Middleware
	index      func() *search.Index
}

// member is a tool as one set has it.
type member struct {
	*runner
	middleware []Middleware
}

func newSet(members []member, middleware []Middleware) *Set {
	s := &Set{members: members, middleware: middleware, byName: make(map[string]member, len(members))}
	for _, m := range members {
		s.byName[m.entry.Name()] = m
	}
	s.index = sync.OnceValue(func() *search.Index { return search.New(s.models()) })
	return s
}

// Load returns the tools of a generated directory's manifest.json. It keeps
// the bytes, and reads a tool from them only when that tool is first used.
func Load(manifest []byte, options ...Option) (*Set, error) {
	contents, err := manifestfile.Open(manifest)
	if err != nil {
		return nil, err
	}
	shared, err := newRuntime(contents.Catalog, options)
	if err != nil {
		return nil, err
	}
	members := make([]member, len(contents.Entries))
	for i, entry := range contents.Entries {
		members[i] = member{shared.runnerFor(entry), shared.middleware}
	}
	return newSet(members, shared.middleware), nil
}

// List returns the tools, in their source's order.
func (s *Set) List() []*Tool {
	tools := make([]*Tool, len(s.members))
	for i, m := range s.members {
		tools[i] = m.tool()
	}
	return tools
}

// Lookup returns the tool with this name.
func (s *Set) Lookup(name string) (*Tool, bool) {
	m, ok := s.byName[name]
	if !ok {
		return nil, false
	}
	return m.tool(), true
}

// Filter returns the set of the tools that keep accepts. No call on it can reach the others.
//
//	readers := set.Filter((*toolc.Tool).ReadOnly)
func (s *Set) Filter(keep func(*Tool) bool) *Set {
	return newSet(slices.DeleteFunc(slices.Clone(s.members), func(m member) bool { return !keep(m.tool()) }), s.middleware)
}

// Wrap returns a set whose calls pass through the middleware, first to last,
// and then through any that s already has.
func (s *Set) Wrap(middleware ...Middleware) *Set {
	members := make([]member, len(s.members))
	for i, m := range s.members {
		members[i] = member{m.runner, slices.Concat(middleware, m.middleware)}
	}
	return newSet(members, slices.Concat(middleware, s.middleware))
}

// Merge returns one set with the tools of all. Each tool keeps its own
// upstream, credentials and middleware. Two tools with one name are an error.
func Merge(sets ...*Set) (*Set, error) {
	if len(sets) == 1 {
		return sets[0], nil
	}
	var members []member
	owners := map[string]string{}
	for _, s := range sets {
		for _, m := range s.members {
			name := m.entry.Name()
			if owner, taken := owners[name]; taken {
				return nil, fmt.Errorf("%s and %s both have a tool called %s; give one of them a prefix in toolc.yaml, or filter it out", owner, m.catalog.Name, name)
			}
			owners[name], members = m.catalog.Name, append(members, m)
		}
	}
	return newSet(members, nil), nil
}

func (s *Set) models() []*model.Tool {
	tools := make([]*model.Tool, len(s.members))
	for i, m := range s.members {
		tools[i] = m.entry.Tool()
	}
	return tools
}
