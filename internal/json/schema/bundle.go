package schema

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// DefaultMaxBytes is how many bytes of shared definitions one bundled schema may hold.
const DefaultMaxBytes = 128 << 10

const (
	// repeatBudget is how many bytes it may cost to write a definition out at each of its uses.
	repeatBudget = 2048
	// longestInlining keeps a long chain of $refs from nesting without bound.
	longestInlining = 16
	// cutDivisor shrinks the limit for a schema that passes it. Such a schema
	// is of no use to a model at anything near that size.
	cutDivisor = 16
)

// Bundle returns the schema in a form that stands alone. Definitions are
// written in place, except for recursive ones and large ones used several
// times, which go under $defs.
//
// In some APIs every type leads to every other. If the definitions pass
// maxBytes, only the nearest are kept and the rest are reduced to their type.
// The result is then looser than the schema, never stricter.
func (d *Defs) Bundle(root *tree.Node, maxBytes int) *tree.Node {
	refs := Refs(root)
	if refs == nil {
		return root
	}
	names, whole := d.closureWithin(refs, maxBytes)
	if !whole {
		names, _ = d.closureWithin(refs, maxBytes/cutDivisor)
	}
	b := bundler{defs: d, cut: !whole, entries: make(map[string]*bundleEntry, len(names))}
	for _, name := range names {
		b.entries[name] = &bundleEntry{}
	}
	b.countUses(refs)
	for _, name := range names {
		b.countUses(d.RefsOf(name))
	}

	bundled := b.expand(root, &bundleEntry{})
	kept := tree.NewObject()
	for _, name := range names {
		if entry := b.entries[name]; entry.underDefs {
			kept.Add(name, entry.schema)
		}
	}
	return withDefs(bundled, kept)
}

// Fits reports whether Bundle keeps the whole of a schema.
func (d *Defs) Fits(root *tree.Node, maxBytes int) bool {
	_, whole := d.closureWithin(Refs(root), maxBytes)
	return whole
}

// bundler does the work of one Bundle.
type bundler struct {
	defs *Defs
	// cut is set if some definitions have no entry, and are reduced to their type.
	cut     bool
	entries map[string]*bundleEntry
}

// bundleEntry is what a bundler knows about one definition.
type bundleEntry struct {
	uses int
	// nesting is how many definitions deep the writing in place goes inside this one.
	nesting int
	started bool
	// underDefs is set if the definition keeps its name and its $refs.
	underDefs bool
	// schema is nil until the definition has been expanded.
	schema *tree.Node
}

func (b *bundler) countUses(refs []string) {
	for _, name := range refs {
		if entry := b.entries[name]; entry != nil {
			entry.uses++
		}
	}
}

// expand returns s, which is part of owner, with definitions written in place of its $refs.
func (b *bundler) expand(s *tree.Node, owner *bundleEntry) *tree.Node {
	if b.cut {
		s = Loosen(s)
	}
	s = Map(s, func(_ string, sub *tree.Node) *tree.Node { return b.expand(sub, owner) })
	name := RefName(s)
	if name == "" {
		return s
	}
	entry := b.entries[name]
	if entry == nil {
		return Inline(s, b.defs.Outline(Ref(name)))
	}
	if !entry.started {
		b.expandDefinition(name, entry)
	}
	if entry.schema == nil {
		// The definition is still being expanded, so this $ref is a recursion.
		entry.underDefs = true
	}
	if entry.underDefs {
		return s
	}
	owner.nesting = max(owner.nesting, entry.nesting+1)
	return Inline(s, entry.schema)
}

func (b *bundler) expandDefinition(name string, entry *bundleEntry) {
	entry.started = true
	entry.schema = b.expand(b.defs.Get(name), entry)
	costOfRepeats := (entry.uses - 1) * entry.schema.SizeUpTo(repeatBudget)
	if costOfRepeats > repeatBudget || entry.nesting >= longestInlining {
		entry.underDefs = true
	}
}

// Inline puts a definition in the place of the $ref in s.
func Inline(s, definition *tree.Node) *tree.Node {
	own := s.Without("$ref")
	if len(own.Members) == 0 {
		return definition
	}
	if !OnlyAnnotates(own) || !definition.Is(tree.Object) {
		return RefAsPart(s, definition)
	}
	merged := definition.Copy()
	for _, m := range own.Members {
		merged.Set(m.Key, m.Value)
	}
	return merged
}

// RefAsPart returns s without its $ref, and with the definition as the first part of its allOf.
func RefAsPart(s, definition *tree.Node) *tree.Node {
	parts := slices.Concat([]*tree.Node{definition}, s.Get("allOf").List())
	return s.With("$ref", nil).Set("allOf", tree.NewArray(parts...))
}

// Outline returns a schema that says no more about a value than its type.
func (d *Defs) Outline(s *tree.Node) *tree.Node {
	return tree.NewObject().Add("type", d.Types(s).Keyword())
}

// Loosen removes the keywords under which a looser subschema would refuse more.
// For example, a value that comes to fit two branches of a oneOf fails it.
func Loosen(s *tree.Node) *tree.Node {
	s = s.Without("not", "if", "then", "else", "maxContains", "unevaluatedProperties", "unevaluatedItems")
	if branches := s.Get("oneOf"); branches != nil {
		s = s.Without("oneOf").Set("anyOf", branches)
	}
	return s
}

// Relocate returns a bundled schema that can stand at pointer in another document.
func Relocate(bundled *tree.Node, pointer string) *tree.Node {
	if !bundled.Has("$defs") {
		return bundled
	}
	return Rewrite(bundled, func(s *tree.Node) *tree.Node {
		ref := s.Get("$ref")
		if ref == nil {
			return s
		}
		moved := "#" + pointer + strings.TrimPrefix(ref.Text, "#")
		return s.With("$ref", tree.NewString(moved))
	})
}
