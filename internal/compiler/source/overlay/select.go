package overlay

import (
	"math/bits"

	"github.com/theory/jsonpath/spec"

	"github.com/toolc/toolc/internal/json/tree"
)

// hit is a node that a query selects, or that holds one which it selects.
type hit struct {
	node     *tree.Node
	selected bool
	// index is the node's position among the items or members of its parent.
	index int
	// below holds the hits among its children, in order.
	below []*hit
}

// nodes appends the selected nodes at and under a hit, which may be nil.
func (h *hit) nodes(found []*tree.Node) []*tree.Node {
	if h == nil {
		return found
	}
	if h.selected {
		found = append(found, h.node)
	}
	for _, child := range h.below {
		found = child.nodes(found)
	}
	return found
}

// progress has bit i set for a node that the first i segments of a query lead to.
type progress uint64

// search runs a query over the tree itself, and leaves only its filters to the library. The
// library's own search needs the whole spec as Go maps for each action, and gives its results in
// random order. This one visits a node at most once, so a node that is selected twice is changed once.
type search struct {
	segments []*spec.Segment
	filters  map[*spec.FilterSelector]*filter
}

// find returns the hit for the root, or nil if the query selects nothing.
func find(q *query, root *tree.Node, values plainValues) *hit {
	var plainRoot any
	if q.mayUseRoot {
		plainRoot = values.of(root)
	}
	s := search{segments: q.segments, filters: map[*spec.FilterSelector]*filter{}}
	for _, segment := range q.segments {
		for _, selector := range segment.Selectors() {
			if f, isFilter := selector.(*spec.FilterSelector); isFilter {
				s.filters[f] = newFilter(f, values, plainRoot)
			}
		}
	}
	return s.visit(root, 1)
}

func (s *search) visit(n *tree.Node, reached progress) *hit {
	end := progress(1) << len(s.segments)
	selected := reached&end != 0
	var below []*hit
	if pending := reached &^ end; pending != 0 {
		below = s.visitChildren(n, pending)
	}
	if !selected && below == nil {
		return nil
	}
	return &hit{node: n, selected: selected, below: below}
}

func (s *search) visitChildren(parent *tree.Node, pending progress) []*hit {
	var hits []*hit
	for index := range len(parent.Items) + len(parent.Members) {
		if h := s.visit(childAt(parent, index), s.step(parent, index, pending)); h != nil {
			h.index = index
			hits = append(hits, h)
		}
	}
	return hits
}

// step returns the progress at a child, given that at its parent.
func (s *search) step(parent *tree.Node, index int, pending progress) progress {
	var next progress
	for ; pending != 0; pending &= pending - 1 {
		i := bits.TrailingZeros64(uint64(pending))
		segment := s.segments[i]
		// A segment that starts with .. is tried again at every level below.
		if segment.IsDescendant() {
			next |= 1 << i
		}
		for _, selector := range segment.Selectors() {
			if s.selects(selector, parent, index) {
				next |= 1 << (i + 1)
				break
			}
		}
	}
	return next
}

func (s *search) selects(selector spec.Selector, parent *tree.Node, index int) bool {
	isItem := parent.Is(tree.Array)
	switch selector := selector.(type) {
	case spec.Name:
		return !isItem && parent.Members[index].Key == string(selector)
	case spec.Index:
		return isItem && (index == int(selector) || index-len(parent.Items) == int(selector))
	case spec.SliceSelector:
		return isItem && isInSlice(selector, len(parent.Items), index)
	case *spec.FilterSelector:
		return s.filters[selector].keeps(childAt(parent, index))
	default:
		// Only the wildcard is left.
		return true
	}
}

func isInSlice(slice spec.SliceSelector, length, index int) bool {
	lower, upper := slice.Bounds(length)
	step := slice.Step()
	if step < 0 {
		return lower < index && index <= upper && (upper-index)%step == 0
	}
	// With a step of zero, the bounds hold nothing.
	return lower <= index && index < upper && (index-lower)%step == 0
}

func childAt(parent *tree.Node, index int) *tree.Node {
	if parent.Is(tree.Array) {
		return parent.Items[index]
	}
	return parent.Members[index].Value
}
