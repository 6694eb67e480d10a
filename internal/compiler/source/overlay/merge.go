package overlay

import (
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	// mostAdded stops a few actions that each copy the spec into itself from filling the memory.
	mostAdded = 64 << 20
	// nodeOverhead is what a value counts for besides its text, so that empty ones count too.
	nodeOverhead = 32
)

// mergeInto merges a value into each of the targets.
func (e *editor) mergeInto(targets *hit, value *tree.Node) {
	// $.paths.*.* is meant for operations, but also selects a path's parameters and summary.
	onlyObjects := value.Is(tree.Object) && slices.ContainsFunc(targets.nodes(nil), isObject)
	e.root = e.rewrite(targets, 1, func(target *tree.Node, depth int) *tree.Node {
		switch {
		case e.err != nil:
			return target
		case onlyObjects && !isObject(target):
			e.clash(e.action.target.place, "the target selects objects and other values, such as "+
				target.Kind.Phrase(), "those are left alone", "narrow it, as in $.paths.*[?@.responses]")
			return target
		case target.Is(tree.Array) && !value.Is(tree.Array):
			return e.appended(target, []*tree.Node{value}, depth)
		case !fits(target, value):
			e.fail(e.action.target.place, "%s; %s", e.mismatch(target, value), removeFirst)
			return target
		}
		return e.merged(target, value, depth)
	})
}

// sizeOf does not count what is in an object or an array.
func sizeOf(n *tree.Node) int { return nodeOverhead + len(n.Text) }

func isObject(n *tree.Node) bool { return n.Is(tree.Object) }

// fits reports whether a value can be merged into an old one. A null fits any, since a blank key in YAML gives one.
func fits(old, value *tree.Node) bool {
	areScalars := !isContainer(old) && !isContainer(value)
	return areScalars || old.Kind == value.Kind || old.Is(tree.Null) || value.Is(tree.Null)
}

const removeFirst = "to replace it, remove it in an earlier action and update its parent"

func (e *editor) mismatch(old, value *tree.Node) string {
	return fmt.Sprintf("%s cannot be merged into %s at %s", value.Kind.Phrase(), old.Kind.Phrase(), e.doc.Place(old))
}

// clash reports what Overlay 1.1 forbids. Under 1.0 it is a warning, which says what is done instead.
func (e *editor) clash(at diag.Place, fault, outcome, remedy string) {
	if e.action.strict {
		e.fail(at, "%s; %s", fault, remedy)
	} else {
		e.warn(at, "%s; %s", fault, outcome)
	}
}

// merged returns an old value, which stands at depth, with a new one merged in.
func (e *editor) merged(old, value *tree.Node, depth int) *tree.Node {
	switch {
	case old.Is(tree.Object) && value.Is(tree.Object):
		return e.mergedObject(old, value, depth)
	case old.Is(tree.Array) && value.Is(tree.Array):
		return e.appended(old, value.Items, depth)
	case isContainer(old) && value.Is(tree.Null):
		e.warn(e.placeOf(value), "null leaves an object or array as it is; to take one away, use remove: true")
		return old
	// Overlays of 1.0 often turn type: string into type: [string, "null"], which loses nothing.
	case !fits(old, value) && (e.action.strict || isContainer(old)):
		e.clash(e.placeOf(value), e.mismatch(old, value), "it replaces that", removeFirst)
	}
	e.added -= sizeOf(old)
	return e.inserted(value, depth)
}

// placeOf returns where the overlay asks for a value. A copied value stands in the spec.
func (e *editor) placeOf(value *tree.Node) diag.Place {
	if e.action.copy != nil {
		return e.action.copy.place
	}
	return e.doc.Place(value)
}

// mergedObject keeps the old members in their order, and puts new ones after them.
func (e *editor) mergedObject(old, value *tree.Node, depth int) *tree.Node {
	unmerged := make(map[string]tree.Member, len(value.Members))
	for _, m := range value.Members {
		unmerged[m.Key] = m
	}
	out := old.Copy()
	for i, was := range old.Members {
		m, found := unmerged[was.Key]
		if !found {
			continue
		}
		delete(unmerged, was.Key)
		m.Value = e.merged(was.Value, m.Value, depth+1)
		if standTogether(m.Value, was.Value) {
			m.Pos = was.Pos
		} else {
			e.noteChange(old)
		}
		out.Members[i] = m
	}
	for _, m := range value.Members {
		if _, isNew := unmerged[m.Key]; isNew {
			e.noteChange(old)
			out.Members = append(out.Members, e.insertedMember(m, depth+1))
		}
	}
	return out
}

func (e *editor) appended(old *tree.Node, items []*tree.Node, depth int) *tree.Node {
	e.noteChange(old)
	out := old.Copy()
	for _, item := range items {
		out.Items = append(out.Items, e.inserted(item, depth+1))
	}
	return out
}

// inserted returns a whole copy of a value that is to stand at depth. The readers
// tell schemas apart by their nodes, so each place needs its own, as it has in a spec that was edited by hand.
func (e *editor) inserted(value *tree.Node, depth int) *tree.Node {
	e.added += sizeOf(value)
	switch {
	case e.err != nil:
		return value
	case e.added > mostAdded:
		e.fail(e.action.target.place, "the overlays add more than %d MiB to the spec; "+
			"add a shared value once, and refer to it with $ref", mostAdded>>20)
	case isContainer(value) && depth > e.doc.MaxDepth():
		e.fail(e.action.target.place, "this makes values nest more than %d levels deep; "+
			"if that is intended, raise --max-depth (maxDepth in toolc.yaml)", e.doc.MaxDepth())
	}
	out := value.Copy()
	for i, item := range out.Items {
		out.Items[i] = e.inserted(item, depth+1)
	}
	for i, m := range out.Members {
		out.Members[i] = e.insertedMember(m, depth+1)
	}
	return out
}

func (e *editor) insertedMember(m tree.Member, depth int) tree.Member {
	e.added += len(m.Key)
	m.Value = e.inserted(m.Value, depth)
	return m
}
