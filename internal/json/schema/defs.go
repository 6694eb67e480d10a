package schema

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/toolc/toolc/internal/json/tree"
)

// Defs is the definitions that the schemas of a catalog share. It is safe for concurrent use.
type Defs struct {
	load func(name string) *tree.Node
	// known maps a name to its *definition.
	known sync.Map
	// types maps a name to its TypeSet.
	types sync.Map

	relaxed, withoutHints view
}

// view is the same definitions in another reading. It is made when first needed.
type view struct {
	once sync.Once
	defs *Defs
}

func (v *view) of(d *Defs, read func(*tree.Node) *tree.Node) *Defs {
	v.once.Do(func() {
		v.defs = NewDefs(func(name string) *tree.Node { return read(d.load(name)) })
	})
	return v.defs
}

// Relaxed returns the definitions as [Relax] gives them.
func (d *Defs) Relaxed() *Defs { return d.relaxed.of(d, Relax) }

// WithoutHints returns the definitions as [WithoutHints] gives them.
func (d *Defs) WithoutHints() *Defs { return d.withoutHints.of(d, WithoutHints) }

// definition is a named schema with what has been worked out about it.
type definition struct {
	schema *tree.Node
	refs   []string
	// size is the length of the schema as compact JSON.
	size int
	// flat is nil until the definition is first flattened, and stays so if the result is not reusable.
	flat atomic.Pointer[tree.Node]
}

// largestSize is where measuring a definition stops. It leaves room to add to it in a 32-bit int.
const largestSize = 1 << 30

// NewDefs returns definitions that are loaded when first needed. A definition
// must not change once load has given it.
func NewDefs(load func(name string) *tree.Node) *Defs { return &Defs{load: load} }

// DefsOf returns the definitions that a self-contained schema carries.
func DefsOf(root *tree.Node) *Defs { return NewDefs(IndexOf(root.Get("$defs")).Get) }

// Get returns a definition, or nil.
func (d *Defs) Get(name string) *tree.Node { return d.definition(name).schema }

// RefsOf is Refs for a definition.
func (d *Defs) RefsOf(name string) []string { return d.definition(name).refs }

func (d *Defs) definition(name string) *definition {
	if known, ok := d.known.Load(name); ok {
		return known.(*definition)
	}
	s := d.load(name)
	if s == nil {
		// The absence is not remembered, since the compiler may add the definition later.
		return &definition{}
	}
	loaded := &definition{schema: s, refs: Refs(s), size: s.SizeUpTo(largestSize)}
	known, _ := d.known.LoadOrStore(name, loaded)
	return known.(*definition)
}

// Closure returns every definition that the schemas lead to, nearest first.
func (d *Defs) Closure(roots ...*tree.Node) []string {
	var refs []string
	for _, root := range roots {
		refs = append(refs, Refs(root)...)
	}
	names, _ := d.closureWithin(refs, math.MaxInt)
	return names
}

// closureWithin searches breadth first from refs. It returns the definitions
// that it met before their sizes passed budget, and whether those are all.
func (d *Defs) closureWithin(refs []string, budget int) (names []string, whole bool) {
	seen := map[string]bool{}
	for next := 0; ; next++ {
		for _, name := range refs {
			if seen[name] {
				continue
			}
			budget -= d.definition(name).size
			if budget < 0 {
				return names, false
			}
			seen[name] = true
			names = append(names, name)
		}
		if next == len(names) {
			return names, true
		}
		refs = d.RefsOf(names[next])
	}
}

// Attach returns the schema with every definition that it needs under $defs.
func (d *Defs) Attach(root *tree.Node) *tree.Node {
	defs := tree.NewObject()
	for _, name := range d.Closure(root) {
		defs.Add(name, d.Get(name))
	}
	return withDefs(root, defs)
}

// withDefs returns the schema with defs under $defs, unless there are none.
func withDefs(root, defs *tree.Node) *tree.Node {
	if len(defs.Members) == 0 {
		return root
	}
	return root.With("$defs", defs)
}
