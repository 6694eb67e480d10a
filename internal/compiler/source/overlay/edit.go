package overlay

import (
	"fmt"
	"slices"

	"github.com/theory/jsonpath/spec"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// editor applies one action after another to a spec.
type editor struct {
	doc *document.Document
	// root is the result of the actions so far.
	root      *tree.Node
	values    plainValues
	changedBy map[diag.Place]diag.Place
	// added is about how many bytes the actions have put into the spec.
	added int

	// action is the one under way, and err its first fault.
	action action
	err    error
}

func newEditor(doc *document.Document) *editor {
	return &editor{doc: doc, root: doc.Root, values: plainValues{}, changedBy: map[diag.Place]diag.Place{}}
}

func (e *editor) fail(at diag.Place, format string, args ...any) {
	if e.err == nil {
		e.err = diag.Errorf(at, format, args...)
	}
}

func (e *editor) warn(at diag.Place, format string, args ...any) {
	e.doc.Diagnostics.Add(diag.Warning, at, format, args...)
}

func (e *editor) apply(a action) error {
	e.action = a
	targets := find(a.target, e.root, e.values)
	switch {
	case targets == nil:
		e.warn(a.target.place, "the target %s matches nothing, so this action is skipped; %s",
			a.target.text, e.explainMiss(a.target))
	case a.update != nil:
		e.mergeInto(targets, a.update)
	case a.copy != nil:
		e.copyInto(targets, a.copy)
	case targets.selected:
		e.fail(a.target.place, "the whole document cannot be removed; name a part of it")
	default:
		e.root = e.rewrite(targets, 1, func(*tree.Node, int) *tree.Node { return nil })
	}
	return e.err
}

func (e *editor) copyInto(targets *hit, from *query) {
	found := find(from, e.root, e.values).nodes(nil)
	switch len(found) {
	case 0:
		e.fail(from.place, "copy must select one value, but %s matches nothing; %s", from.text, e.explainMiss(from))
	case 1:
		e.mergeInto(targets, found[0])
	default:
		e.fail(from.place, "copy must select one value, but %s matches %d; narrow it", from.text, len(found))
	}
}

// rewrite returns the node of a hit, which stands at depth, with each
// selected node replaced by what change gives for it. Nil removes it.
func (e *editor) rewrite(h *hit, depth int, change func(n *tree.Node, depth int) *tree.Node) *tree.Node {
	n := h.node
	// The node is about to be replaced, and would otherwise be kept in memory to the end.
	delete(e.values, n)
	if h.below != nil {
		n = n.Copy()
		for _, child := range h.below {
			e.setChild(n, child.index, e.rewrite(child, depth+1, change))
		}
		n.Items = slices.DeleteFunc(n.Items, func(item *tree.Node) bool { return item == nil })
		n.Members = slices.DeleteFunc(n.Members, func(m tree.Member) bool { return m.Value == nil })
	}
	if h.selected {
		return change(n, depth)
	}
	return n
}

// setChild changes a parent that has just been copied.
func (e *editor) setChild(parent *tree.Node, index int, child *tree.Node) {
	isReplaced := child == nil || !standTogether(child, childAt(parent, index))
	if isReplaced {
		e.noteChange(parent)
	}
	if parent.Is(tree.Array) {
		parent.Items[index] = child
		return
	}
	m := &parent.Members[index]
	m.Value = child
	// The position of a key is taken to be in the file of its value.
	if isReplaced && child != nil {
		m.Pos = child.Pos
	}
}

// standTogether reports whether two nodes come from the same place.
func standTogether(a, b *tree.Node) bool { return a.File == b.File && a.Pos == b.Pos }

func (e *editor) noteChange(container *tree.Node) {
	e.changedBy[e.doc.Place(container)] = e.action.target.place
}

// explainMiss says where the plain names at the start of a query lose their way, or else what to do.
func (e *editor) explainMiss(q *query) string {
	n := e.root
	for _, segment := range q.segments {
		name := nameOf(segment)
		if ref := n.Get("$ref"); ref.Is(tree.String) && !n.Has(name) {
			return fmt.Sprintf("a JSONPath does not follow the $ref at %s", e.doc.Place(ref))
		}
		if name == "" || !n.Is(tree.Object) {
			break
		}
		if !n.Has(name) {
			return fmt.Sprintf("the object at %s has no %q%s", e.doc.Place(n), name, suggest.Perhaps(name, n.Keys()))
		}
		n = n.Get(name)
	}
	return "check whether the spec has changed"
}

// nameOf returns the name of a segment that selects one child by name, and "" for any other.
func nameOf(segment *spec.Segment) string {
	selectors := segment.Selectors()
	if segment.IsDescendant() || len(selectors) != 1 {
		return ""
	}
	name, _ := selectors[0].(spec.Name)
	return string(name)
}
