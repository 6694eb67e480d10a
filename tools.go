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

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/search"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// A Set is a list of tools with what it takes to call them. It never changes
// and is safe for concurrent use; Filter, Wrap, Guard and Merge give new sets.
type Set struct {
	setHandle
	previewHandle
	members []member
	byName  map[string]member
	// layers are those that a call passes if it names no tool of the set.
	layers []*layer
	index  func() *search.Index
}

// setHandle gives the embedded field an unexported name.
type setHandle = handle.Set[*Set, search.Extension]

// previewHandle does the same for the handle that previews calls.
type previewHandle = handle.Previews

func newSet(members []member, layers []*layer) *Set {
	s := &Set{members: members, layers: layers, byName: make(map[string]member, len(members))}
	for _, m := range members {
		s.byName[m.tool.Name()] = m
	}
	s.index = sync.OnceValue(func() *search.Index { return search.New(s.models()) })
	s.setHandle = handle.NewSet(s.searchMode)
	s.previewHandle = handle.NewPreviews(previewer{set: s})
	return s
}

// Load returns the tools of a generated directory's manifest.json. It keeps
// the bytes, and reads a tool from them only when that tool is first used.
func Load(manifest []byte, options ...Option) (*Set, error) {
	configured := settings.Apply(options)
	loaded, err := loadCatalog(manifest, &configured.Catalog)
	if err != nil {
		return nil, err
	}
	layers := middlewareLayers(configured.Middleware)
	return newSet(loaded.members(layers), layers), nil
}

// List returns the tools, in their source's order.
func (s *Set) List() []*Tool {
	tools := make([]*Tool, len(s.members))
	for i, m := range s.members {
		tools[i] = m.tool
	}
	return tools
}

func (s *Set) models() []*model.Tool { return handle.Models(s.List()) }

// Lookup returns the tool with this name.
func (s *Set) Lookup(name string) (*Tool, bool) {
	m, found := s.byName[name]
	if !found {
		return nil, false
	}
	return m.tool, true
}

// Filter returns the set of the tools that keep accepts. No call on it can reach the others.
//
//	readers := set.Filter((*toolc.Tool).ReadOnly)
func (s *Set) Filter(keep func(*Tool) bool) *Set {
	var kept []member
	for _, m := range s.members {
		if keep(m.tool) {
			kept = append(kept, m)
		}
	}
	return newSet(kept, s.layers)
}

// Merge returns one set with the tools of all. Each tool keeps its own
// upstream, credentials and middleware. A call that names no tool passes the
// middleware of each set in turn. Two tools with one name are an error.
func Merge(sets ...*Set) (*Set, error) {
	if len(sets) == 1 {
		return sets[0], nil
	}
	var members []member
	var layers []*layer
	owners := map[string]member{}
	for _, s := range sets {
		for _, m := range s.members {
			if owner, taken := owners[m.tool.Name()]; taken {
				return nil, nameClash(owner.tool, m.tool)
			}
			owners[m.tool.Name()] = m
		}
		members = append(members, s.members...)
		// Sets that were filtered from one set have the same layers, which must see a call only once.
		for _, l := range s.layers {
			if !slices.Contains(layers, l) {
				layers = append(layers, l)
			}
		}
	}
	return newSet(members, layers), nil
}

func nameClash(first, second *Tool) error {
	const format = "%s and %s both have a tool called %s; give one of them a prefix in toolc.yaml, or filter it out"
	return fmt.Errorf(format, first.Catalog(), second.Catalog(), first.Name())
}
