package normalize

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// inherited works out a fact about a source schema together with all that it
// extends through $ref and allOf. The zero T must mean "nothing is said".
type inherited[T any] struct {
	n *Normalizer
	// own gives what one schema says itself, and join adds to that what an ancestor says.
	own   func(source *tree.Node) T
	join  func(nearer, further T) T
	known map[*tree.Node]T
	// throughNull makes {anyOf: [A, {type: null}]} count as extending A.
	throughNull bool
}

func newInherited[T any](n *Normalizer, own func(*tree.Node) T, join func(nearer, further T) T) *inherited[T] {
	return &inherited[T]{n: n, own: own, join: join, known: map[*tree.Node]T{}}
}

func (in *inherited[T]) of(source *tree.Node) T {
	fact, _ := in.gather(source, map[*tree.Node]bool{})
	if source != nil {
		in.known[source] = fact
	}
	return fact
}

// gather searches depth first, and remembers the fact for each ancestor that it
// is complete for. It is not complete past a loop, nor past a $ref that cannot
// be followed from here, which may yet be found in the ancestor's own scope.
func (in *inherited[T]) gather(source *tree.Node, seen map[*tree.Node]bool) (fact T, complete bool) {
	if known, ok := in.known[source]; ok {
		return known, true
	}
	if source == nil || seen[source] {
		return fact, false
	}
	seen[source] = true
	fact = in.own(source)
	complete = true
	extend := func(ancestor *tree.Node) {
		further, furtherComplete := in.gather(ancestor, seen)
		fact = in.join(fact, further)
		complete = complete && furtherComplete
	}
	if source.Has("$ref") {
		extend(in.n.target(source))
	}
	for _, part := range source.Get("allOf").List() {
		extend(part)
	}
	if sole := schema.Sole(source); sole != nil && in.throughNull {
		extend(sole)
	}
	if complete {
		in.known[source] = fact
	}
	return fact, complete
}
