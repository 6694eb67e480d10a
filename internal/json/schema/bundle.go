package schema

import (
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// DefaultMaxBytes is how many bytes of shared definitions one bundled schema may hold.
const DefaultMaxBytes = 128 << 10

const (
	// A definition is written out at each use while the repeats cost less than this.
	repeatBudget = 2048
	// longestInlining keeps a long chain of $refs from nesting without bound.
	longestInlining = 16
	// A schema past its limit is of no use to a model at anything near that
	// size, so it keeps only this fraction.
	keptWhenCut = 16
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
		names, _ = d.closureWithin(refs, maxBytes/keptWhenCut)
	}
	b := bundler{defs: d, cut: !whole, entries: make(map[string]*bundleEntry, len(names))}
	for _, name := range names {
		b.entries[name] = &bundleEntry{}
		refs = append(refs, d.RefsOf(name)...)
	}
	for _, name := range refs {
		if entry := b.entries[name]; entry != nil {
			entry.uses++
		}
	}
	bundled := b.expand(root, &bundleEntry{})
	kept := tree.NewObject()
	for _, name := range names {
		if entry := b.entries[name]; entry.kept {
			kept.Add(name, entry.schema)
		}
	}
	if len(kept.Members) > 0 {
		bundled = bundled.With("$defs", kept)
	}
	return bundled
}

// Fits reports whether Bundle keeps the whole of a schema.
func (d *Defs) Fits(root *tree.Node, maxBytes int) bool {
	_, whole := d.closureWithin(Refs(root), maxBytes)
	return whole
}

type bundler struct {
	defs    *Defs
	cut     bool
	entries map[string]*bundleEntry
}

type bundleEntry struct {
	uses, chain   int
	started, kept bool
	// schema is nil while the definition is being expanded.
	schema *tree.Node
}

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
		return inline(s, b.defs.Outline(Ref(name)))
	}
	if !entry.started {
		entry.started = true
		expanded := b.expand(b.defs.Get(name), entry)
		repeats := (entry.uses - 1) * expanded.SizeUpTo(repeatBudget)
		entry.schema, entry.kept = expanded, entry.kept || repeats > repeatBudget || entry.chain >= longestInlining
	}
	if entry.kept = entry.kept || entry.schema == nil; entry.kept {
		return s
	}
	owner.chain = max(owner.chain, entry.chain+1)
	return inline(s, entry.schema)
}

// Outline returns a schema that says no more about a value than its type.
func (d *Defs) Outline(s *tree.Node) *tree.Node {
	return tree.NewObject().Add("type", d.Types(s).Keyword())
}

// Loosen removes the keywords under which a looser subschema would refuse more.
func Loosen(s *tree.Node) *tree.Node {
	s = s.Without("not", "if", "then", "else", "maxContains", "unevaluatedProperties", "unevaluatedItems")
	if branches := s.Get("oneOf"); branches != nil {
		s = s.Without("oneOf").Set("anyOf", branches)
	}
	return s
}

// inline puts a definition in the place of the $ref in s.
func inline(s, definition *tree.Node) *tree.Node {
	own := s.Without("$ref")
	switch {
	case len(own.Members) == 0:
		return definition
	case !OnlyAnnotates(own) || !definition.Is(tree.Object):
		return own.Set("allOf", tree.NewArray(append([]*tree.Node{definition}, own.Get("allOf").List()...)...))
	}
	merged := definition.Copy()
	for _, m := range own.Members {
		merged.Set(m.Key, m.Value)
	}
	return merged
}

// Relocate returns a bundled schema that can stand at pointer in another document.
func Relocate(bundled *tree.Node, pointer string) *tree.Node {
	if !bundled.Has("$defs") {
		return bundled
	}
	return Rewrite(bundled, func(s *tree.Node) *tree.Node {
		if ref := s.Get("$ref"); ref != nil {
			return s.With("$ref", tree.NewString("#"+pointer+strings.TrimPrefix(ref.Text, "#")))
		}
		return s
	})
}

// WrapValue is the rule for protocols that need an object: any other value becomes {"value": …}.
func WrapValue(value []byte) []byte {
	if len(value) > 0 && value[0] == '{' {
		return value
	}
	return append(append([]byte(`{"value":`), value...), '}')
}

// Wrap returns the schema of what WrapValue gives for the values of s.
func (d *Defs) Wrap(s *tree.Node) *tree.Node {
	types := d.Types(s)
	wrapped := OfType("object").Add("properties", tree.NewObject().Add("value", s)).Add("required", tree.NewStrings([]string{"value"}))
	switch {
	case types == AnyType:
		return OfType("object")
	case types == Object:
		return s.With("type", tree.NewString("object"))
	case types.Has(Object):
		return OfType("object").Add("anyOf", tree.NewArray(s, wrapped))
	}
	return wrapped
}
